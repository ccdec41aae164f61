//! Reads the cell that each ray of a packet is in.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;
use glam::IVec3;

use super::lanes::{Ints, LANES, Mask, cell_indices};
use crate::scene::voxel::section_key;

/// Those of a section's grid.
pub(super) type Cells<'a> = &'a [u16; 4096];

/// Most rays are in the section that was read last. Reading that one unasked spares each step the wait for a
/// search, and rays that are elsewhere are put right afterwards.
pub(super) struct CellReader<'a, S: Simd> {
    /// Any block of that section, in every lane.
    landmark: [Ints<S>; 3],
    cells: Cells<'a>,
}

/// Finds the section that has a [`section_key`].
pub(super) trait Sections<'a> {
    fn cells(&mut self, key: i32) -> Cells<'a>;
}

impl<'a, S: Simd> CellReader<'a, S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { landmark: [Ints::splat(simd, i32::MIN); 3], cells: &[0; 4096] }
    }

    /// What it gives for other rays than `lanes` means nothing.
    #[inline(always)]
    pub fn read(
        &mut self,
        block: [Ints<S>; 3],
        lanes: Mask<S>,
        sections: &mut impl Sections<'a>,
    ) -> Ints<S> {
        let simd = block[0].simd;
        let indices = cell_indices(block);
        let mut contents = gather(simd, self.cells, &indices);
        let mut elsewhere = lanes & !self.are_here(block);
        while elsewhere.any_true() {
            let first = elsewhere.to_bitmask().trailing_zeros() as usize % LANES;
            let landmark = IVec3::from(each_axis!(axis => block[axis].to_array()[first]));
            self.landmark = each_axis!(axis => Ints::splat(simd, landmark[axis]));
            self.cells = sections.cells(section_key(landmark));
            let are_here = self.are_here(block);
            contents = are_here.select(gather(simd, self.cells, &indices), contents);
            elsewhere &= !are_here;
        }
        contents
    }

    #[inline(always)]
    fn are_here(&self, block: [Ints<S>; 3]) -> Mask<S> {
        let [x, y, z] = each_axis!(axis => block[axis] ^ self.landmark[axis]);
        ((x | y | z) >> 4).simd_eq(0)
    }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, cells: Cells<'_>, indices: &[i32; LANES]) -> Ints<S> {
    let mut contents = [0; LANES];
    for lane in 0..LANES {
        contents[lane] = cells[indices[lane] as usize & 4095];
    }
    let (low, high) = u16x16::load_array(simd, contents).widen();
    low.combine(high).bitcast()
}
