//! Moves one ray from cell to cell. The lanes of its vectors are x, y, z and x again.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x4};
use glam::{IVec3, Vec3A};

use super::Ray;
use crate::geom::cell_index;
use crate::scene::bricks::{Brick, Bricks, Cell};

/// It is mirrored so that it rises along every axis. Mirroring turns cell `n` into `!n`.
#[repr(align(16))]
pub(super) struct Walk {
    origin: [f32; 4],
    direction: [f32; 4],
    distance_per_block: [f32; 4],
    /// All ones on the axes that were mirrored.
    flip: [i32; 4],
    /// This alone is not mirrored.
    cell: [i32; 4],
    far: f32,
    /// As [`Cell::gap`] takes it.
    pub octant: u32,
}

/// A ray's way through its present cell.
pub(super) struct Passage {
    pub corner: Vec3A,
    /// The distances at which it passes the three walls behind it. It enters at the last.
    pub entries: Vec3A,
    pub exit: f32,
    pub octant: u32,
}

impl Walk {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, ray: &Ray<'_>) -> Self {
        let [origin, direction] = [ray.origin, ray.direction].map(|it| [it.x, it.y, it.z, it.x]);
        let (origin, direction) = (f32x4::load_array(simd, origin), f32x4::load_array(simd, direction));
        let is_falling = direction.simd_lt(0.0);
        let (origin, direction) = (is_falling.select(-origin, origin), direction.abs().max(1e-20));
        let flip: i32x4<S> = is_falling.to_vector();
        Self {
            origin: origin.to_array(),
            direction: direction.to_array(),
            distance_per_block: (f32x4::splat(simd, 1.0) / direction).to_array(),
            flip: flip.to_array(),
            cell: ((origin + direction * ray.near).floor().to_int::<i32x4<S>>() ^ flip).to_array(),
            far: ray.far,
            octant: is_falling.to_bitmask() as u32 & 0b111,
        }
    }

    /// Leaves the cube of side `gap` that lies ahead of it, or its section if that ends sooner. With a gap of 0 it
    /// stays where it is. Tells whether it has further to go.
    #[inline(always)]
    pub fn leap<S: Simd>(&mut self, simd: S, gap: u32) -> bool {
        let (origin, flip) = (f32x4::load_array(simd, self.origin), i32x4::load_array(simd, self.flip));
        let cell = i32x4::load_array(simd, self.cell) ^ flip;
        let walls = (cell + gap as i32).min((cell | 15) + 1);
        let exits = (walls.to_float::<f32x4<S>>() - origin) * f32x4::load_array(simd, self.distance_per_block);
        let exit = least(exits);
        // Whatever the rounding, it crosses the nearest wall and no other, and never goes back.
        let reached = (origin + f32x4::load_array(simd, self.direction) * exit).floor();
        let within = reached.to_int::<i32x4<S>>().min(walls - 1).max(cell);
        self.cell = (exits.simd_eq(exit).select(walls, within) ^ flip).to_array();
        exit.to_array()[0] < self.far
    }

    #[inline(always)]
    pub fn passage<S: Simd>(&self, simd: S) -> Passage {
        let cell = i32x4::load_array(simd, self.cell);
        let behind = (cell ^ i32x4::load_array(simd, self.flip)).to_float::<f32x4<S>>()
            - f32x4::load_array(simd, self.origin);
        let per_block = f32x4::load_array(simd, self.distance_per_block);
        Passage {
            corner: Vec3A::from_vec4(cell.to_float::<f32x4<S>>().to_array().into()),
            entries: Vec3A::from_vec4((behind * per_block).to_array().into()),
            exit: least((behind + 1.0) * per_block).to_array()[0],
            octant: self.octant,
        }
    }
}

/// In every lane.
#[inline(always)]
fn least<S: Simd>(values: f32x4<S>) -> f32x4<S> {
    let pairs = values.min(values.rotate_elements_left::<1>());
    pairs.min(pairs.rotate_elements_left::<2>())
}

/// Sections share a slot only if they are 16 apart on the level, or 8 in height.
const SLOTS: usize = 16 * 16 * 8;

/// The bricks that one thread has used lately.
pub(super) struct NearBricks<'a> {
    bricks: &'a Bricks<'a>,
    /// Each with its section's position.
    slots: Box<[([i32; 4], &'a Brick<'a>); SLOTS]>,
}

impl<'a> NearBricks<'a> {
    pub fn new(bricks: &'a Bricks<'a>) -> Self {
        let nowhere = IVec3::splat(1 << 28);
        Self { bricks, slots: Box::new([(nowhere.extend(0).into(), bricks.brick(nowhere)); SLOTS]) }
    }

    #[inline(always)]
    pub fn look_up<S: Simd>(&mut self, simd: S, walk: &Walk) -> (&'a Brick<'a>, Cell) {
        let [x, y, z, _] = walk.cell;
        let section = i32x4::load_array(simd, walk.cell) >> 4;
        let slot = &mut self.slots[(x >> 4 & 0xf | z & 0xf0 | y << 4 & 0x700) as usize];
        if !section.simd_eq(i32x4::load_array(simd, slot.0)).all_true() {
            *slot = (section.to_array(), fetch(self.bricks, IVec3::new(x, y, z) >> 4));
        }
        (slot.1, slot.1.cells[cell_index(IVec3::new(x, y, z))])
    }
}

#[cold]
#[inline(never)]
fn fetch<'a>(bricks: &'a Bricks<'a>, section: IVec3) -> &'a Brick<'a> {
    bricks.brick(section)
}
