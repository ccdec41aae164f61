//! A small cache of things that belong to sections, for one thread.

use glam::IVec3;

/// A key holds a section's position in the camera's frame, this many bits to an axis, x lowest.
pub(crate) const SECTION_KEY_BITS: u32 = 10;

const SLOT_BITS: u32 = 6;

/// 2^32 over the golden ratio. Multiplying by it spreads neighbouring keys over the high bits.
const SPREAD: u32 = 0x9e37_79b1;

/// The key of the section that holds a block.
#[inline(always)]
pub(crate) fn section_key(block: IVec3) -> i32 {
    let IVec3 { x, y, z } = (block >> 4) & ((1 << SECTION_KEY_BITS) - 1);
    x | y << SECTION_KEY_BITS | z << (2 * SECTION_KEY_BITS)
}

pub(crate) struct RecentSections<T>([Option<(i32, T)>; 1 << SLOT_BITS]);

impl<T: Copy> RecentSections<T> {
    pub fn new() -> Self {
        Self([None; 1 << SLOT_BITS])
    }

    /// `fetch` is given the section's position in the camera's frame.
    #[inline(always)]
    pub fn get(&mut self, key: i32, fetch: impl FnOnce(IVec3) -> T) -> &mut T {
        let slot = &mut self.0[((key as u32).wrapping_mul(SPREAD) >> (32 - SLOT_BITS)) as usize];
        if slot.as_ref().is_some_and(|(held, _)| *held != key) {
            *slot = None;
        }
        &mut slot.get_or_insert_with(|| (key, fetch_cold(key, fetch))).1
    }
}

#[cold]
#[inline(never)]
fn fetch_cold<T>(key: i32, fetch: impl FnOnce(IVec3) -> T) -> T {
    let signed_field =
        |axis: u32| key << (32 - SECTION_KEY_BITS * (axis + 1)) >> (32 - SECTION_KEY_BITS);
    fetch(IVec3::from([0, 1, 2].map(signed_field)))
}
