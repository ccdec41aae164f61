//! A cache of things by name, shared between threads.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

type Known<T> = FxHashMap<Box<str>, Option<Arc<T>>>;

pub(super) struct Memo<T>(Mutex<Known<T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Memo<T> {
    /// `load` runs unlocked, so it may use the cache itself. Absence is remembered too.
    pub fn get(&self, name: &str, load: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
        if let Some(known) = self.known().get(name) {
            return known.clone();
        }
        let loaded = load().map(Arc::new);
        self.known().entry(name.into()).or_insert(loaded).clone()
    }

    fn known(&self) -> MutexGuard<'_, Known<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
