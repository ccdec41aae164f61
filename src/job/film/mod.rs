//! Films: in files, or as a moving wall of maps.

mod frames;
mod metering;
mod route;
pub(super) mod series;
mod wall;

use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use self::frames::Frames;
pub use self::wall::WallJob;
pub(super) use self::wall::{TICKS_PER_SECOND, tiles};
use super::files::capped_gif::{self, Kept};
use super::files::{FilmFormat, Reel};
use super::picture_job::Turn;
use super::session::Run;
use super::settings::plan::{Purpose, check_zoom};
use super::settings::{PictureSettings, conflicts};
use super::viewpoint::check_point;
use super::{PictureInfo, Session};
use crate::context::Context;
use crate::error::{Error, Result, check_range};
use crate::fs::check_distinct;
use crate::message::message;
use crate::motion::MAX_FRAMES;
use crate::picture::animation::{Format, Frame};
use crate::setting::Setting;

/// A GIF counts in hundredths of a second, and browsers slow down a delay of one.
const MAX_GIF_FPS: f64 = 50.0;

const MAX_HOLD_SECONDS: f64 = 600.0;

/// What makes one frame differ from the next. Without `orbit` or `path` that is a recorded flight as
/// the picture's `take`, a span as its `time` or `yaw`, several sources, or an animated one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FilmSettings {
    /// Circles this point once, facing it, from the picture's position.
    pub orbit: Option<[f64; 3]>,
    /// Flies through the F3+C lines in this file, at an even speed.
    pub path: Option<PathBuf>,
    /// The default is 6 seconds' worth; for a path, its own times or 10 blocks a second; for a
    /// take, real time; for several sources, one each. More than that repeats each source.
    pub frames: Option<u32>,
    /// Frames a second. The default is 10, or an animated source's own pace.
    pub fps: Option<f64>,
    /// A picture to lay over each frame, in its bottom right corner. It replaces the picture's own
    /// `overlay`.
    pub overlay: Option<PathBuf>,
    /// Rests on the last frame for so many more seconds.
    pub hold: Option<f64>,
}

/// Writes a film. Frames are written as they are made, so memory does not grow with its length.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FilmJob {
    /// A save or a schematic; several saves or images, or a folder of them; or an animated GIF, PNG or WebP.
    pub sources: Vec<PathBuf>,
    /// A `.gif`, a `.webp`, an `.apng`, numbered pictures such as `frames/{frame}.png`, or `-` for raw
    /// RGBA frames on standard output. An `.mp4` or a `.webm` runs `ffmpeg`, which must be installed.
    pub output: PathBuf,
    /// Repeats each pixel so many times across and down.
    pub zoom: u32,
    /// Makes only these frames, counted from 0.
    pub frame_range: Option<RangeInclusive<u32>>,
    /// The most bytes that a GIF may take. It gives up frames and then pixels, with a warning.
    pub max_size: Option<u64>,
    /// What moves, and for how long.
    pub film: FilmSettings,
    /// The pose, the look, the size and the colours.
    pub picture: PictureSettings,
}

/// What a [`FilmJob`] wrote.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FilmOutput {
    /// How it was taken, and what it lacks.
    pub picture: PictureInfo,
    /// As the job named it.
    pub output: PathBuf,
    /// One, one for each frame, or none for raw frames.
    pub files: Vec<PathBuf>,
    /// How many were made. A source that cannot be read costs its frame and a warning.
    pub frames: usize,
    /// Each frame's width and height, zoom included.
    pub size: [u32; 2],
}

fn first_of(sources: &[PathBuf]) -> Result<&PathBuf> {
    sources.first().ok_or_else(|| Error::usage(message!["a film needs a ", Setting::Source]))
}

impl FilmSettings {
    fn check(&self, picture: &PictureSettings) -> Result<()> {
        let mut given = picture.given();
        given.extend(self.orbit.map(|_| Setting::Orbit));
        given.extend(self.path.as_ref().map(|_| Setting::Path));
        conflicts::check(&given)?;
        if let Some(center) = self.orbit {
            check_point(Setting::Orbit, center)?;
        }
        if let Some(frames) = self.frames {
            check_range(Setting::Frames, frames.into(), 1.0..=MAX_FRAMES.into())?;
        }
        if let Some(seconds) = self.hold {
            check_range(Setting::Hold, seconds, 0.0..=MAX_HOLD_SECONDS)?;
        }
        self.fps.map_or(Ok(()), |fps| check_range(Setting::Fps, fps, 0.02..=240.0))
    }
}

