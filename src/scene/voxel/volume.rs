//! One dimension of one save, in one look: what stays the same from frame to frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{BlockSet, ChunkCache, Column, Section};
use crate::block::BlockState;
use crate::cache::{Loaded, Log, Memo, Stamp};
use crate::geom::ChunkPos;
use crate::world::Terrain;

/// A chunk as it was read. The column is `None` if it is missing, unfinished or damaged.
pub(super) type ReadChunk<B> = Loaded<Option<Column<B>>>;

pub(crate) struct Volume<B: BlockSet> {
    pub(super) id: u64,
    pub(super) cache: Arc<ChunkCache>,
    pub(super) air: Loaded<Section<B::Block>>,
    terrain: Terrain,
    blocks: B,
    baked: Memo<BlockState, Arc<B::Block>>,
}

impl<B: BlockSet> Volume<B> {
    pub fn new(terrain: Terrain, blocks: B, cache: Arc<ChunkCache>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let air = Loaded::by(|log| {
            Section::new([Arc::new(blocks.bake(BlockState::air(), log))].into(), &[], B::occupies)
        });
        Self {
            id: NEXT_ID.fetch_add(1, Relaxed),
            cache,
            air,
            terrain,
            blocks,
            baked: Memo::default(),
        }
    }

    pub fn blocks(&self) -> &B {
        &self.blocks
    }

    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The first thread to ask for a section unpacks it.
    #[inline]
    pub fn section<'a>(&'a self, column: &'a Column<B>, y: i32) -> &'a Loaded<Section<B::Block>> {
        match column.slot(y) {
            Some(slot) => slot.force(|log| self.unpack(column, y, log)),
            None => &self.air,
        }
    }

    pub(super) fn cached(&self, pos: ChunkPos, stamp: Stamp) -> Option<Arc<ReadChunk<B>>> {
        self.cache.get((self.id, pos), stamp)
    }

    pub(super) fn read(&self, pos: ChunkPos, stamp: Stamp) -> Arc<ReadChunk<B>> {
        let read = Loaded::by(|log| self.terrain.chunk(pos, log).finished().map(Column::new));
        let read = Arc::new(read);
        self.cache.put((self.id, pos), stamp, read.clone());
        read
    }

    fn unpack(&self, column: &Column<B>, y: i32, log: &Log) -> Section<B::Block> {
        let (states, indices) = match self.blocks.states(&self.terrain, &column.chunk, y, log) {
            Some(stored) => (stored.palette, stored.indices),
            None => (vec![BlockState::air()], Vec::new()),
        };
        let baked = |state: &BlockState| {
            self.baked.get(state, log, |log| Arc::new(self.blocks.bake(state.with_defaults(), log)))
        };
        let section = Section::new(states.iter().map(baked).collect(), &indices, B::occupies);
        column.grow(section.heap_bytes());
        section
    }
}
