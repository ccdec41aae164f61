//! Searches a whole dimension for a build.
//!
//! Builders work in columns, so short strips from north to south are what even an unfinished build has
//! whole. Each strip of a chunk that the schematic has too points to a corner, and many that agree are a
//! lead. A build is wider than a chunk, so a sparse lattice of chunks is read first, then finer ones.

use std::cmp::Reverse;

use glam::{IVec2, IVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::surface::Surface;
use super::{Fit, Locator, REACH, square};
use crate::cancel;
use crate::error::Result;
use crate::geom::ChunkPos;

const STRIP_LENGTH: i32 = 8;
/// The most strips of a schematic that are kept; a larger one is sampled.
const MOST_STRIPS: i64 = 1 << 20;
/// The most chunks that are read. At first one in 49 is, so that covers two million for a single map.
const MOST_CHUNKS: usize = 40_000;
/// How many chunks are read before their leads are followed.
const BATCH: usize = 512;
/// So many strips of one chunk that agree on a corner are no accident.
const STRONG_LEAD: usize = 4;
/// The most leads that are followed after a batch, and in all.
const LEADS_AT_ONCE: usize = 4;
const MOST_LEADS: usize = 32;

/// Where a chunk's strips would put the corner.
#[derive(Clone, Copy)]
struct Lead {
    /// The strips that agree on it.
    votes: usize,
    /// The strips that the schematic has anywhere. In a plain picture, that is all there is to go by.
    strips: usize,
    corner: IVec3,
}

/// Where in the schematic each fingerprint first starts.
struct Strips {
    length: i32,
    starts: FxHashMap<u64, IVec2>,
}

impl Locator<'_> {
    /// The corner of a build anywhere. The search spreads from `home`.
    pub fn anywhere(&self, home: IVec2) -> Result<Option<IVec3>> {
        let strips = self.strips()?;
        let chunks = self.chunks_to_read(home)?;
        let total = chunks.len() as u64;
        let (mut weak, mut leads_left, mut found) = (Vec::new(), MOST_LEADS, None);
        for (done, batch) in (0..).step_by(BATCH).zip(chunks.chunks(BATCH)) {
            self.cx.progress("Searching", done, total);
            let leads = batch.par_iter().map(|&pos| self.lead_in(pos, &strips));
            let leads = leads.collect::<Result<Vec<_>>>()?.into_iter().flatten();
            let (strong, others): (Vec<_>, _) = leads.partition(|lead| lead.votes >= STRONG_LEAD);
            weak.extend(others);
            let count = strong.len().min(LEADS_AT_ONCE).min(leads_left);
            leads_left -= count;
            found = self.follow(strong, count)?;
            if found.is_some() {
                break;
            }
        }
        self.cx.progress("Searching", total, total);
        if found.is_none() {
            found = self.follow(weak, LEADS_AT_ONCE)?;
        }
        Ok(found)
    }

    fn strips(&self) -> Result<Strips> {
        let size = self.plan.size;
        // A short schematic must still have a strip that no chunk border cuts.
        let length = STRIP_LENGTH.min((size.y + 1) / 2);
        let every = (size.as_i64vec2().element_product() / MOST_STRIPS + 1) as i32;
        let mut starts = FxHashMap::default();
        for z in 0..=size.y - length {
            self.cx.check_cancelled()?;
            for start in (z % every..size.x).step_by(every as usize).map(|x| IVec2::new(x, z)) {
                if let Some(strip) = self.plan.strip(start, length) {
                    starts.entry(strip).or_insert(start);
                }
            }
        }
        Ok(Strips { length, starts })
    }

    /// The coarsest lattice has a whole chunk inside any finished build. Each runs from near to far.
    fn chunks_to_read(&self, home: IVec2) -> Result<Vec<ChunkPos>> {
        let coarsest = (self.plan.size / 16 - 1).max(IVec2::ONE);
        let lattices = [coarsest, (coarsest / 2).max(IVec2::ONE), coarsest.with_x(1)];
        let rank = move |pos: &ChunkPos| {
            let chunk = IVec2::new(pos.x, pos.z);
            let lattice = lattices.iter().position(|&step| chunk % step == IVec2::ZERO);
            let distance = (chunk - (home >> 4_i32)).as_i64vec2().length_squared();
            (lattice.unwrap_or(lattices.len()), distance, *pos)
        };
        let mut chunks = self.terrain.listed_chunks(self.cx)?;
        cancel::detached(chunks.len() as u64, self.cx, move || {
            chunks.sort_by_cached_key(rank);
            chunks.truncate(MOST_CHUNKS);
            chunks
        })
    }

    fn lead_in(&self, pos: ChunkPos, strips: &Strips) -> Result<Option<Lead>> {
        let surface = Surface::of_chunk(self.terrain, pos, &self.kinds, self.cx)?;
        let corner_by = |start: IVec2| {
            let planned = *strips.starts.get(&surface.strip(start, strips.length)?)?;
            let corner = IVec2::new(pos.x, pos.z) * 16 + start - planned;
            Some([corner.x, surface.at(start)?.y - self.plan.at(planned)?.y, corner.y])
        };
        let starts = square(IVec2::ZERO, IVec2::new(15, 16 - strips.length));
        let mut corners: Vec<_> = starts.filter_map(corner_by).collect();
        corners.sort_unstable();
        let agreeing = corners.chunk_by(PartialEq::eq).max_by_key(|same| same.len());
        let lead = |same: &[[i32; 3]]| Lead {
            votes: same.len(),
            strips: corners.len(),
            corner: same[0].into(),
        };
        Ok(agreeing.map(lead))
    }

    /// The best convincing fit that the `count` best leads give.
    fn follow(&self, mut leads: Vec<Lead>, count: usize) -> Result<Option<IVec3>> {
        leads.sort_by_key(|lead| Reverse((lead.votes, lead.strips)));
        let mut tried = Vec::new();
        let mut best: Option<Fit> = None;
        for lead in leads {
            if tried.len() == count {
                break;
            } else if !tried.contains(&lead.corner) {
                tried.push(lead.corner);
                let fit = self.climb(lead.corner)?.filter(|fit| fit.is_convincing);
                best =
                    fit.filter(|fit| best.is_none_or(|best| fit.matches > best.matches)).or(best);
            }
        }
        Ok(best.map(|fit| fit.corner))
    }

    /// A strip that the schematic repeats may be off by its whole size, but more of the build matches
    /// the nearer one gets.
    fn climb(&self, mut corner: IVec3) -> Result<Option<Fit>> {
        let mut last = None;
        for _ in 0..self.plan.size.max_element() / REACH + 2 {
            last = self.best_fit(corner)?;
            match last {
                Some(fit) if fit.corner != corner => corner = fit.corner,
                _ => break,
            }
        }
        Ok(last)
    }
}
