//! What surrounds the blocks: the biomes' colours, the time of day, and the pictures in the sky.

mod biomes;
mod daylight;
mod edge;
mod sky_textures;

pub(crate) use self::biomes::Air;
pub(crate) use self::daylight::{Daylight, Sunlight, TICKS_A_DAY};
pub(crate) use self::edge::{EDGE_DISTANCES, edge_fade};
pub(crate) use self::sky_textures::{CLOUD_BLOCKS, CLOUD_CELLS, CLOUD_THICKNESS, SkyTexture, SkyTextures, noise};
