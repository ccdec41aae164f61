//! The block tag of what a player looks past when hanging a picture.

use std::sync::LazyLock;

use glob::Pattern;
use serde_json::{Value, json};

use super::DataPack;
use crate::block::{BlockState, Facts};
use crate::table;
use crate::version::GameVersion;

/// 1.16.2, from which a tag may name blocks that the game does not have.
const OPTIONAL_ENTRIES: GameVersion = GameVersion(2578);

static BLOCKS: LazyLock<Vec<&'static Facts>> = LazyLock::new(blocks);

/// As commands name it.
pub(super) fn tag(pack: &DataPack) -> String {
    format!("#{}:see_through", pack.namespace)
}

/// One unknown id makes the game drop the tag, and every function that uses it. So where it can, the
/// tag has the ids of all versions and requires none, which also lets it outlive an upgrade.
pub(super) fn add(pack: &mut DataPack) {
    let version = pack.version;
    let blocks = &*BLOCKS;
    let current = blocks.iter().map(|facts| (facts.name, facts.since() <= version));
    let former = table::rows(include_str!("../../palettes/renamed_blocks.tsv"))
        .filter(|[_, _, new]| blocks.iter().any(|facts| facts.name == *new))
        .map(|[old, until, _]| {
            (old, version < GameVersion(until.parse().expect("renamed_blocks.tsv holds numbers")))
        });
    let entry = |(name, exists): (&str, bool)| -> Option<Value> {
        let id = format!("minecraft:{name}");
        if version >= OPTIONAL_ENTRIES {
            Some(json!({"id": id, "required": false}))
        } else {
            exists.then(|| id.into())
        }
    };
    pack.block_tag("see_through", current.chain(former).filter_map(entry).collect());
}

pub(crate) fn is_see_through(state: &BlockState) -> bool {
    BLOCKS.iter().any(|facts| facts.name == state.short_name())
}

fn blocks() -> Vec<&'static Facts> {
    let rules: Vec<(Pattern, bool)> = table::rows(include_str!("../../palettes/see_through.tsv"))
        .flat_map(|[passes, patterns]| {
            let compile = |text| Pattern::new(text).expect("see_through.tsv holds patterns");
            patterns.split(' ').map(move |text| (compile(text), passes == "yes"))
        })
        .collect();
    let passes = |facts: &&Facts| {
        let rule = rules.iter().find(|(pattern, _)| pattern.matches(facts.name));
        rule.is_some_and(|&(_, passes)| passes)
    };
    Facts::all().iter().filter(passes).collect()
}
