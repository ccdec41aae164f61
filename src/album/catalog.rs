//! `blockcam/album.json`: the names of a save's pictures, with their ids and settings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::datapack::wall::{self, Wall};
use crate::error::{Error, Result};
use crate::export::pack_files;
use crate::export::transaction::Transaction;
use crate::map_color::MAP_SIZE;
use crate::raster;
use crate::version::GameVersion;
use crate::world::Save;

pub(super) const FORMAT: u32 = 1;

const MAX_NAME_CHARS: usize = 100;

/// With its prefix, a key must fit the 40 characters that old scoreboards allow.
const MAX_KEY_CHARS: usize = 32;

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

    /// The file can be edited, and its keys go into paths and commands.
    pub(super) fn is_sound(&self) -> bool {
        let [columns, rows] = [self.columns, self.rows].map(u64::from);
        key_from(&self.key) == self.key
            && !self.key.is_empty()
            && raster::check_size("", columns * u64::from(MAP_SIZE), rows * u64::from(MAP_SIZE))
                .is_ok()
            && !self.frames.is_empty()
            && self.frames.iter().all(|ids| ids.len() as u64 == columns * rows)
            && self.ticks != Some(0)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Catalog {
    format: u32,
    pub pictures: Vec<Entry>,
}

impl Catalog {
    pub fn of(save: &Save) -> Result<Self> {
        Self::read(&save.data_home())
    }

    pub(super) fn read(home: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let path = Self::path(home);
        let bytes = match fs::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return Ok(Self { format: FORMAT, pictures: Vec::new() });
            }
            read => read.map_err(|cause| Error::reading(&path, cause))?,
        };
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::reading(
                &path,
                format_args!("{cause}; mend it, or move it away to start a new album"),
            )
        };
        check_format(
            &path,
            serde_json::from_slice::<Header>(&bytes).map_err(|cause| damaged(&cause))?.format,
        )?;
        let catalog: Self = serde_json::from_slice(&bytes).map_err(|cause| damaged(&cause))?;
        match catalog.pictures.iter().find(|entry| !entry.is_sound()) {
            Some(entry) => {
                Err(damaged(&format_args!("the entry for \"{}\" makes no sense", entry.name)))
            }
            None => Ok(catalog),
        }
    }

    /// Writes the album, and the data pack that follows from it.
    pub(super) fn write(&self, transaction: &mut Transaction, version: GameVersion) {
        let json = serde_json::to_vec_pretty(self).expect("plain data");
        transaction.write(Self::path(transaction.home()), json);
        let walls = self.pictures.iter().map(|entry| Wall {
            key: &entry.key,
            columns: entry.columns,
            frames: &entry.frames,
            ticks: entry.ticks,
        });
        pack_files::put(
            transaction,
            wall::PACK_NAME,
            wall::pack(version, &walls.collect::<Vec<_>>()).as_ref(),
        );
    }

    pub(super) fn get(&self, name: &str) -> Option<&Entry> {
        self.pictures.iter().find(|entry| entry.name == name)
    }

    /// The picture of that name, or an error that lists the others.
    pub fn find(&self, name: &str) -> Result<&Entry> {
        self.get(name.trim()).ok_or_else(|| {
            let names: Vec<_> = self.pictures.iter().map(|entry| entry.name.as_str()).collect();
            let held = if names.is_empty() {
                "it is empty".to_owned()
            } else {
                format!("it has {}", names.join(", "))
            };
            Error::failure(format!("the album has no picture called \"{name}\"; {held}"))
        })
    }

    /// Replaces, adds or with `None` removes the entry of a name.
    pub(super) fn set(&mut self, name: &str, entry: Option<Entry>) {
        self.pictures.retain(|other| other.name != name);
        self.pictures.extend(entry);
        self.pictures.sort_by(|a, b| a.name.cmp(&b.name));
    }

    /// A key for a new name, which no other picture has.
    pub(super) fn free_key(&self, name: &str) -> String {
        let stem = Some(key_from(name))
            .filter(|key| !key.is_empty())
            .unwrap_or_else(|| "picture".to_owned());
        let numbered = |number| {
            format!("{}_{number}", stem[..stem.len().min(MAX_KEY_CHARS - 8)].trim_end_matches('_'))
        };
        let mut keys = [stem.clone()].into_iter().chain((2..).map(numbered));
        keys.find(|key| self.pictures.iter().all(|entry| entry.key != *key)).unwrap_or_default()
    }

    fn path(home: &Path) -> PathBuf {
        home.join(super::FOLDER).join("album.json")
    }
}

pub(super) fn check_format(path: &Path, format: u32) -> Result<()> {
    if format > FORMAT {
        return Err(Error::reading(
            path,
            format_args!("a newer blockcam wrote it, in format {format}; upgrade this one"),
        ));
    }
    Ok(())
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

/// The name's ASCII letters, digits and hyphens, with `_` for each gap between them.
fn key_from(name: &str) -> String {
    let lower = name.to_ascii_lowercase();
    let words: Vec<_> = lower
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .filter(|word| !word.is_empty())
        .collect();
    let mut key = words.join("_");
    key.truncate(MAX_KEY_CHARS);
    let key = key.trim_end_matches('_');
    // Windows has no files of these names.
    let is_device = matches!(key, "con" | "prn" | "aux" | "nul")
        || key.len() == 4 && matches!(key.trim_end_matches(char::is_numeric), "com" | "lpt");
    if is_device { format!("{key}_map") } else { key.to_owned() }
}
