//! The world made ready for rays.

pub(crate) mod bake;
pub(crate) mod classic;
pub(crate) mod game;
pub(crate) mod grid;
pub(crate) mod volume;
