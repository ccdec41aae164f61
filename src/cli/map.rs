//! `blockcam map`.

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use super::Session;
use super::capture::Purpose;
use super::each::{Parts, Repeatable};
use super::install::{InstallArgs, describe_maps};
use super::options::PictureArgs;
use super::outcome::{Outcome, counted};
use crate::album::TileSet;
use crate::error::Result;
use crate::export::map_dat;
use crate::map_color::MapImage;
use crate::version::GameVersion;
use crate::world::Save;
use crate::world::map_item::MapFolder;

/// Make map items of a picture, in a save or as loose files
#[derive(Args, Clone)]
#[command(group(ArgGroup::new("destination").args(["into", "output"]).required(true)))]
pub(super) struct MapArgs {
    /// A save (its folder, a backup, or its name in the launcher), an image or a map file
    source: PathBuf,
    #[command(flatten)]
    install: InstallArgs,
    /// Write loose map files into this folder instead
    #[arg(long, short, value_name = "DIR", requires = "first_id", conflicts_with = "name")]
    output: Option<PathBuf>,
    /// The id of the first loose map; `blockcam info SAVE` shows the next free one
    #[arg(long, value_name = "N", conflicts_with = "into")]
    first_id: Option<u32>,
    #[command(flatten)]
    picture: PictureArgs,
}

impl Repeatable for MapArgs {
    fn parts(&mut self) -> Parts<'_> {
        Parts {
            source: &self.source,
            pose: &mut self.picture.pose,
            outputs: self.output.iter_mut().collect(),
            name: self.install.name.as_mut(),
        }
    }

    fn run_once(self, turn: u32, session: &mut Session) -> Result<Outcome> {
        let target = self.install.open(session)?;
        let purpose = Purpose::Maps(target.as_ref().map(Save::version));
        let capture = self.picture.capture(&self.source, purpose, session)?;
        let (outcome, version) = (capture.outcome(), capture.version);
        let image = self.picture.to_map_colors(&capture.raster, version, purpose);
        Ok(outcome.and(match &target {
            Some(save) => {
                self.install.install(save, TileSet::still(&image), &self.source, capture.record)?
            }
            None => self.write_loose(&image, turn, version, session)?,
        }))
    }
}

impl MapArgs {
    fn write_loose(
        &self,
        image: &MapImage,
        turn: u32,
        version: GameVersion,
        session: &Session,
    ) -> Result<Outcome> {
        let folder = MapFolder { path: self.output.clone().unwrap_or_default(), version };
        let tiles = image.tiles();
        // The maps of every turn of --each may end up in one save.
        let first_id =
            self.first_id.unwrap_or(0).saturating_add(turn.saturating_mul(tiles.len() as u32));
        let ids = map_dat::write_loose(&folder, first_id, &tiles, self.install.dry_run)?;
        let in_save = MapFolder::of_world(Path::new(""), version);
        session.report.note(format_args!(
            "these files go into the save's {} folder. Its counter, {}, must then be {} or more, or the game will \
             give these ids to new maps and overwrite them; --into SAVE sees to that",
            in_save.path.display(),
            in_save.counter_path().display(),
            ids[ids.len() - 1],
        ));
        let verb = if self.install.dry_run { "Would write" } else { "Wrote" };
        let summary = format!(
            "{verb} {} for Minecraft {version} to {}",
            counted(ids.len(), "map"),
            folder.path.display()
        );
        let outcome = Outcome::default().summary(summary).key("dry_run", self.install.dry_run);
        let outcome = ids.iter().fold(outcome, |outcome, &id| outcome.file(&folder.map_path(id)));
        Ok(outcome.and(describe_maps(&folder, &[ids], image.grid().0, true)))
    }
}
