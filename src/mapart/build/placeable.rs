//! Adds the supports with which every block can be placed against another.
//!
//! A builder works map by map, and in each map column by column from the west. So a stack is *held*
//! if it stands on the floor, touches the stack to its west, or touches a held stack to its north or
//! south. Supports only lengthen stacks downward, where no map sees them.
//!
//! Given the column to the west, the cheapest way to hold a whole column is a shortest path over its
//! rows. A shade fixes only the sign of a valley's step, so the path chooses the heights too, which
//! saves more than any choice of supports does.

use std::ops::Range;

use super::allocation::Allocation;
use super::layout::{Build, Stack};
use super::stacking;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::MAP_SIZE;
use crate::mapart::dither::limits::{Limits, PLENTY};
use crate::mapart::dither::stairs::{Cell, HeightRange, Staircase, Stairs};

/// The cost of one support, beside which raising a block by a layer costs 1.
const SUPPORT: i64 = 64;
/// What it is worth to offer the next column a block to lean on, which it may not need.
const OFFER: i64 = SUPPORT / 2;
/// How far above its lowest height a block is tried. More saves little, and time grows with the square.
const MOST_RAISED: i16 = 8;

/// Each part of `maps_in_part` maps, with the row to its north, can also be built alone. The build
/// grows no taller.
pub(super) fn connect(
    build: &mut Build,
    allocation: &Allocation,
    staircase: Staircase,
    maps_in_part: [u32; 2],
    cx: &Context,
) -> Result<()> {
    let [width, layers, length] = build.size(build.whole(), cx)?.map(|side| side as usize);
    let [part_width, part_length] = maps_in_part.map(|maps| maps.saturating_mul(MAP_SIZE) as usize);
    let limits = Limits::new(staircase, &allocation.palette(), 0, [PLENTY; 64]);
    let staircase = Staircase { top: layers as i16 - 1, ..staircase };
    let mut search = Search { staircase, part_length, ways: Vec::new() };
    for x in 0..width {
        cx.check_cancelled()?;
        cx.progress("Placing supports", x as u64, width as u64);
        let row = |(z, cell)| {
            let at = z * width + x;
            let firm = |at: usize| build.stacks[at].firm_layers();
            let west = (x % part_width > 0).then(|| firm(at - 1)).flatten();
            let east = (x + 1 < width).then(|| firm(at + 1)).flatten();
            Row { cell, stack: build.stacks[at], west, east }
        };
        let cells = stacking::column(&build.picture, x, &limits, staircase.north);
        let rows: Vec<Row> = cells.into_iter().enumerate().map(row).collect();
        let mut south: Option<Way> = None;
        for (z, way) in (0..length).rev().zip(search.cheapest(&rows)) {
            let at = z * width + x;
            build.stacks[at].top = way.top as u16;
            if let Some(firm) = way.firm {
                lengthen(&mut build.stacks[at], firm.low);
                if way.lengthens_west {
                    lengthen(&mut build.stacks[at - 1], firm.high);
                }
            }
            if let Some(Way { joins_north: true, firm: Some(firm), .. }) = south {
                lengthen(&mut build.stacks[at], firm.high);
            }
            south = Some(way);
        }
    }
    cx.progress("Placing supports", width as u64, width as u64);
    build.is_placeable = true;
    Ok(())
}

/// Adds supports until the stack reaches down to `layer`.
fn lengthen(stack: &mut Stack, layer: i16) {
    stack.supports += stack.bottom().saturating_sub(layer as u16);
}

/// One place in the column that is being solved.
struct Row {
    cell: Cell,
    /// As low as it can be.
    stack: Stack,
    west: Option<HeightRange>,
    east: Option<HeightRange>,
}

/// A way to build a column as far as some row, and how it has that row.
#[derive(Clone, Copy)]
struct Way {
    cost: i64,
    top: i16,
    firm: Option<HeightRange>,
    /// The stack to its west gets supports down to it.
    lengthens_west: bool,
    joins_north: bool,
    /// If not, it waits for a stack further south.
    is_held: bool,
    /// Where the row before is among all ways.
    before: usize,
}

struct Search {
    staircase: Staircase,
    part_length: usize,
    /// Row by row, the best for each height, held and not.
    ways: Vec<Way>,
}

impl Search {
    /// The cheapest way through a column, from its south end back. There always is one, as the lowest
    /// heights are among those tried, and the floor can hold anything.
    fn cheapest(&mut self, rows: &[Row]) -> impl Iterator<Item = Way> {
        self.ways.clear();
        self.ways.push(Way::START);
        let mut north = 0..1;
        for z in 0..rows.len() {
            for top in self.heights(&rows[z]) {
                let best = self.best_at(rows, z, top, north.clone());
                self.ways.extend(best.into_iter().flatten());
            }
            north = north.end..self.ways.len();
        }
        let last = self.ways[north].iter().copied().min_by_key(|way| way.cost);
        std::iter::successors(last, |way| Some(self.ways[way.before]))
    }

