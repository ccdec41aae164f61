//! Blocks that come from no save, such as a schematic's.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::IVec3;

use super::{Chunk, Paletted};
use crate::block::BlockState;
use crate::geom::{ChunkPos, cell_index};

/// A block's cell in its section, and its place in the palette.
type Placed = (u16, u16);

pub(crate) struct Assembly {
    /// No other has the same.
    pub(super) id: u64,
    palette: Vec<BlockState>,
    /// By chunk and section. Only what is not air is kept.
    chunks: BTreeMap<ChunkPos, BTreeMap<i32, Vec<Placed>>>,
}

impl Assembly {
    /// A chunk counts its sections in a signed byte.
    pub const MAX_HEIGHT: u16 = 128 * 16;

    pub fn new(palette: Vec<BlockState>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT_ID.fetch_add(1, Relaxed), palette, chunks: BTreeMap::new() }
    }

    /// `state` is an index into the palette. Its y is from 0, and below [`Self::MAX_HEIGHT`].
    pub fn place(&mut self, at: IVec3, state: u16) {
        let sections = self.chunks.entry(ChunkPos::of_block(at)).or_default();
        sections.entry(at.y >> 4).or_default().push((cell_index(at) as u16, state));
    }

    pub(super) fn listed_chunks(&self) -> Vec<ChunkPos> {
        self.chunks.keys().copied().collect()
    }

    pub(super) fn chunk(&self, pos: ChunkPos) -> Option<Chunk> {
        Some(Chunk::hollow(pos, self.chunks.get(&pos)?.keys().copied()))
    }

    pub(super) fn blocks(&self, pos: ChunkPos, section_y: i32) -> Option<Paletted<BlockState>> {
        let mut section = Paletted { palette: vec![BlockState::air()], indices: vec![0; 4096] };
        let mut places = BTreeMap::new();
        for &(cell, state) in self.chunks.get(&pos)?.get(&section_y)? {
            section.indices[usize::from(cell)] = *places.entry(state).or_insert_with(|| {
                section.palette.push(self.palette[usize::from(state)].clone());
                section.palette.len() as u16 - 1
            });
        }
        Some(section)
    }
}
