//! Map files outside any save.

use std::path::{Path, PathBuf};

use super::still::Still;
use super::{MapFile, give_commands, map_files};
use crate::context::Context;
use crate::error::Result;
use crate::fs::atomic::Sealed;
use crate::install::map_dat;
use crate::job::picture_job::Turn;
use crate::job::preview::Preview;
use crate::job::session::Run;
use crate::job::settings::PictureSettings;
use crate::job::settings::plan::Purpose;
use crate::job::{PictureInfo, Session};
use crate::message::message;
use crate::setting::Setting;
use crate::version::GameVersion;
use crate::world::map_item::MapFolder;

/// Writes a picture as map files, to be copied into a save by hand.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapFilesJob {
    /// A save, a schematic, an image or a map file.
    pub source: PathBuf,
    /// The folder. No file in it is replaced.
    pub output: PathBuf,
    /// The id of the top left map. The others follow, row by row.
    pub first_id: u32,
    /// Says what would be done, and writes nothing.
    pub dry_run: bool,
    /// Also writes what the maps will show.
    pub preview: Option<Preview>,
    /// The pose, the look, the size and the colours.
    pub picture: PictureSettings,
}

/// What a [`MapFilesJob`] wrote.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapFilesOutput {
    /// How it was taken, and what it lacks.
    pub picture: PictureInfo,
    /// Where the files are.
    pub folder: PathBuf,
    /// The game that they are for.
    pub version: GameVersion,
    /// Row by row.
    pub maps: Vec<MapFile>,
    /// The `/give` command of each map.
    pub commands: Vec<String>,
    /// The preview, if one was asked for.
    pub preview: Option<PathBuf>,
    /// Whether no map was written.
    pub dry_run: bool,
}

impl MapFilesJob {
    /// With every other setting at its default.
    pub fn new(source: impl Into<PathBuf>, output: impl Into<PathBuf>, first_id: u32) -> Self {
        Self {
            source: source.into(),
            output: output.into(),
            first_id,
            dry_run: false,
            preview: None,
            picture: PictureSettings::default(),
        }
    }

    /// All of the files appear, or none does.
    pub fn run(&self, session: &Session, cx: &Context) -> Result<MapFilesOutput> {
        self.run_in(&session.begin(cx), Turn::default())
    }

    pub(in crate::job) fn run_in(&self, run: &Run, turn: Turn) -> Result<MapFilesOutput> {
        let Still { image, info, version, preview, .. } =
            run.maps(&self.source, &self.picture, Purpose::LooseMaps, self.preview.as_ref(), turn)?;
        let folder = MapFolder { path: self.output.clone(), version };
        let tiles = image.tiles();
        // The maps of every turn may end up in one save.
        let first_id = self.first_id.saturating_add(turn.number.saturating_mul(tiles.len() as u32));
        let ids = map_dat::write_loose(&folder, first_id, &tiles, self.dry_run, run.cx)?;
        preview.map_or(Ok(()), Sealed::commit)?;
        explain_counter(folder.version, ids[ids.len() - 1], run.cx);
        Ok(MapFilesOutput {
            picture: info,
            commands: give_commands(&folder, &ids),
            maps: map_files(&folder, &[ids], image.grid().0),
            version: folder.version,
            folder: folder.path,
            preview: self.preview.as_ref().map(|preview| preview.path.clone()),
            dry_run: self.dry_run,
        })
    }
}

fn explain_counter(version: GameVersion, last_id: u32, cx: &Context) {
    let in_save = MapFolder::of_world(Path::new(""), version);
    let advice = format!(
        "these files go into the save's {} folder. Its counter, {}, must then be {last_id} or \
         more, or the game will give these ids to new maps and overwrite them; ",
        in_save.path.display(),
        in_save.counter_path().display(),
    );
    cx.note(message![advice, Setting::Into, " SAVE sees to that"]);
}
