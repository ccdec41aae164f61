//! `blockcam verify`.

use std::path::PathBuf;

use blockcam::Result;
use blockcam::unstable::parse;
use blockcam::unstable::verify::{Fault, FaultKind, VerifyJob, VerifyOutput};
use clap::Args;
use serde_json::json;

use crate::App;
use crate::options::parsed;
use crate::outcome::Outcome;

/// List the blocks of a build that are wrong or missing; exits with 1 if there are any
#[derive(Args)]
pub struct VerifyArgs {
    /// A .litematic, .schem or .nbt file
    schematic: PathBuf,
    /// The save in which it is built
    #[arg(long = "in", value_name = "SAVE")]
    save: PathBuf,
    /// Where the schematic's least corner lies: its west, bottom and north
    #[arg(long, value_name = "X,Y,Z", value_parser = parsed(parse::point), allow_hyphen_values = true)]
    at: [f64; 3],
    /// overworld, nether, end, or any id [default: overworld]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,
}

impl VerifyArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let Self { schematic, save, at, dimension } = self;
        VerifyJob { schematic, save, at, dimension }.run(&app.session, &app.cx).map(describe)
    }
}

fn describe(VerifyOutput { blocks, wrong, missing, extra, faults }: VerifyOutput) -> Outcome {
    let mut outcome = Outcome::default();
    let mut listed = Vec::new();
    for Fault { kind, at, expected, found } in &faults {
        let (word, text) = match kind {
            FaultKind::Wrong => {
                ("wrong", format!("{} should be {}", short(found), short(expected)))
            }
            FaultKind::Missing => ("missing", short(expected).to_owned()),
            FaultKind::Extra => ("extra", format!("{} covers the build", short(found))),
        };
        let [x, y, z] = at;
        outcome = outcome.answer(format_args!("{word:<8}{x},{y},{z}  {text}"));
        listed.push(json!({"kind": word, "pos": at, "expected": expected, "found": found}));
    }
    let unlisted = wrong + missing + extra - faults.len();
    if unlisted > 0 {
        outcome = outcome.answer(format_args!("and {unlisted} more"));
    }
    let right = blocks - wrong - missing;
    let outcome = outcome
        .key("blocks", blocks)
        .key("counts", json!({"right": right, "wrong": wrong, "missing": missing, "extra": extra}))
        .list("faults", listed);
    if faults.is_empty() {
        return outcome.summary(format_args!("All {blocks} blocks are right"));
    }
    outcome.failed().summary(format_args!(
        "{right} of {blocks} blocks are right: {wrong} wrong, {missing} missing, {extra} extra"
    ))
}

fn short(state: &str) -> &str {
    state.trim_start_matches("minecraft:")
}
