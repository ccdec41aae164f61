//! The commands for builders.

mod paint;
mod schematic;
pub mod summary;
mod verify;

use blockcam::Result;
use clap::Subcommand;

use crate::App;
use crate::outcome::Outcome;

#[derive(Subcommand)]
pub enum BuildCommand {
    Schematic(Box<schematic::SchematicArgs>),
    Paint(paint::PaintArgs),
    Verify(verify::VerifyArgs),
}

impl BuildCommand {
    pub fn run(self, app: &App) -> Result<Outcome> {
        match self {
            Self::Schematic(args) => args.run(app),
            Self::Paint(args) => args.run(app),
            Self::Verify(args) => args.run(app),
        }
    }
}
