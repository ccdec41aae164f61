//! How values that several commands print are written, for people and in JSON.

use std::collections::BTreeSet;
use std::path::Path;

use blockcam::unstable::inspect::{Extent, Place};
use blockcam::unstable::select::EntityInfo;
use blockcam::{BlockCount, MapFile, Message, Pose};
use serde_json::{Value, json};

/// With each setting named as its option.
pub fn spelled(message: &Message) -> String {
    message.spelled(|setting| format!("--{}", setting.name()))
}

pub fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// `ids 0-3, 7`, cut short if there are many runs.
pub fn id_ranges(ids: &BTreeSet<u32>) -> String {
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

/// A picture's record, as the options that would take it again.
pub fn record_options(record: &Value) -> String {
    const FIRST: [&str; 5] = ["pos", "yaw", "pitch", "dimension", "look"];
    let mut settings: Vec<_> =
        record.as_object().into_iter().flatten().filter(|(key, _)| *key != "format").collect();
    settings
        .sort_by_key(|(key, _)| FIRST.iter().position(|first| first == key).unwrap_or(FIRST.len()));
    let options = settings.into_iter().flat_map(|(key, value)| {
        // Anyone can write a PNG, so even a key is only text.
        let option = quoted(&format!("--{key}"));
        match value {
            Value::Null | Value::Bool(false) => Vec::new(),
            Value::Bool(true) => vec![option],
            Value::Array(items) if items.iter().any(Value::is_number) => {
                vec![format!("{option} {}", items.iter().map(word).collect::<Vec<_>>().join(","))]
            }
            Value::Array(items) => {
                items.iter().map(|item| format!("{option} {}", word(item))).collect()
            }
            value => vec![format!("{option} {}", word(value))],
        }
    });
    options.collect::<Vec<_>>().join(" ")
}

fn word(value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::String(text), _) => quoted(text),
        (_, Some(number)) => number.to_string(),
        (other, None) => quoted(&other.to_string()),
    }
}

/// As one word of a shell's command.
fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap_or_default().into_owned()
}

pub fn pose_options(place: &Place) -> String {
    let Pose { feet: [x, y, z], yaw, pitch, .. } = place.pose;
    let pose = format!("--pos {x:.2},{y:.2},{z:.2} --yaw {yaw:.1} --pitch {pitch:.1}");
    match place.dimension.as_str() {
        "minecraft:overworld" => pose,
        id => format!("{pose} --dimension {id}"),
    }
}

pub fn place_json(Place { dimension, pose }: &Place) -> Value {
    json!({"dimension": dimension, "pos": pose.feet, "yaw": pose.yaw, "pitch": pose.pitch})
}

pub fn entity_json(entity: &EntityInfo) -> Value {
    let mut entry = place_json(&entity.place);
    entry["name"] = json!(entity.name);
    entry["uuid"] = json!(entity.uuid);
    entry["type"] = json!(entity.kind);
    entry["tags"] = json!(entity.tags);
    entry
}

pub fn extent_json(Extent { min, max }: Extent) -> Value {
    json!({"min_x": min[0], "min_z": min[1], "max_x": max[0], "max_z": max[1]})
}

pub fn map_json(map: &MapFile) -> Value {
    let path = path_text(&map.path);
    json!({"id": map.id, "col": map.column, "row": map.row, "frame": map.frame, "path": path})
}

pub fn material_json(material: &BlockCount) -> Value {
    json!({"block": material.block, "count": material.count})
}
