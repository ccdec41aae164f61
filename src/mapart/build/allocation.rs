//! Settles which block serves for what, from the block list, the exclusions and the stock.

use std::collections::BTreeMap;

use super::material::Material;
use super::{BuildRules, Supports};
use crate::block::BlockState;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::map_color::{BaseColor, Shade};
use crate::mapart::dither::limits::{Budget, PLENTY};
use crate::mapart::dither::palette::{Footing, Palette};
use crate::message::{Message, message};
use crate::setting::Setting;
use crate::table;
use crate::version::GameVersion;

/// More than any build needs, and little enough to add up.
const MOST_IN_STOCK: u64 = 1 << 40;

/// Some blocks of one kind.
pub(super) struct Supply {
    pub material: Material,
    pub count: u64,
}

pub(super) struct Allocation {
    /// For each colour, the supplies to use up one after another.
    pub colors: BTreeMap<BaseColor, Vec<Supply>>,
    pub north: BlockState,
    pub support: BlockState,
    /// What stands under a transparent pixel.
    pub clear: Option<BlockState>,
    supports: Supports,
}

impl Allocation {
    /// For a picture of `width` x `height` pixels.
    pub fn new(rules: &BuildRules, width: u32, height: u32, cx: &Context) -> Result<Self> {
        let materials = usable(rules, cx)?;
        let in_stock = supplies(materials.clone(), |name| rules.stock.of(name));
        let is_loose = in_stock.values().flatten().any(|supply| supply.material.needs_support);
        let has_supports =
            rules.supports == Supports::All || rules.supports == Supports::Needed && is_loose;
        let supported_rows = if has_supports { u64::from(height) + 1 } else { 0 };
        let reserved = u64::from(width) * (supported_rows + 1);
        let support = support(rules, reserved)?;

        let mut colors = supplies(materials.clone(), |name| {
            let kept = if name == support.short_name() { reserved } else { 0 };
            rules.stock.of(name).map(|count| count.saturating_sub(kept).min(MOST_IN_STOCK))
        });
        if colors.is_empty() {
            let settings =
                message![Setting::Blocks, ", ", Setting::Exclude, " and ", Setting::Stock];
            return Err(Error::usage(message![settings, " leave no block to build with"]));
        }
        if rules.water {
            colors.insert(BaseColor::WATER, vec![water(rules)?]);
        }
        let clear =
            blocks_for("clear").find(|name| rules.is_unlimited(name)).map(BlockState::parse);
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
        let footing = |(&base, supplies): (&BaseColor, &Vec<Supply>)| match base {
            BaseColor::WATER => {
                (base, Footing::Depth { supported: self.supports == Supports::All })
            }
            _ if supplies.iter().any(|supply| self.is_supported(&supply.material)) => {
                (base, Footing::Support)
            }
            _ => (base, Footing::Nothing),
        };
        Palette::new(self.colors.iter().map(footing), &Shade::ALL[..3])
    }

    /// How many pixels of each colour can be built.
    pub fn budget(&self) -> Budget {
        let mut budget = [PLENTY; 64];
        for (base, supplies) in &self.colors {
            let count: u64 = supplies.iter().map(|supply| supply.count).sum();
            budget[usize::from(base.0)] = count.min(PLENTY);
        }
        budget
    }
}

/// The blocks that can play a role of `palettes/build_roles.tsv`, best first.
fn blocks_for(role: &str) -> impl Iterator<Item = &'static str> {
    let rows = table::rows(include_str!("../../../palettes/build_roles.tsv"));
    rows.filter(move |[listed, _]| *listed == role).map(|[_, block]| block)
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
            return Err(Error::usage(message![
                loose.name(),
                " needs a block beneath it, and so two layers; give ",
                Setting::MaxHeight,
                " 2, or ",
                Setting::Supports,
                " none to lay it on a floor of your own"
            ]));
        }
        materials.retain(|material| !material.needs_support);
    }
    Ok(materials)
}

/// Blocks that the player is known to own come first, then the first unlimited one.
fn supplies(
    mut materials: Vec<Material>,
    owned: impl Fn(&str) -> Option<u64>,
) -> BTreeMap<BaseColor, Vec<Supply>> {
    materials.sort_by_key(|material| owned(material.name()).is_none());
    let mut colors = BTreeMap::<_, Vec<Supply>>::new();
    for material in materials {
        let count = owned(material.name()).unwrap_or(PLENTY);
        if count > 0 {
            let supplies = colors.entry(material.color).or_default();
            if supplies.last().is_none_or(|last| last.count < PLENTY) {
                supplies.push(Supply { material, count });
            }
        }
    }
    colors
}

/// A block of which there are at least `reserved`.
fn support(rules: &BuildRules, reserved: u64) -> Result<BlockState> {
    let is_enough = |name: &str| rules.stock.of(name).is_none_or(|count| count >= reserved);
    let Some(chosen) = &rules.support_block else {
        let filler = blocks_for("support").find(|name| !rules.excludes(name) && is_enough(name));
        return filler.map(BlockState::parse).ok_or_else(|| {
            let lack = "no block is left for supports and the north row; give ";
            Error::usage(message![lack, Setting::SupportBlock])
        });
    };
    let problem: Message = match chosen.name() {
        _ if chosen.needs_support => "needs a support itself".into(),
        _ if !chosen.exists_in(rules.version) => {
            format!("does not exist in {}", rules.version).into()
        }
        name if rules.excludes(name) => message!["is also named by ", Setting::Exclude],
        name if !is_enough(name) => {
            message![format!("may be needed {reserved} times, more than "), Setting::Stock, " has"]
        }
        _ => return Ok(chosen.state.clone()),
    };
    Err(Error::usage(message![Setting::SupportBlock, " ", chosen.name(), " ", problem]))
}

/// Water takes an unlimited kind of leaves, since a pixel uses up to ten.
fn water(rules: &BuildRules) -> Result<Supply> {
    if rules.version < GameVersion::V1_19 {
        return Err(Error::usage(message![
            Setting::Water,
            " needs waterlogged leaves, which came in 1.19, and this build is for ",
            rules.version.to_string()
        ]));
    }
    let Some(name) = blocks_for("water").find(|name| rules.is_unlimited(name)) else {
        let holders = Vec::from_iter(blocks_for("water")).join(", ");
        return Err(Error::usage(message![
            Setting::Water,
            format!(" needs one of {holders} to be left out of "),
            Setting::Exclude,
            " and ",
            Setting::Stock
        ]));
    };
    let state = BlockState::new(name, [("persistent", "true"), ("waterlogged", "true")]);
    let material = Material { state, color: BaseColor::WATER, needs_support: false, change: None };
    Ok(Supply { material, count: PLENTY })
}
