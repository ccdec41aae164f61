//! Block states, and what is known about the game's own blocks.

mod facts;
mod state;

pub(crate) use facts::Facts;
pub(crate) use state::{BlockState, namespaced};
