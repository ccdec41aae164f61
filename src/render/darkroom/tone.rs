//! Exposure, and the curve from light to a screen's range. Numbers are tuned by eye.

use glam::Vec3A;

use super::Pixel;
use super::plate::Sums;
use crate::render::optics::{decay, luminance};
use crate::scene::bricks::LAMP_RADIANCE;

/// The radiance of a white surface in an average view by day, and the level that it is shown at.
const DAYLIGHT: f32 = 1.3;
const WHITE: f32 = 0.93;

/// How much of a change in the light the exposure makes up for. With all of it, night would look like day.
const ADAPTATION: f32 = 0.68;
const MAX_STOPS: f32 = 6.5;

/// The sky is metered as a surface of this albedo, and counts for so much.
const SKY_ALBEDO: f32 = 0.4;
const SKY_WEIGHT: f32 = 0.5;

/// As by a photographer's graduated filter, the sky's mean is held to this level, but by no more than the second
/// factor. Else it would be white wherever the ground lies in shade.
const SKY_LEVEL: f32 = 0.2;
const SKY_FILTER: f32 = 0.35;

/// The brightest that a lamp's white texel is shown, where 1 is the screen's white.
const LAMP_LEVEL: f32 = 2.6;

/// Light blooms from this level on, and counts for no more than the second.
const BLOOM_LEVELS: [f32; 2] = [1.3, 30.0];

/// Up to here the curve is straight, so that colours are the game's.
const SHOULDER: f32 = 0.55;

/// It measures the light that falls on things, and not what they reflect. So snow stays white, and coal black.
#[derive(Default)]
pub(super) struct Meter {
    /// Of the light's roots, so that a window does not outweigh its room.
    sum: f64,
    weight: f64,
}

impl Meter {
    pub fn add(&mut self, mean: &Sums) {
        let lit = luminance(mean.sun + mean.bounced) / luminance(mean.albedo).max(1e-6);
        let open = (1.0 - mean.cover - mean.transparency).max(0.0);
        let sky = luminance(mean.clear) / open.max(0.05) / SKY_ALBEDO;
        for (light, weight) in [(lit, mean.cover), (sky, open * SKY_WEIGHT)] {
            self.sum += f64::from(light.sqrt() * weight);
            self.weight += f64::from(weight);
        }
    }

    pub fn stops(&self) -> f32 {
        let light = (self.sum / self.weight.max(1e-9)).powi(2) as f32;
        let adapted = ADAPTATION * libm::log2f(DAYLIGHT / light.max(1e-9));
        (libm::log2f(WHITE / DAYLIGHT) + adapted).min(MAX_STOPS)
    }
}

/// What multiplies a pixel's layers.
pub(super) struct Gains {
    light: f32,
    sky: f32,
    glow: f32,
}

impl Gains {
    /// `sky` is as in [`Optics`](super::Optics).
    pub fn new(stops: f32, sky: f32) -> Self {
        let light = libm::exp2f(stops);
        let sky = (SKY_LEVEL / sky.max(1e-9)).clamp(light * SKY_FILTER, light);
        Self { light, sky, glow: light.min(LAMP_LEVEL / LAMP_RADIANCE) }
    }

    #[inline]
    pub fn exposed(&self, pixel: &Pixel) -> Vec3A {
        (pixel.light * self.light + pixel.sky * self.sky + pixel.glow * self.glow).into()
    }

    /// What blooms. A lamp does so the more, the more it has been held back.
    #[inline]
    pub fn excess(&self, pixel: &Pixel) -> Vec3A {
        let light = Vec3A::from(pixel.light * self.light + pixel.sky * self.sky);
        let peak = light.max_element().max(1e-6);
        let [least, most] = BLOOM_LEVELS;
        light * ((peak.min(most) - least).max(0.0) / peak)
            + Vec3A::from(pixel.glow) * self.light.min(3.0 * self.glow)
    }
}

/// A hue is kept until it is far too bright. It then pales, by way of its strongest channels, as on film.
#[inline]
pub(super) fn filmic(light: Vec3A) -> Vec3A {
    let peak = light.max_element();
    if peak <= SHOULDER {
        return light;
    }
    let each = shoulder(light);
    let together = light * (each.max_element() / peak);
    together.lerp(each, ((peak - SHOULDER) / 2.0).min(1.0))
}

/// Moves a light by up to about half a step of sRGB, or a clear sky would show bands.
#[inline]
pub(super) fn dithered(light: Vec3A, [x, y]: [usize; 2]) -> Vec3A {
    const PATTERN: [[f32; 2]; 2] = [[-0.375, 0.125], [0.375, -0.125]];
    light + light * (1.0 - light * 0.6) * (PATTERN[y % 2][x % 2] * 0.022)
}

fn shoulder(light: Vec3A) -> Vec3A {
    let above = (light - SHOULDER).max(Vec3A::ZERO) / (1.0 - SHOULDER);
    let quick = 1.0 - decay(above);
    let slow = above / (1.0 + above);
    light.min(Vec3A::splat(SHOULDER)) + quick.midpoint(slow) * (1.0 - SHOULDER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_keeps_middle_colours_rises_all_the_way_and_ends_in_white() {
        let grass = Vec3A::new(0.1, 0.3, 0.05);
        assert_eq!(filmic(grass), grass);
        let levels: Vec<_> =
            (0..400).map(|step| filmic(grass * (step * step) as f32 / 100.0)).collect();
        assert!(levels.windows(2).all(|pair| pair[1].cmpge(pair[0] - 1e-6).all()));
        assert!(levels[399].min_element() > 0.99 && levels[399].max_element() <= 1.0);
    }
}
