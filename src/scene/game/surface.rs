//! The faces that a ray can meet in one cell.

use glam::{IVec3, Vec3};

use super::occupancy::LEAST_REACH;
use super::probe::Probe;
use crate::geom::{Face, cell_index};
use crate::scene::bake::{Block, Coat, Facet, Patch};

const CUT_BRIGHTNESS: f32 = 0.4;

/// A face in its place, in the camera's frame.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub patch: Patch,
    pub coat: &'a Coat,
    pub block: &'a Block,
    /// The block's cell, which for an overhang is not the cell that the ray is in.
    pub home: IVec3,
    pub is_fluid: bool,
}

impl<'a> Probe<'a> {
    /// Calls `found` with each face in a cell that no neighbour hides and that `is_facing` the rays,
    /// given its normal and a point on it.
    #[inline]
    pub fn surfaces(
        &mut self,
        cell: IVec3,
        is_facing: impl Fn(Vec3, Vec3) -> bool,
        mut found: impl FnMut(Surface<'a>),
    ) {
        let block = self.block(cell);
        self.model_surfaces(block, cell, cell, &is_facing, &mut found);
        if let Some(fluid) = block.fluid {
            self.fluid_surfaces(block, fluid, cell, &mut |patch, coat| {
                if is_facing(patch.normal, patch.corner) {
                    found(Surface { patch, coat, block, home: cell, is_fluid: true });
                }
            });
        }
        if !block.is_opaque()
            && let Some(occupancy) = self.place(cell).and_then(|place| place.occupancy())
        {
            for step in occupancy.guests_of(cell_index(cell)) {
                let guest = self.block(cell + step);
                self.model_surfaces(guest, cell + step, cell, &is_facing, &mut found);
            }
        }
    }

    /// The colour of a cut through the block in a cell, if it is opaque.
    pub fn cut_color(&mut self, cell: IVec3) -> Option<Vec3> {
        let block = self.block(cell);
        let facet = block.facets_at(IVec3::ZERO).next().filter(|_| block.is_opaque())?;
        let [r, g, b, _] = facet.coat.sprite.level(f32::MAX).texels[0].to_le_bytes();
        Some(
            Vec3::from([r, g, b].map(f32::from)) / 255.0
                * self.tint(facet.coat.tint, cell)
                * CUT_BRIGHTNESS,
        )
    }

    fn model_surfaces(
        &mut self,
        block: &'a Block,
        home: IVec3,
        cell: IVec3,
        is_facing: &impl Fn(Vec3, Vec3) -> bool,
        found: &mut impl FnMut(Surface<'a>),
    ) {
        let in_world = self.in_world(home);
        let shift = block.shift_at(in_world);
        let (origin, from_cell) = (home.as_vec3() + shift, (home - cell).as_vec3() + shift);
        let reaches_cell = |facet: &Facet| {
            let [low, high] = facet.bounds.map(|corner| corner + from_cell);
            high.min_element() > -LEAST_REACH && low.max_element() < 1.0 + LEAST_REACH
        };
        for facet in block.facets_at(in_world) {
            let corner = facet.patch.corner + origin;
            if is_facing(facet.patch.normal, corner)
                && (home == cell || reaches_cell(facet))
                && !facet.cull.is_some_and(|side| self.is_hidden(block, home, side))
            {
                found(Surface {
                    patch: Patch { corner, ..facet.patch },
                    coat: &facet.coat,
                    block,
                    home,
                    is_fluid: false,
                });
            }
        }
    }

    fn is_hidden(&mut self, block: &Block, home: IVec3, side: Face) -> bool {
        let neighbour = self.block(home + side.normal());
        let is_same_kind =
            || std::ptr::eq(block, neighbour) || block.state.name() == neighbour.state.name();
        neighbour.covers(opposite(side))
            || (block.joins_its_kind
                && neighbour.joins_its_kind
                // A pane's top edge shows unless the pane above has the same arms.
                && (block.is_cube || side.normal().y == 0 || block.state == neighbour.state)
                && is_same_kind())
    }
}

pub(super) fn opposite(side: Face) -> Face {
    Face::ALL[side as usize ^ 1]
}
