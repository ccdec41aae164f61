//! Map items: in a save, in a bundle, or as loose files.

mod bundle;
mod install;
mod loose;
mod still;

use std::path::PathBuf;

pub use self::bundle::{BundleJob, BundleOutput};
pub use self::install::{AlbumPicture, Function, InstallJob, InstallOutput};
pub(super) use self::install::{PendingInstall, Target};
pub use self::loose::{MapFilesJob, MapFilesOutput};
use crate::datapack::item;
use crate::world::map_item::MapFolder;

/// One tile of a picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapFile {
    /// The map's id in the game.
    pub id: u32,
    /// From the left, counted from 0.
    pub column: u32,
    /// From the top, counted from 0.
    pub row: u32,
    /// 0, unless the picture is a film.
    pub frame: usize,
    /// The file.
    pub path: PathBuf,
}

/// `frames` has the ids of each frame, row by row.
fn map_files(folder: &MapFolder, frames: &[Vec<u32>], columns: u32) -> Vec<MapFile> {
    let mut files = Vec::new();
    for (frame, ids) in frames.iter().enumerate() {
        for (tile, &id) in (0..).zip(ids) {
            let path = folder.map_path(id);
            files.push(MapFile { id, column: tile % columns, row: tile / columns, frame, path });
        }
    }
    files
}

fn give_commands(folder: &MapFolder, ids: &[u32]) -> Vec<String> {
    ids.iter().map(|&id| format!("/{}", item::give(id, folder.version))).collect()
}
