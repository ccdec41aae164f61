//! What the game paints on a map at scale 0, from the blocks beneath it.

use std::cmp::Ordering;
use std::sync::LazyLock;

use glob::Pattern;

use crate::block::BlockState;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::{BaseColor, MapImage, Shade};
use crate::table;

/// What matters about a block to a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MapBlock {
    /// [`BaseColor::NONE`] if the map looks through it.
    pub color: BaseColor,
    holds_fluid: bool,
}

impl MapBlock {
    pub fn of(state: &BlockState) -> Self {
        let is_wet = state.holds_water();
        let own = state.map_color();
        let shows_water = is_wet && own != BaseColor::NONE && !has_solid_top(state);
        let color = if shows_water { BaseColor::WATER } else { own };
        Self { color, holds_fluid: is_wet || state.short_name() == "lava" }
    }
}

/// Each row's blocks, and its conditions.
static SOLID_TOPS: LazyLock<Vec<(Pattern, &str)>> = LazyLock::new(|| {
    table::rows(include_str!("../../palettes/solid_tops.tsv"))
        .map(|[blocks, conditions]| {
            (Pattern::new(blocks).expect("solid_tops.tsv holds patterns"), conditions)
        })
        .collect()
});

fn has_solid_top(state: &BlockState) -> bool {
    let holds = |condition: &str| {
        let (key, value) = condition.split_once('=').expect("solid_tops.tsv holds conditions");
        match key.strip_suffix('!') {
            Some(key) => state.property(key) != Some(value),
            None => state.property(key) == Some(value),
        }
    };
    SOLID_TOPS.iter().any(|(blocks, conditions)| {
        conditions.split_whitespace().all(holds) && blocks.matches(state.short_name())
    })
}

/// What a map finds in one column, as it is shown blocks from the top down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColumnScan {
    color: BaseColor,
    height: i32,
    /// How many blocks of fluid lie from `height` downward without a break.
    depth: u8,
}

/// From here on, water gets no darker.
const DEEPEST: u8 = 10;

impl ColumnScan {
    /// A column with nothing to show, which lies lower than any that has.
    pub const EMPTY: Self = Self { color: BaseColor::NONE, height: i32::MIN, depth: 0 };

    /// A column of nothing but air, which the game paints as bedrock.
    pub const VOID: Self = Self { color: BaseColor::STONE, ..Self::EMPTY };

    /// A column without a block to show counts as lying on the world's floor.
    pub fn on_floor(self, floor_y: i32) -> Self {
        Self { height: self.height.max(floor_y), ..self }
    }

    /// Takes in the next block down; air may be left out. Returns whether lower ones can matter.
    pub fn add(&mut self, y: i32, map_block: MapBlock) -> bool {
        if self.color == BaseColor::NONE {
            if map_block.color == BaseColor::NONE {
                return true;
            }
            self.color = map_block.color;
            self.height = y;
        }
        let is_deeper = self.color == BaseColor::WATER
            && map_block.holds_fluid
            && y == self.height - i32::from(self.depth)
            && self.depth < DEEPEST;
        self.depth += u8::from(is_deeper);
        is_deeper
    }

    /// The height of the block that shows, if any does.
    pub fn height(self) -> Option<i32> {
        (self.color != BaseColor::NONE).then_some(self.height)
    }

    fn pixel(self, north: Self, is_odd: bool) -> u8 {
        let shade = match self.color {
            BaseColor::NONE => return 0,
            // Between the plain depths, the game draws a chequerboard.
            BaseColor::WATER => match (self.depth, is_odd) {
                (..=2, _) | (3..=4, false) => Shade::Bright,
                (3..=6, _) | (7..=9, false) => Shade::Normal,
                _ => Shade::Dark,
            },
            _ => match self.height.cmp(&north.height) {
                Ordering::Less => Shade::Dark,
                Ordering::Equal => Shade::Normal,
                Ordering::Greater => Shade::Bright,
            },
        };
        self.color.shaded(shade)
    }
}

/// The map of `scans`, which run row by row from the north-west. The first row only shades the
/// second, and is not drawn.
pub(crate) fn paint(scans: &[ColumnScan], width: u32, cx: &Context) -> Result<MapImage> {
    let rows = || scans.chunks(width as usize);
    let mut pixels = Vec::with_capacity(scans.len() - width as usize);
    for (y, (row_to_north, row)) in rows().zip(rows().skip(1)).enumerate() {
        cx.check_cancelled()?;
        let columns = row_to_north.iter().zip(row).enumerate();
        pixels.extend(columns.map(|(x, (&north, scan))| scan.pixel(north, (x + y) % 2 == 1)));
    }
    Ok(MapImage { width, height: rows().len() as u32 - 1, pixels })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Blocks from the top down, of which the first lies at `top`.
    fn scan(top: i32, blocks: &[&str]) -> ColumnScan {
        let mut scan = ColumnScan::EMPTY;
        for (below, block) in (0..).zip(blocks) {
            scan.add(top - below, MapBlock::of(&BlockState::parse(block)));
        }
        scan
    }

    #[test]
    fn land_is_shaded_against_the_north_and_glass_is_ignored() {
        let column = [
            scan(5, &["dirt"]),
            scan(9, &["stone"]),
            scan(10, &["glass", "stone"]),
            scan(0, &["stone"]),
            scan(0, &["glass"]),
            scan(0, &["stone"]),
        ];
        assert_eq!(paint(&column, 1, &Context::new()).unwrap().pixels, [46, 45, 44, 0, 46]);
    }

    #[test]
    fn water_is_shaded_by_depth_as_the_game_reckons_it() {
        for depth in 1..13 {
            let mut blocks = vec!["water"; depth];
            blocks.extend(["stone", "water"]);
            for parity in [0, 1] {
                let darkness = depth as f64 * 0.1 + f64::from(parity) * 0.2;
                let shade = 2 - u8::from(darkness >= 0.5) - u8::from(darkness > 0.9);
                assert_eq!(scan(60, &blocks).pixel(ColumnScan::EMPTY, parity == 1), 48 + shade);
            }
        }
    }

    #[test]
    fn a_waterlogged_block_shows_water_unless_its_top_is_solid() {
        let color = |text| MapBlock::of(&BlockState::parse(text)).color.0;
        let blocks = [
            "oak_leaves[waterlogged=true]",
            "oak_slab[waterlogged=true]",
            "oak_slab[type=top,waterlogged=true]",
            "glass_pane[waterlogged=true]",
            "oak_trapdoor[half=top,waterlogged=true]",
            "oak_trapdoor[half=top,open=true,waterlogged=true]",
            "mangrove_roots[waterlogged=true]",
        ];
        assert_eq!(blocks.map(color), [12, 12, 13, 0, 13, 12, 34]);
    }
}
