//! What hits are good for: colours for the camera's rays, and for shadow rays how much light gets through.

use fearless_simd::prelude::*;
use glam::IVec3;

use super::Frame;
use super::shade::{VertexColors, cut_color};
use crate::render::lanes::{Floats, Mask, Triple, channel, replace, splat};
use crate::render::traverse::{CachedFace, Hit, Visitor};
use crate::scene::model::{Accessor, Owner};

/// A ray ends once it would let through less than one step of an 8-bit colour.
const LEAST_TRANSMITTANCE: f32 = 1.0 / 256.0;

/// The share of what lies further on that shows through the blended faces so far.
pub(super) struct Transmittance<S: Simd>(pub Floats<S>);

impl<S: Simd> Transmittance<S> {
    #[inline(always)]
    pub fn full(simd: S) -> Self {
        Self(Floats::splat(simd, 1.0))
    }

    /// Dims the rays by a blended face, and tells how much of that face shows.
    #[inline(always)]
    fn pass(&mut self, hit: &Hit<S>) -> Floats<S> {
        let weight =
            hit.lanes.select(self.0 * channel(hit.texel, 3), Floats::splat(self.0.simd, 0.0));
        self.0 -= weight;
        weight
    }
}

impl<S: Simd> Visitor<S> for Transmittance<S> {
    type Memory = ();

    /// Water casts no shadow, as the light beneath it is dimmed already. Nor do beams and floating text.
    #[inline(always)]
    fn ignores(face: &CachedFace<'_, ()>) -> bool {
        match face.surface.owner {
            Owner::Block(_) => false,
            Owner::Fluid(_) => face.is_blended,
            Owner::Prop(prop) => !prop.casts_shadow,
        }
    }

    #[inline(always)]
    fn hit(&mut self, hit: &Hit<S>, face: &mut CachedFace<'_, ()>, _: &mut Accessor<'_>) {
        if face.is_blended {
            self.pass(hit);
        }
    }

    #[inline(always)]
    fn buried(&mut self, _: Mask<S>, _: IVec3, _: &mut Accessor<'_>) {}

    #[inline(always)]
    fn wants_more(&self) -> Mask<S> {
        self.0.simd_gt(LEAST_TRANSMITTANCE)
    }
}

/// The light from a face: its own colour, and a share of the fog's.
#[derive(Clone, Copy)]
pub(super) struct Layer<S: Simd> {
    pub color: Triple<S>,
    pub fog: Floats<S>,
}

/// What a packet's rays have seen so far.
pub(super) struct Colors<'a, S: Simd> {
    frame: &'a Frame<'a>,
    /// The sum of the blended faces, each weighted by how much of it shows.
    pub translucent: Layer<S>,
    pub transmittance: Transmittance<S>,
    /// The nearest solid face.
    pub solid: Layer<S>,
    /// The share of that face's light that a shadow would take away.
    pub sunlit: Floats<S>,
}

impl<'a, S: Simd> Colors<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, frame: &'a Frame<'a>) -> Self {
        let zero = Floats::splat(simd, 0.0);
        let dark = Layer { color: [zero; 3], fog: zero };
        Self {
            frame,
            translucent: dark,
            transmittance: Transmittance::full(simd),
            solid: dark,
            sunlit: zero,
        }
    }
}

impl<S: Simd> Visitor<S> for Colors<'_, S> {
    /// Made on the first hit.
    type Memory = Option<VertexColors>;

    #[inline(always)]
    fn hit(
        &mut self,
        hit: &Hit<S>,
        face: &mut CachedFace<'_, Self::Memory>,
        accessor: &mut Accessor<'_>,
    ) {
        let frame = self.frame;
        let vertices =
            face.memory.get_or_insert_with(|| VertexColors::new(&face.surface, accessor, frame));
        let [a, b, c, d] = vertices.color;
        let color = each_axis!(at => interpolate(hit, [a[at], b[at], c[at], d[at]]) * channel(hit.texel, at));
        let fog = interpolate(hit, [a.w, b.w, c.w, d.w]);
        if face.is_blended {
            let weight = self.transmittance.pass(hit);
            self.translucent.color = each_axis!(c => self.translucent.color[c] + color[c] * weight);
            self.translucent.fog += fog * weight;
            return;
        }
        each_axis!(c => replace(&mut self.solid.color[c], hit.lanes, color[c]));
        replace(&mut self.solid.fog, hit.lanes, fog);
        if frame.sunlight.is_some() {
            replace(&mut self.sunlit, hit.lanes, interpolate(hit, vertices.sunlit));
        }
    }

    /// It shows a cut through the block.
    #[inline(always)]
    fn buried(&mut self, lane: Mask<S>, cell: IVec3, accessor: &mut Accessor<'_>) {
        let color = splat(self.sunlit.simd, cut_color(cell, accessor));
        self.solid.color = each_axis!(c => lane.select(color[c], self.solid.color[c]));
    }

    #[inline(always)]
    fn wants_more(&self) -> Mask<S> {
        self.transmittance.wants_more()
    }
}

/// See [`VertexColors`].
#[inline(always)]
fn interpolate<S: Simd>(hit: &Hit<S>, [a, b, c, d]: [f32; 4]) -> Floats<S> {
    hit.s * b + a + (hit.s * d + c) * hit.t
}
