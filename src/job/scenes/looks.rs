//! A dimension as each look keeps it, and how each takes a frame.

use std::sync::Arc;

use glam::{DVec3, UVec2};

use super::Rendered;
use crate::cache::Log;
use crate::context::Context;
use crate::error::Result;
use crate::geom::Pose;
use crate::job::settings::camera::{CameraPlan, ClassicLook, GameLook};
use crate::pack::{Ambience, Assets, Watch};
use crate::raster::Raster;
use crate::render::camera::{Pinhole, Projection};
use crate::render::integrator::classic::{self, March};
use crate::render::integrator::game::{self, View};
use crate::scene::cubes::Cubes;
use crate::scene::environment::SkyTextures;
use crate::scene::model::Models;
use crate::scene::props::{self, Cast};
use crate::scene::voxel::{BlockSet, ChunkCache, Volume, Window};
use crate::version::GameVersion;
use crate::world::Terrain;

pub(super) struct ClassicScene(Volume<Cubes>);

impl ClassicScene {
    /// Without assets, each block has its own map colour.
    pub fn new(
        terrain: Terrain,
        assets: Option<Arc<Assets>>,
        colors: GameVersion,
        biome_tints: bool,
        chunks: Arc<ChunkCache>,
    ) -> Self {
        Self(Volume::new(terrain, Cubes::new(assets, colors).tinting_by_biome(biome_tints), chunks))
    }

    pub fn render(
        &self,
        plan: &CameraPlan,
        look: &ClassicLook,
        pose: Pose,
        cx: &Context,
    ) -> Result<Rendered> {
        let camera = Pinhole::new(pose, plan.eye, plan.fov, plan.size.into());
        let march = March::new(plan.distance, look.step, look.fine_step);
        take_frame(
            &self.0,
            pose.eye(plan.eye),
            march.reach(),
            cx,
            |window| {
                let mut image = classic::render(window, &camera, march)?;
                let coverage = classic::coverage(&image);
                if plan.has_sky {
                    classic::paint_sky(&mut image);
                }
                Ok((Raster::Map(image), coverage))
            },
            |block| block.is_solid().then(|| block.state().short_name()),
        )
    }
}

pub(super) struct GameScene {
    pub volume: Volume<Models>,
    pub sky: SkyTextures,
    /// The map files that its frames show.
    pub maps: Watch,
}

impl GameScene {
    pub fn new(
        terrain: Terrain,
        assets: Arc<Assets>,
        ambience: Ambience,
        cast: Cast,
        chunks: Arc<ChunkCache>,
    ) -> Self {
        let maps = Watch::default();
        let volume = props::stage(terrain, assets.clone(), ambience, cast, maps.clone(), chunks);
        Self { volume, sky: SkyTextures::new(assets), maps }
    }

    pub fn render(
        &self,
        plan: &CameraPlan,
        look: &GameLook,
        pose: Pose,
        cx: &Context,
    ) -> Result<Rendered> {
        let GameLook { samples, time, tick, shadows, projection, night_vision } = *look;
        let CameraPlan { size, fov, eye: eye_height, distance, has_sky, .. } = *plan;
        let size = UVec2::from(size);
        let view = View {
            pose,
            eye_height,
            size,
            projection,
            fov,
            distance,
            samples,
            time,
            tick,
            shadows,
            night_vision,
            has_sky,
        };
        take_frame(
            &self.volume,
            pose.eye(eye_height),
            view.extent(self.volume.blocks().dimension_type()),
            cx,
            |window| {
                game::render(window, &self.sky, &view)
                    .map(|(image, coverage)| (Raster::Color(image), coverage))
            },
            |block| Self::obstacle(block, projection),
        )
    }

    /// An orthographic view cuts through whatever the eye is in.
    pub fn obstacle(block: &<Models as BlockSet>::Block, projection: Projection) -> Option<&str> {
        (projection != Projection::Orthographic && block.is_opaque())
            .then(|| block.state.short_name())
    }
}

/// Draws through a window of the frame's own, and reports what was met. `draw` also gives the coverage. `obstacle` names a block if it
/// blinds an eye inside it.
pub(super) fn take_frame<B: BlockSet>(
    volume: &Volume<B>,
    eye: DVec3,
    reach: f32,
    cx: &Context,
    draw: impl FnOnce(&mut Window<'_, B>) -> Result<(Raster, f32)>,
    obstacle: impl FnOnce(&B::Block) -> Option<&str>,
) -> Result<Rendered> {
    let log = Log::new();
    let mut window = Window::new(volume, eye, reach.into(), &log, cx);
    let (raster, coverage) = draw(&mut window)?;
    let obstacle = obstacle(window.block_at(eye.floor().as_ivec3())).map(str::to_owned);
    let has_terrain = window.has_terrain();
    drop(window);
    Ok(Rendered {
        raster,
        missing: log.report(cx)?,
        obstacle,
        has_terrain,
        coverage,
        exposure: None,
    })
}
