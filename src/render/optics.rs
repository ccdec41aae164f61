//! The formulas of light at a surface and in a medium. Directions are of unit length.

use std::f32::consts::{FRAC_1_PI, PI};

use glam::{Vec2, Vec3A};

use crate::color::{self, LUMINANCE};

#[inline(always)]
pub(super) fn luminance(light: Vec3A) -> f32 {
    light.dot(LUMINANCE.into())
}

/// Nearly `exp(-depth)`, and many times quicker.
#[inline(always)]
pub(super) fn decay(depth: Vec3A) -> Vec3A {
    let eighth = depth.min(Vec3A::splat(50.0)) * 0.125;
    let root = ((eighth * (1.0 / 6.0) + 0.5) * eighth + 1.0) * eighth + 1.0;
    let square = root * root;
    let fourth = square * square;
    (fourth * fourth).recip()
}

/// The point on the unit circle at a share of a turn from 0 to 1, starting in the west.
#[inline(always)]
pub(super) fn on_circle(turn: f32) -> Vec2 {
    // Taylor's series for half the angle, which is then doubled.
    let half = (turn - 0.5) * PI;
    let square = half * half;
    let series =
        |[a, b, c, d]: [f32; 4]| 1.0 - square * (a - square * (b - square * (c - square * d)));
    let sine = half * series([1.0 / 6.0, 1.0 / 120.0, 1.0 / 5040.0, 1.0 / 362_880.0]);
    let cosine = series([1.0 / 2.0, 1.0 / 24.0, 1.0 / 720.0, 1.0 / 40_320.0]);
    Vec2::new(cosine * cosine - sine * sine, 2.0 * sine * cosine)
}

/// A direction whose density is its cosine with the normal, over pi; and that cosine.
#[inline(always)]
pub(super) fn cosine_direction(normal: Vec3A, random: Vec2) -> (Vec3A, f32) {
    let (across, along) = normal.any_orthonormal_pair();
    let aside = on_circle(random.y) * random.x.min(1.0).sqrt();
    let cosine = (1.0 - random.x).max(1e-8).sqrt();
    (across * aside.x + along * aside.y + normal * cosine, cosine)
}

/// The share that a clear surface mirrors. `ratio` is the index of refraction before it over that behind it.
#[inline]
pub(super) fn fresnel(cosine: f32, ratio: f32) -> f32 {
    let square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
    if square <= 0.0 {
        return 1.0;
    }
    let bent = square.sqrt();
    let across = (ratio * cosine - bent) / (ratio * cosine + bent);
    let along = (cosine - ratio * bent) / (cosine + ratio * bent);
    (across * across + along * along) / 2.0
}

/// What gets through a texel that is not opaque. `clarity` is as in `palettes/materials.tsv`.
#[inline]
pub(super) fn transmittance(texel: u32, tint: Vec3A, clarity: f32) -> Vec3A {
    /// Stained glass is only some 40% opaque, and should colour the light well all the same.
    const STAIN: f32 = 2.5;
    let [r, g, b, alpha] = texel.to_le_bytes();
    let alpha = f32::from(alpha) / 255.0;
    let color = Vec3A::from(color::to_linear([r, g, b])) * tint;
    let stain = color / color.max_element().max(1e-4).sqrt();
    Vec3A::ONE.lerp(stain, (alpha * clarity * STAIN).min(1.0)) * (1.0 - alpha * (1.0 - clarity))
}

/// What a block of water takes of each colour, given the biome's colour for it. Tuned by eye.
#[inline]
pub(super) fn absorption_of_water(tint: Vec3A) -> Vec3A {
    let lack = 1.0 - tint;
    let square = lack * lack;
    square * square * Vec3A::new(0.5, 0.2, 0.25) + 0.06
}

/// A sheen, by the GGX distribution of tiny mirrors and Schlick's approximation of their reflectance.
#[derive(Clone, Copy)]
pub(super) struct Gloss {
    pub normal: Vec3A,
    /// Toward the viewer.
    pub view: Vec3A,
    /// The spread of the mirrors' slopes.
    pub alpha: f32,
    /// When seen head on.
    pub reflectance: Vec3A,
}

impl Gloss {
    /// About what it reflects of an even light. A rough one gains less from a low angle.
    pub fn albedo(&self) -> Vec3A {
        let rim = Vec3A::splat(1.0 - self.alpha.sqrt()).max(self.reflectance);
        self.reflectance.lerp(rim, rim_share(self.normal.dot(self.view)))
    }

