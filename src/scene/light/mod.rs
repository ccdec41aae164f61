//! The light in each cell of a section: as the chunk stores it, or else worked out.

mod propagate;
mod smooth;

use glam::IVec3;

pub(crate) use self::smooth::CornerLight;
use super::model::derived::{LightLevels, SectionRef};
use super::model::{Accessor, Block};
use crate::geom::cell_index;

/// Where the sky light lies in a byte of [`LightLevels`].
const SKY_SHIFT: u8 = 4;

/// What one cell holds.
#[derive(Clone, Copy)]
pub(super) struct LitCell<'a> {
    pub block: &'a Block,
    /// As in [`LightLevels`].
    pub light: u8,
}

impl<'a> Accessor<'a> {
    /// From 0 to 15.
    pub fn sky_light(&mut self, at: IVec3) -> u8 {
        self.lit_cell(at).light >> SKY_SHIFT
    }

    #[inline]
    pub(super) fn lit_cell(&mut self, at: IVec3) -> LitCell<'a> {
        self.lit_section(at)(at)
    }

    /// Reads any cell of the section that holds `at`.
    #[inline(always)]
    fn lit_section(&mut self, at: IVec3) -> impl Fn(IVec3) -> LitCell<'a> + '_ {
        let window = self.window();
        let held = self.held(at);
        let light = *held.light.get_or_insert_with(|| match held.section {
            Some(section) => levels(section),
            None => in_the_open(window.volume().blocks().ambience().has_sky_light),
        });
        move |at| LitCell { block: held.block(at), light: light[cell_index(at)] }
    }
}

/// The light where no chunk is.
fn in_the_open(has_sky_light: bool) -> &'static LightLevels {
    if has_sky_light { &[15 << SKY_SHIFT; 4096] } else { &[0; 4096] }
}

fn levels(section: SectionRef<'_>) -> &LightLevels {
    section.derive(&section.data.light, |section| {
        if section.column.chunk.is_lit() { stored(section) } else { propagate::light(section) }
    })
}

fn stored(section: SectionRef<'_>) -> Box<LightLevels> {
    let chunk = &section.column.chunk;
    let read = |y| section.terrain().light(chunk, y, section.log);
    let stored = read(section.position.y);
    let mut levels = Box::new([0; 4096]);
    if let Some(block) = &stored.block {
        spread(block.as_slice(), 0, levels.as_mut_slice());
    }
    if !section.models().ambience().has_sky_light {
        return levels;
    }
    if let Some(sky) = &stored.sky {
        spread(sky.as_slice(), SKY_SHIFT, levels.as_mut_slice());
        return levels;
    }
    // The game leaves out a section whose every layer is like the lowest one above it.
    let above = (section.position.y + 1..chunk.section_range().end).find_map(|y| read(y).sky);
    let lowest_layer = above.as_ref().map_or(&[0xff; 128][..], |sky| &sky[..128]);
    levels.chunks_mut(256).for_each(|layer| spread(lowest_layer, SKY_SHIFT, layer));
    levels
}

fn spread(nibbles: &[u8], shift: u8, levels: &mut [u8]) {
    for (pair, byte) in levels.as_chunks_mut::<2>().0.iter_mut().zip(nibbles) {
        pair[0] |= (byte & 15) << shift;
        pair[1] |= (byte >> 4) << shift;
    }
}
