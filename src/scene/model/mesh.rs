//! The faces of a prop, which any number of props may share.

use std::ops::Range;

use glam::Vec3;

use super::mipmap::Coverage;
use super::quad::BakedQuad;
use crate::cache::{Lazy, Log};

/// The sides of a box.
const CLUSTER_QUADS: usize = 6;

pub(crate) struct Mesh {
    /// The loose ones, then those of each cluster.
    quads: Box<[BakedQuad]>,
    loose: usize,
    clusters: Box<[Cluster]>,
    cluster_boxes: Box<[ClusterBoxes]>,
    /// The lowest and highest corner of the box around it all.
    pub bounds: [Vec3; 2],
    deferred: Option<Box<Deferred>>,
}

/// Faces that are made only if a ray comes to them.
struct Deferred {
    make: Box<dyn Fn(&Log) -> Mesh + Send + Sync>,
    made: Lazy<Mesh>,
}

/// Faces that touch, as those of a limb do. Rays that miss their box are spared them all.
struct Cluster {
    bounds: [Vec3; 2],
    quads: Range<usize>,
}

/// The lowest and the highest corners of 16 clusters, axis by axis, to be tried at once.
pub(crate) type ClusterBoxes = [[[f32; 16]; 3]; 2];

impl Mesh {
    /// Faces that show nothing are dropped.
    pub fn new(mut quads: Vec<BakedQuad>) -> Self {
        quads.retain(|quad| quad.geometry.normal.is_finite() && quad.coverage() != Coverage::Clear);
        let is_small = quads.len() <= 2;
        let (mut all, rest): (Vec<_>, Vec<_>) = quads
            .into_iter()
            .partition(|quad| is_small || quad.coverage() == Coverage::Translucent);
        let loose = all.len();
        let mut clusters: Vec<Cluster> = Vec::new();
        for quad in rest {
            let fits = |cluster: &&mut Cluster| {
                cluster.quads.len() < CLUSTER_QUADS
                    && all[cluster.quads.clone()].iter().any(|other| share_a_corner(other, &quad))
            };
            match clusters.last_mut().filter(fits) {
                Some(cluster) => {
                    cluster.bounds = union(cluster.bounds, quad.bounds);
                    cluster.quads.end += 1;
                }
                None => {
                    clusters.push(Cluster { bounds: quad.bounds, quads: all.len()..all.len() + 1 })
                }
            }
            all.push(quad);
        }
        let bounds = all.iter().map(|quad| quad.bounds).reduce(union).unwrap_or_default();
        let boxes = |some: &[Cluster]| -> ClusterBoxes {
            let number = |corner: usize, axis, at: usize| {
                some.get(at).map_or(0.0, |it| it.bounds[corner][axis])
            };
            [0, 1].map(|corner| {
                [0, 1, 2].map(|axis| std::array::from_fn(|at| number(corner, axis, at)))
            })
        };
        let cluster_boxes = clusters.chunks(16).map(boxes).collect();
        Self {
            quads: all.into(),
            loose,
            clusters: clusters.into(),
            cluster_boxes,
            bounds,
            deferred: None,
        }
    }

    /// Room with nothing in it.
    pub fn hollow(bounds: [Vec3; 2]) -> Self {
        Self { bounds, ..Self::new(Vec::new()) }
    }

    /// For faces that are slow to make, and will lie within `bounds`.
    pub fn deferred(
        bounds: [Vec3; 2],
        make: impl Fn(&Log) -> Self + Send + Sync + 'static,
    ) -> Self {
        let deferred = Deferred { make: Box::new(make), made: Lazy::default() };
        Self { deferred: Some(deferred.into()), ..Self::hollow(bounds) }
    }

    /// Itself, unless it was deferred.
    #[inline]
    pub(super) fn made(&self, log: &Log) -> &Self {
        self.deferred.as_ref().map_or(self, |deferred| deferred.made.get(log, &deferred.make))
    }

    /// The faces that join a cell's own: translucent ones, which must be sorted with them, and those of a
    /// mesh that is too small for clusters to pay.
    pub fn loose(&self) -> &[BakedQuad] {
        &self.quads[..self.loose]
    }

    pub fn quads(&self) -> &[BakedQuad] {
        &self.quads
    }

    pub fn cluster_count(&self) -> usize {
        self.clusters.len()
    }

    /// The last is filled up with boxes that stand for no cluster.
    pub fn cluster_boxes(&self) -> &[ClusterBoxes] {
        &self.cluster_boxes
    }

    /// Their texels are opaque or clear.
    pub fn cluster(&self, index: usize) -> &[BakedQuad] {
        &self.quads[self.clusters[index].quads.clone()]
    }

    /// About the memory that it holds, if no two faces share a texture.
    pub fn size_in_bytes(&self) -> usize {
        // A texture's levels take some three times what it does.
        let texels = |quad: &BakedQuad| quad.material.mipmap.size().element_product() as usize;
        size_of_val(&*self.quads) + self.quads.iter().map(|quad| 16 * texels(quad)).sum::<usize>()
    }
}

fn union([low, high]: [Vec3; 2], [other_low, other_high]: [Vec3; 2]) -> [Vec3; 2] {
    [low.min(other_low), high.max(other_high)]
}

fn share_a_corner(a: &BakedQuad, b: &BakedQuad) -> bool {
    let corners = b.geometry.corners();
    a.geometry.corners().iter().any(|own| corners.iter().any(|other| own.abs_diff_eq(*other, 1e-3)))
}
