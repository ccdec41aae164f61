//! Finds the occupied cells that a tile's open rays may cross, in an order that is near to far for each ray.
//!
//! The tree is not stored: a section's cells tell which of its aligned cubes are empty.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u16x8};
use glam::{IVec3, Vec3};

use super::ray_set::RaySet;
use super::{Frustum, Rect, Rects};
use crate::geom::cell_index;
use crate::render::cells::{Cells, Sections};
use crate::scene::voxel::grid::INDEX_BITS;
use crate::scene::voxel::section_key;

/// A cube's side is 2 to the power of its level.
const SECTION_LEVEL: usize = 4;
const LEVELS: usize = 16;

/// For x, y and z: which of a cube's eight parts lie in the half that is further from the eye.
const IS_FAR: [[f32; 8]; 3] = [
    [0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0],
    [0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0],
    [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0],
];

/// The same as bits of a cell's index.
const INDEX_STEPS: [usize; 8] = [0, 1, 256, 257, 16, 17, 272, 273];

/// A cube that is being searched.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The lowest corner of its nearest part, and the step from there to that of the furthest.
    nearest: IVec3,
    step: IVec3,
    /// Those that are left.
    parts: Rects,
}

pub(in crate::render) struct Octree<'a> {
    /// The cubes that hold the present cell, by the level of their parts.
    path: [Node; LEVELS],
    /// A bit for each of them that has parts left.
    unfinished: u32,
    /// Those of the present section.
    cells: Cells<'a>,
    eye: Vec3,
    eye_cell: IVec3,
    reach: f32,
}

impl<'a> Octree<'a> {
    /// It finds no cell that lies wholly beyond `reach`.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, frustum: &Frustum, eye: Vec3, reach: f32) -> Self {
        let mut tree = Self {
            path: [Node::default(); LEVELS],
            unfinished: 0,
            cells: &[0; 4096],
            eye,
            eye_cell: eye.as_ivec3(),
            reach,
        };
        let level = ((eye.max_element() + reach) as u32).ilog2() as usize + 1;
        tree.split(simd, IVec3::splat(-1 << level), level, frustum);
        tree
    }

    /// With the rectangle around it, and the packets that have an open ray there.
    #[inline(always)]
    pub fn next_cell<S: Simd>(
        &mut self,
        simd: S,
        frustum: &Frustum,
        open: &RaySet,
        sections: &mut impl Sections<'a>,
    ) -> Option<(IVec3, Rect, u64)> {
        loop {
            let level = self.unfinished.trailing_zeros() as usize;
            let node = self.path.get_mut(level)?;
            let (part, rect) = node.parts.pop()?;
            self.unfinished ^= u32::from(node.parts.wanted == 0) << level;
            let packets = open.packets_in(simd, rect);
            if packets == 0 {
                continue;
            }
            let is_far = IVec3::new(part as i32, part as i32 >> 1, part as i32 >> 2) & 1;
            let corner = node.nearest + is_far * node.step;
            if level == 0 {
                return Some((corner, rect, packets));
            }
            if level == SECTION_LEVEL {
                self.cells = sections.cells(section_key(corner));
                if usize::from(self.cells[0] >> INDEX_BITS) > SECTION_LEVEL {
                    continue;
                }
            }
            self.split(simd, corner, level - 1, frustum);
        }
    }

    /// Finds which parts of the cube at `corner` are worth a search. `level` is theirs.
    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, corner: IVec3, level: usize, frustum: &Frustum) {
        let side = 1 << level;
        let is_high_nearer: IVec3 = (corner + (side - 1) - self.eye_cell) >> 31;
        let (nearest, step): (IVec3, IVec3) =
            (corner + (is_high_nearer & side), (is_high_nearer | 1) * side);
        let half = side as f32 / 2.0;
        let middles = each_axis!(axis => {
            f32x8::load_array(simd, IS_FAR[axis]) * step[axis] as f32 + (nearest[axis] as f32 + half)
        });
        let mut parts = frustum.around_boxes(middles, [f32x8::splat(simd, half); 3]);
        let [x, y, z] =
            each_axis!(axis => ((middles[axis] - self.eye[axis]).abs() - half).max(0.0));
        parts.wanted &=
            (x * x + y * y + z * z).simd_lt(self.reach * self.reach).to_bitmask() as u32;
        if level < SECTION_LEVEL {
            let first = cell_index(nearest);
            let cells = each_axis!(at => self.cells[(first ^ INDEX_STEPS[at] << level) % 4096]; 0 1 2 3 4 5 6 7);
            let empty_levels = u16x8::load_array(simd, cells) >> INDEX_BITS;
            parts.wanted &= empty_levels.simd_le(level as u16).to_bitmask() as u32;
        }
        self.path[level] = Node { nearest, step, parts };
        self.unfinished |= u32::from(parts.wanted != 0) << level;
    }
}
