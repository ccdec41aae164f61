//! `--every`: runs a command again and again, and prints each round as it ends.

use std::time::Duration;

use blockcam::{InstallOutput, Result, Webcam};
use jiff::ZonedDateTime;

use crate::App;
use crate::outcome::Outcome;

/// Without `every` there is one round. A first round that fails is the last.
pub fn run(
    every: Option<Duration>,
    app: &App,
    mut round: impl FnMut() -> Result<(Outcome, Vec<InstallOutput>)>,
) -> Result<Outcome> {
    let Some(every) = every else { return Ok(round()?.0) };
    let mut is_first = true;
    let mut failed = None;
    let Err(error) = Webcam::new(every).run(&app.cx, || {
        let (outcome, installs) = round()?;
        let outcome = match std::mem::take(&mut is_first) {
            true if outcome.error().is_some() => {
                failed = Some(outcome);
                app.cx.cancel();
                return Ok(Vec::new());
            }
            true => outcome.summary("Keeping it up to date. Ctrl-C stops."),
            false => in_brief(outcome, &installs),
        };
        // The walls matter more than a log that has been closed.
        let _ = app.console.finish_round(outcome, &app.cx);
        Ok(installs)
    });
    failed.ok_or(error)
}

fn in_brief(outcome: Outcome, installs: &[InstallOutput]) -> Outcome {
    let changed = installs.iter().filter(|install| install.is_changed);
    let names: Vec<_> = changed.map(|install| install.album.name.clone()).collect();
    let news = match names.as_slice() {
        [] => "no wall has changed".to_owned(),
        names => format!("updated {}", blockcam::unstable::album::listed(names)),
    };
    let now = ZonedDateTime::now().strftime("%Y-%m-%d %H:%M:%S").to_string();
    outcome.with_summary(format_args!("{now} {news}"))
}
