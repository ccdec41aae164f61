//! A camera path: a text file of pasted F3+C lines.

use std::path::{Path, PathBuf};

use glam::DVec3;

use super::Flight;
use super::check_pose;
use super::pose_text;
use crate::cancel;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::fs::text_file;
use crate::geom::Pose;
use crate::world::{BlockReader, DimensionId, Terrain};

/// A film has no more frames than this either.
const MAX_POSES: usize = super::MAX_FRAMES as usize;

/// The most legs that are warned of.
const MAX_WARNINGS: usize = 20;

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
    pub fn read(file: &Path, eye_height: f64, cx: &Context) -> Result<Self> {
        let bytes = text_file::read_bytes(file)?;
        let file = file.to_owned();
        cancel::detached(cancel::size_of_text(&bytes), cx, move || {
            Self::parse(&text_file::decode(&file, &bytes)?, &file, eye_height)
        })?
    }

    /// `file` only names it in messages.
    fn parse(text: &str, file: &Path, eye_height: f64) -> Result<Self> {
        let at_line = |line: usize, error: Error| {
            error
                .within(format_args!("{}, line {line}", file.display()))
                .of_kind(ErrorKind::Failure)
        };

        let entries = || (1..).zip(text.lines().map(uncommented)).filter(|(_, it)| !it.is_empty());
        match entries().count() {
            0 | 1 => {
                let cause = "a path needs two lines or more, each as F3+C copies it";
                return Err(Error::reading(file, cause));
            }
            count if count > MAX_POSES => {
                let cause = format!("it has {count} poses, and the limit is {MAX_POSES}");
                return Err(Error::reading(file, cause));
            }
            _ => {}
        }

        let mut dimension = None;
        let mut poses = Vec::new();
        let mut looking_ahead = Vec::new();
        for (line, entry) in entries() {
            let aim = pose_text::teleport(entry).map_err(|error| at_line(line, error))?;
            if let Some(id) = &aim.dimension
                && dimension.get_or_insert_with(|| id.clone()) != id
            {
                let cause = format!("a path stays in one dimension, but this line is in {id}");
                return Err(at_line(line, Error::failure(cause)));
            }
            if aim.yaw.is_none() && aim.facing.is_none() {
                looking_ahead.push(poses.len());
            }
            let pose = aim.turned(Pose::new(aim.feet.unwrap_or_default(), 0.0, 0.0), eye_height);
            check_pose(pose).map_err(|error| at_line(line, error))?;
            poses.push(pose);
        }
        // A line without angles looks the way that the path goes.
        for at in looking_ahead {
            let feet = |at: usize| DVec3::from(poses[at.min(poses.len() - 1)].feet);
            let ahead = poses[at].eye(eye_height) + feet(at + 1) - feet(at.saturating_sub(1));
            poses[at] = poses[at].facing(eye_height, ahead);
        }
        let lines = entries().map(|(line, _)| line).collect();
        Ok(Self { file: file.to_owned(), lines, flight: Flight::through(&poses), dimension })
    }

    /// Warns once for each leg on which the eye enters a block. Water is there to be flown through.
    pub fn warn_of_blocks(&self, terrain: Terrain, eye_height: f64, cx: &Context) -> Result<()> {
        let mut blocks = BlockReader::new(terrain, cx);
        let probes = (self.flight.length() / PROBE_BLOCKS).ceil().min(MAX_PROBES) as u32;
        let mut warned_legs = Vec::new();
        for probe in 0..=probes {
            cx.check_cancelled()?;
            let (leg, pose) = self.flight.locate(f64::from(probe) / f64::from(probes));
            let eye = pose.eye(eye_height).floor();
            let block = blocks.get(eye.as_ivec3())?;
            let name = block.short_name();
            let is_solid = block.facts().is_none_or(|facts| !facts.passes_rays);
            if is_solid && name != "water" && warned_legs.last() != Some(&leg) {
                let file = self.file.display();
                let [from, to] = [self.lines[leg], self.lines[leg + 1]];
                cx.warn(format_args!(
                    "{file}: between lines {from} and {to} the path enters a block ({name}) \
                     at {},{},{}; add a line that leads around it",
                    eye.x, eye.y, eye.z
                ));
                warned_legs.push(leg);
            }
            if warned_legs.len() == MAX_WARNINGS {
                let file = self.file.display();
                cx.warn(format_args!("{file}: the rest of the path was not checked"));
                break;
            }
        }
        Ok(())
    }
}

/// A `#` after `=` or `!` is a selector's tag.
fn uncommented(line: &str) -> &str {
    let is_comment = |&at: &usize| !line[..at].ends_with(['=', '!']);
    let hash = line.match_indices('#').map(|(at, _)| at).find(is_comment);
    let code = &line[..hash.unwrap_or(line.len())];
    code.split("//").next().unwrap_or(code).trim()
}
