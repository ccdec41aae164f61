//! End-to-end tests: they run the program and read what it wrote with other readers than its own.

mod backups;
mod batch;
mod builds;
mod camera;
mod films;
mod floods;
mod game;
mod images;
#[doc(hidden)]
pub mod kit;
mod layers;
mod library;
mod look;
mod mapart;
mod maps;
mod private_storage;
mod recorder;
mod saves;
mod scenes;
mod selectors;
#[doc(hidden)]
#[path = "../support/mod.rs"]
pub mod support;
mod walls;
