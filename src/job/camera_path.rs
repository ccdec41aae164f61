//! A path file as a film will fly it, for a front end that shows the way first.

use std::path::Path;

use super::settings::Look;
use crate::context::Context;
use crate::error::Result;
use crate::geom::Pose;
use crate::motion::{CameraPath, progress};
use crate::setting::Setting;

/// Close enough that straight lines between the poses pass for the curve.
const POSES_A_SECOND: f64 = 30.0;
const MAX_POSES: f64 = 10_000.0;

pub struct Course {
    pub dimension: Option<String>,
    /// The file's poses, each with the second at which it is reached.
    pub keyframes: Vec<(f64, Pose)>,
    /// At even steps of time, from the first keyframe to the last.
    pub poses: Vec<Pose>,
}

pub fn read(file: &Path, cx: &Context) -> Result<Course> {
    let path = CameraPath::read(file, Look::Game.defaults().eye, cx);
    let CameraPath { poses, flight, dimension, .. } =
        path.map_err(|error| error.about(Setting::Path))?;
    let count = (flight.seconds() * POSES_A_SECOND).clamp(2.0, MAX_POSES) as u32;
    Ok(Course {
        dimension: dimension.map(|id| id.as_str().to_owned()),
        keyframes: (0..)
            .map(|number| flight.arrival(number))
            .take(poses.len())
            .zip(poses)
            .collect(),
        poses: (0..count).map(|step| flight.pose(progress(step, count))).collect(),
    })
}
