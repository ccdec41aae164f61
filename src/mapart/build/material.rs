//! One kind of block, as a builder names it and as it behaves in a build.

use crate::block::{BlockState, Facts};
use crate::map_color::BaseColor;
use crate::mapart::paint::Surface;
use crate::table;
use crate::version::GameVersion;

/// A block that a picture can be built from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Material {
    pub(super) state: BlockState,
    pub(super) color: BaseColor,
    pub(super) needs_support: bool,
    /// How it may spoil the picture by itself, as in "melts near lights".
    pub(super) change: Option<&'static str>,
}

/// Finds one of the game's blocks from its id or from words: `minecraft:red_wool`, `Red Wool` and
/// `Block of Iron` all do.
pub(crate) fn block_named(text: &str) -> Result<BlockState, String> {
    let lower = text.trim().to_lowercase();
    let (name, properties) = lower.split_at(lower.find('[').unwrap_or(lower.len()));
    let name = name.strip_prefix("minecraft:").unwrap_or(name);
    let words: Vec<&str> =
        name.split([' ', '\u{a0}', '-', '_']).filter(|w| !w.is_empty()).collect();
    let id = words.join("_").replace("grey", "gray").replace("lapis_lazuli", "lapis");
    let id = id.strip_prefix("block_of_").map_or(id.clone(), |stuff| format!("{stuff}_block"));
    if Facts::of(&id).is_none() {
        return Err(unknown(text.trim(), &id));
    }
    let state = BlockState::parse(&format!("{id}{properties}"));
    let defaults = BlockState::parse(&id).with_defaults();
    let is_plain = |value: &str| value.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_foreign =
        |&(key, value): &(&str, &str)| defaults.property(key).is_none() || !is_plain(value);
    if let Some((key, value)) = state.properties().find(is_foreign) {
        return Err(format!("{id} has no state `{key}={value}`"));
    }
    Ok(state)
}

fn unknown(text: &str, id: &str) -> String {
    if id.is_empty() {
        return "a block's name is missing".into();
    }
    let shown: String = text.chars().take(60).flat_map(char::escape_debug).collect();
    let id: String = id.chars().take(60).collect();
    let scored =
        Facts::all().iter().map(|facts| (strsim::osa_distance(&id, facts.name), facts.name));
    match scored.min() {
        Some((edits, near)) if 5 * edits < 2 * id.len().max(near.len()) => {
            format!("`{shown}` is not a block; did you mean {near}?")
        }
        _ => format!("`{shown}` is not one of the game's blocks; give an id such as red_wool"),
    }
}

impl Material {
    /// Leaves are made persistent, as they are when a player places them.
    pub fn new(state: &BlockState) -> Result<Self, String> {
        let name = state.short_name();
        let lasting = name.ends_with("_leaves").then_some(("persistent", "true"));
        let state = BlockState::new(name, lasting.into_iter().chain(state.properties()));
        let habit = table::rows(include_str!("../../../palettes/block_habits.tsv"))
            .find(|[pattern, _, _]| matches(pattern, name));
        let is_plant = habit.is_none() && state.facts().is_some_and(|facts| facts.passes_rays);
        let [_, support, change] = habit.unwrap_or_default();
        let color = Surface::of(&state).color;
        match color {
            BaseColor::NONE => Err(format!("{name} does not show on a map")),
            BaseColor::WATER => Err(format!("{name} shows as water; add --water for that colour")),
            _ if support == "never" || is_plant && name != "cobweb" => {
                Err(format!("{name} cannot stand alone in a picture"))
            }
            _ => {
                let change = Some(change).filter(|change| !change.is_empty());
                Ok(Self { state, color, needs_support: support == "yes", change })
            }
        }
    }

    pub(super) fn name(&self) -> &str {
        self.state.short_name()
    }

    pub(super) fn since(&self) -> GameVersion {
        self.state.facts().map_or(GameVersion::V1_13, Facts::since)
    }

    pub(super) fn exists_in(&self, version: GameVersion) -> bool {
        self.since() <= version && self.color.exists_in(version)
    }
}

/// Whether `name` fits a pattern in which `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == name,
        Some((start, rest)) => name
            .strip_prefix(start)
            .is_some_and(|tail| (0..=tail.len()).any(|at| matches(rest, &tail[at..]))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn material(text: &str) -> Result<Material, String> {
        Material::new(&block_named(text)?)
    }

    #[test]
    fn blocks_are_found_as_people_write_them() {
        for (text, id) in [
            (" Light Grey  Wool", "light_gray_wool"),
            ("MINECRAFT:Red-Wool", "red_wool"),
            ("Block of Lapis Lazuli", "lapis_block"),
            ("oak_log[axis=x]", "oak_log[axis=x]"),
            ("oak leaves", "oak_leaves[persistent=true]"),
        ] {
            assert_eq!(material(text).unwrap().state, BlockState::parse(id));
        }
    }

    #[test]
    fn what_cannot_be_used_is_explained() {
        for (text, reason) in [
            ("red_wol", "did you mean red_wool?"),
            ("create:zinc", "not one of the game's blocks"),
            ("stone[axis=x]", "no state `axis=x`"),
            ("glass", "does not show"),
            ("kelp", "--water"),
            ("poppy", "cannot stand"),
            ("soul_fire", "cannot stand"),
        ] {
            assert!(material(text).unwrap_err().contains(reason), "{text}");
        }
    }

    #[test]
    fn habits_come_from_the_first_matching_row() {
        let habits = |text| material(text).map(|m| (m.needs_support, m.change.is_some())).unwrap();
        assert_eq!(habits("red_carpet"), (true, false));
        assert_eq!(habits("cut_copper"), (false, true));
        assert_eq!(habits("waxed_cut_copper"), (false, false));
    }
}
