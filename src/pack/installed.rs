//! Finds the client jars that the game's launchers have downloaded, and the mods beside a save.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::archive::Archive;
use super::edition::Root;
use super::lenient_json::parse_json;
use super::watch::Watch;
use crate::error::Error;
use crate::fs::{extension, launcher};
use crate::version::GameVersion;

/// What a save was played with.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Game {
    pub version: GameVersion,
    /// The one whose `saves` holds it.
    pub folder: Option<PathBuf>,
}

/// A pack that lies in a save.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SavePack {
    pub path: PathBuf,
    /// The half that the game reads.
    pub root: Root,
}

/// The installed jars, in the order in which they suit a save: of its version, then the newer ones, which
/// know all of its blocks, then the older ones. `watch` learns of the folders that were searched.
pub(crate) fn installed_jars(game: &Game, watch: &Watch) -> Vec<PathBuf> {
    let save = game.version;
    let folders = launcher::versions_folders(game.folder.as_deref()).into_iter();
    let mut jars: Vec<_> = folders.flat_map(|folder| jars_in(&folder, watch)).collect();
    // Before 1.13, blocks and their files had other names.
    jars.retain(|(version, _)| *version >= GameVersion::V1_13);
    jars.sort_by_key(|(version, path)| (*version < save, version.0.abs_diff(save.0), path.clone()));
    jars.into_iter().map(|(_, path)| path).collect()
}

/// The jars in the game's `mods`, in order of name, and why any others there do not open.
pub(crate) fn installed_mods(game: &Game, watch: &Watch) -> (Vec<PathBuf>, Vec<Error>) {
    let (mut jars, mut faults) = (Vec::new(), Vec::new());
    let Some(game) = &game.folder else { return (jars, faults) };
    let folder = game.join("mods");
    watch.add_exactly(&folder);
    // Launchers turn a mod off by giving it another ending.
    for jar in launcher::entries(&folder).into_iter().filter(|path| extension(path) == "jar") {
        watch.add_exactly(&jar);
        match Archive::open_zip(&jar) {
            Ok(_) => jars.push(jar),
            Err(fault) => faults.push(fault),
        }
    }
    (jars, faults)
}

fn jars_in(versions: &Path, watch: &Watch) -> Vec<(GameVersion, PathBuf)> {
    watch.add_exactly(versions);
    let jar_in = |folder: PathBuf| {
        watch.add_exactly(&folder);
        let name = folder.file_name()?.to_str()?;
        let files = launcher::jar_names(name);
        let jar = files.into_iter().map(|file| folder.join(file)).find(|path| path.is_file())?;
        Some((name.parse().ok().or_else(|| version_inside(&jar))?, jar))
    };
    launcher::entries(versions).into_iter().filter_map(jar_in).collect()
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
