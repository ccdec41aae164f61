//! The classic look's settings, and the world as loaded for it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::shot::{Shot, check_range};
use crate::error::{Error, Result};
use crate::geom::Pose;
use crate::map_color::MapImage;
use crate::pack::Assets;
use crate::render::Camera;
use crate::render::classic::{self, March};
use crate::scene::classic::ClassicBaker;
use crate::scene::volume::Volume;
use crate::version::GameVersion;
use crate::world::Terrain;

/// The most coarse steps along a ray, and the most fine steps in a coarse one.
const MAX_STEPS: f64 = 100_000.0;
const MAX_FINE_STEPS: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ClassicLook {
    pub step: f64,
    pub fine_step: f64,
    pub textures: bool,
}

impl Default for ClassicLook {
    fn default() -> Self {
        Self { step: 0.2, fine_step: 0.02, textures: true }
    }
}

impl ClassicLook {
    pub(super) fn check(&self, distance: f64) -> Result<()> {
        check_range("--step", self.step, 0.001..=16.0)?;
        check_range("--fine-step", self.fine_step, self.step / MAX_FINE_STEPS..=self.step)?;
        if distance / self.step > MAX_STEPS {
            return Err(Error::usage(format!(
                "a ray may take at most {MAX_STEPS} steps; raise --step or lower --distance"
            )));
        }
        Ok(())
    }

    pub(super) fn record(&self) -> Value {
        json!({"look": "classic", "step": self.step, "fine-step": self.fine_step, "no-textures": !self.textures})
    }
}

pub(super) struct ClassicStage(Volume<ClassicBaker>);

impl ClassicStage {
    /// Without assets, each block has its own map colour.
    pub fn new(terrain: Terrain, assets: Option<Arc<Assets>>, version: GameVersion) -> Self {
        Self(Volume::new(terrain, ClassicBaker::new(assets, version)))
    }

    pub fn render(&mut self, shot: &Shot, look: &ClassicLook, pose: Pose) -> MapImage {
        let camera = Camera::new(pose, shot.eye, shot.fov, shot.width, shot.height);
        classic::render(&mut self.0, &camera, March::new(shot.distance, look.step, look.fine_step))
    }

    /// The block that blinds an eye at `eye`, if any.
    pub fn obstacle_at(&self, eye: glam::DVec3) -> Option<String> {
        let block = self.0.block_at(eye.floor().as_ivec3());
        block.is_solid().then(|| block.state().short_name().to_owned())
    }

    pub fn has_terrain(&self) -> bool {
        self.0.chunks_loaded() > 0
    }

    pub fn missing(&self) -> Vec<String> {
        self.0.baker().missing()
    }
}
