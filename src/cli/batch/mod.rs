//! `blockcam batch`.

mod file;
mod words;

use std::collections::HashMap;
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use self::file::ShotFile;
use super::Session;
use super::outcome::{Outcome, counted};
use crate::error::{Error, ErrorKind, Result};

/// Take the shots in a TOML file, loading each world once
#[derive(Args, Clone)]
pub(super) struct BatchArgs {
    /// Defaults at the top, then a [[shot]] table for each; the keys are the options' names, with
    /// `source` and `output`
    #[arg(value_name = "SHOTS.toml")]
    file: PathBuf,
}

impl BatchArgs {
    pub fn run(self, session: &mut Session) -> Result<Outcome> {
        let file = ShotFile::read(&self.file)?;
        let (mut outcome, mut failures) =
            (Outcome::default().key("shots", json!([])), Vec::<Error>::new());
        let mut destinations = HashMap::new();
        for (done, shot) in (0..).zip(&file.shots) {
            session.report.progress("Shots", done, file.shots.len() as u64);
            let earlier = words::destination(&file, shot)
                .and_then(|place| destinations.insert(place, shot.line));
            if let Some(earlier) = earlier {
                let (file, line) = (self.file.display(), shot.line);
                session.report.warn(format_args!(
                    "{file}: the shot at line {line} replaces the one at line {earlier}"
                ));
            }
            let mut result = words::command(&file, shot).and_then(|command| command.run(session));
            // A shot with `each` can fail in part.
            if let Ok(done) = &mut result
                && let Some(error) = done.take_error()
            {
                outcome = outcome.and(std::mem::take(done).only_lists());
                result = Err(error);
            }
            let error = result.as_ref().err().map(Error::to_string);
            outcome = outcome
                .and(Outcome::default().key("shots", [json!({"line": shot.line, "error": error})]));
            match result {
                Ok(done) => outcome = outcome.and(done.only_lists()),
                Err(error) => {
                    let error = error.within(format_args!(
                        "{}, the shot at line {}",
                        self.file.display(),
                        shot.line
                    ));
                    session.report.warn(&error);
                    failures.push(error);
                }
            }
        }
        if failures.is_empty() {
            return Ok(outcome);
        }
        // A script may want to try again later if an open world was all that stood in the way.
        let kind = if failures.iter().all(|error| error.kind() == ErrorKind::WorldOpen) {
            ErrorKind::WorldOpen
        } else {
            ErrorKind::Failure
        };
        Ok(outcome.failed_with(Error::new(
            kind,
            format!("{} of {} failed", failures.len(), counted(file.shots.len(), "shot")),
        )))
    }
}
