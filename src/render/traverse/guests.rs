//! Finds the few faces of a cell's props that a packet may meet.
//!
//! The rays are tried against the box around a prop. If any enters, one ray that is as thick as the packet is
//! tried against all of the mesh's clusters at once, and only the faces of those that it enters are ever put in
//! their places.
//! A prop lies in many cells, so the whole packet meets all of it in the first that any ray reaches.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{Affine3A, Vec3, Vec3A};

use super::face_cache::{CachedGuest, CellContents, FaceCache};
use crate::render::lanes::{Floats, LANES, Mask, Rays, Triple, bounds, greatest, lanes_in};
use crate::scene::model::{ClusterBoxes, Guest};

const MISS_SLOTS: usize = 64;

/// Takes one packet after another past the props.
pub(super) struct Sweep<S: Simd> {
    /// The number of the packet.
    packet: u32,
    /// Made when the packet comes to its first prop.
    bundle: Option<Bundle<S>>,
    /// The addresses of props, each with the last packet that missed it. To forget one changes no pixel.
    misses: [(usize, u32); MISS_SLOTS],
    /// The faces of a prop that it is yet to meet, the next last.
    pending: Vec<Range<usize>>,
}

/// What is left to do in a cell after its solid faces.
pub(super) struct Rounds {
    guests: Range<usize>,
    blended: Option<Range<usize>>,
}

/// Some of the cache's faces.
pub(super) enum Round {
    /// For the rays that are in the cell, and as far as they are.
    Cell(Range<usize>),
    /// For all rays, along all their length.
    Prop(Range<usize>),
}

/// The rays that are still looking, and how far.
pub(super) struct Search<'a, S: Simd> {
    pub rays: &'a Rays<S>,
    pub lanes: Mask<S>,
    pub far: Floats<S>,
    /// How far rounding can move a point.
    pub margin: f32,
}

/// A packet's rays, ready to be tried against boxes.
struct Bundle<S: Simd> {
    depth_per_block: Triple<S>,
    /// The middle of the rays' origins, and how far they stray from it on each axis.
    origin: [Vec3A; 2],
    /// The same of their directions.
    direction: [Vec3A; 2],
}

/// Added to a step before dividing by it, or a ray that runs in a box's side would end in NaN.
const NOT_ZERO: f32 = 1e-30;

impl<S: Simd> Bundle<S> {
    #[inline(always)]
    fn new(Search { rays, lanes, .. }: &Search<'_, S>) -> Self {
        let one = Floats::splat(rays.end.simd, 1.0);
        Self {
            depth_per_block: each_axis!(axis => one / (rays.direction[axis] + NOT_ZERO)),
            origin: middle_and_spread(&rays.origin, *lanes),
            direction: middle_and_spread(&rays.direction, *lanes),
        }
    }

    /// The depth at which the last ray leaves a box, if any enters it.
    #[inline(always)]
    fn leaves(&self, [low, high]: [Vec3; 2], search: &Search<'_, S>) -> Option<f32> {
        let back = each_axis!(axis => -search.rays.origin[axis]);
        let [low, high] = [low - search.margin, high + search.margin];
        let (enters, far) = clip(
            each_axis!(axis => (back[axis] + low[axis]) * self.depth_per_block[axis]),
            each_axis!(axis => (back[axis] + high[axis]) * self.depth_per_block[axis]),
            search.far,
        );
        let enters = enters & search.lanes;
        if enters.any_true() { Some(greatest(far, enters)) } else { None }
    }

    /// A bit for each box that some ray may enter before `depth`. `inverse` leads to the boxes' space.
    #[inline(always)]
    fn may_enter(
        &self,
        boxes: &ClusterBoxes,
        inverse: &Affine3A,
        depth: f32,
        search: &Search<'_, S>,
    ) -> u64 {
        let simd = search.far.simd;
        let origin = inverse.transform_point3a(self.origin[0]);
        let per_unit = (inverse.matrix3 * self.direction[0] + NOT_ZERO).recip();
        let thickness = inverse.matrix3.abs()
            * (self.origin[1] + self.direction[1] * depth + 2.0 * search.margin);
        let [low, high] = [origin + thickness, origin - thickness];
        let (enters, _) = clip(
            each_axis!(axis => (Floats::load_array(simd, boxes[0][axis]) - low[axis]) * per_unit[axis]),
            each_axis!(axis => (Floats::load_array(simd, boxes[1][axis]) - high[axis]) * per_unit[axis]),
            Floats::splat(simd, depth),
        );
        enters.to_bitmask()
    }
}

