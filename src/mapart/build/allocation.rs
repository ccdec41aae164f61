//! Settles which block serves for what, from the block list, the exclusions and the stock.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::material::Material;
use super::rules::{BuildRules, Supports};
use crate::block::BlockState;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::map_color::{BaseColor, Shade};
use crate::mapart::dither::limits::{Budget, PLENTY};
use crate::mapart::dither::palette::{Footing, Palette};
use crate::mapart::dither::stairs::{Stairs, water_depth};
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
    /// Every block that the picture may have, those that wait to step in included.
    listed: Vec<Material>,
    supports: Supports,
}

/// What is known of a build before its colours are chosen, some of it from earlier attempts.
pub(super) struct Demands {
    /// How many blocks to set aside for supports and the north row.
    pub reserved: u64,
    pub transparent_pixels: u64,
    /// What the picture has to do without.
    pub dropped: Vec<BlockState>,
}

impl Allocation {
    pub fn new(rules: &BuildRules, demands: &Demands, cx: &Context) -> Result<Self> {
        let materials = usable(rules, cx)?;
        let support = support(rules, demands.reserved)?;
        let spare = |name: &str| {
            let kept = if name == support.short_name() { demands.reserved } else { 0 };
            rules.owned(name).map(|count| count.saturating_sub(kept).min(MOST_IN_STOCK))
        };
        let water = rules.water.then(|| water(rules, &materials, spare)).transpose()?;
        let water = water.filter(|(supply, _)| !demands.dropped.contains(&supply.material.state));
        let mut listed = materials.clone();
        listed.retain(|material| !demands.dropped.contains(&material.state));
        let mut colors = supplies(listed.clone(), |name| {
            let wet = water.iter().find(|(supply, _)| supply.material.name() == name);
            spare(name).map(|count| count - wet.map_or(0, |(_, leaves)| *leaves))
        });
        if colors.is_empty() && demands.dropped.is_empty() {
            let stock = if rules.only_stock { Setting::OnlyStock } else { Setting::Stock };
            let settings = message![Setting::Blocks, ", ", Setting::Exclude, " and ", stock];
            return Err(Error::usage(message![settings, " leave no block to build with"]));
        }
        listed.extend(water.iter().map(|(supply, _)| supply.material.clone()));
        colors.extend(water.map(|(supply, _)| (BaseColor::WATER, vec![supply])));
        if colors.is_empty() {
            let cause = " leaves no block to build with; lower it";
            return Err(Error::usage(message![Setting::MinCount, cause]));
        }
        let clear = blocks_for("clear").find(|name| rules.has(name, demands.transparent_pixels));
        let north = north(rules, &materials, &support);
        let clear = clear.map(BlockState::parse);
        Ok(Self { colors, north, support, clear, listed, supports: rules.supports })
    }

    pub fn listed(&self) -> impl Iterator<Item = &Material> {
        self.listed.iter()
    }

    /// Those that have a supply.
    pub fn materials(&self) -> impl Iterator<Item = &Material> {
        self.colors.values().flatten().map(|supply| &supply.material)
    }

    /// How many pixels each material makes, given how many each colour has.
    pub fn shares(&self, mut pixels: [u64; 64]) -> impl Iterator<Item = (&Material, u64)> {
        self.colors.values().flatten().map(move |Supply { material, count }| {
            let left = &mut pixels[usize::from(material.color.0)];
            let share = (*left).min(*count);
            *left -= share;
            (material, share)
        })
    }

    pub fn is_supported(&self, material: &Material) -> bool {
        self.supports == Supports::All || self.supports.holds_loose() && material.needs_support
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
    if rules.only_stock && rules.blocks.is_open {
        let mut others = stocked(rules);
        others.retain(|other| materials.iter().all(|listed| listed.name() != other.name()));
        others.sort_by_key(|other| !other.is_firm());
        materials.extend(others);
    }
    if rules.max_height == Some(1) && rules.supports.holds_loose() {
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

/// What the stock has that a picture can be made of.
fn stocked(rules: &BuildRules) -> Vec<Material> {
    let names = rules.stock.names().filter(|name| rules.has(name, 1));
    let materials = names.filter_map(|name| Material::new(&BlockState::parse(name)).ok());
    materials.filter(|material| material.exists_in(rules.version)).collect()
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
    let Some(chosen) = &rules.support_block else { return any_support(rules, reserved) };
    let problem: Message = match chosen.name() {
        _ if chosen.needs_support => "needs a support itself".into(),
        _ if !chosen.exists_in(rules.version) => {
            format!("does not exist in {}", rules.version).into()
        }
        name if rules.excludes(name) => message!["is also named by ", Setting::Exclude],
        name if !rules.has(name, reserved) => {
            message![format!("is needed {reserved} times, more than "), Setting::Stock, " has"]
        }
        _ => return Ok(chosen.state.clone()),
    };
    Err(Error::usage(message![Setting::SupportBlock, " ", chosen.name(), " ", problem]))
}

/// A cheap block, or else the one of which the stock has most.
fn any_support(rules: &BuildRules, reserved: u64) -> Result<BlockState> {
    if let Some(cheap) = blocks_for("support").find(|name| rules.has(name, reserved)) {
        return Ok(BlockState::parse(cheap));
    }
    let mut others = stocked(rules);
    others.retain(|other| other.is_firm() && rules.has(other.name(), reserved));
    let most = others.into_iter().max_by_key(|other| rules.owned(other.name()));
    most.map(|material| material.state).ok_or_else(|| {
        Error::usage(if rules.only_stock {
            message![
                Setting::Stock,
                format!(" has no solid block of which there are {reserved}, "),
                "as supports and the north row need; add some, such as cobblestone"
            ]
        } else {
            let lack = "no block is left for supports and the north row; give ";
            message![lack, Setting::SupportBlock]
        })
    })
}

/// The water's supply, which counts pixels, and how many leaves of the stock it may take.
fn water(
    rules: &BuildRules,
    materials: &[Material],
    spare: impl Fn(&str) -> Option<u64>,
) -> Result<(Supply, u64)> {
    if rules.version < GameVersion::V1_19 {
        return Err(Error::usage(message![
            Setting::Water,
            " needs waterlogged leaves, which came in 1.19, and this build is for ",
            rules.version.to_string()
        ]));
    }
    let kinds = blocks_for("water").filter(|name| rules.has(name, 1));
    let Some(name) = kinds.min_by_key(|name| Reverse(spare(name).unwrap_or(PLENTY))) else {
        let holders = Vec::from_iter(blocks_for("water")).join(", ");
        return Err(Error::usage(message![
            Setting::Water,
            format!(" needs one of {holders}, but "),
            Setting::Exclude,
            " and ",
            Setting::Stock,
            " leave none"
        ]));
    };
    let state = BlockState::new(name, [("persistent", "true"), ("waterlogged", "true")]);
    let material = Material { state, color: BaseColor::WATER, needs_support: false, change: None };
    let Some(owned) = spare(name) else { return Ok((Supply { material, count: PLENTY }, 0)) };
    // Dry leaves are the picture's green, and any pixel of water may turn out to be of the deepest.
    let leaves = if materials.iter().any(|dry| dry.name() == name) { owned / 2 } else { owned };
    let deepest = if rules.stairs == Stairs::Flat { Shade::Bright } else { Shade::Dark };
    Ok((Supply { material, count: leaves / water_depth(deepest) as u64 }, leaves))
}
