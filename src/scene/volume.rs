//! The blocks around the camera. A chunk is inflated, and a section unpacked, by the first thread
//! whose ray reaches it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use super::game::ColumnNotes;
use super::grid::{self, Grid, INDEX_MASK};
use crate::block::BlockState;
use crate::geom::{ChunkPos, cell_index};
use crate::world::{Chunk, ChunkSlot, Terrain};

/// Past this, [`Volume::trim`] lets go of what is loaded.
const MEMORY_BUDGET_BYTES: usize = 320 << 20;

/// How one look turns block states into what its tracer draws.
pub(crate) trait Baker: Send + Sync + Sized {
    type Block: Send + Sync;

    /// Called about once for each state, whose defaults are filled in.
    fn bake(&self, state: BlockState) -> Self::Block;

    /// Whether rays must stop at a cell that holds this block.
    fn occupies(block: &Self::Block) -> bool;

    /// Where rays must stop in a section, if that is not simply where its blocks are.
    #[inline]
    fn stops_in(_volume: &Volume<Self>, _section: IVec3) -> Option<&Grid> {
        None
    }
}

/// A section as rays find it.
pub(crate) struct Stops<'a>(&'a Grid);

impl<'a> Stops<'a> {
    #[inline]
    pub fn grid(&self) -> &'a Grid {
        self.0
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
}

struct Column<Block> {
    chunk: Chunk,
    lowest_section: i32,
    sections: Box<[OnceLock<Section<Block>>]>,
    size_in_bytes: AtomicUsize,
    /// Stays blank in the classic look.
    notes: ColumnNotes,
}

/// `None` once the chunk is known to be absent, unfinished or damaged.
type ColumnSlot<Block> = OnceLock<Option<Box<Column<Block>>>>;

pub(crate) struct Volume<B: Baker> {
    terrain: Terrain,
    baker: B,
    baked: Mutex<FxHashMap<BlockState, Arc<B::Block>>>,
    air: Section<B::Block>,
    /// A square window of `side` chunks, from `corner` on. Everything outside it is air.
    columns: Vec<ColumnSlot<B::Block>>,
    corner: ChunkPos,
    side: u32,
    chunks_loaded: AtomicUsize,
}

impl<B: Baker> Volume<B> {
    pub fn new(terrain: Terrain, baker: B) -> Self {
        let air = Section {
            palette: [Arc::new(baker.bake(BlockState::air()))].into(),
            grid: GridRef::Shared(&grid::EMPTY),
        };
        Self {
            terrain,
            baker,
            baked: Mutex::default(),
            air,
            columns: Vec::new(),
            corner: ChunkPos { x: 0, z: 0 },
            side: 0,
            chunks_loaded: AtomicUsize::new(0),
        }
    }

    pub fn baker(&self) -> &B {
        &self.baker
    }

    pub(super) fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Moves the window over everything within `reach` blocks of `eye`, keeping the chunks that
    /// stay inside it and dropping the others.
    pub fn focus(&mut self, eye: DVec3, reach: f64) {
        let radius = (reach / 16.0).ceil() as i32 + 2;
        let center = ChunkPos::of_block(eye.floor().as_ivec3());
        let (corner, side) =
            (ChunkPos { x: center.x - radius, z: center.z - radius }, 2 * radius + 1);
        if (corner, side as u32) != (self.corner, self.side) {
            let mut old = std::mem::take(&mut self.columns);
            let positions = (0..side * side)
                .map(|at| ChunkPos { x: corner.x + at % side, z: corner.z + at / side });
            let mut carry = |pos| {
                self.slot_of(pos).map(|slot| std::mem::take(&mut old[slot])).unwrap_or_default()
            };
            self.columns = positions.map(&mut carry).collect();
            (self.corner, self.side) = (corner, side as u32);
            self.chunks_loaded = self.loaded().count().into();
        }
    }

    /// Drops everything once too much is loaded. What is still needed comes back on demand.
    pub fn trim(&mut self) {
        let size_of =
            |column: &Column<_>| column.size_in_bytes.load(Relaxed) + column.notes.size_in_bytes();
        if self.loaded().map(size_of).sum::<usize>() > MEMORY_BUDGET_BYTES {
            self.columns.fill_with(OnceLock::new);
        }
    }

    /// How many finished chunks have been read within the window.
    pub fn chunks_loaded(&self) -> usize {
        self.chunks_loaded.load(Relaxed)
    }

