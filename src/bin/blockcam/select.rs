//! `blockcam select`.

use std::path::PathBuf;

use blockcam::Result;
use blockcam::unstable::parse;
use blockcam::unstable::select::{EntityInfo, SelectJob, storage_name};
use clap::Args;
use serde_json::json;

use crate::App;
use crate::options::parsed;
use crate::outcome::Outcome;
use crate::text::{entity_json, pose_options};

/// A longer name pushes its own row aside, and not the whole table.
const MAX_COLUMN_CHARS: usize = 24;

/// List the players and entities that a selector finds
#[derive(Args)]
pub struct SelectArgs {
    /// A save: its folder, a backup, or its name in the launcher
    save: PathBuf,
    /// A player's name, a UUID, or a selector such as '@e[type=villager,distance=..50]'
    #[arg(value_parser = parsed(parse::selector))]
    selector: String,
    /// Where the search starts [default: at --as, else the player, else the spawn]
    #[arg(long, value_name = "X,Y,Z", value_parser = parsed(parse::point), allow_hyphen_values = true)]
    pos: Option<[f64; 3]>,
    /// The dimension in which it starts: overworld, nether, end, or any id
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,
    /// Who @s is [default: the single player]
    #[arg(long = "as", value_name = "SELECTOR", value_parser = parsed(parse::selector))]
    executor: Option<String>,
    /// Make the choices of @r and sort=random repeatable
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Also print each entity's private storage in this pack: oh_my_dat or blockcam_recorder
    #[arg(long, value_name = "NAMESPACE", value_parser = parsed(storage_name))]
    storage: Option<String>,
}

impl SelectArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let Self { save, selector, pos, dimension, executor, seed, storage } = self;
        let job = SelectJob { save, selector, pos, dimension, executor, seed, storage };
        Ok(describe(&job.run(&app.session, &app.cx)?, job.storage.is_some()))
    }
}

fn describe(entities: &[EntityInfo], shows_storage: bool) -> Outcome {
    let width = |of: fn(&EntityInfo) -> &str| {
        let widths = entities.iter().map(|entity| of(entity).chars().count());
        widths.max().unwrap_or(0).min(MAX_COLUMN_CHARS)
    };
    let name_width = width(shown_name);
    let kind_width = width(short_kind);
    let mut outcome = Outcome::default();
    let mut listed = Vec::new();
    for entity in entities {
        outcome = outcome.answer(format_args!(
            "{:name_width$}  {:kind_width$}  {}  {}",
            shown_name(entity).replace(char::is_control, " "),
            short_kind(entity),
            entity.uuid,
            pose_options(&entity.place)
        ));
        let mut entry = entity_json(entity);
        if shows_storage {
            let storage = entity.storage.as_ref();
            entry["storage"] = json!(storage.map(|storage| &storage.json));
            let text = storage.map_or("none", |storage| &storage.snbt);
            outcome = outcome.answer(format_args!("  storage: {text}"));
        }
        listed.push(entry);
    }
    outcome.list("entities", listed)
}

/// A nameless player's UUID has its own column.
fn shown_name(entity: &EntityInfo) -> &str {
    if entity.name == entity.uuid { "(unknown)" } else { &entity.name }
}

fn short_kind(entity: &EntityInfo) -> &str {
    entity.kind.strip_prefix("minecraft:").unwrap_or(&entity.kind)
}
