//! The light, tint and fog on one face, worked out at its corners as the game does for vertices.
//!
//! The game has nothing like the constants here, which are tuned by eye.

use glam::{IVec3, Vec3, Vec4};

use super::Frame;
use super::lightmap::brightness_of_entity;
use crate::geom::Face;
use crate::render::camera::Viewer;
use crate::scene::environment::{EDGE_DISTANCES, edge_fade};
use crate::scene::light::CornerLight;
use crate::scene::model::{Accessor, Owner, Surface};

/// What is left of the light in a shadow under an open sky, where no lamp helps.
const SHADOW: f32 = 0.58;

const CUT_BRIGHTNESS: f32 = 0.4;

/// Values that vary over a face: that at (s, t) is `a + b s + (c + d s) t`.
pub(super) struct VertexColors {
    /// What multiplies the texel's red, green and blue, then the share of fog.
    pub color: [Vec4; 4],
    /// The share of the light that a shadow takes away.
    pub sunlit: [f32; 4],
}

impl VertexColors {
    #[inline(never)]
    pub fn new(surface: &Surface<'_>, accessor: &mut Accessor<'_>, frame: &Frame<'_>) -> Self {
        accessor.window().log().add(surface.when_seen());
        let brightness = match (surface.owner, surface.material.shade_as) {
            (Owner::Prop(_), None) => brightness_of_entity(surface.geometry.normal),
            (Owner::Prop(_), Some(Face::Up)) => 1.0,
            (_, side) => frame.lightmap.brightness_of(side.unwrap_or(surface.geometry.side)),
        };
        let tint = accessor.tint(surface.material.tint, surface.home) * brightness;
        let lights = accessor.corner_light(surface);
        let fogs = fog_at_corners(surface, accessor, frame);
        let colors = std::array::from_fn(|corner| {
            let light = lights[corner];
            let fog = fogs[corner];
            (frame.lightmap.color(light) * tint * (light.openness * (1.0 - fog))).extend(fog)
        });
        let sunlit = frame.sunlight.map_or([0.0; 4], |sunlight| {
            lights.map(|light| {
                let [all, lamps] = [light, CornerLight { sky: 0.0, ..light }]
                    .map(|light| frame.lightmap.color(light).element_sum());
                (1.0 - SHADOW).min(1.0 - lamps / all) * sunlight.strength * light.sky / 15.0
            })
        });
        Self { color: bilinear(colors), sunlit: bilinear(sunlit) }
    }
}

/// The colour of a cut through the block in a cell.
pub(super) fn cut_color(cell: IVec3, accessor: &mut Accessor<'_>) -> Vec3 {
    let Some((texel, tint)) = accessor.block(cell).average_texel() else { return Vec3::ZERO };
    let [r, g, b, _] = texel.to_le_bytes();
    Vec3::from([r, g, b].map(f32::from)) / 255.0 * accessor.tint(tint, cell) * CUT_BRIGHTNESS
}

fn bilinear<T: Copy + std::ops::Sub<Output = T>>([start, right, down, opposite]: [T; 4]) -> [T; 4] {
    [start, right - start, down - start, (opposite - down) - (right - start)]
}

fn fog_at_corners(
    surface: &Surface<'_>,
    accessor: &mut Accessor<'_>,
    frame: &Frame<'_>,
) -> [f32; 4] {
    let corners: [Vec3; 4] = surface.geometry.corners();
    let distances = corners.map(|corner| frame.lens.distance_to(corner));
    let mut fogs = distances.map(|distance| frame.sky.fog_at(distance));
    if let Viewer::At(eye) = frame.lens.viewer()
        && frame.fades_edges
        && distances[0] > EDGE_DISTANCES[0] - 4.0
        && let Some(gaps) = accessor.distances_to_edge(surface.home, corners)
    {
        for ((fog, corner), gap) in fogs.iter_mut().zip(corners).zip(gaps) {
            *fog += (1.0 - *fog) * edge_fade((corner - eye).with_y(0.0).length(), || Some(gap));
        }
    }
    fogs
}
