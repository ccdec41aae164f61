//! Images as bytes: decoding them, fitting them to a frame, and encoding stills and animations.

mod adjust;
pub(crate) mod animation;
mod bmp;
pub(crate) mod canvas;
mod decode;
mod deflate;
mod resize;
pub(crate) mod still;

use glam::{DVec2, UVec2};
use image::RgbaImage;

pub(crate) use self::decode::{FrameDecoder, decode, is_image};
use crate::context::Context;
use crate::error::Result;

/// What to do when the picture and the frame differ in shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Fit {
    /// Fill the frame, and lose the picture's edges.
    #[default]
    Crop,
    /// Keep the whole picture, and leave the rest of the frame transparent.
    Contain,
    /// Fill the frame with the whole picture, out of proportion.
    Stretch,
}

/// How a picture is put into its frame. The numbers are factors, and 1 changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Framing {
    pub fit: Fit,
    pub brightness: f32,
    pub contrast: f32,
    pub saturation: f32,
}

impl Default for Framing {
    fn default() -> Self {
        Self { fit: Fit::default(), brightness: 1.0, contrast: 1.0, saturation: 1.0 }
    }
}

/// The picture at exactly `size`, with its tones adjusted.
pub(crate) fn frame(
    image: RgbaImage,
    size: [u32; 2],
    framing: &Framing,
    cx: &Context,
) -> Result<RgbaImage> {
    let mut framed = if image.dimensions() == size.into() {
        image
    } else {
        fit(&image, size.into(), framing.fit, cx)?
    };
    adjust::tones(&mut framed, framing, cx)?;
    Ok(framed)
}

/// The picture on a transparent sheet of `size`, within which it must lie.
pub(crate) fn placed(
    image: &RgbaImage,
    corner: UVec2,
    size: UVec2,
    cx: &Context,
) -> Result<RgbaImage> {
    let mut sheet = RgbaImage::new(size.x, size.y);
    let targets = sheet.chunks_mut(4 * size.x as usize).skip(corner.y as usize);
    for (target, row) in targets.zip(image.chunks(4 * image.width() as usize)) {
        cx.check_cancelled()?;
        target[4 * corner.x as usize..][..row.len()].copy_from_slice(row);
    }
    Ok(sheet)
}

fn fit(image: &RgbaImage, size: UVec2, fit: Fit, cx: &Context) -> Result<RgbaImage> {
    let whole = UVec2::from(image.dimensions()).as_dvec2();
    let scale = size.as_dvec2() / whole;
    match fit {
        Fit::Stretch => resize::window(image, DVec2::ZERO, whole, size, cx),
        Fit::Crop => {
            let kept = size.as_dvec2() / scale.max_element();
            // Starting on a whole pixel keeps a crop that needs no scaling sharp.
            let corner = ((whole - kept) / 2.0).floor().max(DVec2::ZERO);
            resize::window(image, corner, kept, size, cx)
        }
        Fit::Contain => {
            let inner = (whole * scale.min_element()).round().as_uvec2().clamp(UVec2::ONE, size);
            let resized = resize::window(image, DVec2::ZERO, whole, inner, cx)?;
            placed(&resized, (size - inner) / 2, size, cx)
        }
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    const RED: Rgba<u8> = Rgba([200, 0, 0, 255]);
    const BLUE: Rgba<u8> = Rgba([0, 0, 200, 255]);

    /// A blue square between two red ones, fitted to a square.
    fn fitted(fit: Fit) -> RgbaImage {
        let wide = RgbaImage::from_fn(36, 12, |x, _| if x / 12 == 1 { BLUE } else { RED });
        frame(wide, [12, 12], &Framing { fit, ..Framing::default() }, &Context::new()).unwrap()
    }

    #[test]
    fn cropping_keeps_the_middle() {
        assert!(fitted(Fit::Crop).pixels().all(|&pixel| pixel == BLUE));
    }

    #[test]
    fn containing_leaves_transparent_bars() {
        let image = fitted(Fit::Contain);
        assert_eq!([0, 3, 4, 7, 8].map(|y| image[(0, y)][3]), [0, 0, 255, 255, 0]);
        assert_eq!([image[(0, 5)], image[(6, 5)]], [RED, BLUE]);
    }

    #[test]
    fn stretching_keeps_the_edges() {
        let image = fitted(Fit::Stretch);
        assert_eq!([image[(0, 0)], image[(6, 0)], image[(11, 11)]], [RED, BLUE, RED]);
    }

    #[test]
    fn any_shape_fits_any_frame() {
        for fit in [Fit::Crop, Fit::Contain, Fit::Stretch] {
            for (from, to) in [((1, 1), (9, 4)), ((700, 1), (3, 50)), ((2, 300), (1, 1))] {
                let image = RgbaImage::from_pixel(from.0, from.1, RED);
                let framing = Framing { fit, ..Framing::default() };
                let framed = frame(image, to.into(), &framing, &Context::new()).unwrap();
                assert_eq!(framed.dimensions(), to);
                assert!(framed.pixels().any(|&pixel| pixel == RED));
            }
        }
    }
}
