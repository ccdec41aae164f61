//! The cells of one section, each knowing how much empty space lies around it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask16x16, u16x16};
use glam::IVec3;

/// The low bits of a cell index its section's palette.
pub(crate) const INDEX_BITS: u32 = 12;
pub(crate) const INDEX_MASK: u16 = (1 << INDEX_BITS) - 1;

/// The bits above them are 0 in an occupied cell. In an empty one they hold `1 + log2` of the side
/// of the largest aligned empty cube that it lies in.
const EMPTY_SECTION: u16 = (1 + 16_u16.ilog2() as u16) << INDEX_BITS;

/// For each y and z of a section, a bit for each x.
pub(crate) type Rows = [[u16; 16]; 16];

pub(crate) struct Grid {
    /// In the order of [`crate::geom::cell_index`].
    pub cells: [u16; 4096],
    /// The occupied cells.
    pub rows: Rows,
    /// A bit for each y that has an occupied cell.
    layers: u16,
}

pub(super) static EMPTY: Grid =
    Grid { cells: [EMPTY_SECTION; 4096], rows: [[0; 16]; 16], layers: 0 };
pub(super) static FULL: Grid =
    Grid { cells: [0; 4096], rows: [[u16::MAX; 16]; 16], layers: u16::MAX };

pub(crate) fn is_occupied(cell: u16) -> bool {
    cell <= INDEX_MASK
}

/// The cells whose palette entry `passes`.
pub(crate) fn rows_of(cells: &[u16], passes: &[bool]) -> Rows {
    // Few entries are the odd ones out, and comparing a whole row with each beats looking its cells up.
    let mostly_passes = 2 * passes.iter().filter(|&&it| it).count() > passes.len();
    let odd: Vec<u16> =
        (0..).zip(passes).filter(|it| *it.1 != mostly_passes).map(|it| it.0).collect();
    let usual = if mostly_passes { u16::MAX } else { 0 };
    let mut rows = [[usual; 16]; 16];
    if odd.is_empty() {
        return rows;
    }
    dispatch!(Level::new(), simd => {
        for (layer, cells) in rows.iter_mut().zip(cells.as_chunks::<256>().0) {
            for (rows, cells) in layer.as_chunks_mut::<8>().0.iter_mut().zip(cells.as_chunks::<128>().0) {
                let mut are_odd = [mask16x16::splat(simd, false); 8];
                for &index in &odd {
                    for (is_odd, &row) in are_odd.iter_mut().zip(cells.as_chunks::<16>().0) {
                        *is_odd |= (u16x16::load_array(simd, row) & INDEX_MASK).simd_eq(index);
                    }
                }
                for (row, is_odd) in rows.iter_mut().zip(are_odd) {
                    *row ^= is_odd.to_bitmask() as u16;
                }
            }
        }
    });
    rows
}

impl Grid {
    /// `occupied` says for each palette entry whether rays must stop at it.
    pub fn new(indices: &[u16], occupied: &[bool]) -> Box<Self> {
        Self::with_rows(indices, rows_of(indices, occupied))
    }

    /// Rays must stop at the cells of `rows`, whatever they hold.
    pub fn with_rows(indices: &[u16], rows: Rows) -> Box<Self> {
        let layers =
            rows.iter().rfold(0, |layers, layer| layers << 1 | u16::from(*layer != [0; 16]));
        let mut grid = Box::new(Self { cells: [0; 4096], rows, layers });
        dispatch!(Level::new(), simd => grid.fill(simd, indices));
        grid
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, indices: &[u16]) {
        let twos = coarsen::<1>(&self.rows, 0x5555);
        let fours = coarsen::<2>(&twos, 0x3333);
        let eights = coarsen::<4>(&fours, 0x0f0f);
        let levels = [&self.rows, &twos, &fours, &eights];
        let bits = u16x16::from_fn(simd, |x| 1 << x);
        let whole = u16x16::splat(simd, u16::from(self.layers == 0));
        let rows = self.cells.as_chunks_mut::<16>().0.iter_mut().zip(indices.as_chunks::<16>().0);
        for (at, (cells, &indices)) in rows.enumerate() {
            let mut empty_levels = whole;
            for level in levels {
                empty_levels += (bits & !level.as_flattened()[at]).min(1);
            }
            *cells = (u16x16::load_array(simd, indices) & INDEX_MASK | empty_levels << INDEX_BITS)
                .to_array();
        }
    }

