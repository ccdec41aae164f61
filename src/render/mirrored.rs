//! Which cell each of some rays is in, and when it leaves.
//!
//! A ray's cell is a function of its depth alone: on each axis, the last wall whose own depth is
//! not greater. So where a ray starts, and how far it jumps through empty cubes, changes nothing.

use fearless_simd::prelude::*;

use super::lanes::{Floats, Ints, Triple};

/// The low bits of a wall's depth, which hold its axis.
pub(super) const AXIS_BITS: i32 = 0b11;

/// Where rays start. A depth of exactly 0 would lie before a wall that a ray starts on.
pub(super) const FIRST_DEPTH: f32 = 1e-9;

/// The rays, mirrored so that each rises along every axis. Mirroring turns cell `n` into `!n`.
pub(super) struct Mirrored<S: Simd> {
    origin: Triple<S>,
    direction: Triple<S>,
    depth_per_block: Triple<S>,
    /// All ones on the axes that were mirrored.
    pub flip: [Ints<S>; 3],
}

impl<S: Simd> Mirrored<S> {
    #[inline(always)]
    pub fn new(origin: Triple<S>, direction: Triple<S>) -> Self {
        let simd = origin[0].simd;
        let is_falling = each_axis!(axis => direction[axis].simd_lt(0.0));
        let direction = each_axis!(axis => direction[axis].abs().max(1e-20));
        Self {
            origin: each_axis!(axis => is_falling[axis].select(-origin[axis], origin[axis])),
            depth_per_block: each_axis!(axis => Floats::splat(simd, 1.0) / direction[axis]),
            flip: each_axis!(axis => is_falling[axis].to_vector()),
            direction,
        }
    }

    /// The depth at which each ray crosses a wall. Its lowest bits are the axis, so no two walls
    /// tie and no ray slips through an edge into a cell that is hidden.
    #[inline(always)]
    fn depth_of_wall(&self, axis: usize, wall: Floats<S>) -> Floats<S> {
        let bits: Ints<S> = ((wall - self.origin[axis]) * self.depth_per_block[axis]).bitcast();
        (bits & !AXIS_BITS | axis as i32).bitcast()
    }

    #[inline(always)]
    pub fn cell_at(&self, depth: Floats<S>) -> [Ints<S>; 3] {
        each_axis!(axis => {
            // The guess is right or one too far, whatever the rounding.
            let guess = (self.origin[axis] + 0.25 + self.direction[axis] * depth).floor();
            guess.to_int::<Ints<S>>() + self.depth_of_wall(axis, guess).simd_gt(depth).to_vector()
        })
    }

    /// The depth at which each ray crosses the first of three walls.
    #[inline(always)]
    pub fn first_of_walls(&self, walls: [Ints<S>; 3]) -> Floats<S> {
        let depths = each_axis!(axis => self.depth_of_wall(axis, walls[axis].to_float()));
        depths[0].min(depths[1]).min(depths[2])
    }
}
