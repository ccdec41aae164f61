//! The surfaces of water and lava, whose heights depend on their neighbours.

use glam::{IVec3, Vec2, Vec3};

use super::block::FluidMaterials;
use super::properties::Fluid;
use super::quad::{Material, QuadGeometry};
use super::surface::opposite;
use super::{Accessor, Block, FluidKind};
use crate::geom::Face;

/// A fluid's faces lie this far inside the block, clear of those of whatever stands in it.
const INSET: f32 = 0.001;

/// The heights at the corners, by z and then x.
type Heights = [[f32; 2]; 2];

/// Each side, with its left and right corner as (x, z) when seen from outside.
const SIDES: [(Face, [[usize; 2]; 2]); 4] = [
    (Face::North, [[1, 0], [0, 0]]),
    (Face::South, [[0, 1], [1, 1]]),
    (Face::West, [[0, 0], [0, 1]]),
    (Face::East, [[1, 1], [1, 0]]),
];

impl<'a> Accessor<'a> {
    /// The fluid that a point lies in.
    pub fn fluid_around(&mut self, point: Vec3) -> Option<FluidKind> {
        let cell = point.floor().as_ivec3();
        let kind = self.block(cell).fluid?.kind;
        (point.y - (cell.y as f32) < self.fluid_height(kind, cell)? - INSET).then_some(kind)
    }

    pub(super) fn fluid_surfaces(
        &mut self,
        block: &Block,
        fluid: Fluid,
        cell: IVec3,
        found: &mut dyn FnMut(QuadGeometry, &'a Material),
    ) {
        let neighbours = Face::ALL.map(|side| self.block(cell + side.normal()));
        let shows = |side: Face| {
            let neighbour = neighbours[side as usize];
            // The top lies below the block's own, so a ceiling does not hide it.
            !neighbour.holds(fluid.kind)
                && !block.covers(side)
                && (side == Face::Up || !neighbour.covers(opposite(side)))
        };
        if !Face::ALL.into_iter().any(shows) {
            return;
        }
        let is_full = neighbours[Face::Up as usize].holds(fluid.kind);
        let heights = if is_full { [[1.0; 2]; 2] } else { self.corner_heights(fluid, cell) };
        let materials = self.models().baker.fluid(fluid.kind, self.window().log());
        let mut place = |geometry: QuadGeometry, material, is_two_sided: bool| {
            let geometry = QuadGeometry { corner: geometry.corner + cell.as_vec3(), ..geometry };
            found(geometry, material);
            if is_two_sided {
                found(QuadGeometry { normal: -geometry.normal, ..geometry }, material);
            }
        };
        if shows(Face::Up) {
            top(heights, materials, &mut |geometry, material| place(geometry, material, true));
        }
        if shows(Face::Down) {
            let corner = Vec3::new(0.0, INSET, 1.0);
            place(
                QuadGeometry::new(corner, Vec3::X, Vec3::NEG_Z, [Vec2::ZERO, Vec2::X, Vec2::Y]),
                &materials.still,
                false,
            );
        }
        for (side, ends) in SIDES.into_iter().filter(|&(side, _)| shows(side)) {
            // From within, the game shows no water against a window.
            place(
                wall(side, ends, heights),
                &materials.flowing,
                !neighbours[side as usize].is_cube,
            );
        }
    }

    /// As in the game, each corner averages the four cells that share it, a nearly full one counting tenfold.
    fn corner_heights(&mut self, fluid: Fluid, cell: IVec3) -> Heights {
        let mut height = |x, z| self.fluid_height(fluid.kind, cell + IVec3::new(x, 0, z));
        let along_x = [-1, 1].map(|x| (x, height(x, 0)));
        [-1, 1].map(|z| {
            let along_z = height(0, z);
            along_x.map(|(x, along_x)| {
                let is_joined = along_x > Some(0.0) || along_z > Some(0.0);
                let shared = [
                    Some(fluid.height),
                    along_x,
                    along_z,
                    if is_joined { height(x, z) } else { None },
                ];
                if shared.contains(&Some(1.0)) {
                    return 1.0;
                }
                let weighted = shared
                    .into_iter()
                    .flatten()
                    .map(|height| Vec2::new(height, 1.0) * if height >= 0.8 { 10.0 } else { 1.0 });
                let sum: Vec2 = weighted.sum();
                sum.x / sum.y
            })
        })
    }

    /// None in a block that the fluid cannot enter.
    fn fluid_height(&mut self, kind: FluidKind, cell: IVec3) -> Option<f32> {
        let block = self.block(cell);
        match block.fluid.filter(|fluid| fluid.kind == kind) {
            Some(_) if self.block(cell + IVec3::Y).holds(kind) => Some(1.0),
            Some(fluid) => Some(fluid.height),
            None => (!block.dams).then_some(0.0),
        }
    }
}

/// A level sheet, or two triangles whose texture runs downhill.
fn top<'a>(
    heights: Heights,
    materials: &'a FluidMaterials,
    found: &mut dyn FnMut(QuadGeometry, &'a Material),
) {
    let [[north_west, north_east], [south_west, south_east]] =
        heights.map(|row| row.map(|height| height - INSET));
    if heights.as_flattened().iter().all(|height| (height - heights[0][0]).abs() < 1e-4) {
        // Rounding must not open seams between neighbours.
        let level = ((north_west * 4096.0) as i32) as f32 / 4096.0;
        return found(
            QuadGeometry::new(Vec3::Y * level, Vec3::X, Vec3::Z, [Vec2::ZERO, Vec2::X, Vec2::Y]),
            &materials.still,
        );
    }
    let fall = Vec2::new(
        north_west + south_west - north_east - south_east,
        north_west + north_east - south_west - south_east,
    );
    let downhill = fall.normalize_or(Vec2::Y);
    let uv = [Vec2::ZERO, Vec2::X, Vec2::Y]
        .map(|at| 0.5 + Vec2::new(-downhill.perp().dot(at - 0.5), downhill.dot(at - 0.5)) / 2.0);
    let triangle = |east: f32, south: f32, trim| QuadGeometry {
        trim,
        side: Face::Up,
        ..QuadGeometry::new(
            Vec3::Y * north_west,
            Vec3::new(1.0, east, 0.0),
            Vec3::new(0.0, south, 1.0),
            uv,
        )
    };
    found(
        triangle(north_east - north_west, south_east - north_east, Vec3::new(1.0, -1.0, 0.0)),
        &materials.flowing,
    );
    found(
        triangle(south_east - south_west, south_west - north_west, Vec3::new(-1.0, 1.0, 0.0)),
        &materials.flowing,
    );
}

/// A whole side of the block, trimmed to the fluid's top.
fn wall(side: Face, ends: [[usize; 2]; 2], heights: Heights) -> QuadGeometry {
    let [left, right] = ends.map(|[x, z]| Vec3::new(x as f32, 1.0, z as f32));
    let [left_gap, right_gap] = ends.map(|[x, z]| 1.0 - heights[z][x]);
    let uv = [Vec2::ZERO, Vec2::X / 2.0, Vec2::Y / 2.0];
    let whole =
        QuadGeometry::new(left - side.normal().as_vec3() * INSET, right - left, Vec3::NEG_Y, uv);
    QuadGeometry { trim: Vec3::new(left_gap - right_gap, 1.0, -left_gap), ..whole }
}
