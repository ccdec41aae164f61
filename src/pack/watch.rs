//! The files that a set of assets depends on, so that a session can tell when to open them anew.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::cache::Stamp;

/// So many files are looked at for every frame. A folder of mods or an unzipped pack has hundreds, which
/// would cost more than a small frame does. Those are looked at once in each job, and this often in it.
const FEW_FILES: usize = 16;
const INTERVAL: Duration = Duration::from_millis(250);

/// Its clones share one list.
#[derive(Clone, Default)]
pub(crate) struct Watch(Arc<Mutex<Watched>>);

#[derive(Default)]
struct Watched {
    stamps: FxHashMap<PathBuf, Stamp>,
    found_unchanged: Option<Instant>,
}

impl Watch {
    /// To be called before the file is read. For one that is absent, the nearest folder above is watched.
    pub fn add(&self, path: &Path) {
        for path in path.ancestors() {
            if self.0.lock().stamps.contains_key(path) {
                return;
            }
            let stamp = Stamp::of_file(path);
            if stamp != Stamp::ABSENT {
                self.0.lock().stamps.entry(path.to_owned()).or_insert(stamp);
                return;
            }
        }
    }

    /// Watches this very path, whether or not it exists.
    pub fn add_exactly(&self, path: &Path) {
        // Other threads need not wait for the disk.
        let stamp = Stamp::of_file(path);
        self.0.lock().stamps.entry(path.to_owned()).or_insert(stamp);
    }

    pub fn has_changed(&self, job_began: Instant) -> bool {
        let now = Instant::now();
        let mut watched = self.0.lock();
        let is_recent = |then: Instant| then > job_began && now - then < INTERVAL;
        if watched.stamps.len() > FEW_FILES && watched.found_unchanged.is_some_and(is_recent) {
            return false;
        }
        let has_changed = watched.stamps.iter().any(|(path, stamp)| Stamp::of_file(path) != *stamp);
        watched.found_unchanged = (!has_changed).then_some(now);
        has_changed
    }
}
