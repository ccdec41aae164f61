//! `blockcam verify`.

use std::path::PathBuf;

use blockcam::Result;
use blockcam::unstable::parse;
use blockcam::unstable::verify::{Fault, FaultKind, Tally, VerifyJob, VerifyOutput};
use clap::Args;
use serde_json::{Value, json};

use crate::App;
use crate::options::parsed;
use crate::outcome::Outcome;

/// List the blocks of a build that are wrong or missing; exits with 1 if there are any
#[derive(Args)]
pub struct VerifyArgs {
    /// A .litematic, .schem, .schematic or .nbt file
    schematic: PathBuf,
    /// The save in which it is built
    #[arg(long = "in", value_name = "SAVE")]
    save: PathBuf,
    /// Where the schematic's least corner lies: its west, bottom and north. It may be a few blocks
    /// off [default: search the save]
    #[arg(long, value_name = "X,Y,Z", value_parser = parsed(parse::point), allow_hyphen_values = true)]
    at: Option<[f64; 3]>,
    /// overworld, nether, end, or any id [default: overworld]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,
}

impl VerifyArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let Self { schematic, save, at, dimension } = self;
        let output = VerifyJob { schematic, save, at, dimension }.run(&app.session, &app.cx)?;
        let mut outcome = Outcome::default().key("at", output.at);
        if at.is_none() {
            let [x, y, z] = output.at;
            outcome = outcome.summary(format_args!("Found the build at {x},{y},{z}"));
        }
        Ok(with_faults(with_tallies(outcome, &output), output))
    }
}

fn with_tallies(mut outcome: Outcome, output: &VerifyOutput) -> Outcome {
    let maps = output.by_map.iter().map(|&([col, row], tally)| {
        (format!("{col},{row}"), json!({"col": col, "row": row}), tally)
    });
    let blocks = (output.by_block.iter())
        .map(|(block, tally)| (short(block).to_owned(), json!({"block": block}), *tally));
    let tables: [(_, _, Vec<_>); 2] =
        [("Map", "by_map", maps.collect()), ("Block", "by_block", blocks.collect())];
    let width = output.by_block.iter().map(|(block, _)| short(block).len()).fold(8, usize::max);
    for (heading, key, rows) in tables {
        if !rows.is_empty() {
            outcome = outcome.summary(format_args!("{heading:<width$}    wrong  missing    extra"));
        }
        let mut entries = Vec::new();
        for (label, mut entry, Tally { wrong, missing, extra }) in rows {
            outcome =
                outcome.summary(format_args!("{label:<width$}{wrong:>9}{missing:>9}{extra:>9}"));
            [entry["wrong"], entry["missing"], entry["extra"]] =
                [wrong, missing, extra].map(Value::from);
            entries.push(entry);
        }
        if !entries.is_empty() {
            outcome = outcome.summary("");
        }
        outcome = outcome.list(key, entries);
    }
    outcome
}

fn with_faults(
    mut outcome: Outcome,
    VerifyOutput { blocks, total, faults, .. }: VerifyOutput,
) -> Outcome {
    let Tally { wrong, missing, extra } = total;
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
    let unlisted = total.sum() - faults.len();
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
