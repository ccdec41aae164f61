//! What a build still allows as its pixels are chosen: the room left in each column, and the blocks
//! left in stock.

use super::palette::{Class, Classes, Palette};
use super::stairs::{Cell, HeightRange, Staircase, Stairs};
use crate::cancel;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::{BaseColor, MapImage, Shade};

/// For each base colour, how many blocks there are.
pub(in crate::mapart) type Budget = [u64; 64];
pub(in crate::mapart) const PLENTY: u64 = u64::MAX / 2;

#[derive(Clone)]
pub(in crate::mapart) struct Limits {
    staircase: Staircase,
    classes: Vec<Class>,
    cells: [Cell; 256],
    /// The last cell of each column, and where it can be.
    columns: Vec<(Cell, HeightRange)>,
    budget: Budget,
    pixels_done: usize,
}

impl Limits {
    pub fn new(staircase: Staircase, palette: &Palette, width: u32, budget: Budget) -> Self {
        let mut cells = [None; 256];
        for entry in &palette.0 {
            cells[usize::from(entry.pixel)] = Some(entry.class);
        }
        let mut classes: Vec<_> = palette.0.iter().map(|entry| entry.class).collect();
        classes.dedup();
        let north = Some(staircase.north);
        let columns = vec![(north, staircase.room(north)); width as usize];
        Self { staircase, classes, cells, columns, budget, pixels_done: 0 }
    }

    pub fn cell(&self, pixel: u8) -> Cell {
        self.cells[usize::from(pixel)]
    }

    /// What may come next in column `x`.
    pub fn allowed(&self, x: usize) -> Classes {
        self.allowed_within(x, self.staircase.anywhere())
    }

    /// What may come next in column `x`, when the rows to the south need it within `needed`.
    pub fn allowed_within(&self, x: usize, needed: HeightRange) -> Classes {
        let (north, span) = self.columns[x];
        let fits = |&class: &Class| {
            self.staircase.may_follow(north, class)
                && !self.staircase.southward(north, span, Some(class)).and(needed).is_empty()
        };
        self.classes.iter().copied().filter(fits).collect()
    }

    /// How many more steps like `class` column `x` has room for, and how many it would have after one
    /// step the other way. `None` where such a step would win nothing.
    pub fn run(&self, x: usize, class: Class) -> Option<(i16, i16)> {
        let Staircase { stairs, top, .. } = self.staircase;
        let (_, span) = self.columns[x];
        match class.shade {
            _ if stairs != Stairs::Valley || class.is_water() => None,
            Shade::Bright => Some((top - span.low, top)),
            Shade::Dark => Some((span.high, top)),
            Shade::Normal | Shade::Darkest => None,
        }
    }

    /// The row that is being chosen.
    pub fn row(&self) -> usize {
        self.pixels_done / self.columns.len()
    }

    /// Moves column `x` on by one row.
    pub fn advance(&mut self, x: usize, pixel: u8) {
        self.pixels_done += 1;
        let (north, span) = self.columns[x];
        let cell = self.cell(pixel);
        self.columns[x] = (cell, self.staircase.southward(north, span, cell));
    }

    pub fn has(&self, base: BaseColor) -> bool {
        self.budget[usize::from(base.0)] > 0
    }

    pub fn take(&mut self, base: BaseColor) {
        self.budget[usize::from(base.0)] -= 1;
    }

    pub fn put_back(&mut self, base: BaseColor) {
        self.budget[usize::from(base.0)] += 1;
    }

    /// For each pixel, where its block must be for the rest of its column to fit.
    pub fn needed_by_the_south(&self, image: &MapImage, cx: &Context) -> Result<Vec<HeightRange>> {
        let width = image.width as usize;
        let mut needed = cancel::filled(self.staircase.anywhere(), image.pixels.len(), cx)?;
        for y in (1..image.height as usize).rev() {
            cx.check_cancelled()?;
            for at in y * width..(y + 1) * width {
                let [north, cell] = [at - width, at].map(|at| self.cell(image.pixels[at]));
                needed[at - width] = self.staircase.northward(north, needed[at], cell);
            }
        }
        Ok(needed)
    }
}
