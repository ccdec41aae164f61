//! A memo that forgets.

use std::hash::Hash;
use std::num::NonZero;

use lru::LruCache;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use super::{Loaded, Log};

const KEPT: NonZero<usize> = NonZero::new(512).unwrap();

/// Like [`Memo`](super::Memo), for keys of which a world may have any number.
pub(crate) struct RecentMemo<Key, Value>(Mutex<LruCache<Key, Loaded<Value>, FxBuildHasher>>);

impl<Key: Eq + Hash, Value> Default for RecentMemo<Key, Value> {
    fn default() -> Self {
        Self(Mutex::new(LruCache::with_hasher(KEPT, FxBuildHasher)))
    }
}

impl<Key: Eq + Hash, Value: Clone> RecentMemo<Key, Value> {
    /// `load` runs unlocked, so it may use the memo itself.
    pub fn get(&self, key: Key, log: &Log, load: impl FnOnce(&Key, &Log) -> Value) -> Value {
        if let Some(known) = self.0.lock().get(&key) {
            return known.get(log).clone();
        }
        let loaded = Loaded::by(|log| load(&key, log));
        self.0.lock().get_or_insert(key, || loaded).get(log).clone()
    }
}