impl FilmJob {
    /// With every other setting at its default.
    pub fn new(
        sources: impl IntoIterator<Item = impl Into<PathBuf>>,
        output: impl Into<PathBuf>,
    ) -> Self {
        Self {
            sources: sources.into_iter().map(Into::into).collect(),
            output: output.into(),
            zoom: 1,
            frame_range: None,
            max_size: None,
            film: FilmSettings::default(),
            picture: PictureSettings::default(),
        }
    }

    /// All of its files appear, or none does.
    pub fn run(&self, session: &Session, cx: &Context) -> Result<FilmOutput> {
        self.run_in(&session.begin(cx), Turn::default())
    }

    /// Refuses raw frames unless standard output is free for them.
    #[doc(hidden)]
    pub fn check_stdout(&self, is_free: bool) -> Result<()> {
        if self.output == Path::new("-") && (!is_free || io::stdout().is_terminal()) {
            let cause =
                "-o - writes raw frames to standard output; pipe it to ffmpeg, without --json";
            return Err(Error::usage(cause).about(Setting::Output));
        }
        Ok(())
    }

    pub(super) fn run_in(&self, run: &Run, turn: Turn) -> Result<FilmOutput> {
        self.film.check(&self.picture)?;
        let sources = series::expand(&self.sources, run)?;
        let format = self.format(&sources)?;
        let plan = run.plan(first_of(&sources)?, &self.picture, Purpose::Film)?;
        check_zoom(self.zoom, plan.size())?;
        let size = plan.size().map(|side| side * self.zoom);

        let mut frames = Frames::new(run, &sources, &self.film, &plan, turn)?;
        if let Some(range) = &self.frame_range {
            frames.keep_only(range.clone())?;
        }
        let (files, kept) = self.write(&mut frames, format, size, run.cx)?;
        if format == FilmFormat::Numbered && frames.skipped > 0 {
            run.cx.warn(
                "the skipped frames leave gaps in the numbers, at which ffmpeg's %04d stops; use \
                 its -pattern_type glob",
            );
        }
        Ok(FilmOutput {
            frames: kept.map_or(frames.made, |kept| kept.frames),
            picture: frames.finish(),
            output: self.output.clone(),
            files,
            size: kept.map_or(size, |kept| kept.size),
        })
    }

    fn format(&self, sources: &[PathBuf]) -> Result<FilmFormat> {
        let format = FilmFormat::of(&self.output)?;
        let extras = [&self.film.overlay, &self.picture.overlay, &self.film.path];
        let mut inputs = sources.iter().chain(extras.into_iter().flatten());
        inputs.try_for_each(|input| check_distinct(input, &self.output))?;
        let is_gif = format == FilmFormat::Animation(Format::Gif);
        if self.max_size.is_some() && !is_gif {
            return Err(Error::usage(message![Setting::MaxSize, " is for a .gif"]));
        }
        if is_gif && self.film.fps > Some(MAX_GIF_FPS) {
            return Err(Error::usage(message![
                format!("a GIF shows {MAX_GIF_FPS} frames a second at most; lower "),
                Setting::Fps,
                " or write an .mp4 or an .apng"
            ]));
        }
        Ok(format)
    }

    /// Returns the files, and what is left of a film that had to fit `max_size`.
    fn write(
        &self,
        frames: &mut Frames,
        format: FilmFormat,
        size: [u32; 2],
        cx: &Context,
    ) -> Result<(Vec<PathBuf>, Option<Kept>)> {
        let fps = frames.fps();
        if format == FilmFormat::Raw {
            cx.note(format!(
                "read these frames with: ffmpeg -f rawvideo -pix_fmt rgba -s {}x{} -r {fps} -i - \
                 -pix_fmt yuv420p film.mp4",
                size[0], size[1]
            ));
        }
        let fps = frames.is_even().then_some(fps);
        let reel = Reel { path: &self.output, format, size, fps, total: frames.length() };
        let zoomed =
            |frame: Frame| Ok(Frame { raster: frame.raster.zoomed(self.zoom, cx)?, ..frame });
        let frames = frames.map(|frame| frame.and_then(zoomed));
        let Some(max_size) = self.max_size else { return Ok((reel.write(frames, cx)?, None)) };
        let kept = capped_gif::write(&self.output, max_size, frames, cx)?;
        Ok((vec![self.output.clone()], Some(kept)))
    }
}
