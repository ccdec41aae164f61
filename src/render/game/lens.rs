//! The three ways from a point of the picture to a ray.

use std::f32::consts::{PI, TAU};

use fearless_simd::prelude::*;
use glam::{UVec2, Vec2, Vec3};

use super::View;
use super::lanes::{Floats, LANES, PACKET, Rays, splat};
use crate::geom::Pose;
use crate::render::beam::Beam;
use crate::render::camera::Camera;

/// An orthographic view is cut off this far to either side, to keep within the sections' keys.
const MAX_HALF_WIDTH: f32 = 4096.0;

/// How the world is laid onto the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Projection {
    /// As the game shows it.
    #[default]
    Perspective,
    /// With parallel rays, as in a plan or an isometric drawing.
    Orthographic,
    /// All the way round, level, in the equirectangular form that panorama viewers take.
    Panorama,
}

/// Where rays come from, as far as that decides which faces they can see.
#[derive(Clone, Copy)]
pub(super) enum Viewer {
    At(Vec3),
    Along(Vec3),
}

/// Points of the picture are counted in samples, from the middle of the top left one.
pub(super) struct Lens {
    projection: Projection,
    eye: Vec3,
    /// Unit vectors.
    forward: Vec3,
    left: Vec3,
    up: Vec3,
    /// From one sample to the next: in blocks at one block ahead, in blocks, or in radians.
    spacing: Vec2,
    pub last_sample: Vec2,
    pub reach: f32,
}

impl Viewer {
    /// The way that rays go to reach a point; not of unit length.
    pub fn toward(self, point: Vec3) -> Vec3 {
        match self {
            Self::At(eye) => point - eye,
            Self::Along(direction) => direction,
        }
    }
}

impl Lens {
    pub fn new(view: &View) -> (Self, Camera) {
        let pitch = if view.projection == Projection::Panorama { 0.0 } else { view.pose.pitch };
        let pose = Pose { pitch, ..view.pose };
        // The camera gives the frame and the picture's size; its own field of view plays no part.
        let camera = Camera::new(pose, view.eye_height, 90.0, view.size.x, view.size.y);
        let size = (view.size * view.samples).as_vec2();
        let spacing = match view.projection {
            Projection::Perspective => {
                Vec2::splat(2.0 * (view.fov.to_radians() / 2.0).tan() as f32 / size.y)
            }
            Projection::Orthographic => Vec2::splat(view.fov as f32 / size.y),
            Projection::Panorama => Vec2::new(TAU / size.x, (TAU / size.x).min(PI / size.y)),
        };
        let [forward, left, up] = pose.basis().map(|axis| axis.as_vec3());
        let (projection, reach) = (view.projection, view.distance as f32);
        (
            Self {
                projection,
                eye: camera.origin,
                forward,
                left,
                up,
                spacing,
                last_sample: size - 1.0,
                reach,
            },
            camera,
        )
    }

    pub fn viewer(&self) -> Viewer {
        match self.projection {
            Projection::Orthographic => Viewer::Along(self.forward),
            _ => Viewer::At(self.eye),
        }
    }

    /// How far from the eye a ray can get.
    pub fn extent(&self) -> f32 {
        match self.projection {
            Projection::Orthographic => self.reach.hypot(self.offset(Vec2::ZERO).length()),
            _ => self.reach,
        }
    }