    /// Whether no cell is occupied between two corners, both included, each from 0 to 15.
    #[inline]
    pub fn is_clear(&self, low: IVec3, high: IVec3) -> bool {
        let span = |low: i32, high: i32| ((2_u32 << (high & 15)) - (1 << (low & 15))) as u16;
        let mut layers = self.layers & span(low.y, high.y);
        if layers == 0 {
            return true;
        }
        let mut merged = [0; 16];
        while layers != 0 {
            let layer = &self.rows[layers.trailing_zeros() as usize & 15];
            merged = std::array::from_fn(|z| merged[z] | layer[z]);
            layers &= layers - 1;
        }
        // A window on this table is a mask for the rows from some z on.
        const STEP: [[u16; 16]; 2] = [[0; 16], [u16::MAX; 16]];
        let from = |z: i32| &STEP.as_flattened()[16 - z as usize..][..16];
        let (within, beyond) = (from(low.z & 15), from((high.z & 15) + 1));
        (0..16).fold(0, |any, z| any | merged[z] & within[z] & !beyond[z]) & span(low.x, high.x)
            == 0
    }
}

/// From cubes of side `HALF` to cubes of twice that: a bit is set where its cube holds anything.
/// `low_halves` marks the bits in the first half of each cube along x.
#[inline(always)]
fn coarsen<const HALF: usize>(rows: &Rows, low_halves: u16) -> Rows {
    let mut coarse = [[0; 16]; 16];
    for y in 0..16 {
        for z in 0..16 {
            let row = rows[y][z] | rows[y][z ^ HALF] | rows[y ^ HALF][z] | rows[y ^ HALF][z ^ HALF];
            coarse[y][z] = row | (row & low_halves) << HALF | (row & !low_halves) >> HALF;
        }
    }
    coarse
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::cell_index;

    fn cells_between(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
        (0..4096)
            .map(|i| IVec3::new(i & 15, i >> 8, i >> 4 & 15))
            .filter(move |at| at.clamp(low, high) == *at)
    }

    #[test]
    fn rows_hold_the_cells_that_pass_whether_few_do_or_most() {
        let mut rng = fastrand::Rng::with_seed(1);
        let cells: Vec<u16> =
            (0..4096).map(|_| rng.u16(..40) | rng.u16(..6) << INDEX_BITS).collect();
        for share in [0.0, 0.2, 0.8, 1.0] {
            let passes: Vec<bool> = (0..40).map(|_| rng.f32() < share).collect();
            let rows = rows_of(&cells, &passes);
            for (at, cell) in cells.iter().enumerate() {
                let is_set = rows.as_flattened()[at / 16] >> (at % 16) & 1 == 1;
                assert_eq!(is_set, passes[usize::from(cell & INDEX_MASK)]);
            }
        }
    }

    #[test]
    fn cubes_and_boxes_agree_with_a_plain_search() {
        let mut rng = fastrand::Rng::with_seed(2);
        for blocks in [0, 1, 5, 60] {
            let mut indices = vec![0; 4096];
            (0..blocks).for_each(|_| indices[rng.usize(..4096)] = 1);
            let grid = Grid::new(&indices, &[false, true]);
            let is_clear =
                |low, high| cells_between(low, high).all(|at| indices[cell_index(at)] == 0);
            for _ in 0..60 {
                let [a, b] =
                    [(); 2].map(|()| IVec3::new(rng.i32(0..16), rng.i32(0..16), rng.i32(0..16)));
                assert_eq!(grid.is_clear(a.min(b), a.max(b)), is_clear(a.min(b), a.max(b)));
                let empty_cubes =
                    [0, 1, 3, 7, 15].into_iter().filter(|&mask| is_clear(a & !mask, a | mask));
                assert_eq!(
                    usize::from(grid.cells[cell_index(a)] >> INDEX_BITS),
                    empty_cubes.count()
                );
            }
        }
    }
}
