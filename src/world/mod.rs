//! Reads saves. Every layout becomes one [`Save`] and every chunk format one [`Chunk`].

mod assembly;
mod block_reader;
mod cutout;
mod dimension;
mod entity;
pub(crate) mod entity_kind;
mod java;
pub(crate) mod legacy_names;
pub(crate) mod map_item;
mod own_look;
mod save;
mod terrain;
pub(crate) mod text;
pub(crate) mod upgrade;

pub(crate) use assembly::Assembly;
pub(crate) use block_reader::BlockReader;
pub(crate) use dimension::{Dimension, DimensionId};
pub(crate) use entity::{Entity, EntityTest, PLAYER};
pub(crate) use java::archive::Backups;
pub(crate) use java::chunk::Chunk;
pub(crate) use java::legacy::Numbered;
pub(crate) use java::level::Placement;
pub(crate) use java::locate::{backups_in, holds_a_world, is_world, launcher_saves};
pub(crate) use java::occupants::block_position;
pub(crate) use java::packed::Paletted;
pub(crate) use java::player::{Player, Uuid};
pub(crate) use java::scoreboard::{Advancements, Scoreboard};
pub(crate) use java::section::Biome;
pub(crate) use java::server::Properties;
pub(crate) use java::traces::Traces;
pub use save::Save;
pub(crate) use terrain::{Reading, Terrain, TerrainId};
