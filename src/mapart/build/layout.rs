//! A finished plan: which block stands where.

use std::ops::Range;

use super::allocation::Allocation;
use crate::block::BlockState;
use crate::cancel;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::{BaseColor, MAP_SIZE, MapImage, Shade};
use crate::mapart::dither::limits::{Limits, PLENTY};
use crate::mapart::dither::stairs::{Cell, Staircase, Stairs, water_depth};
use crate::version::GameVersion;

/// A picture and the blocks that make it. Row 0 of the blocks is the north row, which only shades
/// the picture's first row, so pixel (x, y) is the stack at (x, y + 1).
pub(crate) struct Build {
    pub picture: MapImage,
    pub version: GameVersion,
    /// Starts with air.
    pub palette: Vec<BlockState>,
    /// Where the support block is in the palette.
    pub support: u16,
    stacks: Vec<Stack>,
}

/// The blocks at one place, seen from above.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stack {
    /// The block that shows, as an index into the palette.
    pub block: u16,
    /// Its layer, from 0.
    pub top: u16,
    /// How many of it stand on one another: more than one for water, and none for air.
    pub depth: u8,
    pub supported: bool,
}

/// Some columns and rows of a build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
}

impl Area {
    /// With the row to its north, which it needs in order to stand alone.
    pub fn with_north_row(self) -> Self {
        Self { rows: self.rows.start.saturating_sub(1)..self.rows.end, ..self }
    }
}

impl Build {
    pub fn whole(&self) -> Area {
        Area { columns: 0..self.picture.width, rows: 0..self.picture.height + 1 }
    }

    /// The build cut into pieces of `across` x `down` maps, row by row, each with its column and row
    /// among the pieces. The north row goes with the top ones.
    pub fn pieces(&self, across: u32, down: u32) -> Vec<((u32, u32), Area)> {
        let [width, length] = [across, down].map(|maps| maps.saturating_mul(MAP_SIZE));
        let cut = |index: u32, size: u32, total: u32| {
            index * size..(index * size).saturating_add(size).min(total)
        };
        let piece = |col, row| {
            let pixels = cut(row, length, self.picture.height);
            let rows = pixels.start + u32::from(row > 0)..pixels.end + 1;
            ((col, row), Area { columns: cut(col, width, self.picture.width), rows })
        };
        let cols = self.picture.width.div_ceil(width);
        (0..cols * self.picture.height.div_ceil(length))
            .map(|at| piece(at % cols, at / cols))
            .collect()
    }

    pub fn stack(&self, x: u32, z: u32) -> Stack {
        self.stacks[z as usize * self.picture.width as usize + x as usize]
    }

    /// From north to south, with an error in place of each once the job is cancelled.
    pub fn rows(&self, area: Area, cx: &Context) -> impl Iterator<Item = Result<&[Stack]>> {
        let columns = area.columns.start as usize..area.columns.end as usize;
        area.rows.map(move |z| {
            cx.check_cancelled()?;
            Ok(&self.stacks[z as usize * self.picture.width as usize..][columns.clone()])
        })
    }

    /// The layer and palette index of each block in a stack.
    pub fn blocks(&self, stack: Stack) -> impl Iterator<Item = (u16, u16)> {
        let depth = u16::from(stack.depth);
        let support = self.support;
        (0..depth + u16::from(stack.supported)).map(move |below| {
            (stack.top - below, if below < depth { stack.block } else { support })
        })
    }

    /// How many there are of each palette entry.
    pub fn counts(&self, area: Area, cx: &Context) -> Result<Vec<u64>> {
        let mut counts = vec![0; self.palette.len()];
        for row in self.rows(area, cx) {
            for stack in row? {
                counts[usize::from(stack.block)] += u64::from(stack.depth);
                counts[usize::from(self.support)] += u64::from(stack.supported);
            }
        }
        Ok(counts)
    }

    /// Along x, y and z, counted from the whole build's floor.
    pub fn size(&self, area: Area, cx: &Context) -> Result<[u32; 3]> {
        let mut top = 0;
        for row in self.rows(area.clone(), cx) {
            top = row?.iter().fold(top, |top, stack| top.max(stack.top));
        }
        Ok([area.columns.len() as u32, u32::from(top) + 1, area.rows.len() as u32])
    }

    pub fn has_supports(&self, cx: &Context) -> Result<bool> {
        for row in self.rows(self.whole(), cx) {
            if row?.iter().any(|stack| stack.supported) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn intern(&mut self, state: &BlockState) -> u16 {
        let known = self.palette.iter().position(|listed| listed == state);
        known.unwrap_or_else(|| {
            self.palette.push(state.clone());
            self.palette.len() - 1
        }) as u16
    }
}

/// `picture` must keep to the allocation's budget and the staircase's height.
pub(super) fn lay_out(
    picture: MapImage,
    allocation: &Allocation,
    staircase: Staircase,
    version: GameVersion,
    cx: &Context,
) -> Result<Build> {
    let palette = vec![BlockState::air()];
    let mut build = Build { picture, version, palette, support: 0, stacks: Vec::new() };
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
    let single = |block, supported| Stack { block, top: 0, depth: 1, supported };
    let mut supplies: Vec<Vec<(Stack, u64)>> = vec![Vec::new(); 64];
    supplies[0].extend(
        allocation.clear.as_ref().map(|glass| (single(build.intern(glass), false), PLENTY)),
    );
    for supply in allocation.colors.values().flatten() {
        let stack =
            single(build.intern(&supply.material.state), allocation.is_supported(&supply.material));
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
    let heights = |x: usize, start| {
        let pixels = build.picture.pixels[x..].iter().step_by(width);
        let cells = pixels.map(|&pixel| limits.cell(pixel));
        let column: Vec<Cell> = std::iter::once(Some(staircase.north)).chain(cells).collect();
        staircase.heights(&column, start)
    };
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
