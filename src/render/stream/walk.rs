//! Moves one ray from cell to cell. The lanes of its vectors are x, y, z and x again.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x4};
use glam::{IVec3, Vec3A, Vec3Swizzles};

use super::Ray;
use crate::geom::cell_index;
use crate::scene::bricks::{Brick, Bricks, Cell, Leaps};

/// It is mirrored so that it rises along every axis. Mirroring turns cell `n` into `!n`.
#[derive(Clone, Default)]
#[repr(align(32))]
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
        let origin = f32x4::load_array(simd, ray.origin.xyzx().into());
        let direction = f32x4::load_array(simd, ray.direction.xyzx().into());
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

    /// Leaves the cube of side `gap` that lies ahead of it, but goes at most `beyond` past its section's walls.
    /// Tells whether it has further to go.
    #[inline(always)]
    pub fn leap<S: Simd>(&mut self, simd: S, gap: u32, beyond: u32) -> bool {
        let (origin, flip) =
            (f32x4::load_array(simd, self.origin), i32x4::load_array(simd, self.flip));
        let cell = i32x4::load_array(simd, self.cell) ^ flip;
        let walls = (cell + gap as i32).min((cell | 15) + 1 + beyond as i32);
        let exits = (walls.to_float::<f32x4<S>>() - origin)
            * f32x4::load_array(simd, self.distance_per_block);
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
    slots: Box<[Slot<'a>; SLOTS]>,
}

#[derive(Clone, Copy)]
struct Slot<'a> {
    section: [i32; 4],
    brick: &'a Brick<'a>,
    leaps: Leaps,
}

impl<'a> NearBricks<'a> {
    pub fn new(bricks: &'a Bricks<'a>) -> Self {
        let unused = Slot { section: [i32::MAX; 4], brick: bricks.empty(), leaps: [0; 8] };
        Self { bricks, slots: Box::new([unused; SLOTS]) }
    }

    pub fn empty(&self) -> &'a Brick<'a> {
        self.bricks.empty()
    }

    /// Where a ray is, and by how much it may leap past that section.
    #[inline(always)]
    pub fn look_up<S: Simd>(&mut self, simd: S, walk: &Walk) -> (&'a Brick<'a>, Cell, u32) {
        let [x, y, z, _] = walk.cell;
        let section = i32x4::load_array(simd, walk.cell) >> 4;
        let slot = &mut self.slots[(x >> 4 & 0xf | z & 0xf0 | y << 4 & 0x700) as usize];
        if !section.simd_eq(i32x4::load_array(simd, slot.section)).all_true() {
            slot.fetch(self.bricks, walk);
        }
        let beyond = slot.leaps[walk.octant as usize % 8];
        (slot.brick, slot.brick.cells[cell_index(IVec3::new(x, y, z))], beyond.into())
    }
}

impl<'a> Slot<'a> {
    #[cold]
    #[inline(never)]
    fn fetch(&mut self, bricks: &'a Bricks<'a>, walk: &Walk) {
        let section = walk.cell.map(|it| it >> 4);
        let position = IVec3::from_slice(&section);
        *self = Self { section, brick: bricks.brick(position), leaps: bricks.leaps(position) };
    }
}
