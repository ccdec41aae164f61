//! Settles which block serves for what, from the block list, the exclusions and the stock.

use std::collections::BTreeMap;

use super::material::Material;
use super::{BuildRules, Supports};
use crate::block::BlockState;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::map_color::{BaseColor, Shade};
use crate::mapart::limits::{PLENTY, Supply};
use crate::mapart::palette::{Footing, Palette};
use crate::version::GameVersion;

/// Cheap blocks for supports, best first.
const FILLERS: [&str; 6] =
    ["cobblestone", "netherrack", "stone", "andesite", "granite", "oak_planks"];
/// Waterlogged leaves show as water, and their water never flows.
const WATER_HOLDERS: [&str; 4] = ["oak_leaves", "spruce_leaves", "birch_leaves", "jungle_leaves"];

/// More than any build needs, and little enough to add up.
const MOST_IN_STOCK: u64 = 1 << 40;

/// Some blocks of one kind.
pub(super) struct Lot {
    pub material: Material,
    pub count: u64,
}

pub(super) struct Kit {
    /// For each colour, the lots to use up one after another.
    pub colors: BTreeMap<BaseColor, Vec<Lot>>,
    pub north: BlockState,
    pub support: BlockState,
    /// What stands under a transparent pixel.
    pub clear: Option<BlockState>,
    supports: Supports,
}

impl Kit {
    /// For a picture of `width` x `height` pixels.
    pub fn new(rules: &BuildRules, width: u32, height: u32, cx: &Context) -> Result<Self> {
        let materials = usable(rules, cx)?;
        let in_stock = lots(materials.clone(), |name| rules.stock.of(name));
        let is_loose = in_stock.values().flatten().any(|lot| lot.material.needs_support);
        let has_supports =
            rules.supports == Supports::All || rules.supports == Supports::Needed && is_loose;
        let supported_rows = if has_supports { u64::from(height) + 1 } else { 0 };
        let reserved = u64::from(width) * (supported_rows + 1);
        let support = support(rules, reserved)?;

        let mut colors = lots(materials.clone(), |name| {
            let kept = if name == support.short_name() { reserved } else { 0 };
            rules.stock.of(name).map(|count| count.saturating_sub(kept).min(MOST_IN_STOCK))
        });
        if colors.is_empty() {
            return Err(Error::usage(
                "--blocks, --exclude and --stock leave no block to build with",
            ));
        }
        if rules.water {
            colors.insert(BaseColor::WATER, vec![water(rules)?]);
        }
        let clear = rules.is_unlimited("glass").then(|| BlockState::parse("glass"));
        let north = north(rules, &materials, &support);
        Ok(Self { colors, north, support, clear, supports: rules.supports })
    }

    pub fn is_supported(&self, material: &Material) -> bool {
        self.supports == Supports::All
            || self.supports == Supports::Needed && material.needs_support
    }

    pub fn north_footing(&self) -> Footing {
        if self.supports == Supports::All { Footing::Support } else { Footing::Nothing }
    }

    pub fn palette(&self) -> Palette {
        let footing = |(&base, lots): (&BaseColor, &Vec<Lot>)| match base {
            BaseColor::WATER => {
                (base, Footing::Depth { supported: self.supports == Supports::All })
            }
            _ if lots.iter().any(|lot| self.is_supported(&lot.material)) => {
                (base, Footing::Support)
            }
            _ => (base, Footing::Nothing),
        };
        Palette::new(self.colors.iter().map(footing), &Shade::ALL[..3])
    }

    /// How many pixels of each colour can be built.
    pub fn supply(&self) -> Supply {
        let mut supply = [PLENTY; 64];
        for (base, lots) in &self.colors {
            supply[usize::from(base.0)] = lots.iter().map(|lot| lot.count).sum::<u64>().min(PLENTY);
        }
        supply
    }
}

