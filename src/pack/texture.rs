//! Decoding a pack's PNG files, and cutting an animation into its frames.

use std::io::Cursor;
use std::sync::Arc;

use image::error::{DecodingError, LimitError, LimitErrorKind};
use image::{ImageError, ImageFormat, ImageResult, RgbaImage, imageops};
use png::{ColorType, Transformations};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::lenient_json;

/// Room for an animation of 64 frames at 512 x 512.
const MAX_TEXELS: u64 = 1 << 24;
/// Larger frames are scaled down to this many texels a side.
const MAX_FRAME_SIDE: u32 = 1024;

/// A longer list of frames is cut short.
const MAX_FRAMES: usize = 1024;
/// A frame fades into the next in so many steps at most.
const MAX_FADE_STEPS: u32 = 8;

/// The pictures of an animation, each with the ticks that it lasts.
pub(crate) type Frames = Vec<(u32, Arc<RgbaImage>)>;

/// A `.png.mcmeta` file.
#[derive(Deserialize)]
pub(super) struct Sidecar {
    animation: Option<Animation>,
}

#[derive(Deserialize)]
struct Animation {
    width: Option<u32>,
    height: Option<u32>,
    frametime: Option<f32>,
    #[serde(default, deserialize_with = "lenient_json::flag")]
    interpolate: Option<bool>,
    #[serde(default)]
    frames: Vec<Frame>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
enum Frame {
    Index(u32),
    Timed { index: u32, time: Option<f32> },
}

/// Like the game, it tests no checksum.
pub(super) fn decode(png: &[u8]) -> ImageResult<RgbaImage> {
    let broken = |cause| ImageError::Decoding(DecodingError::new(ImageFormat::Png.into(), cause));
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.ignore_checksums(true);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    // The decoder could add the alpha, but is slow at it.
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(broken)?;
    let (width, height) = reader.info().size();
    let too_large = || ImageError::Limits(LimitError::from_kind(LimitErrorKind::DimensionError));
    if u64::from(width) * u64::from(height) > MAX_TEXELS {
        return Err(too_large());
    }
    let mut bytes = vec![0; reader.output_buffer_size().ok_or_else(too_large)?];
    let bytes = match reader.next_frame(&mut bytes).map_err(broken)?.color_type {
        ColorType::Grayscale => widened(&bytes, |[grey]| [grey, grey, grey, 255]),
        ColorType::GrayscaleAlpha => widened(&bytes, |[grey, alpha]| [grey, grey, grey, alpha]),
        ColorType::Rgb => widened(&bytes, |[r, g, b]| [r, g, b, 255]),
        ColorType::Rgba | ColorType::Indexed => bytes,
    };
    RgbaImage::from_raw(width, height, bytes).ok_or_else(too_large)
}

fn widened<const N: usize>(bytes: &[u8], to_rgba: impl Fn([u8; N]) -> [u8; 4]) -> Vec<u8> {
    Vec::from_iter(bytes.as_chunks().0.iter().copied().map(to_rgba)).into_flattened()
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
    animation.cut(&image, animation.sequence(&image).next().map_or(0, |(index, _)| index))
}

/// `None` for a texture that stands still.
pub(super) fn frames(image: &RgbaImage, sidecar: Sidecar) -> Option<Frames> {
    let animation = sidecar.animation?;
    let mut cut = FxHashMap::default();
    let whole = animation.sequence(image).take(MAX_FRAMES).map(|(index, ticks)| {
        let frame = || Arc::new(within_size_limit(animation.cut(image, index)));
        (ticks, cut.entry(index).or_insert_with(frame).clone())
    });
    let whole = Some(Frames::from_iter(whole)).filter(|all| all.len() > 1)?;
    let texels = (whole.len() * whole[0].1.pixels().len()) as u64;
    if animation.interpolate != Some(true) || texels * u64::from(MAX_FADE_STEPS) > MAX_TEXELS {
        return Some(whole);
    }
    let fades =
        whole.iter().zip(whole.iter().cycle().skip(1)).flat_map(|((ticks, from), (_, to))| {
            let steps = MAX_FADE_STEPS.min(*ticks);
            (0..steps).map(move |step| {
                let share = ticks * (step + 1) / steps - ticks * step / steps;
                (share, Arc::new(faded(from, to, step, steps)))
            })
        });
    Some(fades.collect())
}

/// As in the game, the alpha stays that of the first.
fn faded(from: &RgbaImage, to: &RgbaImage, step: u32, steps: u32) -> RgbaImage {
    let mut mixed = from.clone();
    for (own, next) in mixed.pixels_mut().zip(to.pixels()) {
        for c in 0..3 {
            own[c] =
                ((u32::from(own[c]) * (steps - step) + u32::from(next[c]) * step) / steps) as u8;
        }
    }
    mixed
}

impl Animation {
    /// Of one frame.
    fn size(&self, image: &RgbaImage) -> (u32, u32) {
        let (full_width, full_height) = image.dimensions();
        let (width, height) = match (self.width, self.height) {
            (None, None) => (full_width.min(full_height), full_width.min(full_height)),
            (width, height) => (width.unwrap_or(full_width), height.unwrap_or(full_height)),
        };
        (width.clamp(1, full_width), height.clamp(1, full_height))
    }

