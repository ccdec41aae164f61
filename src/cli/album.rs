//! `blockcam album`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::json;

use super::Session;
use super::info::{id_ranges, record_options};
use super::install::{functions, maps_json};
use super::options::frame::ZoomArg;
use super::outcome::{Outcome, counted};
use crate::album::{self, Entry, Moved};
use crate::error::Result;
use crate::export::still;
use crate::raster::Raster;
use crate::world::Save;

/// List, show, undo, redo and remove the pictures that were installed in a save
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
    /// Take back the last install or removal; repeat it to go further back
    Undo {
        save: PathBuf,
        /// Say what would be done, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Make again what was undone last
    Redo {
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
                let verb = if dry_run { "Would take back" } else { "Took back" };
                Ok(describe_move(verb, album::undo(&open(&save)?, dry_run)?, dry_run))
            }
            Self::Redo { save, dry_run } => {
                let verb = if dry_run { "Would redo" } else { "Redid" };
                Ok(describe_move(verb, album::redo(&open(&save)?, dry_run)?, dry_run))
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

fn describe_move(verb: &str, moved: Moved, dry_run: bool) -> Outcome {
    let which = if moved.was_interrupted { "the interrupted" } else { "the" };
    let deed = if moved.is_removal { "removal" } else { "install" };
    Outcome::default()
        .summary(format_args!(
            "{verb} {which} {deed} of {}: {} restored, {} deleted",
            album::listed(&moved.names),
            counted(moved.restored.len(), "map"),
            moved.deleted.len()
        ))
        .summary(format_args!(
            "From there, `album undo` goes {} back and `album redo` {} forward",
            counted(moved.undo_steps, "step"),
            moved.redo_steps
        ))
        .key("name", moved.names.first())
        .key("names", &moved.names)
        .key("restored", moved.restored)
        .key("deleted", moved.deleted)
        .key("undo_steps", moved.undo_steps)
        .key("redo_steps", moved.redo_steps)
        .key("dry_run", dry_run)
}

fn list(save: &Save) -> Result<Outcome> {
    let catalog = album::read(save)?;
    let pictures: Vec<_> = catalog.pictures().collect();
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
    let catalog = album::read(save)?;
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
