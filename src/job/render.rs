//! A picture in a file.

use std::iter::once;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::live::{Host, Live};
use super::photo::Photo;
use super::picture_job::Turn;
use super::preview::magnified;
use super::session::Run;
use super::settings::plan::{Purpose, check_zoom};
use super::settings::{PictureSettings, Sky};
use super::{PictureInfo, Session, counted, exr, files};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::{check_distinct, pattern};
use crate::setting::Setting;

/// Writes a picture of a save, or an image in map colours.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RenderJob {
    /// A save, a schematic, an image or a map file.
    pub source: PathBuf,
    /// A `.png`, `.jpg`, `.webp` or `.bmp`. A PNG keeps the settings that took it. The photo look
    /// also writes an `.exr`, of linear light before exposure.
    pub output: PathBuf,
    /// Repeats each pixel so many times across and down.
    pub zoom: u32,
    /// Draws the borders between maps.
    pub grid: bool,
    /// Has a running server save first, and tell where its player is.
    pub live: Option<Live>,
    /// The pose, the look, the size and the colours.
    pub picture: PictureSettings,
}

/// What a [`RenderJob`] wrote.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RenderOutput {
    /// How it was taken, and what it lacks.
    pub picture: PictureInfo,
    /// The file. A [partial](PictureInfo::is_partial) picture has a new one, such as `view.partial.png`
    /// for `view.png`.
    pub path: PathBuf,
    /// The file's width and height, zoom included.
    pub size: [u32; 2],
}

impl RenderJob {
    /// With every other setting at its default.
    pub fn new(source: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        Self {
            source: source.into(),
            output: output.into(),
            zoom: 1,
            grid: false,
            live: None,
            picture: PictureSettings::default(),
        }
    }

    /// The file appears whole or not at all.
    pub fn run(&self, session: &Session, cx: &Context) -> Result<RenderOutput> {
        self.run_in(&session.begin(cx), Turn::default())
    }

    pub(super) fn host(&self, run: &Run) -> Result<Option<Host>> {
        self.live.as_ref().map_or(Ok(None), |live| Host::of_source(&self.source, live, run))
    }

    pub(super) fn run_in(&self, run: &Run, turn: Turn) -> Result<RenderOutput> {
        let is_exr = files::is_exr_name(&self.output);
        if is_exr {
            exr::check(self, run.cx)?;
        } else {
            files::check_still_name(&self.output)?;
        }
        let source = pattern::expand_to_one(&self.source)?;
        let sky = if let Some(Sky::Panorama(file)) = &self.picture.sky { Some(file) } else { None };
        let mut inputs = [&source].into_iter().chain(&self.picture.overlay).chain(sky);
        inputs.try_for_each(|input| check_distinct(input, &self.output))?;
        let sources = std::slice::from_ref(&source);
        let (photo, radiance) = run.caught_up(
            self.host(run)?.as_ref(),
            sources,
            &self.picture,
            turn,
            |picture, turn| {
                let mut plan = run.plan(&source, picture, Purpose::Still)?;
                check_zoom(self.zoom, plan.size())?;
                if let Some(look) = plan.camera.look.photo_mut() {
                    look.keeps_radiance = is_exr;
                }
                let mut capture = run.capture(&source, &plan, turn.viewer)?;
                let radiance = capture.radiance.take();
                Ok((Photo::develop(capture, &plan, run.cx)?, radiance))
            },
        )?;
        let Photo { raster, info } = photo;
        let raster = magnified(raster, self.zoom, self.grid, run.cx)?;
        let path = if info.is_partial { partial_name(&self.output) } else { self.output.clone() };
        let draft = match radiance {
            Some(light) => {
                files::draft_exr(&path, &light, self.picture.background.is_some(), run.cx)?
            }
            None if is_exr => {
                let cause =
                    "is a picture, and only a world's light can go into an .exr; write a .png";
                return Err(
                    Error::usage(format!("{} {cause}", source.display())).about(Setting::Output)
                );
            }
            None => files::draft_still(&path, &raster, Some(&self.record(&info)), run.cx)?,
        };
        if info.is_partial {
            draft.commit_new()?;
            run.cx.warn(format!(
                "stopped at {} for each pixel; the picture so far is {}, and {} was not written",
                counted(info.settings.paths.unwrap_or(0) as usize, "path"),
                path.display(),
                self.output.display()
            ));
        } else {
            draft.commit()?;
        }
        Ok(RenderOutput { picture: info, path, size: raster.size() })
    }

    fn record(&self, info: &PictureInfo) -> Value {
        let mut record = info.settings.record();
        if self.zoom > 1 {
            record[Setting::Zoom.name()] = self.zoom.into();
        }
        if self.grid {
            record[Setting::Grid.name()] = true.into();
        }
        record
    }
}

/// The first that is free of `view.partial.png`, `view.partial-2.png` and so on.
fn partial_name(path: &Path) -> PathBuf {
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(|number: u64| format!("partial-{number}.{ending}"));
    let mut names =
        once(format!("partial.{ending}")).chain(numbered).map(|it| path.with_extension(it));
    names.find(|name| name.symlink_metadata().is_err()).expect("there is no last number")
}
