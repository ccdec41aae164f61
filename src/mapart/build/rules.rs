//! What a build may be made of, and its shape.

use super::lists::{BlockList, Stock};
use super::material::Material;
use crate::block::BlockState;
use crate::mapart::dither::{Dither, Mixing, Stairs};
use crate::version::GameVersion;

/// Which blocks get another beneath them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Supports {
    /// The builder lays a floor where one is needed.
    None,
    /// Those that would fall or break without one.
    #[default]
    Needed,
    /// Every block.
    All,
    /// Those that need one, and as few more as let every block be placed against the floor or another
    /// block, column by column. A valley's blocks are raised where that saves supports.
    Placeable,
}

impl Supports {
    /// Whether blocks that need a support get one.
    pub(super) fn holds_loose(self) -> bool {
        self != Self::None
    }
}

/// What a build may be made of, and its shape.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BuildRules {
    pub version: GameVersion,
    pub mixing: Mixing,
    pub stairs: Stairs,
    /// In layers, supports included. The world's height is always a limit too.
    pub max_height: Option<u32>,
    pub blocks: BlockList,
    pub exclude: Vec<BlockState>,
    pub stock: Stock,
    pub supports: Supports,
    pub support_block: Option<Material>,
    pub water: bool,
    /// The fewest pixels that are worth a kind of block.
    pub min_count: u32,
    /// A block that the stock does not list is not unlimited but absent.
    pub only_stock: bool,
    /// The maps across and down of each part that has to stand alone.
    pub maps_in_part: [u32; 2],
}

impl Default for BuildRules {
    fn default() -> Self {
        Self {
            version: GameVersion::DEFAULT,
            mixing: Dither::default().into(),
            stairs: Stairs::default(),
            max_height: None,
            blocks: BlockList::default(),
            exclude: Vec::new(),
            stock: Stock::default(),
            supports: Supports::default(),
            support_block: None,
            water: false,
            min_count: 0,
            only_stock: false,
            maps_in_part: [u32::MAX; 2],
        }
    }
}

impl BuildRules {
    /// The most layers that the build may have.
    pub fn layers(&self) -> u32 {
        // 1.18 added 64 layers below the overworld and 64 above.
        let world = if self.version >= GameVersion::V1_18 { 384 } else { 256 };
        self.max_height.map_or(world, |layers| layers.min(world))
    }

    pub(super) fn excludes(&self, name: &str) -> bool {
        self.exclude.iter().any(|state| state.short_name() == name)
    }

    /// `None` if there is no limit.
    pub(super) fn owned(&self, name: &str) -> Option<u64> {
        self.stock.of(name).or(self.only_stock.then_some(0))
    }

    /// Whether so many of a block may be used.
    pub(super) fn has(&self, name: &str, count: u64) -> bool {
        !self.excludes(name) && self.owned(name).is_none_or(|owned| owned >= count)
    }

    pub(super) fn is_unlimited(&self, name: &str) -> bool {
        !self.excludes(name) && self.owned(name).is_none()
    }
}
