//! From whatever a person calls their save to the world's folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{Archive, Backups, Format};
use super::files::{self, Files, name_of};
use super::region::region_named;
use super::server::Server;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::launcher;
use crate::world::dimension::{self, DimensionId, SPLIT_WORLDS};

pub(crate) struct Location {
    pub files: Files,
    pub world: PathBuf,
    /// Set when the name was that of one dimension's folder or file.
    pub dimension: Option<DimensionId>,
    /// Set when the world is no more than a folder of region files.
    pub loose_regions: bool,
}

pub(crate) fn locate(name: &Path, backups: &Backups, cx: &Context) -> Result<Location> {
    let backup = name.ancestors().skip(1).find(|above| above.is_file());
    if let Some((backup, format)) =
        backup.and_then(|backup| Some((backup, Format::of(backup).ok()??)))
    {
        let inner = name.strip_prefix(backup).unwrap_or(name);
        return in_archive(backups.open(backup, format, cx)?, inner, cx);
    }
    let path = if name.exists() { name.to_owned() } else { in_launchers(name)? };
    // `.` and `..` hide the folder's name and its parents, which both matter.
    let named = |folder: &Path| match folder.file_name() {
        Some(_) => Ok(folder.to_owned()),
        None => folder.canonicalize().map_err(|cause| Error::reading(name, cause)),
    };
    if path.is_dir() {
        path.read_dir().map_err(|cause| Error::reading(name, cause))?;
        return in_folder(Files::OnDisk, &named(&path)?, 1, cx);
    }
    if is_part_of_save(&path) {
        return in_folder(Files::OnDisk, &named(crate::fs::atomic::folder_of(&path))?, 0, cx);
    }
    match Format::of(&path).map_err(|cause| Error::reading(name, cause))? {
        Some(format) => in_archive(backups.open(&path, format, cx)?, Path::new(""), cx),
        None if name_of(&path).ends_with(".mca") => Err(Error::failure(format!(
            "{}: a region's name gives its place, so it must keep the form r.X.Z.mca",
            name.display()
        ))),
        None => Err(Error::failure(format!(
            "{} is not a save; give a world's folder, or a .zip or .tar backup of one",
            name.display()
        ))),
    }
}

/// `inner` picks one of several worlds.
fn in_archive(archive: Arc<Archive>, inner: &Path, cx: &Context) -> Result<Location> {
    const DEEPEST_WORLD: u32 = 16;
    let folder = archive.root().iter().chain(inner).collect::<PathBuf>();
    in_folder(Files::Archived(archive), &folder, DEEPEST_WORLD, cx)
}

pub(crate) fn is_part_of_save(file: &Path) -> bool {
    region_named(file).is_some() || name_of(file).starts_with("level.dat")
}

/// Looks in `folder`, above it, and up to `depth` levels below it.
fn in_folder(files: Files, folder: &Path, depth: u32, cx: &Context) -> Result<Location> {
    let shown = files.shown(folder);
    let mut level = vec![folder.to_owned()];
    for _ in 0..=depth {
        let mut worlds = Vec::new();
        for path in &level {
            if is_world(path) || has_regions(path) {
                worlds.push(path.clone());
            } else {
                worlds.extend(main_of_server(path, &files, cx)?);
            }
        }
        if worlds.len() > 1 {
            worlds.retain(|world| main_of_split(world).is_none());
        }
        match worlds.as_slice() {
            [] => level = level.iter().flat_map(|path| files::subfolders(path)).collect(),
            [world] => return describe(files, world),
            worlds => {
                let paths: Vec<_> = worlds
                    .iter()
                    .map(|world| format!("\n  {}", files.shown(world).display()))
                    .collect();
                return Err(Error::failure(format!(
                    "{} holds several worlds; give one of them:{}",
                    shown.display(),
                    paths.concat()
                )));
            }
        }
    }
    Err(Error::failure(format!(
        "{} is not a Java Edition save: it has no level.dat and no region files",
        shown.display()
    )))
}

fn describe(files: Files, folder: &Path) -> Result<Location> {
    if folder.join("levelname.txt").exists() && !folder.join("region").exists()
        || folder.join("db/CURRENT").exists()
    {
        return Err(Error::failure(format!(
            "{} is a Bedrock Edition world; blockcam reads Java Edition saves only, so \
             convert it first",
            files.shown(folder).display()
        )));
    }
    let (world, dimension) = match enclosing_world(folder) {
        Some((world, dimension)) => (world, Some(dimension)),
        None => (folder.to_owned(), None),
    };
    let (world, dimension) = match main_of_split(&world) {
        Some((main, dimension)) => (main, Some(dimension)),
        None => (world, dimension),
    };
    let world = files.plain(&world);
    Ok(Location { files, loose_regions: !is_world(&world), world, dimension })
}

