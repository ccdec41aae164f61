//! A block with its properties, kept in the game's text form: `minecraft:oak_log[axis=x]`.

use std::fmt;
use std::sync::LazyLock;

use super::Facts;
use crate::map_color::BaseColor;
use crate::table;

const VANILLA: &str = "minecraft:";

static ALWAYS_WET: LazyLock<Vec<[&str; 1]>> =
    LazyLock::new(|| table::rows(include_str!("../../palettes/always_wet.tsv")).collect());

/// The id with `minecraft:` in front, unless it has a namespace.
pub(crate) fn namespaced(id: &str) -> String {
    if id.contains(':') { id.to_owned() } else { format!("{VANILLA}{id}") }
}

/// Always has a namespace and sorted properties, so equal states are equal text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BlockState {
    text: String,
    name_len: usize,
}

impl BlockState {
    /// Of two properties with one key, the first counts.
    pub fn new<'a>(name: &str, properties: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut properties: Vec<_> = properties.into_iter().collect();
        properties.sort_by_key(|&(key, _)| key);
        properties.dedup_by_key(|&mut (key, _)| key);

        let namespace = if name.contains(':') { "" } else { VANILLA };
        let name_len = namespace.len() + name.len();
        let rest: usize = properties.iter().map(|(key, value)| key.len() + value.len() + 2).sum();
        let mut text = String::with_capacity(name_len + rest + 1);
        text.extend([namespace, name]);
        for (index, (key, value)) in properties.iter().enumerate() {
            text.extend([if index == 0 { "[" } else { "," }, key, "=", value]);
        }
        if !properties.is_empty() {
            text.push(']');
        }
        Self { text, name_len }
    }

    /// Reads `oak_log[axis=x]`. Anything in the brackets that is not `key=value` is dropped.
    pub fn parse(text: &str) -> Self {
        let (name, rest) = text.split_once('[').unwrap_or((text, ""));
        Self::new(name.trim(), pairs(rest.trim_end().trim_end_matches(']')))
    }

    pub fn air() -> Self {
        Self::new("air", [])
    }

    /// The whole text form.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The block's id, with its namespace.
    pub fn name(&self) -> &str {
        &self.text[..self.name_len]
    }

    /// The id without `minecraft:`. A mod's block keeps its namespace, so it equals no vanilla name.
    pub fn short_name(&self) -> &str {
        self.name().strip_prefix(VANILLA).unwrap_or(self.name())
    }

    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        pairs(self.text.get(self.name_len + 1..self.text.len() - 1).unwrap_or(""))
    }

    pub fn property(&self, key: &str) -> Option<&str> {
        self.properties().find(|&(k, _)| k == key).map(|(_, value)| value)
    }

    pub fn is_air(&self) -> bool {
        matches!(self.short_name(), "air" | "cave_air" | "void_air")
    }

    pub fn is_waterlogged(&self) -> bool {
        self.property("waterlogged") == Some("true")
    }

    /// Whether it is water, is waterlogged, or always stands in water, as kelp does.
    pub fn holds_water(&self) -> bool {
        self.is_waterlogged() || ALWAYS_WET.contains(&[self.short_name()])
    }

    /// What is known about it, if it is one of the game's own blocks.
    pub fn facts(&self) -> Option<&'static Facts> {
        Facts::of(self.short_name())
    }

    /// The state with every absent property at the block's default.
    pub fn with_defaults(&self) -> Self {
        let defaults = self.facts().map_or("", |facts| facts.default_state);
        Self::new(self.name(), self.properties().chain(pairs(defaults)))
    }

    /// The colour that a map gives it; stone for an unknown block.
    pub fn map_color(&self) -> BaseColor {
        self.facts().map_or(BaseColor::STONE, |facts| facts.map_color(&self.with_defaults()))
    }
}

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(',').filter_map(|pair| pair.split_once('=')).map(|(k, v)| (k.trim(), v.trim()))
}

impl fmt::Display for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_does_not_matter() {
        let state = BlockState::parse("oak_slab[ waterlogged=true, type=top ]");
        assert_eq!(state.as_str(), "minecraft:oak_slab[type=top,waterlogged=true]");
        assert_eq!((state.short_name(), state.property("type")), ("oak_slab", Some("top")));
        assert_eq!(BlockState::parse("mod:é").properties().count(), 0);
    }

    #[test]
    fn defaults_fill_only_the_gaps() {
        let state = BlockState::parse("oak_slab[type=top]").with_defaults();
        assert_eq!(state.as_str(), "minecraft:oak_slab[type=top,waterlogged=false]");
    }

    #[test]
    fn water_is_held_by_name_or_by_property() {
        let states =
            ["water", "kelp", "oak_slab[waterlogged=true]", "oak_slab", "lava", "mod:kelp"];
        let held = states.map(|text| BlockState::parse(text).holds_water());
        assert_eq!(held, [true, true, true, false, false, false]);
    }

    #[test]
    fn the_map_colour_follows_the_state() {
        let color = |text| BlockState::parse(text).map_color().0;
        let states = ["oak_log", "oak_log[axis=z]", "glass", "mod:oak_log"];
        assert_eq!(states.map(color), [13, 34, 0, 11]);
    }
}
