//! What is known of each kind of entity: its size, its name and the type tags that hold it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;
use std::sync::LazyLock;

use fastnbt::Value;
use serde_json::Value as Json;

use super::save::Save;
use crate::block::namespaced;
use crate::io::read_capped;
use crate::nbt::value::{at, items};
use crate::table;

/// Where the game puts the eye of a kind that does not say, as a share of its height.
const USUAL_EYE: f64 = 0.85;
const MAX_TAG_BYTES: usize = 1 << 20;

/// In blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Size {
    pub width: f64,
    pub height: f64,
    pub eye: f64,
}

struct Kind {
    size: Size,
    name: &'static str,
    tags: &'static str,
}

static KINDS: LazyLock<BTreeMap<String, Kind>> = LazyLock::new(|| {
    let number = |text: &str| text.parse::<f64>().expect("entities.tsv holds numbers");
    let kind = |[id, width, height, eye, name, tags]: [&'static str; 6]| {
        let (width, height) = (number(width), number(height));
        let eye = if eye.is_empty() { height * USUAL_EYE } else { number(eye) };
        (namespaced(id), Kind { size: Size { width, height, eye }, name, tags })
    };
    table::rows(include_str!("../../palettes/entities.tsv")).map(kind).collect()
});

pub(crate) fn known_ids() -> impl Iterator<Item = &'static str> {
    KINDS.keys().map(String::as_str)
}

/// What the game calls an entity that has no name of its own, in English.
pub(super) fn name(id: &str) -> &str {
    KINDS.get(id).map_or(id, |kind| kind.name)
}

impl Size {
    /// A mod's entity is taken to be as large as a player.
    pub fn of(id: &str, entity: &Value) -> Self {
        let number = |key| at(entity, &[key]).and_then(Value::as_f64).filter(|n| n.is_finite());
        let is_set = |key| number(key).is_some_and(|flag| flag != 0.0);
        // Items and clouds count their age too, but have no health of this type.
        let is_young = number("Age").is_some_and(|age| age < 0.0)
            && matches!(at(entity, &["Health"]), Some(Value::Float(_)));
        let growth = match id.strip_prefix("minecraft:").unwrap_or(id) {
            "interaction" => {
                let [width, height] = ["width", "height"].map(|key| number(key).unwrap_or(1.0));
                return Self { width, height, eye: height * USUAL_EYE };
            }
            "armor_stand" if is_set("Marker") => 0.0,
            "armor_stand" if is_set("Small") => 0.5,
            "slime" | "magma_cube" => number("Size").unwrap_or(0.0).clamp(0.0, 126.0) + 1.0,
            _ if is_young || is_set("IsBaby") => 0.5,
            _ => 1.0,
        };
        let scale = growth * scale_attribute(entity).unwrap_or(1.0);
        let Self { width, height, eye } = KINDS.get(id).unwrap_or(&KINDS["minecraft:player"]).size;
        Self { width: width * scale, height: height * scale, eye: eye * scale }
    }
}

pub(crate) fn scale_attribute(entity: &Value) -> Option<f64> {
    let spellings = [["attributes", "id", "base"], ["Attributes", "Name", "Base"]];
    let base = spellings.into_iter().find_map(|[list, id, base]| {
        let is_scale = |attribute: &&Value| {
            let id = at(attribute, &[id]).and_then(Value::as_str);
            matches!(id, Some("minecraft:scale" | "minecraft:generic.scale"))
        };
        at(items(at(entity, &[list])?).find(is_scale)?, &[base])?.as_f64()
    });
    base.filter(|base| base.is_finite()).map(|base| base.clamp(0.0625, 16.0))
}

impl Save {
    /// The ids in an entity type tag, from our table and the save's data packs. `None` if neither
    /// has the tag.
    pub(crate) fn kinds_tagged(&self, tag: &str) -> Option<BTreeSet<String>> {
        let packs = self.files.list(&self.data_home().join("datapacks"), &self.cx);
        let mut kinds = BTreeSet::new();
        let mut is_known = false;
        let mut open = vec![tag.to_owned()];
        let mut seen = BTreeSet::new();
        while let Some(tag) = open.pop() {
            if !seen.insert(tag.clone()) {
                continue;
            }
            let is_listed =
                |kind: &Kind| kind.tags.split_whitespace().any(|own| namespaced(own) == tag);
            kinds
                .extend(KINDS.iter().filter(|(_, kind)| is_listed(kind)).map(|(id, _)| id.clone()));
            for file in packs.iter().filter_map(|pack| self.tag_file(pack, &tag)) {
                is_known = true;
                let entries = file["values"].as_array().into_iter().flatten();
                for entry in entries.filter_map(|entry| entry.as_str().or(entry["id"].as_str())) {
                    match entry.strip_prefix('#') {
                        Some(inner) => open.push(namespaced(inner)),
                        None => {
                            kinds.insert(namespaced(entry));
                        }
                    }
                }
            }
        }
        (is_known || !kinds.is_empty()).then_some(kinds)
    }

    /// A tag's file in a pack that is a folder or a zip.
    fn tag_file(&self, pack: &Path, tag: &str) -> Option<Json> {
        let is_inside =
            |tag: &&str| !tag.contains('\\') && tag.split([':', '/']).all(|part| part != "..");
        let (namespace, path) = Some(tag).filter(is_inside)?.split_once(':')?;
        ["entity_type", "entity_types"].into_iter().find_map(|folder| {
            let name = format!("data/{namespace}/tags/{folder}/{path}.json");
            let bytes = if pack.is_dir() {
                read_capped(self.files.open(&pack.join(name)).ok()?, MAX_TAG_BYTES)
            } else {
                let mut zip = zip::ZipArchive::<File>::new(self.files.open(pack).ok()?).ok()?;
                read_capped(zip.by_name(&name).ok()?, MAX_TAG_BYTES)
            };
            serde_json::from_slice(&bytes.ok()?).ok()
        })
    }
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;

    use super::*;

    #[test]
    fn an_entity_s_own_data_changes_its_size() {
        let scaled = nbt!({"attributes": [{"id": "minecraft:scale", "base": 2.0}]});
        for (id, entity, height) in [
            ("cow", nbt!({}), 1.4),
            ("cow", nbt!({"Age": -100, "Health": 10_f32}), 0.7),
            ("cow", scaled, 2.8),
            ("item", nbt!({"Age": -32768_i16, "Health": 5_i16}), 0.25),
            ("armor_stand", nbt!({"Marker": 1_i8}), 0.0),
            ("slime", nbt!({"Size": 3}), 2.08),
            ("mod:robot", nbt!({}), 1.8),
        ] {
            assert_eq!(Size::of(&namespaced(id), &entity).height, height, "{id}");
        }
    }
}
