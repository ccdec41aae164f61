//! A picture in memory.

use std::path::Path;

use super::capture::{Capture, PictureInfo};
use super::settings::PictureSettings;
use super::settings::plan::{Plan, Purpose};
use super::{Session, files};
use crate::context::Context;
use crate::error::Result;
use crate::fs::pattern;
use crate::raster::Raster;

/// A finished picture.
#[derive(Clone, Debug)]
pub struct Photo {
    pub(super) raster: Raster,
    pub(super) info: PictureInfo,
}

impl Session {
    /// Takes a picture of a save, or converts an image or a map file, and writes nothing.
    ///
    /// A source is told by its content. A save may be named in any way that
    /// [`Save::open`](crate::Save::open) takes.
    pub fn photograph(
        &self,
        source: impl AsRef<Path>,
        settings: &PictureSettings,
        cx: &Context,
    ) -> Result<Photo> {
        let run = self.begin(cx);
        let plan = run.plan(source.as_ref(), settings, Purpose::Still)?;
        let source = pattern::expand_to_one(source.as_ref())?;
        Photo::develop(run.capture(&source, &plan, None)?, &plan, cx)
    }
}

impl Photo {
    pub(super) fn develop(capture: Capture, plan: &Plan, cx: &Context) -> Result<Self> {
        Ok(Self {
            raster: plan.finish(capture.artwork, &capture.quantizing, cx)?,
            info: capture.info,
        })
    }

    /// How it was taken, and what it lacks.
    pub fn info(&self) -> &PictureInfo {
        &self.info
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.raster.size()[0]
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.raster.size()[1]
    }

    /// Four bytes of sRGB and alpha for each pixel, row by row from the top left.
    pub fn to_rgba(&self) -> Vec<u8> {
        self.raster.to_rgba().into_owned().into_raw()
    }

    /// For a picture in map colours, the bytes that a map file would hold: `4 * base colour + shade`.
    pub fn map_pixels(&self) -> Option<&[u8]> {
        match &self.raster {
            Raster::Map(image) => Some(&image.pixels),
            Raster::Color(_) => None,
        }
    }

    /// Writes a PNG, JPEG, WebP or BMP, as the name's ending says. The file appears whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let record = self.info.settings.record();
        files::draft_still(path.as_ref(), &self.raster, Some(&record), &Context::new())?.commit()
    }
}
