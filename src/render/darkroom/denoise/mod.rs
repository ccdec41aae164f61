//! Smooths the light that falls on things, and leaves their textures alone.
//!
//! Each layer is divided by the albedo, filtered, and multiplied by it again. Bounced light is first fitted to the
//! normals and places around each pixel ([`fit`]), and then blurred ever wider ([`blur`]). Sunlight is only blurred
//! a little, as its shadows are sharp. The numbers are tuned on the error against long renders, and by eye.

mod blur;
mod fit;
mod layer;

use glam::{IVec2, Vec3, Vec4};

use self::layer::{Guide, Layer, Light, light_of};
use super::plate::Plate;
use super::{Optics, fill};
use crate::context::Context;
use crate::error::Result;

#[derive(Clone, Copy)]
enum Round {
    ShareVariance,
    Fit,
    /// The pixels between two taps, and how many times the noise's variance a squared difference may be.
    Blur(i32, f32),
}

const SUN_ROUNDS: &[Round] = &[Round::ShareVariance, Round::Blur(1, 1.5), Round::Blur(2, 1.0)];
const BOUNCED_ROUNDS: &[Round] = &[
    Round::ShareVariance,
    Round::Fit,
    Round::Blur(2, 2.0),
    Round::Blur(4, 4.0),
    Round::Blur(8, 8.0),
];

/// What the `sun` and `bounced` layers would give a white surface, row by row.
pub(super) fn scattered_light(plate: &Plate, optics: &Optics, cx: &Context) -> Result<Vec<Vec3>> {
    let guides = plate.map(|mean, _| Guide::new(mean, optics));
    let mut sums = vec![Vec3::ZERO; guides.len()];
    let mut filtered = vec![Light::ZERO; guides.len()];
    for (number, rounds) in [SUN_ROUNDS, BOUNCED_ROUNDS].into_iter().enumerate() {
        let mut lights = plate.map(|mean, samples| light_of(mean, number, samples));
        if lights.iter().all(|it| *it == Vec4::ZERO) {
            continue;
        }
        for round in rounds {
            let layer = Layer { lights: &lights, guides: &guides, size: plate.size.as_ivec2() };
            fill(&mut filtered, plate.size.x, cx, |at| round.apply(&layer, at))?;
            std::mem::swap(&mut lights, &mut filtered);
        }
        sums.iter_mut().zip(lights).for_each(|(sum, light)| *sum += light.truncate());
    }
    Ok(sums)
}

impl Round {
    fn apply(self, layer: &Layer<'_>, at: IVec2) -> Light {
        let (own, guide) = layer.pixel(at);
        match self {
            _ if guide.cover() < 1e-4 => own,
            Self::ShareVariance => own.with_w(layer.variance_around(at)),
            Self::Fit => fit::fitted(layer, at),
            Self::Blur(step, tolerance) => blur::blurred(layer, at, step, tolerance),
        }
    }
}
