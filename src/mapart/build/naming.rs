//! Finds a block from what a builder calls it, and checks its properties.

use std::sync::LazyLock;

use glob::Pattern;

use crate::block::{BlockState, Facts};
use crate::{spelling, table};

/// How much of a user's text a message repeats, which is more than the longest id.
const SHOWN_CHARS: usize = 60;

/// A row of `palettes/block_properties.tsv`.
struct Domain {
    properties: Vec<&'static str>,
    blocks: Vec<Pattern>,
    /// Words, or a range such as `1..8`.
    values: &'static str,
}

static DOMAINS: LazyLock<Vec<Domain>> = LazyLock::new(|| {
    let compile = |text| Pattern::new(text).expect("block_properties.tsv holds patterns");
    table::rows(include_str!("../../../palettes/block_properties.tsv"))
        .map(|[properties, blocks, values]| Domain {
            properties: properties.split(' ').collect(),
            blocks: blocks.split(' ').map(compile).collect(),
            values,
        })
        .collect()
});

/// Finds one of the game's blocks from its id or from words: `minecraft:red_wool`, `Red Wool` and
/// `Block of Iron` all do. Properties may follow in brackets.
pub(crate) fn block_named(text: &str) -> Result<BlockState, String> {
    let id = id_of(text);
    if Facts::of(&id).is_none() {
        return Err(unknown(text, &id));
    }
    let Some((_, rest)) = text.trim().split_once('[') else { return Ok(BlockState::new(&id, [])) };
    let malformed =
        || format!("{} is not a block state; write it like oak_log[axis=x]", shown(text));
    let listed = rest.strip_suffix(']').ok_or_else(malformed)?.to_lowercase();
    let mut properties = Vec::new();
    for pair in listed.split(',').filter(|pair| !pair.trim().is_empty()) {
        let (key, value) = pair.split_once('=').ok_or_else(malformed)?;
        let (key, value) = (key.trim(), value.trim());
        check_property(&id, key, value)?;
        if properties.iter().any(|&(earlier, _)| earlier == key) {
            return Err(format!("{id} is given `{key}` twice; keep one"));
        }
        properties.push((key, value));
    }
    Ok(BlockState::new(&id, properties))
}

/// Whether the text names a block, whatever its properties.
pub(super) fn is_block(text: &str) -> bool {
    Facts::of(&id_of(text)).is_some()
}

/// Whether the text may say where things are kept, even if it names a block.
pub(super) fn is_container(text: &str) -> bool {
    let id = id_of(text);
    ["chest", "barrel", "hopper", "shulker", "shulker_box"].iter().any(|end| id.ends_with(end))
}

/// The start of a user's text, quoted for a message.
pub(super) fn shown(text: &str) -> String {
    let start = text.trim().chars().take(SHOWN_CHARS);
    let printable: String = start.map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{printable}`")
}

fn id_of(text: &str) -> String {
    let name = text.split('[').next().unwrap_or(text).trim().to_lowercase();
    let name = name.strip_prefix("minecraft:").unwrap_or(&name);
    let words: Vec<&str> =
        name.split([' ', '\u{a0}', '-', '_']).filter(|word| !word.is_empty()).collect();
    let id = words.join("_").replace("grey", "gray").replace("lapis_lazuli", "lapis");
    match id.strip_prefix("block_of_") {
        Some(stuff) => format!("{stuff}_block"),
        None => id,
    }
}

fn check_property(id: &str, key: &str, value: &str) -> Result<(), String> {
    let defaults = BlockState::new(id, []).with_defaults();
    let remedy = if defaults.property(key).is_none() {
        let keys: Vec<&str> = defaults.properties().map(|(key, _)| key).collect();
        if keys.is_empty() {
            "it has no properties".to_owned()
        } else {
            format!("its properties are {}", keys.join(", "))
        }
    } else {
        let values = values_of(id, key);
        if values.iter().any(|known| known == value) {
            return Ok(());
        }
        format!("{key} may be {}", values.join(", "))
    };
    Err(format!("{id} has no state {}; {remedy}", shown(&format!("{key}={value}"))))
}

fn values_of(id: &str, key: &str) -> Vec<String> {
    let applies = |domain: &&Domain| {
        domain.properties.contains(&key) && domain.blocks.iter().any(|blocks| blocks.matches(id))
    };
    let values = DOMAINS.iter().find(applies).map_or("true false", |domain| domain.values);
    let number = |text: &str| text.parse::<u8>().expect("block_properties.tsv holds ranges");
    match values.split_once("..") {
        Some((low, high)) => (number(low)..=number(high)).map(|value| value.to_string()).collect(),
        None => values.split(' ').map(str::to_owned).collect(),
    }
}

fn unknown(text: &str, id: &str) -> String {
    if text.trim().is_empty() {
        return "a block's name is missing".into();
    }
    match spelling::nearest(id, Facts::all().iter().map(|facts| facts.name)) {
        Some(name) => format!("{} is not a block; did you mean {name}?", shown(text)),
        None => {
            format!("{} is not one of the game's blocks; give an id such as red_wool", shown(text))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_are_found_as_people_write_them() {
        for (text, id) in [
            (" Light Grey  Wool", "light_gray_wool"),
            ("MINECRAFT:Red-Wool", "red_wool"),
            ("Block of Lapis Lazuli", "lapis_block"),
            ("Oak Log [ Axis = X ]", "oak_log[axis=x]"),
            ("snow[layers=8]", "snow[layers=8]"),
            ("barrel[open=true,facing=up]", "barrel[facing=up,open=true]"),
            ("stone[]", "stone"),
        ] {
            assert_eq!(block_named(text), Ok(BlockState::parse(id)));
        }
    }

    #[test]
    fn what_the_game_would_not_take_is_explained() {
        for (text, reason) in [
            ("red_wol", "did you mean red_wool?"),
            ("create:zinc", "not one of the game's blocks"),
            ("stone[axis=x]", "no state `axis=x`; it has no properties"),
            ("oak_log[axes=x]", "its properties are axis"),
            ("oak_log[axis=q]", "axis may be x, y, z"),
            ("oak_log[axis=]", "axis may be"),
            ("furnace[facing=up]", "facing may be north, south, west, east"),
            ("oak_slab[type=left]", "top, bottom, double"),
            ("oak_slab[waterlogged=yes]", "true, false"),
            ("snow[layers=9]", "1, 2, 3"),
            ("snow[layers=01]", "1, 2, 3"),
            ("oak_log[axis=x,axis=y]", "twice"),
            ("oak_log[x]", "not a block state"),
            ("oak_log[axis=x", "not a block state"),
            ("oak_log[axis=x]y", "not a block state"),
        ] {
            let error = block_named(text).unwrap_err();
            assert!(error.contains(reason), "{text}: {error}");
        }
    }

    #[test]
    fn every_block_s_default_state_is_valid() {
        for facts in Facts::all() {
            let state = BlockState::parse(facts.name).with_defaults();
            assert_eq!(block_named(state.as_str()), Ok(state));
        }
    }
}
