//! `blockcam assets`.

use clap::Subcommand;

use super::Session;
use super::outcome::Outcome;
use crate::error::Result;

/// Gather jars and packs into one library, and bake it for an instant start
#[derive(Subcommand)]
pub(super) enum AssetsCommand {}

impl AssetsCommand {
    pub fn run(self, _session: &mut Session) -> Result<Outcome> {
        match self {}
    }
}
