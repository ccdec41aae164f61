//! What the game paints on a map at scale 0, from the blocks beneath it.

use std::cmp::Ordering;

use crate::block::BlockState;
use crate::map_color::{BaseColor, MapImage, Shade};

/// What matters about a block to a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Surface {
    /// [`BaseColor::NONE`] if the map looks through it.
    pub color: BaseColor,
    holds_fluid: bool,
}

impl Surface {
    pub fn of(state: &BlockState) -> Self {
        let name = state.short_name();
        let is_wet = state.property("waterlogged") == Some("true")
            || matches!(
                name,
                "water" | "bubble_column" | "kelp" | "kelp_plant" | "seagrass" | "tall_seagrass"
            );
        let own = state.map_color();
        let shows_water = is_wet && own != BaseColor::NONE && !has_solid_top(state);
        let color = if shows_water { BaseColor::WATER } else { own };
        Self { color, holds_fluid: is_wet || name == "lava" }
    }
}

/// Of the blocks that can be waterlogged, those whose top is a full, sturdy face.
fn has_solid_top(state: &BlockState) -> bool {
    let name = state.short_name();
    let is_upper = matches!(state.property("type"), Some("top" | "double"))
        || state.property("half") == Some("top") && state.property("open") != Some("true");
    is_upper || name.ends_with("copper_grate") || matches!(name, "mangrove_roots" | "scaffolding")
}

/// What a map finds in one column, as it is shown blocks from the top down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sounding {
    color: BaseColor,
    height: i32,
    /// How many blocks of fluid lie from `height` downward without a break.
    depth: u8,
}

/// From here on, water gets no darker.
const DEEPEST: u8 = 10;

impl Sounding {
    /// A column with nothing to show, which lies lower than any that has.
    pub const EMPTY: Self = Self { color: BaseColor::NONE, height: i32::MIN, depth: 0 };

    /// A column of nothing but air, which the game paints as bedrock.
    pub const VOID: Self = Self { color: BaseColor::STONE, ..Self::EMPTY };

    /// A column without a block to show counts as lying on the world's floor.
    pub fn on_floor(self, floor_y: i32) -> Self {
        Self { height: self.height.max(floor_y), ..self }
    }

    /// Takes in the next block down; air may be left out. Returns whether lower ones can matter.
    pub fn add(&mut self, y: i32, surface: Surface) -> bool {
        if self.color == BaseColor::NONE {
            if surface.color == BaseColor::NONE {
                return true;
            }
            (self.color, self.height) = (surface.color, y);
        }
        let is_deeper = self.color == BaseColor::WATER
            && surface.holds_fluid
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

/// The map of `soundings`, which run row by row from the north-west. The first row only shades the
/// second, and is not drawn.
pub(crate) fn paint(soundings: &[Sounding], width: u32) -> MapImage {
    let columns = width as usize;
    let pixel = |(at, (north, sounding)): (usize, (&Sounding, &Sounding))| {
        sounding.pixel(*north, (at % columns + at / columns) % 2 == 1)
    };
    let pixels: Vec<u8> =
        soundings.iter().zip(&soundings[columns..]).enumerate().map(pixel).collect();
    MapImage { width, height: (pixels.len() / columns) as u32, pixels }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Blocks from the top down, of which the first lies at `top`.
    fn sound(top: i32, blocks: &[&str]) -> Sounding {
        let mut sounding = Sounding::EMPTY;
        for (below, block) in (0..).zip(blocks) {
            sounding.add(top - below, Surface::of(&BlockState::parse(block)));
        }
        sounding
    }

    #[test]
    fn land_is_shaded_against_the_north_and_glass_is_ignored() {
        let column = [
            sound(5, &["dirt"]),
            sound(9, &["stone"]),
            sound(10, &["glass", "stone"]),
            sound(0, &["stone"]),
            sound(0, &["glass"]),
            sound(0, &["stone"]),
        ];
        assert_eq!(paint(&column, 1).pixels, [46, 45, 44, 0, 46]);
    }

    #[test]
    fn water_is_shaded_by_depth_as_the_game_reckons_it() {
        for depth in 1..13 {
            let mut blocks = vec!["water"; depth];
            blocks.extend(["stone", "water"]);
            for parity in [0, 1] {
                let darkness = depth as f64 * 0.1 + f64::from(parity) * 0.2;
                let shade = 2 - u8::from(darkness >= 0.5) - u8::from(darkness > 0.9);
                assert_eq!(sound(60, &blocks).pixel(Sounding::EMPTY, parity == 1), 48 + shade);
            }
        }
    }

    #[test]
    fn a_waterlogged_block_shows_water_unless_its_top_is_solid() {
        let color = |text| Surface::of(&BlockState::parse(text)).color.0;
        let blocks = [
            "oak_leaves[waterlogged=true]",
            "oak_slab[waterlogged=true]",
            "oak_slab[type=top,waterlogged=true]",
            "glass_pane[waterlogged=true]",
        ];
        assert_eq!(blocks.map(color), [12, 12, 13, 0]);
    }
}
