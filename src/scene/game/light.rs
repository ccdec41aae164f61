//! The light in each cell of a section.

use super::notes::Place;
use super::{Realm, flood};

/// For each cell, the sky light in the high half of a byte and the block light in the low half.
pub(super) type Levels = [u8; 4096];

/// The light where no chunk is.
pub(super) fn in_the_open(realm: Realm) -> &'static Levels {
    if realm == Realm::Overworld { &[0xf0; 4096] } else { &[0; 4096] }
}

impl<'a> Place<'a> {
    pub(super) fn light(self) -> &'a Levels {
        self.notes.light.get_or_init(|| {
            if self.chunk.is_lit() { self.stored_light() } else { flood::light(self) }
        })
    }

    fn stored_light(self) -> Box<Levels> {
        let read = |y| self.scene.terrain().light(self.chunk, y);
        let stored = read(self.position.y);
        let mut levels = Box::new([0; 4096]);
        if let Some(block) = &stored.block {
            spread(block.as_slice(), 0, levels.as_mut_slice());
        }
        if self.scene.baker().realm() != Realm::Overworld {
            return levels;
        }
        if let Some(sky) = &stored.sky {
            spread(sky.as_slice(), 4, levels.as_mut_slice());
            return levels;
        }
        // The game leaves out a section whose every layer is like the lowest one above it.
        let above = (self.position.y + 1..self.chunk.section_range().end).find_map(|y| read(y).sky);
        let lowest_layer = above.as_ref().map_or(&[0xff; 128][..], |sky| &sky[..128]);
        levels.chunks_mut(256).for_each(|layer| spread(lowest_layer, 4, layer));
        levels
    }
}

fn spread(nibbles: &[u8], shift: u32, levels: &mut [u8]) {
    for (pair, byte) in levels.as_chunks_mut::<2>().0.iter_mut().zip(nibbles) {
        pair[0] |= (byte & 15) << shift;
        pair[1] |= (byte >> 4) << shift;
    }
}
