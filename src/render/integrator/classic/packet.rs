//! Marches a small square of rays at once.
//!
//! A ray in an empty cube jumps to its first sample beyond that cube, so it finds just what a march
//! over every sample would.

use fearless_simd::prelude::*;
use glam::{IVec3, UVec2, Vec2};

use super::{CLEAR, March};
use crate::geom::Face;
use crate::render::beam::rounding_margin;
use crate::render::camera::Pinhole;
use crate::render::cells::{CellReader, Cells, Sections};
use crate::render::film::Integrator;
use crate::render::lanes::{
    Floats, Ints, LANES, Mask, PACKET, are_occupied, empty_sides, section_keys,
};
use crate::scene::cubes::{Cube, Cubes, FACE_TEXELS, Texels, code};
use crate::scene::voxel::grid::is_occupied;
use crate::scene::voxel::{RecentSections, Section, Window};

pub(super) struct Rays<S: Simd> {
    direction: [Floats<S>; 3],
    /// All ones where the ray runs down an axis. Flipping a block's bits with it mirrors that axis,
    /// so that every ray can be treated as running up.
    pub mirror: [Ints<S>; 3],
    /// Along the mirrored axis, from the eye to the far wall of block 0. The wall is pulled inward so
    /// that rounding cannot put a skipped sample beyond it.
    wall: [Floats<S>; 3],
    /// Coarse steps for each block travelled along an axis.
    pub steps_per_block: [Floats<S>; 3],
}

/// What lies at one point of each ray.
#[derive(Clone, Copy)]
struct Samples<S: Simd> {
    block: [Ints<S>; 3],
    cell: Ints<S>,
}

impl<S: Simd> Samples<S> {
    #[inline(always)]
    fn is_solid(&self) -> Mask<S> {
        are_occupied(self.cell)
    }

    /// One less than the side of the empty cube around each block.
    #[inline(always)]
    fn empty_reach(&self) -> Ints<S> {
        empty_sides(self.cell).to_int::<Ints<S>>() - 1
    }
}

pub(super) struct Marcher<'a, S: Simd> {
    pub simd: S,
    pub camera: &'a Pinhole,
    last_pixel: Vec2,
    pub march: March,
    window: &'a Window<'a, Cubes>,
    reader: CellReader<'a, S>,
    pub sections: Visited<'a>,
    eye_is_buried: bool,
}

/// The sections that rays have been to.
pub(super) struct Visited<'a> {
    window: &'a Window<'a, Cubes>,
    anchor: IVec3,
    recent: RecentSections<(Cells<'a>, &'a Section<Cube>)>,
}

impl<'a> Visited<'a> {
    #[inline(always)]
    fn get(&mut self, key: i32) -> (Cells<'a>, &'a Section<Cube>) {
        *self.recent.get(key, |pos| {
            let section = self.window.section_for_ray(self.anchor + pos);
            (&section.grid().cells, section)
        })
    }
}

impl<'a> Sections<'a> for Visited<'a> {
    #[inline(always)]
    fn cells(&mut self, key: i32) -> Cells<'a> {
        self.get(key).0
    }
}

impl<S: Simd> Integrator for Marcher<'_, S> {
    type Pixel = u8;

    const BACKGROUND: Option<u8> = Some(CLEAR);

    #[inline(always)]
    fn clear_depth(&self, corner: UVec2, side: usize, start: f32) -> Option<f32> {
        let low = corner.as_vec2();
        let high = (low + (side - 1) as f32).min(self.last_pixel);
        let beam = self.camera.beam(low, high, self.march.reach());
        beam.clear_depth(self.window, self.camera.eye.anchor, start)
    }

    #[inline(always)]
    fn packet(&mut self, corner: UVec2, clear_depth: Option<f32>) -> [u8; LANES] {
        let Some(clear_depth) = clear_depth else { return [CLEAR; LANES] };
        let (rays, length) = self.rays(corner.as_vec2());
        let first_step = (length * (clear_depth / self.march.step)).ceil();
        self.march(&rays, first_step)
    }
}

