//! How far a ray may leap from each empty cell of a section.
//!
//! A cell knows the largest empty cube that has it as a corner, for each of the eight ways that a ray can head.
//! So a ray that leaves the ground is not slowed by the ground behind it.

/// If its lowest [`GAP_BITS`] are 0 it is occupied, and the number of its content lies above them. Otherwise it has
/// so many bits for the side of each octant's cube, which counts only within the section. An octant's number has a
/// bit for each of x, y and z along which a ray falls.
#[derive(Clone, Copy)]
pub(crate) struct Cell(pub u32);

pub(crate) const GAP_BITS: u32 = 4;

/// The side of a cube that reaches the section's walls, and beyond by its [`Leaps`](super::Leaps).
pub(crate) const WIDE_OPEN: u32 = 15;

impl Cell {
    pub(super) const OPEN: Self = Self(u32::MAX);

    pub(super) fn holding(content: usize) -> Self {
        Self((content as u32) << GAP_BITS)
    }

    #[inline(always)]
    fn is_occupied(self) -> bool {
        self.0 & WIDE_OPEN == 0
    }

    #[inline(always)]
    pub(super) fn content(self) -> usize {
        (self.0 >> GAP_BITS) as usize
    }
}

/// What turns a cell's index into that of its mirror image, for each octant.
const MIRRORS: [usize; 8] = [0x000, 0x00f, 0xf00, 0xf0f, 0x0f0, 0x0ff, 0xff0, 0xfff];

/// Gives each cell that is [`Cell::OPEN`] its true gaps.
pub(super) fn measure(cells: &mut [Cell; 4096]) {
    // The section is mirrored for each octant, so that one sweep from the far corner serves all eight.
    // A layer of open cells lies beyond it.
    const STRIDES: [usize; 3] = [1, 17, 17 * 17];
    let padded = |index: usize| (index & 15) + (index >> 4 & 15) * 17 + (index >> 8) * 17 * 17;
    let mut sides = vec![[u8::MAX; 8]; 17 * 17 * 17];
    for index in (0..4096).rev() {
        let (at, [x, z, y]) = (padded(index), STRIDES);
        let mut least = [u8::MAX; 8];
        for step in [x, z, x + z, y, y + x, y + z, y + x + z] {
            least = std::array::from_fn(|octant| least[octant].min(sides[at + step][octant]));
        }
        let open = MIRRORS.map(|mirror| u8::from(!cells[index ^ mirror].is_occupied()) * u8::MAX);
        sides[at] = std::array::from_fn(|octant| least[octant].saturating_add(1) & open[octant]);
    }
    for (index, cell) in cells.iter_mut().enumerate().filter(|(_, cell)| !cell.is_occupied()) {
        let gap = |octant: usize| match sides[padded(index ^ MIRRORS[octant])][octant] {
            16.. => WIDE_OPEN,
            side => u32::from(side).min(WIDE_OPEN - 1),
        };
        *cell = Cell((0..8).rfold(0, |bits, octant| bits << GAP_BITS | gap(octant)));
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;
    use crate::geom::cell_index;

    #[test]
    fn a_gap_reaches_just_short_of_the_nearest_block_ahead() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut anywhere = || IVec3::new(rng.i32(0..16), rng.i32(0..16), rng.i32(0..16));
        for count in [1, 6, 200] {
            let blocks: Vec<_> = (0..count).map(|_| anywhere()).collect();
            let mut cells = [Cell::OPEN; 4096];
            blocks.iter().for_each(|&block| cells[cell_index(block)] = Cell::holding(7));
            measure(&mut cells);
            assert_eq!(cells[cell_index(blocks[0])].content(), 7);
            for at in (0..200).map(|_| anywhere()).filter(|at| !blocks.contains(at)) {
                for octant in 0..8 {
                    let heading = 1 - 2 * (IVec3::splat(octant) >> IVec3::new(0, 1, 2) & 1);
                    let ahead = blocks.iter().map(|&block| -> IVec3 { (block - at) * heading });
                    let nearest = ahead.filter(|to| to.min_element() >= 0).map(IVec3::max_element);
                    let expected = nearest.min().map_or(15, |side| side.min(14));
                    assert_eq!(cells[cell_index(at)].0 >> (4 * octant) & 15, expected as u32);
                }
            }
        }
    }
}
