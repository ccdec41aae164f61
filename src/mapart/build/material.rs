//! One kind of block, as a builder names it and as it behaves in a build.

use std::sync::LazyLock;

use glob::Pattern;

use crate::block::{BlockState, Facts};
use crate::map_color::BaseColor;
use crate::mapart::survey::MapBlock;
use crate::message::{Message, message};
use crate::setting::Setting;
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

/// A row of `palettes/block_habits.tsv`.
struct Habit {
    blocks: Pattern,
    support: &'static str,
    change: &'static str,
}

static HABITS: LazyLock<Vec<Habit>> = LazyLock::new(|| {
    table::rows(include_str!("../../../palettes/block_habits.tsv"))
        .map(|[blocks, support, change]| Habit {
            blocks: Pattern::new(blocks).expect("block_habits.tsv holds patterns"),
            support,
            change,
        })
        .collect()
});

impl Material {
    /// Leaves are made persistent, as they are when a player places them.
    pub fn new(state: &BlockState) -> Result<Self, Message> {
        let name = state.short_name();
        let lasting = name.ends_with("_leaves").then_some(("persistent", "true"));
        let state = BlockState::new(name, lasting.into_iter().chain(state.properties()));
        let habit = HABITS.iter().find(|habit| habit.blocks.matches(name));
        let is_plant = habit.is_none() && state.facts().is_some_and(|facts| facts.passes_rays);
        let support = habit.map_or("", |habit| habit.support);
        let color = MapBlock::of(&state).color;
        match color {
            BaseColor::NONE => Err(format!("{name} does not show on a map").into()),
            BaseColor::WATER => {
                Err(message![name, " shows as water; add ", Setting::Water, " for that colour"])
            }
            _ if support == "never" || is_plant => {
                Err(format!("{name} cannot stand alone in a picture").into())
            }
            _ => {
                let change = habit.map(|habit| habit.change).filter(|change| !change.is_empty());
                Ok(Self { state, color, needs_support: support == "yes", change })
            }
        }
    }

    /// Whether other blocks can rest on it for good.
    pub(super) fn is_firm(&self) -> bool {
        !self.needs_support && self.change.is_none() && self.color != BaseColor::WATER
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mapart::build::block_named;

    fn material(text: &str) -> Result<Material, String> {
        Material::new(&block_named(text)?).map_err(|problem| problem.to_string())
    }

    #[test]
    fn leaves_are_made_to_last() {
        let lasting = BlockState::parse("oak_leaves[persistent=true]");
        assert_eq!(material("oak leaves").unwrap().state, lasting);
    }

    #[test]
    fn what_cannot_be_used_is_explained() {
        for (text, reason) in [
            ("glass", "does not show"),
            ("kelp", "`water`"),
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
