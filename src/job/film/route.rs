//! Where a film's camera goes, and how long that takes.

use super::FilmSettings;
use crate::error::{Error, Result};
use crate::job::viewpoint::View;
use crate::message::message;
use crate::motion::{CameraPath, Motion, PoseSpec};
use crate::setting::Setting;
use crate::world::{DimensionId, Placement, Save};

pub(super) const DEFAULT_SECONDS: f64 = 6.0;
const DEFAULT_BLOCKS_PER_SECOND: f64 = 10.0;

/// Nearer to its centre than this, an orbit has no radius.
const MIN_RADIUS: f64 = 0.01;

/// It is settled once, from the first save, so that a timelapse stands still.
pub(super) struct Route {
    dimension: DimensionId,
    motion: Motion,
    /// The eye's height above the feet.
    pub eye: f64,
    /// Whether the blocks in its way have been warned of already.
    pub is_checked: bool,
}

impl Route {
    pub fn new(film: &FilmSettings, save: &Save, view: View) -> Result<Self> {
        let eye = view.eye;
        if let Some(file) = &film.path {
            let path = CameraPath::read(file, eye, save.context())?;
            let start = PoseSpec {
                feet: Some(path.flight.pose(0.0).feet),
                dimension: view.pose.dimension.or(path.dimension.clone()),
                ..view.pose
            };
            let dimension = start.resolve(save, eye)?.dimension;
            path.warn_of_blocks(save, &dimension, eye)?;
            let motion = Motion::Flight { flight: path.flight, facing: start.facing };
            return Ok(Self { dimension, motion, eye, is_checked: true });
        }
        let Placement { dimension, pose: start } = view.placement(save)?;
        let motion = match film.orbit {
            Some([x, _, z]) if (x - start.feet[0]).hypot(z - start.feet[2]) < MIN_RADIUS => {
                return Err(Error::usage(message![
                    Setting::Pos,
                    " is straight above or below the ",
                    Setting::Orbit,
                    " point; move it aside to give a radius"
                ]));
            }
            Some(center) => Motion::Orbit { start, center: center.into() },
            None => view.motion.unwrap_or(Motion::Still(start)),
        };
        Ok(Self { dimension, motion, eye, is_checked: false })
    }

    /// Its natural length. `None` if the camera stands still.
    pub fn seconds(&self, fps: f64) -> Option<f64> {
        match &self.motion {
            Motion::Flight { flight, .. } => Some(flight.length() / DEFAULT_BLOCKS_PER_SECOND),
            // There is a frame at each end.
            Motion::Take { take, .. } => Some(take.seconds() + 1.0 / fps),
            Motion::Orbit { .. } => Some(DEFAULT_SECONDS),
            Motion::Still(_) => None,
        }
    }

    pub fn placement(&self, frame: u32, frames: u32) -> Placement {
        Placement {
            dimension: self.dimension.clone(),
            pose: self.motion.pose(frame, frames, self.eye),
        }
    }
}
