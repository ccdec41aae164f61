//! A dimension's blocks, reduced to what matters for a view.

use std::collections::HashMap;
use std::sync::LazyLock;

use glob::Pattern;
use parking_lot::RwLock;

use crate::block::BlockState;
use crate::context::Context;
use crate::map_color::BaseColor;
use crate::table;
use crate::world::{Chunk, Paletted, Terrain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Matter {
    Air,
    /// Small enough to see past.
    Plant,
    /// Placed by someone, and small enough to see past.
    Ornament,
    Water,
    Lava,
    Tree,
    Ground,
    Bedrock,
    /// A mod's, which may be of its terrain.
    Unknown,
    /// Built, and filling about half of its cell or less.
    Slender,
    /// What terrain does not make.
    Built,
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub matter: Matter,
    pub color: BaseColor,
}

pub(crate) struct Land<'a> {
    pub(super) terrain: Terrain,
    pub(super) cx: &'a Context,
    /// By a block's name, as matching patterns is slow.
    matters: RwLock<HashMap<String, Matter>>,
}

static RULES: LazyLock<Vec<(Pattern, Matter)>> = LazyLock::new(|| {
    let mut rules = Vec::new();
    for [matter, patterns] in table::rows(include_str!("../../palettes/scenery.tsv")) {
        let matter = matter.parse().expect("scenery.tsv holds kinds of matter");
        let compile = |text| Pattern::new(text).expect("scenery.tsv holds patterns");
        rules.extend(patterns.split(' ').map(|text| (compile(text), matter)));
    }
    rules
});

impl Matter {
    fn of(state: &BlockState) -> Self {
        let name = state.name().rsplit(':').next().unwrap_or("");
        match (RULES.iter().find(|(pattern, _)| pattern.matches(name)), state.facts()) {
            (Some(&(_, matter)), _) => matter,
            (None, Some(facts)) if facts.passes_rays => Self::Ornament,
            (None, Some(_)) => Self::Built,
            (None, None) => Self::Unknown,
        }
    }

    /// Whether the eye sees past it, and a camera may stand in it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Air | Self::Plant | Self::Ornament)
    }

    /// How surely somebody, or a structure, put it there.
    pub fn craft(self) -> f32 {
        match self {
            Self::Built | Self::Slender | Self::Ornament => 1.0,
            Self::Unknown => 0.15,
            _ => 0.0,
        }
    }
}

impl<'a> Land<'a> {
    pub fn new(terrain: Terrain, cx: &'a Context) -> Self {
        Self { terrain, cx, matters: RwLock::default() }
    }

    /// `None` if it is all air.
    pub(super) fn section(&self, chunk: &Chunk, section_y: i32) -> Option<Paletted<Cell>> {
        let Paletted { palette, indices } = self.terrain.sound_blocks(chunk, section_y, self.cx)?;
        let cell = |state| Cell { matter: self.matter(state), color: state.map_color() };
        let palette: Vec<_> = palette.iter().map(cell).collect();
        palette
            .iter()
            .any(|cell| cell.matter != Matter::Air)
            .then_some(Paletted { palette, indices })
    }

    fn matter(&self, state: &BlockState) -> Matter {
        if let Some(&matter) = self.matters.read().get(state.name()) {
            return matter;
        }
        let matter = Matter::of(state);
        self.matters.write().insert(state.name().to_owned(), matter);
        matter
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_terrain_makes_is_told_from_what_people_place() {
        for (matter, blocks) in [
            (
                Matter::Ground,
                "stone sandstone grass_block deepslate_iron_ore red_terracotta packed_ice a:limestone",
            ),
            (
                Matter::Built,
                "cobblestone stone_bricks oak_planks glass lime_terracotta dirt_path stripped_oak_log",
            ),
            (Matter::Ornament, "wall_torch soul_torch wheat potted_poppy rail"),
            (Matter::Slender, "oak_slab cobblestone_wall player_head"),
            (Matter::Tree, "oak_log crimson_stem a:canopy_leaves"),
            (Matter::Plant, "short_grass snow torchflower vine"),
            (Matter::Unknown, "a:gadget"),
        ] {
            for block in blocks.split(' ') {
                assert_eq!(Matter::of(&BlockState::parse(block)), matter, "{block}");
            }
        }
    }
}
