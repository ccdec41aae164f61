//! Turns block states into what the tracers draw.

mod cube;
mod tint;

pub(crate) use cube::cube_faces;
