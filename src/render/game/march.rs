//! Walks a packet's rays through every occupied cell that they cross, and only those.
//!
//! A ray's cell is a function of its depth alone: on each axis, the last wall whose own depth is
//! not greater. So where a ray starts, and how far it jumps through empty cubes, changes nothing.

use fearless_simd::prelude::*;
use glam::IVec3;

use super::Frame;
use super::cells::Cells;
use super::lanes::{Floats, Ints, LANES, Mask, Rays, Triple, lanes_in};
use super::lens::Viewer;
use super::strike::{Film, Purpose, Span};
use crate::render::beam::rounding_margin;
use crate::scene::game::{Recent, SECTION_KEY_BITS, Scene, grid_of_section};
use crate::scene::grid::{INDEX_BITS, INDEX_MASK};

pub(super) struct Tracer<'a, S: Simd> {
    simd: S,
    scene: &'a Scene,
    frame: &'a Frame,
    grids: Recent<&'a [u16; 4096]>,
    cells: Cells<'a>,
    purpose: Purpose,
    margin: f32,
}

/// The rays, mirrored so that each rises along every axis. Mirroring turns cell `n` into `!n`.
struct Mirrored<S: Simd> {
    origin: Triple<S>,
    direction: Triple<S>,
    depth_per_block: Triple<S>,
    /// All ones on the axes that were mirrored.
    flip: [Ints<S>; 3],
}

impl<S: Simd> Mirrored<S> {
    #[inline(always)]
    fn new(simd: S, rays: &Rays<S>) -> Self {
        let is_falling = each_axis!(axis => rays.direction[axis].simd_lt(0.0));
        let direction = each_axis!(axis => rays.direction[axis].abs().max(1e-20));
        Self {
            origin: each_axis!(axis => is_falling[axis].select(-rays.origin[axis], rays.origin[axis])),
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
        (bits & !3 | axis as i32).bitcast()
    }

    #[inline(always)]
    fn cell_at(&self, depth: Floats<S>) -> [Ints<S>; 3] {
        each_axis!(axis => {
            // The guess is right or one too far, whatever the rounding.
            let guess = (self.origin[axis] + self.direction[axis] * depth + 0.25).floor();
            guess.to_int::<Ints<S>>() + self.depth_of_wall(axis, guess).simd_gt(depth).to_vector()
        })
    }

    /// The depth at which each ray leaves its cell, or the empty cube that the cell lies in.
    #[inline(always)]
    fn exit(&self, cell: [Ints<S>; 3], content: Ints<S>) -> Floats<S> {
        // Two to the power of the level less one, written as a float's exponent; a half if occupied.
        let side: Floats<S> = (((content >> INDEX_BITS) + 126) << 23).bitcast();
        let inner = side.max(1.0).to_int::<Ints<S>>() - 1;
        let exits =
            each_axis!(axis => self.depth_of_wall(axis, ((cell[axis] | inner) + 1).to_float()));
        exits[0].min(exits[1]).min(exits[2])
    }
}

impl<'a, S: Simd> Tracer<'a, S> {
    pub fn new(
        simd: S,
        scene: &'a Scene,
        frame: &'a Frame,
        viewer: Viewer,
        purpose: Purpose,
    ) -> Self {
        let (cells, margin) = (Cells::new(scene, frame, viewer), rounding_margin(frame.extent));
        Self { simd, scene, frame, grids: Recent::new(), cells, purpose, margin }
    }

    /// Follows the rays of `lanes`, which cross only empty cells up to `clear_depth`.
    #[inline(never)]
    pub fn trace(&mut self, rays: &Rays<S>, lanes: Mask<S>, clear_depth: f32, film: &mut Film<S>) {
        vectorized!(self.simd, self.walk(rays, lanes, clear_depth, film));
    }

    #[inline(always)]
    fn walk(&mut self, rays: &Rays<S>, mut lanes: Mask<S>, clear_depth: f32, film: &mut Film<S>) {
        let mirrored = Mirrored::new(self.simd, rays);
        // A depth of exactly 0 would lie before a wall that the ray starts on.
        let mut depth = Floats::splat(self.simd, clear_depth.max(1e-9)).min(rays.end);
        let mut is_at_origin = clear_depth == 0.0;
        loop {
            let rising_cell = mirrored.cell_at(depth);
            let cell = each_axis!(axis => rising_cell[axis] ^ mirrored.flip[axis]);
            let content = self.look_up(cell, lanes);
            let exit = mirrored.exit(rising_cell, content);
            let stopped = lanes & content.simd_le(i32::from(INDEX_MASK));
            if std::mem::take(&mut is_at_origin) && stopped.any_true() {
                self.end_buried_rays(cell, stopped, film);
            }
            // Rays wait for each other, so that those bound for one cell meet its faces together.
            let mut moving = lanes & !stopped;
            if !moving.any_true() {
                let span = Span {
                    near: (depth - self.margin).max(0.0),
                    far: exit + self.margin,
                    margin: self.margin,
                };
                self.visit(rays, cell, stopped, depth, &span, film);
                moving = stopped & film.is_open();
            }
            lanes = (lanes & !moving & film.is_open()) | (moving & exit.simd_lt(rays.end));
            if !lanes.any_true() {
                return;
            }
            depth = (moving & lanes).select(exit, depth);
        }
    }

