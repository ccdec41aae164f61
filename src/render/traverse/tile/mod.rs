//! Traces all the rays of a tile at once, where they come from one point and lie close together.
//!
//! No ray walks. The cells are taken from near to far, and each face goes to the packets that have an open ray
//! in the rectangle around it.

mod packets;

use std::ops::Range;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{IVec3, UVec2};

use self::packets::{Packet, Packets, Scope};
use super::Visitor;
use super::face_cache::FaceCache;
use super::stops::Stops;
use crate::render::beam::rounding_margin;
use crate::render::camera::Lens;
use crate::render::frustum::{Frustum, Octree, Perspective, Rect, offset_of};
use crate::render::lanes::{Floats, Rays};
use crate::scene::model::ModelWindow;

/// How far rounding can move a point on a wall, for each block from the eye.
const WALL_MARGIN: f32 = 4.0 * f32::EPSILON;

/// Serves one patch.
pub(in crate::render) struct TileTracer<'a, S: Simd, V: Visitor<S>> {
    simd: S,
    lens: &'a Lens,
    view: Perspective,
    stops: Stops<'a>,
    cache: FaceCache<'a, V::Memory>,
    packets: Packets<S, V>,
    /// How far rounding can move a point at the end of a ray.
    margin: f32,
    /// The number of the tile.
    tile: u32,
}

/// What one packet of a tile has met.
pub(in crate::render) struct Traced<'t, S: Simd, V> {
    /// From the tile's corner.
    pub offset: UVec2,
    pub rays: &'t Rays<S>,
    /// Of the solid face that each ray ends on: see [`is_stopped`](super::is_stopped).
    pub depth: Floats<S>,
    pub visitor: &'t mut V,
}

impl<'a, S: Simd, V: Visitor<S>> TileTracer<'a, S, V> {
    /// `view` is that of the lens, which must not touch an opaque block. `extent` is as for a
    /// [`Walker`](super::Walker).
    pub fn new(
        simd: S,
        window: &'a ModelWindow<'a>,
        lens: &'a Lens,
        view: Perspective,
        extent: f32,
    ) -> Self {
        Self {
            simd,
            lens,
            view,
            stops: Stops::new(window, lens.eye.anchor),
            cache: FaceCache::new(window, lens, lens.viewer()),
            packets: Packets::new(simd, lens.eye.origin),
            margin: rounding_margin(extent),
            tile: 0,
        }
    }

    /// Traces the tile at `corner`, as far as it lies in a picture of `size`. `visitor` makes each packet's.
    #[inline(never)]
    pub fn trace(
        &mut self,
        corner: UVec2,
        size: UVec2,
        visitor: impl Fn() -> V,
    ) -> impl Iterator<Item = Traced<'_, S, V>> {
        let Self { simd, lens, .. } = *self;
        self.tile += 1;
        vectorized!(simd, {
            self.packets.start(lens, corner, size - corner, visitor);
            let frustum = Frustum::new(&self.view, corner, self.margin);
            let mut tree = Octree::new(simd, &frustum, lens.eye.origin, lens.reach);
            while let Some((cell, rect, packets)) =
                tree.next_cell(simd, &frustum, &self.packets.open, &mut self.stops)
            {
                self.visit(cell, rect, packets, &frustum);
            }
        });
        let all = self.packets.all.iter_mut().enumerate();
        all.map(|(at, Packet { rays, state, visitor })| Traced {
            offset: offset_of(at),
            rays,
            depth: state.solid_depth,
            visitor,
        })
        .filter(move |traced| (corner + traced.offset).cmplt(size).all())
    }

    /// `packets` have open rays in the `rect` around the cell.
    #[inline(always)]
    fn visit(&mut self, cell: IVec3, rect: Rect, packets: u64, frustum: &Frustum) {
        let contents = self.cache.contents(cell);
        self.meet_faces(contents.first(), cell, rect, frustum);
        if contents.guests().is_empty() {
            // A prop may stick out of its cells by a hair. The rays that hit it there must end too.
            let middle = (cell.as_vec3() + 0.5 - self.view.eye).dot(self.view.forward);
            self.packets.arrive(packets, cell, middle, self.margin);
        } else {
            for guest in contents.guests() {
                self.meet_prop(guest, frustum);
            }
            self.meet_faces(contents.blended(), cell, rect, frustum);
            self.packets.arrive(packets, cell, 0.0, self.margin);
        }
        self.packets.leave_cell(self.margin);
    }

    #[inline(always)]
    fn meet_faces(
        &mut self,
        faces: Range<usize>,
        cell: IVec3,
        around_cell: Rect,
        frustum: &Frustum,
    ) {
        // A walking ray tells exactly which wall it crosses. Here a face in a wall is grown as little as can be.
        let wall_margin =
            ((cell.as_vec3() - self.view.eye).abs().element_sum() + 4.0) * WALL_MARGIN;
        for face in &mut self.cache.faces[faces] {
            let (mut rect, mut scope) =
                (frustum.around_face(self.simd, &face.surface.geometry), Scope::Inside);
            if face.is_shared {
                (rect, scope) = (rect.within(around_cell), Scope::Cut(cell));
            }
            let packets = self.packets.open.packets_in(self.simd, rect);
            if packets != 0 {
                let margin = if face.wall.is_some() { wall_margin } else { self.margin };
                self.packets.meet(packets, face, scope, margin, &mut self.cache.accessor);
            }
        }
    }

    /// A prop lies in many cells, so the whole tile meets all of it in the first where it may show.
    #[inline(always)]
    fn meet_prop(&mut self, guest: usize, frustum: &Frustum) {
        let Self { simd, lens, tile, margin, ref mut cache, ref mut packets, .. } = *self;
        let cached = &cache.guests[guest];
        if cached.placed.is_some_and(|it| cache.placed[it as usize].met_by == tile)
            || packets.open.packets_in(simd, frustum.around_box(simd, cached.guest.bounds)) == 0
        {
            return;
        }
        let number = cache.place(guest);
        let placed = &mut cache.placed[number];
        if std::mem::replace(&mut placed.met_by, tile) == tile {
            return;
        }
        let (mesh, frustum) = (placed.guest.mesh, frustum.of_mesh(&placed.placement));
        for first in (0..mesh.cluster_count()).step_by(8) {
            let boxes = &mesh.cluster_boxes()[first / 16];
            let [low, high] = each_axis!(corner => {
                each_axis!(axis => f32x8::from_slice(simd, &boxes[corner][axis][first % 16..][..8]))
            }; 0 1);
            let half = each_axis!(axis => (high[axis] - low[axis]) * 0.5);
            let mut clusters =
                frustum.around_boxes(each_axis!(axis => low[axis] + half[axis]), half);
            clusters.wanted &= (1 << (mesh.cluster_count() - first).min(8)) - 1;
            while let Some((cluster, rect)) = clusters.pop() {
                if packets.open.packets_in(simd, rect) == 0 {
                    continue;
                }
                // Most faces of a herd are too small to hold a ray, and are never put in their places.
                for quad in mesh.cluster(first + cluster).iter().filter(|it| placed.may_show(it)) {
                    let met =
                        packets.open.packets_in(simd, frustum.around_face(simd, &quad.geometry));
                    if met != 0
                        && let Some(mut face) = placed.face(quad, lens.viewer(), lens.tick)
                    {
                        packets.meet(met, &mut face, Scope::Prop, margin, &mut cache.accessor);
                    }
                }
            }
        }
    }
}
