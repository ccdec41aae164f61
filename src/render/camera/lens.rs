//! The game look's camera: three ways from a point of the picture to a ray.

use std::f32::consts::{PI, TAU};

use fearless_simd::prelude::*;
use glam::{UVec2, Vec2, Vec3};

use super::Eye;
use crate::geom::Pose;
use crate::render::beam::Beam;
use crate::render::frustum::Perspective;
use crate::render::lanes::{Floats, LANES, PACKET, Rays, splat};
use crate::scene::model::Onlooker;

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
pub(in crate::render) enum Viewer {
    At(Vec3),
    Along(Vec3),
}

/// Points of the picture are counted in samples, from the middle of the top left one.
pub(in crate::render) struct Lens {
    pub projection: Projection,
    pub eye: Eye,
    pub onlooker: Onlooker,
    /// Unit vectors.
    forward: Vec3,
    left: Vec3,
    up: Vec3,
    /// From one sample to the next: in blocks at one block ahead, in blocks, or in radians.
    spacing: Vec2,
    last_sample: Vec2,
    pub reach: f32,
    /// How far animated textures have run.
    pub tick: u32,
}

#[derive(Clone, Copy)]
pub(in crate::render) struct Ray {
    pub origin: Vec3,
    /// In perspective it reaches the plane one block ahead.
    pub direction: Vec3,
}

impl Viewer {
    /// The way that rays go to reach a point; not of unit length.
    pub fn toward(self, point: Vec3) -> Vec3 {
        match self {
            Self::At(eye) => point - eye,
            Self::Along(direction) => direction,
        }
    }

    /// Tells from a face's normal, and a point on it, whether rays can meet its front.
    pub fn is_facing(self) -> impl Fn(Vec3, Vec3) -> bool {
        move |normal, point| self.toward(point).dot(normal) < 0.0
    }
}

impl Lens {
    /// `size` is in samples. `fov` is in vertical degrees, or in blocks if the view is orthographic.
    pub fn new(
        pose: Pose,
        eye_height: f64,
        projection: Projection,
        fov: f64,
        size: UVec2,
        reach: f32,
    ) -> Self {
        let size = size.as_vec2();
        let spacing = match projection {
            Projection::Perspective => {
                Vec2::splat(2.0 * (fov.to_radians() / 2.0).tan() as f32 / size.y)
            }
            Projection::Orthographic => Vec2::splat(fov as f32 / size.y),
            Projection::Panorama => Vec2::new(TAU / size.x, (TAU / size.x).min(PI / size.y)),
        };
        let pitch = if projection == Projection::Panorama { 0.0 } else { pose.pitch };
        let [forward, left, up] = Pose { pitch, ..pose }.basis().map(|axis| axis.as_vec3());
        let eye = Eye::at(pose.eye(eye_height));
        let onlooker = Onlooker {
            eye: eye.origin,
            feet: eye.origin - Vec3::Y * eye_height as f32,
            angles: (projection != Projection::Panorama)
                .then(|| [pose.yaw, pose.pitch].map(|angle| (angle % 360.0).to_radians() as f32)),
        };
        Self {
            projection,
            eye,
            onlooker,
            forward,
            left,
            up,
            spacing,
            last_sample: size - 1.0,
            reach,
            tick: 0,
        }
    }

    pub fn at_tick(self, tick: u32) -> Self {
        Self { tick, ..self }
    }

    /// Counts points from the picture's top left corner, up to its bottom right one.
    pub fn counting_corners(self) -> Self {
        Self { last_sample: self.last_sample + 1.0, ..self }
    }

    /// Forward, left and up.
    pub fn basis(&self) -> [Vec3; 3] {
        [self.forward, self.left, self.up]
    }

    pub fn viewer(&self) -> Viewer {
        match self.projection {
            Projection::Orthographic => Viewer::Along(self.forward),
            _ => Viewer::At(self.eye.origin),
        }
    }

    /// How far from the eye a ray can get.
    pub fn extent(&self) -> f32 {
        match self.projection {
            Projection::Orthographic => libm::hypotf(self.reach, self.offset(Vec2::ZERO).length()),
            _ => self.reach,
        }
    }

    /// How far a ray travels to reach a point.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        match self.projection {
            Projection::Orthographic => (point - self.eye.origin).dot(self.forward),
            _ => point.distance(self.eye.origin),
        }
    }

    /// The width of a sample, in blocks, at a distance.
    pub fn footprint(&self, distance: f32) -> f32 {
        self.spacing.x * if self.projection == Projection::Orthographic { 1.0 } else { distance }
    }

    pub fn perspective(&self) -> Option<Perspective> {
        let Self { eye, forward, left, up, spacing, last_sample, .. } = *self;
        let (eye, spacing, middle) = (eye.origin, spacing.x, last_sample / 2.0);
        (self.projection == Projection::Perspective).then_some(Perspective {
            eye,
            forward,
            left,
            up,
            spacing,
            middle,
        })
    }

    /// Bounds the rays of the square of samples that starts at `corner`.
    #[inline]
    pub fn beam(&self, corner: UVec2, side: usize) -> Beam {
        let low = corner.as_vec2();
        let high = (low + (side - 1) as f32).min(self.last_sample);
        let rays =
            [low, Vec2::new(high.x, low.y), Vec2::new(low.x, high.y), high].map(|at| self.ray(at));
        let bounds = |[a, b, c, d]: [Vec3; 4], slack: f32| {
            [a.min(b).min(c.min(d)) - slack, a.max(b).max(c.max(d)) + slack]
        };
        let shortest = match self.projection {
            Projection::Perspective => {
                self.ray((self.last_sample / 2.0).clamp(low, high)).direction.length()
            }
            Projection::Orthographic | Projection::Panorama => 1.0,
        };
        // A panorama's directions lie on a sphere, which bulges between the corners.
        let bulge = match self.projection {
            Projection::Panorama => ((high - low) * self.spacing).length_squared() / 8.0,
            Projection::Perspective | Projection::Orthographic => 0.0,
        };
        Beam {
            origins: bounds(rays.map(|ray| ray.origin), 0.0),
            directions: bounds(rays.map(|ray| ray.direction), bulge),
            end: self.reach / shortest,
        }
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
        let [across, above] = [offsets(0), offsets(1)];
        let mut origin = splat(simd, self.eye.origin);
        let mut direction = splat(simd, self.forward);
        if self.projection == Projection::Panorama {
            let level = Floats::load_array(simd, by_row(above.map(libm::cosf)));
            let ahead = Floats::load_array(simd, by_column(across.map(libm::cosf))) * level;
            let aside = Floats::load_array(simd, by_column(across.map(libm::sinf))) * level;
            let above = Floats::load_array(simd, by_row(above.map(libm::sinf)));
            direction = each_axis!(axis => ahead * self.forward[axis] + aside * self.left[axis] + above * self.up[axis]);
        } else {
            let across = Floats::load_array(simd, by_column(across));
            let above = Floats::load_array(simd, by_row(above));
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

    #[inline(always)]
    pub fn ray(&self, point: Vec2) -> Ray {
        let Vec2 { x, y } = self.offset(point);
        let origin = self.eye.origin;
        let aside = self.left * x + self.up * y;
        match self.projection {
            Projection::Perspective => Ray { origin, direction: self.forward + aside },
            Projection::Orthographic => Ray { origin: origin + aside, direction: self.forward },
            Projection::Panorama => {
                let level = self.forward * libm::cosf(x) + self.left * libm::sinf(x);
                Ray { origin, direction: level * libm::cosf(y) + self.up * libm::sinf(y) }
            }
        }
    }
}
