//! The game look's settings, and the world as loaded for it.

use std::path::PathBuf;
use std::sync::Arc;

use image::RgbaImage;
use serde_json::{Value, json};

use super::shot::Shot;
use crate::error::{Error, Result};
use crate::geom::Pose;
use crate::pack::Assets;
use crate::report::Report;
use crate::version::GameVersion;
use crate::world::Terrain;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GameLook {}

impl GameLook {
    pub(super) fn check(&self) -> Result<()> {
        Err(Error::usage("the game look is not built yet"))
    }

    /// The settings under the names of their options.
    pub(super) fn record(&self) -> Value {
        json!({"look": "game"})
    }
}

/// The assets to use when none are named.
pub(super) fn default_assets(_version: GameVersion, _report: &Report) -> Vec<PathBuf> {
    Vec::new()
}

/// Kept from shot to shot while the save, dimension and assets stay the same.
pub(super) struct GameStage {}

impl GameStage {
    pub fn new(_terrain: Terrain, _assets: Arc<Assets>) -> Self {
        Self {}
    }

    pub fn render(&mut self, shot: &Shot, _look: &GameLook, _pose: Pose) -> RgbaImage {
        RgbaImage::new(shot.width, shot.height)
    }

    /// The block that blinds an eye at `eye`, if any.
    pub fn obstacle_at(&self, _eye: glam::DVec3) -> Option<String> {
        None
    }

    pub fn has_terrain(&self) -> bool {
        false
    }

    pub fn missing(&self) -> Vec<String> {
        Vec::new()
    }
}
