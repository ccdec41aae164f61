//! Brings a block state from the version that saved it up to today's names and properties.

use std::sync::LazyLock;

use crate::block::BlockState;
use crate::table;
use crate::version::GameVersion;

const WALL_HEIGHTS: GameVersion = GameVersion(2503);
const FILLED_CAULDRONS: GameVersion = GameVersion(2679);
const CREAKING_HEART_STATES: GameVersion = GameVersion(4294);

static RENAMED: LazyLock<Vec<(&str, GameVersion, &str)>> = LazyLock::new(|| {
    table::rows(include_str!("../../palettes/renamed_blocks.tsv"))
        .map(|[old, until, new]| (old, GameVersion(until.parse().expect("a data version")), new))
        .collect()
});

pub(crate) fn state<'a>(
    name: &'a str,
    mut properties: Vec<(&'a str, &'a str)>,
    version: GameVersion,
) -> BlockState {
    let mut name = name.strip_prefix("minecraft:").unwrap_or(name);
    if let Some((_, _, new)) =
        RENAMED.iter().find(|&&(old, until, _)| version < until && old == name)
    {
        name = new;
    }
    if version < WALL_HEIGHTS && name.ends_with("_wall") {
        for (key, value) in &mut properties {
            if matches!(*key, "north" | "south" | "west" | "east") {
                *value = if matches!(*value, "true" | "low") { "low" } else { "none" };
            }
        }
    } else if version < FILLED_CAULDRONS && name == "cauldron" {
        properties.retain(|&pair| pair != ("level", "0"));
        if !properties.is_empty() {
            name = "water_cauldron";
        }
    } else if version < CREAKING_HEART_STATES && name == "creaking_heart" {
        for pair in properties.iter_mut().filter(|(key, _)| *key == "active") {
            *pair = ("creaking_heart_state", if pair.1 == "true" { "awake" } else { "uprooted" });
        }
    }
    BlockState::new(name, properties)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn upgraded(text: &str, release: &str) -> String {
        let old = BlockState::parse(text);
        let new = state(old.name(), old.properties().collect(), release.parse().unwrap());
        new.as_str().replace("minecraft:", "")
    }

    #[test]
    fn a_reused_name_is_judged_by_version() {
        assert_eq!(upgraded("stone_slab[type=top]", "1.13.2"), "smooth_stone_slab[type=top]");
        assert_eq!(upgraded("stone_slab[type=top]", "1.14"), "stone_slab[type=top]");
    }

    #[test]
    fn changed_properties_follow() {
        assert_eq!(
            upgraded("brick_wall[east=true,up=true]", "1.15"),
            "brick_wall[east=low,up=true]"
        );
        assert_eq!(upgraded("cauldron[level=2]", "1.16.5"), "water_cauldron[level=2]");
        assert_eq!(upgraded("cauldron[level=0]", "1.16.5"), "cauldron");
        assert_eq!(
            upgraded("creaking_heart[active=true]", "1.21.4"),
            "creaking_heart[creaking_heart_state=awake]"
        );
    }
}