impl<'a, S: Simd> Marcher<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        window: &'a Window<'a, Cubes>,
        camera: &'a Pinhole,
        march: March,
        eye_is_buried: bool,
    ) -> Self {
        let last_pixel = camera.size.as_vec2() - 1.0;
        Self {
            simd,
            camera,
            last_pixel,
            march,
            window,
            reader: CellReader::new(simd),
            sections: Visited { window, anchor: camera.eye.anchor, recent: RecentSections::new() },
            eye_is_buried,
        }
    }

    /// The pixels of rays that have no solid sample before `first_step`.
    #[inline(never)]
    pub fn march(&mut self, rays: &Rays<S>, first_step: Floats<S>) -> [u8; LANES] {
        vectorized!(self.simd, {
            let (step, coarse_hit) = self.coarse_march(rays, first_step);
            let last_clear_step = step - 1.0;
            let (fine_step, hit) = self.fine_march(rays, last_clear_step, &coarse_hit);
            if !hit.is_solid().any_true() {
                return [CLEAR; LANES];
            }
            let before =
                self.point(rays, last_clear_step + (fine_step - 1.0) / self.march.fine_steps);
            let codes = self.texel_codes(rays, before, &hit);
            self.pixels(&hit, codes)
        })
    }

    /// The rays, and their lengths at one block ahead.
    #[inline(always)]
    pub fn rays(&self, corner: Vec2) -> (Rays<S>, Floats<S>) {
        let Self { camera, last_pixel, .. } = *self;
        let center = camera.center();
        let columns =
            Floats::load_array(self.simd, std::array::from_fn(|lane| (lane % PACKET) as f32));
        let rows =
            Floats::load_array(self.simd, std::array::from_fn(|lane| (lane / PACKET) as f32));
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
            let eye = camera.eye.origin[axis];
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
        let per_step = self.march.fine_steps;
        let last = per_step.ceil();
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

    /// Which face was hit and where, as a texel [`code`].
    #[inline(always)]
    fn texel_codes(&mut self, rays: &Rays<S>, before: [Floats<S>; 3], hit: &Samples<S>) -> Ints<S> {
        let texel =
            each_axis!(axis => (before[axis] * FACE_TEXELS as f32).floor().to_int::<Ints<S>>());
        let block = each_axis!(axis => texel[axis] >> FACE_TEXELS.ilog2());
        let [is_x, is_z] = self.face_axes(block, hit);

        let face_of = |rising: Face| Ints::splat(self.simd, (rising as i32) << code::FACE);
        let [west, down, north] = [face_of(Face::West), face_of(Face::Down), face_of(Face::North)];
        let mirror = is_x.select(rays.mirror[0], is_z.select(rays.mirror[2], rays.mirror[1]));
        // A ray that runs down an axis meets the opposite face, which is next in order.
        let face = is_x.select(west, is_z.select(north, down)) | mirror & (1 << code::FACE);
        let a = is_x.select(texel[2], texel[0]);
        let b = (is_x | is_z).select(texel[1], texel[2]);
        face | (b & code::COARSE_MASK) << (code::COARSE_B - code::FINE_BITS)
            | (a & code::COARSE_MASK) << (code::COARSE_A - code::FINE_BITS)
            | (b & code::FINE_MASK) << code::FINE_B
            | a & code::FINE_MASK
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
        let section_key = section_keys(hit.block);
        let keys = section_key.to_array();
        let cells = hit.cell.to_array();
        let codes = codes.to_array();
        let is_one_block = section_key.simd_eq(keys[0]) & hit.cell.simd_eq(cells[0]);
        let mut pixels = [CLEAR; LANES];
        if is_one_block.all_true() {
            let texels = self.texels(keys[0], cells[0]);
            for lane in 0..LANES {
                pixels[lane] = texels.pixel(codes[lane] as u32);
            }
            return pixels;
        }
        for lane in 0..LANES {
            if is_occupied(cells[lane] as u16) {
                pixels[lane] = self.texels(keys[lane], cells[lane]).pixel(codes[lane] as u32);
            }
        }
        pixels
    }

    #[inline(always)]
    fn texels(&mut self, section_key: i32, cell: i32) -> &'a Texels {
        let block = self.sections.get(section_key).1.block(cell as u16);
        self.window.volume().blocks().texels(block, self.window.log())
    }

    #[inline(always)]
    fn point(&self, rays: &Rays<S>, steps: Floats<S>) -> [Floats<S>; 3] {
        let distance = steps * self.march.step;
        each_axis!(axis => rays.direction[axis] * distance + self.camera.eye.origin[axis])
    }

    #[inline(always)]
    fn block_at(&self, rays: &Rays<S>, steps: Floats<S>) -> [Ints<S>; 3] {
        let point = self.point(rays, steps);
        each_axis!(axis => point[axis].floor().to_int())
    }

    #[inline(always)]
    fn look_up(&mut self, block: [Ints<S>; 3]) -> Samples<S> {
        let cell = self.reader.read(block, Mask::splat(self.simd, true), &mut self.sections);
        Samples { block, cell }
    }

    #[inline(always)]
    fn splat(&self, value: f32) -> Floats<S> {
        Floats::splat(self.simd, value)
    }
}
