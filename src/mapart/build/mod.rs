//! Plans the blocks that a map will show as a picture.
//!
//! A [`Build`] is the one final result: previews, schematics, lists and guides all read from it.

mod advice;
mod allocation;
mod colors;
mod layout;
pub(crate) mod lists;
mod material;
mod naming;
mod order;
mod placeable;
mod rare;
mod rules;
mod stacking;

pub(crate) use self::advice::flammable_blocks;
use self::allocation::{Allocation, Demands};
pub(crate) use self::colors::Subject;
pub(crate) use self::layout::{Area, Build};
pub(crate) use self::material::Material;
pub(crate) use self::naming::block_named;
pub(crate) use self::order::Step;
pub(crate) use self::rules::BuildRules;
pub use self::rules::Supports;
use super::dither::palette::Class;
use super::dither::stairs::Staircase;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::map_color::{MapImage, Shade};
use crate::message::message;
use crate::setting::Setting;

/// Plans a whole picture as one, however many maps it covers.
pub(crate) fn plan(subject: Subject<'_>, rules: &BuildRules, cx: &Context) -> Result<Build> {
    rules.blocks.unread.warn(cx);
    rules.stock.unread.warn(cx);
    let layers = rules.layers();
    if layers < 1 + u32::from(rules.supports == Supports::All) {
        let wanted = match layers {
            0 => message!["any block"],
            _ => message![Setting::Supports, " all, which takes a second layer"],
        };
        let lack = format!(" {layers} leaves no room for ");
        return Err(Error::usage(message![Setting::MaxHeight, lack, wanted]));
    }
    let (width, height) = subject.size();
    let opaque_pixels = subject.opaque_pixels(cx)? as u64;
    rare::check(rules, opaque_pixels)?;
    let north_row = u64::from(width);
    let mut demands = Demands {
        reserved: match rules.supports {
            Supports::All => 2 * north_row + opaque_pixels,
            _ => north_row,
        },
        transparent_pixels: north_row * u64::from(height) - opaque_pixels,
        dropped: Vec::new(),
    };
    // Which blocks are rare, and how many supports it takes, shows only in the result. Each attempt
    // drops a block or reserves more, so there is a last one.
    let mut shortfalls = 0;
    loop {
        let allocation = Allocation::new(rules, &demands, cx)?;
        let north = Class { shade: Shade::Normal, footing: allocation.north_footing() };
        let staircase = Staircase { stairs: rules.stairs, top: layers as i16 - 1, north };
        let picture = colors::choose(
            subject,
            rules.mixing,
            allocation.palette(),
            staircase,
            allocation.budget(),
            cx,
        )?;
        check_finished(&picture, opaque_pixels, rules, &demands, cx)?;
        let rare = rare::to_drop(&picture, &allocation, rules.min_count, cx)?;
        if !rare.is_empty() {
            demands.dropped.extend(rare);
            continue;
        }

        let mut build = stacking::lay_out(picture, &allocation, staircase, rules.version, cx)?;
        if rules.supports == Supports::Placeable {
            placeable::connect(&mut build, &allocation, staircase, rules.maps_in_part, cx)?;
        }
        if let Some(needed) = support_overdrawn(&build, rules, cx)? {
            // Setting more aside changes the picture, and so the need. A growing margin ends the chase.
            demands.reserved = needed.max(demands.reserved + 1) + needed * shortfalls / 64;
            shortfalls = 2 * shortfalls + 1;
            continue;
        }
        rare::replace_rare_supports(&mut build, &allocation, rules, cx)?;
        advice::give(&build, &allocation, rules, cx)?;
        return Ok(build);
    }
}

/// Where no block was left, an opaque pixel came out transparent.
fn check_finished(
    picture: &MapImage,
    opaque_pixels: u64,
    rules: &BuildRules,
    demands: &Demands,
    cx: &Context,
) -> Result<()> {
    let unbuilt = opaque_pixels - Subject::Map(picture).opaque_pixels(cx)? as u64;
    if unbuilt == 0 {
        return Ok(());
    }
    let remedy = if !demands.dropped.is_empty() {
        message![", or lower ", Setting::MinCount]
    } else if rules.only_stock {
        message![", or leave out ", Setting::OnlyStock]
    } else {
        message![", or leave a block out of it to make that one unlimited"]
    };
    let lack = format!("the stock runs out with {unbuilt} pixels left to build; add blocks to ");
    Err(Error::failure(message![lack, Setting::Stock, remedy]))
}

/// How many blocks the supports and the north row take, if the stock cannot spare them.
fn support_overdrawn(build: &Build, rules: &BuildRules, cx: &Context) -> Result<Option<u64>> {
    let name = build.palette[usize::from(build.support)].short_name();
    let Some(owned) = rules.owned(name) else { return Ok(None) };
    let counts = build.palette.iter().zip(build.counts(build.whole(), cx)?);
    let used: u64 = counts.filter(|(state, _)| state.short_name() == name).map(|(_, n)| n).sum();
    if used <= owned {
        return Ok(None);
    }
    let has_north_row = build.stack(0, 0).block == build.support;
    let mut needed = if has_north_row { u64::from(build.picture.width) } else { 0 };
    for row in build.rows(build.whole(), cx) {
        needed += row?.iter().map(|stack| u64::from(stack.supports)).sum::<u64>();
    }
    Ok(Some(needed))
}

#[cfg(test)]
mod tests;
