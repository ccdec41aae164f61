//! Sums up a dimension's chunks. Of a large one it reads an even sample, and then looks closer wherever
//! that shows signs of life.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, IVec2};
use rayon::prelude::*;

use super::islands::islands;
use super::land::Land;
use super::plot::Plot;
use crate::error::Result;
use crate::geom::ChunkPos;

/// How many chunks the even sample has at most.
const SAMPLE: usize = 6000;

/// How many spots get a closer look, and how many chunks to each side of them.
const CLOSER_LOOKS: usize = 24;
const CLOSER_RADIUS: i32 = 5;

/// An island this small is read whole, as a sample could miss it. Only so many are.
const SMALL_ISLAND: usize = 100;
const SMALL_ISLANDS: usize = 30;

/// Chunks are read in batches, between which progress is told.
const BATCH: usize = 128;

pub(crate) struct Census {
    /// Every chunk that the regions list.
    pub(super) listed: BTreeSet<ChunkPos>,
    /// Those that were read, and are `None` unless they are finished.
    read: BTreeMap<ChunkPos, Option<Plot>>,
    /// The even sample has the chunks whose x and z are multiples of this.
    pub(super) stride: i32,
}

impl Census {
    /// `homes` are spots that get a closer look in any case.
    pub fn take(land: &Land, homes: &[DVec3]) -> Result<Self> {
        let listed: BTreeSet<_> = land.terrain.listed_chunks(land.cx)?.into_iter().collect();
        let stride = (listed.len() as f64 / SAMPLE as f64).sqrt().ceil().max(1.0) as i32;
        let is_sampled = |pos: &ChunkPos| pos.x % stride == 0 && pos.z % stride == 0;
        let mut sample: BTreeSet<_> = listed.iter().copied().filter(is_sampled).collect();
        let small = islands(listed.iter().copied())
            .into_iter()
            .filter(|it| it.chunks.len() <= SMALL_ISLAND);
        sample.extend(small.take(SMALL_ISLANDS).flat_map(|island| island.chunks));

        let mut census = Self { listed, read: BTreeMap::new(), stride };
        census.read_all(land, sample, "Surveying")?;
        let homes =
            homes.iter().take(CLOSER_LOOKS).map(|home| ChunkPos::of_block(home.floor().as_ivec3()));
        let spots = homes.chain(census.liveliest());
        let closer = spots.flat_map(|spot| around(spot, CLOSER_RADIUS));
        let closer = closer
            .filter(|pos| census.listed.contains(pos) && !census.read.contains_key(pos))
            .collect();
        census.read_all(land, closer, "Looking closer")?;
        Ok(census)
    }

    pub fn is_empty(&self) -> bool {
        self.plots().all(|(_, plot)| plot.outline.height.is_none())
    }

    /// The finished chunks that were read.
    pub(super) fn plots(&self) -> impl Iterator<Item = (ChunkPos, &Plot)> {
        self.read.iter().filter_map(|(&pos, plot)| Some((pos, plot.as_ref()?)))
    }

    pub(super) fn plot(&self, pos: ChunkPos) -> Option<&Plot> {
        self.read.get(&pos)?.as_ref()
    }

    pub(super) fn plots_around(
        &self,
        pos: ChunkPos,
        radius: i32,
    ) -> impl Iterator<Item = (ChunkPos, &Plot)> {
        around(pos, radius).filter_map(|pos| Some((pos, self.plot(pos)?)))
    }

    /// A listed chunk's own plot, or if it was not read, that of the nearest of the even sample.
    pub(super) fn plot_or_nearest(&self, pos: ChunkPos) -> Option<&Plot> {
        if let Some(plot) = self.read.get(&pos) {
            return plot.as_ref();
        }
        let nearest = (IVec2::new(pos.x, pos.z) + self.stride / 2)
            .div_euclid(IVec2::splat(self.stride))
            * self.stride;
        self.plot(ChunkPos { x: nearest.x, z: nearest.y }).filter(|_| self.listed.contains(&pos))
    }

    fn read_all(&mut self, land: &Land, chunks: BTreeSet<ChunkPos>, task: &str) -> Result<()> {
        let mut chunks = Vec::from_iter(chunks);
        // A backup unpacks one region at a time.
        chunks.sort_by_key(|pos| pos.region());
        let mut done = 0;
        for batch in chunks.chunks(BATCH) {
            let plots = batch.par_iter().map(|&pos| Ok((pos, Plot::read(land, pos)?)));
            self.read.extend(plots.collect::<Result<Vec<_>>>()?);
            done += batch.len() as u64;
            land.cx.progress(task, done, chunks.len() as u64);
        }
        Ok(())
    }

    /// Sampled chunks that lie apart, with much built in them or much time spent near them.
    fn liveliest(&self) -> Vec<ChunkPos> {
        const TICKS_A_MINUTE: f32 = 1200.0;
        let life = |plot: &Plot| {
            plot.craft + (plot.traces.inhabited_ticks.max(0) as f32 / TICKS_A_MINUTE).sqrt()
        };
        let mut ranked: Vec<_> = self.plots().map(|(pos, plot)| (life(plot), pos)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut spots: Vec<ChunkPos> = Vec::new();
        for (_, pos) in ranked.into_iter().take_while(|&(life, _)| life > 0.0) {
            if spots.len() < CLOSER_LOOKS
                && spots.iter().all(|&spot| chunks_apart(spot, pos) > CLOSER_RADIUS)
            {
                spots.push(pos);
            }
        }
        spots
    }
}

/// The square of chunks that reaches `radius` to each side.
pub(super) fn around(center: ChunkPos, radius: i32) -> impl Iterator<Item = ChunkPos> {
    let offsets = move || -radius..=radius;
    offsets()
        .flat_map(move |x| offsets().map(move |z| ChunkPos { x: center.x + x, z: center.z + z }))
}

pub(super) fn chunks_apart(a: ChunkPos, b: ChunkPos) -> i32 {
    (a.x - b.x).abs().max((a.z - b.z).abs())
}
