//! All that a front end sees. A job is plain data: its settings are resolved once, it runs in a
//! [`Session`] with a [`Context`](crate::Context), and it returns a typed result.

mod aim;
#[doc(hidden)]
pub mod album;
#[doc(hidden)]
pub mod assets;
#[doc(hidden)]
pub mod batch;
#[doc(hidden)]
pub mod browse;
pub(crate) mod build;
#[doc(hidden)]
pub mod camera_path;
mod capture;
mod casting;
mod dates;
#[doc(hidden)]
pub mod each;
mod exr;
pub(crate) mod files;
pub(crate) mod film;
mod fitting;
#[doc(hidden)]
pub mod inspect;
mod kept_picture;
mod ledger;
pub(crate) mod live;
pub(crate) mod maps;
#[doc(hidden)]
pub mod measure;
pub(crate) mod photo;
#[doc(hidden)]
pub mod picture_job;
pub(crate) mod preview;
#[doc(hidden)]
pub mod recorder;
#[doc(hidden)]
pub mod refining;
pub(crate) mod render;
mod scenes;
pub(crate) mod scout;
#[doc(hidden)]
pub mod select;
mod session;
pub(crate) mod settings;
pub(crate) mod shot;
#[doc(hidden)]
pub mod sight;
mod skin;
mod source;
mod stamps;
#[doc(hidden)]
pub mod trial;
mod viewpoint;
pub(crate) mod webcam;
mod world;

pub use self::capture::PictureInfo;
pub use self::session::Session;

/// `1 map`, `2 maps`.
#[doc(hidden)]
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
