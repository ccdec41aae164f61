//! The packets of a tile, and which of their rays have ended.

use fearless_simd::prelude::*;
use glam::{IVec3, UVec2, Vec3};

use crate::render::camera::Lens;
use crate::render::frustum::{PACKETS, RaySet, offset_of, packets_of};
use crate::render::lanes::{Floats, Mask, Rays, Triple, splat};
use crate::render::traverse::intersect::{RayState, Span};
use crate::render::traverse::{CachedFace, Visitor, is_stopped};
use crate::scene::model::Accessor;

pub(super) struct Packet<S: Simd, V> {
    pub rays: Rays<S>,
    pub state: RayState<S>,
    pub visitor: V,
}

/// Where a hit on a face counts.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    /// All of the face lies in the present cell.
    Inside,
    /// Only in this cell, since other cells hold the face too.
    Cut(IVec3),
    /// Anywhere, and so perhaps beyond the present cell.
    Prop,
}

pub(super) struct Packets<S: Simd, V> {
    simd: S,
    eye: Vec3,
    pub all: Vec<Packet<S, V>>,
    /// The rays that had not ended before the present cell.
    pub open: RaySet,
    /// Those that have not ended in it either.
    going_on: RaySet,
    /// The packets that have hit a blended face in the present cell.
    blended: u64,
    /// Those with an open ray that has hit a prop.
    ahead: u64,
}

impl<S: Simd, V: Visitor<S>> Packets<S, V> {
    pub fn new(simd: S, eye: Vec3) -> Self {
        let none = RaySet::first(UVec2::ZERO);
        let all = Vec::with_capacity(PACKETS);
        Self { simd, eye, all, open: none, going_on: none, blended: 0, ahead: 0 }
    }

    /// Of the tile at `corner`, so many columns and rows lie in the picture.
    #[inline(always)]
    pub fn start(&mut self, lens: &Lens, corner: UVec2, visible: UVec2, visitor: impl Fn() -> V) {
        self.all.clear();
        for at in 0..PACKETS {
            let rays = lens.rays(self.simd, corner + offset_of(at));
            self.all.push(Packet { rays, state: RayState::new(self.simd), visitor: visitor() });
        }
        let all = RaySet::first(visible);
        (self.open, self.going_on, self.ahead) = (all, all, 0);
    }

    /// Meets the open rays of some packets with a face.
    #[inline(never)]
    pub fn meet(
        &mut self,
        packets: u64,
        face: &mut CachedFace<'_, V::Memory>,
        scope: Scope,
        margin: f32,
        accessor: &mut Accessor<'_>,
    ) {
        let simd = self.simd;
        vectorized!(simd, {
            // With one origin for all, much is worked out once.
            let origin = splat(simd, self.eye);
            for at in packets_of(packets) {
                let Packet { rays, state, visitor } = &mut self.all[at];
                let rays = Rays { origin, ..*rays };
                let span = Span { near: Floats::splat(simd, 0.0), far: rays.end, margin };
                let mut crossing = state.cross(face, &rays, self.open.lanes(simd, at), &span);
                if let Scope::Cut(cell) = scope {
                    crossing.lanes &= are_in(rays.at(crossing.depth), cell, margin);
                }
                let Some(hit) = crossing.hit(face) else { continue };
                visitor.hit(&hit, face, accessor);
                state.record(&hit, face.is_blended);
                match scope {
                    _ if face.is_blended => self.blended |= 1 << at,
                    Scope::Prop => self.ahead |= 1 << at,
                    Scope::Inside | Scope::Cut(_) => self.going_on.keep(at, !hit.lanes),
                }
            }
        });
    }

    /// Ends the rays of some packets that have hit a prop, and are in a cell at that hit or else at a `later` depth.
    #[inline(always)]
    pub fn arrive(&mut self, packets: u64, cell: IVec3, later: f32, margin: f32) {
        for at in packets_of(self.ahead & packets) {
            let Packet { rays, state, .. } = &self.all[at];
            self.going_on.keep(at, !are_in(rays.at(state.solid_depth.max(later)), cell, margin));
            let are_ahead = is_stopped(state.solid_depth) & self.going_on.lanes(self.simd, at);
            self.ahead ^= u64::from(!are_ahead.any_true()) << at;
        }
    }

    #[inline(always)]
    pub fn leave_cell(&mut self, margin: f32) {
        for at in packets_of(std::mem::take(&mut self.blended)) {
            let Packet { state, visitor, .. } = &mut self.all[at];
            state.leave_cell(margin);
            self.going_on.keep(at, visitor.wants_more());
        }
        self.open = self.going_on;
    }
}

#[inline(always)]
fn are_in<S: Simd>(points: Triple<S>, cell: IVec3, margin: f32) -> Mask<S> {
    let middle = cell.as_vec3() + 0.5;
    let [x, y, z] = each_axis!(axis => (points[axis] - middle[axis]).abs());
    x.max(y).max(z).simd_le(0.5 + margin)
}
