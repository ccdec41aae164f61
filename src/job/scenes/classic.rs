//! The world as loaded for the classic look.

use std::sync::Arc;

use crate::geom::Pose;
use crate::job::settings::camera::{CameraPlan, ClassicLook};
use crate::map_color::MapImage;
use crate::pack::Assets;
use crate::render::Camera;
use crate::render::classic::{self, March};
use crate::scene::classic::ClassicBaker;
use crate::scene::volume::Volume;
use crate::version::GameVersion;
use crate::world::Terrain;

pub(super) struct ClassicStage(Volume<ClassicBaker>);

impl ClassicStage {
    /// Without assets, each block has its own map colour.
    pub fn new(terrain: Terrain, assets: Option<Arc<Assets>>, version: GameVersion) -> Self {
        Self(Volume::new(terrain, ClassicBaker::new(assets, version)))
    }

    pub fn render(&mut self, shot: &CameraPlan, look: &ClassicLook, pose: Pose) -> MapImage {
        let camera = Camera::new(pose, shot.eye, shot.fov, shot.size[0], shot.size[1]);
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
