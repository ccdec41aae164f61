//! Builds: planning one, painting what a map shows of it, and checking what stands in a world.

mod compare;
mod locate;
mod output;
#[doc(hidden)]
pub mod paint;
mod plan;
pub(super) mod settings;
mod survey;
#[doc(hidden)]
pub mod swatches;
#[doc(hidden)]
pub mod top_view;
#[doc(hidden)]
pub mod verify;
mod write;

use std::path::Path;

pub use self::output::{BlockCount, BuildOutput, BuildPart, ItemCount};
pub use self::plan::BuildJob;
pub use self::settings::BuildSettings;
use super::files;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::mapart::schematic::Schematic;
use crate::world::{DimensionId, Save, Terrain, upgrade};

/// A schematic with its blocks under today's names, as a save's are. `None` for any other file.
pub(super) fn read_upgraded(path: &Path, cx: &Context) -> Result<Option<Schematic>> {
    let Some(mut schematic) = files::read_schematic(path, cx)? else { return Ok(None) };
    for state in &mut schematic.palette {
        *state = upgrade::state(state.name(), state.properties().collect(), schematic.version);
    }
    Ok(Some(schematic))
}

/// Puts the schematic's name before a complaint about it.
fn naming_schematic(error: Error, schematic: &Path) -> Error {
    let is_of_something_else = error.path().is_some() || error.kind() == ErrorKind::Cancelled;
    if is_of_something_else { error } else { error.within(schematic.display()) }
}

/// The dimension that was asked for, or that the save was opened by, or else the overworld.
fn terrain_of(save: &Save, dimension: Option<&str>) -> Result<Terrain> {
    let named = dimension.map(DimensionId::parse).or_else(|| save.named_dimension().cloned());
    save.terrain(&named.unwrap_or_else(DimensionId::overworld))
}
