//! Draws one tile: beams find where its rays can start, packets trace them, and the sky fills in.

use fearless_simd::prelude::*;
use glam::{UVec2, Vec3};

use super::lanes::{Floats, Ints, LANES, Mask, PACKET, Rays, Triple, saturate, splat};
use super::lens::Viewer;
use super::march::Tracer;
use super::strike::{Film, Purpose};
use super::{Frame, Pixel, SHADOW_REACH};
use crate::render::tiles::{TILE, Tile, squares_of};
use crate::scene::game::Scene;

/// The side of the second, finer beam.
const SUBTILE: usize = 8;

/// A shadow ray starts this far before the face that it leaves, well clear of rounding.
const SHADOW_GAP: f32 = 0.01;

pub(super) fn draw<S: Simd>(
    simd: S,
    scene: &Scene,
    frame: &Frame,
    corner: UVec2,
    tile: &mut Tile<Pixel>,
) {
    let is_outside = |at: UVec2| at.as_vec2().cmpgt(frame.lens.last_sample).any();
    if is_outside(corner) {
        return;
    }
    let clear_depth =
        |low, side, start| frame.lens.beam(low, side).clear_depth(scene, frame.anchor, start);
    let tile_depth = clear_depth(corner, TILE, 0.0);
    let mut tracers = Tracers {
        view: Tracer::new(simd, scene, frame, frame.lens.viewer(), Purpose::Color),
        shadows: frame.sunlight.map(|(sun, _)| {
            (sun, Tracer::new(simd, scene, frame, Viewer::Along(sun), Purpose::Shadow))
        }),
    };
    for [left, top] in squares_of(TILE, SUBTILE) {
        let low = corner + UVec2::new(left as u32, top as u32);
        if is_outside(low) {
            continue;
        }
        let depth = tile_depth.and_then(|start| clear_depth(low, SUBTILE, start));
        for [x, y] in squares_of(SUBTILE, PACKET) {
            let at = low + UVec2::new(x as u32, y as u32);
            let pixels = vectorized!(simd, tracers.packet(simd, frame, at, depth));
            for (row, part) in tile[top + y..].iter_mut().zip(pixels.as_chunks::<PACKET>().0) {
                row[left + x..][..PACKET].copy_from_slice(part);
            }
        }
    }
}

struct Tracers<'a, S: Simd> {
    view: Tracer<'a, S>,
    shadows: Option<(Vec3, Tracer<'a, S>)>,
}

impl<S: Simd> Tracers<'_, S> {
    /// The rays cross only empty cells up to `clear_depth`, or all the way if that is None.
    #[inline(always)]
    fn packet(
        &mut self,
        simd: S,
        frame: &Frame,
        corner: UVec2,
        clear_depth: Option<f32>,
    ) -> [Pixel; LANES] {
        let rays = frame.lens.rays(simd, corner);
        let mut film = Film::blank(simd);
        if let Some(depth) = clear_depth {
            self.view.trace(&rays, Mask::splat(simd, true), depth, &mut film);
            if let Some((sun, tracer)) = &mut self.shadows {
                cast_shadows(simd, tracer, *sun, &rays, &mut film);
            }
        }
        pixels(develop(frame, &rays, &film))
    }
}

#[inline(always)]
fn cast_shadows<S: Simd>(
    simd: S,
    tracer: &mut Tracer<'_, S>,
    sun: Vec3,
    rays: &Rays<S>,
    film: &mut Film<S>,
) {
    let lanes = film.sunlit.simd_gt(0.0);
    if !lanes.any_true() {
        return;
    }
    let zero = Floats::splat(simd, 0.0);
    let origin = rays.at(lanes.select(film.solid_depth - SHADOW_GAP, zero));
    let toward_sun =
        Rays { origin, direction: splat(simd, sun), length: zero + 1.0, end: zero + SHADOW_REACH };
    let mut blockers = Film::blank(simd);
    tracer.trace(&toward_sun, lanes, 0.0, &mut blockers);
    let blocked = blockers.is_solid().select(zero + 1.0, -blockers.clearness + 1.0);
    let left = -(film.sunlit * blocked) + 1.0;
    film.solid.color = each_axis!(c => film.solid.color[c] * left);
}

#[inline(always)]
fn develop<S: Simd>(frame: &Frame, rays: &Rays<S>, film: &Film<S>) -> Triple<S> {
    let air = frame.sky.air(rays);
    let mut behind = each_axis!(c => film.solid.color[c] + air[c] * film.solid.fog);
    let is_solid = film.is_solid();
    if !is_solid.all_true() {
        let backdrop = frame.sky.backdrop(rays, air);
        behind = each_axis!(c => is_solid.select(behind[c], backdrop[c]));
    }
    each_axis!(c => film.veil.color[c] + air[c] * film.veil.fog + behind[c] * film.clearness)
}

#[inline(always)]
fn pixels<S: Simd>(color: Triple<S>) -> [Pixel; LANES] {
    let [r, g, b] = each_axis!(c => (saturate(color[c]) * 255.0 + 0.5).to_int::<Ints<S>>());
    (r | g << 8 | b << 16 | 255 << 24).to_array().map(i32::to_le_bytes)
}
