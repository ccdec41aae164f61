//! `blockcam album`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::json;

use super::Session;
use super::info::{id_ranges, record_options};
use super::install::{functions, maps_json};
use super::options::frame::ZoomArg;
use super::outcome::{Outcome, counted};
use crate::album::{self, Catalog, Entry};
use crate::error::Result;
use crate::export::still;
use crate::raster::Raster;
use crate::world::Save;

/// List, show, undo and remove the pictures that were installed in a save
#[derive(Subcommand)]
pub(super) enum AlbumCommand {
    /// List the pictures with their ids and settings
    List { save: PathBuf },
    /// Write a picture as its maps now hold it
    Show {
        save: PathBuf,
        name: String,
        /// The picture to write: .png, .jpg, .webp or .bmp
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        zoom: ZoomArg,
    },
    /// Take back the last install, restoring the pixels that it replaced
    Undo {
        save: PathBuf,
        /// Say what would be done, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Forget a picture and its functions
    Remove {
        save: PathBuf,
        name: String,
        /// Delete its map files too, which blanks it wherever it hangs
        #[arg(long)]
        delete_maps: bool,
        /// Say what would be done, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
}

impl AlbumCommand {
    pub fn run(self, session: &mut Session) -> Result<Outcome> {
        let open = |path: &Path| Save::open_with(path, &session.report);
        match self {
            Self::List { save } => list(&open(&save)?),
            Self::Show { save, name, output, zoom } => show(&open(&save)?, &name, &output, zoom),
            Self::Undo { save, dry_run } => {
                let undone = album::undo(&open(&save)?, dry_run)?;
                let verb = if dry_run { "Would take back" } else { "Took back" };
                let (name, restored, deleted) =
                    (&undone.name, counted(undone.restored.len(), "map"), undone.deleted.len());
                Ok(Outcome::default()
                    .summary(format_args!(
                        "{verb} the last install of \"{name}\": \
                         {restored} restored, {deleted} deleted"
                    ))
                    .key("name", name)
                    .key("restored", undone.restored)
                    .key("deleted", undone.deleted)
                    .key("dry_run", dry_run))
            }
            Self::Remove { save, name, delete_maps, dry_run } => {
                let deleted = album::remove(&open(&save)?, &name, delete_maps, dry_run)?;
                let verb = if dry_run { "Would remove" } else { "Removed" };
                let maps = if delete_maps {
                    format!(" with {}", counted(deleted.len(), "map"))
                } else {
                    "; its maps stay".to_owned()
                };
                Ok(Outcome::default()
                    .summary(format_args!("{verb} \"{name}\"{maps}"))
                    .key("name", name)
                    .key("deleted", deleted)
                    .key("dry_run", dry_run))
            }
        }
    }
}

fn list(save: &Save) -> Result<Outcome> {
    let pictures = Catalog::of(save)?.pictures;
    let mut outcome = Outcome::default()
        .key("pictures", pictures.iter().map(|entry| to_json(save, entry)).collect::<Vec<_>>());
    if pictures.is_empty() {
        return Ok(outcome.answer(
            "The album is empty; `blockcam map SOURCE --into SAVE --name NAME` adds to it.",
        ));
    }
    for entry in &pictures {
        let length = entry
            .ticks
            .map(|_| format!(", {}", counted(entry.frames.len(), "frame")))
            .unwrap_or_default();
        let ids = id_ranges(&entry.frames.iter().flatten().copied().collect());
        let hang = functions(entry, save.version())
            .get(1)
            .map(|(id, _)| format!("; {id}"))
            .unwrap_or_default();
        outcome = outcome
            .answer(format_args!(
                "{}: {}x{} maps{length}, {ids}{hang}",
                entry.name, entry.columns, entry.rows
            ))
            .answer(
                format!("  from {} {}", entry.source, record_options(&entry.settings)).trim_end(),
            );
    }
    Ok(outcome)
}

fn to_json(save: &Save, entry: &Entry) -> serde_json::Value {
    json!({
        "name": entry.name,
        "columns": entry.columns,
        "rows": entry.rows,
        "frames": entry.frames.len(),
        "maps": maps_json(&save.maps(), &entry.frames, entry.columns),
        "functions": functions(entry, save.version()).into_iter().map(|(id, _)| id).collect::<Vec<_>>(),
        "source": entry.source,
        "settings": entry.settings,
    })
}

fn show(save: &Save, name: &str, output: &Path, zoom: ZoomArg) -> Result<Outcome> {
    still::Format::of(output)?;
    let catalog = Catalog::of(save)?;
    let entry = catalog.find(name)?;
    let picture = Raster::Map(album::show(save, entry)?);
    let zoom = zoom.for_size(picture.size())?;
    still::draft(
        output,
        &picture.zoomed(zoom),
        Some(&entry.settings).filter(|settings| !settings.is_null()),
    )?
    .commit()?;
    Ok(Outcome::default().file(output).summary(format_args!("Wrote {}", output.display())))
}
