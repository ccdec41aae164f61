//! The folders that a player has chosen in a launcher's settings. A file that cannot be read names none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags};
use serde::Deserialize;

use crate::fs::text_file;

/// The "game directory" of each of the official launcher's installations that has its own.
pub(super) fn official_games(root: &Path) -> Option<Vec<PathBuf>> {
    #[derive(Deserialize)]
    struct Settings {
        profiles: BTreeMap<String, Profile>,
    }
    #[derive(Deserialize)]
    struct Profile {
        #[serde(rename = "gameDir")]
        game: Option<PathBuf>,
    }
    let bytes = text_file::read_bytes(&root.join("launcher_profiles.json")).ok()?;
    let profiles = serde_json::from_slice::<Settings>(&bytes).ok()?.profiles;
    Some(profiles.into_values().filter_map(|profile| Some(root.join(profile.game?))).collect())
}

pub(super) fn multimc_instances(root: &Path) -> Option<PathBuf> {
    let read = |name| text_file::read(&root.join(name)).ok();
    let settings = read("prismlauncher.cfg").or_else(|| read("multimc.cfg"))?;
    let value = settings.lines().find_map(|line| line.strip_prefix("InstanceDir="))?;
    // Qt quotes a value that has a comma, and doubles backslashes.
    Some(root.join(value.trim().trim_matches('"').replace(r"\\", r"\")))
}

/// The Modrinth App's "app directory", which holds both its instances and its jars.
pub(super) fn modrinth_root(root: &Path) -> Option<PathBuf> {
    let settings = root.join("app.db");
    let db = Connection::open_with_flags(settings, OpenFlags::SQLITE_OPEN_READ_ONLY).ok()?;
    let folder = db.query_row("SELECT custom_dir FROM settings", [], |row| row.get::<_, String>(0));
    folder.ok().map(PathBuf::from)
}
