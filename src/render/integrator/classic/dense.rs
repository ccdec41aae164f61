//! Finds where the rays of a whole tile can start their march, if they lie close together.
//!
//! The solid cells come from near to far. A ray starts at its first sample that may lie in one, allowing for
//! rounding, so the march finds just what it would from the eye, and nearly always at once.

use fearless_simd::prelude::*;
use glam::{UVec2, Vec3};

use super::CLEAR;
use super::packet::{Marcher, Rays};
use crate::render::beam::rounding_margin;
use crate::render::film::{self, Tile};
use crate::render::frustum::{Frustum, Octree, PACKETS, RaySet, offset_of, packets_of};
use crate::render::lanes::{Floats, Ints, Mask, TILE};

struct Packet<S: Simd> {
    rays: Rays<S>,
    first_step: Floats<S>,
}

/// Serves one patch.
pub(super) struct Dense<S: Simd> {
    /// Those of the present tile that have come near a cell.
    packets: Vec<Packet<S>>,
    /// Where each of the tile's lies among them.
    places: [u8; PACKETS],
}

impl<S: Simd> Default for Dense<S> {
    fn default() -> Self {
        Self { packets: Vec::with_capacity(PACKETS), places: [0; PACKETS] }
    }
}

impl<S: Simd> Dense<S> {
    #[inline(always)]
    pub fn draw_tile(&mut self, marcher: &mut Marcher<'_, S>, corner: UVec2, tile: &mut Tile<u8>) {
        let Marcher { simd, camera, march, .. } = *marcher;
        let (eye, margin) = (camera.eye.origin, rounding_margin(march.reach()));
        let frustum = Frustum::new(&camera.perspective(), corner, margin);
        let mut tree = Octree::new(simd, &frustum, eye, march.reach() + 2.0 * margin);
        let mut open = RaySet::first(camera.size - corner);
        let mut begun = 0;
        self.packets.clear();
        while let Some((cell, _, near)) =
            tree.next_cell(simd, &frustum, &open, &mut marcher.sections)
        {
            for at in packets_of(near & !begun) {
                let (rays, _) = marcher.rays((corner + offset_of(at)).as_vec2());
                self.places[at] = self.packets.len() as u8;
                self.packets.push(Packet { rays, first_step: Floats::splat(simd, march.steps) });
            }
            begun |= near;
            let middle = cell.as_vec3() + 0.5 - eye;
            for at in packets_of(near) {
                let has_sample = self.packets[usize::from(self.places[at])].meet(middle, margin);
                open.keep(at, !has_sample);
            }
        }
        *tile = [[CLEAR; TILE]; TILE];
        for at in packets_of(begun) {
            let Packet { rays, first_step } = &self.packets[usize::from(self.places[at])];
            film::place(tile, offset_of(at), marcher.march(rays, *first_step));
        }
    }
}

impl<S: Simd> Packet<S> {
    /// Starts no later than a sample may lie in the cell at `middle` from the eye. Tells which rays surely have
    /// one there.
    #[inline(always)]
    fn meet(&mut self, middle: Vec3, margin: f32) -> Mask<S> {
        let Rays { mirror, steps_per_block, .. } = &self.rays;
        let middles = each_axis!(axis => {
            let steps: Ints<S> = (steps_per_block[axis] * middle[axis]).bitcast();
            (steps ^ mirror[axis] << 31).bitcast::<Floats<S>>()
        });
        let halves = [0.5 + margin, 0.5 - margin];
        let [grown, shrunk] = each_axis!(size => {
            let radii = each_axis!(axis => steps_per_block[axis] * halves[size]);
            let [x, y, z] = each_axis!(axis => middles[axis] - radii[axis]);
            let [far_x, far_y, far_z] = each_axis!(axis => middles[axis] + radii[axis]);
            [x.max(y).max(z), far_x.min(far_y).min(far_z)]
        }; 0 1);
        let step = grown[0].max(0.0).ceil();
        let never = Floats::splat(step.simd, f32::MAX);
        self.first_step = self.first_step.min(step.simd_le(grown[1]).select(step, never));
        step.simd_ge(shrunk[0]) & step.simd_le(shrunk[1])
    }
}
