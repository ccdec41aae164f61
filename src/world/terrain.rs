//! The chunks of one dimension. Damage is a warning, and a file that cannot be read is a failure.
//!
//! A job reads through the methods that take its context. A scene, which outlives jobs, passes a log.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;

use super::dimension::{Dimension, DimensionId};
use super::java::chunk::Chunk;
use super::java::legacy;
use super::java::level::ModdedBlocks;
use super::java::occupants::Occupants;
use super::java::packed::Paletted;
use super::java::region::{Damage, RegionFolder};
use super::java::section::{Biome, StoredLight};
use super::java::traces::Traces;
use super::{Assembly, cutout};
use crate::block::BlockState;
use crate::cache::{Log, Stamp};
use crate::context::Context;
use crate::error::Result;
use crate::geom::{BlockBox, ChunkPos, RegionPos};
use crate::version::GameVersion;

/// How many chunks are read between two reports of progress.
const BATCH: usize = 1024;

/// How many chunks are tried for a version before the save is taken to have none.
const VERSION_TRIES: usize = 64;

#[expect(clippy::large_enum_variant, reason = "nearly every one that is made is finished")]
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
    origin: Origin,
    /// All is air outside it.
    bounds: Option<BlockBox>,
    /// Where a save keeps its entities from 1.17 on.
    entities: Option<RegionFolder>,
    reading: Reading,
    modded_blocks: Arc<ModdedBlocks>,
}

/// What is read with a chunk's blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    Blocks,
    BlockEntities,
    /// Block entities too.
    Entities,
}

#[derive(Clone)]
enum Origin {
    Regions(RegionFolder),
    Assembly(Arc<Assembly>),
}

/// What tells some terrain from any other. A backup that was replaced has another folder.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct TerrainId {
    dimension: String,
    folder: Option<PathBuf>,
    assembly: Option<u64>,
    bounds: Option<BlockBox>,
}

impl From<Assembly> for Terrain {
    fn from(assembly: Assembly) -> Self {
        Self {
            dimension: DimensionId::overworld(),
            origin: Origin::Assembly(assembly.into()),
            bounds: None,
            entities: None,
            reading: Reading::Blocks,
            modded_blocks: Arc::default(),
        }
    }
}

impl Terrain {
    pub(super) fn new(dimension: &Dimension) -> Self {
        Self {
            dimension: dimension.id.clone(),
            origin: Origin::Regions(dimension.terrain.clone()),
            bounds: None,
            entities: Some(dimension.entities.clone()),
            reading: Reading::Blocks,
            modded_blocks: Arc::default(),
        }
    }

    pub(super) fn naming(self, modded_blocks: Arc<ModdedBlocks>) -> Self {
        Self { modded_blocks, ..self }
    }

    /// With nothing but air outside `bounds`, and light as if that were so.
    pub fn within(self, bounds: Option<BlockBox>) -> Self {
        Self { bounds, ..self }
    }

