//! A picture in a file.

use std::path::PathBuf;

use super::live::{Host, Live};
use super::photo::Photo;
use super::picture_job::Turn;
use super::preview::magnified;
use super::session::Run;
use super::settings::PictureSettings;
use super::settings::plan::{Purpose, check_zoom};
use super::{PictureInfo, Session, files};
use crate::context::Context;
use crate::error::Result;
use crate::fs::{check_distinct, pattern};
use crate::setting::Setting;

/// Writes a picture of a save, or an image in map colours.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RenderJob {
    /// A save, a schematic, an image or a map file.
    pub source: PathBuf,
    /// A `.png`, `.jpg`, `.webp` or `.bmp`. A PNG keeps the settings that took it.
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
    /// The file.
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
        files::check_still_name(&self.output)?;
        let source = pattern::expand_to_one(&self.source)?;
        let mut inputs = [&source].into_iter().chain(&self.picture.overlay);
        inputs.try_for_each(|input| check_distinct(input, &self.output))?;
        let sources = std::slice::from_ref(&source);
        let photo = run.caught_up(
            self.host(run)?.as_ref(),
            sources,
            &self.picture,
            turn,
            |picture, turn| {
                let plan = run.plan(&source, picture, Purpose::Still)?;
                check_zoom(self.zoom, plan.size())?;
                Photo::develop(run.capture(&source, &plan, turn.viewer)?, &plan, run.cx)
            },
        )?;
        let raster = magnified(photo.raster, self.zoom, self.grid, run.cx)?;
        let mut record = photo.info.settings.record();
        if self.zoom > 1 {
            record[Setting::Zoom.name()] = self.zoom.into();
        }
        if self.grid {
            record[Setting::Grid.name()] = true.into();
        }
        files::draft_still(&self.output, &raster, Some(&record), run.cx)?.commit()?;
        Ok(RenderOutput { picture: photo.info, path: self.output.clone(), size: raster.size() })
    }
}
