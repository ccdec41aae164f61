//! A thin lens: the game look's projections, with depth of field.

use glam::{UVec2, Vec2, Vec3, Vec3A};

use super::View;
use super::sampler::{Choice, Dice};
use crate::color;
use crate::render::camera::{Lens, Projection};
use crate::render::darkroom::Optics;
use crate::render::optics::{absorption_of_water, on_circle};
use crate::render::stream::{Purpose, Ray, Tracer};
use crate::scene::model::{Accessor, FluidKind};

/// The focus is the middle distance of nine points so far apart, as a share of the picture's height. One alone
/// might hit a blade of grass.
const FOCUS_SPREAD: f32 = 0.012;
const NEAREST_FOCUS: f32 = 0.1;

pub(super) struct Camera {
    pub lens: Lens,
    aperture: f32,
    focus: f32,
    /// Of the water that the eye is in.
    absorption: Vec3A,
}

/// The ray through a pixel's top left corner, and how it changes across the pixel and down it.
pub(super) struct PixelRays {
    origin: [Vec3A; 3],
    direction: [Vec3A; 3],
}

impl Camera {
    pub fn new(
        lens: Lens,
        view: &View,
        accessor: &mut Accessor<'_>,
        tracer: &mut Tracer<'_>,
    ) -> Self {
        let eye = lens.eye.origin;
        let is_wet = lens.projection != Projection::Orthographic
            && accessor.fluid_around(eye) == Some(FluidKind::Water);
        let absorption = is_wet.then(|| {
            let tint = (accessor.air(eye).water * 255.0).to_array().map(|it| it as u8);
            absorption_of_water(color::to_linear(tint).into())
        });
        Self {
            aperture: view.aperture,
            focus: view
                .focus
                .unwrap_or_else(|| middle_distance(&lens, view.size.as_vec2(), tracer)),
            absorption: absorption.unwrap_or_default(),
            lens,
        }
    }

    /// Even a panorama's rays change nearly evenly across one pixel.
    #[inline]
    pub fn pixel(&self, at: UVec2) -> PixelRays {
        let at = at.as_vec2();
        let [corner, right, below] =
            [self.lens.ray(at), self.lens.ray(at + Vec2::X), self.lens.ray(at + Vec2::Y)];
        let changes = |corner: Vec3, right: Vec3, below: Vec3| {
            [corner.into(), (right - corner).into(), (below - corner).into()]
        };
        PixelRays {
            origin: changes(corner.origin, right.origin, below.origin),
            direction: changes(corner.direction, right.direction, below.direction),
        }
    }

    #[inline(always)]
    pub fn ray<'a>(&self, pixel: &PixelRays, dice: Dice<'_>) -> Ray<'a> {
        let Vec2 { x, y } = dice.roll(Choice::InPixel);
        let mut origin = pixel.origin[0] + pixel.origin[1] * x + pixel.origin[2] * y;
        let mut direction = pixel.direction[0] + pixel.direction[1] * x + pixel.direction[2] * y;
        if self.aperture > 0.0 {
            let ([_, left, up], random) = (self.lens.basis(), dice.roll(Choice::OnLens));
            let on_lens = on_circle(random.y) * (random.x.sqrt() * self.aperture / 2.0);
            let aside = Vec3A::from(left * on_lens.x + up * on_lens.y);
            origin += aside;
            direction -= aside / self.focus;
        }
        Ray {
            absorption: self.absorption,
            ..Ray::new(origin, direction.normalize(), self.lens.reach)
        }
    }

    /// A distance up to which all rays of a square of pixels meet nothing; `None` if they never do.
    pub fn clear_distance(&self, corner: UVec2, side: u32, accessor: &Accessor<'_>) -> Option<f32> {
        let mut beam = self.lens.beam(corner, side as usize + 1);
        let radius = self.aperture / 2.0;
        let widened = |[low, high]: [Vec3; 2], by: f32| [low - by, high + by];
        beam.origins = widened(beam.origins, radius);
        beam.directions = widened(beam.directions, radius / self.focus);
        // The rays are at least as long as the beam is deep.
        beam.same_clear_depth(accessor.window(), self.lens.eye.anchor)
    }

    /// Whether a ray that meets no block ends in the same colour as its neighbours.
    pub fn sees_sky_sharply(&self) -> bool {
        self.aperture == 0.0 && self.absorption == Vec3A::ZERO
    }

    /// How many blocks wide the patch is that a pixel sees at a distance.
    #[inline(always)]
    pub fn blur(&self, distance: f32) -> f32 {
        self.lens.footprint(distance) + self.aperture * (distance / self.focus - 1.0).abs()
    }

    pub fn optics(&self, sky: f32) -> Optics {
        let at_eye = self.lens.footprint(0.0);
        Optics {
            eye: self.lens.eye.origin.into(),
            forward: self.lens.basis()[0].into(),
            footprint: [at_eye, self.lens.footprint(1.0) - at_eye],
            aperture: self.aperture,
            focus: self.focus,
            sky,
        }
    }
}

/// It looks through windows.
fn middle_distance(lens: &Lens, size: Vec2, tracer: &mut Tracer<'_>) -> f32 {
    let mut rays: [Ray<'_>; 9] = std::array::from_fn(|at| {
        let offset = Vec2::new((at % 3) as f32, (at / 3) as f32) - 1.0;
        let ray = lens.ray(size / 2.0 + offset * size.y * FOCUS_SPREAD);
        Ray::new(ray.origin.into(), ray.direction.normalize().into(), lens.reach)
    });
    tracer.trace(&mut rays, Purpose::Light);
    rays.sort_by(|a, b| a.far.total_cmp(&b.far));
    rays[rays.len() / 2].far.max(NEAREST_FOCUS)
}
