//! The world made ready for rays.

pub(crate) mod bake;
