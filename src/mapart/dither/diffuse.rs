//! Error diffusion in linear light, along rows that run left and right by turns.

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec3A;

use super::noise;
use super::palette::light_of;
use super::picker::Picker;
use super::{Meter, Target, opaque, space};
use crate::color;
use crate::error::Result;
use crate::map_color::MapImage;

// The shares of a pixel's error. They sum to just under 1, so that what no colour can repay fades.
const AHEAD: f32 = 0.47;
const BELOW: f32 = 0.29;
const BELOW_BEHIND: f32 = 0.20;
/// Overrating what is owed repays it within fewer pixels, which makes the grain finer.
const EAGERNESS: f32 = 1.2;
/// A pixel takes on no more error than its own light and this, so bright areas spare dark edges.
const MIN_REACH: f32 = 0.1;
/// It repays no more tint than it has itself and up to this share of its light, so a grey wall gets no
/// pink specks.
const TINT_SHARE: f32 = 0.3;
const MIN_TINT: f32 = 0.008;

/// The picker's space is [`space::Space::Root`].
pub(super) fn diffuse(
    level: Level,
    target: &Target,
    strength: f32,
    picker: Picker,
    meter: &mut Meter,
) -> Result<MapImage> {
    let image = &target.image;
    let width = image.width() as usize;
    let mut result = MapImage::blank(image.width(), image.height());
    let mut state = Diffusion {
        target,
        picker,
        passed_on: strength.sqrt(),
        lights: std::array::from_fn(|pixel| light_of(pixel as u8).into()),
        linear: std::array::from_fn(|byte| color::to_linear([byte as u8; 3]).x),
        errors: vec![Vec3A::ZERO; width + 2],
    };
    let rows = result.pixels.chunks_mut(width).zip(image.as_chunks().0.chunks(width));
    for (y, (pixels, colors)) in rows.enumerate() {
        meter.visit(width)?;
        dispatch!(level, simd => state.row(simd, colors, pixels, y));
    }
    Ok(result)
}

struct Diffusion<'a> {
    target: &'a Target,
    picker: Picker,
    /// The share of each error.
    passed_on: f32,
    lights: [Vec3A; 256],
    linear: [f32; 256],
    /// What each column is owed by the row above, with a spare cell at either end.
    errors: Vec<Vec3A>,
}

impl Diffusion<'_> {
    #[inline(always)]
    fn row<S: Simd>(&mut self, simd: S, colors: &[[u8; 4]], pixels: &mut [u8], y: usize) {
        let leftward = y % 2 == 1;
        let shares = [AHEAD, BELOW, BELOW_BEHIND].map(|share| share * self.passed_on);
        let mut ahead = Vec3A::ZERO;
        for step in 0..colors.len() {
            let x = if leftward { colors.len() - 1 - step } else { step };
            let error;
            (pixels[x], error) = match (self.target.pin(y * colors.len() + x), opaque(&colors[x])) {
                (Some(pin), _) => {
                    let point = space::root(simd, self.lights[usize::from(pin)]);
                    (self.picker.pin(simd, x, pin, point), Vec3A::ZERO)
                }
                (_, Some(rgb)) => self.choose(simd, x, y, rgb, self.errors[x + 1] + ahead),
                _ => (self.picker.skip(x), Vec3A::ZERO),
            };
            ahead = error * shares[0];
            self.errors[x + 1] = error * shares[1];
            self.errors[if leftward { x + 2 } else { x }] += error * shares[2];
        }
    }

    /// A pixel, and what is still owed after it.
    #[inline(always)]
    fn choose<S: Simd>(
        &mut self,
        simd: S,
        x: usize,
        y: usize,
        rgb: [u8; 3],
        owed: Vec3A,
    ) -> (u8, Vec3A) {
        let (width, height) = self.target.image.dimensions();
        let light = Vec3A::from(rgb.map(|byte| self.linear[usize::from(byte)]));
        let reach = light + MIN_REACH;
        let owed = owed.max(-reach).min(reach);
        if let Some(mixture) = self.target.mixture(y * width as usize + x) {
            let (pixel, rest) = mixture.next(light, owed);
            if self.picker.try_place(x, pixel) {
                return (pixel, rest);
            }
        }
        // Green stands for grey: it has most of the light.
        let own_tint = MIN_TINT + (light - light.y).abs().max_element();
        let limited = |share: f32| {
            let most = Vec3A::splat(own_tint + share * light.y);
            owed.max(owed.y - most).min(owed.y + most)
        };
        // One limit for all pixels would draw a contour.
        let chance = f32::from(noise::scramble(x as u32, y as u32) as u8) / 255.0;
        let wanted = space::root(simd, light + limited(TINT_SHARE * chance) * EAGERNESS);
        let pixel = self.picker.pick_ahead(simd, x, height as usize - 1 - y, wanted);
        (pixel, space::clip(light + limited(TINT_SHARE)) - self.lights[usize::from(pixel)])
    }
}
