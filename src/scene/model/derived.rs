//! What the game look works out about a chunk, each piece when it is first needed.
//!
//! A piece depends only on its own chunk and the eight around it, never on what happens to be loaded, so
//! a picture is the same in any order and at any thread count.

use std::ops::Range;
use std::sync::Arc;

use glam::IVec3;

use super::occupancy::{Occupancy, Overhang, Wetness};
use super::prop::Prop;
use super::{Block, ModelWindow, Models, Rows, steps_around};
use crate::cache::{Lazy, Log};
use crate::geom::ChunkPos;
use crate::pack::Biome;
use crate::scene::voxel::{Column, Section};
use crate::world::{Chunk, Terrain};

/// Before 1.18 a chunk leaves out the sections above its blocks, into which its neighbours' props may reach.
const OLD_TOP_SECTION: i32 = 15;

/// How high a beacon's beam goes.
pub(in crate::scene) const BEAM_SECTIONS: i32 = 32;

pub(crate) struct ColumnData {
    /// From one below the lowest section that holds anything to one above the highest.
    sections: Box<[SectionData]>,
    lowest_section: i32,
    absent_neighbours: Lazy<Box<[IVec3]>>,
    pub(in crate::scene) heightmap: Lazy<Box<Heightmap>>,
}

#[derive(Default)]
pub(in crate::scene) struct SectionData {
    pub(super) overhangs: Lazy<Box<[Overhang]>>,
    pub(super) props: Lazy<Box<[Arc<Prop>]>>,
    pub(super) wetness: Lazy<Box<Wetness>>,
    /// None where the section's own grid says it all.
    pub(super) occupancy: Lazy<Option<Box<Occupancy>>>,
    pub occluders: Lazy<Box<Occluders>>,
    pub light: Lazy<Box<LightLevels>>,
    pub biomes: Lazy<Box<Biomes>>,
}

/// For each z and x of a chunk, the lowest y that the sky shines straight down on.
pub(in crate::scene) type Heightmap = [i32; 256];

/// For each cell, the sky light in the high half of a byte and the block light in the low half.
pub(in crate::scene) type LightLevels = [u8; 4096];

/// What the blocks of a section do to light.
pub(in crate::scene) struct Occluders {
    /// For each [`Face`](crate::geom::Face), the cells that let no light through that side.
    pub shut: [Rows; 6],
    /// The cells that give light, and how much.
    pub lamps: Vec<(u16, u8)>,
}

/// A section's biomes, in cells of 4 x 4 x 4 blocks.
pub(in crate::scene) struct Biomes {
    pub palette: Vec<Arc<Biome>>,
    pub cells: [u16; 64],
}

impl ColumnData {
    /// And how many bytes it takes.
    pub(super) fn blank(chunk: &Chunk) -> (Self, usize) {
        let beams = chunk.occupants.beacons.iter().map(|at| (at.y >> 4) + BEAM_SECTIONS);
        let held = chunk.occupants.sections().chain(beams).chain([OLD_TOP_SECTION]);
        let Range { start, end } =
            held.fold(chunk.section_range(), |range, y| range.start.min(y)..range.end.max(y + 1));
        let data = Self {
            sections: (start - 1..=end).map(|_| SectionData::default()).collect(),
            lowest_section: start - 1,
            absent_neighbours: Lazy::default(),
            heightmap: Lazy::default(),
        };
        let bytes = size_of_val(&*data.sections);
        (data, bytes)
    }

    /// The sections that anything may reach into.
    pub fn section_range(&self) -> Range<i32> {
        self.lowest_section..self.lowest_section + self.sections.len() as i32
    }
}

/// A section of a finished chunk. Whatever is read through it tells its findings to `log`.
#[derive(Clone, Copy)]
pub(in crate::scene) struct SectionRef<'a> {
    window: &'a ModelWindow<'a>,
    pub log: &'a Log,
    pub column: &'a Column<Models>,
    pub data: &'a SectionData,
    /// In sections.
    pub position: IVec3,
}

impl<'a> SectionRef<'a> {
    /// None where no chunk is, and well above and below one.
    #[inline]
    pub fn find(window: &'a ModelWindow<'a>, log: &'a Log, position: IVec3) -> Option<Self> {
        let column = window.column(ChunkPos { x: position.x, z: position.z }, log)?;
        Self::in_column(window, log, column, position)
    }

    /// The chunk's section that is nearest to `position`.
    pub fn nearest(window: &'a ModelWindow<'a>, log: &'a Log, position: IVec3) -> Option<Self> {
        let column = window.column(ChunkPos { x: position.x, z: position.z }, log)?;
        let range = column.chunk.section_range();
        let y = position.y.min(range.end - 1).max(range.start);
        Self::in_column(window, log, column, position.with_y(y))
    }

    #[inline]
    pub(super) fn in_column(
        window: &'a ModelWindow<'a>,
        log: &'a Log,
        column: &'a Column<Models>,
        position: IVec3,
    ) -> Option<Self> {
        let index = position.y.wrapping_sub(column.derived.lowest_section) as usize;
        Some(Self { window, log, column, data: column.derived.sections.get(index)?, position })
    }

    pub fn beside(self, step: IVec3) -> Option<Self> {
        Self::find(self.window, self.log, self.position + step)
    }

    pub fn nearest_beside(self, step: IVec3) -> Option<Self> {
        Self::nearest(self.window, self.log, self.position + step)
    }

    pub fn models(self) -> &'a Models {
        self.window.volume().blocks()
    }

    pub fn terrain(self) -> &'a Terrain {
        self.window.volume().terrain()
    }

    pub fn blocks(self) -> &'a Section<Block> {
        self.blocks_at_height(self.position.y)
    }

    /// Those of any section of its chunk.
    pub fn blocks_at_height(self, section_y: i32) -> &'a Section<Block> {
        self.window.volume().section(self.column, section_y).get(self.log)
    }

    /// The piece in `slot`, which is made if need be and counted in its chunk's size.
    #[inline]
    pub fn derive<T: ?Sized>(
        self,
        slot: &'a Lazy<Box<T>>,
        make: impl FnOnce(SectionRef<'_>) -> Box<T>,
    ) -> &'a T {
        slot.get(self.log, |log| {
            let piece = make(self.telling(log));
            self.column.grow(size_of_val(&*piece));
            piece
        })
    }

    /// The same section with another log.
    pub(super) fn telling(self, log: &'a Log) -> Self {
        Self { log, ..self }
    }

    /// The level steps, in chunks, to those of the eight around that are missing or unfinished.
    pub(super) fn absent_neighbours(self) -> &'a [IVec3] {
        self.derive(&self.column.derived.absent_neighbours, |section| {
            let is_absent = |&step: &IVec3| section.nearest_beside(step).is_none();
            steps_around().filter(|step| step.y == 0).filter(is_absent).collect()
        })
    }
}
