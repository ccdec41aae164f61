//! `blockcam batch`.

use std::path::PathBuf;
use std::time::Duration;

use blockcam::Result;
use blockcam::unstable::batch::{BatchJob, BatchOutput, Finding, ShotOutput, ShotResult, State};
use blockcam::unstable::{Output, counted, parse};
use clap::Args;
use serde_json::json;

use crate::options::{LiveArgs, parsed};
use crate::outcome::Outcome;
use crate::text::{path_text, spelled};
use crate::{App, pictures, webcam};

/// Take the shots in a TOML file, loading each world once
#[derive(Args)]
pub struct BatchArgs {
    /// Defaults at the top, then a [[shot]] table for each; the keys are the options' names, with
    /// `source` and `output`
    #[arg(value_name = "SHOTS.toml")]
    file: PathBuf,
    /// Say which files and pictures would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// The same, and fail if any would
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    live: LiveArgs,
    /// Take the shots again this often until Ctrl-C: 30s, 10m, 2h
    #[arg(long, value_name = "TIME", value_parser = parsed(parse::interval), conflicts_with_all = ["dry_run", "check"])]
    every: Option<Duration>,
}

impl BatchArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let mut job = BatchJob {
            file: self.file,
            has_stdout: !app.prints_json,
            dry_run: self.dry_run || self.check,
            live: self.live.settings(),
            is_repeated: false,
        };
        let every = self.every.or(job.every()?).filter(|_| !job.dry_run);
        job.is_repeated = every.is_some();
        webcam::run(every, app, || {
            let output = job.run(&app.session, &app.cx)?;
            let outputs = output.shots.iter().flat_map(ShotOutput::outputs);
            let installs: Vec<_> = outputs.filter_map(Output::install).cloned().collect();
            let outcome = match job.dry_run {
                true => describe_findings(&output, self.check),
                false => pictures::with_updates(describe(&output), &installs),
            };
            let shots = output.shots.iter().map(|shot| {
                json!({"line": shot.line, "error": shot.error().map(|it| spelled(it.message()))})
            });
            let outcome = outcome.list("shots", shots);
            Ok((output.error.iter().fold(outcome, Outcome::failed_with), installs))
        })
    }
}

fn describe(output: &BatchOutput) -> Outcome {
    let of_shot = |shot: &ShotOutput| match &shot.result {
        ShotResult::One(_) => shot.outputs().map(pictures::describe_one_of_many).next(),
        ShotResult::Each(views) => Some(pictures::describe_views(views)),
    };
    output.shots.iter().filter_map(of_shot).fold(Outcome::default(), Outcome::gather)
}

fn describe_findings(output: &BatchOutput, is_check: bool) -> Outcome {
    let mut outcome = Outcome::default().key("dry_run", true).list("results", [(); 0]);
    let (mut total, mut stale) = (0, 0);
    for shot in &output.shots {
        for Finding { path, name, state } in &shot.findings {
            let (path, word) = (path_text(path), state.to_string());
            let what = name.as_ref().map_or(path.clone(), |name| format!("\"{name}\" in {path}"));
            let line = format!("{word:<8}{what}");
            let entry = json!({"line": shot.line, "path": path, "name": name, "state": word});
            outcome =
                if *state == State::Same { outcome.summary(line) } else { outcome.answer(line) };
            outcome = outcome.list("results", [entry]);
            total += 1;
            stale += usize::from(*state != State::Same);
        }
    }
    let sum = format!("{stale} of {} out of date", counted(total, "result"));
    if is_check && stale > 0 {
        return outcome.failed_as(1, format!("{sum}; run the batch without --check"));
    }
    outcome.summary(format_args!("{sum}; nothing was written"))
}
