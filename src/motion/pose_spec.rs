//! A pose of which any part may be left open.

use glam::DVec3;

use crate::error::{Result, check_range};
use crate::geom::{Pose, WORLD_EDGE};
use crate::message::message;
use crate::setting::Setting;
use crate::world::{DimensionId, Placement};

/// A player can be moved a little beyond the edge before the game disconnects them.
const MAX_COORDINATE: f64 = WORLD_EDGE + 2_000_000.0;

/// The parts of a pose that were given.
#[derive(Clone, Debug, Default)]
pub(crate) struct PoseSpec {
    pub feet: Option<[f64; 3]>,
    pub yaw: Option<f64>,
    pub pitch: Option<f64>,
    pub dimension: Option<DimensionId>,
    /// A point to look at, in place of the angles.
    pub facing: Option<DVec3>,
}

impl PoseSpec {
    pub fn at(pose: Pose) -> Self {
        Self {
            feet: Some(pose.feet),
            yaw: Some(pose.yaw),
            pitch: Some(pose.pitch),
            ..Self::default()
        }
    }

    pub fn placed(placement: &Placement) -> Self {
        // Commands and mods can leave an entity looking past straight up or down.
        let pose = Pose { pitch: placement.pose.pitch.clamp(-90.0, 90.0), ..placement.pose };
        Self { dimension: Some(placement.dimension.clone()), ..Self::at(pose) }
    }

    /// A pose with the angles or the target that were given.
    pub fn turned(&self, pose: Pose, eye_height: f64) -> Pose {
        let (yaw, pitch) = (self.yaw.unwrap_or(pose.yaw), self.pitch.unwrap_or(pose.pitch));
        let pose = Pose::new(pose.feet, yaw, pitch);
        self.facing.map_or(pose, |target| pose.facing(eye_height, target))
    }
}

pub(crate) fn check_pose(pose: Pose) -> Result<()> {
    pose.feet.iter().try_for_each(|&n| {
        check_range(message!["each number of ", Setting::Pos], n, -MAX_COORDINATE..=MAX_COORDINATE)
    })?;
    check_range(Setting::Yaw, pose.yaw, -1e9..=1e9)?;
    check_range(Setting::Pitch, pose.pitch, -90.0..=90.0)
}
