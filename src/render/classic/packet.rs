//! Marches a small square of rays at once.
//!
//! A ray in an empty cube jumps to its first sample beyond that cube, so it finds just what a march
//! over every sample would. Only correctly rounded operations are used, never fused ones, so every
//! instruction set gives the same pixels. All of it must be inlined into the dispatched function,
//! hence the attributes and the lack of closures around vector code.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16 as Floats, i32x16 as Ints, mask32x16 as Mask};
use glam::Vec2;

use super::{March, SKY};
use crate::geom::Face;
use crate::render::beam::rounding_margin;
use crate::render::camera::Camera;
use crate::scene::classic::{ClassicBaker, ClassicBlock, FACE_TEXELS};
use crate::scene::game::{Recent, SECTION_KEY_BITS};
use crate::scene::grid::{INDEX_BITS, INDEX_MASK, is_occupied};
use crate::scene::volume::{Section, Volume};

pub(super) const PACKET_SIDE: usize = 4;
const LANES: usize = PACKET_SIDE * PACKET_SIDE;

struct Rays<S: Simd> {
    direction: [Floats<S>; 3],
    /// All ones where the ray runs down an axis. Flipping a block's bits with it mirrors that axis,
    /// so that every ray can be treated as running up.
    mirror: [Ints<S>; 3],
    /// Along the mirrored axis, from the eye to the far wall of block 0. The wall is pulled inward so
    /// that rounding cannot put a skipped sample beyond it.
    wall: [Floats<S>; 3],
    /// Coarse steps for each block travelled along an axis.
    steps_per_block: [Floats<S>; 3],
}

/// What lies at one point of each ray.
#[derive(Clone, Copy)]
struct Samples<S: Simd> {
    block: [Ints<S>; 3],
    section_key: Ints<S>,
    cell: Ints<S>,
}

impl<S: Simd> Samples<S> {
    #[inline(always)]
    fn is_solid(&self) -> Mask<S> {
        self.cell.simd_le(i32::from(INDEX_MASK))
    }

    /// One less than the side of the empty cube around each block.
    #[inline(always)]
    fn empty_reach(&self) -> Ints<S> {
        // Two to the power of the cell's level less one, written as a float's exponent.
        let side: Floats<S> = (((self.cell >> INDEX_BITS) + 126) << 23).bitcast();
        side.to_int::<Ints<S>>() - 1
    }
}

pub(super) struct Tracer<'a, S: Simd> {
    simd: S,
    camera: &'a Camera,
    march: March,
    volume: &'a Volume<ClassicBaker>,
    sections: Recent<(&'a [u16; 4096], &'a Section<ClassicBlock>)>,
    eye_is_buried: bool,
}

