//! The chunks of one dimension, with damage turned into warnings.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::chunk::Chunk;
use super::dimension::{Dimension, DimensionId};
use super::packed::Paletted;
use super::region::{Damage, RegionFolder};
use super::section::{Biome, StoredLight};
use crate::block::BlockState;
use crate::geom::ChunkPos;
use crate::report::Report;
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
    report: Report,
    warned_of: Arc<Mutex<BTreeSet<ChunkPos>>>,
}

impl Terrain {
    pub(super) fn new(dimension: &Dimension, report: &Report) -> Self {
        Self {
            dimension: dimension.id.clone(),
            regions: dimension.terrain.clone(),
            report: report.clone(),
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
    pub fn listed_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.regions.check_access().unwrap_or_else(|error| self.report.fail(error));
        self.regions.regions().into_iter().flat_map(|region| self.regions.chunks_in(region))
    }

    /// Every block state in the palette of some finished chunk. It reads them all.
    pub fn all_states(&self) -> BTreeSet<BlockState> {
        let chunks: Vec<_> = self.listed_chunks().collect();
        let mut states = BTreeSet::new();
        for (done, batch) in chunks.chunks(1024).enumerate() {
            self.report.progress("Reading chunks", 1024 * done as u64, chunks.len() as u64);
            states.par_extend(batch.par_iter().flat_map_iter(|&pos| {
                let ChunkSlot::Finished(chunk) = self.chunk(pos) else { return BTreeSet::new() };
                chunk
                    .section_range()
                    .filter_map(|y| self.blocks(&chunk, y))
                    .flat_map(|blocks| blocks.palette)
                    .collect()
            }));
        }
        states
    }

    /// The version of the first chunk that can be read.
    pub(super) fn version(&self) -> Option<GameVersion> {
        let read = |pos| self.regions.read(pos, |nbt| Chunk::parse(pos, nbt)).ok().flatten();
        self.listed_chunks().take(64).find_map(read).map(|chunk| chunk.version())
    }

    fn or_warn<T: Default>(&self, chunk: &Chunk, read: Result<T, Damage>) -> T {
        read.inspect_err(|damage| self.warn(chunk.pos(), damage)).unwrap_or_default()
    }

    fn warn(&self, pos: ChunkPos, damage: &Damage) {
        let is_unreadable = matches!(damage, Damage::Unreadable(_));
        if is_unreadable
            || self.warned_of.lock().unwrap_or_else(PoisonError::into_inner).insert(pos)
        {
            self.regions.report(pos, damage, &self.report);
        }
    }
}
