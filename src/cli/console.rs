//! Results go to standard output; progress, notes, warnings and errors go to standard error.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use super::outcome::Outcome;
use crate::report::{Event, Report};

#[derive(Clone)]
pub(super) struct Console {
    json: bool,
    quiet: bool,
    /// Drawn only on a terminal.
    bar: Arc<Mutex<Option<ProgressBar>>>,
}

impl Console {
    pub fn new(json: bool, quiet: bool) -> Self {
        Self { json, quiet, bar: Arc::default() }
    }

    pub fn report(&self) -> Report {
        let console = self.clone();
        Report::new(move |event| match event {
            Event::Warning(message) => console.tell("warning", message),
            _ if console.quiet => {}
            Event::Note(message) => console.tell("note", message),
            Event::Progress { task, done, total } => console.show_progress(task, done, total),
        })
    }

    /// Fails only if standard output cannot take the result.
    pub fn finish(&self, outcome: Outcome, report: &Report) -> io::Result<()> {
        self.show_progress("", 0, 0);
        let error = outcome.error().map(ToString::to_string);
        let mut out = io::BufWriter::new(io::stdout().lock());
        let written = if self.json {
            writeln!(out, "{:#}", outcome.key("warnings", report.warnings()).into_json())
        } else {
            outcome.lines(self.quiet).try_for_each(|line| writeln!(out, "{}", harmless(line)))
        };
        let written = written.and_then(|()| out.flush());
        error.inspect(|error| self.tell("error", error));
        match written {
            // As when piped into `head`.
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.inspect_err(|cause| {
                self.tell("error", &format!("cannot print the result: {cause}"))
            }),
        }
    }

    fn tell(&self, level: &str, message: &str) {
        let print = || drop(writeln!(io::stderr(), "{level}: {}", harmless(message)));
        match &*self.bar.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn show_progress(&self, task: &str, done: u64, total: u64) {
        let mut bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        if done >= total {
            bar.take().inspect(|bar| bar.finish_and_clear());
            return;
        }
        let style = || {
            ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
                .expect("a valid template")
        };
        let bar = bar.get_or_insert_with(|| ProgressBar::new(total).with_style(style()));
        bar.set_message(task.to_owned());
        bar.set_length(total);
        bar.set_position(done);
    }
}

/// Names come from files, and must not steer the terminal.
fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}
