//! The sets of assets that a session has open.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use lru::LruCache;
use parking_lot::Mutex;

use crate::cache::{Findings, Log};
use crate::context::Context;
use crate::error::{ErrorKind, Result};
use crate::fs::atomic::folder_of;
use crate::library;
use crate::message::{Message, message};
use crate::pack::{self, Assets, Game, SavePack, Stack, Watch};
use crate::setting::Setting;
use crate::version::GameVersion;

const SETS_KEPT: NonZero<usize> = NonZero::new(4).unwrap();

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Wanted {
    pub base: Base,
    pub of_save: Vec<SavePack>,
    /// The game that reads them.
    pub version: GameVersion,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Base {
    Paths(Vec<PathBuf>),
    /// The installed jar that best suits a save, under the mods beside it.
    Installed(Game),
}

pub(super) struct AssetSet {
    /// A set that is opened anew has a new one.
    pub id: u64,
    pub assets: Arc<Assets>,
    /// Which jar was chosen.
    note: Option<Message>,
    findings: Findings,
    watch: Watch,
}

pub(super) struct AssetSets(Mutex<LruCache<Wanted, Arc<AssetSet>>>);

impl AssetSets {
    pub fn new() -> Self {
        Self(Mutex::new(LruCache::new(SETS_KEPT)))
    }

    /// Opens the set unless it is open and unchanged. Either way, `cx` hears what opening it had to say.
    pub fn get(&self, wanted: Wanted, job_began: Instant, cx: &Context) -> Result<Arc<AssetSet>> {
        let kept = self.0.lock().get(&wanted).cloned();
        let set = match kept.filter(|set| !set.watch.has_changed(job_began)) {
            Some(set) => set,
            None => {
                // No lock is held meanwhile, so two jobs may each open it.
                let set = Arc::new(AssetSet::open(&wanted, cx)?);
                let _freed_when_unlocked = self.0.lock().push(wanted, set.clone());
                set
            }
        };
        if let Some(note) = &set.note {
            cx.note(note.clone());
        }
        Log::reporting(cx, |log| log.add(&set.findings)).map(|()| set)
    }
}

impl AssetSet {
    fn open(wanted: &Wanted, cx: &Context) -> Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let watch = Watch::default();
        let (mods, faults) = match &wanted.base {
            Base::Paths(_) => Default::default(),
            Base::Installed(game) => pack::installed_mods(game, &watch),
        };
        let open = |paths: &[PathBuf], note| {
            let log = Log::new();
            for fault in &faults {
                log.warn(format!("skipped a mod: {fault}"));
            }
            let stack = Stack {
                paths: &[paths, &mods].concat(),
                of_save: &wanted.of_save,
                version: wanted.version,
            };
            let assets = match library::open_watched(&stack, &watch, &log, cx) {
                Ok(assets) => Arc::new(assets),
                Err(error) => return log.report(cx).and(Err(error)),
            };
            let id = NEXT_ID.fetch_add(1, Relaxed);
            Ok(Self { id, assets, note, findings: log.into_findings(), watch: watch.clone() })
        };
        let game = match &wanted.base {
            Base::Paths(paths) => return open(paths, None),
            Base::Installed(game) => game,
        };
        let folder = mods.first().map(|jar| folder_of(jar).display());
        let and_mods = folder.map(|it| format!(", with the mods in {it}")).unwrap_or_default();
        for jar in pack::installed_jars(game, &watch) {
            let note = format!("using the textures of {}{and_mods}", jar.display());
            let fonts = pack::downloads_beside(&jar);
            match open(&Vec::from_iter([jar].into_iter().chain(fonts)), Some(note.into())) {
                // A launcher that was stopped early leaves a jar that does not open.
                Err(error) if error.kind() == ErrorKind::Failure => {}
                opened => return opened,
            }
        }
        let none = format!(
            "no installed game was found, so the built-in textures are used{and_mods}; give a client jar with "
        );
        open(&[], Some(message![none, Setting::Assets, " for the game's own"]))
    }
}
