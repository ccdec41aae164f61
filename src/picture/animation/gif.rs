//! Looping GIFs that store only what changed. Index 0 is transparent, and leaves a pixel as it was.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Repeat};

use super::changes::Rect;
use super::{Clock, Frame, palette};
use crate::context::Context;
use crate::map_color::{FIRST_OPAQUE_PIXEL, PIXEL_RGB};
use crate::raster::Raster;

/// Browsers slow down anything faster, in hundredths of a second.
const SHORTEST_DELAY: u16 = 2;

/// Making shorter runs of unchanged pixels transparent costs more bytes than it saves.
const SHORTEST_SKIP: usize = 6;

pub(super) fn write(
    out: &mut impl Write,
    frames: impl Iterator<Item = Frame>,
    cx: &Context,
) -> io::Result<()> {
    let mut frames = frames.peekable();
    let Some(first) = frames.peek() else { return Ok(()) };
    let [width, height] = first.raster.size().map(|side| side as u16);
    let shared_palette =
        if let Raster::Map(_) = first.raster { PIXEL_RGB.as_flattened() } else { &[] };
    let mut encoder = Encoder::new(out, width, height, shared_palette).map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;

    let mut on_canvas = None;
    let mut clock = Clock::default();
    while let Some(frame) = frames.next() {
        // Nothing can be drawn transparent, so a frame before one with holes must cover and wipe all.
        let wipes = match frames.peek() {
            Some(next) => !next.raster.is_opaque(cx)?,
            None => false,
        };
        let mut encoded = encode(on_canvas.as_ref().filter(|_| !wipes), &frame.raster);
        encoded.delay = clock.delay(frame.seconds, 100.0, SHORTEST_DELAY);
        encoded.dispose = if wipes || !frame.raster.is_opaque(cx)? {
            DisposalMethod::Background
        } else {
            DisposalMethod::Keep
        };
        encoder.write_frame(&encoded).map_err(io::Error::other)?;
        on_canvas = (encoded.dispose == DisposalMethod::Keep).then_some(frame.raster);
    }
    encoder.into_inner().map_err(io::Error::other)?;
    Ok(())
}

fn encode(before: Option<&Raster>, now: &Raster) -> gif::Frame<'static> {
    let rect = Rect::changed(before, now);
    let before = before.map(|before| rect.crop(before));
    let mut samples = rect.crop(now);
    let (indices, own_palette) = match now {
        Raster::Map(_) => {
            samples
                .iter_mut()
                .filter(|pixel| **pixel < FIRST_OPAQUE_PIXEL)
                .for_each(|pixel| *pixel = 0);
            if let Some(before) = &before {
                skip_unchanged_runs(before, &mut samples);
            }
            (samples, None)
        }
        Raster::Color(_) => {
            // Every unchanged pixel is skipped: a new palette would give it another colour.
            let pixels = samples.as_chunks_mut::<4>().0;
            let before = before.iter().flat_map(|before| before.as_chunks::<4>().0);
            pixels
                .iter_mut()
                .zip(before)
                .filter(|(now, before)| now == before)
                .for_each(|(now, _)| now[3] = 0);
            let (indices, colors) = palette::reduce(pixels, rect);
            (indices, Some(colors))
        }
    };
    gif::Frame {
        left: rect.left as u16,
        top: rect.top as u16,
        width: rect.width as u16,
        height: rect.height as u16,
        transparent: indices.contains(&0).then_some(0),
        palette: own_palette,
        buffer: indices.into(),
        ..gif::Frame::default()
    }
}

fn skip_unchanged_runs(before: &[u8], now: &mut [u8]) {
    let mut start = 0;
    while start < now.len() {
        let run = before[start..].iter().zip(&now[start..]).take_while(|(a, b)| a == b).count();
        if run >= SHORTEST_SKIP {
            now[start..start + run].fill(0);
        }
        start += run + 1;
    }
}
