//! The pictures that were installed in a save, and its history.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::maps::AlbumPicture;
use super::settings::plan::check_zoom;
use super::{Session, files};
use crate::context::Context;
use crate::error::Result;
use crate::install::album;
pub use crate::install::album::{Moved, listed};
use crate::raster::Raster;
use crate::world::Save;

pub struct Album(Arc<Save>);

pub struct AlbumEntry {
    pub picture: AlbumPicture,
    /// The file or folder name of what it shows.
    pub source: String,
    /// The settings that took it.
    pub record: Value,
}

impl Album {
    pub fn open(save: &Path, session: &Session, cx: &Context) -> Result<Self> {
        session.begin(cx).save(save).map(Self)
    }

    pub fn list(&self) -> Result<Vec<AlbumEntry>> {
        let describe = |entry: &album::Entry| AlbumEntry {
            picture: AlbumPicture::new(entry, &self.0),
            source: entry.source.clone(),
            record: entry.settings.clone(),
        };
        let catalog = album::read(&self.0)?;
        Ok(catalog.pictures().map(describe).collect())
    }

    /// Writes a picture as its maps now hold it.
    pub fn show(&self, name: &str, output: &Path, zoom: u32) -> Result<()> {
        files::check_still_name(output)?;
        let catalog = album::read(&self.0)?;
        let entry = catalog.find(name)?;
        let picture = Raster::Map(album::show(&self.0, entry)?);
        check_zoom(zoom, picture.size())?;
        let record = Some(&entry.settings).filter(|settings| !settings.is_null());
        files::draft_still(
            output,
            &picture.zoomed(zoom, self.0.context())?,
            record,
            self.0.context(),
        )?
        .commit()
    }

    pub fn undo(&self, dry_run: bool) -> Result<Moved> {
        album::undo(&self.0, dry_run)
    }

    pub fn redo(&self, dry_run: bool) -> Result<Moved> {
        album::redo(&self.0, dry_run)
    }

    /// Returns the ids of the map files that were deleted.
    pub fn remove(&self, name: &str, with_maps: bool, dry_run: bool) -> Result<Vec<u32>> {
        album::remove(&self.0, name, with_maps, dry_run)
    }
}
