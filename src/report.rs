//! How library code, which never prints, tells of warnings and progress.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::{Error, Result};

/// Something that the person at the other end may want to know while work goes on.
pub(crate) enum Event<'a> {
    /// The result may not be what was meant.
    Warning(&'a str),
    /// A choice that was made for them, such as which jar is used.
    Note(&'a str),
    Progress {
        task: &'a str,
        done: u64,
        total: u64,
    },
}

/// A cheap handle, shared between threads. Each distinct message is passed on once.
#[derive(Clone)]
pub(crate) struct Report(Arc<Shared>);

struct Shared {
    listener: Box<dyn Fn(Event<'_>) + Send + Sync>,
    said: Mutex<Said>,
}

#[derive(Default)]
struct Said {
    messages: HashSet<String>,
    warnings: Vec<String>,
    failure: Option<Error>,
}

impl Report {
    pub fn new(listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self(Arc::new(Shared { listener: Box::new(listener), said: Mutex::default() }))
    }

    /// A report that only keeps its warnings.
    pub fn silent() -> Self {
        Self::new(|_| {})
    }

    pub fn warn(&self, message: impl Display) {
        let message = message.to_string();
        let mut said = self.said();
        if said.messages.insert(message.clone()) {
            (self.0.listener)(Event::Warning(&message));
            said.warnings.push(message);
        }
    }

    pub fn note(&self, message: impl Display) {
        let message = message.to_string();
        if self.said().messages.insert(message.clone()) {
            (self.0.listener)(Event::Note(&message));
        }
    }

    /// Keeps a failure that arose where none can be returned, such as under a ray, for [`Self::check`].
    pub fn fail(&self, error: Error) {
        self.said().failure.get_or_insert(error);
    }

    /// Returns the failure that was kept since the last check, if any.
    pub fn check(&self) -> Result<()> {
        self.said().failure.take().map_or(Ok(()), Err)
    }

    /// The task is over once `done` reaches `total`.
    pub fn progress(&self, task: &str, done: u64, total: u64) {
        (self.0.listener)(Event::Progress { task, done, total });
    }

    /// The warnings so far, sorted so that thread timing does not show.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.said().warnings.clone();
        warnings.sort();
        warnings
    }

    fn said(&self) -> std::sync::MutexGuard<'_, Said> {
        self.0.said.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_is_given_once() {
        let report = Report::silent();
        for message in ["b", "a", "b"] {
            report.warn(message);
        }
        assert_eq!(report.warnings(), ["a", "b"]);
    }
}
