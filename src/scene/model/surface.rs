//! The faces that a ray can meet in one cell.

use glam::{IVec3, Vec3};

use super::occupancy::{self, Occupancy};
use super::prop::{Guest, Prop};
use super::quad::{BakedQuad, Material, QuadGeometry};
use super::{Accessor, Block, LEAST_REACH};
use crate::cache::Findings;
use crate::geom::{Face, cell_index};

/// A face in its place, in the camera's frame.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub geometry: QuadGeometry,
    pub material: &'a Material,
    pub owner: Owner<'a>,
    /// The block's cell, which for an overhang is not the cell that the ray is in. For a prop, the cell
    /// that lights it.
    pub home: IVec3,
}

#[derive(Clone, Copy)]
pub(crate) enum Owner<'a> {
    Block(&'a Block),
    /// The water or lava in a block.
    Fluid(&'a Block),
    Prop(&'a Prop),
}

impl Surface<'_> {
    /// Texels of the full texture on one square block of it.
    #[inline]
    pub fn density(&self) -> f32 {
        match self.owner {
            Owner::Prop(prop) => self.material.density / prop.area_scale(),
            _ => self.material.density,
        }
    }

    /// What a frame reports once a ray hits it.
    #[inline]
    pub fn when_seen(&self) -> &Findings {
        match self.owner {
            Owner::Block(block) | Owner::Fluid(block) => &block.when_seen,
            Owner::Prop(prop) => &prop.when_seen,
        }
    }
}

impl<'a> Accessor<'a> {
    /// Calls `found` with each face of a block in a cell that no neighbour hides and that `is_facing` the rays,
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
            self.fluid_surfaces(block, fluid, cell, &mut |geometry, material| {
                if is_facing(geometry.normal, geometry.corner) {
                    found(Surface { geometry, material, owner: Owner::Fluid(block), home: cell });
                }
            });
        }
        if !block.is_opaque()
            && let Some(occupancy) = self.occupancy(cell)
        {
            for step in occupancy.overhangs_into(cell_index(cell)) {
                let guest = self.block(cell + step);
                self.model_surfaces(guest, cell + step, cell, &is_facing, &mut found);
            }
        }
    }

    /// The props that reach into a cell. Most sections have none.
    #[inline]
    pub fn guests(&mut self, cell: IVec3) -> Option<impl Iterator<Item = Guest<'a>> + use<'a>> {
        Some(self.occupancy(cell)?.guests.in_cell(cell, self.window().log()))
    }

    #[inline]
    fn occupancy(&mut self, cell: IVec3) -> Option<&'a Occupancy> {
        let section = self.section(cell)?;
        occupancy::of(section).get(section.log).as_deref()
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
        let origin = home.as_vec3() + shift;
        let from_cell = (home - cell).as_vec3() + shift;
        let reaches_cell = |quad: &BakedQuad| {
            let [low, high] = quad.bounds.map(|corner| corner + from_cell);
            high.min_element() > -LEAST_REACH && low.max_element() < 1.0 + LEAST_REACH
        };
        for quad in block.quads_at(in_world) {
            let corner = quad.geometry.corner + origin;
            if is_facing(quad.geometry.normal, corner)
                && (home == cell || reaches_cell(quad))
                && !quad.cull.is_some_and(|side| self.is_hidden(block, home, side))
            {
                found(Surface {
                    geometry: QuadGeometry { corner, ..quad.geometry },
                    material: &quad.material,
                    owner: Owner::Block(block),
                    home,
                });
            }
        }
    }

    fn is_hidden(&mut self, block: &Block, home: IVec3, side: Face) -> bool {
        let neighbour = self.block(home + side.normal());
        neighbour.covers(opposite(side))
            || (block.joins_its_kind
                && neighbour.joins_its_kind
                // A pane's top edge shows unless the pane above has the same arms.
                && (block.is_cube || side.normal().y == 0 || block.state == neighbour.state)
                && block.kind == neighbour.kind)
    }
}

pub(super) fn opposite(side: Face) -> Face {
    Face::ALL[side as usize ^ 1]
}
