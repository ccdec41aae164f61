//! Turns pictures into map colours, and map colours into builds.

use image::RgbaImage;

use crate::map_color::{BaseColor, MapImage, PIXEL_RGB, Shade};
use crate::version::GameVersion;

/// How colours that a map lacks are made from those that it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dither {
    /// Each pixel takes the nearest colour.
    None,
    /// Each pixel's error is passed on to its neighbours.
    #[default]
    Diffusion,
    /// Blue noise: a pixel depends on its own colour and position alone.
    Ordered,
    /// Diffusion, then refined against a model of the eye.
    Best,
}

/// Which map colours a picture may use, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quantizing {
    pub dither: Dither,
    /// 4, or 3 to keep to the shades that blocks can make.
    pub shades: u8,
    pub version: GameVersion,
}

impl Quantizing {
    fn pixels(&self) -> Vec<u8> {
        let shades = &Shade::ALL[..usize::from(self.shades.clamp(3, 4))];
        let shaded = |base: BaseColor| shades.iter().map(move |&shade| base.shaded(shade));
        BaseColor::all_in(self.version).flat_map(shaded).collect()
    }
}

fn nearest(pixels: &[u8], rgb: [u8; 3]) -> u8 {
    let distance = |&pixel: &u8| -> u32 {
        let other = PIXEL_RGB[usize::from(pixel)];
        (0..3).map(|c| u32::from(rgb[c].abs_diff(other[c])).pow(2)).sum()
    };
    pixels.iter().copied().min_by_key(distance).unwrap_or(0)
}

/// The picture in map colours. Pixels that are less than half opaque become transparent.
pub(crate) fn quantize(image: &RgbaImage, how: &Quantizing) -> MapImage {
    let allowed = how.pixels();
    let pixel = |&image::Rgba([r, g, b, a])| if a < 128 { 0 } else { nearest(&allowed, [r, g, b]) };
    let pixels = image.pixels().map(pixel).collect();
    MapImage { width: image.width(), height: image.height(), pixels }
}

/// Replaces the pixels that `how` does not allow, and leaves the rest exactly as they are.
pub(crate) fn restrict(image: &MapImage, how: &Quantizing) -> MapImage {
    let allowed = how.pixels();
    let table: [u8; 256] = std::array::from_fn(|pixel| match pixel {
        0..4 => pixel as u8,
        _ => nearest(&allowed, PIXEL_RGB[pixel]),
    });
    let pixels = image.pixels.iter().map(|&pixel| table[usize::from(pixel)]).collect();
    MapImage { pixels, ..*image }
}
