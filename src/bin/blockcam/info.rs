//! `blockcam info`.

use std::path::PathBuf;

use blockcam::unstable::counted;
use blockcam::unstable::inspect::{
    DimensionInfo, Inspection, MapInfo, PlayerInfo, SaveInfo, SchematicInfo, data_version, inspect,
};
use blockcam::{GameVersion, Result};
use clap::Args;
use serde_json::{Value, json};

use crate::App;
use crate::outcome::Outcome;
use crate::text::{
    extent_json, id_ranges, material_json, path_text, place_json, pose_options, record_options,
};

/// The most players, kinds of block and islands that are listed for people; `--json` lists all.
const PLAYERS_SHOWN: usize = 30;
const KINDS_SHOWN: usize = 12;
const ISLANDS_SHOWN: usize = 8;

/// Show what a save, a map file, a schematic or a picture holds
#[derive(Args)]
pub struct InfoArgs {
    path: PathBuf,
}

impl InfoArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        Ok(match inspect(&self.path, &app.session, &app.cx)? {
            Inspection::Save(save) => describe_save(&save),
            Inspection::Map(map) => describe_map(&map),
            Inspection::Schematic(schematic) => describe_schematic(&schematic),
            Inspection::Picture { size, record } => describe_picture(size, record),
        })
    }
}

fn with_version(outcome: Outcome, version: GameVersion) -> Outcome {
    outcome
        .fact("Version", version)
        .key("version", version.to_string())
        .key("data_version", data_version(version))
}

fn describe_save(save: &SaveInfo) -> Outcome {
    let outcome = Outcome::default()
        .fact("Save", format_args!("{} ({})", save.name, save.path.display()))
        .key("kind", "save")
        .key("name", &save.name)
        .key("path", path_text(&save.path))
        .key("spawn", save.spawn.as_ref().map(place_json));
    let mut outcome = with_version(outcome, save.version).list("dimensions", [(); 0]);
    for dimension in &save.dimensions {
        outcome = with_dimension(outcome, dimension);
    }
    if let Some(spawn) = &save.spawn {
        outcome = outcome.fact("Spawn", pose_options(spawn));
    }
    let held = match save.maps.len() {
        0 => "none".to_owned(),
        count => format!("{count} ({})", id_ranges(&save.maps.keys().copied().collect())),
    };
    with_players(outcome, &save.players)
        .fact("Maps", format_args!("{held}; the next free id is {}", save.next_map_id))
        .list("maps", save.maps.iter().map(|(id, path)| json!({"id": id, "path": path_text(path)})))
        .key("next_map_id", save.next_map_id)
}

fn with_dimension(
    outcome: Outcome,
    DimensionInfo { id, chunks, extent, islands }: &DimensionInfo,
) -> Outcome {
    let listed = islands
        .iter()
        .map(|&(extent, chunks)| json!({"chunks": chunks, "extent": extent_json(extent)}));
    let entry = json!({"id": id, "chunks": chunks, "extent": extent.map(extent_json), "islands": listed.collect::<Value>()});
    let lying = match islands.as_slice() {
        [] => String::new(),
        [(extent, _)] => format!(", {extent}"),
        _ => format!(", in {} islands", islands.len()),
    };
    let mut outcome = outcome
        .list("dimensions", [entry])
        .fact("Dimension", format_args!("{id}: {}{lying}", counted(*chunks, "chunk")));
    for (extent, chunks) in islands.iter().take(ISLANDS_SHOWN).filter(|_| islands.len() > 1) {
        outcome = outcome.fact("", format_args!("  {}, {extent}", counted(*chunks, "chunk")));
    }
    if islands.len() > ISLANDS_SHOWN {
        outcome = outcome.fact(
            "",
            format_args!("  and {} more, which --json lists", islands.len() - ISLANDS_SHOWN),
        );
    }
    outcome
}

fn with_players(outcome: Outcome, players: &[PlayerInfo]) -> Outcome {
    let listed = players.iter().map(|player| {
        let mut entry = place_json(&player.place);
        entry["name"] = json!(player.name);
        entry["uuid"] = json!(player.uuid);
        entry
    });
    let mut outcome = outcome.list("players", listed);
    for player in players.iter().take(PLAYERS_SHOWN) {
        let nameless = if player.is_single_player { "single player" } else { &player.uuid };
        let name = player.name.as_deref().unwrap_or(nameless);
        outcome = outcome.fact("Player", format_args!("{name}: {}", pose_options(&player.place)));
    }
    match players.len() {
        0 => outcome.fact("Players", "none"),
        1..=PLAYERS_SHOWN => outcome,
        count => {
            outcome.fact("", format_args!("and {} more, which --json lists", count - PLAYERS_SHOWN))
        }
    }
}

fn describe_map(map: &MapInfo) -> Outcome {
    let [x, z] = map.center;
    let lock = if map.locked { "locked" } else { "not locked" };
    let outcome =
        Outcome::default().fact("Map", format_args!("{lock}, {}", counted(map.colors, "colour")));
    with_version(outcome, map.version)
        .fact("Centre", format_args!("{x},{z} in {}, at scale {}", map.dimension, map.scale))
        .key("kind", "map")
        .key("dimension", &map.dimension)
        .key("center", map.center)
        .key("scale", map.scale)
        .key("locked", map.locked)
}

fn describe_schematic(schematic: &SchematicInfo) -> Outcome {
    let [width, height, length] = schematic.size;
    let kinds = schematic.materials.len();
    let title = format!("{} ({})", schematic.name, schematic.format);
    let mut outcome =
        with_version(Outcome::default().fact("Schematic", title.trim_start()), schematic.version)
            .fact("Size", format_args!("{width} x {height} x {length} (x, y, z)"))
            .fact("Blocks", format_args!("{}, of {}", schematic.blocks, counted(kinds, "kind")))
            .key("kind", "schematic")
            .key("format", schematic.format)
            .key("name", &schematic.name)
            .key("size", schematic.size)
            .key("blocks", schematic.blocks)
            .list("materials", schematic.materials.iter().map(material_json));
    for material in schematic.materials.iter().take(KINDS_SHOWN) {
        outcome = outcome.answer(format_args!("{:>10}  {}", material.count, material.block));
    }
    if kinds > KINDS_SHOWN {
        outcome =
            outcome.fact("", format_args!("and {} more; --json lists all", kinds - KINDS_SHOWN));
    }
    outcome
}

fn describe_picture([width, height]: [u32; 2], record: Option<Value>) -> Outcome {
    let mut outcome = Outcome::default().fact("Picture", format_args!("{width} x {height}"));
    if let Some(record) = &record {
        outcome = outcome.fact("Taken with", record_options(record));
    }
    outcome.key("kind", "picture").key("width", width).key("height", height).key("settings", record)
}
