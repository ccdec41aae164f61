//! What loading finds amiss, gathered where no context is at hand.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::Message;

/// Gathers the findings of one frame, or of loading one value. Threads may share it.
pub(crate) struct Log {
    id: u64,
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    entries: Vec<Entry>,
    /// The addresses of the records among the entries.
    records: FxHashSet<usize>,
}

/// A finished log. It is nearly always empty, and then costs its users one comparison.
#[derive(Clone, Default)]
pub(crate) struct Findings(Option<Arc<Record>>);

struct Record {
    entries: Vec<Entry>,
    /// The id of the log that took it last, which spares that log's threads the lock.
    taken_by: AtomicU64,
}

/// The ids of what rays met and no asset describes.
#[derive(Debug, Default)]
pub(crate) struct Missing {
    /// Drawn as plain cubes.
    pub blocks: BTreeSet<String>,
    /// Left out.
    pub entities: BTreeSet<String>,
}

impl Missing {
    pub fn add(&mut self, more: Self) {
        self.blocks.extend(more.blocks);
        self.entities.extend(more.entities);
    }
}

enum Entry {
    Warning(Message),
    Note(Message),
    Failure(Error),
    /// The id of a block that has no look of its own.
    Missing(String),
    /// The id of a kind of entity that has no model.
    MissingEntity(String),
    /// The findings of an ingredient.
    Record(Arc<Record>),
}

impl Log {
    pub fn new() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self { id: NEXT_ID.fetch_add(1, Relaxed), kept: Mutex::default() }
    }

    /// Runs `work` with a log of its own, and reports that.
    pub fn reporting<T>(cx: &Context, work: impl FnOnce(&Self) -> T) -> Result<T> {
        let log = Self::new();
        let value = work(&log);
        log.report(cx).map(|_| value)
    }

    pub fn warn(&self, message: impl Into<Message>) {
        self.kept.lock().entries.push(Entry::Warning(message.into()));
    }

    pub fn note(&self, message: impl Into<Message>) {
        self.kept.lock().entries.push(Entry::Note(message.into()));
    }

    /// What was loaded is not to be trusted, and [`Self::report`] will return this error.
    pub fn fail(&self, error: Error) {
        self.kept.lock().entries.push(Entry::Failure(error));
    }

    pub fn note_missing(&self, block: &str) {
        self.kept.lock().entries.push(Entry::Missing(block.to_owned()));
    }

    pub fn note_missing_entity(&self, kind: &str) {
        self.kept.lock().entries.push(Entry::MissingEntity(kind.to_owned()));
    }

    #[inline]
    pub fn add(&self, findings: &Findings) {
        if let Some(record) = self.news_in(findings) {
            self.add_record(record);
        }
    }

    /// Whether adding these would change nothing. It may say no when that is so, but never the reverse.
    #[inline]
    pub fn has(&self, findings: &Findings) -> bool {
        self.news_in(findings).is_none()
    }

    pub fn into_findings(self) -> Findings {
        let entries = self.kept.into_inner().entries;
        let is_empty = entries.is_empty();
        Findings((!is_empty).then(|| Arc::new(Record { entries, taken_by: AtomicU64::new(0) })))
    }

    /// Gives the warnings in an order that hides the threads' timing. Returns the first failure, or else
    /// what is missing.
    pub fn report(self, cx: &Context) -> Result<Missing> {
        let entries = self.kept.into_inner().entries;
        let mut summary = Summary::default();
        summary.add(&entries);
        summary.warnings.sort_by_cached_key(ToString::to_string);
        for warning in summary.warnings {
            cx.warn(warning.clone());
        }
        summary.notes.sort_by_cached_key(ToString::to_string);
        for note in summary.notes {
            cx.note(note.clone());
        }
        match summary.failure {
            Some(error) => Err(error.clone()),
            None => Ok(summary.missing),
        }
    }

    #[inline]
    fn news_in<'a>(&self, findings: &'a Findings) -> Option<&'a Arc<Record>> {
        findings.0.as_ref().filter(|record| record.taken_by.load(Relaxed) != self.id)
    }

    #[cold]
    fn add_record(&self, record: &Arc<Record>) {
        let mut kept = self.kept.lock();
        if kept.records.insert(Arc::as_ptr(record).addr()) {
            kept.entries.push(Entry::Record(record.clone()));
        }
        record.taken_by.store(self.id, Relaxed);
    }
}

#[derive(Default)]
struct Summary<'a> {
    warnings: Vec<&'a Message>,
    failure: Option<&'a Error>,
    notes: Vec<&'a Message>,
    missing: Missing,
    visited: FxHashSet<*const Record>,
}

impl<'a> Summary<'a> {
    fn add(&mut self, entries: &'a [Entry]) {
        for entry in entries {
            match entry {
                Entry::Warning(message) => self.warnings.push(message),
                Entry::Failure(error) => self.failure = self.failure.or(Some(error)),
                Entry::Note(message) => self.notes.push(message),
                Entry::Missing(block) => self.missing.blocks.extend([block.clone()]),
                Entry::MissingEntity(kind) => self.missing.entities.extend([kind.clone()]),
                Entry::Record(record) => {
                    if self.visited.insert(Arc::as_ptr(record)) {
                        self.add(&record.entries);
                    }
                }
            }
        }
    }
}
