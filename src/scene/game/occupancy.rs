//! Where rays must stop and look. That is not quite where the blocks are: a model may reach into
//! the cells around it, and the inside of a lake has nothing to show.

use glam::{IVec3, Vec3};

use super::notes::Place;
use super::{Rows, Scene, cell_position, rows_where, steps_around};
use crate::geom::{ChunkPos, Face, cell_index};
use crate::scene::bake::{Block, FluidKind};
use crate::scene::grid::{Grid, is_occupied};

/// A model must reach this far into a cell to count as being there.
pub(super) const LEAST_REACH: f32 = 0.001;

pub(super) struct Occupancy {
    grid: Box<Grid>,
    /// Cells that a neighbour reaches into, in order, each with the step to that neighbour.
    guests: Vec<(u16, [i8; 3])>,
}

/// A block that reaches outside its cell.
pub(super) struct Overhang {
    /// Within its section.
    block: IVec3,
    /// The steps to the lowest and highest cell that it touches.
    steps: [IVec3; 2],
}

pub(super) struct Wetness {
    /// Water with no model in it.
    open: Rows,
    wet: Rows,
    /// Water or an opaque cube.
    sealed: Rows,
}

/// The grid that rays cross in a section, whose position is counted in sections.
pub(crate) fn grid_of_section(scene: &Scene, position: IVec3) -> &Grid {
    stops_in(scene, position).unwrap_or_else(|| scene.section(position).grid())
}

/// Only beams reach the rim of the scene, and what is worked out there would go stale.
#[inline]
pub(super) fn stops_in(scene: &Scene, position: IVec3) -> Option<&Grid> {
    let is_inside = scene.surrounds(ChunkPos { x: position.x, z: position.z });
    Some(&Place::find(scene, position).filter(|_| is_inside)?.occupancy()?.grid)
}

impl Occupancy {
    /// The steps to the blocks that reach into a cell.
    pub fn guests_of(&self, cell: usize) -> impl Iterator<Item = IVec3> {
        let first = self.guests.partition_point(|&(host, _)| usize::from(host) < cell);
        let guests =
            self.guests[first..].iter().take_while(move |&&(host, _)| usize::from(host) == cell);
        guests.map(|(_, step)| IVec3::from(step.map(i32::from)))
    }
}

