//! Results go to standard output; progress, notes, warnings and errors go to standard error.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use blockcam::{Context, Event};
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use serde_json::Value;

use crate::outcome::Outcome;
use crate::text::spelled;

/// A task that is over sooner would only flicker.
const BAR_AFTER: Duration = Duration::from_millis(300);

#[derive(Clone)]
pub struct Console {
    json: bool,
    quiet: bool,
    /// Of tasks inside each other, only the outermost is shown.
    task: Arc<Mutex<Option<Task>>>,
}

struct Task {
    name: String,
    started: Instant,
    /// Drawn only on a terminal.
    bar: Option<ProgressBar>,
}

impl Console {
    pub fn new(json: bool, quiet: bool) -> Self {
        Self { json, quiet, task: Arc::default() }
    }

    pub fn context(&self) -> Context {
        let console = self.clone();
        Context::with_listener(move |event| match event {
            Event::Warning(message) => console.tell("warning", &spelled(message)),
            _ if console.quiet => {}
            Event::Note(message) => console.tell("note", &spelled(message)),
            Event::Progress { task, done, total } => console.show_progress(task, done, total),
            _ => {}
        })
    }

    /// Fails only if standard output cannot take the result.
    pub fn finish(&self, outcome: Outcome, cx: &Context) -> io::Result<()> {
        self.print(outcome, cx, |json| format!("{json:#}"))
    }

    /// Prints one result of many, whose JSON is one line.
    pub fn finish_round(&self, outcome: Outcome, cx: &Context) -> io::Result<()> {
        self.print(outcome, cx, Value::to_string)
    }

    fn print(&self, outcome: Outcome, cx: &Context, spell: fn(&Value) -> String) -> io::Result<()> {
        *self.task.lock() = None;
        let error = outcome.error().map(str::to_owned);
        let mut out = io::BufWriter::new(io::stdout().lock());
        let written = if self.json {
            let warnings: Vec<_> = cx.warnings().iter().map(spelled).collect();
            writeln!(out, "{}", spell(&outcome.key("warnings", warnings).into_json()))
        } else {
            outcome.lines(self.quiet).try_for_each(|line| writeln!(out, "{}", harmless(line)))
        };
        let written = written.and_then(|()| out.flush());
        if let Some(error) = error {
            self.tell("error", &error);
        }
        match written {
            // As when piped into `head`.
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            Err(cause) => {
                self.tell("error", &format!("cannot print the result: {cause}"));
                Err(cause)
            }
            Ok(()) => Ok(()),
        }
    }

    pub fn note(&self, message: &str) {
        if !self.quiet {
            self.tell("note", message);
        }
    }

    fn tell(&self, level: &str, message: &str) {
        let print = || {
            // There is nowhere left to say that standard error failed.
            let _ = writeln!(io::stderr(), "{level}: {}", harmless(message));
        };
        match self.task.lock().as_ref().and_then(|task| task.bar.as_ref()) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn show_progress(&self, name: &str, done: u64, total: u64) {
        let mut shown = self.task.lock();
        let task = shown.get_or_insert_with(|| Task {
            name: name.to_owned(),
            started: Instant::now(),
            bar: None,
        });
        if task.name != name {
            return;
        }
        if done >= total {
            *shown = None;
        } else if task.started.elapsed() >= BAR_AFTER {
            task.bar.get_or_insert_with(|| new_bar(name, total)).set_position(done);
        }
    }
}

/// It is cleared when it is dropped.
fn new_bar(name: &str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(total)
        .with_style(style.expect("a valid template"))
        .with_message(name.to_owned())
}

/// Names come from files, and must not steer the terminal.
fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}
