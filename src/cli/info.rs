//! `blockcam info`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::outcome::{Outcome, counted, path_text};
use super::{Session, build};
use crate::error::Result;
use crate::export::still;
use crate::geom::Pose;
use crate::pipeline::Source;
use crate::raster::Raster;
use crate::world::map_item::MapItem;
use crate::world::{Dimension, Placement, Save};

/// The most players that are listed for people; `--json` lists all.
const PLAYERS_SHOWN: usize = 30;

/// Show what a save, a map file, a schematic or a picture holds
#[derive(Args)]
pub(super) struct InfoArgs {
    path: PathBuf,
}

impl InfoArgs {
    pub fn run(self, session: &mut Session) -> Result<Outcome> {
        match session.studio.source(&self.path) {
            Ok(Source::Save(save)) => describe_save(&save),
            Ok(Source::Picture(raster)) => match &*raster {
                Raster::Map(_) => Ok(describe_map(&MapItem::read(&self.path)?)),
                Raster::Color(_) => Ok(describe_picture(&self.path, raster.size())),
            },
            Err(error) if self.path.is_file() => {
                build::describe_schematic(&self.path)?.ok_or(error)
            }
            Err(error) => Err(error),
        }
    }
}

fn describe_save(save: &Save) -> Result<Outcome> {
    let mut outcome = Outcome::default()
        .fact("Save", format_args!("{} ({})", save.name(), save.path().display()))
        .fact("Version", save.version())
        .key("kind", "save")
        .key("name", save.name())
        .key("path", path_text(&save.path()))
        .key("version", save.version().to_string())
        .key("data_version", save.version().0)
        .key("spawn", save.spawn().map(placement_json))
        .key("dimensions", json!([]));
    for dimension in save.dimensions() {
        outcome = outcome.and(describe_dimension(save, dimension)?);
    }
    if let Some(spawn) = save.spawn() {
        outcome = outcome.fact("Spawn", pose_options(spawn));
    }
    Ok(outcome.and(describe_players(save)).and(describe_maps(save)?))
}

fn describe_dimension(save: &Save, dimension: &Dimension) -> Result<Outcome> {
    let (mut chunks, mut low, mut high) = (0, [i32::MAX; 2], [i32::MIN; 2]);
    for pos in save.terrain(&dimension.id)?.listed_chunks() {
        chunks += 1;
        low = [low[0].min(pos.x * 16), low[1].min(pos.z * 16)];
        high = [high[0].max(pos.x * 16 + 15), high[1].max(pos.z * 16 + 15)];
    }
    let (text, extent) = match chunks {
        0 => (String::new(), Value::Null),
        _ => (
            format!(", x {} to {}, z {} to {}", low[0], high[0], low[1], high[1]),
            json!({"min_x": low[0], "min_z": low[1], "max_x": high[0], "max_z": high[1]}),
        ),
    };
    Ok(Outcome::default()
        .fact("Dimension", format_args!("{}: {}{text}", dimension.id, counted(chunks, "chunk")))
        .key(
            "dimensions",
            [json!({"id": dimension.id.as_str(), "chunks": chunks, "extent": extent})],
        ))
}

fn describe_players(save: &Save) -> Outcome {
    let players = save.players();
    let listed = players.iter().map(|player| {
        let mut entry = placement_json(&player.placement);
        (entry["name"], entry["uuid"]) = (json!(player.name), json!(player.uuid.to_string()));
        entry
    });
    let mut outcome = Outcome::default().key("players", listed.collect::<Vec<_>>());
    for player in players.iter().take(PLAYERS_SHOWN) {
        let name = if player.is_single_player && player.name.is_none() {
            "single player".into()
        } else {
            player.label()
        };
        outcome =
            outcome.fact("Player", format_args!("{name}: {}", pose_options(&player.placement)));
    }
    match players.len() {
        0 => outcome.fact("Players", "none"),
        count if count > PLAYERS_SHOWN => {
            outcome.fact("", format_args!("and {} more, which --json lists", count - PLAYERS_SHOWN))
        }
        _ => outcome,
    }
}

