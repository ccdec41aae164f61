//! The game's smooth lighting: light and ambient occlusion at the corners of a face.

use glam::{IVec3, Vec3};

use super::probe::{Probe, Sample};
use super::surface::Surface;
use crate::geom::Face;

/// What a shading block leaves of the light, in its quarter of a corner.
const OCCLUDED: f32 = 0.2;

/// The sky light and block light, from 0 to 15, and how open the corner is, from 0 to 1.
pub(crate) type CornerLight = Vec3;

impl Probe<'_> {
    /// In the order of [`crate::scene::bake::Patch::corners`].
    pub fn corner_light(&mut self, surface: &Surface<'_>) -> [CornerLight; 4] {
        let Surface { patch, coat, block, home, .. } = *surface;
        let glow = Vec3::new(coat.emission.into(), coat.emission.max(block.emission).into(), 0.0);
        if surface.is_fluid {
            let beyond = if patch.side == Face::Down { IVec3::NEG_Y } else { IVec3::Y };
            return [unpack(self.sample(home)).max(unpack(self.sample(home + beyond))).max(glow);
                4];
        }
        let outside = home + patch.side.normal();
        let is_open = !self.block(outside).is_opaque();
        let center = if (coat.is_flush && is_open) || block.is_opaque() { outside } else { home };
        if !coat.ambient_occlusion || block.emission > 0 {
            return [unpack(self.sample(center)).max(glow); 4];
        }
        let mut lights = self.light_in_layer(surface, center);
        // The game lights a sunken face by its own layer alone, which blackens the edges of a path.
        let height =
            (patch.center() - home.as_vec3() - 0.5).dot(patch.side.normal().as_vec3()) + 0.5;
        if center == home && is_open && height > 0.75 {
            let above = self.light_in_layer(surface, outside);
            lights =
                std::array::from_fn(|at| lights[at].lerp(above[at], (4.0 * height - 3.0).min(1.0)));
        }
        lights.map(|light| light.max(glow))
    }

    /// The light at a face's corners, from the cells around `center` that are parallel to it.
    fn light_in_layer(&mut self, surface: &Surface<'_>, center: IVec3) -> [CornerLight; 4] {
        let (across, along) = match surface.patch.side {
            Face::Down | Face::Up => (IVec3::X, IVec3::Z),
            Face::North | Face::South => (IVec3::X, IVec3::Y),
            Face::West | Face::East => (IVec3::Z, IVec3::Y),
        };
        let [near, far] = self.cell_corners(center, across, along);
        surface.patch.corners().map(|point| {
            let within = (point - surface.home.as_vec3()).clamp(Vec3::ZERO, Vec3::ONE);
            let (s, t) = (within.dot(across.as_vec3()), within.dot(along.as_vec3()));
            near[0].lerp(near[1], s).lerp(far[0].lerp(far[1], s), t)
        })
    }

    /// The four corners of a cell in one plane, each from the four cells that share it.
    fn cell_corners(&mut self, cell: IVec3, across: IVec3, along: IVec3) -> [[CornerLight; 2]; 2] {
        let center = self.sample(cell);
        let sides = [-across, across].map(|step| (step, self.sample(cell + step)));
        [-along, along].map(|to_end| {
            let end = self.sample(cell + to_end);
            sides.map(|(to_side, side)| {
                let is_walled_off = side.block.is_opaque() && end.block.is_opaque();
                let diagonal =
                    if is_walled_off { side } else { self.sample(cell + to_side + to_end) };
                average([center, side, end, diagonal])
            })
        })
    }
}

fn unpack(sample: Sample<'_>) -> CornerLight {
    Vec3::new((sample.light >> 4).into(), (sample.light & 15).into(), 1.0)
}

/// A cell with no light, as every solid one is, counts as having that of the first.
fn average(samples: [Sample<'_>; 4]) -> CornerLight {
    let (mut sky, mut lamp, mut shading) = (0, 0, 0);
    for sample in samples {
        let light = if sample.light == 0 { samples[0].light } else { sample.light };
        sky += light >> 4;
        lamp += light & 15;
        shading += u8::from(sample.block.casts_shade && sample.block.emission == 0);
    }
    Vec3::new(sky.into(), lamp.into(), 4.0 - (1.0 - OCCLUDED) * f32::from(shading)) / 4.0
}
