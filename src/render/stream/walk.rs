//! Moves a packet of unrelated rays from cell to cell.

use fearless_simd::prelude::*;
use glam::{IVec3, Vec3A};

use super::Ray;
use crate::render::lanes::{Floats, Ints, LANES, Mask, cell_indices, replace, section_keys};
use crate::render::mirrored::{AXIS_BITS, FIRST_DEPTH, Mirrored};
use crate::scene::bricks::{Brick, Bricks, Cell, GAP_BITS, Leaps, WIDE_OPEN};

/// A step is [`Self::locate`], [`Self::look_up`] and [`Self::leap`]. Each leaves its results here, so that the
/// processor can do it for another packet before it needs them.
#[repr(align(32))]
pub(super) struct Packet<'a> {
    origin: [[f32; LANES]; 3],
    direction: [[f32; LANES]; 3],
    far: [f32; LANES],
    /// Where each ray leaves the last cell that it was in, and where it entered that.
    exit: [f32; LANES],
    entry: [f32; LANES],
    cell: [[i32; LANES]; 3],
    section_key: [i32; LANES],
    slot: [i32; LANES],
    cell_index: [i32; LANES],
    /// The bits of its [`Cell`], and its section's [`Leaps`].
    content: [i32; LANES],
    leaps: [i32; LANES],
    brick: [&'a Brick<'a>; LANES],
    /// Each ray's place among those being traced.
    pub number: [u32; LANES],
    /// A bit for each lane that has a ray under way. The others stay where they are.
    pub busy: u64,
}

/// A ray's way through an occupied cell.
pub(super) struct Passage<'a> {
    pub brick: &'a Brick<'a>,
    pub cell: Cell,
    pub corner: Vec3A,
    pub entry: f32,
    pub exit: f32,
}

impl Passage<'_> {
    /// The axis across which it came in; `None` if it started within.
    #[inline(always)]
    pub fn entry_axis(&self, ray: &Ray<'_>) -> Option<usize> {
        (self.entry != ray.near.max(FIRST_DEPTH))
            .then(|| (self.entry.to_bits() as i32 & AXIS_BITS).min(2) as usize)
    }
}

impl<'a> Packet<'a> {
    pub fn new(bricks: &'a Bricks<'a>) -> Self {
        Self {
            // The eye's section, which is needed anyway.
            origin: [[16.5; LANES]; 3],
            direction: [[1.0; LANES]; 3],
            far: [0.0; LANES],
            exit: [0.0; LANES],
            entry: [FIRST_DEPTH; LANES],
            cell: [[0; LANES]; 3],
            section_key: [0; LANES],
            slot: [0; LANES],
            cell_index: [0; LANES],
            content: [0; LANES],
            leaps: [0; LANES],
            brick: [bricks.empty(); LANES],
            number: [0; LANES],
            busy: 0,
        }
    }

    #[inline(always)]
    pub fn start(&mut self, lane: usize, number: usize, ray: &Ray<'_>) {
        for axis in 0..3 {
            self.origin[axis][lane] = ray.origin[axis];
            self.direction[axis][lane] = ray.direction[axis];
        }
        self.far[lane] = ray.far;
        self.exit[lane] = ray.near.max(FIRST_DEPTH);
        self.number[lane] = number as u32;
        self.busy |= 1 << lane;
    }

    #[inline(always)]
    pub fn locate<S: Simd>(&mut self, simd: S) {
        let rays = self.mirrored(simd);
        let [exit, entry] =
            [Floats::load_array(simd, self.exit), Floats::load_array(simd, self.entry)];
        let (busy, mut depth) = (Mask::from_bitmask(simd, self.busy), entry);
        replace(&mut depth, busy, exit);
        self.entry = depth.to_array();
        let rising = rays.cell_at(depth);
        let cell @ [x, y, z] = each_axis!(axis => rising[axis] ^ rays.flip[axis]);
        self.cell = each_axis!(axis => cell[axis].to_array());
        self.section_key = section_keys(cell).to_array();
        self.slot = (x >> 4 & 0xf | z & 0xf0 | y << 4 & 0x700).to_array();
        self.cell_index = cell_indices(cell);
    }

