//! Stands a camera so that a box just fills its picture.

use glam::{DVec2, DVec3};

use crate::geom::{BlockBox, Pose};

/// The share of the picture's height or width that the box takes.
const FILL: f64 = 0.92;

/// A box is seen from so many sides to find a frame that holds it all the way round.
const TURNS: u32 = 24;

#[derive(Clone, Copy)]
pub(crate) enum Optics {
    /// With its vertical field of view, in degrees.
    Perspective(f64),
    Orthographic,
}

pub(crate) struct Framed {
    pub center: DVec3,
    pub eye: DVec3,
    /// From the eye to beyond the box.
    pub depth: f64,
    /// The height in blocks that an orthographic view needs.
    pub height: f64,
}

/// `aspect` is the picture's width over its height. With `all_round`, the box stays within the picture
/// while the camera circles it.
pub(crate) fn frame_box(
    bounds: BlockBox,
    yaw: f64,
    pitch: f64,
    optics: Optics,
    aspect: f64,
    all_round: bool,
) -> Framed {
    let half = (bounds.max - bounds.min + 1).as_dvec3() / 2.0;
    let center = bounds.min.as_dvec3() + half;
    let sign = |corner: u32, bit: u32| if corner >> bit & 1 == 0 { -1.0 } else { 1.0 };
    let mut standoff = half.length() + 1.0;
    let mut half_height = 0.0_f64;
    for turn in 0..if all_round { TURNS } else { 1 } {
        let [forward, left, up] =
            Pose::new([0.0; 3], yaw + f64::from(turn * 360 / TURNS), pitch).basis();
        for corner in (0..8).map(|at| half * DVec3::new(sign(at, 0), sign(at, 1), sign(at, 2))) {
            let needed =
                DVec2::new(corner.dot(left) / aspect, corner.dot(up)).abs().max_element() / FILL;
            half_height = half_height.max(needed);
            if let Optics::Perspective(fov) = optics {
                standoff =
                    standoff.max(needed / (fov.to_radians() / 2.0).tan() - corner.dot(forward));
            }
        }
    }
    let forward = Pose::new([0.0; 3], yaw, pitch).basis()[0];
    Framed {
        center,
        eye: center - forward * standoff,
        depth: standoff + half.length() + 1.0,
        height: 2.0 * half_height,
    }
}
