//! `blockcam animate`.

mod frames;

use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use self::frames::Frames;
use super::Session;
use super::capture::Purpose;
use super::each::{Parts, Repeatable};
use super::install::InstallArgs;
use super::options::PictureArgs;
use super::options::frame::ZoomArg;
use super::outcome::{Outcome, counted};
use crate::album::TileSet;
use crate::error::{Error, Result};
use crate::export::film::{self, Format, Frame};
use crate::pipeline::check_range;
use crate::pipeline::film::MAX_FRAMES;
use crate::pipeline::pose_text::{number, point};
use crate::raster::Raster;
use crate::version::GameVersion;
use crate::world::Save;

const TICKS_PER_SECOND: f64 = 20.0;

/// A wall's function tests every frame's number at every step.
const MAX_WALL_FRAMES: u32 = 5000;

/// Make a film: an orbit, a flight, a recorded take, a timelapse of backups, or a moving wall of maps
#[derive(Args, Clone)]
#[command(group(ArgGroup::new("destination").args(["into", "output"]).required(true)))]
pub(super) struct AnimateArgs {
    /// A save; several saves, backups or images, one for each frame; or an animated GIF
    #[arg(required = true, value_name = "SOURCE")]
    source: Vec<PathBuf>,
    /// A .gif, an .apng, numbered pictures such as 'frames/{frame}.png', or - for raw RGBA frames
    #[arg(long, short, value_name = "FILE", conflicts_with_all = ["name", "dry_run"])]
    output: Option<PathBuf>,
    #[command(flatten)]
    install: InstallArgs,
    #[command(flatten)]
    zoom: ZoomArg,
    #[command(flatten)]
    film: FilmArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Film")]
struct FilmArgs {
    /// Circle this point once, facing it, starting from --pos
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["facing", "yaw", "pitch"])]
    orbit: Option<[f64; 3]>,
    /// Fly through the F3+C lines in this file, at an even speed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["orbit", "pos", "tp", "as", "each", "take", "yaw", "pitch"])]
    path: Option<PathBuf>,
    /// How many frames [default: 6 seconds' worth; for a path, 10 blocks a second; for a take, real time]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_FRAMES)))]
    frames: Option<u32>,
    /// Frames a second [default: 10, or a GIF source's own pace]
    #[arg(long, value_name = "N", value_parser = number)]
    fps: Option<f64>,
    /// Make only these frames, counted from 0 with both ends included
    #[arg(long, value_name = "FIRST..LAST", value_parser = frame_range, conflicts_with = "into")]
    frame_range: Option<RangeInclusive<u32>>,
    /// Lay this picture over each frame, in its bottom right corner
    #[arg(long, value_name = "FILE")]
    overlay: Option<PathBuf>,
}

/// `10..19`, `10-19`, `10..`, `..19` or `10`.
fn frame_range(text: &str) -> Result<RangeInclusive<u32>> {
    let (first, last) =
        text.split_once("..").or(text.split_once(['-', ':'])).unwrap_or((text, text));
    let end = |text: &str, open: u32| {
        if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() }
    };
    let range = end(first, 0).zip(end(last, u32::MAX)).map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or_else(|| Error::usage("expected the first and the last frame, as in 0..99"))
}

impl Repeatable for AnimateArgs {
    fn parts(&mut self) -> Parts<'_> {
        Parts {
            source: &self.source[0],
            pose: &mut self.picture.pose,
            outputs: self.output.iter_mut().collect(),
            name: self.install.name.as_mut(),
        }
    }

    fn run_once(self, _turn: u32, session: &mut Session) -> Result<Outcome> {
        self.film.fps.map_or(Ok(()), |fps| check_range("--fps", fps, 0.02..=240.0))?;
        match (self.install.open(session)?, &self.output) {
            (Some(save), _) => self.install_wall(&save, session),
            (None, output) => self.write(output.as_deref().unwrap_or(Path::new("")), session),
        }
    }
}

impl AnimateArgs {
    fn write(&self, output: &Path, session: &mut Session) -> Result<Outcome> {
        let format = Format::of(output)?;
        self.source
            .iter()
            .chain(&self.film.overlay)
            .try_for_each(|source| super::check_distinct(source, output))?;
        if format == Format::Gif && self.film.fps > Some(50.0) {
            return Err(Error::usage(
                "a GIF shows 50 frames a second at most; lower --fps or write an .apng",
            ));
        }
        if format == Format::Raw && (io::stdout().is_terminal() || session.prints_json) {
            return Err(Error::usage(
                "-o - writes raw frames to standard output; pipe it to ffmpeg, without --json",
            ));
        }
        let size = self.picture.size(Purpose::Film)?;
        let zoom = self.zoom.for_size(size)?;
        let [width, height] = size.map(|side| side * zoom);

        let report = session.report.clone();
        let mut frames = Frames::plan(self, Purpose::Film, session)?;
        let (total, fps) = (frames.total, frames.fps());
        let mut zoomed = frames
            .by_ref()
            .map(|frame| frame.map(|frame| Frame { raster: frame.raster.zoomed(zoom), ..frame }));
        let outcome = match format {
            Format::Gif | Format::Apng => film::write_file(output, format, zoomed)
                .map(|()| Outcome::default().file(output))?,
            Format::Numbered => film::write_numbered(output, zoomed, total)?
                .iter()
                .fold(Outcome::default(), |outcome, path| outcome.file(path)),
            Format::Raw => {
                report.note(format_args!(
                    "read these frames with: ffmpeg -f rawvideo -pix_fmt rgba -s \
                     {width}x{height} -r {fps} -i - -pix_fmt yuv420p film.mp4"
                ));
                return zoomed
                    .try_for_each(|frame| film::write_raw(&mut io::stdout().lock(), &frame?))
                    .map(|()| Outcome::default());
            }
        };
        if format == Format::Numbered && frames.skipped > 0 {
            report.warn(
                "the skipped frames leave gaps in the numbers, at which ffmpeg's %04d \
                 stops; use its -pattern_type glob",
            );
        }
        let summary = format!(
            "Wrote {} ({} of {width} x {height})",
            output.display(),
            counted(frames.made, "frame")
        );
        Ok(frames.outcome(size).and(outcome).summary(summary))
    }

    fn install_wall(&self, save: &Save, session: &mut Session) -> Result<Outcome> {
        if save.version() < GameVersion::V1_14 {
            return Err(Error::failure(format!(
                "a moving wall needs Minecraft 1.14 or later, and the save is from {}",
                save.version()
            )));
        }
        let purpose = Purpose::Wall(save.version());
        let size = self.picture.size(purpose)?;
        let mut frames = Frames::plan(self, purpose, session)?;
        if frames.total > MAX_WALL_FRAMES {
            return Err(Error::usage(format!(
                "a moving wall has {MAX_WALL_FRAMES} frames at most; lower --frames"
            )));
        }
        let ticks = (TICKS_PER_SECOND / frames.fps()).round().max(1.0);
        if (TICKS_PER_SECOND / ticks - frames.fps()).abs() > 0.01 {
            save.report().note(format_args!(
                "the game counts in ticks, so the wall shows {:.1} frames a second",
                TICKS_PER_SECOND / ticks
            ));
        }
        let mut reel = TileSet::film(ticks as u32);
        for frame in frames.by_ref() {
            if let Raster::Map(image) = frame?.raster {
                reel.push(&image)?;
            }
        }
        let installed = self.install.install(save, reel, &self.source[0], frames.record.take())?;
        Ok(frames.outcome(size).and(installed))
    }
}
