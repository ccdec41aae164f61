//! The sources of light in a section.

use glam::{IVec3, Vec3, Vec3A};

use super::Bricks;
use super::finish::Shine;
use super::material::{shines_from_faces, strength};
use crate::scene::model::{Accessor, Block, Surface, cell_position};

/// The intensity of a small lamp with the highest light level. Tuned by eye.
const INTENSITY: f32 = 4.5;

/// A small lamp's light has faded out at so many blocks for each level: twice as far as in the game.
const RANGE_PER_LEVEL: f32 = 2.1;

pub(crate) struct Lamp {
    pub center: Vec3A,
    /// In linear light: a face's radiance, or a point's intensity.
    pub color: Vec3A,
    pub cell: IVec3,
    pub shape: Shape,
}

pub(crate) enum Shape {
    /// A torch or the like. As in the game, its own model casts no shadow.
    Point { range: f32 },
    /// A square block of a glowing cube, or of lava. Rays may hit it too.
    Face { edges: [Vec3A; 2], normal: Vec3A },
}

pub(super) fn of_section(bricks: &Bricks<'_>, section: IVec3) -> Box<[Lamp]> {
    let blocks = bricks.window.section_for_ray(bricks.anchor + section);
    if blocks.palette().all(|block| block.emission == 0) {
        return Box::default();
    }
    let mut accessor = bricks.accessor();
    let mut lamps = Vec::new();
    for index in 0..4096 {
        let (block, cell) = (blocks.block_at(index), section * 16 + cell_position(index));
        if block.emission > 0 && shines_from_faces(block) {
            accessor.surfaces(cell, |_, _| true, |surface| lamps.extend(face(bricks, &surface)));
        } else if block.emission > 0 {
            lamps.push(point(bricks, &mut accessor, block, cell));
        }
    }
    lamps.into()
}

/// None for those that are left to be found by chance: triangles, and the insides of lava.
fn face<'a>(bricks: &Bricks<'a>, surface: &Surface<'a>) -> Option<Lamp> {
    let geometry = &surface.geometry;
    let area = geometry.right.cross(geometry.down).length();
    let is_whole = geometry.trim == Vec3::Z && (area - 1.0).abs() < 0.001;
    let is_outer = geometry.normal.dot(geometry.side.normal().as_vec3()) > 0.999;
    if !is_whole || !is_outer || !surface.material.is_opaque {
        return None;
    }
    let material = bricks.materials.of(surface);
    (material.mean_emission != Vec3A::ZERO && !material.has_stand_in).then(|| Lamp {
        center: geometry.center().into(),
        color: material.mean_emission,
        cell: surface.home,
        shape: Shape::Face {
            edges: [geometry.right.into(), geometry.down.into()],
            normal: geometry.normal.into(),
        },
    })
}

/// It lies amid the texels that glow.
fn point<'a>(bricks: &Bricks<'a>, accessor: &mut Accessor<'a>, block: &Block, cell: IVec3) -> Lamp {
    let middle = cell.as_vec3() + 0.5;
    let (mut offset, mut total) = (Vec3::ZERO, 1e-6);
    let weigh = |surface: Surface<'a>| {
        let (material, geometry) = (bricks.materials.of(&surface), surface.geometry);
        let at = material.glow_center;
        let weight = material.mean_emission.element_sum() * f32::from(surface.home == cell);
        offset += (geometry.corner + geometry.right * at.x + geometry.down * at.y - middle) * weight;
        total += weight;
    };
    accessor.surfaces(cell, |_, _| true, weigh);
    let Shine { color, power, .. } = Shine::of(block.state.short_name());
    Lamp {
        // On a wall it would light nothing of that wall.
        center: (middle + (offset / total).clamp(Vec3::splat(-0.25), Vec3::splat(0.25))).into(),
        color: (color * (INTENSITY * power * strength(block.emission))).into(),
        cell,
        shape: Shape::Point { range: RANGE_PER_LEVEL * f32::from(block.emission) },
    }
}
