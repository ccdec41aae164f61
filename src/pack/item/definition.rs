//! `items/*.json`: a tree of choices whose leaves are models.

use glam::Affine3A;
use serde_json::Value as Json;

use super::Item;
use crate::block::namespaced;
use crate::pack::display::{ItemPlace, transformation};

/// Bounds what one item can cost.
const MAX_LEAVES: usize = 64;

/// The game's grass in the climate that its items name.
const GRASS: [u8; 3] = [0x7c, 0xbd, 0x6b];

pub(super) struct Leaf<'a> {
    /// For a shape that the game makes in code, the model that only says how it is held.
    pub model: &'a str,
    pub tints: Vec<[u8; 3]>,
    pub transform: Affine3A,
}

/// The models that an item shows while nobody uses it.
pub(super) fn leaves<'a>(root: &'a Json, item: &Item, place: ItemPlace) -> Vec<Leaf<'a>> {
    let mut leaves = Vec::new();
    let mut open = vec![(root, Affine3A::IDENTITY)];
    while let Some((node, outer)) = open.pop().filter(|_| leaves.len() < MAX_LEAVES) {
        let transform = outer * transformation(&node["transformation"]);
        match word(&node["type"]) {
            "model" | "special" => {
                let tints = list(&node["tints"]).iter().map(|tint| color(tint, item)).collect();
                let model = node["model"].as_str().or(node["base"].as_str());
                leaves.extend(model.map(|model| Leaf { model, tints, transform }));
            }
            "composite" => {
                open.extend(list(&node["models"]).iter().rev().map(|it| (it, transform)))
            }
            "condition" => open.push((condition(node, item), transform)),
            "select" => open.push((selection(node, item, place), transform)),
            "range_dispatch" => open.push((range(node, item), transform)),
            _ => {}
        }
    }
    leaves
}

/// Every model that a definition may choose.
pub(in crate::pack) fn models_in(node: &Json) -> Vec<&str> {
    match node {
        Json::Array(nodes) => nodes.iter().flat_map(models_in).collect(),
        Json::Object(fields) => {
            let own = ["model", "base"].into_iter().filter_map(|key| node[key].as_str());
            own.chain(fields.values().flat_map(models_in)).collect()
        }
        _ => Vec::new(),
    }
}

fn condition<'a>(node: &'a Json, item: &Item) -> &'a Json {
    let is_set = word(&node["property"]) == "custom_model_data"
        && item.custom.flags.get(index(node)) == Some(&true);
    &node[if is_set { "on_true" } else { "on_false" }]
}

fn selection<'a>(node: &'a Json, item: &Item, place: ItemPlace) -> &'a Json {
    let value = match word(&node["property"]) {
        "display_context" => Some(place.into()),
        "custom_model_data" => item.custom.strings.get(index(node)).map(String::as_str),
        "trim_material" => item.trim_material.as_deref(),
        _ => None,
    };
    let is_value = |when: &Json| when.as_str().map(namespaced) == value.map(namespaced);
    let fits = |case: &&Json| is_value(&case["when"]) || list(&case["when"]).iter().any(is_value);
    let case = list(&node["cases"]).iter().filter(|_| value.is_some()).find(fits);
    case.map_or(&node["fallback"], |case| &case["model"])
}

fn range<'a>(node: &'a Json, item: &Item) -> &'a Json {
    let is_custom = word(&node["property"]) == "custom_model_data";
    let value = if is_custom { item.float(index(node)) } else { 0.0 };
    let value = value * node["scale"].as_f64().unwrap_or(1.0) as f32;
    let threshold = |entry: &Json| entry["threshold"].as_f64().unwrap_or(0.0) as f32;
    let reached = list(&node["entries"]).iter().filter(|entry| threshold(entry) <= value);
    let highest = reached.max_by(|a, b| threshold(a).total_cmp(&threshold(b)));
    highest.map_or(&node["fallback"], |entry| &entry["model"])
}

fn color(tint: &Json, item: &Item) -> [u8; 3] {
    let own = match word(&tint["type"]) {
        "dye" | "potion" | "map_color" | "firework" => item.color,
        "custom_model_data" => item.custom.colors.get(index(tint)).copied(),
        "grass" => Some(GRASS),
        _ => None,
    };
    let given = tint.get("value").unwrap_or(&tint["default"]);
    let packed = given.as_i64().map(|color| [16, 8, 0].map(|shift| (color >> shift) as u8));
    let share = |channel: usize| (given[channel].as_f64().unwrap_or(1.0) * 255.0) as u8;
    own.or(packed).unwrap_or_else(|| [0, 1, 2].map(share))
}

fn index(node: &Json) -> usize {
    node["index"].as_u64().unwrap_or(0) as usize
}

fn word(id: &Json) -> &str {
    id.as_str().map_or("", |id| id.strip_prefix("minecraft:").unwrap_or(id))
}

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn model(name: &str) -> Json {
        json!({"type": "minecraft:model", "model": name})
    }

    fn chosen(root: &Json, item: &Item, place: ItemPlace) -> Vec<String> {
        leaves(root, item, place).iter().map(|leaf| leaf.model.to_owned()).collect()
    }

    #[test]
    fn each_kind_of_choice_follows_the_item() {
        let root = json!({"type": "composite", "models": [
            {"type": "select", "property": "display_context", "fallback": model("held"),
             "cases": [{"when": ["gui", "fixed"], "model": model("flat")}]},
            {"type": "range_dispatch", "property": "custom_model_data", "fallback": model("none"),
             "entries": [{"threshold": 9, "model": model("nine")}, {"threshold": 2, "model": model("two")}]},
            {"type": "condition", "property": "custom_model_data", "on_true": model("on"),
             "on_false": {"type": "empty"}},
        ]});
        let mut item = Item::default();
        assert_eq!(chosen(&root, &item, ItemPlace::Head), ["held", "none"]);
        (item.custom.floats, item.custom.flags) = (vec![3_f32.to_bits()], vec![true]);
        assert_eq!(chosen(&root, &item, ItemPlace::Fixed), ["flat", "two", "on"]);
        assert_eq!(models_in(&root).len(), 6);
    }

    #[test]
    fn a_tint_is_the_items_own_or_else_the_default() {
        let dye = json!({"type": "minecraft:dye", "default": -6265536});
        assert_eq!(color(&dye, &Item::default()), [0xa0, 0x65, 0x40]);
        assert_eq!(color(&dye, &Item { color: Some([1; 3]), ..Item::default() }), [1; 3]);
        assert_eq!(
            color(&json!({"type": "constant", "value": [1, 0, 0]}), &Item::default()),
            [255, 0, 0]
        );
    }
}
