//! The small waves on water, which tilt its normal and gather the sun beneath it. Numbers are tuned by eye.

use glam::{IVec3, Vec2, Vec3A, Vec3Swizzles};

use crate::render::optics::on_circle;

/// Every wave repeats after this many blocks, so that they are as exact far from the world's centre as near it.
const PERIOD: i32 = 256;

/// How many crests each wave has in a period, along x and z.
const WAVES: [[i16; 2]; 10] = [
    [23, 9],
    [-19, 41],
    [67, -22],
    [58, 83],
    [-131, 47],
    [173, 92],
    [-61, -251],
    [331, -148],
    [-263, 419],
    [611, 263],
];

/// Each wave's steepest slope.
const SLOPE: f32 = 0.02;

/// Crests that pass in a tick, for a wave of one block. Longer ones are slower by the root of their length.
const RATE: f64 = 0.03;

/// How sharply the sun is gathered by the time it is this deep.
const CAUSTICS: f32 = 0.2;
const CAUSTIC_DEPTH: f32 = 1.5;

pub(super) struct Ripples([Wave; WAVES.len()]);

struct Wave {
    /// Crests for each block.
    frequency: Vec2,
    length: f32,
    /// In turns, at the zero of the camera's frame.
    phase: f32,
}

impl Wave {
    /// The cosine and sine of its phase at a point.
    #[inline(always)]
    fn at(&self, point: Vec3A) -> Vec2 {
        let turns = self.frequency.dot(point.xz()) + self.phase;
        let rest = turns - (turns as i32) as f32;
        on_circle(rest + f32::from(rest < 0.0))
    }
}

impl Ripples {
    pub fn new(anchor: IVec3, tick: u32) -> Self {
        let zero = (anchor.xz() * 16).map(|it| it.rem_euclid(PERIOD)).as_dvec2();
        Self(WAVES.map(|crests| {
            let frequency = Vec2::from(crests.map(f32::from)) / PERIOD as f32;
            let travelled = f64::from(tick) * RATE * f64::from(frequency.length()).sqrt();
            let start = f64::from(crests[0]) * 0.618;
            let phase = (frequency.as_dvec2().dot(zero) + start - travelled).rem_euclid(1.0) as f32;
            Wave { frequency, length: frequency.length_recip(), phase }
        }))
    }

    /// The slope along x and z of the waves that are longer than `blur`, and the variance of the others' slopes.
    pub fn slope(&self, point: Vec3A, blur: f32) -> (Vec2, f32) {
        let (mut slope, mut variance) = (Vec2::ZERO, 0.0);
        for wave in &self.0 {
            let share = (1.25 - blur / wave.length).clamp(0.0, 1.0);
            variance += (1.0 - share * share) * (SLOPE * SLOPE / 2.0);
            if share > 0.0 {
                // Each wave bends the next ones' crests, or they would form a lattice.
                let bent = point + Vec3A::new(slope.y, 0.0, slope.x) * (9.0 * wave.length.sqrt());
                slope += wave.frequency * (wave.at(bent).x * wave.length * SLOPE * share);
            }
        }
        (slope, variance)
    }

    /// What multiplies the sun that came in at a point and has gone so far since. Its mean is about 1.
    pub fn caustic(&self, point: Vec3A, depth: f32) -> f32 {
        let curvature: f32 = self.0[3..8].iter().map(|wave| wave.at(point).y).sum();
        let bright = 1.0 / (CAUSTICS + 0.55 * curvature.abs()) * 0.72;
        1.0 + (bright - 1.0) * (depth / CAUSTIC_DEPTH).min(1.0) * 0.7
    }
}
