//! The layer of boxy clouds.

use fearless_simd::prelude::*;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use crate::cache::Log;
use crate::render::lanes::{Floats, Ints, Mask, Rays, Triple, gather, mix, saturate};
use crate::render::traverse::is_stopped;
use crate::scene::environment::{CLOUD_BLOCKS, CLOUD_CELLS, CLOUD_THICKNESS, Daylight, SkyTextures};

const CELLS: i32 = CLOUD_CELLS as i32;

/// The game's.
const OPACITY: f32 = 0.8;

// The rest are tuned by eye.
/// How bright the base, a side across x and a side across z are.
const BRIGHTNESS: [f32; 3] = [0.86, 1.0, 0.94];
/// They have faded out at this distance.
const REACH: f32 = 1600.0;
/// A ray is followed across this many cells; one that needs more is near the horizon, in the haze.
const STEPS: usize = 3;
/// From within so many blocks of their height they are seen edge on, and a ray is followed much further.
const NEAR: f32 = 32.0;
const NEAR_STEPS: usize = 48;

pub(super) struct Clouds {
    /// The eye over the pattern, in cells.
    eye: Vec2,
    /// From the eye up to their base, in blocks.
    height: f32,
    color: Vec3,
    /// Otherwise they lie behind every block, so that they never hide a build that is shown by itself.
    hides_blocks: bool,
}

impl Clouds {
    pub fn new(eye: DVec3, base: f64, daylight: &Daylight, hides_blocks: bool) -> Self {
        let drifted = (eye.xz() + daylight.cloud_drift()) / CLOUD_BLOCKS;
        let dusk = Vec3::ONE.lerp(daylight.glow_color, daylight.glow / 3.0);
        Self {
            eye: drifted.rem_euclid(DVec2::splat(CELLS.into())).as_vec2(),
            height: (base - eye.y) as f32,
            hides_blocks,
            color: (daylight.dimming() + 0.04).min(Vec3::ONE) * dusk,
        }
    }

    pub fn is_beneath(&self) -> bool {
        self.height < 0.0 && self.hides_blocks
    }

    /// Whether some ray gets to their height before `depth`. Most packets of blocks stop at this test.
    #[inline(always)]
    pub fn may_lie_before<S: Simd>(&self, rays: &Rays<S>, depth: Floats<S>) -> bool {
        let rise = rays.direction[1] * depth;
        match self.height {
            height if height > 0.0 => rise.simd_gt(height).any_true(),
            height if height < -CLOUD_THICKNESS => rise.simd_lt(height + CLOUD_THICKNESS).any_true(),
            _ => true,
        }
    }

    /// `behind` lies at `limit`.
    #[inline(never)]
    pub fn over<S: Simd>(
        &self,
        behind: Triple<S>,
        rays: &Rays<S>,
        limit: Floats<S>,
        textures: &SkyTextures,
        log: &Log,
    ) -> Triple<S> {
        vectorized!(limit.simd, { self.blend(behind, rays, limit, textures, log) })
    }

    #[inline(always)]
    fn blend<S: Simd>(
        &self,
        behind: Triple<S>,
        rays: &Rays<S>,
        limit: Floats<S>,
        textures: &SkyTextures,
        log: &Log,
    ) -> Triple<S> {
        let [x, y, z] = rays.direction;
        let zero = Floats::splat(x.simd, 0.0);
        let limit = if self.hides_blocks { limit } else { is_stopped(limit).select(zero, limit) };
        let depth_per_block = (zero + 1.0) / y.abs().simd_lt(1e-6).select(zero + 1e-6, y);
        let (to_base, to_top) =
            (depth_per_block * self.height, depth_per_block * (self.height + CLOUD_THICKNESS));
        let entry = to_base.min(to_top).max(0.0);
        let exit = to_base.max(to_top).min(limit) - entry;
        let opacity = saturate(entry * rays.length * (-1.0 / REACH) + 1.0) * OPACITY;
        if !(opacity.simd_gt(0.0) & exit.simd_gt(0.0)).any_true() {
            return behind;
        }
        let entry = entry.min(REACH);
        let speed = [x * (1.0 / CLOUD_BLOCKS as f32), z * (1.0 / CLOUD_BLOCKS as f32)];
        let mut across = Walk::new(speed[0], speed[0] * entry + self.eye.x);
        let mut along = Walk::new(speed[1], speed[1] * entry + self.eye.y);

        // The base is the darkest side, as in the game. A brightness of 0 is no cloud.
        let [base, x_side, z_side] = BRIGHTNESS;
        let mut brightness = zero;
        let mut side = zero + if self.height < 0.0 { 1.0 } else { base };
        let mut depth = zero;
        for _ in 0..if self.height.abs() < NEAR { NEAR_STEPS } else { STEPS } {
            let is_within = depth.simd_lt(exit) & brightness.simd_eq(0.0);
            if !is_within.any_true() {
                break;
            }
            let index = (along.cell & (CELLS - 1)) << CELLS.ilog2() | across.cell & (CELLS - 1);
            brightness = (is_within & gather(textures.clouds(log), index).simd_gt(0))
                .select(side, brightness);
            let is_across = across.next.simd_lt(along.next);
            side = is_across.select(zero + x_side, zero + z_side);
            depth = across.next.min(along.next);
            across.advance(is_across);
            along.advance(!is_across);
        }
        let color = each_axis!(c => brightness * self.color[c]);
        mix(behind, color, brightness.simd_gt(0.0).select(opacity, zero))
    }
}

/// Rays crossing the cells along one axis, with depths counted from where they enter the layer.
struct Walk<S: Simd> {
    cell: Ints<S>,
    step: Ints<S>,
    next: Floats<S>,
    depth_per_cell: Floats<S>,
}

impl<S: Simd> Walk<S> {
    #[inline(always)]
    fn new(speed: Floats<S>, start: Floats<S>) -> Self {
        let cell = start.floor();
        let is_falling = speed.simd_lt(0.0);
        let depth_per_cell = Floats::splat(speed.simd, 1.0) / speed.abs().max(1e-9);
        let next = is_falling.select(start - cell, cell + 1.0 - start) * depth_per_cell;
        Self { cell: cell.to_int(), step: is_falling.to_vector() | 1, next, depth_per_cell }
    }

    #[inline(always)]
    fn advance(&mut self, lanes: Mask<S>) {
        self.cell = lanes.select(self.cell + self.step, self.cell);
        self.next = lanes.select(self.next + self.depth_per_cell, self.next);
    }
}
