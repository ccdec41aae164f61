//! How a picture is fitted to its frame and reduced to map colours.

use clap::Args;

use crate::mapart::{Dither, Quantizing};
use crate::picture::Framing;
use crate::version::GameVersion;

#[derive(Args, Clone)]
#[command(next_help_heading = "Colour")]
pub(crate) struct ColorArgs {}

impl ColorArgs {
    pub fn framing(&self) -> Framing {
        Framing::default()
    }

    /// The arguments are the defaults, for what was not given.
    pub fn quantizing(&self, version: GameVersion, dither: Dither, shades: u8) -> Quantizing {
        Quantizing { dither, shades, version }
    }
}
