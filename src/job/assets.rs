//! The asset library: one file that gathers jars and packs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Session;
use crate::block::BlockState;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::{check_distinct, pattern};
use crate::library::{self, Library};
pub use crate::library::{Direction, Imported, Listed};
pub use crate::pack::Baking;

/// Paths inside a library are text with `/` between folders.
pub struct AssetLibrary<'a> {
    pub path: &'a Path,
    pub session: &'a Session,
    pub cx: &'a Context,
}

impl AssetLibrary<'_> {
    /// Makes the library if need be. Later packs win.
    pub fn import(&self, packs: &[PathBuf]) -> Result<Imported> {
        library::import(self.path, &pattern::expand_all(packs)?, self.cx)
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

    /// Removes what no block needs, or no block of these saves.
    pub fn prune(&self, keep_for: &[PathBuf], dry_run: bool) -> Result<BTreeSet<String>> {
        Library::open(self.path)?.prune(self.blocks_of(keep_for)?.as_deref(), dry_run)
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
        library::bake(self.path, self.blocks_of(keep_for)?.as_deref(), output, self.cx)
    }

    /// `None` if no save is named.
    fn blocks_of(&self, saves: &[PathBuf]) -> Result<Option<Vec<BlockState>>> {
        let run = self.session.begin(self.cx);
        let mut blocks = BTreeSet::new();
        for name in pattern::expand_all(saves)? {
            let save = run.save(&name)?;
            let mut found = BTreeSet::new();
            for dimension in save.dimensions() {
                found.extend(save.terrain(&dimension.id)?.all_states(self.cx)?);
            }
            if found.is_empty() {
                let cause = "it has no finished chunk, so next to nothing would be kept";
                return Err(Error::reading(&name, cause));
            }
            blocks.extend(found);
        }
        Ok((!saves.is_empty()).then(|| blocks.into_iter().collect()))
    }
}
