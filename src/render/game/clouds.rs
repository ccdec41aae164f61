//! The layer of boxy clouds. It is drawn behind every block, whichever is nearer.

use fearless_simd::prelude::*;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::daylight::Daylight;
use super::lanes::{Floats, Ints, Mask, Rays, Triple, gather, mix, saturate};
use crate::scene::game::{CLOUD_CELLS, Firmament};

const CELLS: i32 = CLOUD_CELLS as i32;
const CELL_BLOCKS: f64 = 12.0;
const BASE_Y: f64 = 192.33;
const THICKNESS: f32 = 4.0;
const BLOCKS_A_TICK: f64 = 0.03;
const OPACITY: f32 = 0.8;
/// They have faded out at this distance.
const REACH: f32 = 1600.0;
/// A ray is followed across this many cells; one that needs more is near the horizon, in the haze.
const STEPS: usize = 3;

pub(super) struct Clouds {
    /// The eye over the pattern, in cells.
    eye: Vec2,
    /// From the eye up to their base, in blocks.
    height: f32,
    color: Vec3,
}

impl Clouds {
    pub fn new(eye: DVec3, ticks: f64, daylight: &Daylight) -> Self {
        let drifted = (eye.xz() + DVec2::X * ticks * BLOCKS_A_TICK) / CELL_BLOCKS;
        let dusk = Vec3::ONE.lerp(daylight.glow_color, daylight.glow / 3.0);
        Self {
            eye: drifted.rem_euclid(DVec2::splat(CELLS.into())).as_vec2(),
            height: (BASE_Y - eye.y) as f32,
            color: (daylight.dimming() + 0.04).min(Vec3::ONE) * dusk,
        }
    }

    #[inline(always)]
    pub fn over<S: Simd>(
        &self,
        behind: Triple<S>,
        rays: &Rays<S>,
        firmament: &Firmament,
    ) -> Triple<S> {
        let [x, y, z] = rays.direction;
        let zero = Floats::splat(x.simd, 0.0);
        let depth_per_block = (zero + 1.0) / y.max(1e-6);
        let entry = depth_per_block * self.height;
        let opacity = saturate(entry * rays.length * (-1.0 / REACH) + 1.0) * OPACITY;
        if self.height <= 0.0 || !opacity.simd_gt(0.0).any_true() {
            return behind;
        }
        let entry = entry.min(REACH);
        let speed = [x * (1.0 / CELL_BLOCKS as f32), z * (1.0 / CELL_BLOCKS as f32)];
        let mut across = Walk::new(speed[0], speed[0] * entry + self.eye.x);
        let mut along = Walk::new(speed[1], speed[1] * entry + self.eye.y);
        let exit = depth_per_block * THICKNESS;

        // The base is the darkest side, as in the game. A brightness of 0 is no cloud.
        let (mut brightness, mut side, mut depth) = (zero, zero + 0.86, zero);
        for _ in 0..STEPS {
            let is_within = depth.simd_lt(exit) & brightness.simd_eq(0.0);
            if !is_within.any_true() {
                break;
            }
            let index = (along.cell & (CELLS - 1)) << CELLS.ilog2() | across.cell & (CELLS - 1);
            brightness =
                (is_within & gather(firmament.clouds(), index).simd_gt(0)).select(side, brightness);
            let is_across = across.next.simd_lt(along.next);
            (side, depth) =
                (is_across.select(zero + 1.0, zero + 0.94), across.next.min(along.next));
            across.advance(is_across);
            along.advance(!is_across);
        }
        let color = each_axis!(c => brightness * self.color[c]);
        mix(behind, color, brightness.simd_gt(0.0).select(opacity, zero))
    }
}

/// Rays crossing the cells along one axis, with depths counted from the clouds' base.
struct Walk<S: Simd> {
    cell: Ints<S>,
    step: Ints<S>,
    next: Floats<S>,
    depth_per_cell: Floats<S>,
}

impl<S: Simd> Walk<S> {
    #[inline(always)]
    fn new(speed: Floats<S>, start: Floats<S>) -> Self {
        let (cell, is_falling) = (start.floor(), speed.simd_lt(0.0));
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
