//! Takes pictures, keeping what it has loaded for the next one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::aim;
use super::classic::ClassicStage;
use super::game::{self, GameStage};
use super::shot::{Look, Shot};
use super::source::Source;
use crate::error::Result;
use crate::library;
use crate::pack::Assets;
use crate::raster::Raster;
use crate::report::Report;
use crate::version::GameVersion;
use crate::world::{DimensionId, Placement, Save};

/// How many loaded worlds of each look are kept, for batches that go back and forth.
const STAGES_KEPT: usize = 2;

/// A picture, with what the camera noticed while taking it.
pub(crate) struct Exposure {
    pub raster: Raster,
    /// The ids of blocks that were drawn without a look of their own.
    pub missing: Vec<String>,
    /// The block that the eye is inside.
    pub obstacle: Option<String>,
    pub has_terrain: bool,
}

impl Exposure {
    /// Explains a picture that is likely to disappoint, and says whether it was one.
    pub fn warn(&self, save: &Save, placement: &Placement) -> bool {
        let [x, y, z] = placement.pose.feet;
        let place = format!("{x:.1},{y:.1},{z:.1}");
        if let Some(block) = &self.obstacle {
            save.report().warn(format_args!(
                "the eye is inside a block ({block}) at {place}; move it with --pos"
            ));
        }
        if !self.has_terrain {
            save.report().warn(format_args!(
                "no finished chunk of {} is in view from {place}; `blockcam info` shows \
                 where the save has terrain",
                placement.dimension
            ));
        }
        self.obstacle.is_some() || !self.has_terrain
    }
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

pub(crate) struct Studio {
    report: Report,
    saves: Recent<PathBuf, Arc<Save>>,
    assets: Recent<Vec<PathBuf>, Arc<Assets>>,
    classic: Recent<StageKey, ClassicStage>,
    game: Recent<StageKey, GameStage>,
}

impl Studio {
    pub fn new(report: &Report) -> Self {
        Self {
            report: report.clone(),
            saves: Recent(Vec::new()),
            assets: Recent(Vec::new()),
            classic: Recent(Vec::new()),
            game: Recent(Vec::new()),
        }
    }

    /// Saves stay open. Pictures are read anew, since an earlier shot may have written them.
    pub fn source(&mut self, name: &Path) -> Result<Source> {
        if let Some((_, save)) = self.saves.0.iter().find(|(known, _)| known == name) {
            return Ok(Source::Save(save.clone()));
        }
        let source = Source::open(name, &self.report)?;
        if let Source::Save(save) = &source {
            self.saves.get_or_make(name.to_owned(), || Ok(save.clone()))?;
        }
        Ok(source)
    }

    /// A classic picture keeps to the map colours that `colors` has.
    pub fn shoot(
        &mut self,
        save: &Save,
        shot: &Shot,
        placement: &Placement,
        colors: GameVersion,
    ) -> Result<Exposure> {
        shot.check()?;
        aim::check_pose(placement.pose)?;
        let exposure = self.expose(save, shot, placement, colors)?;
        // What is loaded would go on lacking the chunks that could not be read.
        self.report.check().inspect_err(|_| *self = Self::new(&self.report))?;
        Ok(exposure)
    }

    fn expose(
        &mut self,
        save: &Save,
        shot: &Shot,
        placement: &Placement,
        colors: GameVersion,
    ) -> Result<Exposure> {
        let Self { report, assets, classic, game, .. } = self;
        let mut open = |paths: &[PathBuf]| {
            assets
                .get_or_make(paths.to_vec(), || library::open_assets(paths, report).map(Arc::new))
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
            Look::Classic(look) => {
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
                Exposure {
                    raster,
                    missing: stage.missing(),
                    obstacle: stage.obstacle_at(eye),
                    has_terrain: stage.has_terrain(),
                }
            }
            Look::Game(look) => {
                let make = || {
                    let assets = match shot.assets.as_slice() {
                        [] => open(&game::default_assets(save.version(), report))?,
                        paths => open(paths)?,
                    };
                    Ok(GameStage::new(terrain()?, assets))
                };
                let stage = game.get_or_make(key(Some(shot.assets.clone()), None), make)?;
                let raster = Raster::Color(stage.render(shot, look, placement.pose));
                Exposure {
                    raster,
                    missing: stage.missing(),
                    obstacle: stage.obstacle_at(eye),
                    has_terrain: stage.has_terrain(),
                }
            }
        })
    }
}
