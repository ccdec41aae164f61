//! Evens out the grain of what is out of focus, where each sample of a pixel sees another texel or another thing.

use glam::IVec2;

use super::plate::{Plate, Sums};
use super::{Optics, Pixel, fill};
use crate::context::Context;
use crate::error::Result;

/// Taps to each side.
const RADIUS: i32 = 3;

/// How far it reaches, in gaps between a pixel's samples. Tuned by eye.
const SPREAD: f32 = 1.3;

pub(super) fn smoothed(
    pixels: &[Pixel],
    plate: &Plate,
    optics: &Optics,
    cx: &Context,
) -> Result<Vec<Pixel>> {
    let size = plate.size.as_ivec2();
    let reaches = plate
        .map(|mean, samples| circle_of_confusion(mean, optics) * SPREAD / (samples as f32).sqrt());
    let mut smoothed = pixels.to_vec();
    fill(&mut smoothed, plate.size.x, cx, |at| {
        let index = |at: IVec2| (at.y * size.x + at.x) as usize;
        let reach = reaches[index(at)];
        if reach <= 1.0 {
            return pixels[index(at)];
        }
        let stride = (reach / (RADIUS as f32 + 1.0)).max(1.0);
        let (mut sum, mut total) = (Pixel::default(), 0.0);
        for (y, x) in (-RADIUS..=RADIUS).flat_map(|y| (-RADIUS..=RADIUS).map(move |x| (y, x))) {
            let offset = IVec2::new(x, y).as_vec2() * stride;
            let other = index((at + offset.as_ivec2()).clamp(IVec2::ZERO, size - 1));
            // What is sharp stays out of the blur beside it.
            let weight = (1.0 - offset.length() / reach.min(reaches[other]).max(1.0)).max(0.0);
            sum.light += pixels[other].light * weight;
            sum.sky += pixels[other].sky * weight;
            sum.glow += pixels[other].glow * weight;
            sum.alpha += pixels[other].alpha * weight;
            total += weight;
        }
        let [light, sky, glow] = [sum.light, sum.sky, sum.glow].map(|it| it / total);
        Pixel { light, sky, glow, alpha: sum.alpha / total }
    })?;
    Ok(smoothed)
}

/// Its width in pixels, on average over a pixel's samples.
fn circle_of_confusion(mean: &Sums, optics: &Optics) -> f32 {
    let depth = (mean.place / mean.cover.max(1e-9) - optics.eye).dot(optics.forward);
    let width = |depth: f32| {
        optics.aperture * (1.0 / optics.focus - 1.0 / depth).abs() / optics.footprint[1]
    };
    width(depth.max(0.05)) * mean.hits + width(f32::INFINITY) * (1.0 - mean.hits)
}
