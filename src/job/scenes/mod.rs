//! Takes pictures, keeping what it has loaded for the next one. Any number of jobs may do so at once.

mod assets;
mod looks;
mod photo;
mod sky;

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use lru::LruCache;
use parking_lot::Mutex;

use self::assets::{AssetSets, Base, Wanted};
use self::looks::{ClassicScene, GameScene};
use self::photo::Sitting;
pub(super) use self::photo::{Exposure, Onlooker};
use self::sky::KeptSky;
use super::settings::camera::{CameraPlan, LookPlan};
use crate::cache::{Log, Missing, Stamp};
use crate::context::Context;
use crate::error::Result;
use crate::geom::Pose;
use crate::pack::{Assets, Game, SavePack};
use crate::raster::Raster;
use crate::scene::props::Cast;
use crate::scene::voxel::ChunkCache;
use crate::version::GameVersion;
use crate::world::{Terrain, TerrainId};

/// Of each look, for batches that go back and forth. The chunks of a scene that has gone age out.
const SCENES_KEPT: NonZero<usize> = NonZero::new(4).unwrap();

/// A picture, with what the camera noticed while taking it.
pub(crate) struct Rendered {
    pub raster: Raster,
    pub missing: Missing,
    /// The block that the eye is inside.
    pub obstacle: Option<String>,
    pub has_terrain: bool,
    /// The share of the picture that shows blocks.
    pub coverage: f32,
    /// Only the photo look has one.
    pub exposure: Option<Exposure>,
}

/// What a picture is taken of.
pub(crate) struct Subject {
    pub terrain: Terrain,
    /// The terrain's own, which picks the installed jar and mods.
    pub game: Game,
    pub own: OwnLook,
    /// The classic look shows none of it.
    pub cast: Cast,
}

/// What a save brings for its own look.
#[derive(Default)]
pub(crate) struct OwnLook {
    pub packs: Vec<SavePack>,
    /// An id, a description, or null.
    pub dimension_type: serde_json::Value,
}

/// What a scene depends on.
#[derive(PartialEq, Eq, Hash)]
struct SceneKey {
    terrain: TerrainId,
    /// The id of a set; `None` for the classic look without textures.
    assets: Option<u64>,
    colors: Option<GameVersion>,
    /// Of what else the look depends on.
    details: Stamp,
}

type Kept<Scene> = Mutex<LruCache<SceneKey, Arc<Scene>>>;

pub(crate) struct Scenes {
    chunks: Arc<ChunkCache>,
    assets: AssetSets,
    classic: Kept<ClassicScene>,
    /// The photo look draws these too.
    game: Kept<GameScene>,
    sky: KeptSky,
}

impl Scenes {
    /// The budget is for the chunks of all scenes together.
    pub fn new(budget_bytes: usize) -> Self {
        Self {
            chunks: Arc::new(ChunkCache::new(budget_bytes)),
            assets: AssetSets::new(),
            classic: Mutex::new(LruCache::new(SCENES_KEPT)),
            game: Mutex::new(LruCache::new(SCENES_KEPT)),
            sky: KeptSky::default(),
        }
    }

    /// The assets that the game look would draw a save of this version with.
    pub fn game_assets(
        &self,
        paths: &[PathBuf],
        version: GameVersion,
        cx: &Context,
    ) -> Result<Arc<Assets>> {
        let base = match paths {
            [] => Base::Installed(Game { version, folder: None }),
            paths => Base::Paths(paths.to_vec()),
        };
        let wanted = Wanted { base, of_save: Vec::new(), version };
        self.assets.get(wanted, Instant::now(), cx).map(|set| set.assets.clone())
    }

    /// A classic picture keeps to the map colours that `colors` has.
    pub fn render(
        &self,
        Subject { terrain, game, own, cast }: Subject,
        camera: &CameraPlan,
        pose: Pose,
        colors: GameVersion,
        onlooker: Option<Onlooker<'_>>,
        cx: &Context,
    ) -> Result<Rendered> {
        cx.check_cancelled()?;
        let version = game.version;
        let open = |base| {
            self.assets.get(
                Wanted { base, of_save: own.packs.clone(), version },
                terrain.opened(),
                cx,
            )
        };
        let named = Base::Paths(camera.assets.clone());
        let key =
            |assets, colors, details| SceneKey { terrain: terrain.id(), assets, colors, details };
        let chunks = self.chunks.clone();
        if let LookPlan::Classic(look) = &camera.look {
            let set = look.textures.then(|| open(named)).transpose()?;
            let key =
                key(set.as_ref().map(|set| set.id), Some(colors), Stamp::of(look.biome_tints));
            let assets = set.map(|set| set.assets.clone());
            let make = || ClassicScene::new(terrain, assets, colors, look.biome_tints, chunks);
            return kept_or_made(&self.classic, key, make).render(camera, look, pose, cx);
        }
        let set = open(if camera.assets.is_empty() { Base::Installed(game) } else { named })?;
        let dimension = terrain.dimension().as_str();
        let ambience =
            Log::reporting(cx, |log| set.assets.ambience(dimension, &own.dimension_type, log))?;
        let key = key(Some(set.id), None, Stamp::of((cast.id, own.dimension_type.to_string())));
        let kept = self.game.lock().peek(&key).cloned();
        if kept.is_some_and(|scene| scene.maps.has_changed(terrain.opened())) {
            let _freed_when_unlocked = self.game.lock().pop(&key);
        }
        let make = || GameScene::new(terrain, set.assets.clone(), ambience, cast, chunks);
        let scene = kept_or_made(&self.game, key, make);
        match &camera.look {
            LookPlan::Classic(_) => unreachable!("it has a scene of its own"),
            LookPlan::Game(look) => scene.render(camera, look, pose, cx),
            LookPlan::Photo(look) => {
                let backdrop = self.sky.backdrop(look.sky.as_ref(), cx)?;
                Sitting { plan: camera, look, pose, backdrop, onlooker }.take(&scene, cx)
            }
        }
    }
}

/// A new scene is empty, so `make` is quick.
fn kept_or_made<Scene>(
    kept: &Kept<Scene>,
    key: SceneKey,
    make: impl FnOnce() -> Scene,
) -> Arc<Scene> {
    let mut scenes = kept.lock();
    let (scene, _oldest) = scenes.get_or_push(key, || Arc::new(make()));
    let scene = scene.clone();
    // The oldest is freed once the lock is free.
    drop(scenes);
    scene
}
