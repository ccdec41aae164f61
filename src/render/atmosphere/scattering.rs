//! The colour of a clear sky, from light that the air scatters once, and a rough share for the rest.
//!
//! Lengths are in kilometres. The air is the Earth's, with the figures of Hillaire's "A Scalable and Production
//! Ready Sky and Atmosphere Rendering Technique".

use std::f32::consts::PI;

use glam::{Vec2, Vec3A, Vec3Swizzles};

use crate::render::optics::decay;

const GROUND: f32 = 6360.0;
const TOP: f32 = 6440.0;
const EYE_HEIGHT: f32 = 0.3;

const RAYLEIGH: Vec3A = Vec3A::new(5.802e-3, 13.558e-3, 33.1e-3);
const RAYLEIGH_HEIGHT: f32 = 8.0;
/// Twice the paper's, for the glow of a summer's day.
const MIE: f32 = 8e-3;
const MIE_ALBEDO: f32 = 0.9;
const MIE_HEIGHT: f32 = 1.2;
const MIE_FORWARDNESS: f32 = 0.8;
const OZONE: Vec3A = Vec3A::new(0.65e-3, 1.881e-3, 0.085e-3);

/// Light that was scattered before, as a share of the sun's for each steradian. It is taken to be the light of
/// a higher layer, which keeps dusk blue. Tuned by eye.
const RESCATTERED: Vec3A = Vec3A::new(0.022, 0.03, 0.042);
const RESCATTERING_HEIGHT: f32 = 14.0;

const STEPS: usize = 20;

/// The sides of the tables.
const SIDE: usize = 40;

/// Values over a square from 0 to 1.
struct Table(Vec<Vec3A>);

/// The sky's radiance in each direction. It is the same on both sides of the light.
pub(super) struct SkyTable {
    table: Table,
    /// The level direction toward the light.
    heading: Vec2,
}

impl Table {
    fn of(value: impl Fn(Vec2) -> Vec3A) -> Self {
        let point = |at: usize| Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) / (SIDE - 1) as f32;
        Self((0..SIDE * SIDE).map(|at| value(point(at))).collect())
    }

    #[inline]
    fn at(&self, point: Vec2) -> Vec3A {
        let scaled = point.max(Vec2::ZERO).min(Vec2::splat(0.9999)) * (SIDE - 1) as f32;
        let corner = scaled.as_ivec2();
        let share = scaled - corner.as_vec2();
        let first = corner.y as usize * SIDE + corner.x as usize;
        let row = |first: usize| self.0[first].lerp(self.0[first + 1], share.x);
        row(first).lerp(row(first + SIDE), share.y)
    }
}

impl SkyTable {
    /// `radiance` is asked for directions in a frame where the light lies toward x, and y is up.
    pub fn new(light: Vec3A, radiance: impl Fn(Vec3A) -> Vec3A) -> Self {
        let direction = |point: Vec2| {
            let (ahead, up) = (1.0 - 2.0 * point.x * point.x, point.y * point.y);
            let level = (1.0 - up * up).sqrt();
            Vec3A::new(ahead * level, up, (1.0 - ahead * ahead).max(0.0).sqrt() * level)
        };
        Self { table: Table::of(|point| radiance(direction(point))), heading: light.xz().normalize_or(Vec2::X) }
    }

    /// Below the horizon it is as at the horizon.
    #[inline]
    pub fn toward(&self, direction: Vec3A) -> Vec3A {
        let ahead = direction.xz().dot(self.heading) / direction.xz().length().max(1e-6);
        self.table.at(Vec2::new((0.5 - ahead / 2.0).max(0.0).sqrt(), direction.y.max(0.0).sqrt()))
    }
}

pub(super) struct Air {
    /// What is left of light from space, by the roots of its angle's sine and of the height that it comes down to.
    transmittance: Table,
}

impl Air {
    pub fn new() -> Self {
        let transmittance = Table::of(|point| {
            let signed = 2.0 * point.x - 1.0;
            let (sine, height) = (signed * signed.abs(), point.y * point.y * (TOP - GROUND));
            let depths = steps(height, sine).map(|(_, length, height)| Layer::at(height).extinction * length);
            decay(depths.sum())
        });
        Self { transmittance }
    }

