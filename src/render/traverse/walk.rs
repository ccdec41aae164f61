//! Walks a packet's rays through every occupied cell that they cross, and only those.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::IVec3;

use super::Visitor;
use super::face_cache::FaceCache;
use super::guests::{Round, Rounds, Search, Sweep};
use super::intersect::{RayState, SAME_PLANE, Span};
use super::stops::Stops;
use crate::render::beam::rounding_margin;
use crate::render::camera::{Lens, Viewer};
use crate::render::cells::CellReader;
use crate::render::lanes::{Floats, Ints, LANES, Mask, Rays, are_occupied, empty_sides, lanes_in};
use crate::render::mirrored::{AXIS_BITS, FIRST_DEPTH, Mirrored};
use crate::scene::model::ModelWindow;

/// The rays of a packet are never a thousand blocks apart, so this many bits of each axis tell their cells.
const CELL_KEY_BITS: u32 = 10;

/// Serves one patch. `Memory` is that of its visitors.
pub(in crate::render) struct Walker<'a, S: Simd, Memory> {
    simd: S,
    reader: CellReader<'a, S>,
    stops: Stops<'a>,
    cache: FaceCache<'a, Memory>,
    sweep: Sweep<S>,
    margin: f32,
}

/// Rays that have come to occupied cells.
struct Arrival<S: Simd> {
    cell: [Ints<S>; 3],
    /// The depth of the wall that each came in through.
    entry: Floats<S>,
    lanes: Mask<S>,
}

/// The depth at which each ray leaves its cell, or the empty cube that the cell lies in.
#[inline(always)]
fn exit_of<S: Simd>(rays: &Mirrored<S>, cell: [Ints<S>; 3], content: Ints<S>) -> Floats<S> {
    let inner = empty_sides(content).max(1.0).to_int::<Ints<S>>() - 1;
    rays.first_of_walls(each_axis!(axis => (cell[axis] | inner) + 1))
}

impl<'a, S: Simd, Memory: Default> Walker<'a, S, Memory> {
    /// Its rays must come from `viewer`, and go no further than `extent` from the lens along any axis.
    pub fn new(
        simd: S,
        window: &'a ModelWindow<'a>,
        lens: &'a Lens,
        viewer: Viewer,
        extent: f32,
    ) -> Self {
        Self {
            simd,
            reader: CellReader::new(simd),
            stops: Stops::new(window, lens.eye.anchor),
            cache: FaceCache::new(window, lens, viewer),
            sweep: Sweep::new(),
            margin: rounding_margin(extent),
        }
    }

    /// Follows the rays of `lanes` over the depths of `stretch`, outside which they cross only empty cells. Returns
    /// the depth of the solid face that each ends on: see [`is_stopped`](super::is_stopped).
    #[inline(never)]
    pub fn trace(
        &mut self,
        rays: &Rays<S>,
        lanes: Mask<S>,
        stretch: Range<f32>,
        visitor: &mut impl Visitor<S, Memory = Memory>,
    ) -> Floats<S> {
        vectorized!(self.simd, self.walk(rays, lanes, stretch, visitor))
    }

    #[inline(always)]
    fn walk(
        &mut self,
        rays: &Rays<S>,
        mut lanes: Mask<S>,
        stretch: Range<f32>,
        visitor: &mut impl Visitor<S, Memory = Memory>,
    ) -> Floats<S> {
        let mirrored = Mirrored::new(rays.origin, rays.direction);
        let mut state = RayState::new(self.simd);
        self.sweep.begin_packet();
        let end = rays.end.min(stretch.end);
        let mut depth = Floats::splat(self.simd, stretch.start.max(FIRST_DEPTH)).min(rays.end);
        let mut is_at_origin = stretch.start == 0.0;
        loop {
            let rising_cell = mirrored.cell_at(depth);
            let cell = each_axis!(axis => rising_cell[axis] ^ mirrored.flip[axis]);
            let content = self.reader.read(cell, lanes, &mut self.stops);
            let exit = exit_of(&mirrored, rising_cell, content);
            let arrived = lanes & are_occupied(content);
            if std::mem::take(&mut is_at_origin) && arrived.any_true() {
                self.end_buried_rays(cell, arrived, &mut state, visitor);
            }
            // Rays wait for each other, so that those bound for one cell meet its faces together.
            let mut moving = lanes & !arrived;
            if !moving.any_true() {
                let near = (depth - self.margin).max(0.0);
                let far = (exit + self.margin).min(rays.end);
                let span = Span { near, far, margin: self.margin };
                self.visit(
                    rays,
                    Arrival { cell, entry: depth, lanes: arrived },
                    &span,
                    &mut state,
                    visitor,
                );
                moving = arrived;
            }
            // A prop may have been hit beyond the cell, and then all that lies before it still counts.
            let goes_on = exit.simd_lt(end) & (exit + self.margin).simd_lt(state.solid_depth);
            let waiting = lanes & !moving & state.solid_depth.simd_ge(0.0);
            lanes = (waiting | (moving & goes_on)) & visitor.wants_more();
            if !lanes.any_true() {
                return state.solid_depth;
            }
            depth = moving.select(exit, depth);
        }
    }

