//! What `map` and `animate` share when they write into a save.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::Session;
use super::info::id_ranges;
use super::outcome::{Outcome, counted, path_text};
use crate::album::{self, Entry, Install, Installed, TileSet};
use crate::datapack::item;
use crate::error::Result;
use crate::version::GameVersion;
use crate::world::map_item::MapFolder;
use crate::world::{Save, WorldLock};

/// With more maps than this, the data pack's function stands for their `/give` commands.
const GIVES_SHOWN: usize = 36;

#[derive(Args, Clone)]
pub(super) struct InstallArgs {
    /// Install the maps in this save, which must not be open in the game
    #[arg(long, value_name = "SAVE")]
    pub into: Option<PathBuf>,
    /// Keep it in the save's album under this name; using the name again updates the same maps
    #[arg(long, requires = "into", value_parser = album::check_name)]
    pub name: Option<String>,
    /// Say what would be done, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl InstallArgs {
    /// The save to write into, if one was named. It fails now rather than after a long render.
    pub fn open(&self, session: &Session) -> Result<Option<Save>> {
        let Some(path) = &self.into else { return Ok(None) };
        let save = Save::open_with(path, &session.report)?;
        let home = save.writable_home()?;
        if !self.dry_run {
            WorldLock::check_free(&home)?;
        }
        Ok(Some(save))
    }

    pub fn install(
        &self,
        save: &Save,
        tiles: TileSet,
        source: &Path,
        settings: Option<Value>,
    ) -> Result<Outcome> {
        let source =
            source.file_name().unwrap_or(source.as_os_str()).to_string_lossy().into_owned();
        let settings = settings.unwrap_or_default();
        let picture = Install { tiles, name: self.name.clone(), source, settings };
        let Installed { entry, new_ids } =
            album::install(save, vec![picture], self.dry_run)?.remove(0)?;

        let ids: BTreeSet<u32> = entry.frames.iter().flatten().copied().collect();
        let verb = if self.dry_run { "Would install" } else { "Installed" };
        let mut outcome = Outcome::default()
            .summary(format_args!(
                "{verb} \"{}\" in {}: {} ({}), taking {}",
                entry.name,
                save.data_home().display(),
                counted(ids.len(), "map"),
                id_ranges(&ids),
                counted(new_ids, "new id"),
            ))
            .key("name", &entry.name)
            .key("new_ids", new_ids)
            .key("dry_run", self.dry_run);
        let has_pack = save.version() >= GameVersion::V1_13;
        let shows_gives = entry.ticks.is_none() && (ids.len() <= GIVES_SHOWN || !has_pack);
        outcome =
            outcome.and(describe_maps(&save.maps(), &entry.frames, entry.columns, shows_gives));
        Ok(if has_pack { outcome.and(describe_functions(&entry, save.version())) } else { outcome })
    }
}

/// The keys `maps` and `commands`, and the `/give` commands for people if `shows_gives`.
pub(super) fn describe_maps(
    folder: &MapFolder,
    frames: &[Vec<u32>],
    columns: u32,
    shows_gives: bool,
) -> Outcome {
    let gives: Vec<_> =
        frames[0].iter().map(|&id| format!("/{}", item::give(id, folder.version))).collect();
    let outcome =
        Outcome::default().key("maps", maps_json(folder, frames, columns)).key("commands", &gives);
    if !shows_gives {
        return outcome;
    }
    let heading = if gives.len() == 1 {
        "To get the map:"
    } else {
        "To get the maps, row by row from the top left:"
    };
    gives
        .iter()
        .fold(outcome.summary(heading), |outcome, give| outcome.summary(format_args!("  {give}")))
}

pub(super) fn maps_json(folder: &MapFolder, frames: &[Vec<u32>], columns: u32) -> Vec<Value> {
    let tiles = frames
        .iter()
        .enumerate()
        .flat_map(|(frame, ids)| (0..).zip(ids).map(move |(tile, &id)| (frame, tile, id)));
    let describe = |(frame, tile, id): (usize, u32, u32)| {
        let (col, row, path) = (tile % columns, tile / columns, path_text(&folder.map_path(id)));
        json!({"id": id, "col": col, "row": row, "frame": frame, "path": path})
    };
    tiles.map(describe).collect()
}

/// The ids of a picture's functions, with what each does.
pub(super) fn functions(entry: &Entry, version: GameVersion) -> Vec<(String, &'static str)> {
    if version < GameVersion::V1_13 {
        return Vec::new();
    }
    let still = [
        ("give", "gives you its maps"),
        ("hang", "hangs it where you look, from its bottom left corner"),
    ];
    let film =
        [("play", "plays it, after one slow round that loads its maps"), ("stop", "stops it")];
    let verbs = still.into_iter().chain(film.into_iter().filter(|_| entry.ticks.is_some()));
    verbs.map(|(verb, effect)| (format!("blockcam:{verb}/{}", entry.key), effect)).collect()
}

fn describe_functions(entry: &Entry, version: GameVersion) -> Outcome {
    let functions = functions(entry, version);
    let outcome = Outcome::default().summary("In the game, as an operator:");
    let outcome = outcome.key("functions", functions.iter().map(|(id, _)| id).collect::<Vec<_>>());
    functions.iter().fold(outcome, |outcome, (id, effect)| {
        outcome.summary(format_args!("  /function {id}   {effect}"))
    })
}
