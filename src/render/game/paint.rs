//! The light, tint and fog on one face, worked out at its corners as the game does for vertices.

use glam::{Vec3, Vec4};

use super::Frame;
use super::lens::Viewer;
use crate::scene::game::{Probe, Surface};

/// Ground fades into the fog over this many blocks before a missing chunk.
const EDGE_WIDTH: f32 = 16.0;
/// It does so only from afar, or a small world would be all fog: not at all before the first
/// distance, and fully from the second.
const EDGE_DISTANCES: [f32; 2] = [64.0, 128.0];

/// What is left of the light in a shadow under an open sky, where no lamp helps.
const SHADOW: f32 = 0.58;

/// Values that vary over a face: that at (s, t) is `a + b s + (c + d s) t`.
pub(super) struct Paint {
    /// What multiplies the texel's red, green and blue, then the share of fog.
    pub color: [Vec4; 4],
    /// The share of the light that a shadow takes away.
    pub sunlit: [f32; 4],
}

impl Paint {
    #[inline(never)]
    pub fn new(surface: &Surface<'_>, probe: &mut Probe<'_>, frame: &Frame) -> Self {
        probe.scene().baker().note_seen(surface.block);
        let side = surface.coat.shade_as.unwrap_or(surface.patch.side);
        let tint = probe.tint(surface.coat.tint, surface.home) * frame.lightmap.brightness_of(side);
        let lights = probe.corner_light(surface);
        let fogs = fog_at_corners(surface, probe, frame);
        let colors = std::array::from_fn(|corner| {
            let (light, fog) = (lights[corner], fogs[corner]);
            (frame.lightmap.color(light) * tint * (light.z * (1.0 - fog))).extend(fog)
        });
        let sunlit = frame.sunlight.map_or([0.0; 4], |(_, strength)| {
            lights.map(|light| {
                let [all, lamps] = [light, light.with_x(0.0)]
                    .map(|light| frame.lightmap.color(light).element_sum());
                (1.0 - SHADOW).min(1.0 - lamps / all) * strength * light.x / 15.0
            })
        });
        Self { color: bilinear(colors), sunlit: bilinear(sunlit) }
    }
}

fn bilinear<T: Copy + std::ops::Sub<Output = T>>([start, right, down, opposite]: [T; 4]) -> [T; 4] {
    [start, right - start, down - start, (opposite - down) - (right - start)]
}

fn fog_at_corners(surface: &Surface<'_>, probe: &mut Probe<'_>, frame: &Frame) -> [f32; 4] {
    let corners: [Vec3; 4] = surface.patch.corners();
    let distances = corners.map(|corner| frame.lens.distance_to(corner));
    let mut fogs = distances.map(|distance| frame.sky.fog_at(distance));
    let [near, far] = EDGE_DISTANCES;
    if let Viewer::At(eye) = frame.lens.viewer()
        && distances[0] > near - 4.0
        && let Some(gaps) = probe.distances_to_edge(surface.home, corners)
    {
        for ((fog, corner), gap) in fogs.iter_mut().zip(corners).zip(gaps) {
            let afar =
                (((corner - eye).with_y(0.0).length() - near) / (far - near)).clamp(0.0, 1.0);
            let nearness = (1.0 - gap / EDGE_WIDTH).max(0.0);
            *fog += (1.0 - *fog) * afar * nearness * nearness;
        }
    }
    fogs
}
