//! Turns pictures into map colours, and map colours into builds.
//!
//! Every method walks the picture from north to south and asks a [`picker::Picker`] for the nearest
//! colour that is allowed. For a build, that is how a height limit and a stock of blocks are kept.

pub(crate) mod backdrop;
pub(crate) mod build;
pub(crate) mod convert;
mod diffuse;
mod limits;
pub(crate) mod map_file;
mod matching;
mod nearest;
mod noise;
mod ordered;
mod overlay;
mod palette;
mod picker;
mod refine;
pub(crate) mod schematic;
mod space;
mod stairs;
pub(crate) mod survey;
mod temporal_hold;

use fearless_simd::Level;
use image::RgbaImage;

use self::limits::Limits;
pub(crate) use self::overlay::Overlay;
use self::palette::Palette;
use self::picker::Picker;
use self::space::Space;
pub use self::stairs::Stairs;
pub(crate) use self::temporal_hold::TemporalHold;
use crate::map_color::MapImage;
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

/// Which map colours a picture may use, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quantizing {
    pub dither: Dither,
    /// 4, or 3 to keep to the shades that blocks can make.
    pub shades: u8,
    pub version: GameVersion,
}

/// The picture in map colours. Pixels that are less than half opaque become transparent.
pub(crate) fn quantize(image: &RgbaImage, how: &Quantizing) -> MapImage {
    dither(Level::new(), image, how.dither, &Palette::of_files(how), None)
}

/// Replaces the pixels that `how` does not allow, and leaves the rest exactly as they are.
pub(crate) fn restrict(image: &MapImage, how: &Quantizing) -> MapImage {
    let every_byte = MapImage { width: 256, height: 1, pixels: (0..=255).collect() };
    let picker = Picker::new(&Palette::of_files(how), Space::Uniform, None);
    let table = matching::keep_shades(Level::new(), &every_byte, picker).pixels;
    let replace = |&pixel: &u8| if pixel < 4 { pixel } else { table[usize::from(pixel)] };
    MapImage { pixels: image.pixels.iter().map(replace).collect(), ..*image }
}

/// An opaque pixel for which `limits` leave no colour comes out transparent.
fn dither(
    level: Level,
    image: &RgbaImage,
    method: Dither,
    palette: &Palette,
    limits: Option<&Limits>,
) -> MapImage {
    let picker = || Picker::approximate(palette, limits.cloned());
    match method {
        Dither::None => {
            matching::closest(level, image, Picker::new(palette, Space::Uniform, limits.cloned()))
        }
        Dither::Diffusion => diffuse::diffuse(level, image, picker()),
        Dither::Ordered => {
            let mixed = ordered::mix(level, image, &palette.repriced(|_| 0));
            match limits {
                Some(_) => matching::within_limits(level, &mixed, picker()),
                None => mixed,
            }
        }
        Dither::Best => {
            let draft = diffuse::diffuse(level, image, picker());
            refine::refine(level, image, draft, palette, limits)
        }
    }
}

/// A pixel's colour, unless it counts as transparent.
fn opaque(&[r, g, b, alpha]: &[u8; 4]) -> Option<[u8; 3]> {
    (alpha >= 128).then_some([r, g, b])
}

#[cfg(test)]
mod tests;