/// From the depths of a box's two walls on each axis: where it is entered before `far`, and left.
#[inline(always)]
fn clip<S: Simd>(a: Triple<S>, b: Triple<S>, mut far: Floats<S>) -> (Mask<S>, Floats<S>) {
    let mut near = Floats::splat(far.simd, 0.0);
    for axis in 0..3 {
        (near, far) = (near.max(a[axis].min(b[axis])), far.min(a[axis].max(b[axis])));
    }
    (near.simd_le(far), far)
}

#[inline(always)]
fn middle_and_spread<S: Simd>(each: &Triple<S>, lanes: Mask<S>) -> [Vec3A; 2] {
    let [low, high] = bounds(each, lanes);
    let (low, high) = (Vec3A::from(low), Vec3A::from(high));
    [(low + high) / 2.0, (high - low) / 2.0]
}

impl Rounds {
    #[inline(always)]
    pub fn new(contents: &CellContents) -> Self {
        Self { guests: contents.guests(), blended: Some(contents.blended()) }
    }
}

impl<S: Simd> Sweep<S> {
    pub fn new() -> Self {
        Self { packet: 0, bundle: None, misses: [(0, 0); MISS_SLOTS], pending: Vec::new() }
    }

    #[inline(always)]
    pub fn begin_packet(&mut self) {
        self.packet += 1;
        self.bundle = None;
    }

    /// The next faces to meet: those of each cluster that the rays enter, and last the cell's blended ones.
    #[inline(always)]
    pub fn next<Memory: Default>(
        &mut self,
        rounds: &mut Rounds,
        cache: &mut FaceCache<'_, Memory>,
        search: &Search<'_, S>,
    ) -> Option<Round> {
        while self.pending.is_empty() {
            match rounds.guests.next() {
                Some(guest) => self.try_guest(guest, cache, search),
                None => return rounds.blended.take().filter(|it| !it.is_empty()).map(Round::Cell),
            }
        }
        self.pending.pop().map(Round::Prop)
    }

    #[inline(always)]
    fn try_guest<Memory: Default>(
        &mut self,
        guest: usize,
        cache: &mut FaceCache<'_, Memory>,
        search: &Search<'_, S>,
    ) {
        let CachedGuest { guest: Guest { prop, mesh, bounds, .. }, placed, .. } =
            &cache.guests[guest];
        let miss = (std::ptr::from_ref(*prop).addr(), self.packet);
        let slot = &mut self.misses[(miss.0.wrapping_mul(0x9e37_79b9) >> 16) % MISS_SLOTS];
        if *slot == miss || placed.is_some_and(|it| cache.placed[it as usize].met_by == self.packet)
        {
            return;
        }
        let bundle = match &mut self.bundle {
            Some(bundle) => bundle,
            none => none.insert(Bundle::new(search)),
        };
        let Some(depth) = bundle.leaves(*bounds, search) else {
            *slot = miss;
            return;
        };
        let (mesh, number) = (*mesh, cache.place(guest));
        if std::mem::replace(&mut cache.placed[number].met_by, self.packet) == self.packet {
            return;
        }
        for (first, boxes) in (0..).step_by(LANES).zip(mesh.cluster_boxes()) {
            // A flattened prop has no space of its own to try its clusters in.
            let entered = match &cache.placed[number].inverse {
                Some(inverse) => bundle.may_enter(boxes, inverse, depth, search),
                None => (1 << LANES) - 1,
            };
            for index in
                lanes_in(entered).map(|lane| first + lane).filter(|&it| it < mesh.cluster_count())
            {
                self.pending.push(cache.faces_of_cluster(number, index));
            }
        }
        // They must be met in order, since of two faces in one plane the later shows.
        self.pending.reverse();
    }
}
