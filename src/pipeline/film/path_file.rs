//! A camera path: a text file of pasted F3+C lines.

use std::path::{Path, PathBuf};

use glam::DVec3;

use super::Flight;
use crate::error::{Error, Result};
use crate::geom::Pose;
use crate::pipeline::aim::{self, Aim};
use crate::pipeline::pose_text;
use crate::scene::classic::ClassicBaker;
use crate::scene::volume::Volume;
use crate::text_file;
use crate::version::GameVersion;
use crate::world::{DimensionId, Save};

/// How closely the flight is searched for blocks, and at most at how many points.
const PROBE_BLOCKS: f64 = 0.2;
const MAX_PROBES: f64 = 200_000.0;

pub(crate) struct CameraPath {
    file: PathBuf,
    /// The line of each pose.
    lines: Vec<usize>,
    pub flight: Flight,
    pub dimension: Option<DimensionId>,
}

impl CameraPath {
    pub fn read(file: &Path, eye_height: f64) -> Result<Self> {
        let at_line = |line: usize, error: Error| {
            Error::failure(format!("{}, line {line}: {error}", file.display()))
        };
        let (mut lines, mut aims, mut dimension) = (Vec::new(), Vec::<Aim>::new(), None);
        for (line, text) in (1..).zip(text_file::read(file)?.lines()) {
            let text =
                text.split('#').flat_map(|text| text.split("//")).next().unwrap_or("").trim();
            if text.is_empty() {
                continue;
            }
            let aim = pose_text::teleport(text).map_err(|error| at_line(line, error))?;
            if let Some(id) = &aim.dimension
                && dimension.get_or_insert(id.clone()) != id
            {
                return Err(at_line(
                    line,
                    Error::failure(format!(
                        "a path stays in one dimension, but this line is in {id}"
                    )),
                ));
            }
            lines.push(line);
            aims.push(aim);
        }
        if aims.len() < 2 {
            return Err(Error::reading(
                file,
                "a path needs two lines or more, each as F3+C copies it",
            ));
        }
        let poses: Vec<_> = (0..aims.len()).map(|at| pose_of(&aims, at, eye_height)).collect();
        poses.iter().zip(&lines).try_for_each(|(&pose, &line)| {
            aim::check_pose(pose).map_err(|error| at_line(line, error))
        })?;
        Ok(Self { file: file.to_owned(), lines, flight: Flight::through(&poses), dimension })
    }

    /// Warns once for each leg on which the eye enters a block. Water is there to be flown through.
    pub fn warn_of_blocks(
        &self,
        save: &Save,
        dimension: &DimensionId,
        eye_height: f64,
    ) -> Result<()> {
        let mut volume =
            Volume::new(save.terrain(dimension)?, ClassicBaker::new(None, GameVersion::DEFAULT));
        let probes = (self.flight.length() / PROBE_BLOCKS).ceil().min(MAX_PROBES) as u32;
        let mut warned_leg = None;
        for probe in 0..=probes {
            let (leg, pose) = self.flight.locate(f64::from(probe) / f64::from(probes));
            let eye = pose.eye(eye_height).floor();
            volume.focus(eye, 0.0);
            let block = volume.block_at(eye.as_ivec3());
            let name = block.state().short_name();
            if block.is_solid() && name != "water" && warned_leg.replace(leg) != Some(leg) {
                let (file, from, to) = (self.file.display(), self.lines[leg], self.lines[leg + 1]);
                save.report().warn(format_args!(
                    "{file}: between lines {from} and {to} the path enters a block ({name}) \
                     at {},{},{}; add a line that leads around it",
                    eye.x, eye.y, eye.z
                ));
            }
        }
        Ok(())
    }
}

/// A line without angles looks the way that the path goes.
fn pose_of(aims: &[Aim], at: usize, eye_height: f64) -> Pose {
    let feet = |at: usize| DVec3::from(aims[at.min(aims.len() - 1)].feet.unwrap_or_default());
    let aim = &aims[at];
    let pose = Pose::new(feet(at).into(), aim.yaw.unwrap_or(0.0), aim.pitch.unwrap_or(0.0));
    let ahead = || pose.eye(eye_height) + feet(at + 1) - feet(at.saturating_sub(1));
    if aim.yaw.is_some() { pose } else { pose.facing(eye_height, aim.facing.unwrap_or_else(ahead)) }
}
