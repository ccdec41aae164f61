//! Chooses pixels one by one, each column from north to south, within a build's limits if it has any.

use fearless_simd::Simd;

use super::limits::Limits;
use super::nearest::{Found, Memo, Search};
use super::noise;
use super::palette::{Candidate, Classes, Palette};
use super::space::{Point, Space};
use crate::map_color::{BaseColor, Shade};

/// How many rows a colour is trusted to go on for.
const FORESIGHT: i64 = 6;

/// Prices vary from pixel to pixel, in this many halvings. So a scarce colour thins out over an area,
/// where one price would make it vanish from whole patches.
const MARKUPS: usize = 8;

pub(super) struct Picker {
    memo: Option<Memo>,
    /// One, or one for each mark-up where colours have prices.
    searches: Vec<Search>,
    priced: [bool; 256],
    limits: Option<Limits>,
}

impl Picker {
    pub fn new(palette: &Palette, space: Space, limits: Option<Limits>) -> Self {
        let mut priced = [false; 256];
        palette.0.iter().for_each(|entry| priced[usize::from(entry.pixel)] = entry.price > 0);
        let markups = if priced.contains(&true) { MARKUPS } else { 1 };
        let is_left = |entry: &&Candidate| {
            limits.as_ref().is_none_or(|limits| limits.has(BaseColor::of_pixel(entry.pixel)))
        };
        let palette = Palette(palette.0.iter().filter(is_left).copied().collect());
        let search = |markup| Search::new(&palette.repriced(|price| price >> markup), space);
        Self { memo: None, searches: (0..markups).map(search).collect(), priced, limits }
    }

    /// For dithering, which passes its errors on and so can do with a nearly nearest colour.
    pub fn approximate(palette: &Palette, limits: Option<Limits>) -> Self {
        let memo = limits.is_none().then(|| Memo::new(palette));
        Self { memo, ..Self::new(palette, Space::Root, limits) }
    }

    /// The nearest pixel that column `x` allows, in `shade` if there is one.
    #[inline(always)]
    pub fn pick<S: Simd>(&mut self, simd: S, x: usize, point: Point, shade: Option<Shade>) -> u8 {
        let allowed = self.limits.as_ref().map_or(Classes::ALL, |limits| limits.allowed(x));
        let search = self.search(x);
        let preferred = shade.map_or(allowed, |shade| allowed.with_shade(shade));
        let mut found = search.nearest(simd, point, preferred);
        if found == Found::NOTHING {
            found = search.nearest(simd, point, allowed);
        }
        self.place(x, found.pixel())
    }

    /// The nearest pixel, or one that pays for itself by making room for more of the nearest.
    ///
    /// White under a low ceiling would climb to the top and stay light grey for ever. One dark step
    /// down buys a whole new run of bright ones.
    #[inline(always)]
    pub fn pick_ahead<S: Simd>(&mut self, simd: S, x: usize, rows_left: usize, point: Point) -> u8 {
        if let Some(memo) = &mut self.memo {
            return memo.nearest(simd, &self.searches[0], point);
        }
        let search = self.search(x);
        let wanted = search.nearest(simd, point, Classes::ALL);
        let Some(limits) = &self.limits else { return wanted.pixel() };
        let allowed = limits.allowed(x);
        let class = limits.cell(wanted.pixel());
        let mut found = wanted;
        if !class.is_some_and(|class| allowed.meets(Classes::of(class))) {
            found = search.nearest(simd, point, allowed);
        }
        if let Some((room, fresh)) = class.and_then(|class| limits.run(x, class))
            && is_time_to_turn(x, rows_left, room, fresh)
        {
            let bright = Shade::of_pixel(wanted.pixel()) == Shade::Bright;
            let back = if bright { Shade::Dark } else { Shade::Bright };
            let level = search.nearest(simd, point, allowed.with_shade(Shade::Normal));
            let turn = search.nearest(simd, point, allowed.with_shade(back));
            let steps = i64::from(fresh).min(rows_left as i64).min(FORESIGHT);
            let gain = (level.cost() - wanted.cost()) * steps;
            if turn != Found::NOTHING && gain > turn.cost() - level.cost() {
                found = turn;
            }
        }
        self.place(x, found.pixel())
    }

    /// Takes this very pixel, unless it is scarce or column `x` has no room for it.
    #[inline(always)]
    pub fn try_place(&mut self, x: usize, pixel: u8) -> bool {
        let Some(limits) = &self.limits else { return true };
        let is_free = limits.has(BaseColor::of_pixel(pixel)) && !self.priced[usize::from(pixel)];
        let fits =
            limits.cell(pixel).is_some_and(|class| limits.allowed(x).meets(Classes::of(class)));
        if is_free && fits {
            self.place(x, pixel);
        }
        is_free && fits
    }

    /// A pixel whose block is set aside already. Where its shade cannot be, as south of a transparent
    /// pixel, the block stays and the shade gives way. `point` is its colour.
    #[inline(always)]
    pub fn pin<S: Simd>(&mut self, simd: S, x: usize, pixel: u8, point: Point) -> u8 {
        let Some(limits) = &mut self.limits else { return pixel };
        let (base, allowed) = (BaseColor::of_pixel(pixel), limits.allowed(x));
        let is_allowed =
            |&pixel: &u8| limits.cell(pixel).is_some_and(|class| allowed.meets(Classes::of(class)));
        let others = [Shade::Normal, Shade::Bright, Shade::Dark].map(|shade| base.shaded(shade));
        let Some(pixel) = [pixel].into_iter().chain(others).find(is_allowed) else {
            return self.pick(simd, x, point, None);
        };
        limits.advance(x, pixel);
        pixel
    }

    /// Records a transparent pixel.
    pub fn skip(&mut self, x: usize) -> u8 {
        self.place(x, 0)
    }

    fn search(&self, x: usize) -> &Search {
        match &self.limits {
            Some(limits) if self.searches.len() > 1 => {
                &self.searches[usize::from(noise::BLUE.at(x, limits.row())) * MARKUPS / 256]
            }
            _ => &self.searches[0],
        }
    }

    fn place(&mut self, x: usize, pixel: u8) -> u8 {
        if let Some(limits) = &mut self.limits {
            let base = BaseColor::of_pixel(pixel);
            limits.advance(x, pixel);
            limits.take(base);
            if !limits.has(base) {
                self.searches.iter_mut().for_each(|search| search.remove(base));
            }
        }
        pixel
    }
}

/// If every column turned only when it had to, they would turn together and draw a stripe. So each
/// turns at some random row in the second half of its run.
fn is_time_to_turn(x: usize, rows_left: usize, room: i16, fresh: i16) -> bool {
    rows_left > room as usize
        && 2 * room < fresh
        && noise::scramble(x as u32, rows_left as u32).is_multiple_of(room as u32 + 1)
}