    /// What is left of a light at some height, given the sine of its angle above the level.
    pub fn transmittance(&self, height: f32, sine: f32) -> Vec3A {
        let across = 0.5 + sine.abs().sqrt().copysign(sine) / 2.0;
        let horizon = -(2.0 * height / GROUND).sqrt();
        let risen = ((sine - horizon) * 60.0 + 0.5).clamp(0.0, 1.0);
        self.transmittance.at(Vec2::new(across, (height / (TOP - GROUND)).sqrt())) * risen
    }

    /// The radiance from a direction, for a light of irradiance 1.
    pub fn radiance(&self, direction: Vec3A, light: Vec3A) -> Vec3A {
        let cosine = direction.dot(light);
        let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
        let mie_phase = henyey_greenstein(cosine, MIE_FORWARDNESS);
        let (mut sum, mut through) = (Vec3A::ZERO, Vec3A::ONE);
        for (distance, length, height) in steps(EYE_HEIGHT, direction.y) {
            let Layer { rayleigh, mie, extinction } = Layer::at(height);
            let sine = (light.y * (GROUND + EYE_HEIGHT) + cosine * distance) / (GROUND + height);
            let once = (rayleigh * rayleigh_phase + mie * mie_phase) * self.transmittance(height, sine);
            let above = self.transmittance(height + RESCATTERING_HEIGHT, sine.max(0.0));
            let dusk = (1.0 + sine.min(0.0) * 5.0).max(0.0);
            let again = (rayleigh + mie) * RESCATTERED * above * (dusk * dusk * dusk * dusk);
            let passing = decay(extinction * length);
            sum += through * (once + again) * (1.0 - passing) / extinction;
            through *= passing;
        }
        sum
    }
}

/// The share of scattered light for each steradian, by the cosine of the angle that it turns through.
pub(super) fn henyey_greenstein(cosine: f32, forwardness: f32) -> f32 {
    let base = 1.0 + forwardness * forwardness - 2.0 * forwardness * cosine;
    (1.0 - forwardness * forwardness) / (4.0 * PI * base * base.sqrt())
}

/// For each kilometre.
struct Layer {
    rayleigh: Vec3A,
    mie: f32,
    extinction: Vec3A,
}

impl Layer {
    fn at(height: f32) -> Self {
        let densities = decay(Vec3A::new(height / RAYLEIGH_HEIGHT, height / MIE_HEIGHT, 0.0));
        let (rayleigh, mie) = (RAYLEIGH * densities.x, MIE * densities.y);
        let ozone = OZONE * (1.0 - (height - 25.0).abs() / 15.0).max(0.0);
        Self { rayleigh, mie, extinction: rayleigh + mie / MIE_ALBEDO + ozone }
    }
}

/// Pieces of the way out to space, short ones first: the distance to the middle of each, its length and its height.
fn steps(height: f32, sine: f32) -> impl Iterator<Item = (f32, f32, f32)> {
    let radius = GROUND + height;
    let ahead = radius * sine;
    let way = (ahead * ahead + (TOP - radius) * (TOP + radius)).max(0.0).sqrt() - ahead;
    (0..STEPS).map(move |step| {
        let [start, end] = [step, step + 1].map(|it| way * (it as f32 / STEPS as f32).powi(2));
        let distance = start.midpoint(end);
        let height = (radius * radius + (distance + 2.0 * ahead) * distance).sqrt() - GROUND;
        (distance, end - start, height.max(0.0))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn straight_down_the_air_takes_what_its_columns_add_up_to() {
        let depth = RAYLEIGH * RAYLEIGH_HEIGHT + MIE / MIE_ALBEDO * MIE_HEIGHT + OZONE * 15.0;
        assert!(Air::new().transmittance(0.0, 1.0).abs_diff_eq(depth.map(|it| libm::expf(-it)), 0.01));
    }

    #[test]
    fn noon_is_blue_and_sunset_is_red() {
        let air = Air::new();
        let noon = air.radiance(Vec3A::new(0.8, 0.6, 0.0), Vec3A::Y);
        let sunset = air.radiance(Vec3A::X, Vec3A::new(1.0, 0.02, 0.0));
        assert!(noon.z > 2.0 * noon.x && sunset.x > 2.0 * sunset.z, "{noon} {sunset}");
    }
}
