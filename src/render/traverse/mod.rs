//! Answers what rays hit among the blocks' models. It knows no colours: a [`Visitor`] is
//! handed the hits, and makes of them what it will.
//!
//! A [`TileTracer`] is the quicker by far, but needs rays that come from one point and lie close together.
//! A [`Walker`] takes any packet of rays.

mod face_cache;
mod guests;
mod intersect;
mod stops;
mod tile;
mod walk;

use fearless_simd::Simd;
use glam::IVec3;

pub(super) use self::face_cache::CachedFace;
pub(super) use self::intersect::{Hit, NOWHERE, is_stopped};
pub(super) use self::tile::{TileTracer, Traced};
pub(super) use self::walk::Walker;
use super::lanes::Mask;
use crate::scene::model::Accessor;

/// Is told of each ray's hits, cell by cell from near to far.
///
/// A hit on a face that is not blended ends the ray at the end of the cell that it lies in, and may until
/// then be replaced by a nearer one. That on a prop may be told some cells early.
pub(super) trait Visitor<S: Simd> {
    /// What it keeps with a face for the other rays of the patch.
    type Memory: Default;

    /// Whether rays pass the face as if it were not there.
    #[inline(always)]
    fn ignores(_face: &CachedFace<'_, Self::Memory>) -> bool {
        false
    }

    fn hit(
        &mut self,
        hit: &Hit<S>,
        face: &mut CachedFace<'_, Self::Memory>,
        accessor: &mut Accessor<'_>,
    );

    /// A ray starts inside the opaque block at `cell`, and ends there.
    fn buried(&mut self, lane: Mask<S>, cell: IVec3, accessor: &mut Accessor<'_>);

    /// The rays that are worth following past the blended faces that they have hit.
    fn wants_more(&self) -> Mask<S>;
}
