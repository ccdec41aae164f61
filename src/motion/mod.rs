//! Poses, and how the camera moves from one to the next.

mod curve;
mod flight;
pub(crate) mod framing;
mod path_file;
mod playback;
mod pose_spec;
pub(crate) mod pose_text;
mod private;
mod schedule;
mod take;

use glam::{DQuat, DVec3};

pub(crate) use self::flight::Flight;
pub(crate) use self::path_file::CameraPath;
pub(crate) use self::pose_spec::{PoseSpec, check_pose};
pub(crate) use self::private::{PrivateStorage, Scheme};
pub(crate) use self::take::{Take, Takes};
use crate::geom::Pose;

/// The most frames in a film.
pub const MAX_FRAMES: u32 = 1_000_000;

pub(crate) enum Motion {
    Still(Pose),
    /// Once around `center`, facing it.
    Orbit {
        start: Pose,
        center: DVec3,
    },
    /// Facing a point, if there is one, in place of the flight's own angles.
    Flight {
        flight: Flight,
        facing: Option<DVec3>,
    },
    /// As it was recorded, but for the angles that are given.
    Take {
        take: Take,
        angles: PoseSpec,
    },
}

impl Motion {
    pub fn pose(&self, frame: u32, frames: u32, eye_height: f64) -> Pose {
        match self {
            Self::Still(pose) => *pose,
            // The last frame stops one step short, so that the film loops.
            Self::Orbit { start, center } if frame > 0 => {
                let turn = DQuat::from_rotation_y(
                    std::f64::consts::TAU * f64::from(frame) / f64::from(frames),
                );
                let feet = *center + turn * (DVec3::from(start.feet) - *center);
                Pose { feet: feet.into(), ..*start }.facing(eye_height, *center)
            }
            Self::Orbit { start, center } => start.facing(eye_height, *center),
            Self::Take { take, angles } => {
                angles.turned(take.pose(progress(frame, frames)), eye_height)
            }
            Self::Flight { flight, facing } => {
                let pose = flight.pose(progress(frame, frames));
                facing.map_or(pose, |target| pose.facing(eye_height, target))
            }
        }
    }
}

/// An even turn to the right, on top of a motion.
pub(crate) struct Pan {
    pub degrees: f64,
    /// The camera goes round this point, which it keeps in view. Without one it turns on the spot.
    pub around: Option<DVec3>,
}

impl Pan {
    pub fn turned(&self, pose: Pose, frame: u32, frames: u32) -> Pose {
        // Whole turns stop one step short, so that the film loops.
        let steps = frames + u32::from(self.degrees % 360.0 == 0.0);
        let degrees = self.degrees * progress(frame, steps);
        let turn = DQuat::from_rotation_y(-degrees.to_radians());
        let moved = |center: DVec3| (center + turn * (DVec3::from(pose.feet) - center)).into();
        Pose { feet: self.around.map_or(pose.feet, moved), yaw: pose.yaw + degrees, ..pose }
    }
}

/// From 0 at the first frame to 1 at the last.
pub(crate) fn progress(frame: u32, frames: u32) -> f64 {
    f64::from(frame) / f64::from(frames.max(2) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_orbit_keeps_its_height_and_radius_and_faces_the_centre() {
        let center = DVec3::new(10.0, 60.0, -5.0);
        let orbit = Motion::Orbit { start: Pose::new([10.0, 70.0, 15.0], 0.0, 0.0), center };
        let quarter = orbit.pose(2, 8, 1.8);
        assert!(DVec3::from(quarter.feet).abs_diff_eq(DVec3::new(30.0, 70.0, -5.0), 1e-9));
        assert!(quarter.basis()[0].abs_diff_eq((center - quarter.eye(1.8)).normalize(), 1e-9));
    }
}
