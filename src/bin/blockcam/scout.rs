//! `blockcam scout`.

use std::path::PathBuf;

use blockcam::unstable::MAX_VIEWS;
use blockcam::{Result, ScoutJob, ScoutOutput, Time};
use clap::Args;
use serde_json::json;

use crate::App;
use crate::options::parsed;
use crate::outcome::Outcome;

/// Find the places in a save that are worth seeing, and good views of them
#[derive(Args)]
pub struct ScoutArgs {
    /// A save: its folder, a backup, or its name in the launcher
    save: PathBuf,
    /// Draw the views on one labelled sheet: .png, .jpg, .webp or .bmp
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw the save from above, with a grid of coordinates and the places marked
    #[arg(long, value_name = "FILE")]
    overview: Option<PathBuf>,
    /// How many views to find
    #[arg(long, value_name = "N", default_value_t = 6)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_VIEWS)))]
    count: u32,
    /// overworld, nether, end, or any id [default: the overworld, else the first with terrain]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,
    /// A client jar, pack, mod jar or library for the sheet; repeatable [default: the installed game's jar]
    #[arg(long, value_name = "PATH")]
    assets: Vec<PathBuf>,
    /// The sheet's time of day: ticks, or sunrise, day, noon, sunset, night or midnight [default: noon]
    #[arg(long, value_parser = parsed(str::parse::<Time>))]
    time: Option<Time>,
    /// Cast shadows in the sheet
    #[arg(long)]
    shadows: bool,
    /// Lift dark places in the sheet, as for the Nether
    #[arg(long)]
    night_vision: bool,
    /// Draw the sheet without the save's own resource pack and data packs
    #[arg(long)]
    no_save_packs: bool,
}

impl ScoutArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let mut job = ScoutJob::new(self.save);
        job.output = self.output;
        job.overview = self.overview;
        job.count = self.count;
        job.dimension = self.dimension;
        job.assets = self.assets;
        job.time = self.time;
        job.shadows = self.shadows;
        job.night_vision = self.night_vision;
        job.no_save_packs = self.no_save_packs;
        job.run(&app.session, &app.cx).map(|output| describe(&output))
    }
}

fn describe(output: &ScoutOutput) -> Outcome {
    let places = output.places.iter().map(|place| {
        json!({"name": place.name, "kind": place.kind, "pos": place.pos, "reason": place.reason})
    });
    let views = output.views.iter().map(|view| {
        json!({"name": view.name, "reason": view.reason, "place": view.place, "tp": view.tp})
    });
    let mut outcome = Outcome::default()
        .key("dimension", &output.dimension)
        .list("places", places)
        .list("views", views);
    for (view, number) in output.views.iter().zip(1..) {
        let [x, y, z] = output.places[view.place].pos;
        outcome = outcome
            .answer(format_args!("{number}. {} at {x},{y},{z}: {}", view.name, view.reason))
            // Double quotes work in Windows' shells too.
            .answer(format_args!("   --tp \"{}\"", view.tp));
    }
    for path in &output.files {
        outcome = outcome.file(path).summary(format_args!("Wrote {}", path.display()));
    }
    outcome.summary("To take one: blockcam render SAVE --look game -o view.png, with its --tp")
}
