//! Casts rays through a scene. Nothing here knows of names, files or game versions.

mod beam;
mod camera;
pub(crate) mod classic;
mod tiles;

pub(crate) use camera::Camera;
