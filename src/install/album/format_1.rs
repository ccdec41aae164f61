//! Format 1's history: `blockcam/undo.dat`, which holds what the last install replaced.

use std::path::{Path, PathBuf};

use fastnbt::ByteArray;
use serde::Deserialize;

use super::catalog::Entry;
use super::step::{MapChange, Sides, Step};
use crate::error::{Error, Result};
use crate::nbt;

#[derive(Deserialize)]
struct Record {
    name: String,
    /// The album's entry before the install, as JSON.
    previous: ByteArray,
    /// The ids that had no file.
    created: Vec<u32>,
    replaced: Vec<ReplacedMap>,
}

#[derive(Deserialize)]
struct ReplacedMap {
    id: u32,
    file: ByteArray,
}

pub(super) fn record_path(home: &Path) -> PathBuf {
    home.join(super::FOLDER).join("undo.dat")
}

/// An empty file that lay there while an install was under way.
pub(super) fn marker_path(home: &Path) -> PathBuf {
    home.join(super::FOLDER).join("unfinished")
}

pub(super) fn read(home: &Path) -> Result<Step> {
    let path = record_path(home);
    let Record { name, previous, created, replaced } = crate::fs::read_nbt(&path)?;
    let previous = serde_json::from_slice::<Option<Entry>>(&nbt::unsigned(&previous))
        .ok()
        .filter(|previous| previous.iter().all(|entry| entry.name == name && entry.is_sound()))
        .ok_or_else(|| Error::reading(&path, "its album entry makes no sense"))?;
    let created = created.into_iter().map(|id| (id, None));
    let replaced = replaced.into_iter().map(|map| (map.id, Some(nbt::unsigned(&map.file))));
    let maps = created.chain(replaced).map(|(id, before)| {
        (id, MapChange { owner: name.clone(), file: Sides { before, after: None } })
    });
    Ok(Step {
        maps: maps.collect(),
        pictures: [(name, Sides { before: previous, after: None })].into(),
        lacks_after: true,
    })
}
