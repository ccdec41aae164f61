//! What a build still allows as its pixels are chosen: the room left in each column, and the blocks
//! left in stock.

use std::sync::Arc;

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
    /// For each pixel, where its block must be for the fills to its south to fit. Empty without fills.
    reserved: Arc<Vec<HeightRange>>,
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
        Self {
            staircase,
            classes,
            cells,
            columns,
            budget,
            pixels_done: 0,
            reserved: Arc::default(),
        }
    }

    /// These limits, with room and blocks set aside for `pins`: a map pixel for each pixel that is
    /// decided already, and 0 for any other.
    pub fn reserving(&self, pins: &[u8], cx: &Context) -> Result<Self> {
        let mut limits =
            Self { reserved: Arc::new(self.needed_by(pins, |_| {}, cx)?), ..self.clone() };
        for band in cancel::bands(pins, cx) {
            band?.iter().for_each(|&pin| limits.take(BaseColor::of_pixel(pin)));
        }
        Ok(limits)
    }

    /// The entries that can cover an area, and not just the row south of a transparent pixel.
    pub fn usable(&self, palette: &Palette) -> Palette {
        let north = Some(self.staircase.north);
        let fits = |class| {
            self.staircase.may_follow(north, class)
                && !self
                    .staircase
                    .southward(north, self.staircase.anywhere(), Some(class))
                    .is_empty()
        };
        Palette(palette.0.iter().copied().filter(|entry| fits(entry.class)).collect())
    }

    pub fn budget(&self) -> Budget {
        self.budget
    }

    pub fn cell(&self, pixel: u8) -> Cell {
        self.cells[usize::from(pixel)]
    }

    /// What may come next in column `x`.
    pub fn allowed(&self, x: usize) -> Classes {
        let reserved = self.reserved.get(self.row() * self.columns.len() + x);
        let sparing = reserved.map(|&needed| self.allowed_within(x, needed));
        sparing
            .filter(|allowed| allowed.meets(Classes::ALL))
            .unwrap_or_else(|| self.allowed_within(x, self.staircase.anywhere()))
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

    /// For each pixel, where its block must be for the `pins` to its south to fit, if the pixels
    /// between take whichever shade helps. `on_overrun` hears of each pin that cannot fit.
    pub fn needed_by(
        &self,
        pins: &[u8],
        mut on_overrun: impl FnMut(usize),
        cx: &Context,
    ) -> Result<Vec<HeightRange>> {
        let (width, staircase) = (self.columns.len(), self.staircase);
        let north = Some(staircase.north);
        let mut needed = cancel::filled(staircase.anywhere(), pins.len(), cx)?;
        for (y, row) in pins.chunks(width).enumerate().rev() {
            cx.check_cancelled()?;
            for (at, &pin) in (y * width..).zip(row) {
                let via = |class| staircase.northward(north, needed[at], Some(class));
                let before = match self.cell(pin) {
                    Some(class) => {
                        let above = at.checked_sub(width).map_or(north, |at| self.cell(pins[at]));
                        via(class).and(staircase.room(above))
                    }
                    None => {
                        let ways =
                            self.classes.iter().map(|&class| via(class).and(staircase.anywhere()));
                        ways.filter(|way| !way.is_empty())
                            .reduce(HeightRange::or)
                            .unwrap_or(staircase.anywhere())
                    }
                };
                if before.is_empty() {
                    on_overrun(at);
                } else if y > 0 {
                    needed[at - width] = before;
                }
            }
        }
        Ok(needed)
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
