//! Schematic files, and the lists and pages that go with a build.

pub(crate) mod guide;
mod litematic;
pub(crate) mod materials;
pub(crate) mod mcedit;
mod reading;
pub(crate) mod recipes;
mod sponge;
mod stream;
mod structure;

use std::io::{self, Write};

use super::build::{Area, Build};
use crate::block::BlockState;
use crate::cancel;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::message;
use crate::setting::Setting;
use crate::version::GameVersion;

/// The most cells, air included, that a Java array can hold.
pub(crate) const MAX_CELLS: u64 = i32::MAX as u64 - 8;
/// Sponge keeps sides in 16 bits.
const MAX_SIDE: u16 = u16::MAX;
/// The most columns that are planned or painted.
pub(crate) const MAX_BLOCKS: usize = 32_000_000;
/// The most blocks in one file, whether it is read or written: a block and its support in each column.
const MAX_PLACED: usize = 2 * MAX_BLOCKS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Litematica,
    /// Version 2 is written; 1 to 3 are read.
    Sponge,
    Structure,
    /// It is only read.
    McEdit,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Litematica => "litematica",
            Self::Sponge => "sponge",
            Self::Structure => "structure",
            Self::McEdit => "mcedit",
        }
    }
}

/// A box of blocks. Only those that are not air are kept, since a staircase is nearly all air.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Schematic {
    pub format: Format,
    pub name: String,
    pub version: GameVersion,
    /// Along x, y and z.
    pub size: [u16; 3],
    /// Starts with air.
    pub palette: Vec<BlockState>,
    /// Sorted, which is the order of every format.
    pub blocks: Vec<Placed>,
}

/// A block, counted from the least corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Placed {
    pub y: u16,
    pub z: u16,
    pub x: u16,
    /// An index into the palette.
    pub state: u16,
}

impl Schematic {
    /// Part of a build, no side of which exceeds [`MAX_SIDE`]. Every part keeps the build's floor.
    pub fn of_build(
        build: &Build,
        area: Area,
        format: Format,
        name: String,
        cx: &Context,
    ) -> Result<Self> {
        let counts = build.counts(area.clone(), cx)?;
        let mut palette = vec![BlockState::air()];
        let mut states = vec![0; counts.len()];
        for used in (0..counts.len()).filter(|&block| counts[block] > 0) {
            states[used] = palette.len() as u16;
            palette.push(build.palette[used].clone());
        }
        let mut blocks = Vec::with_capacity(counts.iter().sum::<u64>() as usize);
        for (row, z) in build.rows(area.clone(), cx).zip(0..=MAX_SIDE) {
            for (&stack, x) in row?.iter().zip(0..=MAX_SIDE) {
                let place = |(y, block)| Placed { y, z, x, state: states[usize::from(block)] };
                blocks.extend(build.blocks(stack).map(place));
            }
        }
        let blocks = in_order(blocks, cx)?;
        let size = build.size(area, cx)?.map(|side| side as u16);
        Ok(Self { format, name, version: build.version, size, palette, blocks })
    }

    /// Writes the gzipped file, without ever holding its air in memory.
    pub fn write(&self, file: impl Write, cx: &Context) -> io::Result<()> {
        if self.blocks.len() > MAX_PLACED {
            return Err(needs_splitting(&format!("it has over {MAX_PLACED} blocks")));
        }
        match self.format {
            Format::Litematica => litematic::write(self, file, cx),
            Format::Sponge => sponge::write(self, file, cx),
            Format::Structure => structure::write(self, file, cx),
            Format::McEdit => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    fn cells(&self) -> u64 {
        self.size.iter().map(|&side| u64::from(side)).product()
    }

    /// Where a block comes among all the cells.
    fn index(&self, block: Placed) -> u64 {
        let [width, _, length] = self.size.map(u64::from);
        (u64::from(block.y) * length + u64::from(block.z)) * width + u64::from(block.x)
    }
}

/// Sorted, with one block at each place.
fn in_order(mut blocks: Vec<Placed>, cx: &Context) -> Result<Vec<Placed>> {
    cancel::detached(blocks.len() as u64, cx, move || {
        blocks.sort_unstable();
        blocks.dedup_by_key(|block| (block.y, block.z, block.x));
        blocks
    })
}

fn needs_splitting(reason: &str) -> io::Error {
    Error::failure(message![reason, "; use ", Setting::Split]).into()
}

#[cfg(test)]
mod tests;
