//! Which of a tile's rays may meet a box or a face, where the rays come from one point.
//!
//! Where they lie close together, it is quicker to bring each cell to its rays than to walk each ray to its cells.

mod octree;
mod ray_set;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i32x4, i32x8};
use glam::{Affine3A, Mat3, Mat3A, UVec2, Vec2, Vec3, Vec3A};

pub(super) use self::octree::Octree;
pub(super) use self::ray_set::{PACKETS, RaySet, offset_of, packets_of};
use super::lanes::TILE;
use crate::scene::model::QuadGeometry;

/// From a tile's first ray to its middle.
const MIDDLE: f32 = (TILE - 1) as f32 / 2.0;

/// Room for rounding in the rays' directions, in samples.
const SLACK: f32 = 0.03;

/// What lies nearer than this, or behind the eye, counts as lying here.
const LEAST_DEPTH: f32 = 1e-12;

/// Rays that lie further apart than so many blocks are quicker to walk.
const WIDEST_GAP: f32 = 1.5;

/// Most rays of a deeper view end within so many blocks all the same.
const USUAL_REACH: f32 = 384.0;

/// A camera whose rays come from one point, through a flat grid.
#[derive(Clone, Copy)]
pub(super) struct Perspective {
    pub eye: Vec3,
    /// Unit vectors.
    pub forward: Vec3,
    pub left: Vec3,
    pub up: Vec3,
    /// From one ray to the next, at one block ahead.
    pub spacing: f32,
    /// The column and row that lie straight ahead.
    pub middle: Vec2,
}

/// A first column and row of a tile's rays, and the column and row after the last.
#[derive(Clone, Copy)]
pub(super) struct Rect(pub [u8; 4]);

/// Those around eight boxes.
#[derive(Clone, Copy, Default)]
pub(super) struct Rects {
    packed: [u32; 8],
    /// A bit for each that holds any ray.
    pub wanted: u32,
}

/// The rays of one tile of a picture in perspective.
pub(super) struct Frustum {
    /// From a point to x, y and its depth. It shows x / depth samples right of the tile's middle, and
    /// y / depth below it.
    projection: Affine3A,
    margin: f32,
    /// What that adds to each of the three.
    projected_margin: Vec3A,
}

impl Perspective {
    /// Whether rays of this length lie close enough for frustums to pay.
    pub fn is_dense(&self, reach: f32) -> bool {
        self.spacing * reach.min(USUAL_REACH) < WIDEST_GAP
    }
}

impl Rect {
    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([a.max(e), b.max(f), c.min(g), d.min(h)])
    }
}

impl Rects {
    /// Takes out the first that is wanted, with its number.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(usize, Rect)> {
        let first = (self.wanted != 0).then(|| self.wanted.trailing_zeros() as usize % 8)?;
        self.wanted &= self.wanted - 1;
        Some((first, Rect(self.packed[first].to_le_bytes())))
    }
}

impl Frustum {
    /// Of the tile at `corner`. `margin` is how far rounding can move a point.
    pub fn new(view: &Perspective, corner: UVec2, margin: f32) -> Self {
        let Perspective { eye, forward, left, up, spacing, middle } = *view;
        let to_middle = middle - corner.as_vec2() - MIDDLE;
        let (x, y) = (forward * to_middle.x - left / spacing, forward * to_middle.y - up / spacing);
        let turn = Affine3A::from_mat3(Mat3::from_cols(x, y, forward).transpose());
        let projection = turn * Affine3A::from_translation(-eye);
        let projected_margin = projection.matrix3.abs() * Vec3A::splat(margin);
        Self { projection, margin, projected_margin }
    }

    /// For the things of a mesh that is placed so.
    #[inline(always)]
    pub fn of_mesh(&self, placement: &Affine3A) -> Self {
        Self { projection: self.projection * *placement, ..*self }
    }

    #[inline(always)]
    pub fn around_face<S: Simd>(&self, simd: S, face: &QuadGeometry) -> Rect {
        let matrix = self.projection.matrix3;
        let [right, down] = [matrix * Vec3A::from(face.right), matrix * Vec3A::from(face.down)];
        let middle = self.projection.transform_point3a(face.corner.into()) + (right + down) / 2.0;
        self.around(simd, middle, (right.abs() + down.abs()) * (0.5 + self.margin))
    }

    #[inline(always)]
    pub fn around_box<S: Simd>(&self, simd: S, [low, high]: [Vec3; 2]) -> Rect {
        let (middle, half) = (Vec3A::from(low + high) / 2.0, Vec3A::from(high - low) / 2.0);
        self.around(
            simd,
            self.projection.transform_point3a(middle),
            self.projection.matrix3.abs() * half,
        )
    }

    /// Each box is given by its middle and by half its size.
    #[inline(always)]
    pub fn around_boxes<S: Simd>(&self, middle: [f32x8<S>; 3], half: [f32x8<S>; 3]) -> Rects {
        let Affine3A { matrix3, translation } = self.projection;
        let middle = transform(middle, matrix3, translation);
        let radius = transform(half, matrix3.abs(), self.projected_margin);
        let low = each_axis!(axis => middle[axis] - radius[axis]);
        let high = each_axis!(axis => middle[axis] + radius[axis]);
        let one = f32x8::splat(low[2].simd, 1.0);
        let [near, far] = [one / low[2].max(LEAST_DEPTH), one / high[2].max(LEAST_DEPTH)];
        let [left, top] =
            each_axis!(at => rays_before((low[at] * near).min(low[at] * far) - SLACK); 0 1);
        let [right, bottom] =
            each_axis!(at => rays_before((high[at] * near).max(high[at] * far) + SLACK); 0 1);
        let has_rays = left.simd_lt(right) & top.simd_lt(bottom) & high[2].simd_gt(0.0);
        Rects {
            packed: (left | top << 8 | right << 16 | bottom << 24).cast_unsigned().to_array(),
            wanted: has_rays.to_bitmask() as u32,
        }
    }

    /// As [`Self::around_boxes`], for one that is projected already. Each lane works out a side.
    #[inline(always)]
    fn around<S: Simd>(&self, simd: S, middle: Vec3A, radius: Vec3A) -> Rect {
        let radius = radius + self.projected_margin;
        let (low, high) = (middle - radius, middle + radius);
        let sides = f32x4::load_array(simd, [low.x, low.y, high.x, high.y]);
        let [near, far] = [sides / low.z.max(LEAST_DEPTH), sides / high.z.max(LEAST_DEPTH)];
        let slack = f32x4::load_array(simd, [-SLACK, -SLACK, SLACK, SLACK]);
        let offsets = slack.simd_lt(0.0).select(near.min(far), near.max(far));
        let sides = (offsets + (slack + (MIDDLE + 1.0))).max(0.0).min(TILE as f32);
        let sides = sides.to_int::<i32x4<S>>().to_array();
        Rect(each_axis!(side => sides[side] as u8; 0 1 2 3))
    }
}

#[inline(always)]
fn transform<S: Simd>([x, y, z]: [f32x8<S>; 3], by: Mat3A, shift: Vec3A) -> [f32x8<S>; 3] {
    each_axis!(row => x * by.x_axis[row] + y * by.y_axis[row] + (z * by.z_axis[row] + shift[row]))
}

/// How many of the tile's columns or rows lie before an offset from its middle.
#[inline(always)]
fn rays_before<S: Simd>(offset: f32x8<S>) -> i32x8<S> {
    (offset + (MIDDLE + 1.0)).max(0.0).min(TILE as f32).to_int()
}
