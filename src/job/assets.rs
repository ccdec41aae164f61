//! The asset library: one file that gathers jars and packs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Session;
use super::casting::CastPlan;
use super::world::World;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::{check_distinct, pattern};
use crate::geom::Pose;
use crate::library::{self, Library, Needs};
pub use crate::library::{Direction, Imported, Listed};
pub use crate::pack::Baking;
use crate::scene::props;
use crate::version::GameVersion;
use crate::world::{Dimension, Placement, Reading};

/// Paths inside a library are text with `/` between folders.
pub struct AssetLibrary<'a> {
    pub path: &'a Path,
    pub session: &'a Session,
    pub cx: &'a Context,
}

impl AssetLibrary<'_> {
    /// Makes the library if need be. Later packs win.
    pub fn import(&self, packs: &[PathBuf]) -> Result<Imported> {
        self.import_for(packs, None)
    }

    /// The same, with the overlays that the game of `version` would take.
    pub fn import_for(&self, packs: &[PathBuf], version: Option<GameVersion>) -> Result<Imported> {
        library::import(self.path, &pattern::expand_all(packs)?, version, self.cx)
    }

    /// Every file at or below `path`.
    pub fn list(&self, path: &str) -> Result<Vec<Listed>> {
        Library::open(self.path)?.list(path)
    }

    pub fn export(&self, path: &str, output: &Path) -> Result<Vec<PathBuf>> {
        check_distinct(self.path, output)?;
        Library::open(self.path)?.export(path, output)
    }

    /// With `direct`, links are followed for one step only.
    pub fn linked(&self, path: &str, direction: Direction, direct: bool) -> Result<Vec<String>> {
        Ok(Library::open(self.path)?.linked(path, direction, direct)?.into_iter().collect())
    }

    pub fn move_to(&self, from: &str, to: &str) -> Result<Vec<String>> {
        Library::open(self.path)?.move_to(from, to)
    }

    pub fn remove(&self, paths: &[String], force: bool) -> Result<BTreeSet<String>> {
        Library::open(self.path)?.remove(paths, force)
    }

    /// Removes what no block or entity needs, or none in these saves.
    pub fn prune(&self, keep_for: &[PathBuf], dry_run: bool) -> Result<BTreeSet<String>> {
        Library::open(self.path)?.prune(self.needs_of(keep_for)?.as_ref(), dry_run)
    }

    /// Returns how many files were checked.
    pub fn check(&self) -> Result<usize> {
        Library::open(self.path)?.check(self.cx)
    }

    /// Returns the file's size before and after.
    pub fn compact(&self) -> Result<[u64; 2]> {
        Library::open(self.path)?.compact()
    }

    pub fn bake(&self, output: &Path, keep_for: &[PathBuf]) -> Result<Baking> {
        check_distinct(self.path, output)?;
        library::bake(self.path, self.needs_of(keep_for)?.as_ref(), output, self.cx)
    }

    /// `None` if no save is named.
    fn needs_of(&self, saves: &[PathBuf]) -> Result<Option<Needs>> {
        let run = self.session.begin(self.cx);
        let mut needs = Needs::default();
        for name in pattern::expand_all(saves)? {
            let save = run.save(&name)?;
            let mut blocks = BTreeSet::new();
            let files = library::files_asked_for(self.path, self.cx, |assets| {
                for Dimension { id, .. } in save.dimensions() {
                    let terrain = save.terrain(id)?;
                    let camera =
                        Placement { dimension: id.clone(), pose: Pose::new([0.0; 3], 0.0, 0.0) };
                    let cast =
                        run.cast(&World::Save(save.clone()), &CastPlan::of_all(), &camera)?;
                    blocks.extend(
                        terrain.clone().reading(Reading::BlockEntities).all_states(self.cx)?,
                    );
                    props::rehearse(terrain, assets.clone(), cast, self.cx)?;
                }
                Ok(())
            })?;
            if blocks.is_empty() {
                let cause = "it has no finished chunk, so next to nothing would be kept";
                return Err(Error::reading(&name, cause));
            }
            needs.blocks.extend(blocks);
            needs.files.extend(files);
        }
        Ok((!saves.is_empty()).then_some(needs))
    }
}
