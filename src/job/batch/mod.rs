//! Takes the shots of a file, loading each world once.

mod fields;
mod file;
mod kind;
mod named;
mod rehearsal;
mod shot;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use self::file::{ShotFile, Value};
pub use self::kind::Kind;
pub use self::named::{FileUse, NamedShot, by_name};
use self::rehearsal::Rehearsal;
pub use self::rehearsal::{Finding, State};
use self::shot::Shot;
use super::each::{EachJob, EachOutput, PreparedViews};
use super::ledger::{self, Ledger, Ticket};
use super::live::Live;
use super::picture_job::{Job, Output, Turn};
use super::session::{Run, Session};
use super::settings::parse;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::fs::pattern;
use crate::setting::Setting;

pub struct BatchJob {
    pub file: PathBuf,
    /// Whether a film may send its frames to standard output.
    pub has_stdout: bool,
    /// Writes nothing, and finds out what would change.
    pub dry_run: bool,
    /// For every shot that can be live.
    pub live: Option<Live>,
    /// Whether it will be run again and again.
    pub is_repeated: bool,
}

#[derive(Debug)]
pub struct BatchOutput {
    pub shots: Vec<ShotOutput>,
    /// Set unless every shot succeeded.
    pub error: Option<Error>,
}

#[derive(Debug)]
pub struct ShotOutput {
    /// Where it starts in the file.
    pub line: usize,
    pub result: ShotResult,
    /// In a dry run these stand for the result, whose files are gone.
    pub findings: Vec<Finding>,
}

#[derive(Debug)]
pub enum ShotResult {
    One(Box<Result<Output>>),
    Each(EachOutput),
}

enum PreparedShot {
    One(Ticket),
    Each(PreparedViews),
}

impl BatchJob {
    /// How often the file asks to be repeated.
    pub fn every(&self) -> Result<Option<Duration>> {
        let file = ShotFile::read(&pattern::expand_to_one(&self.file)?)?;
        let Some(entry) = file.defaults.iter().find(|entry| entry.setting == Setting::Every) else {
            return Ok(None);
        };
        let text =
            if let Value::Words(words) = &entry.value { words.concat() } else { String::new() };
        let place = format!("{}, `every` on line {}", self.file.display(), entry.line);
        parse::interval(&text).map(Some).map_err(|error| error.within(place))
    }

    /// One failure does not stop the rest. If it is cancelled, the files of finished shots stay.
    pub fn run(&self, session: &Session, cx: &Context) -> Result<BatchOutput> {
        let file = ShotFile::read(&pattern::expand_to_one(&self.file)?)?;
        let mut ledger = Ledger::new(cx);
        let series = cx.for_series();
        let run = session.begin(&series);
        let mut rehearsal = self.dry_run.then(Rehearsal::new).transpose()?;
        let mut destinations = HashMap::new();
        let mut prepared = Vec::new();
        let total = file.shots.len() as u64;
        for (done, table) in (0..).zip(&file.shots) {
            cx.check_cancelled()?;
            cx.progress("Shots", done, total);
            let shot = Shot { file: &file, table };
            if let Some(earlier) =
                shot.destination().and_then(|to| destinations.insert(to, table.line))
            {
                cx.warn(format!(
                    "{}: the shot at line {} replaces the one at line {earlier}",
                    self.file.display(),
                    table.line
                ));
            }
            prepared.push(
                match series.about(&self.label(table.line), || {
                    self.prepare(shot, &run, &mut ledger, rehearsal.as_mut())
                }) {
                    Ok(shot) => shot,
                    Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                    Err(error) => {
                        PreparedShot::One(ledger.enter(self.label(table.line), Err(error)))
                    }
                },
            );
        }
        cx.progress("Shots", total, total);
        ledger.settle()?;

        let lines = file.shots.iter().map(|table| table.line);
        let mut shots: Vec<_> = lines
            .zip(prepared)
            .map(|(line, shot)| self.redeem(line, shot, &mut ledger, cx))
            .collect();
        if let Some(rehearsal) = &rehearsal {
            for shot in &mut shots {
                shot.findings = rehearsal.findings(shot.line, shot.outputs(), cx)?;
            }
        }
        let failures: Vec<_> = shots.iter().filter_map(ShotOutput::error).collect();
        let error = ledger::summary(&failures, shots.len(), "shot");
        Ok(BatchOutput { shots, error })
    }

    fn prepare(
        &self,
        shot: Shot,
        run: &Run,
        ledger: &mut Ledger,
        rehearsal: Option<&mut Rehearsal>,
    ) -> Result<PreparedShot> {
        let (mut job, each) = shot.job(self.live.as_ref())?;
        if let Job::Film(film) = &job {
            film.check_stdout(self.has_stdout && !self.dry_run)?;
        }
        if self.is_repeated {
            job.check_repeatable()?;
        }
        if let Some(rehearsal) = rehearsal {
            job.check_placeholders(each.is_some())?;
            rehearsal.divert(&mut job, shot.table.line);
        }
        ledger.settle_for(job.sources())?;
        if let Some(selector) = each {
            return EachJob { job, selector }.prepare(run, ledger).map(PreparedShot::Each);
        }
        job.check_placeholders(false)?;
        let prepared = job.prepare(run, Turn::default())?;
        Ok(PreparedShot::One(ledger.enter(self.label(shot.table.line), Ok(prepared))))
    }

    fn redeem(
        &self,
        line: usize,
        shot: PreparedShot,
        ledger: &mut Ledger,
        cx: &Context,
    ) -> ShotOutput {
        let result = match shot {
            PreparedShot::One(ticket) => ShotResult::One(Box::new(ledger.redeem(ticket))),
            PreparedShot::Each(views) => {
                let output = views.redeem(ledger);
                if let Some(error) = &output.error {
                    cx.warn(error.clone().within(self.label(line)));
                }
                ShotResult::Each(output)
            }
        };
        ShotOutput { line, result, findings: Vec::new() }
    }

    fn label(&self, line: usize) -> String {
        format!("{}, the shot at line {line}", self.file.display())
    }
}

/// Counts the shots whose settings resolve, and takes none.
#[cfg(any(test, fuzzing))]
pub(crate) fn parse_only(path: &std::path::Path) -> Result<usize> {
    use super::settings::plan::{Plan, Purpose};
    let file = ShotFile::read(path)?;
    let shots = file.shots.iter().map(|table| Shot { file: &file, table });
    let jobs = shots.filter_map(|shot| shot.job(None).ok());
    Ok(jobs.filter_map(|(mut job, _)| Plan::new(job.picture_mut(), Purpose::Film).ok()).count())
}

impl ShotOutput {
    /// Those of its runs that succeeded.
    pub fn outputs(&self) -> impl Iterator<Item = &Output> {
        let results = match &self.result {
            ShotResult::One(result) => vec![&**result],
            ShotResult::Each(output) => output.views.iter().map(|(_, result)| result).collect(),
        };
        results.into_iter().flatten()
    }

    /// A shot with `each` can fail in part.
    pub fn error(&self) -> Option<&Error> {
        match &self.result {
            ShotResult::One(result) => result.as_ref().as_ref().err(),
            ShotResult::Each(output) => output.error.as_ref(),
        }
    }
}
