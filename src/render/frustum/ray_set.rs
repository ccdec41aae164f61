//! Some of a tile's rays, as bits. Some of its packets are the bits of a `u64`.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;
use glam::UVec2;

use super::Rect;
use crate::render::lanes::{LANES, Mask, PACKET, TILE};

/// The packets in a row of a tile, and in all of it.
const ACROSS: usize = TILE / PACKET;
pub(in crate::render) const PACKETS: usize = ACROSS * ACROSS;

/// For each packet, a bit for each lane.
type Bits = [u16; PACKETS];

/// The rays that lie left of each column, and those above each row.
static BEFORE: [[Bits; TILE + 1]; 2] = [rays_before(0), rays_before(1)];

const fn rays_before(axis: usize) -> [Bits; TILE + 1] {
    let mut table = [[0; PACKETS]; TILE + 1];
    let mut at = 0;
    while at < (TILE + 1) * PACKETS * LANES {
        let (edge, packet, lane) = (at / (PACKETS * LANES), at / LANES % PACKETS, at % LANES);
        let place =
            [packet % ACROSS * PACKET + lane % PACKET, packet / ACROSS * PACKET + lane / PACKET];
        table[edge][packet] |= ((place[axis] < edge) as u16) << lane;
        at += 1;
    }
    table
}

#[derive(Clone, Copy)]
pub(in crate::render) struct RaySet(Bits);

impl RaySet {
    /// Those of so many columns and rows.
    pub fn first(size: UVec2) -> Self {
        let [columns, rows] = [0, 1].map(|axis| &BEFORE[axis][TILE.min(size[axis] as usize)]);
        Self(std::array::from_fn(|packet| columns[packet] & rows[packet]))
    }

    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S, packet: usize) -> Mask<S> {
        Mask::from_bitmask(simd, self.0[packet].into())
    }

    /// Takes out a packet's other lanes.
    #[inline(always)]
    pub fn keep<S: Simd>(&mut self, packet: usize, lanes: Mask<S>) {
        self.0[packet] &= lanes.to_bitmask() as u16;
    }

    /// The packets that have one of them in `rect`.
    #[inline(always)]
    pub fn packets_in<S: Simd>(&self, simd: S, rect: Rect) -> u64 {
        let [left, top, right, bottom] =
            each_axis!(side => &BEFORE[side % 2][TILE.min(rect.0[side].into())]; 0 1 2 3);
        let columns = half(simd, right, 0) & !half(simd, left, 0);
        let [upper, lower] = each_axis!(part => {
            let rows = half(simd, bottom, part) & !half(simd, top, part);
            (half(simd, &self.0, part) & columns & rows).simd_eq(0).to_bitmask()
        }; 0 1);
        !(upper | lower << 32)
    }
}

/// From the tile's corner to a packet's.
pub(in crate::render) fn offset_of(packet: usize) -> UVec2 {
    UVec2::new((packet % ACROSS * PACKET) as u32, (packet / ACROSS * PACKET) as u32)
}

pub(in crate::render) fn packets_of(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let packet = (set != 0).then(|| set.trailing_zeros() as usize % PACKETS);
        set &= set.wrapping_sub(1);
        packet
    })
}

#[inline(always)]
fn half<S: Simd>(simd: S, bits: &Bits, part: usize) -> u16x32<S> {
    u16x32::load_array_ref(simd, &bits.as_chunks().0[part])
}