    /// With chunks that have these [`Occupants`].
    pub fn reading(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    pub fn bounds(&self) -> Option<BlockBox> {
        self.bounds
    }

    pub fn dimension(&self) -> &DimensionId {
        &self.dimension
    }

    /// Whether its edges are meant to be seen, as a box's or a schematic's are.
    pub fn is_cutout(&self) -> bool {
        self.bounds.is_some() || self.regions().is_none()
    }

    pub fn id(&self) -> TerrainId {
        let (folder, assembly) = match &self.origin {
            Origin::Regions(regions) => (Some(regions.path().to_owned()), None),
            Origin::Assembly(assembly) => (None, Some(assembly.id)),
        };
        TerrainId { dimension: self.dimension.to_string(), folder, assembly, bounds: self.bounds }
    }

    /// When its save was opened, which is once in each job.
    pub fn opened(&self) -> Instant {
        self.regions().map_or_else(Instant::now, RegionFolder::opened)
    }

    /// What was read from a region holds for as long as this stays the same.
    pub fn stamp(&self, region: RegionPos) -> Stamp {
        let own = self.regions().map_or(Stamp::of(()), |regions| regions.stamp(region));
        match self.entity_regions() {
            Some(entities) if own != Stamp::ABSENT => Stamp::of((own, entities.stamp(region))),
            _ => own,
        }
    }

    /// Reads and inflates a chunk. Its sections stay packed until they are asked for.
    pub fn chunk(&self, pos: ChunkPos, log: &Log) -> ChunkSlot {
        match self.read(pos) {
            Ok(None) => ChunkSlot::Missing,
            Ok(Some(chunk)) if chunk.is_finished() => ChunkSlot::Finished(self.peopled(chunk, log)),
            Ok(Some(_)) => ChunkSlot::Unfinished,
            Err(damage) => {
                self.log(pos, damage, log);
                ChunkSlot::Damaged
            }
        }
    }

    /// A section's 4096 blocks, under today's names but without defaults filled in. `None` is air.
    pub fn blocks(&self, chunk: &Chunk, section_y: i32, log: &Log) -> Option<Paletted<BlockState>> {
        let whole = || match &self.origin {
            Origin::Regions(_) => {
                let mut blocks = self.or_warn(chunk, chunk.blocks(section_y), log)?;
                if !self.modded_blocks.is_empty() {
                    blocks.palette.iter_mut().for_each(|it| legacy::name(it, &self.modded_blocks));
                }
                Some(blocks)
            }
            Origin::Assembly(assembly) => assembly.blocks(chunk.pos(), section_y),
        };
        let Some(bounds) = self.bounds else { return whole() };
        let section = BlockBox::of_section(chunk.pos(), section_y);
        bounds.meets(section).then(whole)?.map(|blocks| cutout::cut(blocks, section, bounds))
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

    /// [`Self::finished_chunk`], with what it records beside its blocks.
    pub fn traced_chunk(&self, pos: ChunkPos, cx: &Context) -> Result<Option<(Chunk, Traces)>> {
        cx.check_cancelled()?;
        let parse = |nbt: &[u8]| {
            let chunk = Chunk::parse(pos, nbt)?;
            Ok(if chunk.is_finished() { Some((chunk, Traces::parse(nbt)?)) } else { None })
        };
        match self
            .regions()
            .filter(|_| self.bounds.is_none())
            .map(|regions| regions.read(pos, parse))
        {
            Some(Ok(read)) => Ok(read.flatten()),
            // The plain way tells of any damage.
            _ => Ok(self.finished_chunk(pos, cx)?.map(|chunk| (chunk, Traces::default()))),
        }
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
        match &self.origin {
            Origin::Assembly(assembly) => chunks = assembly.listed_chunks(),
            Origin::Regions(regions) => {
                for region in regions.regions()? {
                    cx.check_cancelled()?;
                    let listed = regions.chunks_in(region)?;
                    if listed.is_empty() {
                        Log::reporting(cx, |log| regions.check_header(region, log))?;
                    }
                    chunks.extend(listed);
                }
            }
        }
        chunks.retain(|&pos| self.bounds.is_none_or(|bounds| bounds.meets_chunk(pos)));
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
        let folder = self.regions()?;
        let regions = folder.regions().ok()?.into_iter();
        let chunks = regions.flat_map(|region| folder.chunks_in(region).unwrap_or_default());
        let first = chunks.take(VERSION_TRIES).find_map(|pos| self.read(pos).ok()?)?;
        Some(first.version())
    }

    fn read(&self, pos: ChunkPos) -> Result<Option<Chunk>, Damage> {
        if self.bounds.is_some_and(|bounds| !bounds.meets_chunk(pos)) {
            return Ok(None);
        }
        let chunk = match &self.origin {
            Origin::Regions(regions) => regions.read(pos, |nbt| match self.reading {
                Reading::Blocks => Chunk::parse(pos, nbt),
                Reading::BlockEntities | Reading::Entities => Chunk::parse_with_occupants(pos, nbt),
            })?,
            Origin::Assembly(assembly) => assembly.chunk(pos),
        };
        Ok(if self.bounds.is_some() { chunk.map(Chunk::unlit) } else { chunk })
    }

    /// A chunk that was last loaded before 1.17 has none in the folder of entities, and keeps its own.
    fn peopled(&self, mut chunk: Chunk, log: &Log) -> Chunk {
        let Some(folder) = self.entity_regions() else { return chunk };
        match folder.read(chunk.pos(), |nbt| Ok(Occupants::parse(nbt)?)) {
            Ok(Some(Occupants { entities, entity_version, .. })) => {
                (chunk.occupants.entities, chunk.occupants.entity_version) =
                    (entities, entity_version);
            }
            Ok(None) => {}
            Err(damage) => folder.log(chunk.pos(), damage, log),
        }
        chunk
    }

    fn entity_regions(&self) -> Option<&RegionFolder> {
        self.entities.as_ref().filter(|_| self.reading == Reading::Entities)
    }

    fn regions(&self) -> Option<&RegionFolder> {
        if let Origin::Regions(regions) = &self.origin { Some(regions) } else { None }
    }

    fn log(&self, pos: ChunkPos, damage: Damage, log: &Log) {
        if let Some(regions) = self.regions() {
            regions.log(pos, damage, log);
        }
    }

    /// A chunk gets one warning, which is the same whichever of its damaged parts is met.
    fn or_warn<T: Default>(&self, chunk: &Chunk, read: Result<T, Damage>, log: &Log) -> T {
        read.unwrap_or_else(|damage| {
            self.log(chunk.pos(), first_damage(chunk).unwrap_or(damage), log);
            T::default()
        })
    }
}

fn first_damage(chunk: &Chunk) -> Option<Damage> {
    let of_blocks = chunk.section_range().find_map(|y| chunk.blocks(y).err());
    let of_rest = |y| chunk.biomes(y).err().or_else(|| chunk.light(y).err());
    of_blocks.or_else(|| chunk.section_range().find_map(of_rest))
}