impl<'a> Place<'a> {
    #[inline]
    pub(super) fn occupancy(self) -> Option<&'a Occupancy> {
        self.notes.occupancy.get_or_init(|| self.work_out_occupancy()).as_deref()
    }

    fn work_out_occupancy(self) -> Option<Box<Occupancy>> {
        let (guests, submerged) = (self.guests(), self.submerged());
        if guests.is_empty() && submerged.is_none() {
            return None;
        }
        let cells = &self.scene.section(self.position).grid().cells;
        let mut stops: Vec<u16> = cells.iter().map(|&cell| u16::from(is_occupied(cell))).collect();
        for (stops, row) in
            stops.as_chunks_mut::<16>().0.iter_mut().zip(submerged.iter().flatten().flatten())
        {
            stops
                .iter_mut()
                .enumerate()
                .for_each(|(x, stop)| *stop &= u16::from(row & 1 << x == 0));
        }
        for &(host, _) in &guests {
            stops[usize::from(host)] = 1;
        }
        Some(Box::new(Occupancy { grid: Grid::new(&stops, &[false, true]), guests }))
    }

    fn guests(self) -> Vec<(u16, [i8; 3])> {
        let section = self.scene.section(self.position);
        let mut guests = Vec::new();
        for step in steps_around() {
            for overhang in self.beside(step).map_or(&[][..], Place::overhangs) {
                let guest = overhang.block + step * 16;
                let low = (guest + overhang.steps[0]).max(IVec3::ZERO);
                let high = (guest + overhang.steps[1]).min(IVec3::splat(15));
                if low.cmpgt(high).any() {
                    continue;
                }
                for host in cells_between(low, high).filter(|&host| host != guest) {
                    if !section.block(section.grid().cells[cell_index(host)]).is_opaque() {
                        guests.push((
                            cell_index(host) as u16,
                            (guest - host).to_array().map(|n| n as i8),
                        ));
                    }
                }
            }
        }
        guests.sort_unstable();
        guests
    }

    fn overhangs(self) -> &'a [Overhang] {
        self.notes.overhangs.get_or_init(|| {
            let section = self.scene.section(self.position);
            if !section.palette().any(|block| block.overhangs) {
                return Vec::new();
            }
            let rows = rows_where(section, |block| block.overhangs);
            let rows = rows.as_flattened().iter().enumerate().filter(|&(_, &row)| row != 0);
            let cells = rows.flat_map(|(at, row)| {
                (0..16).filter(move |x| row >> x & 1 != 0).map(move |x| at * 16 + x)
            });
            let overhangs = cells.map(|cell| {
                let (block, model) =
                    (cell_position(cell), section.block(section.grid().cells[cell]));
                Overhang { block, steps: steps_touched(model, self.position * 16 + block) }
            });
            overhangs.collect()
        })
    }

    /// The cells of open water that has water above it and no opening on any other side.
    fn submerged(self) -> Option<Rows> {
        if !self.scene.section(self.position).palette().any(is_open_water) {
            return None;
        }
        static DRY: Wetness =
            Wetness { open: [[0; 16]; 16], wet: [[0; 16]; 16], sealed: [[0; 16]; 16] };
        let own = self.wetness();
        let [below, above, north, south, west, east] =
            Face::ALL.map(|side| self.beside(side.normal()).map_or(&DRY, Place::wetness));
        let row = |y: usize, z: usize| {
            own.open[y][z]
                & if y == 15 { above.wet[0][z] } else { own.wet[y + 1][z] }
                & if y == 0 { below.sealed[15][z] } else { own.sealed[y - 1][z] }
                & if z == 0 { north.sealed[y][15] } else { own.sealed[y][z - 1] }
                & if z == 15 { south.sealed[y][0] } else { own.sealed[y][z + 1] }
                & (own.sealed[y][z] << 1 | west.sealed[y][z] >> 15)
                & (own.sealed[y][z] >> 1 | east.sealed[y][z] << 15)
        };
        Some(std::array::from_fn(|y| std::array::from_fn(|z| row(y, z))))
            .filter(|rows| *rows != DRY.wet)
    }

    fn wetness(self) -> &'a Wetness {
        self.notes.wetness.get_or_init(|| {
            let section = self.scene.section(self.position);
            Box::new(Wetness {
                open: rows_where(section, is_open_water),
                wet: rows_where(section, |block| block.holds(FluidKind::Water)),
                sealed: rows_where(section, |block| {
                    block.holds(FluidKind::Water) || block.is_opaque()
                }),
            })
        })
    }
}

fn is_open_water(block: &Block) -> bool {
    block.holds(FluidKind::Water) && !block.has_model()
}

/// What reaches further than the next cell is cut off there.
fn steps_touched(block: &Block, position: IVec3) -> [IVec3; 2] {
    let bounds = block.facets_at(position).map(|facet| facet.bounds);
    let [low, high] =
        bounds.fold([Vec3::MAX, Vec3::MIN], |[low, high], [a, b]| [low.min(a), high.max(b)]);
    let shift = block.shift_at(position);
    [
        -IVec3::from((low + shift).cmplt(Vec3::splat(-LEAST_REACH))),
        IVec3::from((high + shift).cmpgt(Vec3::splat(1.0 + LEAST_REACH))),
    ]
}

fn cells_between(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    let size = high - low + 1;
    (0..size.element_product())
        .map(move |at| low + IVec3::new(at % size.x, at / size.x % size.y, at / (size.x * size.y)))
}
