//! How a job, which never prints, tells of warnings and progress, and how it is stopped.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use crate::error::{Error, Result};
use crate::message::Message;

/// Something that the person at the other end may want to know while work goes on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The result may not be what was meant.
    Warning(&'a Message),
    /// A choice that was made for them, such as which jar is used.
    Note(&'a Message),
    /// How far a task has come. Tasks may lie inside others, as tracing does inside a film.
    Progress {
        /// A word or two, such as "Tracing".
        task: &'a str,
        /// The task is over once this reaches `total`.
        done: u64,
        /// In the task's own units.
        total: u64,
    },
}

/// The line between a running job and its caller. Its clones share everything, so another thread can
/// cancel with one. Each distinct warning or note is passed on once, so take a new context for each job.
#[derive(Clone)]
pub struct Context {
    shared: Arc<Shared>,
    /// What warnings are said to be about, from the outside in.
    subjects: Arc<Mutex<Vec<String>>>,
}

struct Shared {
    listener: Box<dyn Fn(Event<'_>) + Send + Sync>,
    is_cancelled: AtomicBool,
    refiners: Mutex<Refiners>,
    said: Mutex<Said>,
}

/// The stills in the photo look that are being traced.
#[derive(Default)]
struct Refiners {
    count: usize,
    must_finish: bool,
}

/// While this lives, [`Context::finish_early`] has something to finish.
pub(crate) struct Refining<'a>(Option<&'a Mutex<Refiners>>);

#[derive(Default)]
struct Said {
    messages: HashSet<Message>,
    warnings: Vec<Message>,
}

impl Context {
    /// A context that only keeps its warnings.
    pub fn new() -> Self {
        Self::with_listener(|_| {})
    }

    /// The listener may be called from any of the job's threads.
    pub fn with_listener(listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        let shared = Shared {
            listener: Box::new(listener),
            is_cancelled: AtomicBool::new(false),
            refiners: Mutex::default(),
            said: Mutex::default(),
        };
        Self { shared: Arc::new(shared), subjects: Arc::default() }
    }

    /// Makes every job that has this context stop with [`ErrorKind::Cancelled`](crate::ErrorKind), and
    /// write nothing. One that is already putting its files in place finishes.
    pub fn cancel(&self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.shared.is_cancelled.load(Ordering::Relaxed)
    }

    /// Makes a still in the photo look stop refining, once every pixel has a path, and succeed with a
    /// [partial](crate::PictureInfo::is_partial) picture. If none is being traced just now, this does
    /// nothing and returns false. Films, maps and builds never finish early.
    pub fn finish_early(&self) -> bool {
        let mut refiners = self.shared.refiners.lock();
        refiners.must_finish = refiners.count > 0;
        refiners.must_finish
    }

    /// The warnings so far, sorted so that thread timing does not show.
    pub fn warnings(&self) -> Vec<Message> {
        let mut warnings = self.shared.said.lock().warnings.clone();
        warnings.sort_by_cached_key(Message::to_string);
        warnings
    }

    pub(crate) fn begin_refining(&self) -> Refining<'_> {
        self.shared.refiners.lock().count += 1;
        Refining(Some(&self.shared.refiners))
    }

    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// The same context with subjects of its own, for a job that runs others in turn.
    pub(crate) fn for_series(&self) -> Self {
        Self { shared: self.shared.clone(), subjects: Arc::default() }
    }

    /// Warnings that are given meanwhile start with `subject`. See [`Self::for_series`].
    pub(crate) fn about<T>(&self, subject: &str, work: impl FnOnce() -> T) -> T {
        self.subjects.lock().push(format!("{subject}: "));
        let result = work();
        self.subjects.lock().pop();
        result
    }

    pub(crate) fn warn(&self, message: impl Into<Message>) {
        let subjects = self.subjects.lock().concat();
        let message =
            if subjects.is_empty() { message.into() } else { Message::from(subjects).and(message) };
        if self.is_new(&message) {
            (self.shared.listener)(Event::Warning(&message));
            self.shared.said.lock().warnings.push(message);
        }
    }

    /// Lets each warning be given again, for a job that has no end.
    pub(crate) fn forget_warnings(&self) {
        let Said { messages, warnings } = &mut *self.shared.said.lock();
        warnings.drain(..).for_each(|warning| _ = messages.remove(&warning));
    }

    pub(crate) fn note(&self, message: impl Into<Message>) {
        let message = message.into();
        if self.is_new(&message) {
            (self.shared.listener)(Event::Note(&message));
        }
    }

    pub(crate) fn progress(&self, task: &str, done: u64, total: u64) {
        (self.shared.listener)(Event::Progress { task, done, total });
    }

    fn is_new(&self, message: &Message) -> bool {
        self.shared.said.lock().messages.insert(message.clone())
    }
}

impl Refining<'_> {
    pub fn must_finish(&self) -> bool {
        self.0.is_some_and(|refiners| refiners.lock().must_finish)
    }

    /// Whether it was told to finish. One step with ending, so that no such call goes unheard.
    pub fn end(mut self) -> bool {
        self.leave()
    }

    fn leave(&mut self) -> bool {
        let Some(mut refiners) = self.0.take().map(Mutex::lock) else { return false };
        let was_told = refiners.must_finish;
        refiners.count -= 1;
        refiners.must_finish &= refiners.count > 0;
        was_told
    }
}

impl Drop for Refining<'_> {
    fn drop(&mut self) {
        self.leave();
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Context");
        fields.field("is_cancelled", &self.is_cancelled()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::OnceLock;

    use super::*;

    #[test]
    fn a_warning_is_given_once() {
        let cx = Context::new();
        for message in ["b", "a", "b"] {
            cx.warn(message);
        }
        assert_eq!(cx.warnings(), ["a".into(), "b".into()]);
    }

    #[test]
    fn a_listener_may_use_its_context() {
        static CONTEXT: OnceLock<Context> = OnceLock::new();
        let listener = |_: Event<'_>| CONTEXT.wait().warn("heard");
        let cx = CONTEXT.get_or_init(|| Context::with_listener(listener));
        cx.warn("said");
        assert_eq!(cx.warnings(), ["heard".into(), "said".into()]);
    }
}
