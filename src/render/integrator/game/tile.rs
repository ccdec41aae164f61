//! A packet's pixels: what its rays hit, the shadows on that, and the sky behind.

use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;
use glam::{IVec3, UVec2, Vec3};

use super::shade::VertexColors;
use super::visitors::{Colors, Transmittance};
use super::{Frame, SHADOW_REACH};
use crate::render::beam::Beam;
use crate::render::camera::Viewer;
use crate::render::film::{self, Integrator, Patch, Rgba, TILE, Tile};
use crate::render::lanes::{Floats, Ints, LANES, Mask, Rays, Triple, bounds, saturate, splat};
use crate::render::traverse::{NOWHERE, Tracer, is_stopped};
use crate::scene::environment::Sunlight;
use crate::scene::model::ModelWindow;

/// A shadow ray starts this far before the face that it leaves, well clear of rounding.
const SHADOW_GAP: f32 = 0.01;

/// A tile's beam starts at the first of these depths from which it gets so far. They bear on speed alone.
const BEAM_STARTS: [f32; 4] = [0.0, 1.0, 2.0, 4.0];
const LEAST_OPENING: f32 = 3.0;

/// The box around a packet's shadow rays is grown by so many blocks, for its neighbours to share.
const SHADOW_BEAM_SLACK: f32 = 2.0;

/// The tracers' caches are large, so they are borrowed and not moved in.
struct GameTile<'t, 'a, S: Simd> {
    simd: S,
    window: &'a ModelWindow<'a>,
    frame: &'a Frame<'a>,
    view: &'t mut Tracer<'a, S, Option<VertexColors>>,
    /// With the direction of the sun.
    shadows: Option<(Vec3, &'t mut Tracer<'a, S, ()>)>,
    /// Where the beams of the present tile start. Rays walk by themselves up to there.
    beam_start: f32,
    open_sky: OpenSky,
    packets: u64,
    /// For each lane, how many of its rays met a block.
    hits: Floats<S>,
}

/// Where shadow rays have nothing more to meet. Most of their length is empty sky.
struct OpenSky {
    /// It holds for rays that start in this box.
    origins: [Vec3; 2],
    depth: f32,
}

impl OpenSky {
    const UNKNOWN: Self = Self { origins: [Vec3::MAX, Vec3::MIN], depth: SHADOW_REACH };

    fn holds_for(&self, [low, high]: [Vec3; 2]) -> bool {
        self.origins[0].cmple(low).all() && self.origins[1].cmpge(high).all()
    }

    /// A beam finds it, coming back from the rays' far ends.
    #[inline(never)]
    fn above([low, high]: [Vec3; 2], sun: Vec3, window: &ModelWindow<'_>, anchor: IVec3) -> Self {
        let origins = [low - SHADOW_BEAM_SLACK, high + SHADOW_BEAM_SLACK];
        let far_ends = origins.map(|corner| corner + sun * SHADOW_REACH);
        let back = Beam { origins: far_ends, directions: [-sun; 2], end: SHADOW_REACH };
        let is_narrow = (high - low).max_element() < 16.0;
        let clear =
            is_narrow.then(|| back.clear_depth(window, anchor, 0.0).unwrap_or(SHADOW_REACH));
        // A block to spare allows for rounding.
        clear.map_or(Self::UNKNOWN, |clear| Self {
            origins,
            depth: SHADOW_REACH - (clear - 1.0).max(0.0),
        })
    }
}

pub(super) fn draw<S: Simd>(
    simd: S,
    window: &ModelWindow<'_>,
    frame: &Frame<'_>,
    patch: &Patch<'_, '_, Rgba>,
) {
    let Frame { lens, extent, samples, .. } = frame;
    let view = &mut Tracer::new(simd, window, lens, lens.viewer(), *extent);
    let mut toward_sun;
    let mut shadows = None;
    if let Some(Sunlight { direction, .. }) = frame.sunlight {
        toward_sun = Tracer::new(simd, window, lens, Viewer::Along(direction), *extent);
        shadows = Some((direction, &mut toward_sun));
    }
    let mut integrator = GameTile {
        simd,
        window,
        frame,
        view,
        shadows,
        beam_start: 0.0,
        open_sky: OpenSky::UNKNOWN,
        packets: 0,
        hits: Floats::splat(simd, 0.0),
    };
    patch.draw(|corner, tile| {
        let mut draw_fine = |offset, fine: &mut _| integrator.draw(corner * samples + offset, fine);
        match *samples as usize {
            1 => draw_fine(UVec2::ZERO, tile),
            samples if frame.has_sky => film::average(samples, tile, draw_fine),
            samples => film::average_by_alpha(samples, tile, draw_fine),
        }
    });
    frame.rays.fetch_add(integrator.packets * LANES as u64, Relaxed);
    frame.hits.fetch_add(integrator.hits.to_array().iter().sum::<f32>() as u64, Relaxed);
}

impl<S: Simd> Integrator for GameTile<'_, '_, S> {
    type Pixel = Rgba;

    const BACKGROUND: Option<Rgba> = None;

    #[inline]
    fn clear_depth(&self, corner: UVec2, side: usize, start: f32) -> Option<f32> {
        let lens = &self.frame.lens;
        lens.beam(corner, side).clear_depth(
            self.window,
            lens.eye.anchor,
            start.max(self.beam_start),
        )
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
    #[inline(never)]
    fn draw(&mut self, corner: UVec2, tile: &mut Tile<Rgba>) {
        let (size, cx) = (self.frame.size, self.window.context());
        if corner.cmplt(size).all() && !cx.is_cancelled() {
            self.beam_start = self.first_opening(corner);
            film::draw_tile(self, corner, size, cx, tile);
        }
    }

    /// A window, a plant or an entity right before the eye would stop a tile's beam before it was of any use.
    fn first_opening(&self, corner: UVec2) -> f32 {
        let (lens, beam) = (&self.frame.lens, self.frame.lens.beam(corner, TILE));
        let is_open = |&start: &f32| {
            let near = Beam { end: beam.end.min(start + LEAST_OPENING), ..beam };
            near.clear_depth(self.window, lens.eye.anchor, start).is_none()
        };
        BEAM_STARTS.into_iter().find(is_open).unwrap_or(0.0)
    }

    /// With their opacity.
    #[inline(always)]
    fn colors(&mut self, corner: UVec2, clear_depth: Option<f32>) -> (Triple<S>, Floats<S>) {
        let Self { simd, frame, .. } = *self;
        let rays = frame.lens.rays(simd, corner);
        let mut seen = Colors::new(simd, frame);
        let mut is_solid = Mask::splat(simd, false);
        let mut depth = Floats::splat(simd, NOWHERE);
        if clear_depth.is_some() || self.beam_start > 0.0 {
            let clear = self.beam_start..clear_depth.unwrap_or(NOWHERE);
            depth = self.view.trace(&rays, Mask::splat(simd, true), clear, &mut seen);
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
        let origin = rays.at(lanes.select(depth - SHADOW_GAP, zero));
        let origins = bounds(&origin, lanes);
        if !self.open_sky.holds_for(origins) {
            self.open_sky = OpenSky::above(origins, *sun, self.window, self.frame.lens.eye.anchor);
        }
        let toward_sun = Rays {
            origin,
            direction: splat(self.simd, *sun),
            length: zero + 1.0,
            end: zero + SHADOW_REACH,
        };
        let mut through = Transmittance::full(self.simd);
        let clear = self.open_sky.depth..NOWHERE;
        let is_blocked = is_stopped(tracer.trace(&toward_sun, lanes, clear, &mut through));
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
