//! Takes pictures, keeping what it has loaded for the next one.

mod classic;
mod game;

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use self::classic::ClassicStage;
use self::game::GameStage;
use super::settings::camera::{CameraPlan, LookPlan};
use crate::context::Context;
use crate::error::Result;
use crate::library;
use crate::pack::Assets;
use crate::raster::Raster;
use crate::version::GameVersion;
use crate::world::{DimensionId, Placement, Save};

/// How many loaded worlds of each look are kept, for batches that go back and forth.
const STAGES_KEPT: usize = 2;

/// A picture, with what the camera noticed while taking it.
pub(crate) struct Rendered {
    pub raster: Raster,
    /// The ids of blocks that were drawn without a look of their own.
    pub missing: Vec<String>,
    /// The block that the eye is inside.
    pub obstacle: Option<String>,
    pub has_terrain: bool,
}

/// What a loaded world depends on.
#[derive(PartialEq)]
struct StageKey {
    save: PathBuf,
    dimension: DimensionId,
    /// `None` for the classic look without textures.
    assets: Option<Vec<PathBuf>>,
    colors: Option<GameVersion>,
}

/// The most recently used values, last first to go.
struct Recent<Key, Value>(Vec<(Key, Value)>);

impl<Key: PartialEq, Value> Recent<Key, Value> {
    fn get_or_make(
        &mut self,
        key: Key,
        make: impl FnOnce() -> Result<Value>,
    ) -> Result<&mut Value> {
        let entry = match self.0.iter().position(|(other, _)| *other == key) {
            Some(at) => self.0.remove(at),
            None => {
                self.0.truncate(STAGES_KEPT - 1);
                (key, make()?)
            }
        };
        self.0.insert(0, entry);
        Ok(&mut self.0[0].1)
    }
}

pub(crate) struct Scenes(Mutex<Loaded>);

struct Loaded {
    assets: Recent<Vec<PathBuf>, Arc<Assets>>,
    classic: Recent<StageKey, ClassicStage>,
    game: Recent<StageKey, GameStage>,
}

impl Scenes {
    pub fn new(_budget_bytes: usize) -> Self {
        Self(Mutex::new(Loaded::new()))
    }

    /// A classic picture keeps to the map colours that `colors` has.
    pub fn render(
        &self,
        save: &Save,
        camera: &CameraPlan,
        placement: &Placement,
        colors: GameVersion,
        cx: &Context,
    ) -> Result<Rendered> {
        cx.check_cancelled()?;
        let mut loaded = self.0.lock();
        let rendered = loaded.expose(save, camera, placement, colors, cx)?;
        // What is loaded would go on lacking the chunks that could not be read.
        cx.check().inspect_err(|_| *loaded = Loaded::new())?;
        Ok(rendered)
    }
}

impl Loaded {
    fn new() -> Self {
        Self { assets: Recent(Vec::new()), classic: Recent(Vec::new()), game: Recent(Vec::new()) }
    }

    fn expose(
        &mut self,
        save: &Save,
        shot: &CameraPlan,
        placement: &Placement,
        colors: GameVersion,
        cx: &Context,
    ) -> Result<Rendered> {
        let Self { assets, classic, game, .. } = self;
        let mut open = |paths: &[PathBuf]| {
            assets
                .get_or_make(paths.to_vec(), || library::open_assets(paths, cx).map(Arc::new))
                .cloned()
        };
        let key = |assets, colors| StageKey {
            save: save.path(),
            dimension: placement.dimension.clone(),
            assets,
            colors,
        };
        let (terrain, eye) = (|| save.terrain(&placement.dimension), placement.pose.eye(shot.eye));

        Ok(match &shot.look {
            LookPlan::Classic(look) => {
                let paths = look.textures.then_some(&shot.assets);
                let make = || {
                    Ok(ClassicStage::new(
                        terrain()?,
                        paths.map(|paths| open(paths)).transpose()?,
                        colors,
                    ))
                };
                let stage = classic.get_or_make(key(paths.cloned(), Some(colors)), make)?;
                let raster = Raster::Map(stage.render(shot, look, placement.pose));
                Rendered {
                    raster,
                    missing: stage.missing(),
                    obstacle: stage.obstacle_at(eye),
                    has_terrain: stage.has_terrain(),
                }
            }
            LookPlan::Game(look) => {
                let make = || {
                    let assets = match shot.assets.as_slice() {
                        [] => open(&game::default_assets(save.version(), cx))?,
                        paths => open(paths)?,
                    };
                    Ok(GameStage::new(terrain()?, assets))
                };
                let stage = game.get_or_make(key(Some(shot.assets.clone()), None), make)?;
                let raster = Raster::Color(stage.render(shot, look, placement.pose));
                Rendered {
                    raster,
                    missing: stage.missing(),
                    obstacle: stage.obstacle_at(eye),
                    has_terrain: stage.has_terrain(),
                }
            }
        })
    }
}
