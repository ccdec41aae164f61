//! Image files: decoding them, fitting them to a frame, and encoding stills and animations.

mod adjust;
pub(crate) mod animation;
mod bmp;
pub(crate) mod canvas;
mod decode;
mod deflate;
mod resize;
pub(crate) mod still;

use glam::{DVec2, UVec2};
use image::{RgbaImage, imageops};

pub(crate) use decode::{Frames, is_image, load};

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

/// The picture at exactly `width` x `height`, with its tones adjusted.
pub(crate) fn frame(image: &RgbaImage, width: u32, height: u32, framing: &Framing) -> RgbaImage {
    let size = UVec2::new(width, height);
    let mut framed = if image.dimensions() == size.into() {
        image.clone()
    } else {
        fit(image, size, framing.fit)
    };
    adjust::tones(&mut framed, framing);
    framed
}

fn fit(image: &RgbaImage, size: UVec2, fit: Fit) -> RgbaImage {
    let whole = UVec2::from(image.dimensions()).as_dvec2();
    let scale = size.as_dvec2() / whole;
    match fit {
        Fit::Stretch => resize::window(image, DVec2::ZERO, whole, size),
        Fit::Crop => {
            let kept = size.as_dvec2() / scale.max_element();
            // Starting on a whole pixel keeps a crop that needs no scaling sharp.
            let corner = ((whole - kept) / 2.0).floor().max(DVec2::ZERO);
            resize::window(image, corner, kept, size)
        }
        Fit::Contain => {
            let inner = (whole * scale.min_element()).round().as_uvec2().clamp(UVec2::ONE, size);
            let margin = (size - inner) / 2;
            let mut framed = RgbaImage::new(size.x, size.y);
            let resized = resize::window(image, DVec2::ZERO, whole, inner);
            imageops::replace(&mut framed, &resized, margin.x.into(), margin.y.into());
            framed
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
        frame(&wide, 12, 12, &Framing { fit, ..Framing::default() })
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
                let framed = frame(&image, to.0, to.1, &Framing { fit, ..Framing::default() });
                assert_eq!(framed.dimensions(), to);
                assert!(framed.pixels().any(|&pixel| pixel == RED));
            }
        }
    }
}
