//! What is kept from one job to the next, and what lasts for one.

use std::cell::RefCell;
use std::fmt;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lru::LruCache;

use super::scenes::Scenes;
use super::source::{Content, Source};
use crate::context::Context;
use crate::error::Result;
use crate::fs::pattern;
use crate::world::{Backups, Save};

/// Enough for the usual view of 256 blocks in both looks, and little enough for any computer.
const DEFAULT_BUDGET_BYTES: usize = 320 << 20;

/// Enough for a batch that goes back and forth between saves, and installs in others.
const SAVES_KEPT: NonZero<usize> = NonZero::new(4).unwrap();

/// Keeps the chunks and assets that jobs have loaded, so that later jobs start warm. It notices regions
/// that have changed on disk. Threads may share one, and run jobs at once.
///
/// Jobs use as many threads as rayon's current pool has.
pub struct Session {
    pub(super) scenes: Scenes,
    backups: Backups,
}

impl Session {
    /// A session that keeps up to 320 MB of chunks.
    pub fn new() -> Self {
        Self::with_memory_budget(DEFAULT_BUDGET_BYTES)
    }

    /// Beyond this many bytes, the chunks that were seen longest ago are dropped. A running job holds
    /// what it needs, whatever the budget.
    pub fn with_memory_budget(bytes: usize) -> Self {
        Self { scenes: Scenes::new(bytes), backups: Backups::default() }
    }

    pub(super) fn begin<'a>(&'a self, cx: &'a Context) -> Run<'a> {
        Run { session: self, cx, saves: RefCell::new(LruCache::new(SAVES_KEPT)) }
    }
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}

/// One call of a job, or of a batch of them.
pub(super) struct Run<'a> {
    pub session: &'a Session,
    pub cx: &'a Context,
    saves: RefCell<LruCache<PathBuf, Arc<Save>>>,
}

impl Run<'_> {
    pub fn save(&self, name: &Path) -> Result<Arc<Save>> {
        self.cx.check_cancelled()?;
        let open = || {
            Save::open_among(&pattern::expand_to_one(name)?, &self.session.backups, self.cx)
                .map(Arc::new)
        };
        self.saves.borrow_mut().try_get_or_insert(name.to_owned(), open).cloned()
    }

    /// Pictures are read anew each time, since an earlier shot may have written them.
    pub fn source(&self, name: &Path) -> Result<Source> {
        self.cx.check_cancelled()?;
        match Content::of(name)? {
            Content::Save => self.save(name).map(Source::Save),
            other => other.into_picture(name, self.cx).map(Source::Picture),
        }
    }
}
