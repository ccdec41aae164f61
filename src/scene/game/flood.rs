//! Light for chunks that have none stored, spread as the game spreads it.
//!
//! Light fades by one level a block, so a section's light comes wholly from the 26 sections around
//! it. That cube is held as bits, a word for each row, and a level is one step of growth.

use glam::IVec3;

use super::light::Levels;
use super::notes::Place;
use super::{Realm, Rows, cell_position, rows_where, steps_around};
use crate::geom::Face;
use crate::scene::bake::Block;
use crate::scene::volume::Section;

const SIDE: usize = 48;

/// For each z and x of a chunk, the lowest y that the sky shines straight down on.
pub(super) type Skyline = [i32; 256];

/// What the blocks of a section do to light.
pub(super) struct Optics {
    /// For each [`Face`], the cells that let no light through that side.
    shut: [Rows; 6],
    /// The cells that give light, and how much.
    lamps: Vec<(u16, u8)>,
}

/// A bit for each x, in rows by y and then z.
type Bits = Vec<u64>;

/// Where light may pass from a cell to the next one along each axis.
struct Passages {
    east: Bits,
    up: Bits,
    south: Bits,
}

pub(super) fn light(place: Place<'_>) -> Box<Levels> {
    let around: Vec<_> =
        steps_around().filter_map(|step| Some(((step + 1) * 16, place.beside(step)?))).collect();
    let passages = Passages::through(&around);
    let mut levels = Box::new([0; 4096]);
    if place.scene.baker().realm() == Realm::Overworld {
        let mut lit = under_open_sky(place);
        for _ in 0..15 {
            brighten(&mut levels, &lit, 16);
            lit = passages.grow(&lit);
        }
    }

    let lamps = around.iter().flat_map(|&(corner, section)| {
        section
            .optics()
            .lamps
            .iter()
            .map(move |&(cell, level)| (corner + cell_position(cell.into()), level))
    });
    let lamps: Vec<_> = lamps.collect();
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
fn brighten(levels: &mut Levels, lit: &Bits, amount: u8) {
    for (at, cells) in levels.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let row = (lit[(16 + at / 16) * SIDE + 16 + at % 16] >> 16) as u16;
        for (x, level) in cells.iter_mut().enumerate() {
            *level += if row & 1 << x == 0 { 0 } else { amount };
        }
    }
}

fn under_open_sky(place: Place<'_>) -> Bits {
    let floor = (place.position.y - 1) * 16;
    let mut lit = vec![0; SIDE * SIDE];
    for step in steps_around().filter(|step| step.y == 0) {
        let Some(skyline) = Place::nearest(place.scene, place.position + step).map(Place::skyline)
        else {
            continue;
        };
        for (column, &lowest) in skyline.iter().enumerate() {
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
    fn through(around: &[(IVec3, Place<'_>)]) -> Self {
        let [down, up, north, south, west, east] = Face::ALL.map(|side| {
            let mut shut = vec![0_u64; SIDE * SIDE];
            for (corner, section) in around {
                for (y, layer) in section.optics().shut[side as usize].iter().enumerate() {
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

impl<'a> Place<'a> {
    fn optics(self) -> &'a Optics {
        self.notes.optics.get_or_init(|| {
            let section = self.scene.section(self.position);
            let shut = Face::ALL.map(|side| rows_where(section, |block| shuts(block, side)));
            Box::new(Optics { shut, lamps: lamps_in(section) })
        })
    }

    fn skyline(self) -> &'a Skyline {
        self.column.skyline.get_or_init(|| {
            const OPEN: i32 = -1 << 20;
            let mut skyline = Box::new([OPEN; 256]);
            for y in self.chunk.section_range().rev() {
                let section = self.scene.section(self.position.with_y(y));
                if !skyline.contains(&OPEN) {
                    break;
                } else if section.palette().any(|block| sky_stops_at(block).is_some()) {
                    for (column, lowest) in
                        skyline.iter_mut().enumerate().filter(|(_, lowest)| **lowest == OPEN)
                    {
                        let stop = |up: usize| {
                            Some(
                                up as i32
                                    + sky_stops_at(
                                        section.block(section.grid().cells[up << 8 | column]),
                                    )?,
                            )
                        };
                        *lowest = (0..16).rev().find_map(stop).map_or(OPEN, |up| y * 16 + up);
                    }
                }
            }
            skyline
        })
    }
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
