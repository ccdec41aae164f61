//! Casts rays from what the camera sees toward the sun.

use fearless_simd::prelude::*;
use glam::{IVec3, Vec3};

use super::visitors::{Colors, Transmittance};
use super::{Frame, SHADOW_REACH};
use crate::render::beam::Beam;
use crate::render::camera::Viewer;
use crate::render::lanes::{Floats, Rays, bounds, splat};
use crate::render::traverse::{Walker, is_stopped};
use crate::scene::model::ModelWindow;

/// A shadow ray starts this far before the face that it leaves, well clear of rounding.
const GAP: f32 = 0.01;

/// The box around a packet's shadow rays is grown by so many blocks, for its neighbours to share.
const BEAM_SLACK: f32 = 2.0;

/// A wider beam, as around a packet on a skyline, is seldom clear.
const WIDEST_BEAM: f32 = 16.0;

/// Serves one patch.
pub(super) struct Shadows<'a, S: Simd> {
    window: &'a ModelWindow<'a>,
    anchor: IVec3,
    sun: Vec3,
    walker: Walker<'a, S, ()>,
    open_sky: OpenSky,
}

/// Where shadow rays have nothing more to meet. Most of their length is empty sky.
struct OpenSky {
    /// It holds for rays that start in this box.
    origins: [Vec3; 2],
    depth: f32,
}

impl<'a, S: Simd> Shadows<'a, S> {
    /// None if the frame has no shadows.
    pub fn new(simd: S, window: &'a ModelWindow<'a>, frame: &'a Frame<'a>) -> Option<Box<Self>> {
        let sun = frame.sunlight?.direction;
        Some(Box::new(Self {
            window,
            anchor: frame.lens.eye.anchor,
            sun,
            walker: Walker::new(simd, window, &frame.lens, Viewer::Along(sun), frame.extent),
            open_sky: OpenSky::UNKNOWN,
        }))
    }

    /// Dims the solid faces that lie at `depth`, where something stands between them and the sun.
    #[inline(always)]
    pub fn cast(&mut self, rays: &Rays<S>, depth: Floats<S>, seen: &mut Colors<'_, S>) {
        let lanes = seen.sunlit.simd_gt(0.0);
        if !lanes.any_true() {
            return;
        }
        let zero = Floats::splat(depth.simd, 0.0);
        let origin = rays.at(lanes.select(depth - GAP, zero));
        let origins = bounds(&origin, lanes);
        if !self.open_sky.holds_for(origins) {
            self.open_sky = self.open_sky_above(origins);
        }
        let toward_sun = Rays {
            origin,
            direction: splat(depth.simd, self.sun),
            length: zero + 1.0,
            end: zero + SHADOW_REACH,
        };
        let mut through = Transmittance::full(depth.simd);
        let stretch = 0.0..self.open_sky.depth;
        let is_blocked = is_stopped(self.walker.trace(&toward_sun, lanes, stretch, &mut through));
        let blocked = is_blocked.select(zero + 1.0, -through.0 + 1.0);
        let left = -(seen.sunlit * blocked) + 1.0;
        seen.solid.color = each_axis!(c => seen.solid.color[c] * left);
    }

    /// A beam finds it, coming back from the rays' far ends.
    #[inline(never)]
    fn open_sky_above(&self, [low, high]: [Vec3; 2]) -> OpenSky {
        let Self { window, anchor, sun, .. } = *self;
        if (high - low).max_element() >= WIDEST_BEAM {
            return OpenSky::UNKNOWN;
        }
        let origins = [low - BEAM_SLACK, high + BEAM_SLACK];
        let far_ends = origins.map(|corner| corner + sun * SHADOW_REACH);
        let back = Beam { origins: far_ends, directions: [-sun; 2], end: SHADOW_REACH };
        let clear = back.clear_depth(window, anchor, 0.0).unwrap_or(SHADOW_REACH);
        // A block to spare allows for rounding.
        OpenSky { origins, depth: SHADOW_REACH - (clear - 1.0).max(0.0) }
    }
}

impl OpenSky {
    const UNKNOWN: Self = Self { origins: [Vec3::MAX, Vec3::MIN], depth: SHADOW_REACH };

    fn holds_for(&self, [low, high]: [Vec3; 2]) -> bool {
        self.origins[0].cmple(low).all() && self.origins[1].cmpge(high).all()
    }
}
