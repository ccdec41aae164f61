//! Ordered dithering for a palette that is no regular grid.
//!
//! Each colour has a recipe: eight map pixels, from dark to light, whose light averages to it. Blue
//! noise picks one of the eight. Recipes are worked out on first use, for a grid of colours.

use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec3A;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::nearest::Search;
use super::noise;
use super::palette::{Classes, LastUsed, Palette, light_of};
use super::space::{self, Space};
use super::{Target, opaque};
use crate::color;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::{MapImage, PIXEL_RGB};

/// The grid has a point at every fifth value of each channel.
const SPACING: usize = 5;
const POINTS: usize = 255 / SPACING + 1;

/// How much of the error so far an ingredient makes up for. More is truer in colour, and grainier.
const MAKE_UP: f32 = 0.8;

static RECIPES: LastUsed<Recipes> = LastUsed::new();

struct Recipes {
    search: Search,
    lights: [Vec3A; 256],
    /// Colours that the map has need no mixing.
    exact: FxHashMap<[u8; 3], u8>,
    /// Zero until worked out. Threads that race for a recipe store the same one.
    grid: Vec<AtomicU64>,
}

pub(super) fn mix(
    level: Level,
    target: &Target,
    strength: f32,
    palette: &Palette,
    cx: &Context,
) -> Result<MapImage> {
    let recipes = RECIPES.get(palette, Recipes::new);
    let image = &target.image;
    let noise = &*noise::BLUE;
    let width = image.width() as usize;
    let mut result = MapImage::blank(image.width(), image.height());
    let rows = result.pixels.par_chunks_mut(width).zip(image.as_chunks().0.par_chunks(width));
    rows.enumerate().try_for_each(|(y, (pixels, colors))| {
        for (x, (pixel, rgba)) in pixels.iter_mut().zip(colors).enumerate() {
            let noise = noise.at(x, y);
            let mixed = |rgb| match target.mixture(y * width + x) {
                Some(mixture) => {
                    let threshold = 0.5 + (f32::from(noise) - 127.5) / 256.0 * strength;
                    mixture.at(color::to_linear(rgb).into(), threshold)
                }
                None => recipes.pixel(level, rgb, noise, strength),
            };
            *pixel = opaque(rgba).map_or(0, mixed);
        }
        cx.check_cancelled()
    })?;
    Ok(result)
}

impl Recipes {
    fn new(palette: &Palette) -> Self {
        Self {
            search: Search::new(palette, Space::Root),
            lights: std::array::from_fn(|pixel| light_of(pixel as u8).into()),
            exact: palette
                .0
                .iter()
                .map(|entry| (PIXEL_RGB[usize::from(entry.pixel)], entry.pixel))
                .collect(),
            grid: (0..POINTS.pow(3)).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    /// The noise's high bits choose from the recipe, and its low bits round the colour to the grid.
    fn pixel(&self, level: Level, rgb: [u8; 3], noise: u8, strength: f32) -> u8 {
        if let Some(&pixel) = self.exact.get(&rgb) {
            return pixel;
        }
        let rounding = usize::from(noise % 32) * SPACING / 32;
        let [r, g, b] = rgb.map(|channel| (usize::from(channel) + rounding) / SPACING);
        let slot = &self.grid[(r * POINTS + g) * POINTS + b];
        let mut recipe = slot.load(Ordering::Relaxed);
        if recipe == 0 {
            let light = color::to_linear([r, g, b].map(|point| (point * SPACING) as u8)).into();
            recipe = u64::from_le_bytes(dispatch!(level, simd => self.work_out(simd, light)));
            slot.store(recipe, Ordering::Relaxed);
        }
        // A weaker dither keeps to the middle of the recipe.
        let place = 3.5 + (f32::from(noise / 32) - 3.5) * strength;
        recipe.to_le_bytes()[place.round() as usize]
    }

    /// Each ingredient makes up for the error of those before it.
    #[inline(always)]
    fn work_out<S: Simd>(&self, simd: S, light: Vec3A) -> [u8; 8] {
        let mut recipe = [0; 8];
        let mut owed = Vec3A::ZERO;
        for pixel in &mut recipe {
            let wanted = light + owed * MAKE_UP;
            *pixel = self.search.nearest(simd, space::root(simd, wanted), Classes::ALL).pixel();
            owed += light - self.lights[usize::from(*pixel)];
        }
        // By brightness, with the weights of ITU-R BT.601 rounded to tenths.
        recipe.sort_by_key(|&pixel| {
            let [r, g, b] = PIXEL_RGB[usize::from(pixel)].map(u32::from);
            (3 * r + 6 * g + b, pixel)
        });
        recipe
    }
}
