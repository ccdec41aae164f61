//! The commands for builders.

mod paint;
mod rules;
mod schematic;
mod verify;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use clap::Subcommand;
use glam::{DVec3, IVec3};
use serde_json::json;

pub(super) use self::schematic::SchematicArgs;
use super::Session;
use super::each::Repeatable;
use super::outcome::{Outcome, counted};
use crate::error::{Error, Result};
use crate::export::schematic::Schematic;
use crate::pipeline::pose_text;
use crate::world::{DimensionId, Save, Terrain};

/// The most kinds of block that are listed for people; `--json` lists all.
const KINDS_SHOWN: usize = 12;
const WORLD_EDGE: f64 = 30_000_000.0;

#[derive(Subcommand)]
pub(super) enum BuildCommand {
    Schematic(Box<SchematicArgs>),
    Paint(paint::PaintArgs),
    Verify(verify::VerifyArgs),
}

impl BuildCommand {
    pub fn run(self, session: &mut Session) -> Result<Outcome> {
        match self {
            Self::Schematic(args) => args.run(session),
            Self::Paint(args) => args.run(session),
            Self::Verify(args) => args.run(session),
        }
    }
}

/// What `info` says of a schematic; `None` if the document is not one.
pub(super) fn describe_schematic(path: &Path) -> Result<Option<Outcome>> {
    let Some(schematic) = Schematic::read(path)? else { return Ok(None) };
    let [width, height, length] = schematic.size;
    let kinds = kinds_of_block(&schematic);
    let listed = kinds.iter().map(|(block, count)| json!({"block": block, "count": count}));
    let mut outcome = Outcome::default()
        .fact("Schematic", format!("{} ({})", schematic.name, schematic.format.name()).trim_start())
        .fact("Version", schematic.version)
        .fact("Size", format_args!("{width} x {height} x {length} (x, y, z)"))
        .fact(
            "Blocks",
            format_args!("{}, of {}", schematic.blocks.len(), counted(kinds.len(), "kind")),
        )
        .key("kind", "schematic")
        .key("format", schematic.format.name())
        .key("name", &schematic.name)
        .key("version", schematic.version.to_string())
        .key("data_version", schematic.version.0)
        .key("size", schematic.size)
        .key("blocks", schematic.blocks.len())
        .key("materials", listed.collect::<Vec<_>>());
    for (block, count) in kinds.iter().take(KINDS_SHOWN) {
        outcome = outcome.answer(format_args!("{count:>10}  {block}"));
    }
    if kinds.len() > KINDS_SHOWN {
        outcome = outcome
            .fact("", format_args!("and {} more; --json lists all", kinds.len() - KINDS_SHOWN));
    }
    Ok(Some(outcome))
}

/// Each block's id and count, from most to least.
fn kinds_of_block(schematic: &Schematic) -> Vec<(&str, usize)> {
    let mut counts = vec![0; schematic.palette.len()];
    schematic.blocks.iter().for_each(|block| counts[usize::from(block.state)] += 1);
    let mut by_name = BTreeMap::new();
    for (state, count) in schematic.palette.iter().zip(counts).filter(|&(_, count)| count > 0) {
        *by_name.entry(state.name()).or_default() += count;
    }
    let mut kinds: Vec<_> = by_name.into_iter().collect();
    kinds.sort_by_key(|&(_, count)| Reverse(count));
    kinds
}

/// The block that holds a point.
fn block_position(text: &str) -> Result<IVec3> {
    let point = DVec3::from(pose_text::point(text)?);
    if point.abs().max_element() > WORLD_EDGE {
        return Err(Error::usage(format!("that is beyond the edge of the world, at {WORLD_EDGE}")));
    }
    Ok(point.floor().as_ivec3())
}

/// The dimension that was asked for, or that the save was opened by, or else the overworld.
fn terrain_of(save: &Save, dimension: Option<&str>) -> Result<Terrain> {
    let named = dimension.map(DimensionId::parse).or_else(|| save.named_dimension().cloned());
    save.terrain(&named.unwrap_or_else(DimensionId::overworld))
}
