//! `blockcam/undo.dat`: what the last install changed. It is written before any map is.

use std::path::{Path, PathBuf};

use fastnbt::ByteArray;
use serde::{Deserialize, Serialize};

use super::catalog::{self, Entry, FORMAT};
use crate::error::{Error, Result};
use crate::nbt;

pub(super) struct Journal {
    pub name: String,
    /// The album's entry before the install.
    pub previous: Option<Entry>,
    /// The ids that had no file.
    pub created: Vec<u32>,
    /// The files that were replaced, whole.
    pub replaced: Vec<(u32, Vec<u8>)>,
}

#[derive(Deserialize)]
struct Header {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    name: String,
    /// JSON, as in the album. An NBT string would be too short for a long film's.
    previous: ByteArray,
    created: Vec<u32>,
    replaced: Vec<StoredMap>,
}

#[derive(Serialize, Deserialize)]
struct StoredMap {
    id: u32,
    file: ByteArray,
}

fn signed(bytes: &[u8]) -> ByteArray {
    ByteArray::new(bytes.iter().map(|&byte| byte as i8).collect())
}

impl Journal {
    pub fn path(home: &Path) -> PathBuf {
        home.join(super::FOLDER).join("undo.dat")
    }

    pub fn read(home: &Path) -> Result<Option<Self>> {
        let path = Self::path(home);
        if !path.exists() {
            return Ok(None);
        }
        catalog::check_format(&path, nbt::read_file::<Header>(&path)?.format)?;
        let stored: Stored = nbt::read_file(&path)?;
        let previous =
            serde_json::from_slice::<Option<Entry>>(&nbt::unsigned(&stored.previous)).ok();
        let previous = previous.filter(|previous| previous.as_ref().is_none_or(Entry::is_sound));
        Ok(Some(Self {
            name: stored.name,
            previous: previous
                .ok_or_else(|| Error::reading(&path, "its album entry makes no sense"))?,
            created: stored.created,
            replaced: stored
                .replaced
                .iter()
                .map(|map| (map.id, nbt::unsigned(&map.file)))
                .collect(),
        }))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        nbt::to_gzip(&Stored {
            format: FORMAT,
            name: self.name.clone(),
            previous: signed(&serde_json::to_vec(&self.previous).expect("plain data")),
            created: self.created.clone(),
            replaced: self
                .replaced
                .iter()
                .map(|(id, file)| StoredMap { id: *id, file: signed(file) })
                .collect(),
        })
    }
}
