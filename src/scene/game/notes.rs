//! What the game look works out about a chunk, each piece when it is first needed.

use std::ops::Range;
use std::sync::OnceLock;

use glam::IVec3;

use super::biomes::Biomes;
use super::flood::{Optics, Skyline};
use super::light::Levels;
use super::occupancy::{Occupancy, Overhang, Wetness};
use super::{Scene, steps_around};
use crate::geom::ChunkPos;
use crate::scene::grid::Grid;
use crate::world::Chunk;

#[derive(Default)]
pub(crate) struct ColumnNotes {
    /// From one below the chunk's lowest section, whose y comes first, to one above its highest.
    sections: OnceLock<(i32, Box<[SectionNotes]>)>,
    absent_neighbours: OnceLock<Vec<IVec3>>,
    pub(super) skyline: OnceLock<Box<Skyline>>,
}

#[derive(Default)]
pub(super) struct SectionNotes {
    pub overhangs: OnceLock<Vec<Overhang>>,
    pub wetness: OnceLock<Box<Wetness>>,
    /// None where the section's own grid says it all.
    pub occupancy: OnceLock<Option<Box<Occupancy>>>,
    pub optics: OnceLock<Box<Optics>>,
    pub light: OnceLock<Box<Levels>>,
    pub biomes: OnceLock<Box<Biomes>>,
}

/// A section of a finished chunk.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub scene: &'a Scene,
    /// In sections.
    pub position: IVec3,
    pub chunk: &'a Chunk,
    pub column: &'a ColumnNotes,
    pub notes: &'a SectionNotes,
}

impl<'a> Place<'a> {
    /// None where no chunk is, and well above and below one.
    #[inline]
    pub fn find(scene: &'a Scene, position: IVec3) -> Option<Self> {
        let (chunk, column) = scene.column(ChunkPos { x: position.x, z: position.z })?;
        let (lowest, sections) = column.sections.get_or_init(|| {
            let Range { start, end } = chunk.section_range();
            (start - 1, (start - 1..=end).map(|_| SectionNotes::default()).collect())
        });
        let notes = sections.get(usize::try_from(position.y - lowest).ok()?)?;
        Some(Self { scene, position, chunk, column, notes })
    }

    /// The chunk's section that is nearest to `position`.
    pub fn nearest(scene: &'a Scene, position: IVec3) -> Option<Self> {
        let range = scene.column(ChunkPos { x: position.x, z: position.z })?.0.section_range();
        Self::find(scene, position.with_y(position.y.min(range.end - 1).max(range.start)))
    }

    pub fn beside(self, step: IVec3) -> Option<Self> {
        Self::find(self.scene, self.position + step)
    }

    /// The level steps, in chunks, to those of the eight around that are missing or unfinished.
    pub fn absent_neighbours(self) -> &'a [IVec3] {
        self.column.absent_neighbours.get_or_init(|| {
            let is_absent = |at: IVec3| self.scene.column(ChunkPos { x: at.x, z: at.z }).is_none();
            steps_around().filter(|&step| step.y == 0 && is_absent(self.position + step)).collect()
        })
    }
}

impl ColumnNotes {
    pub fn size_in_bytes(&self) -> usize {
        fn size_if_set<T>(slot: &OnceLock<Box<T>>) -> usize {
            slot.get().map_or(0, |_| size_of::<T>())
        }
        let of_section = |notes: &SectionNotes| {
            let has_grid = notes.occupancy.get().is_some_and(Option::is_some);
            size_of::<SectionNotes>()
                + notes.overhangs.get().map_or(0, |list| size_of_val(list.as_slice()))
                + usize::from(has_grid) * size_of::<Grid>()
                + size_if_set(&notes.wetness)
                + size_if_set(&notes.optics)
                + size_if_set(&notes.light)
                + size_if_set(&notes.biomes)
        };
        self.sections.get().map_or(0, |(_, sections)| sections.iter().map(of_section).sum())
    }
}
