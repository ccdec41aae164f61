//! A packet's pixels: what its rays hit, the shadows on that, and the sky behind.

use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;
use glam::{UVec2, Vec3};

use super::shade::VertexColors;
use super::visitors::{Colors, Transmittance};
use super::{Frame, SHADOW_REACH};
use crate::render::camera::Viewer;
use crate::render::film::{self, Integrator, Rgba, Tile};
use crate::render::lanes::{Floats, Ints, LANES, Mask, Rays, Triple, saturate, splat};
use crate::render::traverse::{NOWHERE, Tracer, is_stopped};
use crate::scene::environment::Sunlight;
use crate::scene::model::ModelWindow;

/// A shadow ray starts this far before the face that it leaves, well clear of rounding.
const SHADOW_GAP: f32 = 0.01;

/// The tracers' caches are large, so they are borrowed and not moved in.
struct GameTile<'t, 'a, S: Simd> {
    simd: S,
    window: &'a ModelWindow<'a>,
    frame: &'a Frame<'a>,
    view: &'t mut Tracer<'a, S, Option<VertexColors>>,
    /// With the direction of the sun.
    shadows: Option<(Vec3, &'t mut Tracer<'a, S, ()>)>,
    packets: u64,
    /// For each lane, how many of its rays met a block.
    hits: Floats<S>,
}

pub(super) fn draw<S: Simd>(
    simd: S,
    window: &ModelWindow<'_>,
    frame: &Frame<'_>,
    corner: UVec2,
    tile: &mut Tile<Rgba>,
) {
    let Frame { lens, extent, .. } = frame;
    let view = &mut Tracer::new(simd, window, lens, lens.viewer(), *extent);
    let mut toward_sun;
    let mut shadows = None;
    if let Some(Sunlight { direction, .. }) = frame.sunlight {
        toward_sun = Tracer::new(simd, window, lens, Viewer::Along(direction), *extent);
        shadows = Some((direction, &mut toward_sun));
    }
    let mut integrator =
        GameTile { simd, window, frame, view, shadows, packets: 0, hits: Floats::splat(simd, 0.0) };
    film::draw_tile(&mut integrator, corner, frame.size, window.context(), tile);
    frame.rays.fetch_add(integrator.packets * LANES as u64, Relaxed);
    frame.hits.fetch_add(integrator.hits.to_array().iter().sum::<f32>() as u64, Relaxed);
}

impl<S: Simd> Integrator for GameTile<'_, '_, S> {
    type Pixel = Rgba;

    const BACKGROUND: Option<Rgba> = None;

    #[inline]
    fn clear_depth(&self, corner: UVec2, side: usize, start: f32) -> Option<f32> {
        let lens = &self.frame.lens;
        lens.beam(corner, side).clear_depth(self.window, lens.eye.anchor, start)
    }

    #[inline(always)]
    fn packet(&mut self, corner: UVec2, clear_depth: Option<f32>) -> [Rgba; LANES] {
        vectorized!(self.simd, {
            let (color, alpha) = self.colors(corner, clear_depth);
            pixels(color, alpha)
        })
    }
}

impl<S: Simd> GameTile<'_, '_, S> {
    /// With their opacity.
    #[inline(always)]
    fn colors(&mut self, corner: UVec2, clear_depth: Option<f32>) -> (Triple<S>, Floats<S>) {
        let Self { simd, frame, .. } = *self;
        let rays = frame.lens.rays(simd, corner);
        let mut seen = Colors::new(simd, frame);
        let mut is_solid = Mask::splat(simd, false);
        let mut depth = Floats::splat(simd, NOWHERE);
        if let Some(start) = clear_depth {
            depth = self.view.trace(&rays, Mask::splat(simd, true), start, &mut seen);
            is_solid = is_stopped(depth);
            self.cast_shadows(&rays, depth, &mut seen);
        }

        let one = Floats::splat(simd, 1.0);
        let alpha = is_solid.select(one, one - seen.transmittance.0);
        self.packets += 1;
        self.hits += alpha;
        if !frame.has_sky {
            let behind = seen.transmittance.0;
            let color = each_axis!(c => seen.translucent.color[c] + seen.solid.color[c] * behind);
            return (each_axis!(c => color[c] / alpha.max(f32::MIN_POSITIVE)), alpha);
        }

        let air = frame.sky.air(&rays);
        let mut behind = each_axis!(c => seen.solid.color[c] + air[c] * seen.solid.fog);
        if !is_solid.all_true() {
            let backdrop = frame.sky.backdrop(&rays, air);
            behind = each_axis!(c => is_solid.select(behind[c], backdrop[c]));
        }
        let front = &seen.translucent;
        let is_over_clouds = frame.sky.is_over_clouds();
        if !is_over_clouds {
            behind = frame.sky.clouded(&rays, depth, behind);
        }
        let color =
            each_axis!(c => front.color[c] + air[c] * front.fog + behind[c] * seen.transmittance.0);
        (if is_over_clouds { frame.sky.clouded(&rays, depth, color) } else { color }, one)
    }

    /// Dims the solid faces that lie at `depth`, where something stands between them and the sun.
    #[inline(always)]
    fn cast_shadows(&mut self, rays: &Rays<S>, depth: Floats<S>, seen: &mut Colors<'_, S>) {
        let Some((sun, tracer)) = &mut self.shadows else { return };
        let lanes = seen.sunlit.simd_gt(0.0);
        if !lanes.any_true() {
            return;
        }
        let zero = Floats::splat(self.simd, 0.0);
        let toward_sun = Rays {
            origin: rays.at(lanes.select(depth - SHADOW_GAP, zero)),
            direction: splat(self.simd, *sun),
            length: zero + 1.0,
            end: zero + SHADOW_REACH,
        };
        let mut through = Transmittance::full(self.simd);
        let is_blocked = is_stopped(tracer.trace(&toward_sun, lanes, 0.0, &mut through));
        let blocked = is_blocked.select(zero + 1.0, -through.0 + 1.0);
        let left = -(seen.sunlit * blocked) + 1.0;
        seen.solid.color = each_axis!(c => seen.solid.color[c] * left);
    }
}

#[inline(always)]
fn pixels<S: Simd>(color: Triple<S>, alpha: Floats<S>) -> [Rgba; LANES] {
    let [r, g, b] = each_axis!(c => (saturate(color[c]) * 255.0 + 0.5).to_int::<Ints<S>>());
    let a = (alpha * 255.0 + 0.5).to_int::<Ints<S>>();
    (r | g << 8 | b << 16 | a << 24).to_array().map(i32::to_le_bytes)
}
