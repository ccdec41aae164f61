//! What a builder should hear about a finished plan.

use std::sync::LazyLock;

use glob::Pattern;

use super::allocation::Allocation;
use super::layout::Build;
use super::rules::BuildRules;
use crate::block::BlockState;
use crate::context::Context;
use crate::error::Result;
use crate::mapart::dither::Stairs;
use crate::message::message;
use crate::setting::Setting;
use crate::table;

const SEA_LEVEL: u32 = 63;
/// About where rain turns to snow in a taiga. Few biomes have a lower line.
const SNOW_LINE: u32 = 160;

/// Each pattern of `palettes/flammable.tsv`, and whether its blocks burn.
static FLAMMABLE: LazyLock<Vec<(Pattern, bool)>> = LazyLock::new(|| {
    let compile = |text| Pattern::new(text).expect("flammable.tsv holds patterns");
    table::rows(include_str!("../../../palettes/flammable.tsv"))
        .flat_map(|[burns, blocks]| {
            blocks.split(' ').map(move |text| (compile(text), burns == "yes"))
        })
        .collect()
});

fn burns(state: &BlockState) -> bool {
    let row = FLAMMABLE.iter().find(|(blocks, _)| blocks.matches(state.short_name()));
    row.is_some_and(|&(_, burns)| burns) && !state.is_waterlogged()
}

/// How many of a build's blocks can burn.
pub(crate) fn flammable_blocks(build: &Build, cx: &Context) -> Result<u64> {
    let counts = build.palette.iter().zip(build.counts(build.whole(), cx)?);
    Ok(counts.filter(|(state, _)| burns(state)).map(|(_, count)| count).sum())
}

pub(super) fn give(
    build: &Build,
    allocation: &Allocation,
    rules: &BuildRules,
    cx: &Context,
) -> Result<()> {
    if build.picture.pixels.contains(&0) {
        let over_void =
            if allocation.clear.is_some() { "transparent" } else { "grey, for want of glass" };
        cx.note(format_args!(
            "a transparent pixel shows whatever lies under the build; over the void it is {over_void}"
        ));
    }
    warn_of_habits(build, allocation, cx)?;

    // Nearly every build has some wood, but fire runs only through one that is mostly fuel.
    let flammable = flammable_blocks(build, cx)?;
    if 2 * flammable > build.picture.pixels.len() as u64 {
        cx.warn(format!(
            "{flammable} blocks can burn, and fire spreads through them; keep lava away, and put \
             up lightning rods outside the map"
        ));
    }
    let layers = build.size(build.whole(), cx)?[1];
    if SEA_LEVEL + layers > SNOW_LINE {
        cx.warn(message![
            format!("from sea level its {layers} layers reach above y {SNOW_LINE}, where snow "),
            "falls even in a taiga and would paint it white; choose a warm biome, or lower ",
            Setting::MaxHeight
        ]);
    }
    let is_of_carpets = rules.blocks.materials.iter().all(|m| m.name().ends_with("_carpet"));
    if is_of_carpets && rules.stairs != Stairs::Flat && layers > 2 {
        cx.note(message![
            "on a staircase, every carpet needs a block of its own beneath it; ",
            Setting::Stairs,
            " flat lays them on one floor, with a third of the colours"
        ]);
    }
    Ok(())
}

fn warn_of_habits(build: &Build, allocation: &Allocation, cx: &Context) -> Result<()> {
    let counts = build.counts(build.whole(), cx)?;
    let is_used = |used: &BlockState| {
        build.palette.iter().zip(&counts).any(|(state, &count)| state == used && count > 0)
    };
    for material in allocation.materials().filter(|material| is_used(&material.state)) {
        if let Some(change) = material.change {
            cx.warn(format!("{} {change}, which would change the picture", material.name()));
        }
        if material.needs_support && !allocation.is_supported(material) {
            let advice = " none leaves blocks that need one; give them a floor of your own";
            cx.warn(message![Setting::Supports, advice]);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wool_and_wood_burn_but_not_the_nethers_nor_wet_leaves() {
        let burning = |text| burns(&BlockState::parse(text));
        assert!(["red_wool", "dark_oak_slab", "oak_leaves", "coal_block"].into_iter().all(burning));
        let safe = ["warped_planks", "stone_slab", "oak_leaves[waterlogged=true]", "red_concrete"];
        assert!(!safe.into_iter().any(burning));
    }
}
