//! `blockcam select`.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::Session;
use super::info::{placement_json, pose_options};
use super::options::pose::Searcher;
use super::outcome::Outcome;
use crate::error::{Error, Result};
use crate::nbt::snbt;
use crate::pipeline::aim::Aim;
use crate::pipeline::pose_text::point;
use crate::recorder::{PrivateStorage, Scheme};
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
    /// Also print each entity's private storage in this pack: oh_my_dat or blockcam_recorder
    #[arg(long, value_name = "NAMESPACE", value_parser = scheme)]
    storage: Option<Scheme>,
}

fn scheme(text: &str) -> Result<Scheme> {
    let schemes = [Scheme::OH_MY_DAT, Scheme::RECORDER];
    let named = schemes.into_iter().find(|scheme| scheme.namespace == text.trim_end_matches(':'));
    let names = schemes.map(|scheme| scheme.namespace).join(" or ");
    named.ok_or_else(|| Error::usage(format!("expected {names}")))
}

impl SelectArgs {
    pub fn run(self, session: &mut Session) -> Result<Outcome> {
        let save = Save::open_with(&self.save, &session.report)?;
        let dimension = self.dimension.as_deref().map(DimensionId::parse);
        let origin = Aim { feet: self.pos, dimension, ..Aim::default() };
        let searcher = Searcher { save: &save, origin, seed: self.seed };
        let executor = self.executor.map(|named| searcher.find_one(&named, None)).transpose()?;
        let entities = self.selector.find(&searcher.context(&self.selector, executor.as_ref())?)?;
        let storage = self.storage.map(|scheme| read_storage(&save, scheme)).transpose()?;
        if entities.is_empty() {
            session.report.note(format_args!("`{}` finds no entity", self.selector));
        }
        Ok(describe(&entities, storage.as_ref()))
    }
}

fn read_storage(save: &Save, scheme: Scheme) -> Result<PrivateStorage> {
    let storage = PrivateStorage::read(save, scheme)?;
    if !storage.exists() {
        let (path, namespace) = (save.path(), scheme.namespace);
        save.report().warn(format_args!("{} has no saved storage of {namespace}", path.display()));
    }
    save.warn_of_nameless(&save.players());
    Ok(storage)
}

fn describe(entities: &[Entity], storage: Option<&PrivateStorage>) -> Outcome {
    let width = |of: fn(&Entity) -> &str| {
        entities
            .iter()
            .map(|entity| of(entity).chars().count().min(MAX_COLUMN_CHARS))
            .max()
            .unwrap_or(0)
    };
    let (name_width, kind_width) = (width(shown_name), width(short_kind));
    let (mut outcome, mut listed) = (Outcome::default(), Vec::new());
    for entity in entities {
        let (name, kind) = (shown_name(entity).replace(char::is_control, " "), short_kind(entity));
        let (uuid, pose) = (entity.uuid, pose_options(&entity.placement));
        outcome =
            outcome.answer(format_args!("{name:name_width$}  {kind:kind_width$}  {uuid}  {pose}"));
        let mut entry = entity_json(entity);
        if let Some(slot) = storage.map(|storage| storage.slot(&entity.holder())) {
            entry["storage"] = json!(slot.map(snbt::to_json));
            let text = slot.map_or("none".to_owned(), snbt::to_text);
            outcome = outcome.answer(format_args!("  storage: {text}"));
        }
        listed.push(entry);
    }
    outcome.key("entities", listed)
}

/// A nameless player's UUID has its own column.
fn shown_name(entity: &Entity) -> &str {
    if entity.name == entity.uuid.to_string() { "(unknown)" } else { &entity.name }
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
