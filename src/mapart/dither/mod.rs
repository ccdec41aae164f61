//! Chooses map colours for a picture.
//!
//! A [`Target`] first settles the fills of a drawing, and moves colours into the palette's reach. Every
//! method then walks the picture from north to south and asks a [`picker::Picker`] for the nearest
//! colour that is allowed. For a build, that is how a height limit and a stock of blocks are kept.

mod diffuse;
mod fills;
mod gamut;
mod highlights;
mod lanes;
mod likeness;
pub(super) mod limits;
mod matching;
mod meter;
mod mixture;
mod nearest;
mod noise;
mod ordered;
pub(super) mod palette;
mod picker;
mod refine;
mod space;
pub(super) mod stairs;
mod target;

use fearless_simd::Level;
use image::RgbaImage;

use self::limits::Limits;
pub(super) use self::meter::Meter;
use self::palette::Palette;
use self::picker::Picker;
use self::space::Space;
pub use self::stairs::Stairs;
pub(super) use self::target::Target;
use crate::cancel;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::{FIRST_OPAQUE_PIXEL, MapImage};
use crate::picture::Evenness;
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

/// How a picture is dithered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mixing {
    pub dither: Dither,
    /// From 0 to 1. Less is calmer, and less true from afar.
    pub strength: f32,
    /// Whether the fills of a drawing are dithered too.
    pub everywhere: bool,
}

impl From<Dither> for Mixing {
    fn from(dither: Dither) -> Self {
        Self { dither, strength: 1.0, everywhere: false }
    }
}

impl Mixing {
    pub fn method(self) -> Dither {
        if self.strength > 0.0 { self.dither } else { Dither::None }
    }

    fn keeps_fills(self) -> bool {
        !self.everywhere || self.method() == Dither::None
    }
}

/// Which map colours a picture may use, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quantizing {
    pub mixing: Mixing,
    /// 4, or 3 to keep to the shades that blocks can make.
    pub shades: u8,
    pub version: GameVersion,
}

/// The picture in map colours. Pixels that are less than half opaque become transparent. `evenness` may
/// be empty.
pub(super) fn quantize(
    image: RgbaImage,
    evenness: &[Evenness],
    how: &Quantizing,
    cx: &Context,
) -> Result<MapImage> {
    let palette = Palette::of_files(how);
    let mut meter = Meter::new(image.dimensions(), how.mixing.method().passes(), cx);
    let target = Target::new(image, evenness, how.mixing, &palette, None, cx)?;
    let dithered = dither(Level::new(), &target, how.mixing, &palette, None, &mut meter)?;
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
    target: &Target,
    mixing: Mixing,
    palette: &Palette,
    limits: Option<&Limits>,
    meter: &mut Meter,
) -> Result<MapImage> {
    let reserved = limits.map(|limits| limits.reserving(target.pins(), meter.cx)).transpose()?;
    let picker = |limits| Picker::approximate(palette, limits);
    match mixing.method() {
        Dither::None => {
            matching::closest(level, target, Picker::new(palette, Space::Uniform, reserved), meter)
        }
        Dither::Diffusion => {
            diffuse::diffuse(level, target, mixing.strength, picker(reserved), meter)
        }
        Dither::Ordered => {
            let unpriced = palette.repriced(|_| 0);
            let mixed = ordered::mix(level, target, mixing.strength, &unpriced, meter.cx)?;
            match limits {
                Some(_) => matching::within_limits(level, mixed, target, picker(reserved), meter),
                None => Ok(mixed),
            }
        }
        Dither::Best => {
            let draft = diffuse::diffuse(level, target, mixing.strength, picker(reserved), meter)?;
            refine::refine(level, target, mixing.strength, draft, palette, limits, meter)
        }
    }
}

/// A pixel's colour, unless it counts as transparent.
pub(super) fn opaque(&[r, g, b, alpha]: &[u8; 4]) -> Option<[u8; 3]> {
    (alpha >= 128).then_some([r, g, b])
}

#[cfg(test)]
pub(super) mod tests;
