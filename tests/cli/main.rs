//! End-to-end tests: they run the program and read what it wrote with other readers than its own.

mod backups;
mod batch;
mod builds;
mod bundles;
mod camera;
mod captions;
mod cutouts;
mod drawings;
mod entities;
mod films;
mod floods;
mod framing;
mod golden;
mod images;
mod interpreter;
mod layers;
mod library;
mod live;
mod look;
mod mapart;
mod maps;
mod photo;
mod private_storage;
mod recorder;
#[doc(hidden)]
pub mod sandbox;
mod saves;
mod scenes;
mod scouting;
mod selectors;
mod sessions;
#[doc(hidden)]
#[path = "../support/mod.rs"]
pub mod support;
mod systems;
mod timelapses;
mod uploads;
mod walls;
