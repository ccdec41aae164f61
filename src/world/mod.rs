//! Reads saves. Every layout becomes one [`Save`] and every chunk format one [`Chunk`], so game
//! versions end here.

mod archive;
mod chunk;
mod compression;
mod dimension;
mod files;
mod legacy;
mod level;
mod locate;
mod lock;
pub(crate) mod map_item;
mod packed;
mod player;
mod region;
mod save;
mod section;
mod terrain;
pub(crate) mod upgrade;

pub(crate) use chunk::Chunk;
pub(crate) use dimension::{Dimension, DimensionId};
pub(crate) use level::Placement;
pub(crate) use lock::WorldLock;
pub(crate) use packed::Paletted;
pub(crate) use player::{Player, Uuid};
pub use save::Save;
pub(crate) use section::{Biome, StoredLight};
pub(crate) use terrain::{ChunkSlot, Terrain};
