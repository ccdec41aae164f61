//! Things that are loaded once and shared by jobs.
//!
//! No job's context may be kept with them. Each value has beside it what its loading found amiss, and
//! hands that to the [`Log`] of everyone who asks for it. So the tenth user hears what the first did.

mod log;
mod recent;
mod stamp;

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::OnceLock;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

pub(crate) use self::log::{Findings, Log, Missing};
pub(crate) use self::recent::RecentMemo;
pub(crate) use self::stamp::Stamp;

/// A value, and what was found while it and its ingredients were made.
#[derive(Clone)]
pub(crate) struct Loaded<T> {
    pub value: T,
    pub findings: Findings,
}

impl<T> Loaded<T> {
    pub fn by(load: impl FnOnce(&Log) -> T) -> Self {
        let log = Log::new();
        let value = load(&log);
        Self { value, findings: log.into_findings() }
    }

    #[inline]
    pub fn get(&self, log: &Log) -> &T {
        log.add(&self.findings);
        &self.value
    }
}

/// A value that the first thread to want it loads, while the others wait.
pub(crate) struct Lazy<T>(OnceLock<Loaded<T>>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Lazy<T> {
    /// `load` must not use rayon, whose thread could pick up work that waits for this very value. Nor may
    /// it stop for a cancellation, since other jobs will use what it returns.
    #[inline]
    pub fn get(&self, log: &Log, load: impl FnOnce(&Log) -> T) -> &T {
        self.force(load).get(log)
    }

    /// The same, for a caller that only looks ahead and so tells no log.
    #[inline]
    pub fn force(&self, load: impl FnOnce(&Log) -> T) -> &Loaded<T> {
        self.0.get_or_init(|| Loaded::by(load))
    }

    pub fn if_loaded(&self) -> Option<&Loaded<T>> {
        self.0.get()
    }
}

/// Values by key. They are cloned out, so most are an `Arc`.
pub(crate) struct Memo<Key, Value>(Mutex<FxHashMap<Key, Loaded<Value>>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Eq + Hash, Value: Clone> Memo<Key, Value> {
    /// `load` runs unlocked, so it may use the memo itself. If two threads load at once, one value is kept.
    pub fn get<Q>(&self, key: &Q, log: &Log, load: impl FnOnce(&Log) -> Value) -> Value
    where
        Q: Eq + Hash + ToOwned<Owned = Key> + ?Sized,
        Key: Borrow<Q>,
    {
        if let Some(known) = self.0.lock().get(key) {
            return known.get(log).clone();
        }
        let loaded = Loaded::by(load);
        self.0.lock().entry(key.to_owned()).or_insert(loaded).get(log).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::Context;

    #[test]
    fn every_user_of_a_value_hears_of_its_ingredients() {
        let (textures, block) = (Memo::<String, u8>::default(), Lazy::default());
        let texture = |log: &Log| {
            log.warn("no texture");
            7
        };
        textures.get("stone", &Log::new(), texture);
        for _ in 0..2 {
            let (log, cx) = (Log::new(), Context::new());
            assert_eq!(*block.get(&log, |log| textures.get("stone", log, |_| 0)), 7);
            log.report(&cx).unwrap();
            assert_eq!(cx.warnings(), ["no texture".into()]);
        }
    }
}
