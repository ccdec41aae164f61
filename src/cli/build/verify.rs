//! `blockcam verify`.

use std::path::PathBuf;

use clap::Args;
use glam::IVec3;
use serde_json::json;

use super::{block_position, terrain_of};
use crate::block::BlockState;
use crate::cli::Session;
use crate::cli::outcome::{Outcome, counted};
use crate::error::{Error, Result};
use crate::export::schematic::Schematic;
use crate::map_color::MAP_SIZE;
use crate::pipeline::build::paint::map_corner;
use crate::pipeline::build::read_schematic;
use crate::pipeline::build::verify::{Fault, FaultKind, Verdict, verify};
use crate::report::Report;
use crate::world::Save;

/// The most faults that are listed: every block of a map, and its supports.
const FAULTS_LISTED: usize = 50_000;

/// List the blocks of a build that are wrong or missing; exits with 1 if there are any
#[derive(Args)]
pub(crate) struct VerifyArgs {
    /// A .litematic, .schem or .nbt file
    schematic: PathBuf,
    /// The save in which it is built
    #[arg(long = "in", value_name = "SAVE")]
    save: PathBuf,
    /// Where the schematic's least corner lies: its west, bottom and north
    #[arg(long, value_name = "X,Y,Z", value_parser = block_position, allow_hyphen_values = true)]
    at: IVec3,
    /// overworld, nether, end, or any id [default: overworld]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,
}

impl VerifyArgs {
    pub(super) fn run(self, session: &mut Session) -> Result<Outcome> {
        let other =
            || Error::reading(&self.schematic, "it is not a .litematic, .schem or .nbt schematic");
        let schematic = read_schematic(&self.schematic)?.ok_or_else(other)?;
        let save = Save::open_with(&self.save, &session.report)?;
        let verdict = verify(&schematic, &terrain_of(&save, self.dimension.as_deref())?, self.at)
            .map_err(|error| error.within(self.schematic.display()))?;
        self.warn(&schematic, &verdict, &session.report);
        Ok(describe(&schematic, &verdict.faults))
    }

    fn warn(&self, schematic: &Schematic, verdict: &Verdict, report: &Report) {
        let [width, _, length] = schematic.size.map(u32::from);
        let first_pixel = glam::IVec2::new(self.at.x, self.at.z + 1);
        let on_grid = map_corner(first_pixel + MAP_SIZE as i32 / 2);
        if (width % MAP_SIZE, length % MAP_SIZE) == (0, 1) && on_grid != first_pixel {
            report.warn(format_args!(
                "--at is off the map grid, where the nearest corner is x {}, z {}",
                on_grid.x,
                on_grid.y - 1
            ));
        }
        if verdict.absent_chunks > 0 {
            report.warn(format_args!(
                "the save lacks {} under the build; check --at and --dimension",
                counted(verdict.absent_chunks, "chunk")
            ));
        }
        if let Some(IVec3 { x, y, z }) = verdict.overhead.first() {
            report.warn(format_args!(
                "blocks overhead hide {} from a map, as at {x},{y},{z}",
                counted(verdict.overhead.len(), "pixel")
            ));
        }
    }
}

fn describe(schematic: &Schematic, faults: &[Fault]) -> Outcome {
    let (mut outcome, mut listed) = (Outcome::default(), Vec::new());
    for Fault { kind, at, expected, found } in faults.iter().take(FAULTS_LISTED) {
        let expected = &schematic.palette[usize::from(*expected)];
        let (word, text) = match kind {
            FaultKind::Wrong => {
                ("wrong", format!("{} should be {}", short(found), short(expected)))
            }
            FaultKind::Missing => ("missing", short(expected).to_owned()),
            FaultKind::Extra => ("extra", format!("{} covers the build", short(found))),
        };
        outcome = outcome.answer(format_args!("{word:<8}{},{},{}  {text}", at.x, at.y, at.z));
        listed.push(json!({
            "kind": word, "pos": at.to_array(), "expected": expected.as_str(), "found": found.as_str(),
        }));
    }
    if faults.len() > FAULTS_LISTED {
        outcome = outcome.answer(format_args!("and {} more", faults.len() - FAULTS_LISTED));
    }
    let [wrong, missing, extra] = [FaultKind::Wrong, FaultKind::Missing, FaultKind::Extra]
        .map(|kind| faults.iter().filter(|fault| fault.kind == kind).count());
    let blocks = schematic.blocks.len();
    let right = blocks - wrong - missing;
    let outcome = outcome
        .key("blocks", blocks)
        .key("counts", json!({"right": right, "wrong": wrong, "missing": missing, "extra": extra}))
        .key("faults", listed);
    if faults.is_empty() {
        return outcome.summary(format_args!("All {blocks} blocks are right"));
    }
    outcome.failed().summary(format_args!(
        "{right} of {blocks} blocks are right: {wrong} wrong, {missing} missing, {extra} extra"
    ))
}

fn short(state: &BlockState) -> &str {
    state.as_str().trim_start_matches("minecraft:")
}
