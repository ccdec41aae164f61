//! The sections that a tile's rays have lately been in.

use glam::IVec3;

use crate::scene::classic::{ClassicBaker, ClassicBlock};
use crate::scene::volume::{Section, Volume};

/// A key holds a section's position in the camera's frame, this many bits to an axis, x lowest.
pub(super) const KEY_BITS: u32 = 10;

#[derive(Clone, Copy)]
pub(super) struct Cached<'a> {
    key: i32,
    pub cells: &'a [u16; 4096],
    pub section: &'a Section<ClassicBlock>,
}

pub(super) struct SectionCache<'a> {
    volume: &'a Volume<ClassicBaker>,
    anchor: IVec3,
    slots: [Option<Cached<'a>>; 64],
}

impl<'a> SectionCache<'a> {
    pub fn new(volume: &'a Volume<ClassicBaker>, anchor: IVec3) -> Self {
        Self { volume, anchor, slots: [None; 64] }
    }

    #[inline(always)]
    pub fn get(&mut self, key: i32) -> Cached<'a> {
        let slot = ((key as u32).wrapping_mul(0x9e37_79b1) >> 26) as usize;
        match self.slots[slot] {
            Some(cached) if cached.key == key => cached,
            _ => self.fetch(slot, key),
        }
    }

    #[cold]
    fn fetch(&mut self, slot: usize, key: i32) -> Cached<'a> {
        let signed_field = |axis: u32| key << (32 - KEY_BITS * (axis + 1)) >> (32 - KEY_BITS);
        let section = self.volume.section(self.anchor + IVec3::from([0, 1, 2].map(signed_field)));
        *self.slots[slot].insert(Cached { key, cells: &section.grid().cells, section })
    }
}
