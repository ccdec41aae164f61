//! The classic look's camera.

use glam::{UVec2, Vec2, Vec3};

use super::Eye;
use crate::geom::Pose;
use crate::render::beam::Beam;
use crate::render::frustum::Perspective;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pinhole {
    pub size: UVec2,
    pub(in crate::render) eye: Eye,
    pub forward: Vec3,
    /// One pixel to the left, on the plane one block ahead.
    pub left: Vec3,
    /// One pixel up, on that plane.
    pub up: Vec3,
}

impl Pinhole {
    /// `fov_degrees` is vertical.
    pub fn new(pose: Pose, eye_height: f64, fov_degrees: f64, size: UVec2) -> Self {
        let spacing = 2.0 * (fov_degrees.to_radians() / 2.0).tan() / f64::from(size.y);
        let [forward, left, up] = pose.basis();
        Self {
            size,
            eye: Eye::at(pose.eye(eye_height)),
            forward: forward.as_vec3(),
            left: (left * spacing).as_vec3(),
            up: (up * spacing).as_vec3(),
        }
    }

    /// The point that the camera looks at, in pixels from the picture's top left corner.
    pub fn center(&self) -> Vec2 {
        self.size.as_vec2() / 2.0
    }

    /// The direction through a point of the picture, scaled to reach one block ahead.
    pub fn direction(&self, point: Vec2) -> Vec3 {
        let offset = self.center() - point;
        self.forward + self.left * offset.x + self.up * offset.y
    }

    pub(in crate::render) fn perspective(&self) -> Perspective {
        let (eye, spacing, middle) = (self.eye.origin, self.left.length(), self.center());
        let [left, up] = [self.left / spacing, self.up / spacing];
        Perspective { eye, forward: self.forward, left, up, spacing, middle }
    }

    /// Bounds the rays through a rectangle of the picture, each `reach` blocks long.
    pub(in crate::render) fn beam(&self, low: Vec2, high: Vec2, reach: f32) -> Beam {
        let corners = [low, Vec2::new(high.x, low.y), Vec2::new(low.x, high.y), high]
            .map(|at| self.direction(at));
        Beam {
            origins: [self.eye.origin; 2],
            directions: [
                corners.into_iter().fold(Vec3::MAX, Vec3::min),
                corners.into_iter().fold(Vec3::MIN, Vec3::max),
            ],
            end: reach / self.direction(self.center().clamp(low, high)).length(),
        }
    }
}
