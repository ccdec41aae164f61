//! The game's boxy clouds, as a thin mist that the sun shines into. Numbers are tuned by eye.

use glam::{DVec2, DVec3, Vec2, Vec3A, Vec3Swizzles};

use super::scattering::henyey_greenstein;
use crate::render::optics::decay;
use crate::scene::environment::{CLOUD_BLOCKS, CLOUD_CELLS, CLOUD_THICKNESS, Daylight};

/// They have faded out at this distance.
const REACH: f32 = 2200.0;

/// The most cells that a ray is followed across.
const STEPS: usize = 40;

/// What a block of cloud takes of a ray.
const DENSITY: f32 = 0.42;

pub(super) struct Clouds<'a> {
    /// 1 where a cloud is, by z and then x.
    pattern: &'a [u8],
    /// The place in the pattern of the camera's frame, in cells.
    zero: Vec2,
    /// In the camera's frame.
    base: f32,
    sun: Vec3A,
    sunlight: Vec3A,
    /// The mean radiance of the sky.
    skylight: Vec3A,
}

impl<'a> Clouds<'a> {
    /// `zero` is that of the camera's frame in the world, and `sun` has its direction and irradiance.
    pub fn new(
        pattern: &'a [u8],
        zero: DVec3,
        base: f64,
        daylight: &Daylight,
        [sun, sunlight]: [Vec3A; 2],
        skylight: Vec3A,
    ) -> Self {
        let drifted = (zero.xz() + daylight.cloud_drift()) / CLOUD_BLOCKS;
        Self {
            pattern,
            zero: drifted.rem_euclid(DVec2::splat(CLOUD_CELLS.into())).as_vec2(),
            base: (base - zero.y) as f32,
            sun,
            sunlight,
            skylight,
        }
    }

    /// What they add along a ray up to `far`, and the share of what lies behind that they hide.
    #[inline]
    pub fn along(&self, origin: Vec3A, direction: Vec3A, far: f32) -> Option<(Vec3A, f32)> {
        let per_block = 1.0 / if direction.y.abs() < 1e-6 { 1e-6 } else { direction.y };
        let [a, b] = [0.0, CLOUD_THICKNESS].map(|it| (self.base + it - origin.y) * per_block);
        let (entry, exit) = (a.min(b).max(0.0), a.max(b).min(far).min(REACH));
        if entry >= exit {
            return None;
        }
        let (first, length, side) = self.crossing(origin + direction * entry, direction, exit - entry)?;
        let nearness = 1.0 - ((entry + first) / REACH).powi(2);
        let cover = (1.0 - decay(Vec3A::splat(length * DENSITY)).x) * nearness * nearness;
        let height = (origin.y + direction.y * (entry + first) - self.base) / CLOUD_THICKNESS;
        Some((self.radiance(direction, side, height.clamp(0.0, 1.0), length) * cover, cover))
    }

    /// The distance to the first cloud, how much of the way lies in clouds, and the normal where it enters.
    fn crossing(&self, start: Vec3A, direction: Vec3A, way: f32) -> Option<(f32, f32, Vec3A)> {
        let point = self.zero + start.xz() / CLOUD_BLOCKS as f32;
        let heading = direction.xz().signum();
        let per_cell = CLOUD_BLOCKS as f32 / direction.xz().abs().max(Vec2::splat(1e-9));
        let mut next = (point.floor() + heading.max(Vec2::ZERO) - point).abs() * per_cell;
        let mut cell = point.floor().as_ivec2();
        let (mut distance, mut side) = (0.0, Vec3A::Y * -direction.y.signum());
        let mut found = None;
        for _ in 0..STEPS {
            let (axis, end) = (next.min_position(), next.min_element().min(way));
            let at = cell.as_uvec2() % CLOUD_CELLS;
            if self.pattern[(at.y * CLOUD_CELLS + at.x) as usize] != 0 {
                found.get_or_insert((distance, 0.0, side)).1 += end - distance;
            }
            if end >= way {
                break;
            }
            (distance, side) = (end, [Vec3A::X, Vec3A::Z][axis] * -heading[axis]);
            next[axis] += per_cell[axis];
            cell[axis] += heading[axis] as i32;
        }
        found
    }

    /// `height` is the share of their thickness at which the ray enters.
    fn radiance(&self, direction: Vec3A, side: Vec3A, height: f32, length: f32) -> Vec3A {
        let lit = 0.085 + 0.07 * height + 0.13 * side.dot(self.sun).max(0.0);
        // Thin edges shine when the sun is behind them.
        let lining = henyey_greenstein(direction.dot(self.sun), 0.65) * 1.2 / (1.0 + 0.35 * length);
        self.sunlight * (lit + lining) + self.skylight * (0.75 + 0.25 * height)
    }
}
