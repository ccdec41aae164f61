//! The chunks of one dimension, with damage turned into warnings.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::dimension::{Dimension, DimensionId};
use super::java::chunk::Chunk;
use super::java::packed::Paletted;
use super::java::region::{Damage, RegionFolder};
use super::java::section::{Biome, StoredLight};
use super::java::traces::Traces;
use crate::block::BlockState;
use crate::context::Context;
use crate::error::Result;
use crate::geom::ChunkPos;
use crate::version::GameVersion;

pub(crate) enum ChunkSlot {
    Missing,
    /// The game began to generate it and would not show it yet.
    Unfinished,
    /// A warning has been given.
    Damaged,
    Finished(Chunk),
}

#[derive(Clone)]
pub(crate) struct Terrain {
    dimension: DimensionId,
    regions: RegionFolder,
    cx: Context,
    warned_of: Arc<Mutex<BTreeSet<ChunkPos>>>,
}

impl Terrain {
    pub(super) fn new(dimension: &Dimension, cx: &Context) -> Self {
        Self {
            dimension: dimension.id.clone(),
            regions: dimension.terrain.clone(),
            cx: cx.clone(),
            warned_of: Arc::default(),
        }
    }

    pub fn dimension(&self) -> &DimensionId {
        &self.dimension
    }

    /// Reads and inflates a chunk. Its sections stay packed until they are asked for.
    pub fn chunk(&self, pos: ChunkPos) -> ChunkSlot {
        match self.regions.read(pos, |nbt| Chunk::parse(pos, nbt)) {
            Ok(None) => ChunkSlot::Missing,
            Ok(Some(chunk)) if chunk.is_finished() => ChunkSlot::Finished(chunk),
            Ok(Some(_)) => ChunkSlot::Unfinished,
            Err(damage) => {
                self.warn(pos, &damage);
                ChunkSlot::Damaged
            }
        }
    }

    /// A chunk, if it is there, whole and finished. Damage is a warning, and a file that cannot be read
    /// a failure.
    pub fn finished_chunk(&self, pos: ChunkPos, cx: &Context) -> Result<Option<Chunk>> {
        cx.check_cancelled()?;
        let slot = self.chunk(pos);
        self.cx.check()?;
        Ok(if let ChunkSlot::Finished(chunk) = slot { Some(chunk) } else { None })
    }

    /// [`Self::finished_chunk`], with what it records beside its blocks.
    pub fn traced_chunk(&self, pos: ChunkPos, cx: &Context) -> Result<Option<(Chunk, Traces)>> {
        cx.check_cancelled()?;
        let parse = |nbt: &[u8]| {
            let chunk = Chunk::parse(pos, nbt)?;
            Ok(if chunk.is_finished() { Some((chunk, Traces::parse(nbt)?)) } else { None })
        };
        match self.regions.read(pos, parse) {
            Ok(read) => Ok(read.flatten()),
            // The plain way tells of the damage.
            Err(_) => Ok(self.finished_chunk(pos, cx)?.map(|chunk| (chunk, Traces::default()))),
        }
    }

    /// [`Self::blocks`], where a damaged section is a warning and air.
    pub fn sound_blocks(
        &self,
        chunk: &Chunk,
        section_y: i32,
        _cx: &Context,
    ) -> Option<Paletted<BlockState>> {
        self.blocks(chunk, section_y)
    }

    /// A section's 4096 blocks, under today's names but without defaults filled in. `None` is air.
    pub fn blocks(&self, chunk: &Chunk, section_y: i32) -> Option<Paletted<BlockState>> {
        self.or_warn(chunk, chunk.blocks(section_y))
    }

    /// A section's biomes: one, 64 cells of 4 x 4 x 4 blocks, or 4096.
    pub fn biomes(&self, chunk: &Chunk, section_y: i32) -> Option<Paletted<Biome>> {
        self.or_warn(chunk, chunk.biomes(section_y))
    }

    /// A section's light, which means something only where [`Chunk::is_lit`].
    pub fn light(&self, chunk: &Chunk, section_y: i32) -> StoredLight {
        self.or_warn(chunk, chunk.light(section_y))
    }

    /// Every chunk that has been saved, finished or not. Only the regions' headers are read.
    pub fn listed_chunks(&self, cx: &Context) -> Result<Vec<ChunkPos>> {
        cx.check_cancelled()?;
        self.regions.check_access()?;
        Ok(self
            .regions
            .regions()
            .into_iter()
            .flat_map(|region| self.regions.chunks_in(region))
            .collect())
    }

    /// Every block state in the palette of some finished chunk. It reads them all.
    pub fn all_states(&self, cx: &Context) -> Result<BTreeSet<BlockState>> {
        let chunks = self.listed_chunks(cx)?;
        let mut states = BTreeSet::new();
        for (done, batch) in chunks.chunks(1024).enumerate() {
            self.cx.progress("Reading chunks", 1024 * done as u64, chunks.len() as u64);
            states.par_extend(batch.par_iter().flat_map_iter(|&pos| {
                let ChunkSlot::Finished(chunk) = self.chunk(pos) else { return BTreeSet::new() };
                chunk
                    .section_range()
                    .filter_map(|y| self.blocks(&chunk, y))
                    .flat_map(|blocks| blocks.palette)
                    .collect()
            }));
        }
        self.cx.check().map(|()| states)
    }

    /// The version of the first chunk that can be read.
    pub(super) fn version(&self) -> Option<GameVersion> {
        let read = |pos| self.regions.read(pos, |nbt| Chunk::parse(pos, nbt)).ok().flatten();
        self.regions
            .regions()
            .into_iter()
            .flat_map(|region| self.regions.chunks_in(region))
            .take(64)
            .find_map(read)
            .map(|chunk| chunk.version())
    }

    fn or_warn<T: Default>(&self, chunk: &Chunk, read: Result<T, Damage>) -> T {
        read.inspect_err(|damage| self.warn(chunk.pos(), damage)).unwrap_or_default()
    }

    fn warn(&self, pos: ChunkPos, damage: &Damage) {
        let is_unreadable = matches!(damage, Damage::Unreadable(_));
        if is_unreadable
            || self.warned_of.lock().unwrap_or_else(PoisonError::into_inner).insert(pos)
        {
            self.regions.report(pos, damage, &self.cx);
        }
    }
}
