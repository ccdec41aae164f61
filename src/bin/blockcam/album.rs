//! `blockcam album`.

use std::path::{Path, PathBuf};

use blockcam::Result;
use blockcam::unstable::album::{Album, AlbumEntry, Change, Moved, Told, listed};
use blockcam::unstable::counted;
use clap::{Args, Subcommand};
use serde_json::{Value, json};

use crate::App;
use crate::options::{LiveArgs, ZoomArg};
use crate::outcome::Outcome;
use crate::pictures::with_update;
use crate::text::{id_ranges, map_json, path_text, record_options};

/// List, show, undo, redo and remove the pictures that were installed in a save
#[derive(Subcommand)]
pub enum AlbumCommand {
    /// List the pictures with their ids and settings
    List { save: PathBuf },
    /// Write a picture or a film as its maps now hold it
    Show {
        save: PathBuf,
        name: String,
        /// A .png, .jpg, .webp or .bmp; for a whole film a .gif, .webp, .apng, .mp4 or .webm
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        zoom: ZoomArg,
    },
    /// Take back the last install or removal; repeat it to go further back
    Undo {
        save: PathBuf,
        #[command(flatten)]
        how: ChangeArgs,
    },
    /// Make again what was undone last
    Redo {
        save: PathBuf,
        #[command(flatten)]
        how: ChangeArgs,
    },
    /// Forget a picture and its functions
    Remove {
        save: PathBuf,
        name: String,
        /// Delete its map files too, which blanks it wherever it hangs
        #[arg(long)]
        delete_maps: bool,
        #[command(flatten)]
        how: ChangeArgs,
    },
}

#[derive(Args)]
pub struct ChangeArgs {
    /// Say what would be done, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    live: LiveArgs,
}

impl ChangeArgs {
    fn change(&self) -> Change {
        Change { dry_run: self.dry_run, live: self.live.settings() }
    }
}

impl AlbumCommand {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let open = |save: &Path| Album::open(save, &app.session, &app.cx);
        match self {
            Self::List { save } => Ok(describe(&open(&save)?.list()?)),
            Self::Show { save, name, output, zoom } => {
                let files = open(&save)?.show(&name, &output, zoom.zoom)?;
                Ok(Outcome::default()
                    .list("files", files.iter().map(|path| path_text(path)))
                    .summary(format_args!("Wrote {}", output.display())))
            }
            Self::Undo { save, how } => {
                let verb = if how.dry_run { "Would take back" } else { "Took back" };
                Ok(describe_move(verb, open(&save)?.undo(&how.change())?, how.dry_run))
            }
            Self::Redo { save, how } => {
                let verb = if how.dry_run { "Would redo" } else { "Redid" };
                Ok(describe_move(verb, open(&save)?.redo(&how.change())?, how.dry_run))
            }
            Self::Remove { save, name, delete_maps, how } => {
                let (deleted, update) = open(&save)?.remove(&name, delete_maps, &how.change())?;
                let verb = if how.dry_run { "Would remove" } else { "Removed" };
                let maps = if delete_maps {
                    format!(" with {}", counted(deleted.len(), "map"))
                } else {
                    "; its maps stay".to_owned()
                };
                let outcome = Outcome::default()
                    .summary(format_args!("{verb} \"{name}\"{maps}"))
                    .key("name", name)
                    .key("deleted", deleted)
                    .key("dry_run", how.dry_run);
                Ok(update.iter().fold(outcome, with_update))
            }
        }
    }
}

fn describe_move(verb: &str, (moved, update): Told<Moved>, dry_run: bool) -> Outcome {
    let which = if moved.was_interrupted { "the interrupted" } else { "the" };
    let deed = if moved.is_removal { "removal" } else { "install" };
    let outcome = Outcome::default()
        .summary(format_args!(
            "{verb} {which} {deed} of {}: {} restored, {} deleted",
            listed(&moved.names),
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
        .key("dry_run", dry_run);
    update.iter().fold(outcome, with_update)
}

fn describe(entries: &[AlbumEntry]) -> Outcome {
    let mut outcome = Outcome::default().list("pictures", entries.iter().map(to_json));
    if entries.is_empty() {
        return outcome.answer(
            "The album is empty; `blockcam map SOURCE --into SAVE --name NAME` adds to it.",
        );
    }
    for AlbumEntry { picture, source, record } in entries {
        let length = picture.frames.map(|frames| format!(", {}", counted(frames, "frame")));
        let hang = picture.functions.iter().find(|function| function.id.contains(":hang/"));
        outcome = outcome
            .answer(format_args!(
                "{}: {}x{} maps{}, {}{}",
                picture.name,
                picture.columns,
                picture.rows,
                length.unwrap_or_default(),
                id_ranges(&picture.maps.iter().map(|map| map.id).collect()),
                hang.map(|function| format!("; {}", function.id)).unwrap_or_default()
            ))
            .answer(format!("  from {source} {}", record_options(record)).trim_end());
    }
    outcome
}

fn to_json(AlbumEntry { picture, source, record }: &AlbumEntry) -> Value {
    json!({
        "name": picture.name,
        "columns": picture.columns,
        "rows": picture.rows,
        "frames": picture.frames.unwrap_or(1),
        "maps": picture.maps.iter().map(map_json).collect::<Value>(),
        "functions": picture.functions.iter().map(|function| &*function.id).collect::<Value>(),
        "loot_table": picture.loot_table,
        "source": source,
        "settings": record,
    })
}
