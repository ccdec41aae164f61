//! A camera and map-art tool for Minecraft Java saves that needs no running game.

mod atomic;
mod block;
mod color;
mod error;
mod geom;
mod map_color;
mod nbt;
mod report;
mod table;
mod version;

mod mapart;
mod pack;
mod picture;
mod world;

mod export;
mod scene;

pub use error::{Error, ErrorKind, Result};
pub use geom::Pose;
pub use version::GameVersion;
