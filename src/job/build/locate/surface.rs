//! A schematic and a chunk as seen from above, in terms that the two can be compared in.

use std::collections::HashMap;
use std::hash::BuildHasher;

use glam::IVec2;
use rustc_hash::FxBuildHasher;

use crate::block::BlockState;
use crate::cancel;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::geom::ChunkPos;
use crate::mapart::schematic::{MAX_BLOCKS, Schematic};
use crate::world::{Paletted, Terrain};

/// The highest block of a column that is of a kind that the schematic has. So snow on a build, or a
/// roof over it, does not hide it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Top {
    /// The first entry of the schematic's palette that has its name.
    pub kind: u16,
    pub y: i32,
}

/// Tops, row by row.
pub(super) struct Surface {
    pub size: IVec2,
    tops: Vec<Option<Top>>,
}

pub(super) struct Kinds<'a>(HashMap<&'a str, u16>);

impl<'a> Kinds<'a> {
    pub fn new(schematic: &'a Schematic) -> Self {
        let entries = schematic.palette.iter().enumerate().skip(1).rev();
        Self(entries.map(|(index, state)| (state.name(), index as u16)).collect())
    }

    pub fn of(&self, state: &BlockState) -> Option<u16> {
        self.0.get(state.name()).copied()
    }
}

impl Surface {
    pub fn of_schematic(schematic: &Schematic, kinds: &Kinds, cx: &Context) -> Result<Self> {
        let [width, _, length] = schematic.size.map(usize::from);
        if width * length > MAX_BLOCKS {
            return Err(Error::failure(format!("it covers over {MAX_BLOCKS} columns; split it")));
        }
        let kinds: Vec<_> = schematic.palette.iter().map(|state| kinds.of(state)).collect();
        let mut tops = cancel::filled(None, width * length, cx)?;
        // The blocks are sorted from the bottom up.
        for band in cancel::bands(&schematic.blocks, cx) {
            for block in band? {
                let top =
                    kinds[usize::from(block.state)].map(|kind| Top { kind, y: block.y.into() });
                tops[usize::from(block.z) * width + usize::from(block.x)] = top;
            }
        }
        Ok(Self { size: IVec2::new(width as i32, length as i32), tops })
    }

    pub fn of_chunk(terrain: &Terrain, pos: ChunkPos, kinds: &Kinds, cx: &Context) -> Result<Self> {
        let mut surface = Self { size: IVec2::splat(16), tops: vec![None; 256] };
        let Some(chunk) = terrain.finished_chunk(pos, cx)? else { return Ok(surface) };
        for section in chunk.section_range().rev() {
            let Some(blocks) = terrain.sound_blocks(&chunk, section, cx) else { continue };
            let palette: Vec<_> = blocks.palette.iter().map(|state| kinds.of(state)).collect();
            if palette.iter().all(Option::is_none) {
                continue;
            }
            let blocks = Paletted { palette, indices: blocks.indices };
            for (column, top) in
                surface.tops.iter_mut().enumerate().filter(|(_, top)| top.is_none())
            {
                *top = (0..16).rev().find_map(|y| {
                    let kind = (*blocks.get(y as usize * 256 + column))?;
                    Some(Top { kind, y: section * 16 + y })
                });
            }
            if surface.tops.iter().all(Option::is_some) {
                break;
            }
        }
        Ok(surface)
    }

    pub fn at(&self, place: IVec2) -> Option<Top> {
        self.tops[place.y as usize * self.size.x as usize + place.x as usize]
    }

    /// A fingerprint of the kinds and steps of `length` tops from `start` southward, if all are there.
    /// It is the same at any height.
    pub fn strip(&self, start: IVec2, length: i32) -> Option<u64> {
        let first = self.at(start)?;
        (0..length).try_fold(0, |hash: u64, row| {
            let top = self.at(start + IVec2::Y * row)?;
            Some(FxBuildHasher.hash_one((hash, top.kind, top.y - first.y)))
        })
    }
}
