//! Map files: where each version keeps them, and what they hold.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastnbt::Value;

use super::dimension::DimensionId;
use super::java::files::{self, Files};
use super::save::Save;
use crate::error::{Error, Result};
use crate::map_color::{BaseColor, MAP_SIZE, MapImage, Shade};
use crate::nbt::{self, value::at};
use crate::version::GameVersion;

/// A folder of map files with their counter.
#[derive(Clone)]
pub(crate) struct MapFolder {
    pub path: PathBuf,
    pub version: GameVersion,
}

impl MapFolder {
    /// The one that the game uses in the world at `home`.
    pub fn of_world(home: &Path, version: GameVersion) -> Self {
        let inner =
            if version < GameVersion::NAMESPACED_FOLDERS { "data" } else { "data/minecraft/maps" };
        Self { path: home.join(inner), version }
    }

    pub fn map_path(&self, id: u32) -> PathBuf {
        self.path.join(format!("{}{id}.dat", self.prefix()))
    }

    pub fn counter_path(&self) -> PathBuf {
        self.path.join(if self.prefix().is_empty() { "last_id.dat" } else { "idcounts.dat" })
    }

    /// The ids that have a file.
    pub fn ids(&self) -> Result<BTreeSet<u32>> {
        let id_of = |path: &Path| {
            files::name_of(path).strip_prefix(self.prefix())?.strip_suffix(".dat")?.parse().ok()
        };
        match files::try_list(&self.path) {
            Ok(paths) => Ok(paths.iter().filter_map(|path| id_of(path)).collect()),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(BTreeSet::new()),
            Err(cause) => Err(Error::reading(&self.path, cause)),
        }
    }

    /// The last id that was handed out, if any.
    pub fn counter(&self) -> Result<Option<u32>> {
        let path = self.counter_path();
        if !path.exists() {
            return Ok(None);
        }
        let root: Value = crate::fs::read_nbt(&path)?;
        let last = at(&root, &["data", "map"]).or(at(&root, &["map"])).and_then(Value::as_i64);
        Ok(last.and_then(|last| last.try_into().ok()))
    }

    fn prefix(&self) -> &'static str {
        if self.version < GameVersion::NAMESPACED_FOLDERS { "map_" } else { "" }
    }
}

impl Save {
    pub(crate) fn maps(&self) -> MapFolder {
        MapFolder::of_world(&self.data_home(), self.version())
    }

    pub(crate) fn read_map(&self, id: u32) -> Result<MapItem> {
        self.map_reader().read(id)
    }

    pub(crate) fn map_reader(&self) -> MapReader {
        MapReader { files: self.files.clone(), folder: self.maps() }
    }
}

/// Reads a save's maps for a scene, which outlives the [`Save`].
#[derive(Clone)]
pub(crate) struct MapReader {
    files: Arc<Files>,
    folder: MapFolder,
}

impl MapReader {
    pub fn path_of(&self, id: u32) -> PathBuf {
        self.folder.map_path(id)
    }

    pub fn read(&self, id: u32) -> Result<MapItem> {
        MapItem::read_from(&self.files, &self.path_of(id))
    }
}

pub(crate) struct MapItem {
    pub image: MapImage,
    pub version: GameVersion,
    pub dimension: DimensionId,
    pub center: [i64; 2],
    pub scale: i64,
    pub locked: bool,
}

impl MapItem {
    fn read_from(files: &Files, path: &Path) -> Result<Self> {
        Self::from_nbt(&files.read_nbt(path)?)
            .ok_or_else(|| Error::reading(&files.shown(path), "it is not a map"))
    }

    /// `None` if the document is not a map. 26.x leaves out fields that are at their defaults.
    pub fn from_nbt(root: &Value) -> Option<Self> {
        let Value::ByteArray(colors) = at(root, &["data", "colors"])? else { return None };
        let mut pixels = nbt::unsigned(colors);
        // The game draws ids that it has no colour for as transparent.
        let last = BaseColor::all_in(GameVersion::newest()).last()?.shaded(Shade::Darkest);
        pixels.iter_mut().for_each(|pixel| *pixel = if *pixel <= last { *pixel } else { 0 });
        let number = |key| at(root, &["data", key]).and_then(Value::as_i64).unwrap_or(0);
        // Maps have no version up to 1.12.2, whose number this is.
        let version = at(root, &["DataVersion"]).and_then(Value::as_i64).unwrap_or(1343);
        (pixels.len() == (MAP_SIZE * MAP_SIZE) as usize).then(|| Self {
            image: MapImage { width: MAP_SIZE, height: MAP_SIZE, pixels },
            version: GameVersion(version as i32),
            dimension: at(root, &["data", "dimension"])
                .and_then(DimensionId::from_nbt)
                .unwrap_or_else(DimensionId::overworld),
            center: [number("xCenter"), number("zCenter")],
            scale: number("scale"),
            locked: number("locked") != 0,
        })
    }
}
