//! Where each pixel's ray starts and points.
//!
//! Rays are traced in `f32`, in a frame whose corner is a section's corner near the eye, so a
//! picture is as exact at the world's border as at its centre.
//!
//! The classic look's [`Pinhole`] aims at pixels' corners, and the game look's [`Lens`] at their middles.

mod lens;
mod pinhole;

use glam::{DVec3, IVec3, Vec3};

pub use self::lens::Projection;
pub(super) use self::lens::{Lens, Viewer};
pub(crate) use self::pinhole::Pinhole;

/// The eye, and the camera's frame around it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Eye {
    /// The section at whose corner the frame has its zero.
    pub anchor: IVec3,
    /// From 16 to 32 on each axis, far enough from zero that rounding noise in a direction cannot
    /// carry a ray that runs along a block's edge into the next block.
    pub origin: Vec3,
}

impl Eye {
    pub fn at(point: DVec3) -> Self {
        let anchor: IVec3 = (point.floor().as_ivec3() >> 4) - 1;
        Self { anchor, origin: (point - (anchor * 16).as_dvec3()).as_vec3() }
    }

    pub fn in_world(self) -> DVec3 {
        (self.anchor * 16).as_dvec3() + self.origin.as_dvec3()
    }
}
