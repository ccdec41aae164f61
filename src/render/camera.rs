//! Where each pixel's ray starts and points.
//!
//! Rays are traced in `f32`, in a frame whose corner is a section's corner near the eye, so a
//! picture is as exact at the world's border as at its centre.

use glam::{DVec3, IVec3, Vec2, Vec3};

use super::beam::Beam;
use crate::geom::Pose;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Camera {
    pub width: u32,
    pub height: u32,
    /// The section at whose corner the tracer's frame has its zero.
    pub anchor: IVec3,
    /// From 16 to 32 on each axis, far enough from zero that rounding noise in a direction cannot
    /// carry a ray that runs along a block's edge into the next block.
    pub origin: Vec3,
    pub forward: Vec3,
    /// One pixel to the left, on the plane one block ahead.
    pub left: Vec3,
    /// One pixel up, on that plane.
    pub up: Vec3,
}

impl Camera {
    /// `fov_degrees` is vertical.
    pub fn new(pose: Pose, eye_height: f64, fov_degrees: f64, width: u32, height: u32) -> Self {
        let eye = pose.eye(eye_height);
        let anchor: IVec3 = (eye.floor().as_ivec3() >> 4) - 1;
        let spacing = 2.0 * (fov_degrees.to_radians() / 2.0).tan() / f64::from(height);
        let [forward, left, up] = pose.basis();
        Self {
            width,
            height,
            anchor,
            origin: (eye - (anchor * 16).as_dvec3()).as_vec3(),
            forward: forward.as_vec3(),
            left: (left * spacing).as_vec3(),
            up: (up * spacing).as_vec3(),
        }
    }

    /// The eye in the world's coordinates.
    pub fn eye(&self) -> DVec3 {
        (self.anchor * 16).as_dvec3() + self.origin.as_dvec3()
    }

    /// The point that the camera looks at, in pixels from the picture's top left corner.
    pub fn center(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32) / 2.0
    }

    /// The direction through a point of the picture, scaled to reach one block ahead.
    pub fn direction(&self, point: Vec2) -> Vec3 {
        let offset = self.center() - point;
        self.forward + self.left * offset.x + self.up * offset.y
    }

    /// Bounds the rays through a rectangle of the picture, each `reach` blocks long.
    pub(super) fn beam(&self, low: Vec2, high: Vec2, reach: f32) -> Beam {
        let corners = [low, Vec2::new(high.x, low.y), Vec2::new(low.x, high.y), high]
            .map(|at| self.direction(at));
        Beam {
            origins: [self.origin; 2],
            directions: [
                corners.into_iter().fold(Vec3::MAX, Vec3::min),
                corners.into_iter().fold(Vec3::MIN, Vec3::max),
            ],
            end: reach / self.direction(self.center().clamp(low, high)).length(),
        }
    }
}
