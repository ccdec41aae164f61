//! A packet's pixels: what its rays hit, the shadows on that, and the sky behind.

use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;

use super::Frame;
use super::shadows::Shadows;
use super::visitors::Colors;
use crate::render::film::Rgba;
use crate::render::lanes::{Floats, Ints, LANES, Rays, Triple, saturate};
use crate::render::traverse::is_stopped;
use crate::scene::model::ModelWindow;

/// Serves one patch.
pub(super) struct Compositor<'a, S: Simd> {
    frame: &'a Frame<'a>,
    shadows: Option<Box<Shadows<'a, S>>>,
    packets: u64,
    /// For each lane, how many of its rays met a block.
    hits: Floats<S>,
}

impl<'a, S: Simd> Compositor<'a, S> {
    pub fn new(simd: S, window: &'a ModelWindow<'a>, frame: &'a Frame<'a>) -> Self {
        let shadows = Shadows::new(simd, window, frame);
        Self { frame, shadows, packets: 0, hits: Floats::splat(simd, 0.0) }
    }

    /// The rays have `seen` what lies up to the solid faces at `depth`.
    #[inline(never)]
    pub fn pixels(
        &mut self,
        rays: &Rays<S>,
        depth: Floats<S>,
        seen: &mut Colors<'_, S>,
    ) -> [Rgba; LANES] {
        vectorized!(depth.simd, {
            if let Some(shadows) = &mut self.shadows {
                shadows.cast(rays, depth, seen);
            }
            let (color, alpha) = self.colors(rays, depth, seen);
            let [r, g, b] = each_axis!(c => (saturate(color[c]) * 255.0 + 0.5).to_int::<Ints<S>>());
            let a = (alpha * 255.0 + 0.5).to_int::<Ints<S>>();
            (r | g << 8 | b << 16 | a << 24).to_array().map(i32::to_le_bytes)
        })
    }

    /// Adds its rays to the frame's counts.
    pub fn finish(self) {
        self.frame.rays.fetch_add(self.packets * LANES as u64, Relaxed);
        self.frame.hits.fetch_add(self.hits.to_array().iter().sum::<f32>() as u64, Relaxed);
    }

    /// With their opacity.
    #[inline(always)]
    fn colors(
        &mut self,
        rays: &Rays<S>,
        depth: Floats<S>,
        seen: &Colors<'_, S>,
    ) -> (Triple<S>, Floats<S>) {
        let frame = self.frame;
        let is_solid = is_stopped(depth);
        let one = Floats::splat(depth.simd, 1.0);
        let alpha = is_solid.select(one, one - seen.transmittance.0);
        self.packets += 1;
        self.hits += alpha;
        if !frame.has_sky {
            let behind = seen.transmittance.0;
            let color = each_axis!(c => seen.translucent.color[c] + seen.solid.color[c] * behind);
            return (each_axis!(c => color[c] / alpha.max(f32::MIN_POSITIVE)), alpha);
        }

        let air = frame.sky.air(rays);
        let mut behind = each_axis!(c => seen.solid.color[c] + air[c] * seen.solid.fog);
        if !is_solid.all_true() {
            let backdrop = frame.sky.backdrop(rays, air);
            behind = each_axis!(c => is_solid.select(behind[c], backdrop[c]));
        }
        let front = &seen.translucent;
        let is_over_clouds = frame.sky.is_over_clouds();
        if !is_over_clouds {
            behind = frame.sky.clouded(rays, depth, behind);
        }
        let color =
            each_axis!(c => front.color[c] + air[c] * front.fog + behind[c] * seen.transmittance.0);
        (if is_over_clouds { frame.sky.clouded(rays, depth, color) } else { color }, one)
    }
}
