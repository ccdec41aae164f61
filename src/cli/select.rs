//! `blockcam select`.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::Session;
use super::info::{placement_json, pose_options};
use super::options::pose::Searcher;
use super::outcome::Outcome;
use crate::error::Result;
use crate::pipeline::aim::Aim;
use crate::pipeline::pose_text::point;
use crate::select::Selector;
use crate::world::{DimensionId, Entity, Save};

/// A longer name pushes its own row aside, and not the whole table.
const MAX_COLUMN_CHARS: usize = 24;

/// List the players and entities that a selector finds
#[derive(Args, Clone)]
pub(super) struct SelectArgs {
    /// A save: its folder, a backup, or its name in the launcher
    save: PathBuf,
    /// A player's name, a UUID, or a selector such as '@e[type=villager,distance=..50]'
    selector: Selector,
    /// Where the search starts [default: at --as, else the player, else the spawn]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pos: Option<[f64; 3]>,
    /// The dimension in which it starts: overworld, nether, end, or any id
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,
    /// Who @s is [default: the single player]
    #[arg(long = "as", value_name = "SELECTOR")]
    executor: Option<Selector>,
    /// Make the choices of @r and sort=random repeatable
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
}

impl SelectArgs {
    pub fn run(self, session: &mut Session) -> Result<Outcome> {
        let save = Save::open_with(&self.save, &session.report)?;
        let dimension = self.dimension.as_deref().map(DimensionId::parse);
        let origin = Aim { feet: self.pos, dimension, ..Aim::default() };
        let searcher = Searcher { save: &save, origin, seed: self.seed };
        let executor = self.executor.map(|named| searcher.find_one(&named, None)).transpose()?;
        let entities = self.selector.find(&searcher.context(&self.selector, executor.as_ref())?)?;

        let width = |of: fn(&Entity) -> &str| {
            entities
                .iter()
                .map(|entity| of(entity).chars().count().min(MAX_COLUMN_CHARS))
                .max()
                .unwrap_or(0)
        };
        let (name_width, kind_width) = (width(|entity| &entity.name), width(short_kind));
        let (mut outcome, mut listed) = (Outcome::default(), Vec::new());
        for entity in &entities {
            let (name, kind) = (entity.name.replace(char::is_control, " "), short_kind(entity));
            let (uuid, pose) = (entity.uuid, pose_options(&entity.placement));
            outcome = outcome
                .answer(format_args!("{name:name_width$}  {kind:kind_width$}  {uuid}  {pose}"));
            listed.push(entity_json(entity));
        }
        if entities.is_empty() {
            session.report.note(format_args!("{} matches nothing", self.selector));
        }
        Ok(outcome.key("entities", listed))
    }
}

fn short_kind(entity: &Entity) -> &str {
    entity.kind.strip_prefix("minecraft:").unwrap_or(&entity.kind)
}

pub(super) fn entity_json(entity: &Entity) -> Value {
    let mut entry = placement_json(&entity.placement);
    entry["name"] = json!(entity.name);
    entry["uuid"] = json!(entity.uuid.to_string());
    entry["type"] = json!(entity.kind);
    entry["tags"] = json!(entity.tags);
    entry
}
