//! Map ids: the counter that hands them out, and loose files that take some.

use std::collections::BTreeMap;
use std::path::PathBuf;

use fastnbt::Value;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::{self, Draft, Sealed};
use crate::map_color::MapImage;
use crate::mapart::map_file::{self, Document, center_for};
use crate::message::message;
use crate::nbt;
use crate::setting::Setting;
use crate::version::GameVersion;
use crate::world::map_item::MapFolder;

/// The counter became an ordinary gzipped data file.
const GZIPPED_COUNTER: GameVersion = GameVersion(1925);

/// The greatest id that a version can count to.
pub(crate) fn last_possible_id(version: GameVersion) -> u32 {
    if version < GameVersion::V1_13 { i16::MAX as u32 } else { i32::MAX as u32 }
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
        crate::fs::read_nbt(&folder.counter_path()).unwrap_or_default();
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
    cx: &Context,
) -> Result<Vec<u32>> {
    let limit = last_possible_id(folder.version);
    if u64::from(first_id) + tiles.len() as u64 > u64::from(limit) + 1 {
        return Err(Error::usage(message![
            Setting::FirstId,
            format!(" is too high: {} counts maps up to {limit}", folder.version)
        ]));
    }
    let ids: Vec<u32> = (first_id..).take(tiles.len()).collect();
    let paths: Vec<PathBuf> = ids.iter().map(|&id| folder.map_path(id)).collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::failure(message![
            format!("{} exists, and maps are never replaced; choose another ", taken.display()),
            Setting::FirstId,
            " or folder"
        ]));
    }
    if !dry_run {
        let draft = |(path, tile): (&PathBuf, _)| {
            cx.check_cancelled()?;
            Draft::holding(path, &map_file::encode(tile, folder.version, center_for("")))?.seal()
        };
        let drafts: Vec<_> = paths.iter().zip(tiles).map(draft).collect::<Result<_>>()?;
        atomic::commit_all(drafts, Sealed::commit_new)?;
    }
    Ok(ids)
}
