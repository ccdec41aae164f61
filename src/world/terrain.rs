//! The chunks of one dimension. Damage is a warning, and a file that cannot be read is a failure.
//!
//! A job reads through the methods that take its context. A scene, which outlives jobs, passes a log.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use rayon::prelude::*;

use super::dimension::{Dimension, DimensionId};
use super::java::chunk::Chunk;
use super::java::packed::Paletted;
use super::java::region::{Damage, RegionFolder};
use super::java::section::{Biome, StoredLight};
use crate::block::BlockState;
use crate::cache::{Log, Stamp};
use crate::context::Context;
use crate::error::Result;
use crate::geom::{ChunkPos, RegionPos};
use crate::version::GameVersion;

/// How many chunks are read between two reports of progress.
const BATCH: usize = 1024;

/// How many chunks are tried for a version before the save is taken to have none.
const VERSION_TRIES: usize = 64;

pub(crate) enum ChunkSlot {
    Missing,
    /// The game began to generate it and would not show it yet.
    Unfinished,
    /// Or unreadable. The log has been told.
    Damaged,
    Finished(Chunk),
}

impl ChunkSlot {
    pub fn finished(self) -> Option<Chunk> {
        if let Self::Finished(chunk) = self { Some(chunk) } else { None }
    }
}

#[derive(Clone)]
pub(crate) struct Terrain {
    dimension: DimensionId,
    regions: RegionFolder,
}

impl Terrain {
    pub(super) fn new(dimension: &Dimension) -> Self {
        Self { dimension: dimension.id.clone(), regions: dimension.terrain.clone() }
    }

    pub fn dimension(&self) -> &DimensionId {
        &self.dimension
    }

    /// What tells it from other terrain. A backup that was replaced has another.
    pub fn folder(&self) -> &Path {
        self.regions.path()
    }

    /// When its save was opened, which is once in each job.
    pub fn opened(&self) -> Instant {
        self.regions.opened()
    }

    /// What was read from a region holds for as long as this stays the same.
    pub fn stamp(&self, region: RegionPos) -> Stamp {
        self.regions.stamp(region)
    }

    /// Reads and inflates a chunk. Its sections stay packed until they are asked for.
    pub fn chunk(&self, pos: ChunkPos, log: &Log) -> ChunkSlot {
        match self.read(pos) {
            Ok(None) => ChunkSlot::Missing,
            Ok(Some(chunk)) if chunk.is_finished() => ChunkSlot::Finished(chunk),
            Ok(Some(_)) => ChunkSlot::Unfinished,
            Err(damage) => {
                self.regions.log(pos, damage, log);
                ChunkSlot::Damaged
            }
        }
    }

    /// A section's 4096 blocks, under today's names but without defaults filled in. `None` is air.
    pub fn blocks(&self, chunk: &Chunk, section_y: i32, log: &Log) -> Option<Paletted<BlockState>> {
        self.or_warn(chunk, chunk.blocks(section_y), log)
    }

    /// A section's biomes: one, 64 cells of 4 x 4 x 4 blocks, or 4096.
    pub fn biomes(&self, chunk: &Chunk, section_y: i32, log: &Log) -> Option<Paletted<Biome>> {
        self.or_warn(chunk, chunk.biomes(section_y), log)
    }

    /// A section's light, which means something only where [`Chunk::is_lit`].
    pub fn light(&self, chunk: &Chunk, section_y: i32, log: &Log) -> StoredLight {
        self.or_warn(chunk, chunk.light(section_y), log)
    }

    /// A chunk, if it is there, whole and finished.
    pub fn finished_chunk(&self, pos: ChunkPos, cx: &Context) -> Result<Option<Chunk>> {
        cx.check_cancelled()?;
        Log::reporting(cx, |log| self.chunk(pos, log).finished())
    }

    /// [`Self::blocks`], where a damaged section is a warning and air.
    pub fn sound_blocks(
        &self,
        chunk: &Chunk,
        section_y: i32,
        cx: &Context,
    ) -> Option<Paletted<BlockState>> {
        // A chunk in memory can be damaged, but not unreadable.
        Log::reporting(cx, |log| self.blocks(chunk, section_y, log)).unwrap_or_default()
    }

    /// Every chunk that has been saved, finished or not. Only the regions' headers are read.
    pub fn listed_chunks(&self, cx: &Context) -> Result<Vec<ChunkPos>> {
        let mut chunks = Vec::new();
        for region in self.regions.regions()? {
            cx.check_cancelled()?;
            chunks.extend(self.regions.chunks_in(region)?);
        }
        Ok(chunks)
    }

    /// Every block state in the palette of some finished chunk. It reads them all.
    pub fn all_states(&self, cx: &Context) -> Result<BTreeSet<BlockState>> {
        let states_in = |&pos: &ChunkPos| {
            let Some(chunk) = self.finished_chunk(pos, cx)? else { return Ok(BTreeSet::new()) };
            let sections = chunk.section_range().filter_map(|y| self.sound_blocks(&chunk, y, cx));
            Ok(sections.flat_map(|blocks| blocks.palette).collect())
        };
        let joined = |mut states: BTreeSet<_>, more| {
            states.extend(more);
            Ok(states)
        };
        let chunks = self.listed_chunks(cx)?;
        let total = chunks.len() as u64;
        let mut states = BTreeSet::new();
        for (done, batch) in (0..).step_by(BATCH).zip(chunks.chunks(BATCH)) {
            cx.progress("Reading chunks", done, total);
            let found: Result<_> =
                batch.par_iter().map(states_in).try_reduce(BTreeSet::new, joined);
            states.extend(found?);
        }
        cx.progress("Reading chunks", total, total);
        Ok(states)
    }

    /// The version of the first chunk that can be read. Faults are left to whoever needs the chunks.
    pub(super) fn version(&self) -> Option<GameVersion> {
        let regions = self.regions.regions().ok()?.into_iter();
        let chunks = regions.flat_map(|region| self.regions.chunks_in(region).unwrap_or_default());
        let first = chunks.take(VERSION_TRIES).find_map(|pos| self.read(pos).ok()?)?;
        Some(first.version())
    }

    fn read(&self, pos: ChunkPos) -> Result<Option<Chunk>, Damage> {
        self.regions.read(pos, |nbt| Chunk::parse(pos, nbt))
    }

    /// A chunk gets one warning, which is the same whichever of its damaged parts is met.
    fn or_warn<T: Default>(&self, chunk: &Chunk, read: Result<T, Damage>, log: &Log) -> T {
        read.unwrap_or_else(|damage| {
            self.regions.log(chunk.pos(), first_damage(chunk).unwrap_or(damage), log);
            T::default()
        })
    }
}

fn first_damage(chunk: &Chunk) -> Option<Damage> {
    let of_blocks = chunk.section_range().find_map(|y| chunk.blocks(y).err());
    let of_rest = |y| chunk.biomes(y).err().or_else(|| chunk.light(y).err());
    of_blocks.or_else(|| chunk.section_range().find_map(of_rest))
}
