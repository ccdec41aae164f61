//! Chooses a build's pixels so that its stock goes where it does most good.
//!
//! Merely stopping when a block runs out would give the top of the picture all of it. So each scarce
//! colour gets a price, which is tuned until the whole picture wants about as much as there is.

use fearless_simd::Level;

use super::Subject;
use crate::map_color::{BaseColor, MapImage};
use crate::mapart::limits::{Limits, PLENTY, Supply};
use crate::mapart::palette::Palette;
use crate::mapart::picker::Picker;
use crate::mapart::space::Space;
use crate::mapart::stairs::Staircase;
use crate::mapart::{Dither, dither, matching};

const PRICING_ROUNDS: usize = 30;
const MAX_PRICE: f32 = 1e9;

/// The picture within all limits. Where no block is left, a pixel is transparent.
pub(super) fn choose(
    subject: Subject<'_>,
    method: Dither,
    mut palette: Palette,
    staircase: Staircase,
    supply: Supply,
) -> MapImage {
    let attempt = |palette: &Palette, method, supply| {
        let limits = Limits::new(staircase, palette, subject.size().0, supply);
        match subject {
            Subject::Image(image) => dither(Level::new(), image, method, palette, Some(&limits)),
            Subject::Map(image) => {
                let picker = Picker::new(palette, Space::Uniform, Some(limits));
                matching::keep_shades(Level::new(), image, picker)
            }
        }
    };
    let quick = if method == Dither::Best { Dither::Diffusion } else { method };
    let mut market = [Price::FREE; 64];
    let rounds = if supply == [PLENTY; 64] { 0 } else { PRICING_ROUNDS };
    for _ in 0..rounds {
        let demand = count(&attempt(&palette, quick, [PLENTY; 64]));
        let settled = (0..64).filter(|&base| market[base].adjust(demand[base], supply[base]));
        if settled.count() == market.len() {
            break;
        }
        for entry in &mut palette.0 {
            entry.price = market[usize::from(BaseColor::of_pixel(entry.pixel).0)].value as i32;
        }
    }
    attempt(&palette, method, supply)
}

fn count(image: &MapImage) -> [u64; 64] {
    let mut counts = [0; 64];
    for &pixel in &image.pixels {
        counts[usize::from(BaseColor::of_pixel(pixel).0)] += 1;
    }
    counts
}

/// A price that moves in growing steps until it overshoots, and then in shrinking ones.
#[derive(Clone, Copy)]
struct Price {
    value: f32,
    step: f32,
}

impl Price {
    const FREE: Self = Self { value: 0.0, step: 4000.0 };

    /// Returns whether the price was right already.
    fn adjust(&mut self, demand: u64, supply: u64) -> bool {
        let is_short = demand > supply;
        if !is_short && (self.value == 0.0 || demand >= supply - supply / 20) {
            return true;
        }
        self.step *= if is_short == (self.step > 0.0) { 1.7 } else { -0.4 };
        self.value = (self.value + self.step).clamp(0.0, MAX_PRICE);
        false
    }
}
