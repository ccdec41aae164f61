//! Where the game's launchers keep their files.
//!
//! A *game folder* holds `saves` and `mods`. Most launchers have one for each instance, and keep the
//! client jars of all instances in one place.

mod moved;
mod places;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use strum::VariantArray;

use self::places::Places;

/// How a launcher's folder is laid out.
#[derive(Clone, Copy, PartialEq, VariantArray)]
enum Kind {
    Official,
    /// Prism is a fork of it.
    MultiMc,
    CurseForge,
    Modrinth,
    AtLauncher,
}

struct Launcher {
    kind: Kind,
    root: PathBuf,
}

impl Launcher {
    fn game_folders(&self) -> Vec<PathBuf> {
        let root = &self.root;
        match self.kind {
            Kind::Official => {
                [vec![root.clone()], moved::official_games(root).unwrap_or_default()].concat()
            }
            Kind::MultiMc => {
                let folder = moved::multimc_instances(root).unwrap_or(root.join("instances"));
                let games = |it: PathBuf| [".minecraft", "minecraft"].map(|name| it.join(name));
                entries(&folder).into_iter().flat_map(games).collect()
            }
            Kind::CurseForge => entries(&root.join("Instances")),
            Kind::Modrinth => entries(&root.join("profiles")),
            Kind::AtLauncher => entries(&root.join("instances")),
        }
    }

    fn versions_folder(&self) -> PathBuf {
        let path = match self.kind {
            Kind::Official => "versions",
            Kind::MultiMc => "libraries/com/mojang/minecraft",
            Kind::CurseForge => "Install/versions",
            Kind::Modrinth => "meta/versions",
            Kind::AtLauncher => "libraries/net/minecraft/client",
        };
        below(&self.root, path)
    }
}

/// The official launcher's folder, whether or not it is there.
pub(crate) fn official() -> Option<PathBuf> {
    Places::here().map(|places| places.official())
}

/// The `saves` of every launcher's game folders, each once.
pub(crate) fn saves_folders() -> Vec<PathBuf> {
    saves_folders_of(&launchers(Places::here()))
}

/// The folders that may hold a folder for each version. Those around `game` are among them, which
/// finds a launcher that lies in an unusual place.
pub(crate) fn versions_folders(game: Option<&Path>) -> Vec<PathBuf> {
    // The root is at most as far up as from `instances/NAME/.minecraft`.
    let roots = game.into_iter().flat_map(|game| game.ancestors().take(4));
    let around = roots.flat_map(|root| {
        Kind::VARIANTS.iter().map(|&kind| Launcher { kind, root: root.into() }.versions_folder())
    });
    let usual = launchers(Places::here()).into_iter().map(|launcher| launcher.versions_folder());
    let folders: BTreeSet<_> = usual.chain(around.filter(|folder| folder.is_dir())).collect();
    folders.into_iter().collect()
}

/// What the launchers call the client jar in a version's folder.
pub(crate) fn jar_names(version: &str) -> [String; 3] {
    [
        format!("{version}.jar"),
        format!("minecraft-{version}-client.jar"),
        format!("client-{version}.jar"),
    ]
}

/// The game folder whose `saves` holds a world.
pub(crate) fn game_folder_of(world: &Path) -> Option<PathBuf> {
    let game_of = |world: PathBuf| {
        world.parent().filter(|saves| saves.ends_with("saves"))?.parent().map(Path::to_owned)
    };
    // Players link worlds into several instances, so the name as given counts first.
    let as_given = std::path::absolute(world).ok().filter(|path| path.file_name().is_some());
    as_given.and_then(game_of).or_else(|| game_of(dunce::canonicalize(world).ok()?))
}

fn launchers(places: Option<Places>) -> Vec<Launcher> {
    let mut launchers = places.map(|places| places.launchers()).unwrap_or_default();
    for launcher in launchers.iter_mut().filter(|launcher| launcher.kind == Kind::Modrinth) {
        if let Some(root) = moved::modrinth_root(&launcher.root) {
            launcher.root = root;
        }
    }
    launchers
}

fn saves_folders_of(launchers: &[Launcher]) -> Vec<PathBuf> {
    let mut seen = BTreeSet::new();
    let games = launchers.iter().flat_map(Launcher::game_folders);
    let is_new = |saves: &PathBuf| saves.canonicalize().is_ok_and(|real| seen.insert(real));
    games.map(|game| game.join("saves")).filter(is_new).collect()
}

/// In the order of their names. A folder that cannot be read has none.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Joins with the system's own separator, since these paths are shown.
fn below(folder: &Path, path: &str) -> PathBuf {
    path.split('/').fold(folder.to_owned(), |folder, name| folder.join(name))
}
