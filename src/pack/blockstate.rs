//! `blockstates/*.json`: which models a block shows in each of its states.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use serde::Deserialize;
use serde_json::Value;

use super::{lenient_json, quad};
use crate::block::BlockState;
use crate::version::GameVersion;

/// 1.21.11.
const Z_TURNS: GameVersion = GameVersion(4671);

/// More cases or choices than any real block has; the limit bounds the work for one state.
const MAX_PLACEMENTS: usize = 1024;

#[derive(Deserialize)]
#[serde(try_from = "File")]
pub(super) struct Definition {
    /// Only the first that holds is drawn.
    pub variants: Vec<(String, Vec<Placement>)>,
    /// All that hold are drawn.
    pub multipart: Vec<(Condition, Vec<Placement>)>,
}

/// A model and how it is turned.
#[derive(Deserialize)]
pub(super) struct Placement {
    pub model: String,
    #[serde(default)]
    pub x: f32,
    #[serde(default)]
    pub y: f32,
    #[serde(default)]
    pub z: f32,
    #[serde(default, deserialize_with = "lenient_json::flag")]
    pub uvlock: Option<bool>,
    #[serde(default = "one")]
    pub weight: u32,
}

pub(super) enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Property { key: String, values: String },
}

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    variants: BTreeMap<String, Placements>,
    #[serde(default)]
    multipart: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    #[serde(default)]
    when: Value,
    apply: Placements,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a variant must be an object with a `model`, or a list of those")]
enum Placements {
    Many(Vec<Placement>),
    One(Placement),
}

fn one() -> u32 {
    1
}

impl Definition {
    pub fn is_multipart(&self) -> bool {
        !self.multipart.is_empty()
    }

    /// The id of every model that some state shows.
    pub fn models(&self) -> impl Iterator<Item = &str> {
        let parts = self
            .variants
            .iter()
            .map(|(_, part)| part)
            .chain(self.multipart.iter().map(|(_, part)| part));
        parts.flatten().map(|placement| placement.model.as_str())
    }

    /// The parts that `state` shows, each a list of weighted choices.
    pub fn parts_for(&self, state: &BlockState) -> impl Iterator<Item = &[Placement]> {
        // A mod's save may leave out a property whose default is not known here.
        let fits = |pair: &str| match pair.split_once('=') {
            Some((key, values)) => state.property(key).is_none_or(|value| is_among(value, values)),
            None => true,
        };
        let variant = self.variants.iter().find(|(key, _)| key.split(',').all(fits));
        let cases = self.multipart.iter().filter(|(when, _)| when.holds(state));
        let parts = variant.map(|(_, part)| part).into_iter().chain(cases.map(|(_, part)| part));
        parts.map(Vec::as_slice).filter(|part| !part.is_empty())
    }
}

impl Placement {
    pub fn turn(&self, version: GameVersion) -> Affine3A {
        // Older games skip the key, so packs for them carry it by mistake.
        let z = if version >= Z_TURNS { self.z } else { 0.0 };
        quad::about(Vec3::splat(0.5), quad::rotation(-Vec3::new(self.x, self.y, z)))
    }
}

/// `values` reads `a|b`, or `!a|b` for anything else.
pub(super) fn is_among(value: &str, values: &str) -> bool {
    match values.strip_prefix('!') {
        Some(excluded) => excluded.split('|').all(|other| other != value),
        None => values.split('|').any(|other| other == value),
    }
}

impl Condition {
    fn from_json(json: &Value) -> Self {
        let terms = json.as_object().into_iter().flatten().map(|(key, value)| match value {
            Value::Array(list) if key == "OR" => {
                Self::Any(list.iter().map(Self::from_json).collect())
            }
            Value::Array(list) => Self::All(list.iter().map(Self::from_json).collect()),
            Value::String(values) => Self::Property { key: key.clone(), values: values.clone() },
            other => Self::Property { key: key.clone(), values: other.to_string() },
        });
        Self::All(terms.collect())
    }

    fn holds(&self, state: &BlockState) -> bool {
        match self {
            Self::All(terms) => terms.iter().all(|term| term.holds(state)),
            Self::Any(terms) => terms.iter().any(|term| term.holds(state)),
            Self::Property { key, values } => match state.property(key).unwrap_or("") {
                // Packs from before 1.16 know only whether a wall has an arm.
                "low" | "tall" if values == "true" => true,
                value => is_among(value, values),
            },
        }
    }
}

impl From<Placements> for Vec<Placement> {
    fn from(placements: Placements) -> Self {
        match placements {
            Placements::Many(many) => many,
            Placements::One(one) => vec![one],
        }
    }
}

impl TryFrom<File> for Definition {
    type Error = String;

    fn try_from(file: File) -> Result<Self, String> {
        let variants = file.variants.into_iter().map(|(key, part)| (key, part.into()));
        let multipart = file.multipart.into_iter();
        let multipart = multipart.map(|case| (Condition::from_json(&case.when), case.apply.into()));
        let definition = Self { variants: variants.collect(), multipart: multipart.collect() };

        let widest_variant = definition.variants.iter().map(|(_, part)| part.len()).max();
        let in_cases: usize = definition.multipart.iter().map(|(_, part)| part.len()).sum();
        match widest_variant.unwrap_or(0) + in_cases {
            0 => Err("it has neither `variants` nor `multipart`".into()),
            1..=MAX_PLACEMENTS => Ok(definition),
            _ => Err(format!("one state may show over {MAX_PLACEMENTS} models")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn models(json: &str, state: &str) -> Vec<String> {
        let definition: Definition = serde_json::from_str(json).unwrap();
        let state = BlockState::parse(state);
        definition.parts_for(&state).flatten().map(|placement| placement.model.clone()).collect()
    }

    #[test]
    fn a_variant_names_only_some_of_the_properties() {
        let json =
            r#"{"variants": {"a=1,b=1": {"model": "p"}, "a=2": [{"model": "q"}, {"model": "r"}]}}"#;
        assert_eq!(models(json, "x[a=1,b=1,c=5]"), ["p"]);
        assert_eq!(models(json, "x[a=2,b=1]"), ["q", "r"]);
        assert!(models(json, "x[a=3]").is_empty());
    }

    #[test]
    fn every_case_that_holds_is_drawn() {
        let json = r#"{"multipart": [
            {"apply": {"model": "always"}},
            {"when": {"a": "!1|2"}, "apply": {"model": "not"}},
            {"when": {"OR": [{"a": 1}, {"AND": [{"a": "3"}, {"b": true}]}]}, "apply": {"model": "or"}}
        ]}"#;
        assert_eq!(models(json, "x[a=1,b=false]"), ["always", "or"]);
        assert_eq!(models(json, "x[a=3,b=false]"), ["always", "not"]);
        assert_eq!(models(json, "x[a=3,b=true]"), ["always", "not", "or"]);
    }
}
