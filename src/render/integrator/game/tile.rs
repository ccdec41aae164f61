//! Fills a patch's tiles, by whichever way of tracing suits the frame.

use fearless_simd::prelude::*;
use glam::UVec2;

use super::Frame;
use super::compose::Compositor;
use super::shade::VertexColors;
use super::visitors::Colors;
use crate::render::film::{self, Integrator, Patch, Rgba, Tile};
use crate::render::lanes::{Floats, LANES, Mask};
use crate::render::traverse::{NOWHERE, TileTracer, Traced, Walker};
use crate::scene::model::ModelWindow;

/// Draws a tile packet by packet, each starting where its beam stops.
struct WalkedTile<'t, 'a, S: Simd> {
    simd: S,
    window: &'a ModelWindow<'a>,
    frame: &'a Frame<'a>,
    walker: &'t mut Walker<'a, S, Option<VertexColors>>,
    compositor: &'t mut Compositor<'a, S>,
}

pub(super) fn draw<S: Simd>(
    simd: S,
    window: &ModelWindow<'_>,
    frame: &Frame<'_>,
    patch: &Patch<'_, '_, Rgba>,
) {
    let Frame { lens, size, extent, .. } = frame;
    let mut compositor = Compositor::new(simd, window, frame);
    if let Some(view) = frame.dense {
        let mut tracer = TileTracer::new(simd, window, lens, view, *extent);
        draw_samples(window, frame, patch, &mut |corner, tile| {
            for Traced { offset, rays, depth, visitor } in
                tracer.trace(corner, *size, || Colors::new(simd, frame))
            {
                film::place(tile, offset, compositor.pixels(rays, depth, visitor));
            }
        });
    } else {
        let walker = &mut Walker::new(simd, window, lens, lens.viewer(), *extent);
        let mut walked = WalkedTile { simd, window, frame, walker, compositor: &mut compositor };
        draw_samples(window, frame, patch, &mut |corner, tile| {
            film::draw_tile(&mut walked, corner, *size, window.context(), tile);
        });
    }
    compositor.finish();
}

/// Calls `draw` with the corner of each tile of samples, and averages them into the patch's pixels.
fn draw_samples(
    window: &ModelWindow<'_>,
    frame: &Frame<'_>,
    patch: &Patch<'_, '_, Rgba>,
    draw: &mut dyn FnMut(UVec2, &mut Tile<Rgba>),
) {
    patch.draw(|corner, tile| {
        let mut draw_fine = |offset: UVec2, fine: &mut _| {
            let corner = corner * frame.samples + offset;
            if corner.cmplt(frame.size).all() && !window.context().is_cancelled() {
                draw(corner, fine);
            }
        };
        match frame.samples as usize {
            1 => draw_fine(UVec2::ZERO, tile),
            samples if frame.has_sky => film::average(samples, tile, draw_fine),
            samples => film::average_by_alpha(samples, tile, draw_fine),
        }
    });
}

impl<S: Simd> Integrator for WalkedTile<'_, '_, S> {
    type Pixel = Rgba;

    const BACKGROUND: Option<Rgba> = None;

    #[inline]
    fn clear_depth(&self, corner: UVec2, side: usize, start: f32) -> Option<f32> {
        let lens = &self.frame.lens;
        lens.beam(corner, side).clear_depth(self.window, lens.eye.anchor, start)
    }

    #[inline(always)]
    fn packet(&mut self, corner: UVec2, clear_depth: Option<f32>) -> [Rgba; LANES] {
        let simd = self.simd;
        vectorized!(simd, {
            let rays = self.frame.lens.rays(simd, corner);
            let mut seen = Colors::new(simd, self.frame);
            let depth = match clear_depth {
                Some(start) => {
                    self.walker.trace(&rays, Mask::splat(simd, true), start..NOWHERE, &mut seen)
                }
                None => Floats::splat(simd, NOWHERE),
            };
            self.compositor.pixels(&rays, depth, &mut seen)
        })
    }
}