pub(crate) fn is_world(folder: &Path) -> bool {
    ["level.dat", "level.dat_old", "region"].iter().any(|name| folder.join(name).exists())
}

/// Whether a folder is a world, a server or loose regions, whatever else lies in it.
pub(crate) fn holds_a_world(folder: &Path) -> bool {
    is_world(folder) || has_regions(folder) || folder.join("server.properties").exists()
}

/// Those of a folder's entries that are saves or archives.
pub(crate) fn backups_in(entries: &[PathBuf]) -> Vec<PathBuf> {
    // A damaged archive is among them, so that it is not left out without a word.
    const ENDINGS: [&str; 7] = ["zip", "tar", "tgz", "7z", "rar", "zst", "xz"];
    let is_backup = |path: &&PathBuf| {
        if path.is_dir() {
            let has_world = holds_a_world(path) || files::subfolders(path).any(|it| is_world(&it));
            return has_world && main_of_split(path).is_none();
        }
        ENDINGS.contains(&crate::fs::extension(path).as_str())
            || name_of(path).ends_with(".tar.gz")
            || path.is_file() && matches!(Format::of(path), Ok(Some(_)))
    };
    entries.iter().filter(is_backup).cloned().collect()
}

fn has_regions(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| region_named(&entry.path()).is_some())
}

/// The world of which `folder` is a dimension, or a dimension's `region` or `entities` folder.
fn enclosing_world(folder: &Path) -> Option<(PathBuf, DimensionId)> {
    if folder.join("level.dat").exists() {
        return None;
    }
    let folder = folder.canonicalize().ok()?;
    let world =
        folder.ancestors().skip(1).take(8).find(|above| above.join("level.dat").exists())?;
    let is_ours = |regions: &Path| {
        *regions == folder.join("region")
            || *regions == folder
            || regions.with_file_name("entities") == folder
    };
    let (id, _) =
        dimension::region_folders(world).into_iter().find(|(_, folders)| is_ours(&folders[0]))?;
    Some((world.to_owned(), id))
}

/// For Bukkit's `world_nether` and `world_the_end`, `world` and the dimension split off from it.
fn main_of_split(world: &Path) -> Option<(PathBuf, DimensionId)> {
    SPLIT_WORLDS.iter().find_map(|(suffix, inner)| {
        let main = world.with_file_name(name_of(world).strip_suffix(suffix)?);
        let is_split = main.join("level.dat").exists()
            && world.join(inner).exists()
            && !world.join("region").exists();
        is_split.then(|| (main, DimensionId::parse(&inner["DIM".len()..])))
    })
}

/// The world that the server in `root` runs, if that is a server's folder.
fn main_of_server(root: &Path, files: &Files, cx: &Context) -> Result<Option<PathBuf>> {
    let Some(Server { properties, level_name, world }) = Server::at(root, files)? else {
        return Ok(None);
    };
    let is_other =
        |path: &PathBuf| is_world(path) && *path != world && main_of_split(path).is_none();
    let others: Vec<_> = files::subfolders(root).filter(is_other).map(|it| name_of(&it)).collect();
    let others = others.join(", ");
    let properties = files.shown(&properties);
    match level_name {
        _ if is_world(&world) => {
            if !others.is_empty() {
                cx.note(format_args!(
                    "taking {}, which {} makes the server's world, and not {others}",
                    files.shown(&world).display(),
                    properties.display()
                ));
            }
            Ok(Some(world))
        }
        None => Ok(None),
        Some(name) => {
            let held =
                if others.is_empty() { String::new() } else { format!(", such as {others}") };
            Err(Error::failure(format!(
                "{} has level-name \"{name}\", but there is no such world; give a world's own \
                 folder{held}",
                properties.display()
            )))
        }
    }
}

/// The folders in the `saves` of every launcher.
pub(crate) fn launcher_saves() -> Vec<PathBuf> {
    launcher::saves_folders().iter().flat_map(|saves| files::subfolders(saves)).collect()
}

/// The save of that name in any launcher.
fn in_launchers(name: &Path) -> Result<PathBuf> {
    let saves = launcher_saves();
    let matching: Vec<_> =
        saves.iter().filter(|save| save.file_name() == Some(name.as_os_str())).collect();
    let name = name.display();
    match matching.as_slice() {
        [save] => Ok(save.to_path_buf()),
        [] if saves.is_empty() => Err(Error::failure(format!("{name}: no such file or folder"))),
        [] => {
            let names: Vec<_> = saves.iter().take(12).map(|save| name_of(save)).collect();
            let names = names.join(", ");
            Err(Error::failure(format!(
                "{name}: no such file, folder or save; the launcher's saves include {names}"
            )))
        }
        several => {
            let paths: Vec<_> =
                several.iter().map(|save| format!("\n  {}", save.display())).collect();
            Err(Error::failure(format!(
                "several saves are named {name}; give one's path:{}",
                paths.concat()
            )))
        }
    }
}
