//! Error diffusion in linear light, along rows that run left and right by turns.

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec3A;
use image::RgbaImage;

use super::palette::light_of;
use super::picker::Picker;
use super::{Meter, opaque, space};
use crate::color;
use crate::error::Result;
use crate::map_color::MapImage;

// The shares of a pixel's error. They sum to just under 1, so that what no colour can repay fades.
const AHEAD: f32 = 0.47;
const BELOW: f32 = 0.29;
const BELOW_BEHIND: f32 = 0.20;
/// Overrating what is owed repays it within fewer pixels, which makes the grain finer.
const EAGERNESS: f32 = 1.25;
/// A pixel takes on no more error than its own light and this, so bright areas spare dark edges.
const MIN_REACH: f32 = 0.1;

/// The picker's space is [`space::Space::Root`].
pub(super) fn diffuse(
    level: Level,
    image: &RgbaImage,
    picker: Picker,
    meter: &mut Meter,
) -> Result<MapImage> {
    let width = image.width() as usize;
    let mut result = MapImage::blank(image.width(), image.height());
    let mut state = Diffusion {
        picker,
        lights: std::array::from_fn(|pixel| light_of(pixel as u8).into()),
        linear: std::array::from_fn(|byte| color::to_linear([byte as u8; 3]).x),
        errors: vec![Vec3A::ZERO; width + 2],
    };
    let rows = result.pixels.chunks_mut(width).zip(image.as_chunks().0.chunks(width));
    for (y, (pixels, colors)) in rows.enumerate() {
        meter.visit(width)?;
        let rows_left = image.height() as usize - 1 - y;
        dispatch!(level, simd => state.row(simd, colors, pixels, rows_left, y % 2 == 1));
    }
    Ok(result)
}

struct Diffusion {
    picker: Picker,
    lights: [Vec3A; 256],
    linear: [f32; 256],
    /// What each column is owed by the row above, with a spare cell at either end.
    errors: Vec<Vec3A>,
}

impl Diffusion {
    #[inline(always)]
    fn row<S: Simd>(
        &mut self,
        simd: S,
        colors: &[[u8; 4]],
        pixels: &mut [u8],
        rows_left: usize,
        leftward: bool,
    ) {
        let mut ahead = Vec3A::ZERO;
        for step in 0..colors.len() {
            let x = if leftward { colors.len() - 1 - step } else { step };
            let mut error = Vec3A::ZERO;
            pixels[x] = match opaque(&colors[x]) {
                Some(rgb) => {
                    let light = Vec3A::from(rgb.map(|byte| self.linear[usize::from(byte)]));
                    let reach = light + MIN_REACH;
                    let owed = (self.errors[x + 1] + ahead).max(-reach).min(reach);
                    let wanted = space::root(light + owed * EAGERNESS);
                    let pixel = self.picker.pick_ahead(simd, x, rows_left, wanted);
                    error = space::clip(light + owed) - self.lights[usize::from(pixel)];
                    pixel
                }
                None => self.picker.skip(x),
            };
            ahead = error * AHEAD;
            self.errors[if leftward { x + 2 } else { x }] += error * BELOW_BEHIND;
            self.errors[x + 1] = error * BELOW;
        }
    }
}
