//! Light for chunks that have none stored, spread as the game spreads it.
//!
//! Light fades by one level a block, so a section's light comes wholly from the 26 sections around
//! it. That cube is held as bits, a word for each row, and a level is one step of growth.

use glam::IVec3;

use super::SKY_SHIFT;
use crate::geom::Face;
use crate::scene::model::derived::{Heightmap, LightLevels, Occluders, SectionRef};
use crate::scene::model::{Block, cell_position, rows_where, steps_around};
use crate::scene::voxel::Section;

const SIDE: usize = 48;

/// The height of a column that nothing shades.
const OPEN: i32 = -1 << 20;

/// A bit for each x, in rows by y and then z.
type Bits = Vec<u64>;

/// Where light may pass from a cell to the next one along each axis.
struct Passages {
    east: Bits,
    up: Bits,
    south: Bits,
}

pub(super) fn light(section: SectionRef<'_>) -> Box<LightLevels> {
    let around: Vec<_> =
        steps_around().filter_map(|step| Some(((step + 1) * 16, section.beside(step)?))).collect();
    let passages = Passages::through(&around);
    let mut levels = Box::new([0; 4096]);
    if section.models().ambience().has_sky_light {
        let mut lit = under_open_sky(section);
        for left in (1..=15).rev() {
            let grown = passages.grow(&lit);
            // Under an open sky it soon has nowhere more to go.
            let is_settled = grown == lit;
            brighten(&mut levels, &lit, if is_settled { left } else { 1 } << SKY_SHIFT);
            if is_settled {
                break;
            }
            lit = grown;
        }
    }

    let mut lamps = Vec::new();
    for &(corner, neighbour) in &around {
        let own = occluders(neighbour).lamps.iter();
        lamps.extend(own.map(|&(cell, level)| (corner + cell_position(cell.into()), level)));
    }
    let mut lit = vec![0; SIDE * SIDE];
    for level in (1..=lamps.iter().map(|&(_, level)| level).max().unwrap_or(0)).rev() {
        for (at, _) in lamps.iter().filter(|&&(_, own)| own == level) {
            lit[at.y as usize * SIDE + at.z as usize] |= 1 << at.x;
        }
        brighten(&mut levels, &lit, 1);
        lit = passages.grow(&lit);
    }
    levels
}

/// Adds `amount` to the lit cells of the middle section.
fn brighten(levels: &mut LightLevels, lit: &Bits, amount: u8) {
    for (at, cells) in levels.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let row = (lit[(16 + at / 16) * SIDE + 16 + at % 16] >> 16) as u16;
        for (x, level) in cells.iter_mut().enumerate() {
            *level += if row & 1 << x == 0 { 0 } else { amount };
        }
    }
}

fn under_open_sky(section: SectionRef<'_>) -> Bits {
    let floor = (section.position.y - 1) * 16;
    let mut lit = vec![0; SIDE * SIDE];
    for step in steps_around().filter(|step| step.y == 0) {
        let Some(heightmap) = section.nearest_beside(step).map(heightmap) else {
            continue;
        };
        for (column, &lowest) in heightmap.iter().enumerate() {
            let at = (step + 1) * 16 + cell_position(column);
            if let Some(row) = lit.get_mut((lowest - floor).max(0) as usize * SIDE + at.z as usize)
            {
                *row |= 1 << at.x;
            }
        }
    }
    for row in SIDE..lit.len() {
        lit[row] |= lit[row - SIDE];
    }
    lit
}

impl Passages {
    fn through(around: &[(IVec3, SectionRef<'_>)]) -> Self {
        let [down, up, north, south, west, east] = Face::ALL.map(|side| {
            let mut shut = vec![0_u64; SIDE * SIDE];
            for (corner, section) in around {
                for (y, layer) in occluders(*section).shut[side as usize].iter().enumerate() {
                    let first = (corner.y as usize + y) * SIDE + corner.z as usize;
                    shut[first..]
                        .iter_mut()
                        .zip(layer)
                        .for_each(|(row, &bits)| *row |= u64::from(bits) << corner.x);
                }
            }
            shut
        });
        let between = |here: &Bits, there: &[u64]| {
            here.iter().zip(there).map(|(a, b)| !(a | b)).collect::<Bits>()
        };
        let mut south = between(&south, &north[1..]);
        south.iter_mut().skip(SIDE - 1).step_by(SIDE).for_each(|last_of_layer| *last_of_layer = 0);
        Self {
            east: east.iter().zip(&west).map(|(a, b)| !(a | b >> 1)).collect(),
            up: between(&up, &down[SIDE..]),
            south,
        }
    }

    /// The lit cells and those one step from them.
    fn grow(&self, lit: &Bits) -> Bits {
        let along_row = |(&row, &open): (&u64, &u64)| row | (row & open) << 1 | (row >> 1) & open;
        let mut grown: Bits = lit.iter().zip(&self.east).map(along_row).collect();
        for (open, stride) in [(&self.south, 1), (&self.up, SIDE)] {
            for (to, from) in [(stride, 0), (0, stride)] {
                for ((row, neighbour), open) in grown[to..].iter_mut().zip(&lit[from..]).zip(open) {
                    *row |= neighbour & open;
                }
            }
        }
        grown
    }
}

fn occluders(section: SectionRef<'_>) -> &Occluders {
    section.derive(&section.data.occluders, |section| {
        let blocks = section.blocks();
        let shut = Face::ALL.map(|side| rows_where(blocks, |block| shuts(block, side)));
        let lamps = lamps_in(blocks);
        section.column.grow(size_of_val(lamps.as_slice()));
        Box::new(Occluders { shut, lamps })
    })
}

/// That of the section's chunk.
fn heightmap(section: SectionRef<'_>) -> &Heightmap {
    section.derive(&section.column.derived.heightmap, |section| {
        let mut heights = Box::new([OPEN; 256]);
        for y in section.column.chunk.section_range().rev() {
            if !heights.contains(&OPEN) {
                break;
            }
            let blocks = section.blocks_at_height(y);
            if blocks.palette().all(|block| sky_stops_at(block).is_none()) {
                continue;
            }
            for (column, height) in heights.iter_mut().enumerate() {
                if *height == OPEN
                    && let Some(end) = end_of_sky(blocks, column)
                {
                    *height = y * 16 + end;
                }
            }
        }
        heights
    })
}

/// How far above the section's floor the sky's full light ends in one of its 256 columns, if it does.
fn end_of_sky(blocks: &Section<Block>, column: usize) -> Option<i32> {
    (0..16).rev().find_map(|y| Some(y as i32 + sky_stops_at(blocks.block_at(y << 8 | column))?))
}

/// A lamp lets light out, and so in as well; none is brighter than what it gives itself.
fn shuts(block: &Block, side: Face) -> bool {
    block.covers(side) && block.emission == 0
}

/// How far above the block's floor the sky's full light ends, if it ends here.
fn sky_stops_at(block: &Block) -> Option<i32> {
    if block.casts_shade || block.fluid.is_some() || block.covers(Face::Up) {
        Some(1)
    } else {
        block.covers(Face::Down).then_some(0)
    }
}

fn lamps_in(section: &Section<Block>) -> Vec<(u16, u8)> {
    if section.palette().all(|block| block.emission == 0) {
        return Vec::new();
    }
    let levels =
        (0..).zip(&section.grid().cells).map(|(at, &cell)| (at, section.block(cell).emission));
    levels.filter(|&(_, level)| level > 0).collect()
}