    /// The section at a position counted in sections, loading it if need be.
    pub fn section(&self, pos: IVec3) -> &Section<B::Block> {
        self.section_of(self.column_at(ChunkPos { x: pos.x, z: pos.z }), pos.y)
    }

    /// A finished chunk and what has been worked out about it, loading it if need be.
    #[inline]
    pub(super) fn column(&self, pos: ChunkPos) -> Option<(&Chunk, &ColumnNotes)> {
        self.column_at(pos).map(|column| (&column.chunk, &column.notes))
    }

    /// Whether the eight chunks around this one lie in the window too.
    #[inline]
    pub(super) fn surrounds(&self, ChunkPos { x, z }: ChunkPos) -> bool {
        [-1, 1]
            .into_iter()
            .all(|step| self.slot_of(ChunkPos { x: x + step, z: z + step }).is_some())
    }

    /// Where rays must stop in a section, or `None` if its chunk would have to be read.
    #[inline]
    pub fn section_if_at_hand(&self, pos: IVec3) -> Option<Stops<'_>> {
        let column = match self.slot_of(ChunkPos { x: pos.x, z: pos.z }) {
            Some(slot) => self.columns[slot].get()?.as_deref(),
            None => None,
        };
        Some(Stops(B::stops_in(self, pos).unwrap_or_else(|| self.section_of(column, pos.y).grid())))
    }

    pub fn block_at(&self, block: IVec3) -> &B::Block {
        let section = self.section(block >> 4);
        section.block(section.grid().cells[cell_index(block)])
    }

    #[inline]
    fn column_at(&self, pos: ChunkPos) -> Option<&Column<B::Block>> {
        self.columns[self.slot_of(pos)?].get_or_init(|| self.load(pos)).as_deref()
    }

    fn loaded(&self) -> impl Iterator<Item = &Column<B::Block>> {
        self.columns.iter().filter_map(|slot| slot.get()?.as_deref())
    }

    #[inline]
    fn slot_of(&self, pos: ChunkPos) -> Option<usize> {
        let (x, z) =
            (pos.x.wrapping_sub(self.corner.x) as u32, pos.z.wrapping_sub(self.corner.z) as u32);
        (x < self.side && z < self.side).then(|| (z * self.side + x) as usize)
    }

    #[inline]
    fn section_of<'a>(
        &'a self,
        column: Option<&'a Column<B::Block>>,
        y: i32,
    ) -> &'a Section<B::Block> {
        let found = column.and_then(|column| {
            let slot = column.sections.get(y.wrapping_sub(column.lowest_section) as usize)?;
            Some(slot.get_or_init(|| self.unpack(column, y)))
        });
        found.unwrap_or(&self.air)
    }

    fn load(&self, pos: ChunkPos) -> Option<Box<Column<B::Block>>> {
        let ChunkSlot::Finished(chunk) = self.terrain.chunk(pos) else { return None };
        self.chunks_loaded.fetch_add(1, Relaxed);
        let range = chunk.section_range();
        let sections: Box<[_]> = range.clone().map(|_| OnceLock::new()).collect();
        let size_in_bytes = AtomicUsize::new(chunk.size_in_bytes() + size_of_val(&*sections));
        let notes = ColumnNotes::default();
        Some(Box::new(Column {
            chunk,
            lowest_section: range.start,
            sections,
            size_in_bytes,
            notes,
        }))
    }

    fn unpack(&self, column: &Column<B::Block>, y: i32) -> Section<B::Block> {
        let Some(blocks) = self.terrain.blocks(&column.chunk, y) else {
            return Section {
                palette: self.air.palette.clone(),
                grid: GridRef::Shared(&grid::EMPTY),
            };
        };
        let palette: Box<[_]> =
            blocks.palette.into_iter().map(|state| self.intern(state)).collect();
        let occupied: Vec<_> = palette.iter().map(|block| B::occupies(block)).collect();
        let grid = if blocks.indices.is_empty() {
            GridRef::Shared(if occupied[0] { &grid::FULL } else { &grid::EMPTY })
        } else {
            column.size_in_bytes.fetch_add(size_of::<Grid>() + size_of_val(&*palette), Relaxed);
            GridRef::Own(Grid::new(&blocks.indices, &occupied))
        };
        Section { palette, grid }
    }

    fn intern(&self, state: BlockState) -> Arc<B::Block> {
        let baked = || self.baked.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(block) = baked().get(&state) {
            return block.clone();
        }
        // Baking may read files, so the lock is not held meanwhile.
        let block = Arc::new(self.baker.bake(state.with_defaults()));
        baked().entry(state).or_insert(block).clone()
    }
}
