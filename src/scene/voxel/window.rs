//! The chunks around one frame's eye. Each is taken from the cache, or read, by the first ray to reach it.
//!
//! A frame reports the findings of the sections that its rays, or their frustums, enter. Beams spare rays
//! the empty ones, so a beam may not cross a section that has anything new to report. What is cached thus
//! changes how far beams get, and nothing else.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use glam::{DVec3, IVec3};
use parking_lot::Mutex;

use super::grid::{EMPTY, Grid};
use super::volume::ReadChunk;
use super::{BlockSet, Column, Section, Volume};
use crate::cache::{Lazy, Log, Stamp};
use crate::context::Context;
use crate::geom::{ChunkPos, RegionPos, cell_index};

/// Chunks beyond the rays' reach: one for the blocks next to a face, and one for that chunk's neighbours.
const RIM: i32 = 2;

/// `None` where the region has no file.
type Slot<B> = OnceLock<Option<Arc<ReadChunk<B>>>>;

pub(crate) struct Window<'a, B: BlockSet> {
    volume: &'a Volume<B>,
    log: &'a Log,
    cx: &'a Context,
    /// A square of `side` chunks, from `corner` on. Everything outside it is air.
    slots: Vec<Slot<B>>,
    corner: ChunkPos,
    side: u32,
    stamps: RegionStamps,
    /// The slots that hold a chunk.
    held: Mutex<Vec<ChunkPos>>,
    has_terrain: AtomicBool,
}

impl<'a, B: BlockSet> Window<'a, B> {
    /// Covers everything within `reach` blocks of `eye`. `log` is told of what rays meet.
    pub fn new(
        volume: &'a Volume<B>,
        eye: DVec3,
        reach: f64,
        log: &'a Log,
        cx: &'a Context,
    ) -> Self {
        let radius = (reach / 16.0).ceil() as i32 + RIM;
        let center = ChunkPos::of_block(eye.floor().as_ivec3());
        let side = 2 * radius as u32 + 1;
        let stamps = RegionStamps::take(
            moved(center, -radius - 1).region(),
            moved(center, radius + 1).region(),
            |region| volume.terrain().stamp(region),
        );
        // A job that was cancelled may have left too much.
        volume.cache.trim(cx);
        Self {
            volume,
            log,
            cx,
            slots: (0..side * side).map(|_| OnceLock::new()).collect(),
            corner: moved(center, -radius),
            side,
            stamps,
            held: Mutex::default(),
            has_terrain: AtomicBool::new(false),
        }
    }

