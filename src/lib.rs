//! A camera and map-art tool for Minecraft Java saves that needs no running game.
//!
//! A job is plain data. Make one, change its settings, and run it in a [`Session`], which keeps loaded
//! worlds for later jobs, with a [`Context`], which hears of progress and warnings and can cancel.
//!
//! ```
//! use blockcam::{Context, Look, Pose, RenderJob, Session};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("evening.png");
//! let mut job = RenderJob::new("samples/world", path);
//! job.picture.set_pose(Pose::new([-9.5, 72.0, 15.5], -148.0, 15.0));
//! job.picture.look = Some(Look::Game);
//! job.picture.time = Some("sunset".parse()?);
//! job.picture.size = Some([320, 180]);
//! let output = job.run(&Session::new(), &Context::new())?;
//! assert_eq!(output.size, [320, 180]);
//! # Ok::<(), blockcam::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Find places and views in a save | [`ScoutJob`] |
//! | Photograph a save or convert an image, in memory | [`Session::photograph`] |
//! | Do so into a file | [`RenderJob`] |
//! | Make map items | [`InstallJob`], or [`MapFilesJob`] for loose files |
//! | Change a running server's walls | [`Live`] in an [`InstallJob`], [`Webcam`] to repeat it, or [`BundleJob`] for a zip |
//! | Plan a build | [`BuildJob`] |
//! | Film | [`FilmJob`], or [`WallJob`] for a moving wall of maps |
//!
//! Those that make a picture take [`PictureSettings`]. For a single picture, [`Save::photograph`] is shorter still:
//!
//! ```
//! use blockcam::{Save, Shot};
//!
//! let photo = Save::open("samples/world")?.photograph(&Shot::classic())?;
//! assert_eq!((photo.width(), photo.height()), (128, 128));
//! # Ok::<(), blockcam::Error>(())
//! ```
//!
//! The default feature, `cli`, builds the `blockcam` program. A library user can turn it off.

// Pictures and map art: bytes in, bytes out.
mod block;
mod cache;
mod cancel;
mod color;
mod context;
mod dye;
mod error;
mod geom;
mod io;
mod map_color;
mod mapart;
mod message;
mod nbt;
mod picture;
mod raster;
mod setting;
mod spelling;
mod table;
mod version;

// Saves, assets and rays.
mod datapack;
mod fs;
mod install;
mod library;
mod motion;
mod pack;
mod rcon;
mod render;
mod scene;
mod scout;
mod select;
mod world;

// All that a front end sees.
mod job;

#[cfg(any(test, fuzzing))]
pub mod fuzzing;

#[cfg(test)]
#[doc(hidden)]
#[path = "../tests/support/mod.rs"]
pub mod support;

pub use context::{Context, Event};
pub use error::{Error, ErrorKind, Result};
pub use geom::Pose;
pub use job::build::{BlockCount, BuildJob, BuildOutput, BuildPart, BuildSettings, ItemCount};
pub use job::film::{FilmJob, FilmOutput, FilmSettings, WallJob};
pub use job::live::{GameUpdate, Live};
pub use job::maps::{
    AlbumPicture, BundleJob, BundleOutput, Function, InstallJob, InstallOutput, MapFile,
    MapFilesJob, MapFilesOutput,
};
pub use job::photo::Photo;
pub use job::preview::Preview;
pub use job::render::{RenderJob, RenderOutput};
pub use job::scout::{ScoutJob, ScoutOutput, ScoutedPlace, ScoutedView};
pub use job::settings::{
    Background, Colors, Facing, Focus, Look, PictureSettings, Skin, Sky, Time,
};
pub use job::shot::Shot;
pub use job::webcam::Webcam;
pub use job::{PictureInfo, Session};
pub use mapart::build::Supports;
pub use mapart::{Dither, Stairs};
pub use message::Message;
pub use picture::{Fit, Style};
pub use render::camera::Projection;
pub use setting::Setting;
pub use version::GameVersion;
pub use world::Save;

/// The rest of what the `blockcam` program runs. It is no part of the API, and may change at any time.
#[doc(hidden)]
pub mod unstable {
    pub use crate::fs::atomic::abandon_drafts;
    pub use crate::job::build::{paint, swatches, top_view, verify};
    pub use crate::job::picture_job::{Job, Output};
    pub use crate::job::scout::MAX_VIEWS;
    pub use crate::job::scout::atlas;
    pub use crate::job::settings::conflicts::are_in_conflict;
    pub use crate::job::settings::parse;
    pub use crate::job::settings::plan::MAX_ZOOM;
    pub use crate::job::{album, assets, batch, counted, each, inspect, measure, recorder, select};
    pub use crate::job::{browse, camera_path, refining, sight, trial};
    pub use crate::motion::MAX_FRAMES;
}
