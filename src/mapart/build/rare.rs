//! Spares a builder the blocks of which a picture would have only a few.

use super::allocation::Allocation;
use super::colors;
use super::layout::Build;
use super::rules::BuildRules;
use crate::block::BlockState;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::map_color::MapImage;
use crate::message::message;
use crate::setting::Setting;

pub(super) fn check(rules: &BuildRules, opaque_pixels: u64) -> Result<()> {
    if (1..u64::from(rules.min_count)).contains(&opaque_pixels) {
        let cause = format!(" is more than the picture's {opaque_pixels} pixels; lower it");
        return Err(Error::usage(message![Setting::MinCount, cause]));
    }
    Ok(())
}

/// What the next attempt should do without; nothing if no block is rare.
///
/// Only the rarer half goes at a time, since its pixels may lift the others over the minimum.
pub(super) fn to_drop(
    picture: &MapImage,
    allocation: &Allocation,
    min_count: u32,
    cx: &Context,
) -> Result<Vec<BlockState>> {
    if min_count < 2 {
        return Ok(Vec::new());
    }
    let pixels = colors::count(picture, cx)?;
    let mut rare: Vec<_> = allocation.shares(pixels).collect();
    rare.retain(|&(_, share)| (1..min_count.into()).contains(&share));
    rare.sort_by_key(|&(_, share)| share);
    rare.truncate(rare.len().div_ceil(2));
    // Another block of the same colour would only be as rare.
    let is_too_rare = |color: u8| pixels[usize::from(color)] < min_count.into();
    let dropped = allocation.listed().filter(|material| {
        rare.iter().any(|(rare, _)| {
            rare == material || rare.color == material.color && is_too_rare(rare.color.0)
        })
    });
    Ok(dropped.map(|material| material.state.clone()).collect())
}

/// Makes supports and the north row of the commonest block, if theirs would be a rare one.
pub(super) fn replace_rare_supports(
    build: &mut Build,
    allocation: &Allocation,
    rules: &BuildRules,
    cx: &Context,
) -> Result<()> {
    if rules.min_count < 2 || rules.support_block.is_some() {
        return Ok(());
    }
    let counts = build.counts(build.whole(), cx)?;
    let count = |block: u16| counts[usize::from(block)];
    let is_rare = |block| count(block) < rules.min_count.into();
    let north = build.stack(0, 0).block;
    let moved: u64 = [north, build.support].into_iter().filter(|&b| is_rare(b)).map(count).sum();
    let firm = allocation.materials().filter(|material| material.is_firm());
    let spare = firm.filter_map(|material| {
        let block = build.intern(&material.state);
        (!is_rare(block) && rules.has(material.name(), count(block) + moved)).then_some(block)
    });
    let Some(commonest) = spare.max_by_key(|&block| count(block)) else { return Ok(()) };
    if is_rare(build.support) {
        build.support = commonest;
    }
    if is_rare(north) {
        let width = build.picture.width as usize;
        build.stacks[..width].iter_mut().for_each(|stack| stack.block = commonest);
    }
    Ok(())
}