    /// The number and the ticks of each frame that the image has.
    fn sequence(&self, image: &RgbaImage) -> impl Iterator<Item = (u32, u32)> {
        let (width, height) = self.size(image);
        let count = (image.width() / width) * (image.height() / height);
        let unlisted = (0..if self.frames.is_empty() { count } else { 0 }).map(Frame::Index);
        let timed = self.frames.iter().copied().chain(unlisted).map(|frame| match frame {
            Frame::Index(index) => (index, self.frametime),
            Frame::Timed { index, time } => (index, time.or(self.frametime)),
        });
        let whole = |(index, time): (u32, Option<f32>)| {
            (index, (time.unwrap_or(1.0) as u32).clamp(1, 1 << 20))
        };
        timed.filter(move |(index, _)| *index < count).map(whole)
    }

    fn cut(&self, image: &RgbaImage, index: u32) -> RgbaImage {
        let (width, height) = self.size(image);
        let columns = image.width() / width;
        imageops::crop_imm(image, index % columns * width, index / columns * height, width, height)
            .to_image()
    }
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
    fn every_kind_of_png_becomes_rgba() {
        let cases = [
            (ColorType::Grayscale, &[9][..], &[][..], [9, 9, 9, 255]),
            (ColorType::Grayscale, &[9], &[0, 9], [9, 9, 9, 0]),
            (ColorType::GrayscaleAlpha, &[9, 5], &[], [9, 9, 9, 5]),
            (ColorType::Rgb, &[1, 2, 3], &[], [1, 2, 3, 255]),
            (ColorType::Rgb, &[1, 2, 3], &[0, 1, 0, 2, 0, 3], [1, 2, 3, 0]),
            (ColorType::Rgba, &[1, 2, 3, 4], &[], [1, 2, 3, 4]),
            (ColorType::Indexed, &[0], &[], [6, 7, 8, 255]),
            (ColorType::Indexed, &[0], &[5], [6, 7, 8, 5]),
        ];
        for (color, texel, transparency, expected) in cases {
            let mut file = Vec::new();
            let mut encoder = png::Encoder::new(&mut file, 1, 1);
            encoder.set_color(color);
            if color == ColorType::Indexed {
                encoder.set_palette(vec![6, 7, 8]);
            }
            if !transparency.is_empty() {
                encoder.set_trns(transparency);
            }
            encoder.write_header().unwrap().write_image_data(texel).unwrap();
            assert_eq!(decode(&file).unwrap()[(0, 0)].0, expected, "{color:?}");
        }
    }

    #[test]
    fn a_frame_fades_into_the_next_over_its_own_time() {
        let strip = RgbaImage::from_fn(1, 2, |_, y| Rgba([y as u8 * 100, 0, 0, 255]));
        let sidecar =
            r#"{"animation": {"interpolate": true, "frames": [{"index": 0, "time": 2}, 1]}}"#;
        let frames = frames(&strip, serde_json::from_str(sidecar).unwrap()).unwrap();
        let reds = frames.iter().map(|(ticks, frame)| (*ticks, frame[(0, 0)][0]));
        assert_eq!(Vec::from_iter(reds), [(1, 0), (1, 50), (1, 100)]);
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
