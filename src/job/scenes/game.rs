//! The world as loaded for the game look.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec3, UVec2};
use image::RgbaImage;

use crate::context::Context;
use crate::geom::Pose;
use crate::job::settings::camera::{CameraPlan, GameLook};
use crate::message::message;
use crate::pack::{self, Assets};
use crate::render::game::Projection;
use crate::render::game::{self, View};
use crate::scene::game::{GameBaker, Scene};
use crate::setting::Setting;
use crate::version::GameVersion;
use crate::world::Terrain;

/// The assets to use when none are named.
pub(super) fn default_assets(version: GameVersion, cx: &Context) -> Vec<PathBuf> {
    let jar = pack::installed_jar(version);
    match &jar {
        Some(jar) => cx.note(format_args!("using the textures of {}", jar.display())),
        None => cx.note(
            message!["no installed game was found, so the built-in textures are used; give a client jar with ", Setting::Assets, " for the game's own"]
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

    pub fn render(&mut self, shot: &CameraPlan, look: &GameLook, pose: Pose) -> RgbaImage {
        let GameLook { samples, time, shadows, projection } = *look;
        let (size, eye_height) = (UVec2::from(shot.size), shot.eye);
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
