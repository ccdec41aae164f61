//! Compares a schematic with what stands in a world.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::survey::scan_schematic;
use crate::block::BlockState;
use crate::cancel;
use crate::context::Context;
use crate::error::Result;
use crate::geom::{ChunkPos, cell_index};
use crate::map_color::BaseColor;
use crate::mapart::schematic::{Placed, Schematic};
use crate::mapart::survey::{ColumnScan, MapBlock};
use crate::world::{Paletted, Terrain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum FaultKind {
    /// Another block stands there.
    Wrong,
    Missing,
    /// A block inside the schematic's box hides part of the build from the map.
    Extra,
}

pub(crate) struct Fault {
    pub kind: FaultKind,
    pub at: IVec3,
    /// An index into the schematic's palette.
    pub expected: u16,
    pub found: Arc<BlockState>,
}

#[derive(Default)]
pub(crate) struct Verdict {
    /// By kind, and then in the order of building: column by column, from north to south.
    pub faults: Vec<Fault>,
    /// Blocks above the schematic's box that hide part of it, which may be meant.
    pub overhead: Vec<IVec3>,
    /// Chunks under the build that the save lacks.
    pub absent_chunks: usize,
}

/// `corner` is where the schematic's least corner lies.
pub(crate) fn compare(
    schematic: &Schematic,
    terrain: &Terrain,
    corner: IVec3,
    cx: &Context,
) -> Result<Verdict> {
    let site = Site { schematic, corner, scans: scan_schematic(schematic, cx)? };
    let mut by_chunk = BTreeMap::<ChunkPos, Vec<Placed>>::new();
    for band in cancel::bands(&schematic.blocks, cx) {
        for &block in band? {
            by_chunk.entry(ChunkPos::of_block(site.position(block))).or_default().push(block);
        }
    }
    let verdicts: Vec<_> = by_chunk
        .into_par_iter()
        .map(|(pos, blocks)| site.check(terrain, pos, &blocks, cx))
        .collect::<Result<_>>()?;
    let faults = verdicts.iter().map(|verdict| verdict.faults.len() as u64).sum();
    cancel::detached(faults, cx, move || Verdict::joined(verdicts))
}

impl Verdict {
    fn joined(parts: Vec<Self>) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.faults.extend(part.faults);
            whole.overhead.extend(part.overhead);
            whole.absent_chunks += part.absent_chunks;
        }
        whole.faults.sort_unstable_by_key(|fault| (fault.kind, fault.at.xzy().to_array()));
        whole
    }

    /// How many of the schematic's blocks are wrong or missing.
    pub fn misplaced(&self) -> usize {
        self.faults.partition_point(|fault| fault.kind < FaultKind::Extra)
    }
}

struct Site<'a> {
    schematic: &'a Schematic,
    corner: IVec3,
    scans: Vec<ColumnScan>,
}

/// A block of the world, with how a map sees it.
type Found = (Arc<BlockState>, MapBlock);

impl Site<'_> {
    fn position(&self, Placed { x, y, z, .. }: Placed) -> IVec3 {
        self.corner + IVec3::new(x.into(), y.into(), z.into())
    }

    fn check(
        &self,
        terrain: &Terrain,
        pos: ChunkPos,
        blocks: &[Placed],
        cx: &Context,
    ) -> Result<Verdict> {
        let sections = read_sections(terrain, pos, self.corner.y >> 4, cx)?;
        let mut verdict =
            Verdict { absent_chunks: sections.is_none().into(), ..Verdict::default() };
        let sections = sections.unwrap_or_default();
        let air = found(BlockState::air());
        let block_at =
            |at: IVec3| sections.get(&(at.y >> 4)).map_or(&air, |s| s.get(cell_index(at)));
        let sky = sections.last_key_value().map_or(i32::MIN, |(&section, _)| section * 16 + 15);
        let map_blocks: Vec<_> = self.schematic.palette.iter().map(MapBlock::of).collect();

        for &block in blocks {
            let at = self.position(block);
            let index = usize::from(block.state);
            let (state, map_block) = block_at(at);
            // Other states, such as a fence's sides, change by themselves and do not show on a map.
            if state.name() != self.schematic.palette[index].name()
                || *map_block != map_blocks[index]
            {
                let kind = if state.is_air() { FaultKind::Missing } else { FaultKind::Wrong };
                verdict.faults.push(Fault {
                    kind,
                    at,
                    expected: block.state,
                    found: state.clone(),
                });
            }
            if !self.shows(block) {
                continue;
            }
            for at in (at.y + 1..=sky).map(|y| at.with_y(y)) {
                let (state, map_block) = block_at(at);
                if map_block.color == BaseColor::NONE {
                    continue;
                }
                if at.y - self.corner.y >= self.schematic.size[1].into() {
                    verdict.overhead.push(at);
                    break;
                }
                verdict.faults.push(Fault {
                    kind: FaultKind::Extra,
                    at,
                    expected: 0,
                    found: state.clone(),
                });
            }
        }
        Ok(verdict)
    }

    fn shows(&self, block: Placed) -> bool {
        let column =
            usize::from(block.z) * usize::from(self.schematic.size[0]) + usize::from(block.x);
        self.scans[column].height() == Some(block.y.into())
    }
}

fn found(state: BlockState) -> Found {
    let map_block = MapBlock::of(&state);
    (state.into(), map_block)
}

/// The sections from `lowest` up that hold more than air, if the chunk is there.
fn read_sections(
    terrain: &Terrain,
    pos: ChunkPos,
    lowest: i32,
    cx: &Context,
) -> Result<Option<BTreeMap<i32, Paletted<Found>>>> {
    let Some(chunk) = terrain.finished_chunk(pos, cx)? else { return Ok(None) };
    let read = |section| {
        let Paletted { palette, indices } = terrain.sound_blocks(&chunk, section, cx)?;
        let has_blocks = !palette.iter().all(BlockState::is_air);
        let palette = palette.into_iter().map(found).collect();
        has_blocks.then_some((section, Paletted { palette, indices }))
    };
    Ok(Some(chunk.section_range().filter(|&section| section >= lowest).filter_map(read).collect()))
}
