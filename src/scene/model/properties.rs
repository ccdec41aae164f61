//! What the game's code, and no pack, says about a block: its light, fluid, scatter and family.

use std::sync::{LazyLock, OnceLock};

use glam::Vec2;

use crate::block::BlockState;
use crate::table;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FluidKind {
    Water,
    Lava,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fluid {
    pub kind: FluidKind,
    /// In blocks, unless more of it lies above.
    pub height: f32,
}

/// Blocks that are told by their names, so that mods' blocks fall in too. See `palettes/block_families.tsv`.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Family {
    Foliage,
    Pane,
    Glass,
    OnlyFluid,
    Watery,
    Leafy,
}

impl Family {
    pub fn has(self, name: &str) -> bool {
        static PATTERNS: LazyLock<Vec<(Family, &str)>> = LazyLock::new(|| {
            let rows = table::rows(include_str!("../../../palettes/block_families.tsv"));
            rows.map(|[family, pattern]| (family.parse().expect("a family"), pattern)).collect()
        });
        PATTERNS.iter().any(|&(family, pattern)| family == self && name_fits(name, pattern))
    }
}

/// A `*` at either end of the pattern is any text.
pub(in crate::scene) fn name_fits(name: &str, pattern: &str) -> bool {
    match pattern.strip_prefix('*') {
        None => pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start)),
        Some(end) => end.strip_suffix('*').map_or(name.ends_with(end), |part| name.contains(part)),
    }
}

pub(super) fn fluid(state: &BlockState) -> Option<Fluid> {
    let (kind, level) = match state.short_name() {
        "water" => (FluidKind::Water, number(state, "level")),
        "lava" => (FluidKind::Lava, number(state, "level")),
        _ if state.holds_water() => (FluidKind::Water, 0),
        _ => return None,
    };
    // Levels from 8 up are falling, and as high as a source.
    let ninths = if level < 8 { 8 - level } else { 8 };
    Some(Fluid { kind, height: ninths as f32 / 9.0 })
}

pub(super) fn is_only_fluid(state: &BlockState) -> bool {
    Family::OnlyFluid.has(state.short_name())
}

/// The light level that it gives.
pub(super) fn emission(state: &BlockState) -> u8 {
    static LIGHT: Table<3> = Table::new(include_str!("../../../palettes/light.tsv"));
    let holds =
        |(key, values): (&str, &str)| values.split('|').any(|it| state.property(key) == Some(it));
    let row = LIGHT.rows_of(state).find(|[.., when]| when.split_once('=').is_none_or(holds));
    let Some([_, level, _]) = row else { return 0 };
    let whole = |text: &str| text.parse::<i32>().unwrap_or(0);
    let level = level.split_once('*').map_or(whole(level), |(factor, rest)| {
        let (key, addend) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
        whole(factor) * number(state, key) + whole(addend)
    });
    level.clamp(0, 15) as u8
}

/// How far, in blocks, it may be drawn to the side and below its place.
pub(super) fn scatter(state: &BlockState) -> Vec2 {
    static SCATTER: Table<3> = Table::new(include_str!("../../../palettes/scatter.tsv"));
    let row = SCATTER.row_of(state);
    let blocks = |sixteenths: &str| sixteenths.parse().unwrap_or(0.0) / 16.0;
    row.map_or(Vec2::ZERO, |[_, sideways, downward]| Vec2::new(blocks(sideways), blocks(downward)))
}

pub(super) fn number(state: &BlockState, key: &str) -> i32 {
    state.property(key).and_then(|text| text.parse::<u8>().ok()).map_or(0, i32::from)
}

/// An embedded table whose rows are sorted by block.
pub(super) struct Table<const N: usize> {
    text: &'static str,
    rows: OnceLock<Vec<[&'static str; N]>>,
}

impl<const N: usize> Table<N> {
    pub const fn new(text: &'static str) -> Self {
        Self { text, rows: OnceLock::new() }
    }

    pub fn row_of(&self, state: &BlockState) -> Option<[&'static str; N]> {
        self.rows_of(state).next()
    }

    fn rows_of(&self, state: &BlockState) -> impl Iterator<Item = [&'static str; N]> {
        let (rows, name) =
            (self.rows.get_or_init(|| table::rows(self.text).collect()), state.short_name());
        rows[rows.partition_point(|row| row[0] < name)..]
            .iter()
            .copied()
            .take_while(move |row| row[0] == name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(text: &str) -> BlockState {
        BlockState::parse(text).with_defaults()
    }

    #[test]
    fn light_follows_the_state() {
        let states =
            ["torch", "furnace", "furnace[lit=true]", "sea_pickle[pickles=3]", "respawn_anchor"];
        assert_eq!(states.map(|text| emission(&state(text))), [14, 0, 13, 12, 0]);
        let spawner = |it| emission(&state(&format!("trial_spawner[trial_spawner_state={it}]")));
        assert_eq!(["cooldown", "waiting_for_players", "ejecting_reward"].map(spawner), [0, 4, 8]);
        assert_eq!(["vault", "vault[vault_state=active]"].map(|it| emission(&state(it))), [6, 12]);
    }

    #[test]
    fn fluids_stand_in_ninths() {
        let ninths = |text| fluid(&state(text)).map(|fluid| (fluid.height * 9.0).round() as u8);
        let states = ["water", "lava[level=6]", "water[level=9]", "kelp", "oak_slab"];
        assert_eq!(states.map(ninths), [Some(8), Some(2), Some(8), Some(8), None]);
    }

    #[test]
    fn the_tables_are_sorted_and_name_only_blocks_that_exist() {
        let tables = [
            include_str!("../../../palettes/light.tsv"),
            include_str!("../../../palettes/scatter.tsv"),
            include_str!("../../../palettes/tints.tsv"),
        ];
        assert!(tables.into_iter().all(|text| table::rows::<1>(text).is_sorted()));
        for [name] in tables.into_iter().flat_map(table::rows) {
            assert!(state(name).facts().is_some(), "{name}");
        }
    }
}
