//! Where a film's camera goes, and how long that takes.

use super::FilmSettings;
use crate::error::{Error, Result};
use crate::job::aim::Choice;
use crate::job::session::Run;
use crate::job::settings::camera::CameraPlan;
use crate::job::settings::plan::Plan;
use crate::job::viewpoint::View;
use crate::job::world::World;
use crate::message::message;
use crate::motion::{CameraPath, Motion, Pan, PoseSpec};
use crate::setting::Setting;
use crate::world::{DimensionId, Placement};

pub(super) const DEFAULT_SECONDS: f64 = 6.0;

/// Nearer to its centre than this, an orbit has no radius.
const MIN_RADIUS: f64 = 0.01;

/// It is settled once, from the first save, so that a timelapse stands still.
pub(super) struct Route {
    dimension: DimensionId,
    motion: Motion,
    pan: Option<Pan>,
    pub camera: CameraPlan,
    /// Whether the blocks in its way have been warned of already.
    pub is_checked: bool,
}

impl Route {
    pub fn new(
        run: &Run,
        film: &FilmSettings,
        world: &World,
        plan: &Plan,
        view: View,
        has_one_source: bool,
    ) -> Result<Self> {
        if let Some(file) = &film.path {
            let camera =
                CameraPlan { eye: view.eye, ..plan.camera.clone() }.with_subject(view.pose.facing);
            let path = CameraPath::read(file, view.eye, run.cx)?;
            let start = PoseSpec {
                feet: Some(path.flight.pose(0.0).feet),
                dimension: view.pose.dimension.or(path.dimension.clone()),
                ..view.pose
            };
            let dimension = world.resolve(&start, view.eye)?.dimension;
            path.warn_of_blocks(world.terrain(&dimension, plan.bounds)?, view.eye, run.cx)?;
            let motion = Motion::Flight { flight: path.flight, facing: start.facing };
            return Ok(Self { dimension, motion, pan: None, camera, is_checked: true });
        }
        // A framed box turns by itself, unless something else makes the film.
        let may_turn = has_one_source && plan.end_time.is_none() && plan.pan.is_none();
        let turns = may_turn || film.orbit.is_some() || plan.pan.is_some();
        let mut aim = run.aim(world, plan, &view, turns)?;
        if aim.choice == Choice::Default && film.orbit.is_none() && !may_turn {
            run.mend_default_view(world, plan, &view.pose, &mut aim)?;
        }
        let Placement { dimension, pose: start } = aim.placement;
        let motion = match (film.orbit, aim.choice) {
            (Some([x, _, z]), _) if (x - start.feet[0]).hypot(z - start.feet[2]) < MIN_RADIUS => {
                return Err(Error::usage(message![
                    Setting::Pos,
                    " is straight above or below the ",
                    Setting::Orbit,
                    " point; move it aside to give a radius"
                ]));
            }
            (Some(center), _) => Motion::Orbit { start, center: center.into() },
            (None, Choice::Framed(center)) if may_turn => Motion::Orbit { start, center },
            (None, _) => view.motion.unwrap_or(Motion::Still(start)),
        };
        let around = if let Choice::Framed(center) = aim.choice { Some(center) } else { None };
        let pan = plan.pan.map(|degrees| Pan { degrees, around });
        let camera = match (&motion, around) {
            (&Motion::Orbit { center, .. }, _) | (_, Some(center)) => {
                aim.camera.with_subject(Some(center))
            }
            _ => aim.camera,
        };
        Ok(Self { dimension, motion, pan, camera, is_checked: false })
    }

    /// Its natural length. `None` if the camera stands still.
    pub fn seconds(&self, fps: f64) -> Option<f64> {
        match &self.motion {
            Motion::Flight { flight, .. } if !flight.is_timed() => Some(flight.seconds()),
            // There is a frame at each end.
            Motion::Flight { flight, .. } => Some(flight.seconds() + 1.0 / fps),
            Motion::Take { take, .. } => Some(take.seconds() + 1.0 / fps),
            Motion::Orbit { .. } => Some(DEFAULT_SECONDS),
            Motion::Still(_) => self.pan.as_ref().map(|_| DEFAULT_SECONDS),
        }
    }

    pub fn placement(&self, frame: u32, frames: u32) -> Placement {
        let pose = self.motion.pose(frame, frames, self.camera.eye);
        let pose = self.pan.as_ref().map_or(pose, |pan| pan.turned(pose, frame, frames));
        Placement { dimension: self.dimension.clone(), pose }
    }
}