    #[inline(always)]
    fn visit(
        &mut self,
        rays: &Rays<S>,
        cell: [Ints<S>; 3],
        lanes: Mask<S>,
        entry: Floats<S>,
        span: &Span<S>,
        film: &mut Film<S>,
    ) {
        // Neighbouring rays are never a thousand blocks apart.
        let key = cell[0] & 1023 | (cell[1] & 1023) << 10 | cell[2] << 20;
        let (keys, cells) = (key.to_array(), each_axis!(axis => cell[axis].to_array()));
        let entry_axis = entry.bitcast::<Ints<S>>() & 3;
        let by_wall = each_axis!(axis => entry_axis.simd_eq(axis as i32).to_bitmask());
        let mut waiting = lanes.to_bitmask();
        while waiting != 0 {
            let first = waiting.trailing_zeros() as usize % LANES;
            let together = lanes & key.simd_eq(keys[first]);
            let bits = together.to_bitmask();
            waiting &= !bits;
            let faces = self.cells.faces_in(IVec3::from(each_axis!(axis => cells[axis][first])));
            for target in &mut self.cells.targets[faces] {
                // A face in a wall of the cell is met only by rays that came in through that wall.
                let lanes = match target.wall {
                    Some(axis) if bits & by_wall[usize::from(axis)] == 0 => continue,
                    Some(axis) => together & entry_axis.simd_eq(i32::from(axis)),
                    None => together,
                };
                let Some((hit, texel)) = film.meet(target, rays, lanes, span) else { continue };
                match self.purpose {
                    Purpose::Color => {
                        film.add_color(target, &hit, texel, &mut self.cells.probe, self.frame)
                    }
                    Purpose::Shadow => film.add_shadow(target, &hit, texel),
                }
            }
        }
        film.leave_cell(self.margin);
    }

    /// A ray that starts inside an opaque block shows a cut through it.
    #[inline(always)]
    fn end_buried_rays(&mut self, cell: [Ints<S>; 3], lanes: Mask<S>, film: &mut Film<S>) {
        let cells = each_axis!(axis => cell[axis].to_array());
        for lane in lanes_in(lanes.to_bitmask()) {
            if let Some(color) =
                self.cells.probe.cut_color(IVec3::from(each_axis!(axis => cells[axis][lane])))
            {
                film.end_at_origin(Mask::from_bitmask(self.simd, 1 << lane), color);
            }
        }
    }

    #[inline(always)]
    fn look_up(&mut self, cell: [Ints<S>; 3], lanes: Mask<S>) -> Ints<S> {
        let [x, y, z] = each_axis!(axis => cell[axis] >> 4 & ((1 << SECTION_KEY_BITS) - 1));
        let key = x | y << SECTION_KEY_BITS | z << (2 * SECTION_KEY_BITS);
        let indices = ((cell[1] & 15) << 8 | (cell[2] & 15) << 4 | cell[0] & 15).to_array();
        let (keys, bits) = (key.to_array(), lanes.to_bitmask());
        // Most rays are in the same section as the first, and the others are put right afterwards.
        let first_key = keys[bits.trailing_zeros() as usize % LANES];
        let grid = self.grid(first_key);
        let mut contents = [0; LANES];
        for lane in 0..LANES {
            contents[lane] = grid[indices[lane] as usize & 4095].into();
        }
        let contents = Ints::load_array(self.simd, contents);
        let elsewhere = bits & key.simd_ne(first_key).to_bitmask();
        if elsewhere == 0 {
            return contents;
        }
        let mut contents = contents.to_array();
        for lane in lanes_in(elsewhere) {
            contents[lane] = self.grid(keys[lane])[indices[lane] as usize & 4095].into();
        }
        Ints::load_array(self.simd, contents)
    }

    #[inline(always)]
    fn grid(&mut self, key: i32) -> &'a [u16; 4096] {
        self.grids
            .get(key, |position| &grid_of_section(self.scene, self.frame.anchor + position).cells)
    }
}
