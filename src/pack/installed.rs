//! Finds the client jars that the game's launchers have downloaded.

use std::fs;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::archive::Archive;
use super::files::PackFiles;
use super::loose::parse_json;
use crate::fs::launcher;
use crate::version::GameVersion;

/// The installed jar that best suits a save: of its version, else the next newer, which knows all
/// of its blocks, else the newest there is.
pub(crate) fn installed_jar(save: GameVersion) -> Option<PathBuf> {
    let official = launcher::official().map(|folder| folder.join("versions"));
    let prism =
        launcher::prism().into_iter().map(|folder| folder.join("libraries/com/mojang/minecraft"));
    nearest(official.into_iter().chain(prism).flat_map(|folder| jars_in(&folder)).collect(), save)
}

/// Before 1.13, blocks and their files had other names.
fn nearest(mut jars: Vec<(GameVersion, PathBuf)>, save: GameVersion) -> Option<PathBuf> {
    jars.retain(|(version, _)| *version >= GameVersion::V1_13);
    jars.sort_by_key(|(version, path)| (*version < save, version.0.abs_diff(save.0), path.clone()));
    // A launcher that was stopped early leaves a jar that does not open.
    jars.into_iter().map(|(_, path)| path).find(|path| has_zip_ending(path))
}

fn jars_in(versions: &Path) -> Vec<(GameVersion, PathBuf)> {
    let jar_in = |folder: PathBuf| {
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

/// Whether the record that ends a zip is there, which is far quicker to tell than opening it.
fn has_zip_ending(jar: &Path) -> bool {
    let tail = || {
        let mut file = fs::File::open(jar)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(4096)))?;
        let mut tail = Vec::new();
        file.read_to_end(&mut tail).map(|_| tail)
    };
    tail().is_ok_and(|tail| tail.windows(4).any(|bytes| bytes == b"PK\x05\x06"))
}
