//! Letters are hard to read in whole pixels of ink. So the cells of small, thin marks take one of a few
//! tones, stronger than their share of ink.

use glam::IVec2;

use super::cells::Cells;
use super::sheet::{Color, Sheet};
use super::strokes::Paint;

/// In cells. Taller letters read well without tones, and longer strokes are rules.
const MAX_HEIGHT: i32 = 22;

/// How much of its box a letter or a word covers at least. An outline covers less.
const LEAST_DENSITY: f32 = 0.2;

/// The tone of a cell from each share of ink, where 1 is usual for the mark's own cells.
const TONES: [(f32, f32); 3] = [(0.8, 1.0), (0.58, 0.72), (0.36, 0.34)];

/// Cells of one paint that touch.
struct Mark {
    paint: Paint,
    cells: Vec<IVec2>,
    /// The others that touch it.
    rim: Vec<IVec2>,
}

pub(super) fn shade(cells: &mut Cells, sheet: &Sheet) {
    let mut seen = vec![false; cells.paints.len()];
    let mut tints = Vec::new();
    for cell in cells.around(IVec2::ZERO, cells.size) {
        if !seen[cells.index(cell)] && cells.at(cell).is_drawn() {
            let mark = Mark::around(cell, cells, &mut seen);
            if let Some((ink, ground)) = mark.colors_if_lettering(cells) {
                tints.extend(mark.tints(ink, ground, cells, sheet));
            }
        }
    }
    // A cell between two letters takes the stronger tone.
    tints.sort_by(|a, b| a.1.total_cmp(&b.1));
    tints.into_iter().for_each(|(cell, _, paint)| cells.set(cell, paint));
}

impl Mark {
    fn around(start: IVec2, cells: &Cells, seen: &mut [bool]) -> Self {
        let mut mark = Self { paint: cells.at(start), cells: vec![start], rim: Vec::new() };
        seen[cells.index(start)] = true;
        let mut done = 0;
        while let Some(&cell) = mark.cells.get(done) {
            done += 1;
            for next in cells.around(cell, IVec2::ONE) {
                let paint = cells.at(next);
                if !paint.shows(mark.paint) && !mark.paint.shows(paint) {
                    mark.rim.push(next);
                } else if !std::mem::replace(&mut seen[cells.index(next)], true) {
                    mark.cells.push(next);
                }
            }
        }
        mark
    }

    /// Its ink and its ground.
    fn colors_if_lettering(&self, cells: &Cells) -> Option<(Color, Color)> {
        let corner = |pick: fn(IVec2, IVec2) -> IVec2| self.cells.iter().copied().reduce(pick);
        let size = corner(IVec2::max)? - corner(IVec2::min)? + 1;
        let is_rule = size.min_element() <= 2 && size.max_element() > MAX_HEIGHT;
        let is_dense = self.cells.len() as f32 >= LEAST_DENSITY * size.as_vec2().element_product();
        // A stroke up to two cells wide has three others around each of its own.
        let is_thin = 2 * self.rim.len() >= 5 * self.cells.len();
        if size.min_element() > MAX_HEIGHT || is_rule || !is_dense || !is_thin {
            return None;
        }
        let Paint::Fill { color: ground, .. } = cells.at(*self.rim.first()?) else { return None };
        let on_ground = self.rim.iter().filter(|&&cell| cells.at(cell).color() == Some(ground));
        if on_ground.count() * 10 < self.rim.len() * 9 {
            return None;
        }
        let rank = |paint: &Paint| {
            let contrast =
                paint.color().map_or(0.0, |color| color.point().distance(ground.point()));
            (matches!(paint, Paint::Fill { .. }), contrast as u32)
        };
        let ink = self.cells.iter().map(|&cell| cells.at(cell)).max_by_key(rank)?.color()?;
        // The hole in a letter is a small mark too. Transparency has no tones.
        let is_drawn_on = cells.is_commoner(self.cells[0], ground, ink);
        (is_drawn_on && ink.0[3].min(ground.0[3]) == u8::MAX).then_some((ink, ground))
    }

    fn tints(
        mut self,
        ink: Color,
        ground: Color,
        cells: &Cells,
        sheet: &Sheet,
    ) -> Vec<(IVec2, f32, Paint)> {
        let share = |cell: &IVec2| sheet.coverage(*cell, ground, ink);
        let mut shares: Vec<f32> = self.cells.iter().map(share).collect();
        let usual = *shares.select_nth_unstable_by(self.cells.len() * 2 / 3, f32::total_cmp).1;
        let tone = |cell: &IVec2| {
            let share = share(cell) / usual.clamp(0.05, 0.7);
            TONES.iter().find(|&&(least, _)| share >= least).map_or(0.0, |&(_, tone)| tone)
        };
        self.rim.sort_unstable_by_key(|cell| cell.to_array());
        self.rim.dedup();
        // The mark stays whole and dark, and its rim lighter than it.
        let own = self.cells.iter().map(|cell| (*cell, tone(cell).max(TONES[1].1)));
        let rim = self.rim.iter().filter(|&&cell| cells.at(cell).color() == Some(ground));
        let rim =
            rim.map(|cell| (*cell, tone(cell).min(TONES[2].1))).filter(|&(_, tone)| tone > 0.0);
        own.chain(rim)
            .map(|(cell, strength)| (cell, strength, Paint::Tint { ink, ground, strength }))
            .collect()
    }
}
