//! Where rays must stop and look. That is not quite where the blocks are: a model may reach into
//! the cells around it, props stand in empty cells, and the inside of a lake has nothing to show.

use glam::{IVec3, Vec3};

use super::derived::SectionRef;
use super::guests::Guests;
use super::{Block, FluidKind, LEAST_REACH, Rows, cell_position, rows_where, steps_around};
use crate::cache::Loaded;
use crate::geom::{Face, cell_index};
use crate::scene::voxel::grid::Grid;

pub(super) struct Occupancy {
    pub grid: Box<Grid>,
    /// Cells that a neighbour reaches into, in order, each with the step to that neighbour.
    overhung: Vec<(u16, [i8; 3])>,
    pub guests: Guests,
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

impl Overhang {
    fn leaves_section(&self) -> bool {
        let [low, high] = self.steps.map(|step| self.block + step);
        low.min_element() < 0 || high.max_element() > 15
    }
}

impl Occupancy {
    /// The steps to the blocks that reach into a cell.
    pub fn overhangs_into(&self, cell: usize) -> impl Iterator<Item = IVec3> {
        let first = self.overhung.partition_point(|&(host, _)| usize::from(host) < cell);
        let guests =
            self.overhung[first..].iter().take_while(move |&&(host, _)| usize::from(host) == cell);
        guests.map(|(_, step)| IVec3::from(step.map(i32::from)))
    }
}

/// It draws on the 26 sections around, so its findings are theirs too. They are not told to the log yet.
#[inline]
pub(super) fn of(section: SectionRef<'_>) -> &Loaded<Option<Box<Occupancy>>> {
    section.data.occupancy.force(|log| work_out(section.telling(log)))
}

fn work_out(section: SectionRef<'_>) -> Option<Box<Occupancy>> {
    let overhung = overhung(section);
    let guests = Guests::of(section);
    let submerged = submerged(section);
    if overhung.is_empty() && guests.is_empty() && submerged.is_none() {
        return None;
    }
    let own = section.blocks().grid();
    let mut stops = own.rows;
    for (stops, submerged) in
        stops.as_flattened_mut().iter_mut().zip(submerged.iter().flatten().flatten())
    {
        *stops &= !submerged;
    }
    for host in overhung.iter().map(|&(host, _)| host).chain(guests.cells()) {
        stops.as_flattened_mut()[usize::from(host / 16)] |= 1 << (host % 16);
    }
    section
        .column
        .grow(size_of::<Grid>() + size_of_val(overhung.as_slice()) + guests.size_in_bytes());
    Some(Box::new(Occupancy { grid: Grid::with_rows(&own.cells, stops), overhung, guests }))
}

fn overhung(section: SectionRef<'_>) -> Vec<(u16, [i8; 3])> {
    let blocks = section.blocks();
    let mut guests = Vec::new();
    for step in steps_around() {
        let all = section.beside(step).map_or(&[][..], overhangs);
        for overhang in all.iter().take_while(|it| step == IVec3::ZERO || it.leaves_section()) {
            let guest = overhang.block + step * 16;
            let low = (guest + overhang.steps[0]).max(IVec3::ZERO);
            let high = (guest + overhang.steps[1]).min(IVec3::splat(15));
            if low.cmpgt(high).any() {
                continue;
            }
            for host in cells_between(low, high).filter(|&host| host != guest) {
                if !blocks.block_at(cell_index(host)).is_opaque() {
                    let to_guest = (guest - host).to_array().map(|n| n as i8);
                    guests.push((cell_index(host) as u16, to_guest));
                }
            }
        }
    }
    guests.sort_unstable();
    guests
}

/// Those that leave the section come first.
fn overhangs(section: SectionRef<'_>) -> &[Overhang] {
    section.derive(&section.data.overhangs, |section| {
        let blocks = section.blocks();
        if !blocks.palette().any(|block| block.overhangs) {
            return Box::default();
        }
        let rows = rows_where(blocks, |block| block.overhangs);
        let mut overhangs = Vec::new();
        for (at, &row) in rows.as_flattened().iter().enumerate().filter(|&(_, &row)| row != 0) {
            for cell in (0..16).filter(|x| row >> x & 1 != 0).map(|x| at * 16 + x) {
                let block = cell_position(cell);
                let steps = steps_touched(blocks.block_at(cell), section.position * 16 + block);
                overhangs.push(Overhang { block, steps });
            }
        }
        overhangs.sort_unstable_by_key(|it| !it.leaves_section());
        overhangs.into()
    })
}

/// The cells of open water that has water above it and no opening on any other side.
fn submerged(section: SectionRef<'_>) -> Option<Rows> {
    if !section.blocks().palette().any(is_open_water) {
        return None;
    }
    static DRY: Wetness =
        Wetness { open: [[0; 16]; 16], wet: [[0; 16]; 16], sealed: [[0; 16]; 16] };
    let own = wetness(section);
    let [below, above, north, south, west, east] =
        Face::ALL.map(|side| section.beside(side.normal()).map_or(&DRY, wetness));
    let row = |y: usize, z: usize| {
        own.open[y][z]
            & if y == 15 { above.wet[0][z] } else { own.wet[y + 1][z] }
            & if y == 0 { below.sealed[15][z] } else { own.sealed[y - 1][z] }
            & if z == 0 { north.sealed[y][15] } else { own.sealed[y][z - 1] }
            & if z == 15 { south.sealed[y][0] } else { own.sealed[y][z + 1] }
            & (own.sealed[y][z] << 1 | west.sealed[y][z] >> 15)
            & (own.sealed[y][z] >> 1 | east.sealed[y][z] << 15)
    };
    let rows = std::array::from_fn(|y| std::array::from_fn(|z| row(y, z)));
    (rows != DRY.wet).then_some(rows)
}

fn wetness(section: SectionRef<'_>) -> &Wetness {
    section.derive(&section.data.wetness, |section| {
        let blocks = section.blocks();
        Box::new(Wetness {
            open: rows_where(blocks, is_open_water),
            wet: rows_where(blocks, |block| block.holds(FluidKind::Water)),
            sealed: rows_where(blocks, |block| block.holds(FluidKind::Water) || block.is_opaque()),
        })
    })
}

fn is_open_water(block: &Block) -> bool {
    block.holds(FluidKind::Water) && !block.has_model()
}

/// What reaches further than the next cell is cut off there.
fn steps_touched(block: &Block, position: IVec3) -> [IVec3; 2] {
    let bounds = block.quads_at(position).map(|quad| quad.bounds);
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
