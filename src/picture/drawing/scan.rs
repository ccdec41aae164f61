//! Decides each cell as a font rasteriser does: it takes the paint at its middle, and a line that slips
//! between two middles goes to the nearer of them ("dropout control"). Every line then stays whole,
//! and no thicker than it must be.

use glam::{IVec2, UVec2};
use rayon::prelude::*;

use super::cells::Cells;
use super::strokes::{Paint, Strokes};
use crate::context::Context;
use crate::error::Result;

/// The eight neighbours, in order around a cell.
const RING: [IVec2; 8] = [
    IVec2::X,
    IVec2::ONE,
    IVec2::Y,
    IVec2::new(-1, 1),
    IVec2::NEG_X,
    IVec2::NEG_ONE,
    IVec2::NEG_Y,
    IVec2::new(1, -1),
];

/// A line between the middles of two cells.
#[derive(Clone, Copy)]
struct Dropout {
    nearer: IVec2,
    further: IVec2,
    paint: Paint,
}

pub(super) fn cells(strokes: &Strokes, size: UVec2, cx: &Context) -> Result<Cells> {
    let mut paints = vec![Paint::Unknown; size.x as usize * size.y as usize];
    paints.par_chunks_mut(size.x as usize).enumerate().try_for_each(|(y, row)| {
        for (x, paint) in (0..).zip(row) {
            *paint = strokes.paint_at(strokes.sheet.middle_of(IVec2::new(x, y as i32)));
        }
        cx.check_cancelled()
    })?;
    let mut cells = Cells { size: size.as_ivec2(), paints };

    let in_row = |y| {
        cx.check_cancelled()?;
        let mut found = Vec::new();
        for (x, axis) in (0..cells.size.x).flat_map(|x| IVec2::AXES.map(|axis| (x, axis))) {
            find_dropouts(&cells, strokes, IVec2::new(x, y), axis, &mut found);
        }
        Ok(found)
    };
    let rows: Vec<_> = (0..cells.size.y).into_par_iter().map(in_row).collect::<Result<_>>()?;
    restore(&mut cells, &rows.concat(), strokes);
    if strokes.noise.is_lossy() {
        drop_echoes(&mut cells);
    }
    Ok(cells)
}

/// A JPEG's ringing may pass for faint lines beside a strong one.
fn drop_echoes(cells: &mut Cells) {
    const ECHO_SHARE: f32 = 0.33;
    let ground_if_echo = |cell: IVec2| {
        let Paint::Line(line) = cells.at(cell) else { return None };
        let strength = |paint: Paint| paint.point().distance(line.ground.point());
        let around = || cells.around(cell, IVec2::splat(2)).map(|cell| cells.at(cell));
        let is_source = |paint: Paint| {
            paint.is_drawn()
                && !paint.color().is_some_and(|color| line.sides.contains(&color))
                && ECHO_SHARE * strength(paint) > strength(Paint::Line(line))
        };
        let ground = around().find(|paint| paint.color() == Some(line.ground))?;
        around().any(is_source).then_some((cell, ground))
    };
    let echoes: Vec<_> = cells.around(IVec2::ZERO, cells.size).filter_map(ground_if_echo).collect();
    echoes.into_iter().for_each(|(cell, ground)| cells.set(cell, ground));
}

/// Looks from a cell's middle to the next one's. The outer cells look to the border too.
fn find_dropouts(
    cells: &Cells,
    strokes: &Strokes,
    cell: IVec2,
    axis: IVec2,
    found: &mut Vec<Dropout>,
) {
    let ends = [cells.at(cell), cells.at(cell + axis)];
    if ends.contains(&Paint::Unknown) {
        return;
    }
    let stride = strokes.sheet.cell * axis.as_dvec2();
    let steps = stride.max_element().ceil() as i32;
    let middle = strokes.sheet.middle_of(cell);
    let has_next = cells.holds(cell + axis);
    let first = if cells.holds(cell - axis) { 1 } else { -steps / 2 };
    let last = if has_next { steps - 1 } else { steps / 2 };

    let mut run: Option<(i32, Paint)> = None;
    for step in first..=last + 1 {
        let paint = (step <= last)
            .then(|| strokes.paint_at(middle + stride * f64::from(step) / f64::from(steps)))
            .filter(|&paint| paint.is_drawn() && !ends.iter().any(|end| end.shows(paint)));
        match (run, paint) {
            (None, Some(paint)) => run = Some((step, paint)),
            (Some((start, known)), Some(paint))
                if contrast(paint, ends) > contrast(known, ends) =>
            {
                run = Some((start, paint));
            }
            (Some((start, paint)), None) => {
                let other = if has_next && start > 0 { cell + axis } else { cell };
                let (nearer, further) =
                    if start + step - 1 <= steps { (cell, other) } else { (other, cell) };
                found.push(Dropout { nearer, further, paint });
                run = None;
            }
            _ => {}
        }
    }
}

