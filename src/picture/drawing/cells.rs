//! The result as it is being decided.

use glam::{IVec2, Vec4};

use super::sheet::Color;
use super::strokes::Paint;

/// How many cells around one tell its ground from what is drawn on it.
const SURROUNDINGS: IVec2 = IVec2::splat(4);

pub(super) struct Cells {
    pub size: IVec2,
    /// Row by row.
    pub paints: Vec<Paint>,
}

impl Cells {
    pub fn index(&self, cell: IVec2) -> usize {
        cell.y as usize * self.size.x as usize + cell.x as usize
    }

    pub fn holds(&self, cell: IVec2) -> bool {
        cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all()
    }

    /// The paint of a cell, or of the nearest.
    pub fn at(&self, cell: IVec2) -> Paint {
        self.paints[self.index(cell.clamp(IVec2::ZERO, self.size - 1))]
    }

    pub fn set(&mut self, cell: IVec2, paint: Paint) {
        let at = self.index(cell);
        self.paints[at] = paint;
    }

    pub fn around(&self, cell: IVec2, reach: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let (first, last) = ((cell - reach).max(IVec2::ZERO), (cell + reach).min(self.size - 1));
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    }

    /// Whether most cells near this one are fills and lines.
    pub fn is_amid_drawing(&self, cell: IVec2) -> bool {
        let vote = |cell| {
            if matches!(self.at(cell), Paint::Unknown | Paint::Gradient(_)) { -2 } else { 1 }
        };
        self.around(cell, IVec2::splat(3)).map(vote).sum::<i32>() > 0
    }

    /// Whether more cells near this one look like `ground` than like `drawn`.
    pub fn is_commoner(&self, cell: IVec2, ground: Color, drawn: Color) -> bool {
        let [ground, drawn] = [ground.point(), drawn.point()];
        let near = ground.distance(drawn) / 2.0;
        let vote = |point: Vec4| {
            i32::from(point.distance(ground) < near) - i32::from(point.distance(drawn) < near)
        };
        let colors = self.around(cell, SURROUNDINGS).filter_map(|cell| self.at(cell).color());
        colors.map(|color| vote(color.point())).sum::<i32>() > 0
    }
}
