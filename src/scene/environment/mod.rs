//! What surrounds the blocks: the biomes' colours, the time of day, and the pictures in the sky.

mod biomes;
mod daylight;
mod sky_textures;

pub(crate) use self::biomes::Air;
pub(crate) use self::daylight::{Daylight, Sunlight, TICKS_A_DAY};
pub(crate) use self::sky_textures::{CLOUD_CELLS, SkyTexture, SkyTextures, noise};
