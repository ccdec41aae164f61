//! The library, as another crate sees it.

mod cancelling;
mod errors;
mod jobs;
mod photos;
mod released;
mod servers;
#[doc(hidden)]
#[path = "../support/mod.rs"]
pub mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage};
use tempfile::TempDir;
use walkdir::WalkDir;

use self::support::world::World;

/// A folder with a small `save` and a `photo.png`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let mut world = World::default();
        world.player = Some([8.5, 6.0, -6.5, 10.0, 25.0]);
        world.fill([-16, 0, -16], [31, 3, 31], "grass_block");
        world.fill([4, 4, 2], [9, 8, 5], "bricks");
        world.set([8, 4, -2], "some_mod:gadget");
        world.save(&folder.path("save"));
        let photo = RgbaImage::from_fn(200, 150, |x, y| Rgba([x as u8, y as u8, 90, 255]));
        photo.save(folder.path("photo.png")).unwrap();
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Every folder, and every file with its contents.
    fn snapshot(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = WalkDir::new(self.0.path()).into_iter().map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }
}