impl<'a, S: Simd> Tracer<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        volume: &'a Volume<ClassicBaker>,
        camera: &'a Camera,
        march: March,
    ) -> Self {
        let eye_is_buried = volume.block_at(camera.eye().floor().as_ivec3()).is_solid();
        Self { simd, camera, march, volume, sections: Recent::new(), eye_is_buried }
    }

    /// The pixels, row by row, of the packet whose top left is `corner`. Nothing solid lies nearer
    /// than `clear_depth`.
    #[inline(always)]
    pub fn trace(&mut self, corner: Vec2, last_pixel: Vec2, clear_depth: f32) -> [u8; LANES] {
        let (rays, length) = self.rays(corner, last_pixel);
        let first_step = (length * (clear_depth / self.march.step)).ceil();
        let (step, coarse_hit) = self.coarse_march(&rays, first_step);
        let last_clear_step = step - 1.0;
        let (fine_step, hit) = self.fine_march(&rays, last_clear_step, &coarse_hit);
        if !hit.is_solid().any_true() {
            return [SKY; LANES];
        }
        let before = self.point(&rays, last_clear_step + (fine_step - 1.0) / self.march.fine_steps);
        let codes = self.texel_codes(&rays, before, &hit);
        self.pixels(&hit, codes)
    }

    /// The rays, and their lengths at one block ahead.
    #[inline(always)]
    fn rays(&self, corner: Vec2, last_pixel: Vec2) -> (Rays<S>, Floats<S>) {
        let (camera, center) = (self.camera, self.camera.center());
        let columns =
            Floats::load_array(self.simd, std::array::from_fn(|lane| (lane % PACKET_SIDE) as f32));
        let rows =
            Floats::load_array(self.simd, std::array::from_fn(|lane| (lane / PACKET_SIDE) as f32));
        // Lanes beyond the picture repeat its edge, so that they load nothing of their own.
        let across = self.splat(center.x) - (columns + corner.x).min(last_pixel.x);
        let down = self.splat(center.y) - (rows + corner.y).min(last_pixel.y);
        let aim = each_axis!(axis => across * camera.left[axis] + camera.forward[axis] + down * camera.up[axis]);
        let length = (aim[0] * aim[0] + aim[1] * aim[1] + aim[2] * aim[2]).sqrt();
        let scale = self.splat(1.0) / length;
        let direction = each_axis!(axis => aim[axis] * scale);
        let mirror = each_axis!(axis => direction[axis].bitcast::<Ints<S>>() >> 31);
        let far_wall = 1.0 - rounding_margin(self.march.reach());
        let wall = each_axis!(axis => {
            let eye = camera.origin[axis];
            mirror[axis].simd_eq(0).select(self.splat(far_wall - eye), self.splat(far_wall + eye))
        });
        let steps_per_block = each_axis!(axis => self.splat(1.0 / self.march.step) / direction[axis].abs().max(1e-20));
        (Rays { direction, mirror, wall, steps_per_block }, length)
    }

    /// The number of each ray's first solid sample, or the step count if it has none, and what lies there.
    #[inline(always)]
    fn coarse_march(&mut self, rays: &Rays<S>, first_step: Floats<S>) -> (Floats<S>, Samples<S>) {
        let mut step = first_step.min(self.march.steps);
        loop {
            let samples = self.look_up(self.block_at(rays, step));
            let is_done = samples.is_solid() | step.simd_ge(self.march.steps);
            if is_done.all_true() {
                return (step, samples);
            }
            let beyond =
                Self::exit(rays, samples.block, samples.empty_reach()).floor().max(step) + 1.0;
            step = is_done.select(step, beyond.min(self.march.steps));
        }
    }

    /// The number of each ray's first solid fine sample, or of its last one, and what lies there.
    #[inline(always)]
    fn fine_march(
        &mut self,
        rays: &Rays<S>,
        from: Floats<S>,
        coarse_hit: &Samples<S>,
    ) -> (Floats<S>, Samples<S>) {
        let (per_step, last) = (self.march.fine_steps, self.march.fine_steps.ceil());
        let mut fine = self.splat(0.0);
        // The sample at `from` is known to be empty, unless the very first one was solid.
        if !self.eye_is_buried {
            let exit = Self::exit(rays, self.block_at(rays, from), Ints::splat(self.simd, 0));
            fine = (((exit - from) * per_step).floor() + 1.0).max(0.0).min(last);
        }
        loop {
            // The last fine sample is the coarse one itself, to the bit, or a hit could be lost.
            let block = self.block_at(rays, from + (fine / per_step).min(1.0));
            let [x, y, z] = each_axis!(axis => block[axis].simd_eq(coarse_hit.block[axis]));
            let samples = if (x & y & z).all_true() { *coarse_hit } else { self.look_up(block) };
            let is_done = samples.is_solid() | fine.simd_ge(last);
            if is_done.all_true() {
                return (fine, samples);
            }
            let exit = Self::exit(rays, block, samples.empty_reach());
            fine = is_done
                .select(fine, (((exit - from) * per_step).floor().max(fine) + 1.0).min(last));
        }
    }

    /// The steps after which each ray may have left the aligned cube around `block`, whose side is
    /// `reach + 1`.
    #[inline(always)]
    fn exit(rays: &Rays<S>, block: [Ints<S>; 3], reach: Ints<S>) -> Floats<S> {
        let exits = each_axis!(axis => {
            let last_block: Floats<S> = (block[axis] ^ rays.mirror[axis] | reach).to_float();
            (last_block + rays.wall[axis]) * rays.steps_per_block[axis]
        });
        exits[0].min(exits[1]).min(exits[2])
    }

    /// Which face was hit and where, in the form that [`crate::scene::classic::Texels`] reads.
    #[inline(always)]
    fn texel_codes(&mut self, rays: &Rays<S>, before: [Floats<S>; 3], hit: &Samples<S>) -> Ints<S> {
        let texel =
            each_axis!(axis => (before[axis] * FACE_TEXELS as f32).floor().to_int::<Ints<S>>());
        let block = each_axis!(axis => texel[axis] >> FACE_TEXELS.ilog2());
        let [is_x, is_z] = self.face_axes(block, hit);

        let face_of = |rising: Face| Ints::splat(self.simd, (rising as i32) << 12);
        let (west, down, north) = (face_of(Face::West), face_of(Face::Down), face_of(Face::North));
        let mirror = is_x.select(rays.mirror[0], is_z.select(rays.mirror[2], rays.mirror[1]));
        // A ray that runs down an axis meets the opposite face, which is next in order.
        let face = is_x.select(west, is_z.select(north, down)) | mirror & (1 << 12);
        let (a, b) = (is_x.select(texel[2], texel[0]), (is_x | is_z).select(texel[1], texel[2]));
        face | (b & 60) << 6 | (a & 60) << 2 | (b & 3) << 2 | a & 3
    }

    /// Whether the face is an X face, and whether a Z face: the first of Z, Y and X along which
    /// going back to the block of the sample before leaves the solid. Otherwise it is a Y face.
    #[inline(always)]
    fn face_axes(&mut self, before: [Ints<S>; 3], hit: &Samples<S>) -> [Mask<S>; 2] {
        let [x, y, z] = each_axis!(axis => before[axis].simd_ne(hit.block[axis]));
        let crossed_several = (x & y | x & z | y & z) & hit.is_solid();
        if !crossed_several.any_true() && !self.eye_is_buried {
            // The sample before was not solid, and it differs along one axis alone.
            return [x, z];
        }
        let [x, y, z] = each_axis!(axis => {
            let mut block = hit.block;
            block[axis] = before[axis];
            !self.look_up(block).is_solid()
        });
        [x & !y & !z, z]
    }

    #[inline(always)]
    fn pixels(&mut self, hit: &Samples<S>, codes: Ints<S>) -> [u8; LANES] {
        let (keys, cells, codes) =
            (hit.section_key.to_array(), hit.cell.to_array(), codes.to_array());
        let is_one_block = hit.section_key.simd_eq(keys[0]) & hit.cell.simd_eq(cells[0]);
        let mut pixels = [SKY; LANES];
        if is_one_block.all_true() {
            let texels = self.volume.baker().texels(self.section(keys[0]).1.block(cells[0] as u16));
            for lane in 0..LANES {
                pixels[lane] = texels.pixel(codes[lane] as u32);
            }
            return pixels;
        }
        for lane in 0..LANES {
            if is_occupied(cells[lane] as u16) {
                let block = self.section(keys[lane]).1.block(cells[lane] as u16);
                pixels[lane] = self.volume.baker().texels(block).pixel(codes[lane] as u32);
            }
        }
        pixels
    }

    #[inline(always)]
    fn point(&self, rays: &Rays<S>, steps: Floats<S>) -> [Floats<S>; 3] {
        let distance = steps * self.march.step;
        each_axis!(axis => rays.direction[axis] * distance + self.camera.origin[axis])
    }

    #[inline(always)]
    fn block_at(&self, rays: &Rays<S>, steps: Floats<S>) -> [Ints<S>; 3] {
        let point = self.point(rays, steps);
        each_axis!(axis => point[axis].floor().to_int())
    }

    #[inline(always)]
    fn look_up(&mut self, block: [Ints<S>; 3]) -> Samples<S> {
        let [x, y, z] = each_axis!(axis => block[axis] >> 4 & ((1 << SECTION_KEY_BITS) - 1));
        let section_key = x | y << SECTION_KEY_BITS | z << (2 * SECTION_KEY_BITS);
        let indices = ((block[1] & 15) << 8 | (block[2] & 15) << 4 | block[0] & 15).to_array();
        let keys = section_key.to_array();
        let mut cells = [0; LANES];
        if section_key.simd_eq(keys[0]).all_true() {
            let section = self.section(keys[0]).0;
            for lane in 0..LANES {
                cells[lane] = section[indices[lane] as usize & 4095].into();
            }
        } else {
            for lane in 0..LANES {
                cells[lane] = self.section(keys[lane]).0[indices[lane] as usize & 4095].into();
            }
        }
        Samples { block, section_key, cell: Ints::load_array(self.simd, cells) }
    }

    /// A section's cells, and the section.
    #[inline(always)]
    fn section(&mut self, key: i32) -> (&'a [u16; 4096], &'a Section<ClassicBlock>) {
        *self.sections.get(key, |pos| {
            let section = self.volume.section(self.camera.anchor + pos);
            (&section.grid().cells, section)
        })
    }

    #[inline(always)]
    fn splat(&self, value: f32) -> Floats<S> {
        Floats::splat(self.simd, value)
    }
}
