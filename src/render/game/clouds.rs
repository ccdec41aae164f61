//! The layer of boxy clouds. It is drawn behind every block, whichever is nearer.

use fearless_simd::prelude::*;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::daylight::Daylight;
use super::heavens::noise;
use super::lanes::{Floats, Ints, Mask, Rays, Triple, gather, mix, saturate};
use crate::pack::{Assets, named};

/// The pattern repeats after this many cells.
const CELLS: i32 = 256;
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
    /// 1 where a cloud is, by z and then x.
    pattern: Vec<u8>,
    /// The eye over the pattern, in cells.
    eye: Vec2,
    /// From the eye up to their base, in blocks.
    height: f32,
    color: Vec3,
}

impl Clouds {
    pub fn new(assets: &Assets, eye: DVec3, ticks: f64, daylight: &Daylight) -> Self {
        let pattern = match assets.texture(named::CLOUDS) {
            Some(image) if image.dimensions() == (CELLS as u32, CELLS as u32) => pattern_of(&image),
            Some(image) => pattern_of(&imageops::resize(
                &*image,
                CELLS as u32,
                CELLS as u32,
                FilterType::Nearest,
            )),
            None => own_pattern(),
        };
        let drifted = (eye.xz() + DVec2::X * ticks * BLOCKS_A_TICK) / CELL_BLOCKS;
        let dusk = Vec3::ONE.lerp(daylight.glow_color, daylight.glow / 3.0);
        Self {
            pattern,
            eye: drifted.rem_euclid(DVec2::splat(CELLS.into())).as_vec2(),
            height: (BASE_Y - eye.y) as f32,
            color: (daylight.dimming() + 0.04).min(Vec3::ONE) * dusk,
        }
    }

    #[inline(always)]
    pub fn over<S: Simd>(&self, behind: Triple<S>, rays: &Rays<S>) -> Triple<S> {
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
                (is_within & gather(&self.pattern, index).simd_gt(0)).select(side, brightness);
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

fn pattern_of(image: &RgbaImage) -> Vec<u8> {
    image.pixels().map(|texel| u8::from(texel[3] > 9)).collect()
}

/// Overlapping boxes, strewn over about a quarter of the sky.
fn own_pattern() -> Vec<u8> {
    let mut pattern = vec![0; (CELLS * CELLS) as usize];
    for (cloud, part) in (0..700).flat_map(|cloud| (0..3).map(move |part| (cloud, part))) {
        let [x, z, ..] = noise(cloud).to_le_bytes();
        let [right, down, width, depth] = noise(cloud + (part + 1) * 1000).to_le_bytes();
        for row in (0..2 + depth % 4).map(|step| z.wrapping_add(down % 5 + step)) {
            for column in (0..2 + width % 4).map(|step| x.wrapping_add(right % 5 + step)) {
                pattern[usize::from(row) << 8 | usize::from(column)] = 1;
            }
        }
    }
    pattern
}
