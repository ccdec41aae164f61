//! Single blocks, for a walk that seldom leaves a chunk.

use std::collections::HashMap;

use glam::IVec3;

use super::{Chunk, Paletted, Terrain};
use crate::block::BlockState;
use crate::context::Context;
use crate::error::Result;
use crate::geom::{ChunkPos, cell_index};

pub(crate) struct BlockReader<'a> {
    terrain: Terrain,
    cx: &'a Context,
    /// The last chunk that was asked for, and those of its sections that were.
    pos: Option<ChunkPos>,
    chunk: Option<Chunk>,
    sections: HashMap<i32, Option<Paletted<BlockState>>>,
}

impl<'a> BlockReader<'a> {
    pub fn new(terrain: Terrain, cx: &'a Context) -> Self {
        Self { terrain, cx, pos: None, chunk: None, sections: HashMap::new() }
    }

    /// Air wherever the save has no finished chunk.
    pub fn get(&mut self, at: IVec3) -> Result<BlockState> {
        let pos = ChunkPos::of_block(at);
        if self.pos != Some(pos) {
            self.chunk = self.terrain.finished_chunk(pos, self.cx)?;
            self.pos = Some(pos);
            self.sections.clear();
        }
        let section_y = at.y >> 4;
        let read = || self.terrain.sound_blocks(self.chunk.as_ref()?, section_y, self.cx);
        let section = self.sections.entry(section_y).or_insert_with(read).as_ref();
        Ok(section.map_or_else(BlockState::air, |blocks| blocks.get(cell_index(at)).clone()))
    }
}
