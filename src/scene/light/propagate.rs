//! Light for chunks that have none stored, spread as the game spreads it.
//!
//! Light fades by one level a block, so a section's light comes wholly from the 26 sections around
//! it. That cube is held as bits, a word for each row, and a level is one step of growth.

use std::mem::swap;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16};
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
    let around: Vec<_> = steps_around()
        .filter_map(|step| Some(((step + 1) * 16, occluders(section.beside(step)?))))
        .collect();
    let sky = section.models().ambience().has_sky_light.then(|| under_open_sky(section));
    let lamps = lamps_in_reach(&around);
    let mut levels = Box::new([0; 4096]);
    dispatch!(Level::new(), simd => {
        let passages = Passages::through(&around);
        if let Some(sky) = sky {
            passages.spread_sky(simd, sky, &mut levels);
        }
        passages.spread_lamps(simd, &lamps, &mut levels);
    });
    levels
}

/// Those that would light the middle section if nothing were in the way.
fn lamps_in_reach(around: &[(IVec3, &Occluders)]) -> Vec<(IVec3, u8)> {
    let lamps = around.iter().flat_map(|&(corner, occluders)| {
        let placed = move |&(cell, level): &(u16, u8)| (corner + cell_position(cell.into()), level);
        occluders.lamps.iter().map(placed)
    });
    let steps_away = |at: IVec3| at.manhattan_distance(at.clamp([16; 3].into(), [31; 3].into()));
    lamps.filter(|&(at, level)| steps_away(at) < level.into()).collect()
}

/// The rows of the layers from which light of this level still comes to the middle section.
fn rows_in_reach(level: u8) -> Range<usize> {
    let steps = usize::from(level) - 1;
    (16 - steps) * SIDE..(32 + steps) * SIDE
}

/// Adds `amount` to the lit cells of the middle section.
#[inline(always)]
fn brighten<S: Simd>(simd: S, levels: &mut LightLevels, lit: &Bits, amount: u8) {
    let bits = u16x16::from_fn(simd, |x| 1 << x);
    for (at, cells) in levels.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let row = (lit[(16 + at / 16) * SIDE + 16 + at % 16] >> 16) as u16;
        let gains = ((bits & row).min(1) * u16::from(amount)).to_array();
        *cells = std::array::from_fn(|x| cells[x] + gains[x] as u8);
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
    /// Those of the cube's outermost cells may be wrong, as no light gets from there to the middle.
    #[inline(always)]
    fn through(around: &[(IVec3, &Occluders)]) -> Self {
        let mut open = [(); 3].map(|()| vec![(1_u64 << (SIDE - 1)) - 1; SIDE * SIDE]);
        for &(corner, occluders) in around {
            for (side, rows) in Face::ALL.into_iter().zip(&occluders.shut) {
                // A cell's low side shuts the passage from the cell before it.
                let before = corner + side.normal().min(IVec3::ZERO);
                let open = &mut open[side.normal().abs().max_position()];
                for (y, layer) in (before.y..).zip(rows) {
                    let Ok(first) = usize::try_from(y * SIDE as i32 + before.z) else { continue };
                    for (row, &shut) in open[first..][..16].iter_mut().zip(layer) {
                        *row &= !(u64::from(shut) << (before.x + 1) >> 1);
                    }
                }
            }
        }
        let [east, up, south] = open;
        Self { east, up, south }
    }

    #[inline(always)]
    fn spread_sky<S: Simd>(&self, simd: S, mut lit: Bits, levels: &mut LightLevels) {
        let mut grown = vec![0; SIDE * SIDE];
        for level in (1..=15).rev() {
            // Under an open sky it soon has nowhere more to go.
            if !self.grow(&lit, level, &mut grown) {
                return brighten(simd, levels, &lit, level << SKY_SHIFT);
            }
            brighten(simd, levels, &lit, 1 << SKY_SHIFT);
            swap(&mut lit, &mut grown);
        }
    }

    #[inline(always)]
    fn spread_lamps<S: Simd>(&self, simd: S, lamps: &[(IVec3, u8)], levels: &mut LightLevels) {
        let Some(brightest) = lamps.iter().map(|&(_, level)| level).max() else { return };
        let [mut lit, mut grown] = [(); 2].map(|()| vec![0; SIDE * SIDE]);
        for level in (1..=brightest).rev() {
            for (at, _) in lamps.iter().filter(|&&(_, own)| own == level) {
                lit[at.y as usize * SIDE + at.z as usize] |= 1 << at.x;
            }
            brighten(simd, levels, &lit, 1);
            self.grow(&lit, level, &mut grown);
            swap(&mut lit, &mut grown);
        }
    }

    /// From the cells that have `level` or more to those that have one less, as far as they are in reach.
    /// Returns whether they are more.
    #[inline(always)]
    fn grow(&self, lit: &Bits, level: u8, grown: &mut Bits) -> bool {
        if level == 1 {
            return false;
        }
        let Range { start, end } = rows_in_reach(level - 1);
        let count = end - start;
        let [here, north, south, below, above] =
            [start, start - 1, start + 1, start - SIDE, start + SIDE].map(|at| &lit[at..][..count]);
        let to_east = &self.east[start..][..count];
        let [from_north, to_south] = [start - 1, start].map(|at| &self.south[at..][..count]);
        let [from_below, to_above] = [start - SIDE, start].map(|at| &self.up[at..][..count]);
        let mut gained = 0;
        for (at, row) in grown[start..][..count].iter_mut().enumerate() {
            *row = here[at]
                | (here[at] & to_east[at]) << 1
                | here[at] >> 1 & to_east[at]
                | north[at] & from_north[at]
                | south[at] & to_south[at]
                | below[at] & from_below[at]
                | above[at] & to_above[at];
            gained |= *row ^ here[at];
        }
        gained != 0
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
