//! Reads saves. Every layout becomes one [`Save`] and every chunk format one [`Chunk`], so game
//! versions end here.

mod archive;
mod chunk;
mod compression;
mod dimension;
mod entity;
pub(crate) mod entity_kind;
mod files;
mod legacy;
mod level;
mod locate;
mod lock;
pub(crate) mod map_item;
mod packed;
mod player;
mod records;
mod region;
mod save;
mod section;
mod server;
mod terrain;
pub(crate) mod upgrade;

pub(crate) use chunk::Chunk;
pub(crate) use dimension::{Dimension, DimensionId};
pub(crate) use entity::{Entity, EntityTest, PLAYER};
pub(crate) use level::Placement;
pub(crate) use lock::WorldLock;
pub(crate) use packed::Paletted;
pub(crate) use player::{Player, Uuid};
pub(crate) use records::{Advancements, Scoreboard};
pub use save::Save;
pub(crate) use section::Biome;
pub(crate) use terrain::{ChunkSlot, Terrain};
