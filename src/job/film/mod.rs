//! Films: in files, or as a moving wall of maps.

mod frames;
mod route;
mod wall;

use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use self::frames::Frames;
pub use self::wall::WallJob;
use super::files::{self, FilmFormat};
use super::picture_job::Turn;
use super::session::Run;
use super::settings::plan::{Purpose, check_zoom};
use super::settings::{PictureSettings, conflicts};
use super::viewpoint::check_point;
use super::{PictureInfo, Session};
use crate::context::Context;
use crate::error::{Error, Result, check_range};
use crate::fs::{check_distinct, pattern};
use crate::message::message;
use crate::motion::MAX_FRAMES;
use crate::picture::animation::Frame;
use crate::setting::Setting;

/// A GIF counts in hundredths of a second, and browsers slow down a delay of one.
const MAX_GIF_FPS: f64 = 50.0;

/// What makes one frame differ from the next. Without `orbit` or `path` that is a recorded flight as
/// the picture's `take`, a span as its `time`, several sources, or an animated one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FilmSettings {
    /// Circles this point once, facing it, from the picture's position.
    pub orbit: Option<[f64; 3]>,
    /// Flies through the F3+C lines in this file, at an even speed.
    pub path: Option<PathBuf>,
    /// The default is 6 seconds' worth; for a path, its own times or 10 blocks a second; for a
    /// take, real time.
    pub frames: Option<u32>,
    /// Frames a second. The default is 10, or an animated source's own pace.
    pub fps: Option<f64>,
    /// A picture to lay over each frame, in its bottom right corner.
    pub overlay: Option<PathBuf>,
}

/// Writes a film. Frames are written as they are made, so memory does not grow with its length.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FilmJob {
    /// A save or a schematic; several saves or images, one for each frame; or an animated GIF, PNG or WebP.
    pub sources: Vec<PathBuf>,
    /// A `.gif`, an `.apng`, numbered pictures such as `frames/{frame}.png`, or `-` for raw RGBA frames
    /// on standard output.
    pub output: PathBuf,
    /// Repeats each pixel so many times across and down.
    pub zoom: u32,
    /// Makes only these frames, counted from 0.
    pub frame_range: Option<RangeInclusive<u32>>,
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
        let sources = pattern::expand_all(&self.sources)?;
        let format = self.format(&sources)?;
        let plan = run.plan(first_of(&sources)?, &self.picture, Purpose::Film)?;
        check_zoom(self.zoom, plan.size())?;
        let size = plan.size().map(|side| side * self.zoom);

        let mut frames = Frames::new(run, &sources, &self.film, &plan, turn)?;
        if let Some(range) = &self.frame_range {
            frames.keep_only(range.clone())?;
        }
        let files = self.write(&mut frames, format, size, run.cx)?;
        if format == FilmFormat::Numbered && frames.skipped > 0 {
            run.cx.warn(
                "the skipped frames leave gaps in the numbers, at which ffmpeg's %04d stops; use \
                 its -pattern_type glob",
            );
        }
        Ok(FilmOutput {
            frames: frames.made,
            picture: frames.finish(),
            output: self.output.clone(),
            files,
            size,
        })
    }

    fn format(&self, sources: &[PathBuf]) -> Result<FilmFormat> {
        let format = FilmFormat::of(&self.output)?;
        let mut inputs = sources.iter().chain(&self.film.overlay).chain(&self.film.path);
        inputs.try_for_each(|input| check_distinct(input, &self.output))?;
        if format == FilmFormat::Gif && self.film.fps > Some(MAX_GIF_FPS) {
            return Err(Error::usage(message![
                format!("a GIF shows {MAX_GIF_FPS} frames a second at most; lower "),
                Setting::Fps,
                " or write an .apng"
            ]));
        }
        Ok(format)
    }

    fn write(
        &self,
        frames: &mut Frames,
        format: FilmFormat,
        [width, height]: [u32; 2],
        cx: &Context,
    ) -> Result<Vec<PathBuf>> {
        let total = frames.total;
        let fps = frames.fps();
        let zoomed =
            |frame: Frame| Ok(Frame { raster: frame.raster.zoomed(self.zoom, cx)?, ..frame });
        let mut frames = frames.map(|frame| frame.and_then(zoomed));
        match format {
            FilmFormat::Gif | FilmFormat::Apng => {
                files::write_film(&self.output, format, frames, cx)?;
                Ok(vec![self.output.clone()])
            }
            FilmFormat::Numbered => files::write_numbered(&self.output, frames, total, cx),
            FilmFormat::Raw => {
                cx.note(format!(
                    "read these frames with: ffmpeg -f rawvideo -pix_fmt rgba -s {width}x{height} \
                     -r {fps} -i - -pix_fmt yuv420p film.mp4"
                ));
                frames.try_for_each(|frame| {
                    files::write_raw(&mut io::stdout().lock(), &frame?, cx)
                })?;
                Ok(Vec::new())
            }
        }
    }
}
