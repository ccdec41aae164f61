//! A map's file, in the form that each version reads.

use fastnbt::{ByteArray, Value};
use serde::Serialize;

use crate::map_color::{MAP_SIZE, MapImage};
use crate::nbt;
use crate::version::GameVersion;

/// Beyond the world border. Before 1.14 maps cannot be locked, and one that is held near its centre
/// is painted over.
const CENTER_X: i32 = 31_000_064;

/// How the game wraps each file of a save's `data` folder.
#[derive(Serialize)]
pub(crate) struct Document<Data> {
    pub data: Data,
    #[serde(rename = "DataVersion", skip_serializing_if = "Option::is_none")]
    pub version: Option<i32>,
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

/// A locked map that shows one tile.
pub(crate) fn encode(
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
