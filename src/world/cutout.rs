//! The part of some terrain that lies inside a box.

use rayon::prelude::*;

use super::{Paletted, Terrain};
use crate::block::BlockState;
use crate::context::Context;
use crate::error::Result;
use crate::geom::{BlockBox, ChunkPos};

/// Turns the blocks of a section that lie outside `bounds` into air.
pub(super) fn cut(
    mut blocks: Paletted<BlockState>,
    section: BlockBox,
    bounds: BlockBox,
) -> Paletted<BlockState> {
    if bounds.contains(section) {
        return blocks;
    }
    let air = blocks.palette.len() as u16;
    blocks.palette.push(BlockState::air());
    blocks.indices.resize(4096, 0);
    for (cell, index) in blocks.indices.iter_mut().enumerate() {
        if !bounds.contains(section.cell(cell)) {
            *index = air;
        }
    }
    blocks
}

impl Terrain {
    /// The least box that holds all of its blocks, if it has any. It reads every chunk.
    pub fn filled_part(&self, cx: &Context) -> Result<Option<BlockBox>> {
        let parts = self.listed_chunks(cx)?.into_par_iter().map(|pos| self.filled_part_of(pos, cx));
        Ok(parts.collect::<Result<Vec<_>>>()?.into_iter().flatten().reduce(BlockBox::union))
    }

    fn filled_part_of(&self, pos: ChunkPos, cx: &Context) -> Result<Option<BlockBox>> {
        let Some(chunk) = self.finished_chunk(pos, cx)? else { return Ok(None) };
        let mut filled: Option<BlockBox> = None;
        // From both ends inward, since what lies between two full sections need not be read.
        let mut sections = chunk.section_range();
        let mut is_from_top = false;
        while let Some(section_y) = if is_from_top { sections.next_back() } else { sections.next() }
        {
            let section = BlockBox::of_section(pos, section_y);
            if filled.is_some_and(|filled| filled.contains(section)) {
                continue;
            }
            let Some(blocks) = self.sound_blocks(&chunk, section_y, cx) else { continue };
            let shows = Paletted {
                palette: blocks.palette.iter().map(is_visible).collect(),
                indices: blocks.indices,
            };
            let cells = (0..4096).filter(|&cell| *shows.get(cell)).map(|cell| section.cell(cell));
            filled = cells.chain(filled).reduce(BlockBox::union);
            is_from_top = filled.is_some();
        }
        Ok(filled)
    }
}

fn is_visible(state: &BlockState) -> bool {
    !state.is_air() && !matches!(state.short_name(), "barrier" | "light" | "structure_void")
}