    #[inline(always)]
    fn visit<V: Visitor<S, Memory = Memory>>(
        &mut self,
        rays: &Rays<S>,
        Arrival { cell, entry, lanes }: Arrival<S>,
        span: &Span<S>,
        state: &mut RayState<S>,
        visitor: &mut V,
    ) {
        let [x, y, z] = each_axis!(axis => cell[axis] & ((1 << CELL_KEY_BITS) - 1));
        let key = x | y << CELL_KEY_BITS | z << (2 * CELL_KEY_BITS);
        let keys = key.to_array();
        let cells = each_axis!(axis => cell[axis].to_array());
        let entry_axis = entry.bitcast::<Ints<S>>() & AXIS_BITS;
        let by_wall = each_axis!(axis => entry_axis.simd_eq(axis as i32).to_bitmask());
        let whole = Span { near: Floats::splat(self.simd, 0.0), far: rays.end, ..*span };
        let mut waiting = lanes.to_bitmask();
        while waiting != 0 {
            let first = waiting.trailing_zeros() as usize % LANES;
            let together = lanes & key.simd_eq(keys[first]);
            let bits = together.to_bitmask();
            waiting &= !bits;
            let contents = self.cache.contents(IVec3::from(each_axis!(axis => cells[axis][first])));
            let mut rounds = Rounds::new(&contents);
            let mut round = Some(Round::Cell(contents.first()));
            while let Some(own) = round {
                let (faces, together, span) = match own {
                    Round::Cell(faces) => (faces, together, span),
                    Round::Prop(faces) => (faces, lanes, &whole),
                };
                for face in &mut self.cache.faces[faces] {
                    // A face in a wall of the cell is met only by rays that came in through that wall.
                    let lanes = match face.wall {
                        _ if V::ignores(face) => continue,
                        Some(axis) if bits & by_wall[usize::from(axis)] == 0 => continue,
                        Some(axis) => together & entry_axis.simd_eq(i32::from(axis)),
                        None => together,
                    };
                    if let Some(hit) = state.cross(face, rays, lanes, span).hit(face) {
                        visitor.hit(&hit, face, &mut self.cache.accessor);
                        state.record(&hit, face.is_blended);
                    }
                }
                if contents.guests().is_empty() {
                    break;
                }
                let far = rays.end.min(state.solid_depth * SAME_PLANE);
                let search = Search { rays, lanes, far, margin: self.margin };
                round = self.sweep.next(&mut rounds, &mut self.cache, &search);
            }
        }
        state.leave_cell(self.margin);
    }

    #[inline(always)]
    fn end_buried_rays(
        &mut self,
        cell: [Ints<S>; 3],
        lanes: Mask<S>,
        state: &mut RayState<S>,
        visitor: &mut impl Visitor<S>,
    ) {
        let cells = each_axis!(axis => cell[axis].to_array());
        for lane in lanes_in(lanes.to_bitmask()) {
            let cell = IVec3::from(each_axis!(axis => cells[axis][lane]));
            if self.cache.accessor.block(cell).is_opaque() {
                let lane = Mask::from_bitmask(self.simd, 1 << lane);
                state.end_at_origin(lane);
                visitor.buried(lane, cell, &mut self.cache.accessor);
            }
        }
    }
}
