//! How each version spells a filled map.

use crate::version::GameVersion;

/// The command, without its slash, that gives the nearest player a map.
pub(crate) fn give(id: u32, version: GameVersion) -> String {
    match version {
        _ if version < GameVersion::V1_13 => format!("give @p minecraft:filled_map 1 {id}"),
        _ if version < GameVersion::V1_20_5 => format!("give @p minecraft:filled_map{{map:{id}}}"),
        _ => format!("give @p minecraft:filled_map[minecraft:map_id={id}]"),
    }
}

/// The `Item` tag of a frame that holds a map.
pub(super) fn in_frame(id: u32, version: GameVersion) -> String {
    if version < GameVersion::V1_20_5 {
        format!(r#"Item:{{id:"minecraft:filled_map",Count:1b,tag:{{map:{id}}}}}"#)
    } else {
        format!(
            r#"Item:{{id:"minecraft:filled_map",count:1,components:{{"minecraft:map_id":{id}}}}}"#
        )
    }
}
