//! `blockcam batch`.

use std::path::PathBuf;

use blockcam::Result;
use blockcam::unstable::batch::{BatchJob, ShotResult};
use clap::Args;
use serde_json::json;

use crate::outcome::Outcome;
use crate::text::spelled;
use crate::{App, pictures};

/// Take the shots in a TOML file, loading each world once
#[derive(Args)]
pub struct BatchArgs {
    /// Defaults at the top, then a [[shot]] table for each; the keys are the options' names, with
    /// `source` and `output`
    #[arg(value_name = "SHOTS.toml")]
    file: PathBuf,
}

impl BatchArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let job = BatchJob { file: self.file, has_stdout: !app.prints_json };
        let output = job.run(&app.session, &app.cx)?;
        let mut outcome = Outcome::default();
        for shot in &output.shots {
            let error = shot.error().map(|error| spelled(error.message()));
            outcome = outcome.list("shots", [json!({"line": shot.line, "error": error})]);
            outcome = outcome.gather(match &shot.result {
                ShotResult::One(result) => {
                    result.as_ref().as_ref().map(pictures::describe).unwrap_or_default()
                }
                ShotResult::Each(views) => pictures::describe_views(views),
            });
        }
        Ok(match &output.error {
            Some(error) => outcome.failed_with(error),
            None => outcome,
        })
    }
}
