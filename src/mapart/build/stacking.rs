//! Turns a picture in map colours into blocks, each at the height that gives its shade.

use super::allocation::Allocation;
use super::layout::{Build, Stack};
use crate::block::BlockState;
use crate::cancel;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::{BaseColor, MapImage, Shade};
use crate::mapart::dither::limits::{Limits, PLENTY};
use crate::mapart::dither::palette::Class;
use crate::mapart::dither::stairs::{Cell, Staircase, Stairs, water_depth};
use crate::version::GameVersion;

/// `picture` must keep to the allocation's budget and the staircase's height.
pub(super) fn lay_out(
    picture: MapImage,
    allocation: &Allocation,
    staircase: Staircase,
    version: GameVersion,
    cx: &Context,
) -> Result<Build> {
    let palette = vec![BlockState::air()];
    let mut build =
        Build { picture, version, palette, support: 0, is_placeable: false, stacks: Vec::new() };
    build.support = build.intern(&allocation.support);
    build.stacks = choose_blocks(&mut build, allocation, staircase, cx)?;
    match staircase.stairs {
        Stairs::Flat => {
            let level = u16::from(build.has_supports(cx)?);
            for row in build.stacks.chunks_mut(build.picture.width as usize) {
                cx.check_cancelled()?;
                row.iter_mut().for_each(|stack| stack.top = level);
            }
        }
        Stairs::Valley | Stairs::Classic => set_heights(&mut build, allocation, staircase, cx)?,
    }
    Ok(build)
}

fn choose_blocks(
    build: &mut Build,
    allocation: &Allocation,
    staircase: Staircase,
    cx: &Context,
) -> Result<Vec<Stack>> {
    let single = |block, is_supported: bool| Stack {
        block,
        depth: 1,
        supports: is_supported.into(),
        ..Stack::default()
    };
    let mut supplies: Vec<Vec<(Stack, u64)>> = vec![Vec::new(); 64];
    supplies[0].extend(
        allocation.clear.as_ref().map(|glass| (single(build.intern(glass), false), PLENTY)),
    );
    for supply in allocation.colors.values().flatten() {
        let stack =
            single(build.intern(&supply.material.state), allocation.is_supported(&supply.material));
        let stack = Stack { is_loose: supply.material.needs_support, ..stack };
        supplies[usize::from(supply.material.color.0)].push((stack, supply.count));
    }
    let north =
        single(build.intern(&allocation.north), staircase.room(Some(staircase.north)).low > 0);

    let mut next_stack = |&pixel: &u8| {
        let base = BaseColor::of_pixel(pixel);
        let supply = supplies[usize::from(base.0)].iter_mut().find(|(_, left)| *left > 0);
        let Some((stack, left)) = supply else { return Stack::default() };
        *left -= 1;
        let depth = if base == BaseColor::WATER { water_depth(Shade::of_pixel(pixel)) } else { 1 };
        Stack { depth: depth as u8, ..*stack }
    };
    let width = build.picture.width as usize;
    let mut stacks = Vec::with_capacity(width + build.picture.pixels.len());
    stacks.resize(width, north);
    for band in cancel::bands(&build.picture.pixels, cx) {
        stacks.extend(band?.iter().map(&mut next_stack));
    }
    Ok(stacks)
}

fn set_heights(
    build: &mut Build,
    allocation: &Allocation,
    staircase: Staircase,
    cx: &Context,
) -> Result<()> {
    let width = build.picture.width as usize;
    let limits = Limits::new(staircase, &allocation.palette(), 0, [PLENTY; 64]);
    let heights =
        |x, start| staircase.heights(&column(&build.picture, x, &limits, staircase.north), start);
    let lowest = |x| heights(x, 0).expect("the pixels were chosen to fit");
    // Classic stairs start from a level north row, in the columns that have room for it.
    let mut start = 0;
    if staircase.stairs == Stairs::Classic {
        for x in 0..width {
            cx.check_cancelled()?;
            start = start.max(lowest(x)[0]);
        }
    }
    for x in 0..width {
        cx.check_cancelled()?;
        let tops = heights(x, start).unwrap_or_else(|| lowest(x));
        for (stack, top) in build.stacks[x..].iter_mut().step_by(width).zip(tops) {
            stack.top = top as u16;
        }
    }
    Ok(())
}

/// What each row of column `x` is to the staircase, starting with the north row.
pub(super) fn column(picture: &MapImage, x: usize, limits: &Limits, north: Class) -> Vec<Cell> {
    let pixels = picture.pixels[x..].iter().step_by(picture.width as usize);
    std::iter::once(Some(north)).chain(pixels.map(|&pixel| limits.cell(pixel))).collect()
}
