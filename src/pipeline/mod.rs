//! Joins the layers: a source becomes a picture, then map colours, then an output.

pub(crate) mod aim;
pub(crate) mod build;
mod classic;
pub(crate) mod film;
pub(crate) mod game;
mod photo;
pub(crate) mod pose_text;
mod shot;
mod source;
mod studio;

pub(crate) use classic::ClassicLook;
pub use photo::Photo;
pub use shot::Shot;
pub(crate) use shot::{Look, check_range};
pub(crate) use source::Source;
pub(crate) use studio::Studio;
