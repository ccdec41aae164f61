//! Finds the client jars that the game's launchers have downloaded.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::archive::Archive;
use super::files::PackFiles;
use super::lenient_json::parse_json;
use super::watch::Watch;
use crate::fs::launcher;
use crate::version::GameVersion;

/// The installed jars, in the order in which they suit a save: of its version, then the newer ones, which
/// know all of its blocks, then the older ones. `watch` learns of the folders that were searched.
pub(crate) fn installed_jars(save: GameVersion, watch: &Watch) -> Vec<PathBuf> {
    let official = launcher::official().map(|folder| folder.join("versions"));
    let prism =
        launcher::prism().into_iter().map(|folder| folder.join("libraries/com/mojang/minecraft"));
    let folders = official.into_iter().chain(prism);
    let mut jars: Vec<_> = folders.flat_map(|folder| jars_in(&folder, watch)).collect();
    // Before 1.13, blocks and their files had other names.
    jars.retain(|(version, _)| *version >= GameVersion::V1_13);
    jars.sort_by_key(|(version, path)| (*version < save, version.0.abs_diff(save.0), path.clone()));
    jars.into_iter().map(|(_, path)| path).collect()
}

fn jars_in(versions: &Path, watch: &Watch) -> Vec<(GameVersion, PathBuf)> {
    watch.add_exactly(versions);
    let jar_in = |folder: PathBuf| {
        watch.add_exactly(&folder);
        let name = folder.file_name()?.to_str()?;
        let files = [format!("{name}.jar"), format!("minecraft-{name}-client.jar")];
        let jar = files.into_iter().map(|file| folder.join(file)).find(|path| path.is_file())?;
        Some((name.parse().ok().or_else(|| version_inside(&jar))?, jar))
    };
    fs::read_dir(versions)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| jar_in(entry.path()))
        .collect()
}

/// Snapshots, mod loaders' profiles and releases newer than this program tell their version only here.
fn version_inside(jar: &Path) -> Option<GameVersion> {
    #[derive(Deserialize)]
    struct VersionFile {
        world_version: i32,
    }
    let bytes = Archive::open_zip(jar).ok()?.read("version.json")?.ok()?;
    Some(GameVersion(parse_json::<VersionFile>(&bytes).ok()?.world_version))
}
