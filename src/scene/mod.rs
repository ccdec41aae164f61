//! The world made ready for rays. `docs/tracing.md` shows how the parts fit together.
//!
//! [`voxel`] holds the chunks of either look. [`cubes`] are the classic look's blocks, and [`model`],
//! [`props`], [`light`] and [`environment`] are the game look's. The photo look lays those out anew as [`bricks`].

pub(crate) mod bricks;
pub(crate) mod cubes;
pub(crate) mod environment;
pub(crate) mod light;
pub(crate) mod model;
pub(crate) mod props;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod voxel;
