//! The game's day: where the sun stands, and how bright and red things are.
//!
//! The numbers in [`Daylight::at`] and [`Daylight::dimming`] follow the game's curves.

use std::f32::consts::{PI, TAU};

use glam::{DVec2, Vec3};

pub(crate) const TICKS_A_DAY: f64 = 24_000.0;

/// The light that casts shadows.
#[derive(Clone, Copy)]
pub(crate) struct Sunlight {
    /// A unit vector toward whichever of sun and moon is up.
    pub direction: Vec3,
    /// How dark its shadows are, from 0 to 1.
    pub strength: f32,
}

pub(crate) struct Daylight {
    /// Since sunrise.
    pub ticks: f64,
    /// A unit vector. The sun rises in the east and passes straight overhead; the moon is opposite.
    pub sun: Vec3,
    /// What is left of the sky's colour, from 0 to 1.
    pub sky: f32,
    /// What is left of the sky's light, from 0.2 to 1.
    pub light: f32,
    pub stars: f32,
    pub glow_color: Vec3,
    /// How strongly dawn or dusk colours the horizon, from 0 to 1.
    pub glow: f32,
}

impl Daylight {
    pub fn at(ticks: f64) -> Self {
        let since_noon = (ticks / TICKS_A_DAY - 0.25).rem_euclid(1.0) as f32;
        // The sun lingers by day and hurries by night.
        let turn = (2.0 * since_noon + 0.5 - libm::cosf(since_noon * PI) / 2.0) / 3.0;
        let (west, height) = libm::sincosf(turn * TAU);
        let dusk = (height / 0.8 + 0.5).clamp(0.0, 1.0);
        Self {
            ticks,
            sun: Vec3::new(-west, height, 0.0),
            sky: (2.0 * height + 0.5).clamp(0.0, 1.0),
            light: (2.0 * height + 0.2).clamp(0.0, 1.0) * 0.8 + 0.2,
            stars: (0.75 - 2.0 * height).clamp(0.0, 1.0).powi(2) / 2.0,
            glow_color: Vec3::new(0.7 + 0.3 * dusk, 0.2 + 0.7 * dusk * dusk, 0.2),
            glow: libm::sinf(dusk * PI).powi(2),
        }
    }

    /// Shadows fade out at the horizon, so that a film does not jump there. The game has none, and these
    /// numbers are tuned by eye.
    pub fn sunlight(&self) -> Sunlight {
        let strength = (self.sun.y.abs() * 10.0).min(1.0);
        if self.sun.y >= 0.0 {
            Sunlight { direction: self.sun, strength }
        } else {
            Sunlight { direction: -self.sun, strength: strength / 2.0 }
        }
    }

    /// How far along x and z the clouds' pattern has moved over the world, in blocks. The game's.
    pub fn cloud_drift(&self) -> DVec2 {
        DVec2::X * self.ticks * 0.03
    }

    /// What multiplies the colour of fog and clouds.
    pub fn dimming(&self) -> Vec3 {
        Vec3::new(0.06, 0.06, 0.09).lerp(Vec3::ONE, self.sky)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_goes_from_east_to_west() {
        let [morning, noon, evening, midnight] =
            [1000.0, 6000.0, 11_000.0, 42_000.0].map(Daylight::at);
        assert!(morning.sun.x > 0.8 && evening.sun.x < -0.8);
        assert_eq!((noon.sun, noon.light, noon.stars), (Vec3::Y, 1.0, 0.0));
        assert_eq!((midnight.sky, midnight.light, midnight.stars), (0.0, 0.2, 0.5));
    }
}
