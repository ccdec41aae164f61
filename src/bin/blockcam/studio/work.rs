//! Runs the library's jobs beside the server.

use std::sync::Arc;

use blockcam::{Context, Event};
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::Serialize;

use super::problem::{Answer, Problem};

/// Threads for one line of work. In a shared pool, a thread that waits within a frame could take up a
/// whole film; apart, the system shares the cores among them.
#[derive(Clone)]
pub struct Workers(Arc<ThreadPool>);

/// What a job has said so far.
#[derive(Clone, Default, Serialize)]
pub struct Report {
    warnings: Vec<String>,
    notes: Vec<String>,
    /// Of tasks inside each other, the outermost.
    progress: Option<Progress>,
    /// How many a job that repeats has begun.
    rounds: u64,
}

#[derive(Clone, Serialize)]
struct Progress {
    task: String,
    done: u64,
    total: u64,
}

/// A job's context, with what it has heard.
#[derive(Clone)]
pub struct Watch {
    pub cx: Context,
    report: Arc<Mutex<Report>>,
}

/// Nobody waits for the job once this has gone.
struct CancelOnDrop(Context);

impl Workers {
    /// As many as `--threads` allows.
    pub fn new() -> Answer<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
        let pool = pool.map_err(|cause| Problem::new(format!("cannot start threads: {cause}")))?;
        Ok(Self(Arc::new(pool)))
    }

    /// Dropping the future cancels the job, as happens when the page gives a request up.
    pub async fn run<T: Send + 'static>(
        self,
        watch: Watch,
        job: impl FnOnce(&Watch) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let _cancel = CancelOnDrop(watch.cx.clone());
        let ended = tokio::task::spawn_blocking(move || self.0.install(|| job(&watch))).await;
        ended.map_err(|cause| Problem::new(format!("blockcam has a bug: {cause}")))?
    }
}

/// Runs one job on threads of its own.
pub async fn run<T: Send + 'static>(
    job: impl FnOnce(&Watch) -> Answer<T> + Send + 'static,
) -> Answer<T> {
    Workers::new()?.run(Watch::new(), job).await
}

impl Watch {
    pub fn new() -> Self {
        Self::telling(|_| {})
    }

    /// `tell` hears the percentage of the outermost task that is done, whenever that changes.
    pub fn telling(tell: impl Fn(u64) + Send + Sync + 'static) -> Self {
        let report = Arc::new(Mutex::new(Report::default()));
        let heard = report.clone();
        let listener = move |event: Event<'_>| {
            let mut report = heard.lock();
            let before = report.percent();
            report.add(event);
            if let Some(percent) = report.percent().filter(|&now| Some(now) != before) {
                tell(percent);
            }
        };
        Self { cx: Context::with_listener(listener), report }
    }

    /// The warnings are those of the newest round.
    pub fn begin_round(&self) {
        let mut report = self.report.lock();
        report.rounds += 1;
        report.warnings.clear();
    }

    pub fn report(&self) -> Report {
        self.report.lock().clone()
    }
}

impl Report {
    fn percent(&self) -> Option<u64> {
        self.progress.as_ref().map(|task| 100 * task.done / task.total)
    }

    fn add(&mut self, event: Event<'_>) {
        match event {
            Event::Warning(message) => self.warnings.push(message.to_string()),
            Event::Note(message) => self.notes.push(message.to_string()),
            Event::Progress { task, done, total }
                if self.progress.as_ref().is_none_or(|outer| outer.task == task) =>
            {
                self.progress = (done < total).then(|| Progress { task: task.into(), done, total });
            }
            _ => {}
        }
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
