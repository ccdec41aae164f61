//! The pictures that were installed in a save, and its history.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::files::{FilmFormat, Reel};
use super::film::TICKS_PER_SECOND;
use super::live::{GameUpdate, Host, Live};
use super::maps::AlbumPicture;
use super::settings::plan::check_zoom;
use super::{Session, files};
use crate::context::Context;
use crate::error::Result;
use crate::fs::extension;
use crate::install::Access;
use crate::install::album::{self, Announcement};
pub use crate::install::album::{Moved, listed};
use crate::map_color::MAP_SIZE;
use crate::picture::animation::{Format, Frame};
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

/// How an album is changed.
#[derive(Default)]
pub struct Change {
    pub dry_run: bool,
    pub live: Option<Live>,
}

/// A change's result, and what shows it in a running game if it was live.
pub type Told<T> = (T, Option<GameUpdate>);

impl Album {
    pub fn open(save: &Path, session: &Session, cx: &Context) -> Result<Self> {
        session.begin(cx).save(save).map(Self)
    }

    pub fn list(&self) -> Result<Vec<AlbumEntry>> {
        let describe = |entry: &album::Entry| AlbumEntry {
            picture: AlbumPicture::new(&entry.wall(), &self.0.maps()),
            source: entry.source.clone(),
            record: entry.settings.clone(),
        };
        let catalog = album::read(&self.0)?;
        Ok(catalog.pictures().map(describe).collect())
    }

    /// Writes a picture as its maps now hold it. A film needs a film's format, or else gives its first frame.
    pub fn show(&self, name: &str, output: &Path, zoom: u32) -> Result<Vec<PathBuf>> {
        let cx = self.0.context();
        let catalog = album::read(&self.0)?;
        let entry = catalog.find(name)?;
        let size = [entry.columns, entry.rows].map(|maps| maps * MAP_SIZE);
        check_zoom(zoom, size)?;
        let frame = |number: u32| {
            Raster::Map(album::show(&self.0, entry, number as usize)?).zoomed(zoom, cx)
        };
        let is_still = match FilmFormat::of(output) {
            Ok(FilmFormat::Animation(Format::Apng)) => extension(output) == "png",
            Ok(FilmFormat::Animation(Format::WebP)) => entry.ticks.is_none(),
            Ok(FilmFormat::Raw) => true,
            Ok(_) => false,
            Err(_) => entry.ticks.is_none() || files::check_still_name(output).is_ok(),
        };
        if !is_still {
            let fps = TICKS_PER_SECOND / entry.ticks.map_or(TICKS_PER_SECOND, f64::from);
            let total = entry.frames.len() as u32;
            let size = size.map(|side| side * zoom);
            let reel =
                Reel { path: output, format: FilmFormat::of(output)?, size, fps: Some(fps), total };
            let timed = |number| Ok(Frame { number, raster: frame(number)?, seconds: 1.0 / fps });
            return reel.write((0..total).map(timed), cx);
        }
        let record = Some(&entry.settings).filter(|settings| !settings.is_null());
        files::draft_still(output, &frame(0)?, record, cx)?.commit()?;
        if entry.ticks.is_some() {
            cx.note("this is the film's first frame; a .gif, an .apng or an .mp4 holds them all");
        }
        Ok(vec![output.to_owned()])
    }

    pub fn undo(&self, how: &Change) -> Result<Told<Moved>> {
        self.change(how, |access| album::undo(&self.0, access))
    }

    pub fn redo(&self, how: &Change) -> Result<Told<Moved>> {
        self.change(how, |access| album::redo(&self.0, access))
    }

    /// Returns the ids of the map files that were deleted.
    pub fn remove(&self, name: &str, with_maps: bool, how: &Change) -> Result<Told<Vec<u32>>> {
        self.change(how, |access| album::remove(&self.0, name, with_maps, access))
    }

    fn change<T>(
        &self,
        Change { dry_run, live }: &Change,
        make: impl FnOnce(Access) -> Result<(T, Announcement)>,
    ) -> Result<Told<T>> {
        let host = live.as_ref().map(|live| Host::of(&self.0, live, *dry_run)).transpose()?;
        let (result, news) = make(Access { dry_run: *dry_run, live: live.is_some() })?;
        Ok((result, host.map(|host| host.tell(&news, self.0.context()))))
    }
}
