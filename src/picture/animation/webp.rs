//! Animated WebP: exact in map colours, and lossy in full colour. libwebp keeps the packed frames in
//! memory until the end.

use std::io::{self, Write};

use webp_animation::{Encoder, EncoderOptions, EncodingConfig};

use super::Frame;
use crate::raster::Raster;

const MAX_SIDE: u32 = 16_383;
const LOSSY_QUALITY: f32 = 90.0;

pub(super) fn write(out: &mut impl Write, frames: impl Iterator<Item = Frame>) -> io::Result<()> {
    let mut frames = frames.peekable();
    let Some(first) = frames.peek() else { return Ok(()) };
    let [width, height] = first.raster.size();
    if width.max(height) > MAX_SIDE {
        return Err(io::Error::other(format!("a WebP has {MAX_SIDE} pixels a side at most")));
    }
    let is_lossy = matches!(first.raster, Raster::Color(_));
    let encoding_config = is_lossy.then(|| EncodingConfig::new_lossy(LOSSY_QUALITY));
    let options = EncoderOptions { encoding_config, ..EncoderOptions::default() };
    let failure = |cause: webp_animation::Error| io::Error::other(cause.to_string());
    let mut encoder = Encoder::new_with_options((width, height), options).map_err(failure)?;

    let mut clock = super::Clock::default();
    let mut millis = 0_i32;
    for frame in frames {
        encoder.add_frame(&frame.raster.to_rgba(), millis).map_err(failure)?;
        millis = millis.saturating_add(clock.delay(frame.seconds, 1000.0, 1).into());
    }
    out.write_all(&encoder.finalize(millis).map_err(failure)?)
}