/// How far a paint is from the nearer of two.
fn contrast(paint: Paint, others: [Paint; 2]) -> f32 {
    others.map(|other| other.point().distance(paint.point())).into_iter().fold(f32::MAX, f32::min)
}

fn restore(cells: &mut Cells, dropouts: &[Dropout], strokes: &Strokes) {
    let place = |&Dropout { nearer, further, paint }: &Dropout| {
        // The gap between two letters is a thin line too, but must not cut into them.
        let is_ground = |&cell: &IVec2| {
            let colors = cells.at(cell).color().zip(paint.color());
            colors.is_some_and(|(own, drawn)| cells.is_commoner(cell, own, drawn))
        };
        [nearer, further].into_iter().find(is_ground).map(|cell| (cell, cells.at(cell), paint))
    };
    let mut drawn: Vec<_> = dropouts.iter().filter_map(place).collect();
    // Of several for one cell, the strongest stays.
    drawn.sort_by_cached_key(|&(cell, ground, paint)| {
        (cell.to_array(), -contrast(paint, [ground; 2]) as i32)
    });
    drawn.dedup_by_key(|&mut (cell, ..)| cell);
    drawn.iter().for_each(|&(cell, _, paint)| cells.set(cell, paint));

    // Hatching that is finer than the cells would turn solid. It is averaged instead.
    let solid = |&(cell, _, paint): &(IVec2, Paint, Paint)| {
        let block = || cells.around(cell, IVec2::splat(2));
        block().all(|cell| cells.at(cell).shows(paint)).then(block)
    };
    let hatched: Vec<_> = drawn.iter().filter_map(solid).flatten().collect();

    // The faintest go first, where a line can do without them.
    drawn.sort_by_cached_key(|&(cell, ground, paint)| {
        (1000.0 * coverage(strokes, cell, ground, paint)) as u32
    });
    for (cell, ground, paint) in drawn {
        if is_needless(cells, cell, paint) {
            cells.set(cell, ground);
        }
    }
    hatched.into_iter().for_each(|cell| cells.set(cell, Paint::Unknown));
}

fn coverage(strokes: &Strokes, cell: IVec2, ground: Paint, ink: Paint) -> f32 {
    let colors = ground.color().zip(ink.color());
    colors.map_or(0.0, |(ground, ink)| strokes.sheet.coverage(cell, ground, ink))
}

/// Whether a cell is a mere bump: its neighbours of the same paint hang together without it, and it is
/// neither the end of a line nor a square corner.
fn is_needless(cells: &Cells, cell: IVec2, paint: Paint) -> bool {
    let has = |offset: IVec2| cells.holds(cell + offset) && cells.at(cell + offset).shows(paint);
    let ring = RING.map(has);
    let on = |at: usize| ring[at % 8];
    // Yokoi's connectivity number.
    let groups = (0..8).step_by(2).filter(|&at| !on(at) && (on(at + 1) || on(at + 2))).count();
    let neighbours = ring.iter().filter(|&&on| on).count();
    let runs_on = |at: usize| (1..=3).all(|step| has(RING[at % 8] * step));
    let is_corner = (0..8).step_by(2).any(|at| runs_on(at) && runs_on(at + 2) && !on(at + 1));
    groups == 1 && neighbours > 1 && !is_corner
}
