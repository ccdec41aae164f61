//! Meets a packet's rays with one face.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::CachedFace;
use crate::render::lanes::{Floats, Ints, Mask, Rays, dot, gather};
use crate::scene::model::{MipLevel, QuadGeometry};

/// The depth of a ray that has met nothing solid.
pub(in crate::render) const NOWHERE: f32 = 1e9;

/// Of two faces in one plane the later shows, as a grass block's fringe does. This is room for some 16
/// roundings between their depths.
pub(super) const SAME_PLANE: f32 = 1.000_002;

/// How near a hit may come to a face's edge, which keeps out the texels beyond it.
const INSIDE_EDGES: [f32; 2] = [0.0005, 0.9995];

/// The stretch of each ray that lies in its present cell.
pub(super) struct Span<S: Simd> {
    pub near: Floats<S>,
    pub far: Floats<S>,
    /// How far rounding can move a point. Faces are grown by it, so that no ray slips between two.
    pub margin: f32,
}

/// Where some of a packet's rays meet a face.
pub(in crate::render) struct Hit<S: Simd> {
    pub lanes: Mask<S>,
    /// The point on the face, as in [`QuadGeometry`].
    pub s: Floats<S>,
    pub t: Floats<S>,
    /// With red in the low byte and alpha in the high one.
    pub texel: Ints<S>,
    depth: Floats<S>,
}

/// How far a packet's rays have come.
pub(super) struct RayState<S: Simd> {
    /// Of the nearest face that is not blended.
    pub solid_depth: Floats<S>,
    last_blended_depth: Floats<S>,
    /// Blended faces nearer than this were met in an earlier cell.
    counted_depth: Floats<S>,
}

/// Whether a depth that [`Walker::trace`](super::Walker::trace) returned is that of something.
#[inline(always)]
pub(in crate::render) fn is_stopped<S: Simd>(solid_depth: Floats<S>) -> Mask<S> {
    solid_depth.simd_lt(NOWHERE)
}

impl<S: Simd> RayState<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = Floats::splat(simd, 0.0);
        Self { solid_depth: zero + NOWHERE, last_blended_depth: zero - 1.0, counted_depth: zero }
    }

    #[inline(always)]
    pub fn leave_cell(&mut self, margin: f32) {
        self.counted_depth = self.last_blended_depth + 2.0 * margin;
    }

    #[inline(always)]
    pub fn end_at_origin(&mut self, lanes: Mask<S>) {
        self.solid_depth =
            lanes.select(Floats::splat(self.solid_depth.simd, -1.0), self.solid_depth);
    }

    /// Where rays cross a face's outline before anything solid.
    #[inline(always)]
    pub fn cross<Memory>(
        &self,
        face: &CachedFace<'_, Memory>,
        rays: &Rays<S>,
        lanes: Mask<S>,
        span: &Span<S>,
    ) -> Crossing<S> {
        let far = span.far.min(self.solid_depth * SAME_PLANE);
        let near = if face.is_blended { span.near.max(self.counted_depth) } else { span.near };
        let geometry = &face.surface.geometry;
        let from_corner = each_axis!(axis => rays.origin[axis] - geometry.corner[axis]);
        let depth = dot(&from_corner, -geometry.normal) / dot(&rays.direction, geometry.normal);
        let point = each_axis!(axis => from_corner[axis] + rays.direction[axis] * depth);
        let (s, t) = (dot(&point, geometry.duals[0]), dot(&point, geometry.duals[1]));
        let mut lanes = lanes & depth.simd_ge(near) & depth.simd_le(far);
        lanes &= (s - 0.5).abs().max((t - 0.5).abs()).simd_le(0.5 + span.margin);
        if geometry.trim != Vec3::Z {
            lanes &= (s * geometry.trim.x + t * geometry.trim.y).simd_ge(-geometry.trim.z);
        }
        Crossing { lanes, depth, s, t }
    }

    #[inline(always)]
    pub fn record(&mut self, hit: &Hit<S>, is_blended: bool) {
        if is_blended {
            let last = self.last_blended_depth;
            self.last_blended_depth = hit.lanes.select(hit.depth.max(last), last);
        } else {
            self.solid_depth = hit.lanes.select(hit.depth, self.solid_depth);
        }
    }
}

pub(super) struct Crossing<S: Simd> {
    pub lanes: Mask<S>,
    pub depth: Floats<S>,
    s: Floats<S>,
    t: Floats<S>,
}

impl<S: Simd> Crossing<S> {
    /// Leaves out the rays that cross at a hole in the texture; None if that leaves none. In the lanes that
    /// miss, s and t are still finite and within the face.
    #[inline(always)]
    pub fn hit<Memory>(self, face: &CachedFace<'_, Memory>) -> Option<Hit<S>> {
        let Self { mut lanes, depth, s, t } = self;
        if !lanes.any_true() {
            return None;
        }
        let [least, most] = INSIDE_EDGES;
        let zero = Floats::splat(s.simd, 0.0);
        let [s, t] = [
            lanes.select(s, zero).max(least).min(most),
            lanes.select(t, zero).max(least).min(most),
        ];
        let texel = texels(face.level, &face.surface.geometry, s, t);
        if !face.surface.material.is_opaque {
            lanes &= (texel >> 24).simd_ne(0);
        }
        lanes.any_true().then_some(Hit { lanes, s, t, texel, depth })
    }
}

#[inline(always)]
fn texels<S: Simd>(
    level: &MipLevel,
    geometry: &QuadGeometry,
    s: Floats<S>,
    t: Floats<S>,
) -> Ints<S> {
    let [start, along_s, along_t] = geometry.uv;
    let u = s * along_s.x + t * along_t.x + start.x;
    let v = s * along_s.y + t * along_t.y + start.y;
    let column = ((u - u.floor()) * level.width as f32).to_int::<Ints<S>>();
    let row = ((v - v.floor()) * level.height as f32).to_int::<Ints<S>>();
    gather(&level.texels, row * level.width as i32 + column)
}
