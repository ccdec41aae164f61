//! `blockcam recorder`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::json;

use super::Session;
use super::info::{placement_json, pose_options};
use super::outcome::{Outcome, path_text};
use crate::datapack::recorder::takes::{MAX_MINUTES, MAX_TAKES};
use crate::datapack::recorder::{NAMESPACE, TRIGGER};
use crate::error::Result;
use crate::recorder::{self, Takes};
use crate::world::Save;

/// Frame views and record flights in the game itself, for --take
#[derive(Subcommand)]
pub(super) enum RecorderCommand {
    /// Add the recorder's data pack to a save of 1.16 or later, or bring it up to date
    Install {
        /// The save, which must not be open in the game
        save: PathBuf,
        /// Say what would be done, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// List the takes, as the game last saved them
    List {
        /// A save: its folder, a backup, or its name in the launcher
        save: PathBuf,
    },
    /// Take the data pack away; the takes stay
    Remove {
        /// The save, which must not be open in the game
        save: PathBuf,
        /// Say what would be done, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
}

impl RecorderCommand {
    pub fn run(self, session: &mut Session) -> Result<Outcome> {
        let open = |path: &Path| Save::open_with(path, &session.report);
        match self {
            Self::Install { save, dry_run } => install(&open(&save)?, dry_run),
            Self::List { save } => list(&open(&save)?),
            Self::Remove { save, dry_run } => remove(&open(&save)?, dry_run),
        }
    }
}

fn install(save: &Save, dry_run: bool) -> Result<Outcome> {
    recorder::install(save, dry_run)?;
    let (verb, folder) =
        (if dry_run { "Would install" } else { "Installed" }, recorder::folder(save));
    Ok(Outcome::default()
        .summary(format_args!(
            "{verb} the recorder for Minecraft {} in {}",
            save.version(),
            folder.display()
        ))
        .summary(format_args!("In the game, any player can type: /trigger {TRIGGER}"))
        .summary(format_args!("Each may keep {MAX_TAKES} takes, of {MAX_MINUTES} minutes at most"))
        .key("path", path_text(&folder))
        .key("dry_run", dry_run))
}

fn remove(save: &Save, dry_run: bool) -> Result<Outcome> {
    let was_installed = recorder::remove(save, dry_run)?;
    let outcome = Outcome::default().key("removed", was_installed).key("dry_run", dry_run);
    let home = save.data_home();
    if !was_installed {
        return Ok(
            outcome.summary(format_args!("The recorder is not installed in {}", home.display()))
        );
    }
    let verb = if dry_run { "Would remove" } else { "Removed" };
    Ok(outcome.summary(format_args!(
        "{verb} the recorder from {}. Takes stay, unless /function {NAMESPACE}:erase was run first",
        home.display()
    )))
}

fn list(save: &Save) -> Result<Outcome> {
    let (takes, is_installed) = (Takes::of(save)?, recorder::is_installed(save));
    let takes = takes.all();
    let width =
        takes.iter().map(|(holder, ..)| holder.chars().count() + ":00".len()).max().unwrap_or(0);
    let (mut outcome, mut listed) = (Outcome::default(), Vec::new());
    for (holder, number, take) in &takes {
        let (name, start) = (format!("{holder}:{number}"), take.start());
        let kind = if take.is_flight() { "flight" } else { "view" };
        let length =
            if take.is_flight() { format!("{:.1} s", take.seconds()) } else { String::new() };
        outcome = outcome
            .answer(format_args!("{name:width$}  {kind:6} {length:>7}  {}", pose_options(&start)));
        let mut entry = placement_json(&start);
        (entry["name"], entry["holder"], entry["number"]) =
            (json!(name), json!(holder), json!(number));
        (entry["kind"], entry["seconds"]) = (json!(kind), json!(take.seconds()));
        listed.push(entry);
    }
    let outcome = outcome.key("takes", listed).key("installed", is_installed);
    Ok(match (takes.is_empty(), is_installed) {
        (false, _) => outcome,
        (true, true) => outcome.summary(format_args!(
            "There are no takes yet. Type /trigger {TRIGGER} in the game; they show here \
             once it has saved."
        )),
        (true, false) => outcome
            .summary("There are no takes; `blockcam recorder install SAVE` adds the recorder."),
    })
}
