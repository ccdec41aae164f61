//! The chunks that a session keeps between frames, of all its volumes, within one budget.

use std::any::Any;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use rustc_hash::FxBuildHasher;

use crate::cache::Stamp;
use crate::context::Context;
use crate::geom::ChunkPos;

/// About what an entry takes when its chunk is missing.
const ENTRY_BYTES: usize = 256;

/// A volume's id, and a place in it.
pub(super) type Key = (u64, ChunkPos);

/// It is locked only to find, add or remove an entry, and never while a chunk is read.
pub(crate) struct ChunkCache {
    budget_bytes: usize,
    kept: Mutex<Kept>,
}

struct Kept {
    entries: LruCache<Key, Entry, FxBuildHasher>,
    /// The sum over the entries.
    bytes: usize,
}

struct Entry {
    /// Its type is the volume's business.
    chunk: Arc<dyn Any + Send + Sync>,
    stamp: Stamp,
    bytes: usize,
}

impl ChunkCache {
    pub fn new(budget_bytes: usize) -> Self {
        let kept = Kept { entries: LruCache::unbounded_with_hasher(FxBuildHasher), bytes: 0 };
        Self { budget_bytes, kept: Mutex::new(kept) }
    }

    /// The chunk, if it was put here under this stamp. It is then the youngest.
    pub(super) fn get<T: Any + Send + Sync>(&self, key: Key, stamp: Stamp) -> Option<Arc<T>> {
        let mut kept = self.kept.lock();
        let entry = kept.entries.get(&key).filter(|entry| entry.stamp == stamp)?;
        entry.chunk.clone().downcast().ok()
    }

    pub(super) fn put(&self, key: Key, stamp: Stamp, chunk: Arc<dyn Any + Send + Sync>) {
        let mut kept = self.kept.lock();
        let replaced = kept.entries.put(key, Entry { chunk, stamp, bytes: ENTRY_BYTES });
        kept.bytes = kept.bytes + ENTRY_BYTES - replaced.as_ref().map_or(0, |old| old.bytes);
        // The old chunk is freed once the lock is free.
        drop(kept);
    }

    /// Chunks grow while they are used, so a frame tells their sizes when it lets go of them.
    pub(super) fn set_sizes(&self, sizes: impl Iterator<Item = (Key, usize)>) {
        let Kept { entries, bytes: total } = &mut *self.kept.lock();
        for (key, bytes) in sizes {
            if let Some(entry) = entries.peek_mut(&key) {
                let grown = (ENTRY_BYTES + bytes).saturating_sub(entry.bytes);
                entry.bytes += grown;
                *total += grown;
            }
        }
    }

    /// Drops the chunks that were used longest ago until the rest fit. A frame that holds one keeps it.
    /// Freeing takes time, so a cancelled job leaves it to the next.
    pub(super) fn trim(&self, cx: &Context) {
        while !cx.is_cancelled() && self.pop_if_over_budget().is_some() {}
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.kept.lock().entries.len()
    }

    fn pop_if_over_budget(&self) -> Option<Entry> {
        let mut kept = self.kept.lock();
        if kept.bytes <= self.budget_bytes {
            return None;
        }
        let (_, oldest) = kept.entries.pop_lru()?;
        kept.bytes -= oldest.bytes;
        Some(oldest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_chunks_of_any_volume_go_first_and_only_until_the_rest_fit() {
        let cache = ChunkCache::new(3 * (ENTRY_BYTES + 1000));
        let stamp = Stamp::of(1);
        let keys = [0, 1, 2, 3, 4].map(|x| (x as u64 % 2, ChunkPos { x, z: 0 }));
        keys.iter().for_each(|&key| cache.put(key, stamp, Arc::new(())));
        cache.set_sizes(keys.into_iter().map(|key| (key, 1000)));
        cache.get::<()>(keys[0], stamp);
        cache.trim(&Context::new());
        let is_kept = |key| cache.get::<()>(key, stamp).is_some();
        assert_eq!(keys.map(is_kept), [true, false, false, true, true]);
        assert!(cache.get::<()>(keys[0], Stamp::of(2)).is_none());
    }
}
