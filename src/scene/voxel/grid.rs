//! The cells of one section, each knowing how much empty space lies around it.

use glam::IVec3;

/// The low bits of a cell index its section's palette.
pub(crate) const INDEX_BITS: u32 = 12;
pub(crate) const INDEX_MASK: u16 = (1 << INDEX_BITS) - 1;

/// The bits above them are 0 in an occupied cell. In an empty one they hold `1 + log2` of the side
/// of the largest aligned empty cube that it lies in.
const EMPTY_SECTION: u16 = (1 + 16_u16.ilog2() as u16) << INDEX_BITS;

pub(crate) struct Grid {
    /// In the order of [`crate::geom::cell_index`].
    pub cells: [u16; 4096],
    /// For each y and z, a bit for each occupied x.
    rows: [[u16; 16]; 16],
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

impl Grid {
    /// `occupied` says for each palette entry whether rays must stop at it.
    pub fn new(indices: &[u16], occupied: &[bool]) -> Box<Self> {
        let mut is_set = [0_u8; 4096];
        is_set.iter_mut().zip(occupied).for_each(|(bit, &occupied)| *bit = occupied.into());
        let index_rows = indices.as_chunks::<16>().0;

        let mut rows = [[0; 16]; 16];
        for (row, indices) in rows.as_flattened_mut().iter_mut().zip(index_rows) {
            *row = indices.iter().rfold(0, |row, &index| {
                row << 1 | u16::from(is_set[usize::from(index & INDEX_MASK)])
            });
        }
        let layers =
            rows.iter().rfold(0, |layers, layer| layers << 1 | u16::from(*layer != [0; 16]));
        let mut grid = Box::new(Self { cells: [0; 4096], rows, layers });

        let twos = coarsen(&rows, 1, 0x5555);
        let fours = coarsen(&twos, 2, 0x3333);
        let eights = coarsen(&fours, 4, 0x0f0f);
        let whole = u16::from(layers == 0);
        for (at, (cells, indices)) in
            grid.cells.as_chunks_mut::<16>().0.iter_mut().zip(index_rows).enumerate()
        {
            let levels = [&rows, &twos, &fours, &eights].map(|level| level[at >> 4 & 15][at & 15]);
            for (x, (cell, index)) in cells.iter_mut().zip(indices).enumerate() {
                let empty_levels: u16 = levels.iter().map(|row| u16::from(row & 1 << x == 0)).sum();
                *cell = index | (empty_levels + whole) << INDEX_BITS;
            }
        }
        grid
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
        let (xs, zs) = (span(low.x, high.x), span(low.z, high.z));
        (0..16).fold(0, |any, z| any | if zs & 1 << z != 0 { merged[z] } else { 0 }) & xs == 0
    }
}

/// From cubes of side `half` to cubes of twice that: a bit is set where its cube holds anything.
/// `low_halves` marks the bits in the first half of each cube along x.
fn coarsen(rows: &[[u16; 16]; 16], half: usize, low_halves: u16) -> [[u16; 16]; 16] {
    std::array::from_fn(|y| {
        std::array::from_fn(|z| {
            let row = rows[y][z] | rows[y][z ^ half] | rows[y ^ half][z] | rows[y ^ half][z ^ half];
            row | (row & low_halves) << half | (row & !low_halves) >> half
        })
    })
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
