//! Images as bytes: decoding them, fitting them to a frame, and encoding stills and animations.

mod adjust;
pub(crate) mod animation;
mod bmp;
pub(crate) mod canvas;
pub(crate) mod caption;
mod decode;
mod deflate;
mod drawing;
mod huffman;
mod pixel_art;
pub(crate) mod radiance;
mod resize;
pub(crate) mod still;
pub(crate) mod style;
pub(crate) mod svg;

use glam::UVec2;
use image::RgbaImage;

pub(crate) use self::adjust::Tones;
pub(crate) use self::decode::{FrameDecoder, decode, is_image};
pub(crate) use self::resize::Window;
pub use self::style::Style;
use crate::context::Context;
use crate::error::Result;

/// What to do when the picture and the frame differ in shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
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

/// How a pixel stands among its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evenness {
    /// In a photo or a gradient.
    Varied,
    /// In a fill or a line, all of whose pixels have exactly one colour.
    Flat,
    /// In a fill that fades into a gradient.
    Plateau,
    /// A blend of the flat colours around it, which need not stand out from them.
    Tint,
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

#[cfg(test)]
mod tests {
    use image::Rgba;
    use strum::VariantArray;

    use super::*;

    const RED: Rgba<u8> = Rgba([200, 0, 0, 255]);
    const BLUE: Rgba<u8> = Rgba([0, 0, 200, 255]);

    /// A blue square between two red ones, fitted to a square.
    fn fitted(fit: Fit) -> RgbaImage {
        let wide = RgbaImage::from_fn(36, 12, |x, _| if x / 12 == 1 { BLUE } else { RED });
        style::resize(wide, UVec2::splat(12), Some(fit), Style::Photo.into(), true, &Context::new())
            .unwrap()
            .image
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
    fn any_scribble_is_resized_in_any_style() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..300 {
            let [width, height, across, down] = [90, 90, 40, 40].map(|most| random.u32(1..most));
            let colors: Vec<_> = (0..random.usize(1..6))
                .map(|_| Rgba((random.u32(..) | random.u32(..) << 24).to_le_bytes()))
                .collect();
            let [block, slant, noise] = [12, 3, 9].map(|most| random.u32(1..most));
            let image = RgbaImage::from_fn(width, height, |x, y| {
                let mut color = colors[((x + y * (slant - 1)) / block * 7 + y / block * (x / block))
                    as usize
                    % colors.len()];
                color[1] = color[1].saturating_add(random.u32(..noise) as u8);
                color
            });
            let (style, fit) =
                (Style::VARIANTS[round % 4], Fit::VARIANTS.get(round / 4 % 4).copied());
            let styled = style::resize(
                image,
                UVec2::new(across, down),
                fit,
                style.into(),
                true,
                &Context::new(),
            )
            .unwrap();
            assert_eq!(styled.image.dimensions(), (across, down));
            assert!([0, (across * down) as usize].contains(&styled.evenness.len()));
        }
    }

    #[test]
    fn any_shape_fits_any_frame() {
        for fit in [Fit::Crop, Fit::Contain, Fit::Stretch] {
            for (from, to) in [((1, 1), (9, 4)), ((700, 1), (3, 50)), ((2, 300), (1, 1))] {
                for &style in Style::VARIANTS {
                    let image = RgbaImage::from_pixel(from.0, from.1, RED);
                    let styled = style::resize(
                        image,
                        to.into(),
                        Some(fit),
                        style.into(),
                        true,
                        &Context::new(),
                    );
                    let framed = styled.unwrap().image;
                    assert_eq!(framed.dimensions(), to);
                    assert!(framed.pixels().any(|&pixel| pixel == RED), "{fit} {style} {to:?}");
                }
            }
        }
    }
}
