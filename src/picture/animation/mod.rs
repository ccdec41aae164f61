//! Films as GIF, APNG, WebP or raw frames. Each frame is written as it arrives, so memory does not grow with
//! a film's length.

mod apng;
mod changes;
mod encoder;
mod gif;
mod palette;
mod webp;

use std::io::{self, Write};

pub(crate) use self::encoder::{Encoder, Format};
use crate::cancel;
use crate::context::Context;
use crate::map_color::rgba_of_pixels;
use crate::raster::Raster;

/// All the frames of a film have one size, and are all in map colours or all in full colour.
#[derive(Clone)]
pub(crate) struct Frame {
    /// Its place in the whole film, from 0.
    pub number: u32,
    pub raster: Raster,
    pub seconds: f64,
}

/// Writes a frame's RGBA bytes, with nothing around them.
pub(crate) fn write_raw(out: &mut impl Write, frame: &Raster, cx: &Context) -> io::Result<()> {
    match frame {
        Raster::Map(image) => {
            for band in cancel::bands(&image.pixels, cx) {
                out.write_all(Vec::from_iter(band?.iter().map(rgba_of_pixels())).as_flattened())?;
            }
        }
        Raster::Color(image) => cancel::Cancellable::new(&mut *out, cx).write_all(image)?,
    }
    out.flush()
}

/// Shows equal frames as one, for as long as they all did.
fn merged(frames: impl Iterator<Item = Frame>) -> impl Iterator<Item = Frame> {
    // An APNG counts a frame's milliseconds in 16 bits.
    const LONGEST_SECONDS: f64 = 60.0;
    let mut frames = frames.peekable();
    std::iter::from_fn(move || {
        let mut frame = frames.next()?;
        let is_repeat = |frame: &Frame, next: &Frame| {
            frame.seconds + next.seconds <= LONGEST_SECONDS && next.raster == frame.raster
        };
        while let Some(repeat) = frames.next_if(|next| is_repeat(&frame, next)) {
            frame.seconds += repeat.seconds;
        }
        Some(frame)
    })
}

/// Counts whole units of time, carrying what is rounded off to the next frame.
#[derive(Default)]
pub(crate) struct Clock {
    owed_seconds: f64,
}

impl Clock {
    pub fn delay(&mut self, seconds: f64, units_per_second: f64, least: u16) -> u16 {
        self.owed_seconds += seconds;
        let delay = ((self.owed_seconds * units_per_second).round() as u16).max(least);
        self.owed_seconds = (self.owed_seconds - f64::from(delay) / units_per_second).max(-seconds);
        delay
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_does_not_add_up() {
        let mut clock = Clock::default();
        assert_eq!((0..30).map(|_| clock.delay(1.0 / 30.0, 100.0, 2)).sum::<u16>(), 100);
    }
}