    /// Its BRDF, times the cosine toward the light.
    #[inline]
    pub fn toward(&self, light: Vec3A) -> Vec3A {
        let cosines = [light, self.view].map(|it| self.normal.dot(it));
        if cosines[0] <= 0.0 {
            return Vec3A::ZERO;
        }
        let half = (light + self.view).normalize_or(self.normal);
        let square = self.alpha * self.alpha;
        let spread = self.normal.cross(half).length_squared() * (1.0 - square) + square;
        let density = square * FRAC_1_PI / (spread * spread);
        let visible = self.unmasked(cosines[0]) * self.unmasked(cosines[1]);
        self.mirrored(half) * (density * visible / (4.0 * cosines[1].max(0.01)))
    }

    /// A direction, and the share of the light from there that counts. The mirrors are chosen as the viewer
    /// sees them, by Dupuy and Benyoub's spherical caps.
    pub fn sample(&self, random: Vec2) -> (Vec3A, Vec3A) {
        let (across, along) = self.normal.any_orthonormal_pair();
        let stretch = Vec3A::new(self.alpha, self.alpha, 1.0);
        let view = Vec3A::from([across, along, self.normal].map(|axis| axis.dot(self.view)));
        let view = (view * stretch).normalize_or(Vec3A::Z);
        let height = (1.0 - random.x) * (1.0 + view.z) - view.z;
        let aside = on_circle(random.y) * (1.0 - height * height).max(0.0).sqrt();
        let half = (Vec3A::new(aside.x, aside.y, height) + view) * stretch;
        let half =
            (across * half.x + along * half.y + self.normal * half.z).normalize_or(self.normal);
        let light = (-self.view).reflect(half);
        (light, self.mirrored(half) * self.unmasked(self.normal.dot(light)))
    }

    fn mirrored(&self, half: Vec3A) -> Vec3A {
        self.reflectance.lerp(Vec3A::ONE, rim_share(half.dot(self.view)))
    }

    /// Smith's share of the mirrors that others do not hide from a direction.
    fn unmasked(&self, cosine: f32) -> f32 {
        let (cosine, square) = (cosine.max(0.0), self.alpha * self.alpha);
        2.0 * cosine / (cosine + (square + (1.0 - square) * cosine * cosine).sqrt()).max(1e-9)
    }
}

fn rim_share(cosine: f32) -> f32 {
    let rest = (1.0 - cosine).clamp(0.0, 1.0);
    rest * rest * rest * rest * rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(side: usize) -> impl Iterator<Item = Vec2> {
        (0..side * side)
            .map(move |at| (Vec2::new((at % side) as f32, (at / side) as f32) + 0.5) / side as f32)
    }

    #[test]
    fn the_quick_functions_are_close_to_the_true_ones() {
        for step in 0..=100 {
            let share = step as f32 / 100.0;
            let (sine, cosine) = libm::sincosf((share - 0.5) * 2.0 * PI);
            assert!(on_circle(share).abs_diff_eq(Vec2::new(cosine, sine), 1e-4));
            assert!((decay(Vec3A::splat(8.0 * share)).x - libm::expf(-8.0 * share)).abs() < 1e-3);
        }
    }

    #[test]
    fn water_mirrors_two_percent_from_above_and_all_beyond_the_critical_angle() {
        assert!((fresnel(1.0, 0.75) - 1.0 / 49.0).abs() < 1e-6);
        assert!(fresnel(0.67, 4.0 / 3.0) < 1.0 && fresnel(0.66, 4.0 / 3.0) == 1.0);
    }

    #[test]
    fn sampling_a_sheen_gives_the_integral_of_its_brdf() {
        for alpha in [0.15, 0.5] {
            let view = Vec3A::new(0.6, 0.8, 0.0);
            let gloss = Gloss { normal: Vec3A::Y, view, alpha, reflectance: Vec3A::splat(0.5) };
            let sampled: f32 = grid(128).map(|random| gloss.sample(random).1.x).sum();
            let lights = grid(128).map(|random| cosine_direction(Vec3A::Y, random));
            let summed: f32 =
                lights.map(|(light, cosine)| gloss.toward(light).x * PI / cosine).sum();
            assert!((sampled / summed - 1.0).abs() < 0.02, "{alpha}: {sampled} {summed}");
        }
    }
}
