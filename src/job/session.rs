//! What is kept from one job to the next, and what lasts for one.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;

use super::casting::KeptCast;
use super::files::{self, FileStamp};
use super::kept_picture::KeptPicture;
use super::scenes::{Onlooker, Scenes};
use super::source::{self, Content, Source};
use super::world::World;
use crate::context::Context;
use crate::error::Result;
use crate::fs::pattern;
use crate::mapart::convert::Original;
use crate::raster::Raster;
use crate::world::{Backups, Save};

/// Enough for the usual view of 256 blocks in both looks, and little enough for any computer.
const DEFAULT_BUDGET_BYTES: usize = 320 << 20;

/// Enough for a batch that goes back and forth between saves, and installs in others.
const SAVES_KEPT: NonZero<usize> = NonZero::new(4).unwrap();

/// Keeps the chunks, assets and sky that jobs have loaded, so that later jobs start warm. It notices
/// regions that have changed on disk. Threads may share one, and run jobs at once.
///
/// Jobs use as many threads as rayon's current pool has.
pub struct Session {
    pub(super) scenes: Scenes,
    backups: Backups,
    /// The last that was drawn.
    schematic: Mutex<Option<(FileStamp, World)>>,
    pub(super) picture: Option<KeptPicture>,
}

impl Session {
    /// A session that keeps up to 320 MB of chunks.
    pub fn new() -> Self {
        Self::with_memory_budget(DEFAULT_BUDGET_BYTES)
    }

    /// Beyond this many bytes, the chunks that were seen longest ago are dropped. A running job holds
    /// what it needs, whatever the budget.
    pub fn with_memory_budget(bytes: usize) -> Self {
        Self {
            scenes: Scenes::new(bytes),
            backups: Backups::default(),
            schematic: Mutex::default(),
            picture: None,
        }
    }

    /// It also keeps the last image, at the cost of a second copy while that is converted.
    #[doc(hidden)]
    pub fn keeping_a_picture(self) -> Self {
        Self { picture: Some(KeptPicture::default()), ..self }
    }

    pub(super) fn begin<'a>(&'a self, cx: &'a Context) -> Run<'a> {
        let saves = RefCell::new(LruCache::new(SAVES_KEPT));
        Run {
            session: self,
            cx,
            onlooker: None,
            saves,
            cast: RefCell::default(),
            saved_worlds: RefCell::default(),
        }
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
    pub onlooker: Option<Onlooker<'a>>,
    saves: RefCell<LruCache<PathBuf, Arc<Save>>>,
    pub cast: RefCell<Option<KeptCast>>,
    /// Those that a running game has been asked to save.
    pub saved_worlds: RefCell<HashSet<PathBuf>>,
}

impl<'a> Run<'a> {
    /// Its photos are shown to `onlooker` while they are refined.
    pub fn watched(self, onlooker: Onlooker<'a>) -> Self {
        Self { onlooker: Some(onlooker), ..self }
    }

    pub fn save(&self, name: &Path) -> Result<Arc<Save>> {
        self.cx.check_cancelled()?;
        let open = || {
            Save::open_among(&pattern::expand_to_one(name)?, &self.session.backups, self.cx)
                .map(Arc::new)
        };
        self.saves.borrow_mut().try_get_or_insert(name.to_owned(), open).cloned()
    }

    /// They are opened anew when they are next needed.
    pub fn forget_saves(&self) {
        self.cast.take();
        self.saves.borrow_mut().clear();
    }

    pub fn source(&self, name: &Path) -> Result<Source> {
        self.cx.check_cancelled()?;
        match Content::of(name)? {
            Content::Save => self.save(name).map(|save| Source::World(World::Save(save))),
            Content::Image => match &self.session.picture {
                Some(kept) => kept.read(name, self.cx).map(Source::Picture),
                None => Ok(Source::Picture(files::read_picture(name, self.cx)?.into())),
            },
            Content::Map(map) => {
                Ok(Source::Picture(Original::Raster(Raster::Map(map.image)).into()))
            }
            Content::Other => self.schematic(name).map(Source::World),
        }
    }

    fn schematic(&self, path: &Path) -> Result<World> {
        let stamp = files::stamp(path)?;
        if let Some((kept, world)) = &*self.session.schematic.lock()
            && *kept == stamp
        {
            return Ok(world.clone());
        }
        let world = World::of_schematic(path, self.cx)?.ok_or_else(|| source::unknown(path))?;
        *self.session.schematic.lock() = Some((stamp, world.clone()));
        Ok(world)
    }
}
