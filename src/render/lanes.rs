//! Vectors that hold one value for each ray of a packet.

use fearless_simd::prelude::*;
pub(super) use fearless_simd::{f32x16 as Floats, i32x16 as Ints, mask32x16 as Mask};
use glam::Vec3;

use crate::scene::voxel::SECTION_KEY_BITS;
use crate::scene::voxel::grid::{INDEX_BITS, INDEX_MASK};

/// A packet is a square of this many pixels a side.
pub(super) const PACKET: usize = 4;
pub(super) const LANES: usize = PACKET * PACKET;

/// A tile is a square of this many pixels a side.
pub(super) const TILE: usize = 32;

/// A point, a direction or a colour for each ray.
pub(super) type Triple<S> = [Floats<S>; 3];

/// The points `origin + depth * direction` up to a depth of `end`, in the camera's frame.
#[derive(Clone, Copy)]
pub(super) struct Rays<S: Simd> {
    pub origin: Triple<S>,
    pub direction: Triple<S>,
    /// The length of `direction`.
    pub length: Floats<S>,
    pub end: Floats<S>,
}

impl<S: Simd> Rays<S> {
    #[inline(always)]
    pub fn at(&self, depth: Floats<S>) -> Triple<S> {
        each_axis!(axis => self.origin[axis] + self.direction[axis] * depth)
    }
}

#[inline(always)]
pub(super) fn splat<S: Simd>(simd: S, vector: Vec3) -> Triple<S> {
    each_axis!(axis => Floats::splat(simd, vector[axis]))
}

#[inline(always)]
pub(super) fn dot<S: Simd>(each: &Triple<S>, vector: Vec3) -> Floats<S> {
    each[0] * vector.x + each[1] * vector.y + each[2] * vector.z
}

#[inline(always)]
pub(super) fn mix<S: Simd>(from: Triple<S>, to: Triple<S>, share: Floats<S>) -> Triple<S> {
    each_axis!(axis => from[axis] + (to[axis] - from[axis]) * share)
}

/// As `lanes.select`, for a value that is kept in memory. That would be compiled to a masked store, which
/// takes some processors twenty times as long.
#[inline(always)]
pub(super) fn replace<S: Simd>(kept: &mut Floats<S>, lanes: Mask<S>, new: Floats<S>) {
    let (zero, one) = (Floats::splat(new.simd, 0.0), Floats::splat(new.simd, 1.0));
    *kept = *kept * lanes.select(zero, one) + lanes.select(new, zero);
}

#[inline(always)]
pub(super) fn saturate<S: Simd>(value: Floats<S>) -> Floats<S> {
    value.max(0.0).min(1.0)
}

#[inline(always)]
pub(super) fn greatest<S: Simd>(values: Floats<S>, lanes: Mask<S>) -> f32 {
    lanes.select(values, Floats::splat(values.simd, f32::MIN)).reduce_max()
}

/// The lowest and highest corner of the box around those of `lanes`.
#[inline(always)]
pub(super) fn bounds<S: Simd>(each: &Triple<S>, lanes: Mask<S>) -> [Vec3; 2] {
    let low = -Vec3::from(each_axis!(axis => greatest(-each[axis], lanes)));
    [low, Vec3::from(each_axis!(axis => greatest(each[axis], lanes)))]
}

/// One byte of each texel, from 0 to 1.
#[inline(always)]
pub(super) fn channel<S: Simd>(texel: Ints<S>, byte: usize) -> Floats<S> {
    (texel >> (8 * byte as u32) & 255).to_float::<Floats<S>>() * (1.0 / 255.0)
}

/// The entry of `table` at each index, or its last where that is out of range.
#[inline(always)]
pub(super) fn gather<S: Simd, T: Copy + Into<i64>>(table: &[T], indices: Ints<S>) -> Ints<S> {
    let Some(last) = table.len().checked_sub(1) else { return Ints::splat(indices.simd, 0) };
    let mut values = indices.to_array();
    for value in &mut values {
        *value = table[(*value as u32 as usize).min(last)].into() as i32;
    }
    Ints::load_array(indices.simd, values)
}

/// The numbers of the lanes that are set in a mask's bits.
pub(super) fn lanes_in(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// [`section_key`](crate::scene::voxel::section_key) for each block.
#[inline(always)]
pub(super) fn section_keys<S: Simd>(block: [Ints<S>; 3]) -> Ints<S> {
    let [x, y, z] = each_axis!(axis => block[axis] >> 4 & ((1 << SECTION_KEY_BITS) - 1));
    x | y << SECTION_KEY_BITS | z << (2 * SECTION_KEY_BITS)
}

/// [`cell_index`](crate::geom::cell_index) for each block.
#[inline(always)]
pub(super) fn cell_indices<S: Simd>([x, y, z]: [Ints<S>; 3]) -> [i32; LANES] {
    ((y & 15) << 8 | (z & 15) << 4 | x & 15).to_array()
}

/// Which of a grid's cells are occupied.
#[inline(always)]
pub(super) fn are_occupied<S: Simd>(cells: Ints<S>) -> Mask<S> {
    cells.simd_le(i32::from(INDEX_MASK))
}

/// The side of the empty cube that each of a grid's cells lies in; a half for an occupied one.
#[inline(always)]
pub(super) fn empty_sides<S: Simd>(cells: Ints<S>) -> Floats<S> {
    // A cell holds one more than the side's logarithm, which is written into a float's exponent.
    const EXPONENT_OF_A_HALF: i32 = 126;
    const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    (((cells >> INDEX_BITS) + EXPONENT_OF_A_HALF) << FRACTION_BITS).bitcast()
}
