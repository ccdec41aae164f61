//! Meets a packet's rays with one face, and gathers the colour that they bring back.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::Frame;
use super::cells::Target;
use super::lanes::{Floats, Ints, Mask, Rays, Triple, channel, dot, gather, splat};
use super::paint::Paint;
use crate::scene::bake::Patch;
use crate::scene::game::Probe;

/// The depth of a ray that has met nothing solid.
const NOWHERE: f32 = 1e9;

/// A ray ends once it would let through less than this.
const LEAST_CLEARNESS: f32 = 1.0 / 256.0;

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Color,
    /// Only how much light gets through is wanted.
    Shadow,
}

/// The stretch of each ray that lies in its present cell.
pub(super) struct Span<S: Simd> {
    pub near: Floats<S>,
    pub far: Floats<S>,
    /// How far rounding can move a point. Faces are grown by it, so that no ray slips between two.
    pub margin: f32,
}

/// The light from a face: its own colour, and a share of the fog's.
#[derive(Clone, Copy)]
pub(super) struct Layer<S: Simd> {
    pub color: Triple<S>,
    pub fog: Floats<S>,
}

/// What a packet's rays have met so far.
pub(super) struct Film<S: Simd> {
    /// The sum of the translucent faces, each weighted by how much of it shows.
    pub veil: Layer<S>,
    /// The share of what lies behind them that shows through.
    pub clearness: Floats<S>,
    /// The nearest solid face.
    pub solid: Layer<S>,
    pub solid_depth: Floats<S>,
    /// The share of that face's light that a shadow would take away.
    pub sunlit: Floats<S>,
    last_veil_depth: Floats<S>,
    /// Translucent faces nearer than this were counted in an earlier cell.
    veiled_depth: Floats<S>,
}

/// Where rays cross a face.
pub(super) struct Crossing<S: Simd> {
    lanes: Mask<S>,
    depth: Floats<S>,
    s: Floats<S>,
    t: Floats<S>,
}

impl<S: Simd> Film<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = Floats::splat(simd, 0.0);
        let dark = Layer { color: [zero; 3], fog: zero };
        Self {
            veil: dark,
            clearness: zero + 1.0,
            solid: dark,
            solid_depth: zero + NOWHERE,
            sunlit: zero,
            last_veil_depth: zero - 1.0,
            veiled_depth: zero,
        }
    }

    #[inline(always)]
    pub fn is_solid(&self) -> Mask<S> {
        self.solid_depth.simd_lt(NOWHERE)
    }

    /// The rays that may yet show something further on.
    #[inline(always)]
    pub fn is_open(&self) -> Mask<S> {
        !self.is_solid() & self.clearness.simd_gt(LEAST_CLEARNESS)
    }

    #[inline(always)]
    pub fn leave_cell(&mut self, margin: f32) {
        self.veiled_depth = self.last_veil_depth + 2.0 * margin;
    }

    #[inline(always)]
    pub fn end_at_origin(&mut self, lanes: Mask<S>, color: Vec3) {
        let color = splat(self.clearness.simd, color);
        self.solid.color = each_axis!(c => lanes.select(color[c], self.solid.color[c]));
        self.solid_depth = lanes.select(Floats::splat(self.clearness.simd, -1.0), self.solid_depth);
    }

    /// Where rays meet a face before anything solid, and its texels there; None if none does.
    #[inline(always)]
    pub fn meet(
        &self,
        target: &Target<'_>,
        rays: &Rays<S>,
        lanes: Mask<S>,
        span: &Span<S>,
    ) -> Option<(Crossing<S>, Ints<S>)> {
        // Of two faces in one plane the later shows, as a grass block's fringe does.
        let far = span.far.min(self.solid_depth * 1.000_002);
        let near = if target.is_blended { span.near.max(self.veiled_depth) } else { span.near };
        let mut hit = cross(&target.surface.patch, rays, lanes, [near, far], span.margin);
        if !hit.lanes.any_true() {
            return None;
        }
        let texel = texels(target, &hit);
        if !target.surface.coat.is_opaque {
            hit.lanes &= (texel >> 24).simd_ne(0);
        }
        hit.lanes.any_true().then_some((hit, texel))
    }

    #[inline(always)]
    pub fn add_color(
        &mut self,
        target: &mut Target<'_>,
        hit: &Crossing<S>,
        texel: Ints<S>,
        probe: &mut Probe<'_>,
        frame: &Frame,
    ) {
        let paint = target.paint.get_or_insert_with(|| Paint::new(&target.surface, probe, frame));
        let [a, b, c, d] = paint.color;
        let color =
            each_axis!(at => hit.interpolate([a[at], b[at], c[at], d[at]]) * channel(texel, at));
        let fog = hit.interpolate([a.w, b.w, c.w, d.w]);
        if target.is_blended {
            let weight = self.pass_through(hit, texel);
            self.veil.color = each_axis!(c => self.veil.color[c] + color[c] * weight);
            self.veil.fog += fog * weight;
            return;
        }
        self.solid.color = each_axis!(c => hit.lanes.select(color[c], self.solid.color[c]));
        self.solid.fog = hit.lanes.select(fog, self.solid.fog);
        self.solid_depth = hit.lanes.select(hit.depth, self.solid_depth);
        if frame.sunlight.is_some() {
            self.sunlit = hit.lanes.select(hit.interpolate(paint.sunlit), self.sunlit);
        }
    }

    /// Water casts no shadow, as the light beneath it is dimmed already.
    #[inline(always)]
    pub fn add_shadow(&mut self, target: &Target<'_>, hit: &Crossing<S>, texel: Ints<S>) {
        if !target.is_blended {
            self.solid_depth = hit.lanes.select(hit.depth, self.solid_depth);
        } else if !target.surface.is_fluid {
            self.pass_through(hit, texel);
        }
    }

    /// Dims the rays by a translucent face, and tells how much of that face shows.
    #[inline(always)]
    fn pass_through(&mut self, hit: &Crossing<S>, texel: Ints<S>) -> Floats<S> {
        let weight =
            hit.lanes.select(self.clearness * channel(texel, 3), Floats::splat(texel.simd, 0.0));
        self.clearness -= weight;
        self.last_veil_depth =
            hit.lanes.select(hit.depth.max(self.last_veil_depth), self.last_veil_depth);
        weight
    }
}

