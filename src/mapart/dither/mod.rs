//! Chooses map colours for a picture.
//!
//! Every method walks the picture from north to south and asks a [`picker::Picker`] for the nearest
//! colour that is allowed. For a build, that is how a height limit and a stock of blocks are kept.

mod diffuse;
pub(super) mod limits;
mod matching;
mod meter;
mod nearest;
mod noise;
mod ordered;
pub(super) mod palette;
mod picker;
mod refine;
mod space;
pub(super) mod stairs;

use fearless_simd::Level;
use image::RgbaImage;

use self::limits::Limits;
pub(super) use self::meter::Meter;
use self::palette::Palette;
use self::picker::Picker;
use self::space::Space;
pub use self::stairs::Stairs;
use crate::cancel;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::{FIRST_OPAQUE_PIXEL, MapImage};
use crate::version::GameVersion;

/// How colours that a map lacks are made from those that it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Dither {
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

impl Dither {
    /// The most times that it goes over a picture row by row.
    pub(super) fn passes(self) -> usize {
        match self {
            Self::None | Self::Diffusion | Self::Ordered => 1,
            Self::Best => 1 + refine::PASSES,
        }
    }
}

/// Which map colours a picture may use, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quantizing {
    pub dither: Dither,
    /// 4, or 3 to keep to the shades that blocks can make.
    pub shades: u8,
    pub version: GameVersion,
}

/// The picture in map colours. Pixels that are less than half opaque become transparent.
pub(super) fn quantize(image: &RgbaImage, how: &Quantizing, cx: &Context) -> Result<MapImage> {
    let mut meter = Meter::new(image.dimensions(), how.dither.passes(), cx);
    let dithered =
        dither(Level::new(), image, how.dither, &Palette::of_files(how), None, &mut meter)?;
    meter.finish();
    Ok(dithered)
}

/// Replaces the pixels that `how` does not allow, and leaves the rest exactly as they are.
pub(super) fn restrict(image: &MapImage, how: &Quantizing, cx: &Context) -> Result<MapImage> {
    let every_byte = MapImage { width: 256, height: 1, pixels: (0..=255).collect() };
    let meter = &mut Meter::new((256, 1), 1, cx);
    let table = keep_shades(&every_byte, &Palette::of_files(how), None, meter)?.pixels;
    let replace =
        |&pixel: &u8| if pixel < FIRST_OPAQUE_PIXEL { pixel } else { table[usize::from(pixel)] };
    Ok(MapImage { pixels: cancel::map(&image.pixels, cx, replace)?, ..*image })
}

/// Each map pixel if it is allowed, else the nearest of its shade, else the nearest of any.
pub(super) fn keep_shades(
    image: &MapImage,
    palette: &Palette,
    limits: Option<Limits>,
    meter: &mut Meter,
) -> Result<MapImage> {
    matching::keep_shades(Level::new(), image, Picker::new(palette, Space::Uniform, limits), meter)
}

/// An opaque pixel for which `limits` leave no colour comes out transparent.
pub(super) fn dither(
    level: Level,
    image: &RgbaImage,
    method: Dither,
    palette: &Palette,
    limits: Option<&Limits>,
    meter: &mut Meter,
) -> Result<MapImage> {
    let picker = || Picker::approximate(palette, limits.cloned());
    match method {
        Dither::None => {
            let exact = Picker::new(palette, Space::Uniform, limits.cloned());
            matching::closest(level, image, exact, meter)
        }
        Dither::Diffusion => diffuse::diffuse(level, image, picker(), meter),
        Dither::Ordered => {
            let mixed = ordered::mix(level, image, &palette.repriced(|_| 0), meter.cx)?;
            match limits {
                Some(_) => matching::within_limits(level, mixed, picker(), meter),
                None => Ok(mixed),
            }
        }
        Dither::Best => {
            let draft = diffuse::diffuse(level, image, picker(), meter)?;
            refine::refine(level, image, draft, palette, limits, meter)
        }
    }
}

/// A pixel's colour, unless it counts as transparent.
pub(super) fn opaque(&[r, g, b, alpha]: &[u8; 4]) -> Option<[u8; 3]> {
    (alpha >= 128).then_some([r, g, b])
}

#[cfg(test)]
pub(super) mod tests;
