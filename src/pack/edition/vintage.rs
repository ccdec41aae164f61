//! Brings a mod's block states and models from before 1.13 into today's form.

use serde_json::{Map, Value as Json, json};

use super::names;
use crate::block::namespaced;

/// Where the model lies that is made of a block state file in Forge's own format.
pub(super) const FORGE_MODELS: &str = "block/forge_state/";

/// A block state then named its models without their folder. `has_model` is asked for an id.
pub(super) fn move_models(json: &mut Json, has_model: &impl Fn(&str) -> bool) {
    match json {
        Json::Array(list) => list.iter_mut().for_each(|it| move_models(it, has_model)),
        Json::Object(fields) => {
            fields.values_mut().for_each(|it| move_models(it, has_model));
            if let Some(Json::String(model)) = fields.get_mut("model") {
                let moved = namespaced(model).replacen(':', ":block/", 1);
                if !model.contains('/') && !has_model(model) || has_model(&moved) {
                    *model = moved;
                }
            }
        }
        _ => {}
    }
}

/// Gives the game's textures in a model today's names.
pub(super) fn rename_textures(model: &mut Json) {
    let slots = model.get_mut("textures").and_then(Json::as_object_mut);
    for value in slots.into_iter().flat_map(Map::values_mut) {
        let name = value.as_str().map(|id| id.strip_prefix("minecraft:").unwrap_or(id));
        if let Some(today) = name.and_then(names::flattened) {
            *value = today.into();
        }
    }
}

/// The model of a block state file in Forge's format, with the first value of each property. Which state
/// a data value meant lies in the mod's code.
pub(super) fn forge_model(file: &Json) -> Option<Json> {
    file.get("forge_marker")?;
    let variants = file["variants"].as_object().into_iter().flatten();
    let firsts =
        variants.filter(|(key, _)| *key != "inventory").map(|(_, variant)| match variant {
            Json::Array(list) => list.first(),
            _ if variant["model"].is_string() || variant["textures"].is_object() => Some(variant),
            _ => variant.as_object()?.values().next(),
        });
    let (mut parent, mut textures) = (None, Map::new());
    for variant in [&file["defaults"]].into_iter().chain(firsts.flatten()) {
        parent = variant.get("model").or(parent);
        textures.extend(variant["textures"].as_object().cloned().unwrap_or_default());
    }
    let mut model = json!({"parent": parent?, "textures": textures});
    rename_textures(&mut model);
    Some(model)
}
