//! One step of the history: what a command changed, as it was before and as it was after.
//!
//! A step is stored as a zip, so that any tool can get the old maps out: `step.json`, and the map
//! files as `before/<id>.dat` and `after/<id>.dat`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Cursor, Write};
use std::ops::{Index, IndexMut};
use std::path::Path;

use serde::{Deserialize, Serialize};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipArchive, ZipWriter};

use super::catalog::{self, Entry, FORMAT};
use crate::error::{Error, Result};
use crate::install::reserved;
use crate::nbt;

const HEADER: &str = "step.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Before,
    After,
}

impl Side {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Before => Self::After,
            Self::After => Self::Before,
        }
    }

    fn map_name(self, id: u32) -> String {
        match self {
            Self::Before => format!("before/{id}.dat"),
            Self::After => format!("after/{id}.dat"),
        }
    }
}

/// `None` on a side where the thing did not exist.
#[derive(Serialize, Deserialize)]
pub(super) struct Sides<T> {
    pub before: Option<T>,
    pub after: Option<T>,
}

impl Sides<Entry> {
    pub fn is_live(&self) -> bool {
        self.before.iter().chain(&self.after).any(|entry| entry.live.is_some())
    }
}

impl<T> Index<Side> for Sides<T> {
    type Output = Option<T>;

    fn index(&self, side: Side) -> &Option<T> {
        match side {
            Side::Before => &self.before,
            Side::After => &self.after,
        }
    }
}

impl<T> IndexMut<Side> for Sides<T> {
    fn index_mut(&mut self, side: Side) -> &mut Option<T> {
        match side {
            Side::Before => &mut self.before,
            Side::After => &mut self.after,
        }
    }
}

pub(super) struct MapChange {
    /// The name of the picture that it belongs to.
    pub owner: String,
    /// The map's file, whole.
    pub file: Sides<Vec<u8>>,
}

#[derive(Default)]
pub(super) struct Step {
    pub pictures: BTreeMap<String, Sides<Entry>>,
    pub maps: BTreeMap<u32, MapChange>,
    /// Format 1 kept only what was there before.
    pub lacks_after: bool,
}

#[derive(Serialize, Deserialize)]
struct Header<Pictures> {
    format: u32,
    /// The side that the save shows: `before` once the step is undone.
    shown: Side,
    pictures: Pictures,
    /// The owner of each map.
    maps: BTreeMap<u32, String>,
}

/// A stored step whose maps have not been read yet.
pub(super) struct StepFile<'a> {
    path: &'a Path,
    zip: ZipArchive<BufReader<File>>,
    header: Header<BTreeMap<String, Sides<Entry>>>,
}

impl<'a> StepFile<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::reading(path, cause))?;
        let mut zip =
            ZipArchive::new(BufReader::new(file)).map_err(|cause| damaged(path, cause))?;
        let json = read_member(&mut zip, HEADER, catalog::MAX_BYTES)
            .map_err(|cause| damaged(path, cause))?
            .unwrap_or_default();
        catalog::check_format(path, &json)?;
        let header: Header<BTreeMap<String, Sides<Entry>>> =
            serde_json::from_slice(&json).map_err(|cause| damaged(path, cause))?;
        for (name, sides) in &header.pictures {
            let mut entries = sides.before.iter().chain(&sides.after);
            if entries.any(|entry| entry.name != *name || !entry.is_sound()) {
                return Err(damaged(path, format_args!("its entry for \"{name}\" makes no sense")));
            }
        }
        Ok(Self { path, zip, header })
    }

    pub fn shown(&self) -> Side {
        self.header.shown
    }

    pub fn read(mut self) -> Result<Step> {
        let mut maps = BTreeMap::new();
        for (id, owner) in self.header.maps {
            let mut read = |side: Side| {
                read_member(&mut self.zip, &side.map_name(id), super::MAX_MAP_FILE_BYTES)
                    .map_err(|cause| damaged(self.path, cause))
            };
            let file = Sides { before: read(Side::Before)?, after: read(Side::After)? };
            maps.insert(id, MapChange { owner, file });
        }
        Ok(Step { pictures: self.header.pictures, maps, lacks_after: false })
    }
}

fn read_member(
    zip: &mut ZipArchive<BufReader<File>>,
    name: &str,
    limit: usize,
) -> io::Result<Option<Vec<u8>>> {
    let member = match zip.by_name(name) {
        Err(ZipError::FileNotFound) => return Ok(None),
        member => member?,
    };
    // We store them as they are, so a small file cannot hold a large step.
    if member.compression() != CompressionMethod::Stored {
        return Err(io::Error::other("another program has packed it anew"));
    }
    nbt::read_capped(member, limit).map(Some).map_err(io::Error::other)
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::reading(path, format!("{cause}; move it away to go on without this step"))
}

impl Step {
    /// The maps that it keeps only for their pixels, as their ids are never written again.
    pub fn live_ids(&self) -> BTreeSet<u32> {
        let is_live = |map: &MapChange| self.pictures.get(&map.owner).is_some_and(Sides::is_live);
        let maps = self.maps.iter().filter(|(id, map)| reserved::LIVE.contains(id) && is_live(map));
        maps.map(|(&id, _)| id).collect()
    }

    pub fn to_bytes(&self, shown: Side) -> Vec<u8> {
        self.write(shown).expect("writing to memory")
    }

    fn write(&self, shown: Side) -> io::Result<Vec<u8>> {
        // Map files are gzipped already.
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .system(System::Unix);
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let maps = self.maps.iter().map(|(&id, map)| (id, map.owner.clone())).collect();
        zip.start_file(HEADER, options)?;
        zip.write_all(&serde_json::to_vec(&Header {
            format: FORMAT,
            shown,
            pictures: &self.pictures,
            maps,
        })?)?;
        for (&id, map) in &self.maps {
            for side in [Side::Before, Side::After] {
                if let Some(file) = &map.file[side] {
                    zip.start_file(side.map_name(id), options)?;
                    zip.write_all(file)?;
                }
            }
        }
        Ok(zip.finish()?.into_inner())
    }
}