impl<S: Simd> Crossing<S> {
    #[inline(always)]
    fn interpolate(&self, [a, b, c, d]: [f32; 4]) -> Floats<S> {
        self.s * b + a + (self.s * d + c) * self.t
    }
}

/// In the lanes that miss, s and t are still finite and within the face.
#[inline(always)]
fn cross<S: Simd>(
    patch: &Patch,
    rays: &Rays<S>,
    lanes: Mask<S>,
    [near, far]: [Floats<S>; 2],
    margin: f32,
) -> Crossing<S> {
    let from_corner = each_axis!(axis => rays.origin[axis] - patch.corner[axis]);
    let depth = dot(&from_corner, -patch.normal) / dot(&rays.direction, patch.normal);
    let point = each_axis!(axis => from_corner[axis] + rays.direction[axis] * depth);
    let (s, t) = (dot(&point, patch.duals[0]), dot(&point, patch.duals[1]));
    let mut lanes = lanes & depth.simd_ge(near) & depth.simd_le(far);
    lanes &= (s - 0.5).abs().simd_le(0.5 + margin) & (t - 0.5).abs().simd_le(0.5 + margin);
    if patch.trim != Vec3::Z {
        lanes &= (s * patch.trim.x + t * patch.trim.y).simd_ge(-patch.trim.z);
    }
    // Keeping off the very edge keeps out the texels beyond it.
    let middle = Floats::splat(s.simd, 0.5);
    let (s, t) = (lanes.select(s, middle), lanes.select(t, middle));
    Crossing { lanes, depth, s: s.max(0.0005).min(0.9995), t: t.max(0.0005).min(0.9995) }
}

#[inline(always)]
fn texels<S: Simd>(target: &Target<'_>, hit: &Crossing<S>) -> Ints<S> {
    let (level, [start, along_s, along_t]) = (target.level, target.surface.patch.uv);
    let u = hit.s * along_s.x + hit.t * along_t.x + start.x;
    let v = hit.s * along_s.y + hit.t * along_t.y + start.y;
    let column = ((u - u.floor()) * level.width as f32).to_int::<Ints<S>>();
    let row = ((v - v.floor()) * level.height as f32).to_int::<Ints<S>>();
    gather(&level.texels, row * level.width as i32 + column)
}
