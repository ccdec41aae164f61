//! The game look's settings, and the world as loaded for it.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec3, UVec2};
use image::RgbaImage;
use serde_json::{Value, json};

use super::shot::{Shot, check_range};
use crate::error::Result;
use crate::geom::Pose;
use crate::pack::{self, Assets};
pub(crate) use crate::render::game::Projection;
use crate::render::game::{self, View};
use crate::report::Report;
use crate::scene::game::{GameBaker, Scene};
use crate::version::GameVersion;
use crate::world::Terrain;

pub(crate) const NOON: f64 = 6000.0;

const MAX_SAMPLES: f64 = 16.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameLook {
    /// Rays along each side of a pixel.
    pub samples: u32,
    /// Ticks since sunrise.
    pub time: f64,
    pub shadows: bool,
    pub projection: Projection,
}

impl Default for GameLook {
    fn default() -> Self {
        Self { samples: 1, time: NOON, shadows: false, projection: Projection::Perspective }
    }
}

impl GameLook {
    pub(super) fn check(&self) -> Result<()> {
        check_range("--samples", self.samples.into(), 1.0..=MAX_SAMPLES)
    }

    /// In an orthographic view `--fov` is a height in blocks, not an angle.
    pub(super) fn fov_range(&self) -> RangeInclusive<f64> {
        if self.projection == Projection::Orthographic { 0.1..=2048.0 } else { 0.1..=179.0 }
    }

    /// The settings under the names of their options.
    pub(super) fn record(&self) -> Value {
        json!({
            "look": "game",
            "samples": self.samples,
            "time": self.time,
            "shadows": self.shadows,
            "projection": self.projection.name(),
        })
    }
}

/// The assets to use when none are named.
pub(super) fn default_assets(version: GameVersion, report: &Report) -> Vec<PathBuf> {
    let jar = pack::installed_jar(version);
    match &jar {
        Some(jar) => report.note(format_args!("using the textures of {}", jar.display())),
        None => report.note(
            "no installed game was found, so the built-in textures are used; give a client \
             jar with --assets for the game's own",
        ),
    }
    jar.into_iter().collect()
}

/// Kept from shot to shot while the save, dimension and assets stay the same.
pub(super) struct GameStage {
    scene: Scene,
    projection: Projection,
}

impl GameStage {
    pub fn new(terrain: Terrain, assets: Arc<Assets>) -> Self {
        let baker = GameBaker::new(assets, terrain.dimension());
        Self { scene: Scene::new(terrain, baker), projection: Projection::default() }
    }

    pub fn render(&mut self, shot: &Shot, look: &GameLook, pose: Pose) -> RgbaImage {
        let GameLook { samples, time, shadows, projection } = *look;
        let (size, eye_height) = (UVec2::new(shot.width, shot.height), shot.eye);
        let (fov, distance) = (shot.fov, shot.distance);
        self.projection = projection;
        game::render(
            &mut self.scene,
            &View { pose, eye_height, size, projection, fov, distance, samples, time, shadows },
        )
    }

    /// The block that blinds an eye at `eye`, if any. An orthographic view cuts through it instead.
    pub fn obstacle_at(&self, eye: DVec3) -> Option<String> {
        let block = self.scene.block_at(eye.floor().as_ivec3());
        let is_blinded = block.is_opaque() && self.projection != Projection::Orthographic;
        is_blinded.then(|| block.state.short_name().to_owned())
    }

    pub fn has_terrain(&self) -> bool {
        self.scene.chunks_loaded() > 0
    }

    pub fn missing(&self) -> Vec<String> {
        self.scene.baker().missing()
    }
}
