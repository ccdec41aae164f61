//! Finds the few faces of a cell's props that a packet may meet.
//!
//! Rays are tried against the box around each prop, and then in its mesh's own space against the box around
//! each cluster of faces. Only the faces of a cluster that some ray enters are ever put in their places.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{Affine3A, Mat3, Vec3};

use super::face_cache::{CellContents, FaceCache};
use crate::render::lanes::{Floats, Mask, Rays, Triple, dot};

/// What is left to do in a cell that has props.
pub(super) struct Rounds<S: Simd> {
    guests: Range<usize>,
    blended: Option<Range<usize>>,
    slabs: Slabs<S>,
}

/// Rays, ready to be tried against upright boxes.
struct Slabs<S: Simd> {
    origin: Triple<S>,
    depth_per_unit: Triple<S>,
}

/// The stretch of depths in which some lanes are looking.
pub(super) struct Search<S: Simd> {
    pub lanes: Mask<S>,
    pub near: Floats<S>,
    pub far: Floats<S>,
    /// How far rounding can move a point.
    pub margin: f32,
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    fn new(origin: Triple<S>, direction: Triple<S>) -> Self {
        let one = Floats::splat(origin[0].simd, 1.0);
        // Dividing by zero would end in NaN for a ray that runs in a box's side.
        let nonzero = |step: Floats<S>| step.abs().simd_lt(1e-20).select(one * 1e-20, step);
        Self { origin, depth_per_unit: each_axis!(axis => one / nonzero(direction[axis])) }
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
    fn enter(&self, [low, high]: [Vec3; 2], slack: f32, search: &Search<S>) -> bool {
        let (low, high) = (low - slack, high + slack);
        let (mut near, mut far) = (search.near, search.far);
        for axis in 0..3 {
            let back = -self.origin[axis];
            let a = (back + low[axis]) * self.depth_per_unit[axis];
            let b = (back + high[axis]) * self.depth_per_unit[axis];
            (near, far) = (near.max(a.min(b)), far.min(a.max(b)));
        }
        (search.lanes & near.simd_le(far)).any_true()
    }
}

impl<S: Simd> Rounds<S> {
    #[inline(always)]
    pub fn new(contents: &CellContents, rays: &Rays<S>) -> Self {
        Self {
            guests: contents.guests(),
            blended: Some(contents.blended()),
            slabs: Slabs::new(rays.origin, rays.direction),
        }
    }

    /// The next faces to meet: those of each cluster that the rays enter, and last the cell's blended ones.
    #[inline(always)]
    pub fn next<Memory: Default>(
        &mut self,
        cache: &mut FaceCache<'_, Memory>,
        pending: &mut Vec<Range<usize>>,
        rays: &Rays<S>,
        search: &Search<S>,
    ) -> Option<Range<usize>> {
        while pending.is_empty() {
            let Some(guest) = self.guests.next() else { return self.blended.take() };
            if !self.slabs.enter(cache.guests[guest].guest.bounds, search.margin, search) {
                continue;
            }
            let number = cache.place(guest);
            let placed = &cache.placed[number];
            let clusters = placed.guest.prop.mesh.clusters();
            // A flattened prop has no space of its own to try its clusters in.
            let own_space = match &placed.inverse {
                Some((inverse, stretch)) if clusters.len() > 1 => {
                    Some((Slabs::in_space_of(rays, inverse), 2.0 * search.margin * stretch))
                }
                _ => None,
            };
            // The last to be pushed is met first, and of two faces in one plane the later shows.
            for (index, cluster) in clusters.iter().enumerate().rev() {
                let is_entered = match &own_space {
                    Some((slabs, slack)) => slabs.enter(cluster.bounds, *slack, search),
                    None => true,
                };
                if is_entered {
                    pending.push(cache.faces_of_cluster(number, index));
                }
            }
        }
        pending.pop()
    }
}
