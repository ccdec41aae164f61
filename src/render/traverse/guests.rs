//! Finds the few faces of a cell's props that a packet may meet.
//!
//! Rays are tried against the box around each prop, and then in its mesh's own space against the box around
//! each cluster of faces. Only the faces of a cluster that some ray enters are ever put in their places.
//! A prop lies in many cells, so the whole packet meets all of it in the first that any ray reaches.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{Affine3A, Mat3, Vec3};

use super::face_cache::{CellContents, FaceCache};
use crate::render::lanes::{Floats, Mask, Rays, Triple, dot};

/// Takes one packet after another past the props.
pub(super) struct Sweep<S: Simd> {
    /// The number of the packet.
    packet: u32,
    /// Made when the packet comes to its first prop.
    slabs: Option<Slabs<S>>,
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

/// Rays, ready to be tried against upright boxes.
struct Slabs<S: Simd> {
    origin: Triple<S>,
    depth_per_unit: Triple<S>,
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    fn new(origin: Triple<S>, direction: Triple<S>) -> Self {
        let one = Floats::splat(origin[0].simd, 1.0);
        // Dividing by zero would end in NaN for a ray that runs in a box's side. No other step is changed.
        Self { origin, depth_per_unit: each_axis!(axis => one / (direction[axis] + 1e-30)) }
    }

    #[inline(always)]
    fn in_space_of(rays: &Rays<S>, inverse: &Affine3A) -> Self {
        let rows = Mat3::from(inverse.matrix3).transpose();
        Self::new(
            each_axis!(axis => dot(&rays.origin, rows.col(axis)) + inverse.translation[axis]),
            each_axis!(axis => dot(&rays.direction, rows.col(axis))),
        )
    }

    #[inline(always)]
    fn enter(&self, [low, high]: [Vec3; 2], slack: f32, search: &Search<'_, S>) -> bool {
        let simd = search.far.simd;
        let (mut near, mut far) = (Floats::splat(simd, 0.0), search.far);
        for axis in 0..3 {
            let (origin, depth_per_unit) = (self.origin[axis], self.depth_per_unit[axis]);
            let a = (Floats::splat(simd, low[axis] - slack) - origin) * depth_per_unit;
            let b = (Floats::splat(simd, high[axis] + slack) - origin) * depth_per_unit;
            (near, far) = (near.max(a.min(b)), far.min(a.max(b)));
        }
        (search.lanes & near.simd_le(far)).any_true()
    }
}

impl Rounds {
    #[inline(always)]
    pub fn new(contents: &CellContents) -> Self {
        Self { guests: contents.guests(), blended: Some(contents.blended()) }
    }
}

impl<S: Simd> Sweep<S> {
    pub fn new() -> Self {
        Self { packet: 0, slabs: None, pending: Vec::new() }
    }

    #[inline(always)]
    pub fn begin_packet(&mut self) {
        self.packet += 1;
        self.slabs = None;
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
        let cached = &cache.guests[guest];
        if cached.placed.is_some_and(|number| cache.placed[number as usize].met_by == self.packet) {
            return;
        }
        let slabs = match &mut self.slabs {
            Some(slabs) => slabs,
            none => none.insert(Slabs::new(search.rays.origin, search.rays.direction)),
        };
        if !slabs.enter(cached.guest.bounds, search.margin, search) {
            return;
        }
        let number = cache.place(guest);
        let placed = &mut cache.placed[number];
        if std::mem::replace(&mut placed.met_by, self.packet) == self.packet {
            return;
        }
        let mesh = placed.guest.mesh;
        // The last to be pushed is met first, and of two faces in one plane the later shows.
        let clusters = mesh.clusters().iter().enumerate().rev();
        let Some((inverse, stretch)) = &placed.inverse else {
            // A flattened prop has no space of its own to try its clusters in.
            self.pending.extend(clusters.map(|(index, _)| cache.faces_of_cluster(number, index)));
            return;
        };
        let (slabs, slack) =
            (Slabs::in_space_of(search.rays, inverse), 2.0 * search.margin * stretch);
        if slabs.enter(mesh.bounds, slack, search) {
            for (index, cluster) in clusters {
                if slabs.enter(cluster.bounds, slack, search) {
                    self.pending.push(cache.faces_of_cluster(number, index));
                }
            }
        }
    }
}