    pub fn volume(&self) -> &'a Volume<B> {
        self.volume
    }

    pub fn log(&self) -> &'a Log {
        self.log
    }

    pub fn context(&self) -> &'a Context {
        self.cx
    }

    /// How many blocks far it is sure to reach.
    pub fn reach(&self) -> u32 {
        16 * (self.side / 2 - RIM as u32)
    }

    /// Whether the frame has met a finished chunk.
    pub fn has_terrain(&self) -> bool {
        self.has_terrain.load(Relaxed)
    }

    /// Lets go of its chunks, and has the cache keep to its budget. They come back on demand.
    pub fn release(&mut self) {
        let mut sizes = Vec::new();
        for pos in std::mem::take(self.held.get_mut()) {
            let read = self.index_of(pos).and_then(|index| self.slots[index].take()?);
            let column = read.as_ref().and_then(|read| read.value.as_ref());
            sizes.extend(column.map(|column| ((self.volume.id, pos), column.size_in_bytes())));
        }
        self.volume.cache.set_sizes(sizes.into_iter());
        self.volume.cache.trim(self.cx);
    }

    /// A finished chunk, loading it if need be.
    #[inline]
    pub fn column(&self, pos: ChunkPos, log: &Log) -> Option<&Column<B>> {
        let read = self.slots[self.index_of(pos)?].get_or_init(|| self.load(pos));
        read.as_ref()?.get(log).as_ref()
    }

    /// The section at a position counted in sections, loading it if need be.
    pub fn section(&self, pos: IVec3) -> &Section<B::Block> {
        let section = match self.column(chunk_of(pos), self.log) {
            Some(column) => self.volume.section(column, pos.y),
            None => &self.volume.air,
        };
        section.get(self.log)
    }

    pub fn block_at(&self, block: IVec3) -> &B::Block {
        self.section(block >> 4).block_at(cell_index(block))
    }

    /// A section for a ray to cross. Once the job is cancelled, whatever is not unpacked yet is air.
    pub fn section_for_ray(&self, pos: IVec3) -> &Section<B::Block> {
        if !self.cx.is_cancelled() {
            return self.section(pos);
        }
        let read = self.index_of(chunk_of(pos)).and_then(|index| self.slots[index].get()?.as_ref());
        let slot = read.and_then(|read| read.value.as_ref()?.slot(pos.y));
        &slot.and_then(Lazy::if_loaded).unwrap_or(&self.volume.air).value
    }

    /// Where a ray must stop in a section. Once the job is cancelled, that is nowhere.
    pub fn stops_for_ray(&self, pos: IVec3) -> &Grid {
        if self.cx.is_cancelled() {
            return &EMPTY;
        }
        let Some(column) = self.column(chunk_of(pos), self.log) else { return &EMPTY };
        let (grid, findings) = B::stops(self, column, pos);
        self.log.add(findings);
        grid
    }

    /// The same for a beam. `None` if only a ray may go there: the chunk would have to be read, or the
    /// frame has something to learn from it.
    #[inline]
    pub fn stops_for_beam(&self, pos: IVec3) -> Option<&Grid> {
        let chunk = chunk_of(pos);
        let Some(index) = self.index_of(chunk) else { return Some(&EMPTY) };
        let slot = match self.slots[index].get() {
            Some(slot) => slot,
            None => self.fill_without_reading(chunk, &self.slots[index])?,
        };
        let Some(read) = slot else { return Some(&EMPTY) };
        let (grid, findings) = match &read.value {
            Some(column) => B::stops(self, column, pos),
            None => (&EMPTY, &read.findings),
        };
        self.log.has(findings).then_some(grid)
    }

    /// Whether the eight chunks around this one lie in the window too.
    #[inline]
    pub fn surrounds(&self, pos: ChunkPos) -> bool {
        self.index_of(moved(pos, -1)).is_some() && self.index_of(moved(pos, 1)).is_some()
    }

    #[inline]
    fn index_of(&self, pos: ChunkPos) -> Option<usize> {
        let x = pos.x.wrapping_sub(self.corner.x) as u32;
        let z = pos.z.wrapping_sub(self.corner.z) as u32;
        (x < self.side && z < self.side).then(|| (z * self.side + x) as usize)
    }

    fn load(&self, pos: ChunkPos) -> Option<Arc<ReadChunk<B>>> {
        let stamp = self.stamps.of_chunk(pos)?;
        let read = self.volume.cached(pos, stamp).unwrap_or_else(|| self.volume.read(pos, stamp));
        if read.value.is_some() {
            self.has_terrain.store(true, Relaxed);
        }
        Some(self.hold(pos, read))
    }

    #[cold]
    fn fill_without_reading<'s>(
        &self,
        pos: ChunkPos,
        slot: &'s Slot<B>,
    ) -> Option<&'s Option<Arc<ReadChunk<B>>>> {
        let Some(stamp) = self.stamps.of_chunk(pos) else { return Some(slot.get_or_init(|| None)) };
        let read = self.volume.cached(pos, stamp)?;
        let is_first_terrain = read.value.is_some() && !self.has_terrain();
        (!is_first_terrain).then(|| slot.get_or_init(|| Some(self.hold(pos, read))))
    }

    fn hold(&self, pos: ChunkPos, read: Arc<ReadChunk<B>>) -> Arc<ReadChunk<B>> {
        self.held.lock().push(pos);
        read
    }
}

impl<B: BlockSet> Drop for Window<'_, B> {
    fn drop(&mut self) {
        self.release();
    }
}

/// The regions under a window, as they were when the frame began.
struct RegionStamps {
    first: RegionPos,
    across: i32,
    stamps: Vec<Stamp>,
}

impl RegionStamps {
    fn take(first: RegionPos, last: RegionPos, stamp: impl Fn(RegionPos) -> Stamp) -> Self {
        let rows =
            (first.z..=last.z).flat_map(|z| (first.x..=last.x).map(move |x| RegionPos { x, z }));
        Self { first, across: last.x - first.x + 1, stamps: rows.map(stamp).collect() }
    }

    /// `None` if the chunk's region has no file. It covers the chunks around too, as derived data does.
    fn of_chunk(&self, pos: ChunkPos) -> Option<Stamp> {
        let of = |x, z| self.stamps[((z - self.first.z) * self.across + x - self.first.x) as usize];
        let [low, own, high] = [-1, 0, 1].map(|step| moved(pos, step).region());
        match of(own.x, own.z) {
            Stamp::ABSENT => None,
            stamp if low == high => Some(stamp),
            _ => Some(Stamp::of([
                of(low.x, low.z),
                of(high.x, low.z),
                of(low.x, high.z),
                of(high.x, high.z),
            ])),
        }
    }
}

fn chunk_of(section: IVec3) -> ChunkPos {
    ChunkPos { x: section.x, z: section.z }
}

/// So many chunks further along both axes.
fn moved(pos: ChunkPos, step: i32) -> ChunkPos {
    ChunkPos { x: pos.x + step, z: pos.z + step }
}
