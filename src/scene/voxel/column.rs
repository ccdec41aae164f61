//! A finished chunk, with its sections unpacked as they are needed.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::BlockSet;
use super::grid::{self, Grid, INDEX_MASK};
use crate::cache::Lazy;
use crate::world::Chunk;

pub(crate) struct Column<B: BlockSet> {
    pub chunk: Chunk,
    pub derived: B::Derived,
    lowest_section: i32,
    sections: Box<[Lazy<Section<B::Block>>]>,
    size_in_bytes: AtomicUsize,
}

impl<B: BlockSet> Column<B> {
    pub(super) fn new(chunk: Chunk) -> Self {
        let range = chunk.section_range();
        let sections: Box<[_]> = range.clone().map(|_| Lazy::default()).collect();
        let (derived, derived_bytes) = B::blank_derived(&chunk);
        let bytes = chunk.size_in_bytes() + size_of_val(&*sections) + derived_bytes;
        Self { chunk, derived, lowest_section: range.start, sections, size_in_bytes: bytes.into() }
    }

    /// Counts memory that it has come to hold.
    pub fn grow(&self, bytes: usize) {
        self.size_in_bytes.fetch_add(bytes, Relaxed);
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        self.size_in_bytes.load(Relaxed)
    }

    /// None above and below the chunk.
    #[inline]
    pub(super) fn slot(&self, section_y: i32) -> Option<&Lazy<Section<B::Block>>> {
        self.sections.get(section_y.wrapping_sub(self.lowest_section) as usize)
    }
}

pub(crate) struct Section<Block> {
    palette: Box<[Arc<Block>]>,
    grid: GridRef,
}

/// Sections of a single block share their cells.
enum GridRef {
    Shared(&'static Grid),
    Own(Box<Grid>),
}

impl<Block> Section<Block> {
    /// Without `indices`, it is filled with the first block.
    pub(super) fn new(
        palette: Box<[Arc<Block>]>,
        indices: &[u16],
        occupies: impl Fn(&Block) -> bool,
    ) -> Self {
        let occupied: Vec<_> = palette.iter().map(|block| occupies(block)).collect();
        let grid = match indices {
            [] => GridRef::Shared(if occupied[0] { &grid::FULL } else { &grid::EMPTY }),
            _ => GridRef::Own(Grid::new(indices, &occupied)),
        };
        Self { palette, grid }
    }

    #[inline]
    pub fn grid(&self) -> &Grid {
        match &self.grid {
            GridRef::Shared(grid) => grid,
            GridRef::Own(grid) => grid,
        }
    }

    pub fn palette(&self) -> impl Iterator<Item = &Block> {
        self.palette.iter().map(Arc::as_ref)
    }

    /// The block that one of the grid's cells stands for.
    #[inline]
    pub fn block(&self, cell: u16) -> &Block {
        &self.palette[usize::from(cell & INDEX_MASK)]
    }

    /// The block at a [`cell_index`](crate::geom::cell_index).
    #[inline]
    pub fn block_at(&self, index: usize) -> &Block {
        self.block(self.grid().cells[index])
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let has_grid = matches!(self.grid, GridRef::Own(_));
        size_of_val(&*self.palette) + usize::from(has_grid) * size_of::<Grid>()
    }
}
