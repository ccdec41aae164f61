//! A camera path: a text file of pasted F3+C lines, which may each start with a time.

use std::path::{Path, PathBuf};

use glam::DVec3;

use super::Flight;
use super::check_pose;
use super::pose_text;
use crate::cancel;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result, check_range};
use crate::fs::text_file;
use crate::geom::Pose;
use crate::world::{BlockReader, DimensionId, Terrain};

/// The newest version of the file's format, which a line `format = N` may state.
const FORMAT: &str = "1";

/// A day, which is longer than any film.
const MAX_SECONDS: f64 = 86_400.0;

/// From one pose to the next.
const LEAST_SECONDS: f64 = 1e-4;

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
    pub poses: Vec<Pose>,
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

        let filled = || (1..).zip(text.lines().map(uncommented)).filter(|(_, it)| !it.is_empty());
        let is_unknown =
            |(_, entry): &(_, &str)| stated_format(entry).is_some_and(|it| it != FORMAT);
        if let Some((line, _)) = filled().find(is_unknown) {
            let cause = format!("this blockcam reads format {FORMAT} only; upgrade it");
            return Err(at_line(line, Error::failure(cause)));
        }
        let entries = || filled().filter(|(_, entry)| stated_format(entry).is_none());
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
        let mut times = Vec::new();
        for (line, entry) in entries() {
            let (time, entry) = without_time(entry);
            check_time(time, &times, poses.len()).map_err(|error| at_line(line, error))?;
            times.extend(time);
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
        let mut flight = Flight::through(&poses);
        if let Some(start) = times.first() {
            flight = flight.timed(times.iter().map(|time| time - start).collect());
        }
        Ok(Self { file: file.to_owned(), lines, poses, flight, dimension })
    }

    /// Warns once for each leg on which the eye enters a block. Water is there to be flown through.
    pub fn warn_of_blocks(&self, terrain: Terrain, eye_height: f64, cx: &Context) -> Result<()> {
        let mut blocks = BlockReader::new(terrain, cx);
        let probes = (self.flight.length() / PROBE_BLOCKS).ceil().min(MAX_PROBES) as u32;
        let mut warned_legs = Vec::new();
        for probe in 0..=probes {
            cx.check_cancelled()?;
            let share = f64::from(probe) / f64::from(probes);
            let (leg, pose) = self.flight.locate(share * self.flight.length());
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

fn stated_format(entry: &str) -> Option<&str> {
    Some(entry.strip_prefix("format")?.trim_start().strip_prefix('=')?.trim())
}

/// Takes a time such as `2.5s` off the front.
fn without_time(entry: &str) -> (Option<f64>, &str) {
    let split = entry.split_once(char::is_whitespace).and_then(|(word, rest)| {
        Some((Some(word.strip_suffix('s')?.parse().ok()?), rest.trim_start()))
    });
    split.unwrap_or((None, entry))
}

/// `earlier` has the times of the `poses` that came before.
fn check_time(time: Option<f64>, earlier: &[f64], poses: usize) -> Result<()> {
    if poses > 0 && time.is_some() == earlier.is_empty() {
        return Err(Error::failure("give every line a time, such as 2.5s, or none"));
    }
    let Some(time) = time else { return Ok(()) };
    check_range("a time in seconds", time, 0.0..=MAX_SECONDS)?;
    match earlier.last() {
        Some(last) if time < last + LEAST_SECONDS => {
            Err(Error::failure(format!("{time}s is not after the line before, at {last}s")))
        }
        _ => Ok(()),
    }
}

/// A `#` after `=` or `!` is a selector's tag.
fn uncommented(line: &str) -> &str {
    let is_comment = |&at: &usize| !line[..at].ends_with(['=', '!']);
    let hash = line.match_indices('#').map(|(at, _)| at).find(is_comment);
    let code = &line[..hash.unwrap_or(line.len())];
    code.split("//").next().unwrap_or(code).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<CameraPath> {
        CameraPath::parse(text, Path::new("path.txt"), 1.62)
    }

    #[test]
    fn a_timed_path_reaches_each_pose_on_time() {
        let path = parse("format = 1\n1s 0 70 0 0 0\n2s 40 70 0 0 0\n5s /tp @s 50.0 70 0.0 0 0");
        let flight = path.unwrap().flight;
        assert_eq!(flight.seconds(), 4.0);
        assert!((flight.pose(0.25).feet[0] - 40.0).abs() < 1e-6);
        assert!((flight.pose(1.0).feet[0] - 50.0).abs() < 1e-6);
    }

    #[test]
    fn faulty_times_and_formats_name_their_line() {
        for (text, cause) in [
            ("0s 0 0 0\n1 0 0", "line 2: give every line a time"),
            ("0 0 0\n1s 1 0 0", "line 2: give every line a time"),
            ("2s 0 0 0\n2s 1 0 0", "line 2: 2s is not after"),
            ("0s 0 0 0\nNaNs 1 0 0", "line 2: a time in seconds must be"),
            ("format = 2\n0 0 0\n1 0 0", "line 1: this blockcam reads format 1"),
        ] {
            let error = parse(text).err().unwrap().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
