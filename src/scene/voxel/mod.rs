//! The blocks of a dimension, loaded as rays reach them.
//!
//! A session has one [`ChunkCache`] for all its [`Volume`]s. A frame sees a volume through a [`Window`] of
//! its own, so frames can run at once, and each knows what it met.

mod chunk_cache;
mod column;
pub(crate) mod grid;
mod recent;
mod volume;
mod window;

use glam::IVec3;

pub(crate) use self::chunk_cache::ChunkCache;
pub(crate) use self::column::{Column, Section};
use self::grid::Grid;
pub(crate) use self::recent::{RecentSections, SECTION_KEY_BITS, section_key};
pub(crate) use self::volume::Volume;
pub(crate) use self::window::Window;
use crate::block::BlockState;
use crate::cache::{Findings, Log};
use crate::world::{Chunk, Paletted, Terrain};

/// How one look turns block states into what its tracer draws.
pub(crate) trait BlockSet: Send + Sync + Sized + 'static {
    type Block: Send + Sync;

    /// What the look works out about a chunk. It may depend on the eight chunks around, and no others.
    type Derived: Send + Sync;

    /// A section's states, which the look may tell further apart.
    fn states(
        &self,
        terrain: &Terrain,
        chunk: &Chunk,
        y: i32,
        log: &Log,
    ) -> Option<Paletted<BlockState>> {
        terrain.blocks(chunk, y, log)
    }

    /// Called about once for each state, whose defaults are filled in.
    fn bake(&self, state: BlockState, log: &Log) -> Self::Block;

    /// Whether rays must stop at a cell that holds this block.
    fn occupies(block: &Self::Block) -> bool;

    /// With nothing worked out yet, and how many bytes that takes.
    fn blank_derived(chunk: &Chunk) -> (Self::Derived, usize);

    /// Where rays must stop in a section of `column`, and what a ray that enters it must report.
    #[inline]
    fn stops<'a>(
        window: &'a Window<'a, Self>,
        column: &'a Column<Self>,
        section: IVec3,
    ) -> (&'a Grid, &'a Findings) {
        let section = window.volume().section(column, section.y);
        (section.value.grid(), &section.findings)
    }
}
