//! The commands for builders.

use clap::Subcommand;

use super::Session;
use super::outcome::Outcome;
use crate::error::Result;

#[derive(Subcommand)]
pub(super) enum BuildCommand {}

impl BuildCommand {
    pub fn run(self, _session: &mut Session) -> Result<Outcome> {
        match self {}
    }
}

/// What `info` says of a schematic; `None` if the document is not one.
pub(super) fn describe_schematic(_path: &std::path::Path) -> Result<Option<Outcome>> {
    Ok(None)
}
