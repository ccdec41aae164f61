//! End-to-end tests: they run the program and read what it wrote with other readers than its own.

mod builds;
mod camera;
pub mod kit;
mod look;
mod mapart;
#[path = "../support/mod.rs"]
pub mod support;
