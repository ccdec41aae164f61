//! `blockcam/album.json`: the names of a save's pictures, with their ids and settings.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::key;
use crate::datapack::wall::{self, Ids, Wall};
use crate::error::{Error, Result};
use crate::fs::atomic;
use crate::install::transaction::Transaction;
use crate::install::{pack_files, reserved};
use crate::map_color::MAP_SIZE;
use crate::raster;
use crate::setting::Setting;
use crate::version::GameVersion;
use crate::world::Save;

/// Of the album and of its history's steps. An entry is as in format 1, unless it is live. The number
/// keeps out builds that would raise the counter into the reserved ids.
pub(super) const FORMAT: u32 = 3;

/// The most JSON in a step of the history.
pub(super) const MAX_BYTES: usize = 256 << 20;

const MAX_NAME_CHARS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub name: String,
    /// The name as it stands in functions and tags.
    pub key: String,
    pub columns: u32,
    pub rows: u32,
    /// The map ids of each frame, row by row. A still picture has one frame.
    pub frames: Vec<Vec<u32>>,
    /// How long each frame of a film shows.
    pub ticks: Option<u32>,
    /// Ids that an earlier, longer film of this name used, and that a later one may use again.
    pub spare_ids: Vec<u32>,
    /// The file or folder name of what it shows.
    pub source: String,
    /// The options that took it.
    pub settings: serde_json::Value,
    /// Set once it has been installed live. From then on, each change gives it fresh ids.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub live: Option<Lineage>,
}

/// What the generations of a live picture share while its size stays the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lineage {
    /// The first id of the oldest. Maps below it are of walls that no longer change.
    pub since: u32,
    /// The ids that it had before it was live.
    pub former_ids: Vec<u32>,
}

impl Entry {
    /// Each id once, in order of first use and then the spare ones.
    pub fn owned_ids(&self) -> Vec<u32> {
        let mut seen = BTreeSet::new();
        self.frames
            .iter()
            .flatten()
            .chain(&self.spare_ids)
            .copied()
            .filter(|&id| seen.insert(id))
            .collect()
    }

    pub fn wall(&self) -> Wall<'_> {
        let Self { name, key, columns, frames, ticks, live, .. } = self;
        let ids = live.as_ref().map_or(Ids::Fixed, |it| Ids::Live { former_ids: &it.former_ids });
        Wall { name, key, columns: *columns, frames, ticks: *ticks, ids }
    }

    /// The file can be edited, and its keys go into paths and commands.
    pub(super) fn is_sound(&self) -> bool {
        let [columns, rows] = [self.columns, self.rows].map(u64::from);
        let is_of_its_run = |id: &u32| reserved::LIVE.contains(id) && *id >= self.frames[0][0];
        key::is_valid(&self.key)
            && raster::check_size(
                Setting::Maps,
                columns * u64::from(MAP_SIZE),
                rows * u64::from(MAP_SIZE),
            )
            .is_ok()
            && !self.frames.is_empty()
            && self.frames.iter().all(|ids| ids.len() as u64 == columns * rows)
            && self.ticks != Some(0)
            && !self.name.contains(char::is_control)
            && (self.live.is_none() || self.frames.iter().flatten().all(is_of_its_run))
    }
}

#[derive(Serialize, Deserialize)]
struct Stored<Pictures> {
    format: u32,
    pictures: Pictures,
}

#[derive(Default)]
pub(crate) struct Catalog {
    by_name: BTreeMap<String, Entry>,
}

impl Catalog {
    pub fn of(save: &Save) -> Result<Self> {
        Self::read(&save.data_home())
    }

    pub(super) fn read(home: &Path) -> Result<Self> {
        let path = Self::path(home);
        let Some(json) = atomic::read_if_any(&path)? else { return Ok(Self::default()) };
        let damaged = |cause: &dyn Display| {
            Error::reading(&path, format!("{cause}; mend it, or move it away to start a new album"))
        };
        check_format(&path, &json)?;
        let stored: Stored<Vec<Entry>> =
            serde_json::from_slice(&json).map_err(|cause| damaged(&cause))?;
        let mut catalog = Self::default();
        for entry in stored.pictures {
            let name = entry.name.clone();
            if !entry.is_sound() {
                return Err(damaged(&format_args!("the entry for \"{name}\" makes no sense")));
            }
            if catalog.set(&name, Some(entry)).is_some() {
                return Err(damaged(&format_args!("it has two entries for \"{name}\"")));
            }
        }
        Ok(catalog)
    }

    /// Writes the album, and the data pack that follows from it.
    pub(super) fn write(&self, transaction: &mut Transaction, version: GameVersion) -> Result<()> {
        let stored = Stored { format: FORMAT, pictures: Vec::from_iter(self.pictures()) };
        let json = serde_json::to_vec_pretty(&stored).expect("plain data");
        transaction.write(Self::path(transaction.home()), json)?;
        let walls: Vec<_> = self.pictures().map(Entry::wall).collect();
        pack_files::put(transaction, wall::PACK_NAME, wall::pack(version, &walls).as_ref())
    }

    /// In the order of their names.
    pub fn pictures(&self) -> impl Iterator<Item = &Entry> {
        self.by_name.values()
    }

    pub(super) fn get(&self, name: &str) -> Option<&Entry> {
        self.by_name.get(name)
    }

    /// The picture of that name, or an error that lists the others.
    pub fn find(&self, name: &str) -> Result<&Entry> {
        self.get(name.trim()).ok_or_else(|| {
            let names: Vec<_> = self.by_name.keys().map(String::as_str).collect();
            let held = if names.is_empty() {
                "it is empty".to_owned()
            } else {
                format!("it has {}", names.join(", "))
            };
            Error::failure(format!("the album has no picture called \"{name}\"; {held}"))
        })
    }

    /// Replaces, adds or with `None` removes the entry of a name. Returns the old one.
    pub(super) fn set(&mut self, name: &str, entry: Option<Entry>) -> Option<Entry> {
        match entry {
            Some(entry) => self.by_name.insert(name.to_owned(), entry),
            None => self.by_name.remove(name),
        }
    }

    /// The first id above the save's map files, its counter and the album's own maps. Reserved ids do not
    /// count.
    pub fn next_free_id(&self, files: &BTreeSet<u32>, counter: Option<u32>) -> u64 {
        let own = self.pictures().flat_map(Entry::owned_ids);
        let counted = own.chain(files.iter().copied()).filter(|id| !reserved::ALL.contains(id));
        reserved::clear_of(counted.chain(counter).max().map_or(0, |last| u64::from(last) + 1), 1)
    }

    fn path(home: &Path) -> PathBuf {
        home.join(super::FOLDER).join("album.json")
    }
}

/// Refuses the JSON of a later format, before its other keys are held against it.
pub(super) fn check_format(path: &Path, json: &[u8]) -> Result<()> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    match serde_json::from_slice(json) {
        Ok(Header { format }) if format > FORMAT => Err(Error::reading(
            path,
            format!("a newer blockcam wrote it, in format {format}; upgrade this one"),
        )),
        _ => Ok(()),
    }
}

/// Any text will do as a name, since only its key reaches paths and commands.
pub(crate) fn check_name(name: &str) -> Result<String> {
    if name.trim().is_empty()
        || name.chars().count() > MAX_NAME_CHARS
        || name.contains(char::is_control)
    {
        return Err(Error::usage(format!(
            "a name must be one line of 1 to {MAX_NAME_CHARS} characters"
        )));
    }
    Ok(name.trim().to_owned())
}