/// The north row may be anything, so it keeps to the list where that has a block to spare.
fn north(rules: &BuildRules, materials: &[Material], support: &BlockState) -> BlockState {
    let is_listed = materials.iter().any(|material| material.state == *support);
    let is_spare =
        |material: &&Material| !material.needs_support && rules.is_unlimited(material.name());
    match materials.iter().find(is_spare) {
        Some(spare) if !is_listed && rules.support_block.is_none() => spare.state.clone(),
        _ => support.clone(),
    }
}

/// The listed blocks that the version has, the user allows, and the height has room for.
fn usable(rules: &BuildRules, cx: &Context) -> Result<Vec<Material>> {
    let mut materials: Vec<Material> = Vec::new();
    for material in rules.blocks.materials.iter().filter(|m| !rules.excludes(m.name())) {
        let name = material.name();
        if !material.exists_in(rules.version) {
            if rules.blocks.is_own {
                cx.warn(format!("{name} is left out, as {} does not have it", rules.version));
            }
        } else if let Some(first) = materials.iter().find(|listed| listed.name() == name) {
            if first.state != material.state {
                cx.warn(format!("{name} is listed in several states; only the first is used"));
            }
        } else {
            materials.push(material.clone());
        }
    }
    if rules.max_height == Some(1) && rules.supports == Supports::Needed {
        if let Some(loose) = materials.first().filter(|_| materials.iter().all(|m| m.needs_support))
        {
            return Err(Error::usage(format!(
                "{} needs a block beneath it, and so two layers; give --max-height 2, or \
                 --supports none to lay it on a floor of your own",
                loose.name()
            )));
        }
        materials.retain(|material| !material.needs_support);
    }
    Ok(materials)
}

/// Blocks that the player is known to own come first, then the first unlimited one.
fn lots(
    mut materials: Vec<Material>,
    owned: impl Fn(&str) -> Option<u64>,
) -> BTreeMap<BaseColor, Vec<Lot>> {
    materials.sort_by_key(|material| owned(material.name()).is_none());
    let mut colors = BTreeMap::<_, Vec<Lot>>::new();
    for material in materials {
        let count = owned(material.name()).unwrap_or(PLENTY);
        if count > 0 {
            let lots = colors.entry(material.color).or_default();
            if lots.last().is_none_or(|last| last.count < PLENTY) {
                lots.push(Lot { material, count });
            }
        }
    }
    colors
}

/// A block of which there are at least `reserved`.
fn support(rules: &BuildRules, reserved: u64) -> Result<BlockState> {
    let is_enough = |name: &str| rules.stock.of(name).is_none_or(|count| count >= reserved);
    let Some(chosen) = &rules.support_block else {
        let filler = FILLERS.into_iter().find(|name| !rules.excludes(name) && is_enough(name));
        return filler.map(BlockState::parse).ok_or_else(|| {
            Error::usage("no block is left for supports and the north row; give --support-block")
        });
    };
    let problem = match chosen.name() {
        _ if chosen.needs_support => "needs a support itself".into(),
        _ if !chosen.exists_in(rules.version) => format!("does not exist in {}", rules.version),
        name if rules.excludes(name) => "is also named by --exclude".into(),
        name if !is_enough(name) => {
            format!("may be needed {reserved} times, more than --stock has")
        }
        _ => return Ok(chosen.state.clone()),
    };
    Err(Error::usage(format!("--support-block {} {problem}", chosen.name())))
}

/// Water takes an unlimited kind of leaves, since a pixel uses up to ten.
fn water(rules: &BuildRules) -> Result<Lot> {
    if rules.version < GameVersion::V1_19 {
        return Err(Error::usage(format!(
            "--water needs waterlogged leaves, which came in 1.19, and this build is for {}",
            rules.version
        )));
    }
    let name =
        WATER_HOLDERS.into_iter().find(|name| rules.is_unlimited(name)).ok_or_else(|| {
            Error::usage(format!(
                "--water needs one of {} to be left out of --exclude and --stock",
                WATER_HOLDERS.join(", ")
            ))
        })?;
    let state = BlockState::new(name, [("persistent", "true"), ("waterlogged", "true")]);
    let material = Material { state, color: BaseColor::WATER, needs_support: false, change: None };
    Ok(Lot { material, count: PLENTY })
}
