//! Turns block states into what the tracers draw.

mod block;
mod cube;
mod facet;
mod sprite;
mod tint;
mod traits;

pub(crate) use block::{Bakery, Block, FluidCoats};
pub(crate) use cube::cube_faces;
pub(crate) use facet::{Coat, Facet, Patch};
pub(crate) use sprite::Level;
pub(crate) use tint::Tint;
pub(crate) use traits::{Fluid, FluidKind};
