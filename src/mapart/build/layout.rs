//! A finished plan: which block stands where.

use std::ops::Range;

use crate::block::BlockState;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::{MAP_SIZE, MapImage};
use crate::mapart::dither::stairs::HeightRange;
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
    /// Whether every block can be placed against another, in the order of [`Self::steps`].
    pub is_placeable: bool,
    /// Row by row.
    pub(super) stacks: Vec<Stack>,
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
    /// How many support blocks are right beneath it.
    pub supports: u16,
    /// It would fall or break without the block beneath it.
    pub is_loose: bool,
}

impl Stack {
    /// The layer of its lowest block.
    pub fn bottom(self) -> u16 {
        self.top + 1 - u16::from(self.depth.max(1)) - self.supports
    }

    /// The layers that a neighbour can be placed against, or that can be placed against a neighbour.
    /// A loose block is neither: it comes after its support, and a click replaces some, such as lichen.
    pub(super) fn firm_layers(self) -> Option<HeightRange> {
        let high = self.top as i16 - i16::from(self.is_loose);
        (self.depth > 0).then(|| HeightRange { low: self.bottom() as i16, high })
    }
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
        (0..depth + stack.supports).map(move |below| {
            (stack.top - below, if below < depth { stack.block } else { support })
        })
    }

    /// How many there are of each palette entry.
    pub fn counts(&self, area: Area, cx: &Context) -> Result<Vec<u64>> {
        let mut counts = vec![0; self.palette.len()];
        for row in self.rows(area, cx) {
            for stack in row? {
                counts[usize::from(stack.block)] += u64::from(stack.depth);
                counts[usize::from(self.support)] += u64::from(stack.supports);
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
            if row?.iter().any(|stack| stack.supports > 0) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn intern(&mut self, state: &BlockState) -> u16 {
        let known = self.palette.iter().position(|listed| listed == state);
        known.unwrap_or_else(|| {
            self.palette.push(state.clone());
            self.palette.len() - 1
        }) as u16
    }
}
