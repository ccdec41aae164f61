//! Which of a backup's entries matter to a save, by their names.
//!
//! No folder is ruled out by its name, since a world may be called anything and lie anywhere.

use crate::world::java::region::FOREIGN_FORMATS;

fn from_last(name: &str) -> impl Iterator<Item = &str> {
    name.rsplit(['/', '\\'])
}

fn last_part(name: &str) -> &str {
    from_last(name).next().unwrap_or(name)
}

fn extension(name: &str) -> &str {
    last_part(name).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub(super) fn is_needed(name: &str) -> bool {
    let is_read = is_bulky(name)
        || matches!(extension(name), "dat" | "dat_old" | "json" | "mcmeta")
        || matches!(last_part(name), "server.properties" | "levelname.txt");
    // macOS adds a twin with each file's attributes.
    is_read && !from_last(name).any(|part| part == "__MACOSX")
}

/// Whether a file is large and seldom wanted: a region, an outsize chunk or a zipped pack.
pub(super) fn is_bulky(name: &str) -> bool {
    match extension(name) {
        "mca" | "mcc" | "linear" => true,
        "zip" => from_last(name).nth(1) == Some("datapacks") || last_part(name) == "resources.zip",
        other => FOREIGN_FORMATS.iter().any(|(ending, _)| *ending == other),
    }
}

/// Whether the backup must be refused if this file cannot be read, because nothing later would tell.
pub(super) fn is_vital(name: &str) -> bool {
    matches!(extension(name), "mca" | "mcc" | "linear") || last_part(name) == "server.properties"
}

/// Whether a world's folder of this name holds chunks, players, scores or maps.
pub(super) fn is_vital_folder(name: &str) -> bool {
    let folder = last_part(name);
    matches!(folder, "region" | "entities" | "dimensions" | "playerdata" | "players" | "data")
        || folder.starts_with("DIM")
}
