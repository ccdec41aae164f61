//! Map files and the id counter, in the form that each version reads.

use std::collections::BTreeMap;
use std::path::PathBuf;

use fastnbt::{ByteArray, Value};
use serde::Serialize;

use crate::atomic::{self, Draft, Sealed};
use crate::error::{Error, Result};
use crate::map_color::{MAP_SIZE, MapImage};
use crate::nbt;
use crate::version::GameVersion;
use crate::world::map_item::MapFolder;

/// The counter became an ordinary gzipped data file.
const GZIPPED_COUNTER: GameVersion = GameVersion(1925);

/// Beyond the world border. Before 1.14 maps cannot be locked, and one that is held near its centre
/// is painted over.
const CENTER_X: i32 = 31_000_064;

#[derive(Serialize)]
struct Document<Data> {
    data: Data,
    #[serde(rename = "DataVersion", skip_serializing_if = "Option::is_none")]
    version: Option<i32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MapData {
    colors: ByteArray,
    dimension: Value,
    x_center: i32,
    z_center: i32,
    scale: i8,
    tracking_position: i8,
    unlimited_tracking: i8,
    #[serde(skip_serializing_if = "Option::is_none")]
    locked: Option<i8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    width: Option<i16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<i16>,
}

/// The centre of the maps of the picture called `name`. The game keeps a map's centre and drops tags
/// that it does not know, so this is how a file is recognised as that picture's.
pub(crate) fn center_for(name: &str) -> [i32; 2] {
    [CENTER_X, (crc32fast::hash(name.as_bytes()) >> 15) as i32 * MAP_SIZE as i32]
}

/// The greatest id that a version can count to.
pub(crate) fn last_possible_id(version: GameVersion) -> u32 {
    if version < GameVersion::V1_13 { i16::MAX as u32 } else { i32::MAX as u32 }
}

/// A locked map that shows one tile.
pub(crate) fn map_file(
    tile: &MapImage,
    version: GameVersion,
    [x_center, z_center]: [i32; 2],
) -> Vec<u8> {
    let side = (version < GameVersion::V1_13).then_some(MAP_SIZE as i16);
    let data = MapData {
        colors: ByteArray::new(tile.pixels.iter().map(|&pixel| pixel as i8).collect()),
        dimension: match version {
            _ if version < GameVersion::V1_13 => Value::Byte(0),
            _ if version < GameVersion::V1_16 => Value::Int(0),
            _ => Value::String("minecraft:overworld".to_owned()),
        },
        x_center,
        z_center,
        scale: 0,
        tracking_position: 0,
        unlimited_tracking: 0,
        locked: (version >= GameVersion::V1_14).then_some(1),
        width: side,
        height: side,
    };
    nbt::to_gzip(&Document { data, version: (version >= GameVersion::V1_13).then_some(version.0) })
}

/// The folder's counter, raised to `last_id`.
pub(crate) fn counter_file(folder: &MapFolder, last_id: u32) -> Vec<u8> {
    let version = folder.version;
    let count = if version < GameVersion::V1_13 {
        Value::Short(last_id as i16)
    } else {
        Value::Int(last_id as i32)
    };
    if version >= GZIPPED_COUNTER {
        return nbt::to_gzip(&Document {
            data: BTreeMap::from([("map", count)]),
            version: Some(version.0),
        });
    }
    // Mods of that time kept counters of their own in it.
    let mut counters: BTreeMap<String, Value> =
        nbt::read_file(&folder.counter_path()).unwrap_or_default();
    counters.retain(|_, count| count.as_i64().is_some());
    counters.insert("map".to_owned(), count);
    fastnbt::to_bytes(&counters).expect("a compound of numbers")
}

/// Writes tiles outside any save, from `first_id` on, unless any of their names is taken.
pub(crate) fn write_loose(
    folder: &MapFolder,
    first_id: u32,
    tiles: &[MapImage],
    dry_run: bool,
) -> Result<Vec<u32>> {
    let limit = last_possible_id(folder.version);
    if u64::from(first_id) + tiles.len() as u64 > u64::from(limit) + 1 {
        return Err(Error::usage(format!(
            "--first-id is too high: {} counts maps up to {limit}",
            folder.version
        )));
    }
    let ids: Vec<u32> = (first_id..).take(tiles.len()).collect();
    let paths: Vec<PathBuf> = ids.iter().map(|&id| folder.map_path(id)).collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::failure(format!(
            "{} exists, and maps are never replaced; choose another --first-id or folder",
            taken.display()
        )));
    }
    if !dry_run {
        let draft = |(path, tile): (&PathBuf, _)| {
            Draft::holding(path, &map_file(tile, folder.version, center_for("")))?.seal()
        };
        let drafts: Vec<_> = paths.iter().zip(tiles).map(draft).collect::<Result<_>>()?;
        atomic::commit_all(drafts, Sealed::commit_new)?;
    }
    Ok(ids)
}
