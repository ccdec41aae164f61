//! How each version spells a filled map.

use serde_json::{Value, json};

use crate::version::GameVersion;

/// 1.21.5, from which a name is no longer JSON within a string.
const PLAIN_NAMES: GameVersion = GameVersion(4325);

/// The command, without its slash, that gives the nearest player a map. It is short enough for the chat.
pub(crate) fn give(id: u32, version: GameVersion) -> String {
    match version {
        _ if version < GameVersion::V1_13 => format!("give @p minecraft:filled_map 1 {id}"),
        _ if version < GameVersion::V1_20_5 => format!("give @p minecraft:filled_map{{map:{id}}}"),
        _ => format!("give @p minecraft:filled_map[minecraft:map_id={id}]"),
    }
}

/// The same with a name, from 1.13 on.
pub(super) fn give_named(id: u32, name: &str, version: GameVersion) -> String {
    if version < GameVersion::V1_20_5 {
        return format!("give @p minecraft:filled_map{}", named_tag(id, name));
    }
    let name = quoted(&item_name(name, version));
    format!("give @p minecraft:filled_map[minecraft:map_id={id},minecraft:item_name={name}]")
}

/// The entry of a loot table that drops a named map.
pub(super) fn loot_entry(id: u32, name: &str, version: GameVersion) -> Value {
    let mut entry = json!({"type": "minecraft:item", "name": "minecraft:filled_map"});
    if version < GameVersion::V1_20_5 {
        entry["functions"] = json!([{"function": "minecraft:set_nbt", "tag": named_tag(id, name)}]);
        return entry;
    }
    let parts = json!({"minecraft:map_id": id, "minecraft:item_name": item_name(name, version)});
    // 26.3 renamed these keys, and each version passes over the other's.
    entry["functions"] = json!([{"function": "minecraft:set_components", "components": parts}]);
    entry["modifier"] = json!({"type": "minecraft:set_components", "components": parts});
    entry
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

/// Where a frame keeps its map's id.
pub(super) fn id_path(version: GameVersion) -> &'static str {
    if version < GameVersion::V1_20_5 {
        "Item.tag.map"
    } else {
        r#"Item.components."minecraft:map_id""#
    }
}

fn named_tag(id: u32, name: &str) -> String {
    let text = json!({"text": name, "italic": false});
    format!("{{map:{id},display:{{Name:{}}}}}", quoted(&text.to_string()))
}

/// Unlike a custom name, this one does not float over an item frame.
fn item_name(name: &str, version: GameVersion) -> String {
    if version < PLAIN_NAMES { json!({"text": name}).to_string() } else { name.to_owned() }
}

/// As a string of SNBT, which had no other escapes before 1.21.5.
fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}
