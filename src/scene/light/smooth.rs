//! The game's smooth lighting: light and ambient occlusion at the corners of a face.

use glam::{IVec3, Vec3};

use super::{LitCell, SKY_SHIFT};
use crate::geom::Face;
use crate::scene::model::{Accessor, LightSource, Lighting, Owner, Surface};

/// What a shading block leaves of the light, in its quarter of a corner. The game's value.
const OCCLUDED: f32 = 0.2;

/// A face that lies higher than this in its cell takes some light from the layer above. Tuned by eye.
const SUNKEN: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CornerLight {
    /// From 0 to 15.
    pub sky: f32,
    /// From 0 to 15.
    pub block: f32,
    /// What the blocks around leave of the light, from 0 to 1.
    pub openness: f32,
}

impl CornerLight {
    fn lerp(self, other: Self, share: f32) -> Self {
        let values = |light: Self| Vec3::new(light.sky, light.block, light.openness);
        let [sky, block, openness] = values(self).lerp(values(other), share).to_array();
        Self { sky, block, openness }
    }

    /// With no less sky light or block light than `least` has.
    fn at_least(self, least: Self) -> Self {
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        Self { sky: greater(self.sky, least.sky), block: greater(self.block, least.block), ..self }
    }
}

impl Accessor<'_> {
    /// In the order of [`crate::scene::model::QuadGeometry::corners`].
    pub fn corner_light(&mut self, surface: &Surface<'_>) -> [CornerLight; 4] {
        let Surface { geometry, material, owner, home } = *surface;
        let block = match owner {
            Owner::Block(block) | Owner::Fluid(block) => block,
            Owner::Prop(prop) => return [self.prop_light(prop.lighting, surface); 4],
        };
        let glow = CornerLight {
            sky: material.emission.into(),
            block: material.emission.max(block.emission).into(),
            openness: 1.0,
        };
        if let Owner::Fluid(_) = owner {
            let beyond = if geometry.side == Face::Down { IVec3::NEG_Y } else { IVec3::Y };
            let own = unpack(self.lit_cell(home));
            return [own.at_least(unpack(self.lit_cell(home + beyond))).at_least(glow); 4];
        }
        let outside = home + geometry.side.normal();
        let is_open = !self.block(outside).is_opaque();
        let center =
            if (material.is_flush && is_open) || block.is_opaque() { outside } else { home };
        if !material.ambient_occlusion || block.emission > 0 {
            return [unpack(self.lit_cell(center)).at_least(glow); 4];
        }
        let mut lights = self.light_in_layer(surface, center);
        // The game lights a sunken face by its own layer alone, which blackens the edges of a path.
        let height =
            (geometry.center() - home.as_vec3() - 0.5).dot(geometry.side.normal().as_vec3()) + 0.5;
        if center == home && is_open && height > SUNKEN {
            let above = self.light_in_layer(surface, outside);
            let share = ((height - SUNKEN) / (1.0 - SUNKEN)).min(1.0);
            lights = std::array::from_fn(|at| lights[at].lerp(above[at], share));
        }
        lights.map(|light| light.at_least(glow))
    }

    fn prop_light(&mut self, lighting: Lighting, surface: &Surface<'_>) -> CornerLight {
        let [sky, block] = lighting.least.map(|least| least.max(surface.material.emission).into());
        let least = CornerLight { sky, block, openness: 1.0 };
        match lighting.source {
            LightSource::None => least,
            _ => unpack(self.lit_cell(surface.home)).at_least(least),
        }
    }

    /// The light at a face's corners, from the cells around `center` that are parallel to it.
    fn light_in_layer(&mut self, surface: &Surface<'_>, center: IVec3) -> [CornerLight; 4] {
        let (across, along) = match surface.geometry.side {
            Face::Down | Face::Up => (IVec3::X, IVec3::Z),
            Face::North | Face::South => (IVec3::X, IVec3::Y),
            Face::West | Face::East => (IVec3::Z, IVec3::Y),
        };
        let [near, far] = self.cell_corners(center, across, along);
        surface.geometry.corners().map(|point| {
            let within = (point - surface.home.as_vec3()).clamp(Vec3::ZERO, Vec3::ONE);
            let (s, t) = (within.dot(across.as_vec3()), within.dot(along.as_vec3()));
            near[0].lerp(near[1], s).lerp(far[0].lerp(far[1], s), t)
        })
    }

    /// The four corners of a cell in one plane, each from the four cells that share it.
    fn cell_corners(&mut self, cell: IVec3, across: IVec3, along: IVec3) -> [[CornerLight; 2]; 2] {
        let [first, last] = [cell - across - along, cell + across + along];
        if first >> 4 == last >> 4 {
            corners_around(cell, across, along, self.lit_section(cell))
        } else {
            corners_around(cell, across, along, |at| self.lit_cell(at))
        }
    }
}

#[inline(always)]
fn corners_around<'a>(
    cell: IVec3,
    across: IVec3,
    along: IVec3,
    mut read: impl FnMut(IVec3) -> LitCell<'a>,
) -> [[CornerLight; 2]; 2] {
    let center = read(cell);
    let sides = [(-across, read(cell - across)), (across, read(cell + across))];
    let mut corners = [[unpack(center); 2]; 2];
    for (corners, to_end) in corners.iter_mut().zip([-along, along]) {
        let end = read(cell + to_end);
        for (corner, (to_side, side)) in corners.iter_mut().zip(sides) {
            let is_walled_off = side.block.is_opaque() && end.block.is_opaque();
            let diagonal = if is_walled_off { side } else { read(cell + to_side + to_end) };
            *corner = average([center, side, end, diagonal]);
        }
    }
    corners
}

fn unpack(cell: LitCell<'_>) -> CornerLight {
    CornerLight {
        sky: (cell.light >> SKY_SHIFT).into(),
        block: (cell.light & 15).into(),
        openness: 1.0,
    }
}

/// A cell with no light, as every solid one is, counts as having that of the first.
fn average(cells: [LitCell<'_>; 4]) -> CornerLight {
    let [mut sky, mut block, mut shading] = [0; 3];
    for cell in cells {
        let light = if cell.light == 0 { cells[0].light } else { cell.light };
        sky += light >> SKY_SHIFT;
        block += light & 15;
        shading += u8::from(cell.block.casts_shade && cell.block.emission == 0);
    }
    CornerLight {
        sky: f32::from(sky) / 4.0,
        block: f32::from(block) / 4.0,
        openness: (4.0 - (1.0 - OCCLUDED) * f32::from(shading)) / 4.0,
    }
}
