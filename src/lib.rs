//! A camera and map-art tool for Minecraft Java saves that needs no running game.
//!
//! The library does four things: open a save, describe a shot, take the picture and write it. The
//! `blockcam` program adds maps, builds and films.
//!
//! ```
//! use blockcam::{Pose, Save, Shot};
//!
//! let save = Save::open("samples/world")?;
//! let mut shot = Shot::classic();
//! shot.pose = Some(Pose::new([-9.5, 72.0, 15.5], -148.0, 15.0));
//! let photo = save.photograph(&shot)?;
//! assert_eq!((photo.width(), photo.height()), (128, 128));
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("photo.png");
//! photo.write(path)?;
//! # Ok::<(), blockcam::Error>(())
//! ```

mod atomic;
mod block;
mod color;
mod error;
mod geom;
mod launcher;
mod map_color;
mod nbt;
mod raster;
mod report;
mod table;
mod text_file;
mod version;

mod datapack;
mod mapart;
mod pack;
mod picture;
mod world;

mod export;
mod library;
mod scene;
mod select;

mod album;
mod recorder;
mod render;

mod pipeline;

mod cli;

#[cfg(any(test, fuzzing))]
pub mod fuzzing;

#[cfg(test)]
#[doc(hidden)]
#[path = "../tests/support/mod.rs"]
pub mod support;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use error::{Error, ErrorKind, Result};
pub use geom::Pose;
#[doc(hidden)]
pub use library::measure::load_assets as benchmark_load_assets;
pub use pipeline::{Photo, Shot};
pub use version::GameVersion;
pub use world::Save;