    /// How far a ray travels to reach a point.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        match self.projection {
            Projection::Orthographic => (point - self.eye).dot(self.forward),
            _ => point.distance(self.eye),
        }
    }

    /// The width of a sample, in blocks, at a distance.
    pub fn footprint(&self, distance: f32) -> f32 {
        self.spacing.x * if self.projection == Projection::Orthographic { 1.0 } else { distance }
    }

    /// Bounds the rays of the square of samples that starts at `corner`.
    #[inline]
    pub fn beam(&self, corner: UVec2, side: usize) -> Beam {
        let low = corner.as_vec2();
        let high = (low + (side - 1) as f32).min(self.last_sample);
        let rays =
            [low, Vec2::new(high.x, low.y), Vec2::new(low.x, high.y), high].map(|at| self.ray(at));
        let bounds = |part: usize, slack: f32| {
            let [a, b, c, d] = rays.map(|ray| ray[part]);
            [a.min(b).min(c.min(d)) - slack, a.max(b).max(c.max(d)) + slack]
        };
        let (bulge, shortest) = match self.projection {
            Projection::Perspective => {
                (0.0, self.ray((self.last_sample / 2.0).clamp(low, high))[1].length())
            }
            Projection::Orthographic => (0.0, 1.0),
            Projection::Panorama => (((high - low) * self.spacing).length_squared() / 8.0, 1.0),
        };
        Beam { origins: bounds(0, 0.0), directions: bounds(1, bulge), end: self.reach / shortest }
    }

    /// The packet whose top left is `corner`. Lanes beyond the picture repeat its edge.
    #[inline(always)]
    pub fn rays<S: Simd>(&self, simd: S, corner: UVec2) -> Rays<S> {
        let offsets = |axis: usize| -> [f32; PACKET] {
            std::array::from_fn(|step| self.offset(corner.as_vec2() + step as f32)[axis])
        };
        let by_column = |values: [f32; PACKET]| -> [f32; LANES] {
            std::array::from_fn(|lane| values[lane % PACKET])
        };
        let by_row = |values: [f32; PACKET]| -> [f32; LANES] {
            std::array::from_fn(|lane| values[lane / PACKET])
        };
        let (across, above) = (offsets(0), offsets(1));
        let (mut origin, mut direction) = (splat(simd, self.eye), splat(simd, self.forward));
        if self.projection == Projection::Panorama {
            let level = Floats::load_array(simd, by_row(above.map(f32::cos)));
            let ahead = Floats::load_array(simd, by_column(across.map(f32::cos))) * level;
            let aside = Floats::load_array(simd, by_column(across.map(f32::sin))) * level;
            let above = Floats::load_array(simd, by_row(above.map(f32::sin)));
            direction = each_axis!(axis => ahead * self.forward[axis] + aside * self.left[axis] + above * self.up[axis]);
        } else {
            let (across, above) = (
                Floats::load_array(simd, by_column(across)),
                Floats::load_array(simd, by_row(above)),
            );
            let aside = each_axis!(axis => across * self.left[axis] + above * self.up[axis]);
            if self.projection == Projection::Perspective {
                direction = each_axis!(axis => direction[axis] + aside[axis]);
            } else {
                origin = each_axis!(axis => origin[axis] + aside[axis]);
            }
        }
        let [x, y, z] = direction;
        let length = (x * x + y * y + z * z).sqrt();
        Rays { origin, direction, length, end: Floats::splat(simd, self.reach) / length }
    }

    /// How far left of and above the picture's middle a point lies, in the units of `spacing`.
    #[inline(always)]
    fn offset(&self, point: Vec2) -> Vec2 {
        let offset = (self.last_sample / 2.0 - point.min(self.last_sample)) * self.spacing;
        offset.clamp(Vec2::splat(-MAX_HALF_WIDTH), Vec2::splat(MAX_HALF_WIDTH))
    }

    /// The origin and direction of one ray.
    #[inline(always)]
    fn ray(&self, point: Vec2) -> [Vec3; 2] {
        let Vec2 { x, y } = self.offset(point);
        match self.projection {
            Projection::Perspective => [self.eye, self.forward + (self.left * x + self.up * y)],
            Projection::Orthographic => [self.eye + (self.left * x + self.up * y), self.forward],
            Projection::Panorama => [
                self.eye,
                (self.forward * x.cos() + self.left * x.sin()) * y.cos() + self.up * y.sin(),
            ],
        }
    }
}
