//! `blockcam paint`.

use std::path::PathBuf;

use blockcam::Result;
use blockcam::unstable::paint::PaintJob;
use blockcam::unstable::parse;
use clap::Args;

use crate::App;
use crate::options::{ZoomArg, parsed};
use crate::outcome::Outcome;
use crate::text::extent_json;

/// Draw what the game's map would show of a schematic, or of a place in a save
#[derive(Args)]
pub struct PaintArgs {
    /// A .litematic, .schem, .schematic or .nbt file, or a save
    source: PathBuf,
    /// The picture to write: .png, .jpg, .webp or .bmp
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Any place on the map, which lies on the game's grid [default: the player, else the spawn]
    #[arg(long, value_name = "X,Z", value_parser = parsed(parse::column), allow_hyphen_values = true)]
    center: Option<[f64; 2]>,
    /// How many maps, eastward and southward from that one [default: 1x1]
    #[arg(long, value_name = "CxR", value_parser = parsed(parse::dimensions))]
    maps: Option<[u32; 2]>,
    /// overworld, nether, end, or any id [default: overworld]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,
    #[command(flatten)]
    zoom: ZoomArg,
}

impl PaintArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let Self { source, output, center, maps, dimension, zoom } = self;
        let job = PaintJob { source, output, center, maps, dimension, zoom: zoom.zoom };
        let painted = job.run(&app.session, &app.cx)?;
        let mut outcome = Outcome::default();
        if let Some(extent) = painted.extent {
            outcome = outcome
                .summary(format_args!("Painted {extent}"))
                .key("extent", extent_json(extent));
        }
        let [width, height] = painted.size;
        Ok(outcome
            .key("width", width)
            .key("height", height)
            .file(&job.output)
            .summary(format_args!("Wrote {}", job.output.display())))
    }
}