    #[inline(always)]
    pub fn look_up(&mut self, near: &mut NearBricks<'a>) {
        for lane in 0..LANES {
            let slot = &mut near.slots[self.slot[lane] as usize % SLOTS];
            if slot.key != self.section_key[lane] {
                slot.fetch(near.bricks, self, lane);
            }
            self.content[lane] = slot.cells[self.cell_index[lane] as usize % 4096].0 as i32;
            self.leaps[lane] = slot.leaps as i32;
            self.brick[lane] = slot.brick;
        }
    }

    /// Takes each ray through its cell, or the empty cube ahead of it. Gives a bit for each whose cell was occupied.
    #[inline(always)]
    pub fn leap<S: Simd>(&mut self, simd: S) -> u64 {
        let rays = self.mirrored(simd);
        let octant = rays.flip[0] & 1 | rays.flip[1] & 2 | rays.flip[2] & 4;
        let shift = octant << GAP_BITS.ilog2();
        let content = Ints::load_array(simd, self.content);
        let is_occupied = (content & WIDE_OPEN as i32).simd_eq(0);
        let gap = is_occupied.select(Ints::splat(simd, 1), content >> shift & WIDE_OPEN as i32);
        let is_open = gap.simd_eq(WIDE_OPEN as i32);
        let sections = Ints::load_array(simd, self.leaps) >> shift & WIDE_OPEN as i32;
        let exit = rays.first_of_walls(each_axis!(axis => {
            let cell = Ints::load_array(simd, self.cell[axis]) ^ rays.flip[axis];
            let last = (cell | 15) + 1 + (sections << 4);
            is_open.select(last, last.min(cell + gap))
        }));

        let busy = self.busy;
        self.exit = exit.to_array();
        self.busy &= exit.simd_lt(Floats::load_array(simd, self.far)).to_bitmask();
        busy & is_occupied.to_bitmask()
    }

    #[inline(always)]
    pub fn passage(&self, lane: usize) -> Passage<'a> {
        Passage {
            brick: self.brick[lane],
            cell: Cell(self.content[lane] as u32),
            corner: self.cell_of(lane).as_vec3a(),
            entry: self.entry[lane],
            exit: self.exit[lane],
        }
    }

    #[inline(always)]
    fn cell_of(&self, lane: usize) -> IVec3 {
        IVec3::from(each_axis!(axis => self.cell[axis][lane]))
    }

    #[inline(always)]
    fn mirrored<S: Simd>(&self, simd: S) -> Mirrored<S> {
        Mirrored::new(
            each_axis!(axis => Floats::load_array(simd, self.origin[axis])),
            each_axis!(axis => Floats::load_array(simd, self.direction[axis])),
        )
    }
}

/// Sections share a slot only if they are 16 apart on the level, or 8 in height.
const SLOTS: usize = 16 * 16 * 8;

/// The bricks that one thread has used lately.
pub(super) struct NearBricks<'a> {
    bricks: &'a Bricks<'a>,
    slots: Box<[Slot<'a>; SLOTS]>,
}

#[derive(Clone, Copy)]
struct Slot<'a> {
    key: i32,
    leaps: Leaps,
    brick: &'a Brick<'a>,
    /// The brick's, one load nearer.
    cells: &'a [Cell; 4096],
}

impl<'a> NearBricks<'a> {
    pub fn new(bricks: &'a Bricks<'a>) -> Self {
        let unused =
            Slot { key: -1, leaps: 0, brick: bricks.empty(), cells: &bricks.empty().cells };
        Self { bricks, slots: Box::new([unused; SLOTS]) }
    }
}

impl<'a> Slot<'a> {
    #[cold]
    #[inline(never)]
    fn fetch(&mut self, bricks: &'a Bricks<'a>, packet: &Packet<'a>, lane: usize) {
        let (key, section) = (packet.section_key[lane], packet.cell_of(lane) >> 4);
        let brick = bricks.brick(section);
        *self = Self { key, leaps: bricks.leaps(section), brick, cells: &brick.cells };
    }
}