    /// The heights worth trying: the lowest few, and those about the west stack's.
    fn heights(&self, row: &Row) -> impl Iterator<Item = i16> + use<> {
        let lowest = row.stack.top as i16;
        let (low, highest) = match (row.cell, self.staircase.stairs) {
            // Nothing may stand under glass, so it lies on the floor.
            (None, _) => (0..=0, 0),
            (_, Stairs::Valley) => (lowest..=lowest + MOST_RAISED, self.staircase.top),
            _ => (lowest..=lowest, lowest),
        };
        let beside = row.west.map_or(0, |west| west.high + i16::from(row.stack.is_loose));
        let near_west = (beside - 1).max(low.end() + 1)..=beside + 1;
        low.chain(near_west).filter(move |&top| top <= highest)
    }

    /// The best ways that go on from those in `north` to row `z` at `top`: one that waits, and one that
    /// is held.
    fn best_at(&self, rows: &[Row], z: usize, top: i16, north: Range<usize>) -> [Option<Way>; 2] {
        let row = &rows[z];
        let is_last = z + 1 == rows.len();
        // The map to the south is built later, and the part to the south may be built alone.
        let ends_map = is_last || z > 0 && z.is_multiple_of(MAP_SIZE as usize);
        let starts_part = !is_last && z > 0 && z.is_multiple_of(self.part_length);
        let north_heights = match z {
            0 => self.staircase.anywhere(),
            _ => self.staircase.northward(
                rows[z - 1].cell,
                HeightRange { low: top, high: top },
                row.cell,
            ),
        };
        let choices = row.choices(top);
        let mut best: [Option<Way>; 2] = [None; 2];
        for (before, north) in north.clone().zip(&self.ways[north]) {
            if north.top < north_heights.low || north.top > north_heights.high {
                continue;
            }
            for own in &choices {
                let apart = Way { cost: north.cost + own.cost, before, ..*own };
                let ways = [north.is_held.then_some(apart), apart.joined_to(north)];
                for mut way in ways.into_iter().flatten().filter(|way| way.is_held || !ends_map) {
                    way.is_held &= !starts_part || own.is_held;
                    way.cost -= OFFER * i64::from(row.offers_hold(&way));
                    let slot = &mut best[usize::from(way.is_held)];
                    if slot.is_none_or(|best| way.rank() < best.rank()) {
                        *slot = Some(way);
                    }
                }
            }
        }
        best
    }
}

impl Row {
    /// The stack at `top` as it is, and held by the floor or from the west, whichever is cheaper.
    fn choices(&self, top: i16) -> [Way; 2] {
        let firm = Stack { top: top as u16, ..self.stack }.firm_layers();
        let bare = Way { cost: top.into(), top, firm, ..Way::START };
        let Some(own) = firm else { return [bare; 2] };
        let against = |west: HeightRange| match west.low - own.high {
            ..=0 => bare.down_to(west.high),
            gap => Way { cost: bare.cost + SUPPORT * i64::from(gap), lengthens_west: true, ..bare },
        };
        let on_floor = bare.down_to(0);
        let leaning = self.west.map(against).filter(|way| way.cost < on_floor.cost);
        [Way { is_held: false, ..bare }, leaning.unwrap_or(on_floor)]
    }

    /// Whether the stack to the east, if it stays as low as it can, would be held by this one.
    fn offers_hold(&self, way: &Way) -> bool {
        let Some((own, east)) = way.firm.zip(self.east) else { return false };
        east.low > 0 && !own.and(east).is_empty()
    }
}

impl Way {
    const START: Self = Self {
        cost: 0,
        top: 0,
        firm: None,
        lengthens_west: false,
        joins_north: false,
        is_held: true,
        before: 0,
    };

    /// With the supports that take it down to `layer`.
    fn down_to(mut self, layer: i16) -> Self {
        if let Some(firm) = self.firm.as_mut().filter(|firm| firm.low > layer) {
            self.cost += SUPPORT * i64::from(firm.low - layer);
            firm.low = layer;
        }
        self
    }

    /// With the supports, under whichever is higher, that make it touch the stack to its north.
    fn joined_to(self, north: &Self) -> Option<Self> {
        let (own, other) = self.firm.zip(north.firm)?;
        let way = self.down_to(other.high);
        let cost = way.cost + SUPPORT * i64::from((other.low - own.high).max(0));
        Some(Self { cost, joins_north: true, is_held: way.is_held || north.is_held, ..way })
    }

    /// At equal cost, a longer stack is the better one to build against.
    fn rank(self) -> (i64, i16) {
        (self.cost, self.firm.map_or(0, |firm| firm.low))
    }
}
