//! `blockcam recorder`.

use std::path::{Path, PathBuf};

use blockcam::Result;
use blockcam::unstable::recorder::{MAX_MINUTES, MAX_TAKES, NAMESPACE, Recorder, TRIGGER};
use clap::Subcommand;
use serde_json::json;

use crate::App;
use crate::outcome::Outcome;
use crate::text::{path_text, place_json, pose_options};

/// Frame views and record flights in the game itself, for --take
#[derive(Subcommand)]
pub enum RecorderCommand {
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
    pub fn run(self, app: &App) -> Result<Outcome> {
        let open = |path: &Path| Recorder::open(path, &app.session, &app.cx);
        match self {
            Self::Install { save, dry_run } => install(&open(&save)?, dry_run),
            Self::List { save } => list(&open(&save)?),
            Self::Remove { save, dry_run } => remove(&open(&save)?, dry_run),
        }
    }
}

fn install(recorder: &Recorder, dry_run: bool) -> Result<Outcome> {
    let folder = recorder.install(dry_run)?;
    let verb = if dry_run { "Would install" } else { "Installed" };
    Ok(Outcome::default()
        .summary(format_args!(
            "{verb} the recorder for Minecraft {} in {}",
            recorder.version(),
            folder.display()
        ))
        .summary(format_args!("In the game, any player can type: /trigger {TRIGGER}"))
        .summary(format_args!("Each may keep {MAX_TAKES} takes, of {MAX_MINUTES} minutes at most"))
        .key("path", path_text(&folder))
        .key("dry_run", dry_run))
}

fn remove(recorder: &Recorder, dry_run: bool) -> Result<Outcome> {
    let was_installed = recorder.remove(dry_run)?;
    let outcome = Outcome::default().key("removed", was_installed).key("dry_run", dry_run);
    let home = recorder.world();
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

fn list(recorder: &Recorder) -> Result<Outcome> {
    let takes = recorder.takes()?;
    let is_installed = recorder.is_installed();
    let width =
        takes.iter().map(|take| take.holder.chars().count() + ":00".len()).max().unwrap_or(0);
    let mut outcome = Outcome::default();
    let mut listed = Vec::new();
    for take in &takes {
        let name = format!("{}:{}", take.holder, take.number);
        let kind = if take.is_flight { "flight" } else { "view" };
        let length = if take.is_flight { format!("{:.1} s", take.seconds) } else { String::new() };
        let pose = pose_options(&take.start);
        outcome = outcome.answer(format_args!("{name:width$}  {kind:6} {length:>7}  {pose}"));
        let mut entry = place_json(&take.start);
        entry["name"] = json!(name);
        entry["holder"] = json!(take.holder);
        entry["number"] = json!(take.number);
        entry["kind"] = json!(kind);
        entry["seconds"] = json!(take.seconds);
        listed.push(entry);
    }
    let outcome = outcome.list("takes", listed).key("installed", is_installed);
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
