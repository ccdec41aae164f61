//! A step that the benchmarks time on its own. It is not part of the library's API.

use std::path::PathBuf;

use crate::block::BlockState;
use crate::context::Context;
use crate::error::Result;

/// Opens assets and loads the models and textures of these states. Returns how many faces have one.
pub fn load_assets(paths: &[PathBuf], states: &[String]) -> Result<usize> {
    let assets = crate::library::open_assets(paths, &Context::new())?;
    let log = crate::cache::Log::new();
    let appearances =
        states.iter().filter_map(|state| assets.appearance(&BlockState::parse(state), &log));
    let quads = appearances
        .flat_map(|appearance| appearance.parts)
        .flatten()
        .flat_map(|choice| choice.quads);
    Ok(quads.filter(|quad| assets.texture(&quad.texture, &log).is_some()).count())
}
