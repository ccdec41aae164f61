//! Finds something to photograph: the launchers' worlds, the sample world, or what a name stands for.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Session;
use super::inspect::Place;
use super::source::Source;
use super::world::World;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::folder_of;
use crate::fs::{launcher, pattern};
use crate::version::GameVersion;
use crate::world::{self, Save};

macro_rules! sample_files {
    ($($name:literal),+) => {
        [$(($name, include_bytes!(concat!("../../samples/world/", $name)))),+]
    };
}

const SAMPLE: [(&str, &[u8]); 9] = sample_files![
    "level.dat",
    "data/idcounts.dat",
    "data/map_0.dat",
    "entities/r.-1.0.mca",
    "entities/r.0.0.mca",
    "region/r.-1.-1.mca",
    "region/r.-1.0.mca",
    "region/r.0.-1.mca",
    "region/r.0.0.mca"
];

pub struct LauncherWorld {
    pub path: PathBuf,
    /// As the game lists it.
    pub name: String,
    pub version: GameVersion,
    pub played: Option<SystemTime>,
}

/// What a name stands for. Unlike [`inspect`](super::inspect::inspect), it lists no chunks.
pub enum Glance {
    Save {
        /// As the game lists it.
        name: String,
        version: GameVersion,
        dimensions: Vec<String>,
        /// Where each one is, under their name if that is known.
        players: Vec<(Option<String>, Place)>,
        /// A backup cannot.
        takes_maps: bool,
    },
    Schematic {
        version: GameVersion,
    },
    Picture {
        size: [u32; 2],
    },
}

/// The last played first. A folder that does not open as a save is left out.
pub fn launcher_worlds(cx: &Context) -> Vec<LauncherWorld> {
    let describe = |path: PathBuf| {
        let save = Save::open_with(&path, cx).ok()?;
        let played = path.join("level.dat").metadata().and_then(|file| file.modified()).ok();
        Some(LauncherWorld { name: plain(&save.name()), version: save.version(), played, path })
    };
    let mut worlds: Vec<_> = world::launcher_saves().into_iter().filter_map(describe).collect();
    worlds.sort_by_key(|world| Reverse(world.played));
    worlds
}

/// The official launcher's folder, whether or not it is there.
pub fn game_folder() -> Option<PathBuf> {
    launcher::official()
}

/// Whether a folder is a world's own, as far as the names in it tell.
pub fn is_world(folder: &Path) -> bool {
    world::is_world(folder)
}

/// Writes the sample world, which the program carries, as `folder`.
pub fn unpack_sample(folder: &Path) -> Result<()> {
    SAMPLE.iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        let written = fs::create_dir_all(folder_of(&path)).and_then(|()| fs::write(&path, bytes));
        written.map_err(|cause| Error::writing(&path, cause))
    })
}

pub fn glance(name: &Path, session: &Session, cx: &Context) -> Result<Glance> {
    Ok(match session.begin(cx).source(&pattern::expand_to_one(name)?)? {
        Source::Picture(original) => Glance::Picture { size: original.size().into() },
        Source::World(World::Schematic { version, .. }) => Glance::Schematic { version },
        Source::World(World::Save(save)) => {
            let ids = save.dimensions().iter().map(|dimension| dimension.id.as_str().to_owned());
            let players = save.players().into_iter();
            Glance::Save {
                name: plain(&save.name()),
                version: save.version(),
                dimensions: ids.collect(),
                players: players.map(|player| (player.name, (&player.placement).into())).collect(),
                takes_maps: save.writable_home().is_ok(),
            }
        }
    })
}

/// Without the codes, such as `§l`, that colour a name in the game.
fn plain(name: &str) -> String {
    let mut pieces = name.split('§');
    let start = pieces.next().unwrap_or_default().chars();
    start.chain(pieces.flat_map(|piece| piece.chars().skip(1))).collect()
}

/// How many sources a film would find in a folder.
pub fn count_backups(folder: &Path) -> Result<usize> {
    super::film::series::count(&[folder.to_owned()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_loses_its_colours() {
        assert_eq!(plain("My §lgood§r é§7world§"), "My good éworld");
    }

    #[test]
    fn the_unpacked_sample_is_the_whole_sample() {
        let files = |root: &Path| -> Vec<_> {
            let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
            entries.filter_map(|entry| fs::read(entry.path()).ok()).collect()
        };
        let folder = tempfile::tempdir().unwrap();
        unpack_sample(folder.path()).unwrap();
        assert!(files(folder.path()) == files(Path::new("samples/world")));
    }
}
