//! Decoding a pack's PNG files, and cutting an animation down to its first frame.

use std::io::Cursor;

use image::buffer::ConvertBuffer;
use image::codecs::png::PngDecoder;
use image::error::{LimitError, LimitErrorKind};
use image::{DynamicImage, ImageDecoder, ImageError, ImageResult, Limits, RgbaImage, imageops};
use serde::Deserialize;

/// Room for an animation of 64 frames at 512 x 512.
const MAX_TEXELS: u64 = 1 << 24;
/// Larger frames are scaled down to this many texels a side.
const MAX_FRAME_SIDE: u32 = 1024;

/// A `.png.mcmeta` file.
#[derive(Deserialize)]
pub(super) struct Sidecar {
    animation: Option<Animation>,
}

#[derive(Deserialize)]
struct Animation {
    width: Option<u32>,
    height: Option<u32>,
    #[serde(default)]
    frames: Vec<Frame>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Frame {
    Index(u32),
    Timed { index: u32 },
}

pub(super) fn decode(png: &[u8]) -> ImageResult<RgbaImage> {
    let decoder = PngDecoder::with_limits(Cursor::new(png), Limits::default())?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_TEXELS {
        return Err(ImageError::Limits(LimitError::from_kind(LimitErrorKind::DimensionError)));
    }
    // The general conversion goes through colour spaces, and is several times slower.
    Ok(match DynamicImage::from_decoder(decoder)? {
        DynamicImage::ImageRgb8(image) => image.convert(),
        DynamicImage::ImageLuma8(image) => image.convert(),
        DynamicImage::ImageLumaA8(image) => image.convert(),
        image => image.into_rgba8(),
    })
}

pub(super) fn within_size_limit(frame: RgbaImage) -> RgbaImage {
    match frame.width().max(frame.height()).div_ceil(MAX_FRAME_SIDE) {
        0 | 1 => frame,
        factor => imageops::thumbnail(
            &frame,
            frame.width().div_ceil(factor),
            frame.height().div_ceil(factor),
        ),
    }
}

pub(super) fn first_frame(image: RgbaImage, sidecar: Option<Sidecar>) -> RgbaImage {
    let Some(animation) = sidecar.and_then(|sidecar| sidecar.animation) else { return image };
    let (full_width, full_height) = image.dimensions();
    let (width, height) = match (animation.width, animation.height) {
        (None, None) => (full_width.min(full_height), full_width.min(full_height)),
        (width, height) => (width.unwrap_or(full_width), height.unwrap_or(full_height)),
    };
    let (width, height) = (width.clamp(1, full_width), height.clamp(1, full_height));
    let (columns, rows) = (full_width / width, full_height / height);
    let index = match animation.frames.first() {
        Some(&(Frame::Index(index) | Frame::Timed { index })) if index < columns * rows => index,
        _ => 0,
    };
    let (left, top) = (index % columns * width, index / columns * height);
    imageops::crop_imm(&image, left, top, width, height).to_image()
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    fn frame_of(sidecar: &str) -> (u32, u32, u8) {
        let strip = RgbaImage::from_fn(4, 12, |_, y| Rgba([y as u8, 0, 0, 255]));
        let frame = first_frame(strip, serde_json::from_str(sidecar).ok());
        (frame.width(), frame.height(), frame[(0, 0)][0])
    }

    #[test]
    fn the_first_frame_is_the_one_that_the_sidecar_lists_first() {
        assert_eq!(frame_of(r#"{"animation": {}}"#), (4, 4, 0));
        assert_eq!(frame_of(r#"{"animation": {"frames": [{"index": 2, "time": 3}]}}"#), (4, 4, 8));
        assert_eq!(frame_of(r#"{"animation": {"height": 6, "frames": [1, 0]}}"#), (4, 6, 6));
        assert_eq!(frame_of(r#"{"animation": {"height": 0, "frames": [99]}}"#), (4, 1, 0));
        assert_eq!(frame_of(r#"{"texture": {"blur": true}}"#), (4, 12, 0));
    }
}
