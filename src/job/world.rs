//! What a camera can stand in: a save, or a schematic by itself.

use std::path::Path;
use std::sync::Arc;

use glam::IVec3;

use super::build::read_upgraded;
use super::scenes::OwnLook;
use super::settings::camera::{CameraPlan, LookPlan};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::geom::{BlockBox, Pose};
use crate::message::message;
use crate::motion::{PoseSpec, check_pose};
use crate::pack::{Game, Root, SavePack};
use crate::setting::Setting;
use crate::version::GameVersion;
use crate::world::{Assembly, DimensionId, Placement, Save, Terrain};

#[derive(Clone)]
pub(super) enum World {
    Save(Arc<Save>),
    /// Its least corner lies at the origin of an empty overworld.
    Schematic {
        terrain: Box<Terrain>,
        version: GameVersion,
        bounds: BlockBox,
    },
}

impl World {
    /// `None` for any other kind of file.
    pub fn of_schematic(path: &Path, cx: &Context) -> Result<Option<Self>> {
        let Some(schematic) = read_upgraded(path, cx)? else { return Ok(None) };
        if schematic.size[1] > Assembly::MAX_HEIGHT {
            return Err(Error::reading(
                path,
                format!("it is over {} blocks tall, too tall to draw", Assembly::MAX_HEIGHT),
            ));
        }
        let mut assembly = Assembly::new(schematic.palette);
        for blocks in schematic.blocks.chunks(1 << 16) {
            cx.check_cancelled()?;
            for block in blocks {
                assembly
                    .place(IVec3::new(block.x.into(), block.y.into(), block.z.into()), block.state);
            }
        }
        let bounds = BlockBox::between(IVec3::ZERO, IVec3::from(schematic.size.map(i32::from)) - 1);
        Ok(Some(Self::Schematic {
            terrain: Box::new(assembly.into()),
            version: schematic.version,
            bounds,
        }))
    }

    pub fn version(&self) -> GameVersion {
        match self {
            Self::Save(save) => save.version(),
            Self::Schematic { version, .. } => *version,
        }
    }

    pub fn game(&self) -> Game {
        let folder = match self {
            Self::Save(save) => save.game_folder().map(Path::to_owned),
            Self::Schematic { .. } => None,
        };
        Game { version: self.version(), folder }
    }

    /// As much of it as the camera's look uses.
    pub fn own_look(&self, camera: &CameraPlan, dimension: &DimensionId) -> OwnLook {
        let mut own = OwnLook::default();
        let Self::Save(save) = self else { return own };
        let (is_game, needs_data) = match &camera.look {
            _ if !camera.uses_save_packs => return own,
            LookPlan::Game(_) | LookPlan::Photo(_) => (true, true),
            LookPlan::Classic(look) => (false, look.biome_tints),
        };
        if needs_data {
            own.packs.extend(
                save.data_packs().into_iter().map(|path| SavePack { path, root: Root::Data }),
            );
        }
        if is_game {
            own.packs
                .extend(save.resource_pack().map(|path| SavePack { path, root: Root::Assets }));
            own.dimension_type = save.dimension_type(dimension);
        }
        own
    }

    /// With nothing but air outside `bounds`.
    pub fn terrain(&self, dimension: &DimensionId, bounds: Option<BlockBox>) -> Result<Terrain> {
        Ok(match self {
            Self::Save(save) => save.terrain(dimension)?.within(bounds),
            Self::Schematic { terrain, .. } => Terrain::clone(terrain).within(bounds),
        })
    }

    /// Fills in what a pose leaves open. In a schematic it must have a position.
    pub fn resolve(&self, spec: &PoseSpec, eye: f64) -> Result<Placement> {
        if let Self::Save(save) = self {
            return spec.resolve(save, eye);
        }
        let dimension = DimensionId::overworld();
        if spec.dimension.as_ref().is_some_and(|named| *named != dimension) {
            return Err(Error::usage(message!["a schematic has no other ", Setting::Dimension]));
        }
        let pose = spec.turned(Pose::new(spec.feet.unwrap_or_default(), 0.0, 0.0), eye);
        check_pose(pose).map(|()| Placement { dimension, pose })
    }

    /// The dimension that a typed position would be in.
    pub fn dimension_of(&self, spec: &PoseSpec) -> Result<DimensionId> {
        let origin = PoseSpec {
            feet: Some([0.0; 3]),
            dimension: spec.dimension.clone(),
            ..PoseSpec::default()
        };
        Ok(self.resolve(&origin, 0.0)?.dimension)
    }
}
