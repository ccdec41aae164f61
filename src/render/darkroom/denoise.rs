//! Smooths the light that falls on things, and leaves their textures alone.
//!
//! Each layer is divided by the albedo, blurred, and multiplied by it again. The blur is the edge-avoiding à-trous
//! wavelet of Dammertz and others: a few taps, twice as far apart in each round. A tap counts if its normal is alike,
//! it lies in the same plane, and its light differs by no more than the two's noise, as in Schied and others' SVGF.

use glam::{IVec2, UVec2, Vec3, Vec3A, Vec4};

use super::plate::{Plate, Sums};
use super::{Optics, Pixel, fill};
use crate::color::LUMINANCE;
use crate::context::Context;
use crate::error::Result;

pub(crate) fn knob(name: &str, usual: f32) -> f32 {
    std::env::var(name).map_or(usual, |it| it.parse().unwrap())
}

/// With fewer paths than this, a pixel cannot tell its own noise.
const FEW_PATHS: u32 = 4;

const KERNEL: [f32; 5] = [0.3, 0.75, 1.0, 0.75, 0.3];

/// How one layer is blurred. Tuned on the error against long renders, and by eye.
struct Recipe {
    rounds: u32,
    /// How many times the noise's variance a squared difference may be.
    tolerance: f32,
}

/// The surface in a pixel.
#[derive(Clone, Copy)]
struct Guide {
    /// The mean normal, and the share of the pixel that shows any surface.
    normal: Vec4,
    /// The mean place, and the width of a pixel there.
    place: Vec4,
}

/// The light on a white surface, and the variance of its luminance.
type Light = Vec4;

/// Adds the `sun` and `bounced` layers.
pub(super) fn add_scattered_light(plate: &Plate, optics: &Optics, pixels: &mut [Pixel], cx: &Context) -> Result<()> {
    let guides = plate.map(|mean, _| Guide::new(mean, optics));
    let albedos = plate.map(|mean, _| mean.albedo);
    let recipes = [
        Recipe { rounds: knob("R0", 2.0) as u32, tolerance: knob("T0", 2.0) },
        Recipe { rounds: knob("R1", 4.0) as u32, tolerance: knob("T1", 4.0) },
    ];
    for (layer, recipe) in recipes.iter().enumerate() {
        let lights = plate.map(|mean, paths| light_of(mean, layer, paths));
        if lights.iter().any(|it| *it != Vec4::ZERO) {
            let lights = recipe.apply(lights, &guides, plate.size, cx)?;
            for ((pixel, albedo), light) in pixels.iter_mut().zip(&albedos).zip(lights) {
                pixel.light += *albedo * light.truncate();
            }
        }
    }
    Ok(())
}

fn light_of(mean: &Sums, layer: usize, paths: u32) -> Light {
    let (sum, albedo) = ([mean.sun, mean.bounced][layer], mean.albedo.max(Vec3::splat(1e-9)));
    let [brightness, reflectance] = [sum, albedo].map(|it| it.dot(LUMINANCE));
    let square = mean.squares[layer] / reflectance;
    let variance = match paths {
        ..FEW_PATHS => square,
        _ => (square - (brightness / reflectance).powi(2)).max(0.0),
    };
    (sum / albedo).extend(variance / (paths as f32 * mean.cover).max(1.0))
}

impl Guide {
    fn new(mean: &Sums, optics: &Optics) -> Self {
        let [normal, place] = [mean.normal, mean.place].map(|it| Vec3A::from(it) / mean.cover.max(1e-9));
        let distance = place.distance(optics.eye);
        let width = optics.footprint[0] + optics.footprint[1] * distance;
        Self { normal: normal.extend(mean.cover.min(1.0)), place: place.extend(width) }
    }
}

impl Recipe {
    fn apply(&self, lights: Vec<Light>, guides: &[Guide], size: UVec2, cx: &Context) -> Result<Vec<Light>> {
        let (mut from, mut to) = (lights.clone(), lights);
        let (kn, kp, kd) = (knob("KN", 12.0), knob("KP", 1.0), knob("KD", 0.0));
        let first = Round { lights: &[], guides, size: size.as_ivec2(), step: 1, tolerance: self.tolerance, kn, kp };
        let round = Round { lights: &to, ..first };
        fill(&mut from, size.x, cx, |at| round.with_shared_variance(at))?;
        for number in 0..self.rounds {
            let step = 1 << number;
            let round = Round { lights: &from, step, tolerance: self.tolerance * libm::powf(step as f32, kd), ..first };
            fill(&mut to, size.x, cx, |at| round.blurred(at))?;
            std::mem::swap(&mut from, &mut to);
        }
        Ok(from)
    }
}

#[derive(Clone, Copy)]
struct Round<'a> {
    lights: &'a [Light],
    guides: &'a [Guide],
    size: IVec2,
    /// Pixels between two taps.
    step: i32,
    tolerance: f32,
    kn: f32,
    kp: f32,
}

impl Round<'_> {
    /// The pixels up to `radius` steps around, each with its number and its weight in the kernel.
    #[inline(always)]
    fn for_each_tap(&self, at: IVec2, radius: i32, mut tap: impl FnMut(usize, f32)) {
        let first = (-at / self.step).max(IVec2::splat(-radius));
        let last = ((self.size - 1 - at) / self.step).min(IVec2::splat(radius));
        for y in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                let index = (at.y + y * self.step) * self.size.x + at.x + x * self.step;
                tap(index as usize, KERNEL[(x + 2) as usize] * KERNEL[(y + 2) as usize]);
            }
        }
    }

    /// A pixel's own variance is noisy too.
    fn with_shared_variance(&self, at: IVec2) -> Light {
        let own = self.lights[(at.y * self.size.x + at.x) as usize];
        let (mut sum, mut total) = (0.0, 1e-9);
        self.for_each_tap(at, 1, |index, weight| {
            let weight = weight * self.guides[index].normal.w;
            sum += self.lights[index].w * weight;
            total += weight;
        });
        own.with_w(own.w.max(sum / total))
    }

    #[inline]
    fn blurred(&self, at: IVec2) -> Light {
        let index = (at.y * self.size.x + at.x) as usize;
        let (own, guide) = (self.lights[index], self.guides[index]);
        if guide.normal.w < 1e-6 {
            return own;
        }
        let (normal, place) = (Vec3A::from_vec4(guide.normal), Vec3A::from_vec4(guide.place));
        let across = normal / (self.kp * (guide.place.w * self.step as f32 + 0.01));
        let (mut sum, mut total) = (Vec4::ZERO, 0.0);
        self.for_each_tap(at, 2, |index, weight| {
            let (light, other) = (self.lights[index], self.guides[index]);
            let turn = normal.distance_squared(Vec3A::from_vec4(other.normal));
            let height = across.dot(Vec3A::from_vec4(other.place) - place);
            let change = Vec3A::from_vec4(light - own).abs().dot(LUMINANCE.into());
            let noise = self.tolerance * (own.w + light.w) + 1e-12;
            let distance = (self.kn * turn + height * height + change * change / noise).min(100.0);
            let likeness = 1.0 / (1.0 + distance * (1.0 + distance * (0.5 + distance * 0.2)));
            let weight = weight * likeness * other.normal.w;
            sum += light * Vec4::new(1.0, 1.0, 1.0, weight) * weight;
            total += weight;
        });
        sum / Vec4::new(1.0, 1.0, 1.0, total) / total
    }
}