fn describe_maps(save: &Save) -> Result<Outcome> {
    let folder = save.maps();
    let ids = folder.ids()?;
    let counter = folder.counter().inspect_err(|error| save.report().warn(error)).ok().flatten();
    let next = counter.max(ids.last().copied()).map_or(0, |last| u64::from(last) + 1);
    let listed = ids
        .iter()
        .map(|&id| json!({"id": id, "path": path_text(&save.shown(&folder.map_path(id)))}));
    let held = if ids.is_empty() {
        "none".to_owned()
    } else {
        format!("{} ({})", ids.len(), id_ranges(&ids))
    };
    Ok(Outcome::default()
        .fact("Maps", format_args!("{held}; the next free id is {next}"))
        .key("maps", listed.collect::<Vec<_>>())
        .key("next_map_id", next))
}

/// `ids 0-3, 7`, cut short if there are many runs.
pub(super) fn id_ranges(ids: &BTreeSet<u32>) -> String {
    const RUNS_SHOWN: usize = 8;
    let ids: Vec<_> = ids.iter().collect();
    let runs = ids.chunk_by(|a, b| **a + 1 == **b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let mut runs: Vec<_> = runs.collect();
    if runs.len() > RUNS_SHOWN {
        runs.splice(RUNS_SHOWN - 1..runs.len() - 1, ["...".to_owned()]);
    }
    format!("id{} {}", if ids.len() == 1 { "" } else { "s" }, runs.join(", "))
}

fn describe_map(map: &MapItem) -> Outcome {
    let [x, z] = map.center;
    let colors =
        map.image.pixels.iter().filter(|&&pixel| pixel >= 4).collect::<BTreeSet<_>>().len();
    Outcome::default()
        .fact(
            "Map",
            format_args!(
                "{}, {}",
                if map.locked { "locked" } else { "not locked" },
                counted(colors, "colour")
            ),
        )
        .fact("Version", map.version)
        .fact("Centre", format_args!("{x},{z} in {}, at scale {}", map.dimension, map.scale))
        .key("kind", "map")
        .key("version", map.version.to_string())
        .key("data_version", map.version.0)
        .key("dimension", map.dimension.as_str())
        .key("center", map.center)
        .key("scale", map.scale)
        .key("locked", map.locked)
}

fn describe_picture(path: &Path, [width, height]: [u32; 2]) -> Outcome {
    let record = still::read_record(path);
    let outcome = Outcome::default().fact("Picture", format_args!("{width} x {height}"));
    let outcome = match &record {
        Some(record) => outcome.fact("Taken with", record_options(record)),
        None => outcome,
    };
    outcome.key("kind", "picture").key("width", width).key("height", height).key("settings", record)
}

/// A shot's record, as the options that would take it again.
pub(super) fn record_options(record: &Value) -> String {
    let plain = |value: &Value| match value {
        Value::String(text)
            if text.contains(|c: char| !c.is_alphanumeric() && !"_-.:".contains(c)) =>
        {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
        Value::String(text) => text.clone(),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    };
    let mut settings: Vec<_> =
        record.as_object().into_iter().flatten().filter(|(key, _)| *key != "format").collect();
    settings.sort_by_key(|(key, _)| {
        ["pos", "yaw", "pitch", "dimension", "look"].iter().position(|k| k == key).unwrap_or(9)
    });
    let options = settings.into_iter().flat_map(|(key, value)| match value {
        Value::Null | Value::Bool(false) => Vec::new(),
        Value::Bool(true) => vec![format!("--{key}")],
        Value::Array(items) if items.iter().any(Value::is_number) => {
            vec![format!("--{key} {}", items.iter().map(plain).collect::<Vec<_>>().join(","))]
        }
        Value::Array(items) => {
            items.iter().map(|item| format!("--{key} {}", plain(item))).collect()
        }
        value => vec![format!("--{key} {}", plain(value))],
    });
    options.collect::<Vec<_>>().join(" ")
}

pub(super) fn pose_options(placement: &Placement) -> String {
    let Pose { feet: [x, y, z], yaw, pitch } = placement.pose;
    let pose = format!("--pos {x:.2},{y:.2},{z:.2} --yaw {yaw:.1} --pitch {pitch:.1}");
    match placement.dimension.as_str() {
        "minecraft:overworld" => pose,
        id => format!("{pose} --dimension {id}"),
    }
}

pub(super) fn placement_json(placement: &Placement) -> Value {
    let Pose { feet, yaw, pitch } = placement.pose;
    json!({"dimension": placement.dimension.as_str(), "pos": feet, "yaw": yaw, "pitch": pitch})
}
