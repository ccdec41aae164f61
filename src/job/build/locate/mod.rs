//! Finds where in a world a schematic was built, though it may be unfinished or have mistakes.
//!
//! Near a known place, every offset is tried with a sample of the schematic's blocks. To find such a
//! place, see [`search`].

mod search;
mod surface;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use glam::{IVec2, IVec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::surface::{Kinds, Surface, Top};
use crate::context::Context;
use crate::error::Result;
use crate::geom::ChunkPos;
use crate::mapart::schematic::Schematic;
use crate::world::Terrain;

/// How many blocks a corner may be off, along x and z. Along y, it may be off by any number.
const REACH: i32 = 16;
/// How many columns are sampled inside a schematic, and along each of its edges.
const INNER_SAMPLES: usize = 2048;
const EDGE_SAMPLES: usize = 32;
/// Fewer matching samples may be chance. One column of a map has about as many.
const ENOUGH_MATCHES: usize = 12;

pub(super) struct Locator<'a> {
    schematic: &'a Schematic,
    terrain: &'a Terrain,
    cx: &'a Context,
    kinds: Kinds<'a>,
    plan: Surface,
    samples: Vec<(IVec2, Top)>,
}

/// A place for the schematic's least corner.
#[derive(Clone, Copy)]
struct Fit {
    corner: IVec3,
    /// The samples that the world has there.
    matches: usize,
    /// Whether they are too many, and the mismatches too few, for chance.
    is_convincing: bool,
}

/// The chunks under some samples.
struct Ground(FxHashMap<ChunkPos, Surface>);

impl<'a> Locator<'a> {
    pub fn new(schematic: &'a Schematic, terrain: &'a Terrain, cx: &'a Context) -> Result<Self> {
        let kinds = Kinds::new(schematic);
        let plan = Surface::of_schematic(schematic, &kinds, cx)?;
        let samples = sample_places(plan.size).filter_map(|at| Some((at, plan.at(at)?))).collect();
        Ok(Self { schematic, terrain, cx, kinds, plan, samples })
    }

    /// The corner of a build that stands within [`REACH`] of `given`.
    pub fn around(&self, given: IVec3) -> Result<Option<IVec3>> {
        // A fit at the very limit is on its way to something further off, such as the next map.
        let is_within = |fit: &Fit| (fit.corner - given).xz().abs().max_element() <= REACH;
        let fit = self.best_fit(given)?.filter(|fit| fit.is_convincing).filter(is_within);
        Ok(fit.map(|fit| fit.corner))
    }

    /// The best corner up to one block beyond [`REACH`] of `center`; of equals, the nearest.
    fn best_fit(&self, center: IVec3) -> Result<Option<Fit>> {
        let reach = REACH + 1;
        let ground = self.ground(center.xz(), reach)?;
        let mut votes = FxHashMap::<IVec3, usize>::default();
        for &(place, sample) in &self.samples {
            self.cx.check_cancelled()?;
            for corner in square(center.xz() - reach, center.xz() + reach) {
                if let Some(top) = ground.at(corner + place).filter(|top| top.kind == sample.kind) {
                    *votes.entry(IVec3::new(corner.x, top.y - sample.y, corner.y)).or_default() +=
                        1;
                }
            }
        }
        let best = votes.into_iter().min_by_key(|&(corner, matches)| {
            (Reverse(matches), (corner - center).abs().element_sum(), corner.to_array())
        });
        Ok(best.map(|(corner, matches)| {
            let is_convincing = matches >= ENOUGH_MATCHES.min(self.samples.len().div_ceil(2))
                && matches >= 3 * self.mismatches(&ground, corner);
            Fit { corner, matches, is_convincing }
        }))
    }

    /// The samples at which a block stands in the schematic's box that does not belong there. What is
    /// not built yet says nothing.
    fn mismatches(&self, ground: &Ground, corner: IVec3) -> usize {
        let blocks = &self.schematic.blocks;
        let is_foreign = |&&(place, _): &&(IVec2, Top)| {
            let Some(top) = ground.at(corner.xz() + place) else { return false };
            let Ok(y) = u16::try_from(top.y - corner.y) else { return false };
            let cell = (y, place.y as u16, place.x as u16);
            let planned = blocks.binary_search_by_key(&cell, |block| (block.y, block.z, block.x));
            let state = |at: usize| &self.schematic.palette[usize::from(blocks[at].state)];
            y < self.schematic.size[1]
                && planned.ok().and_then(|at| self.kinds.of(state(at))) != Some(top.kind)
        };
        self.samples.iter().filter(is_foreign).count()
    }

    fn ground(&self, corner: IVec2, reach: i32) -> Result<Ground> {
        let under = |&(place, _): &(IVec2, Top)| {
            square((corner + place - reach) >> 4, (corner + place + reach) >> 4)
        };
        let chunks: BTreeSet<_> = self.samples.iter().flat_map(under).map(chunk_pos).collect();
        let read = |pos| Ok((pos, Surface::of_chunk(self.terrain, pos, &self.kinds, self.cx)?));
        chunks.into_par_iter().map(read).collect::<Result<_>>().map(Ground)
    }
}

impl Ground {
    fn at(&self, place: IVec2) -> Option<Top> {
        self.0.get(&chunk_pos(place >> 4))?.at(place & 15)
    }
}

fn chunk_pos(chunk: IVec2) -> ChunkPos {
    ChunkPos { x: chunk.x, z: chunk.y }
}

/// Row by row, with both corners.
fn square(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |z| (min.x..=max.x).map(move |x| IVec2::new(x, z)))
}

/// The edges have samples of their own, as only they tell where a picture of one colour lies.
fn sample_places(size: IVec2) -> impl Iterator<Item = IVec2> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut anywhere = move || [random.i32(0..size.x), random.i32(0..size.y)];
    let mut places: BTreeSet<_> = (0..INNER_SAMPLES).map(|_| anywhere()).collect();
    for [x, z] in (0..EDGE_SAMPLES).map(|_| anywhere()) {
        places.extend([[x, 0], [x, size.y - 1], [0, z], [size.x - 1, z]]);
    }
    places.into_iter().map(IVec2::from)
}
