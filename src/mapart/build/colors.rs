//! Chooses a build's pixels so that its stock goes where it does most good.
//!
//! Merely stopping when a block runs out would give the top of the picture all of it. So each scarce
//! colour gets a price, which is tuned until the whole picture wants about as much as there is.

use fearless_simd::Level;
use image::RgbaImage;

use crate::cancel;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::{BaseColor, MapImage};
use crate::mapart::dither::limits::{Budget, Limits, PLENTY};
use crate::mapart::dither::palette::Palette;
use crate::mapart::dither::stairs::Staircase;
use crate::mapart::dither::{Dither, Meter, Mixing, Target, dither, keep_shades, opaque};
use crate::picture::Evenness;
use crate::version::GameVersion;

const PRICING_ROUNDS: usize = 30;
const MAX_PRICE: f32 = 1e9;

/// The picture to build.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    /// In full colour, to be dithered. The evenness may be empty.
    Image(&'a RgbaImage, &'a [Evenness]),
    /// In map colours already, which are kept wherever they can be built.
    Map(&'a MapImage),
}

impl Subject<'_> {
    pub fn size(self) -> (u32, u32) {
        match self {
            Self::Image(image, _) => image.dimensions(),
            Self::Map(image) => (image.width, image.height),
        }
    }

    pub(super) fn opaque_pixels(self, cx: &Context) -> Result<usize> {
        match self {
            Self::Image(image, _) => cancel::bands(image.as_chunks().0, cx)
                .map(|band| Ok(band?.iter().filter_map(opaque).count()))
                .sum(),
            Self::Map(image) => {
                let counts = count(image, cx)?;
                let known = BaseColor::all_in(GameVersion::newest());
                Ok(known.map(|base| counts[usize::from(base.0)] as usize).sum())
            }
        }
    }
}

enum Aim<'a> {
    Dithered(Target),
    Kept(&'a MapImage),
}

/// The picture within all limits. Where no block is left, a pixel is transparent.
pub(super) fn choose(
    subject: Subject<'_>,
    mixing: Mixing,
    mut palette: Palette,
    staircase: Staircase,
    budget: Budget,
    cx: &Context,
) -> Result<MapImage> {
    let rounds = if budget == [PLENTY; 64] { 0 } else { PRICING_ROUNDS };
    let mut meter = Meter::new(subject.size(), rounds + mixing.method().passes(), cx);
    let limits =
        |palette: &Palette, budget| Limits::new(staircase, palette, subject.size().0, budget);
    let aim = match subject {
        Subject::Image(image, evenness) => {
            let limits = limits(&palette, budget);
            Aim::Dithered(Target::new(
                image.clone(),
                evenness,
                mixing,
                &palette,
                Some(&limits),
                cx,
            )?)
        }
        Subject::Map(image) => Aim::Kept(image),
    };
    let mut attempt = |palette: &Palette, mixing, budget| {
        let limits = limits(palette, budget);
        match &aim {
            Aim::Dithered(target) => {
                dither(Level::new(), target, mixing, palette, Some(&limits), &mut meter)
            }
            Aim::Kept(image) => keep_shades(image, palette, Some(limits), &mut meter),
        }
    };
    let quick = match mixing.dither {
        Dither::Best => Mixing { dither: Dither::Diffusion, ..mixing },
        _ => mixing,
    };
    let mut market = [Price::FREE; 64];
    for _ in 0..rounds {
        let demand = count(&attempt(&palette, quick, [PLENTY; 64])?, cx)?;
        let settled = (0..64).filter(|&base| market[base].adjust(demand[base], budget[base]));
        if settled.count() == market.len() {
            break;
        }
        for entry in &mut palette.0 {
            entry.price = market[usize::from(BaseColor::of_pixel(entry.pixel).0)].value as i32;
        }
    }
    let picture = attempt(&palette, mixing, budget)?;
    meter.finish();
    Ok(picture)
}

/// How many pixels have each base colour.
pub(super) fn count(image: &MapImage, cx: &Context) -> Result<[u64; 64]> {
    let mut counts = [0; 64];
    for band in cancel::bands(&image.pixels, cx) {
        for &pixel in band? {
            counts[usize::from(BaseColor::of_pixel(pixel).0)] += 1;
        }
    }
    Ok(counts)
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
    fn adjust(&mut self, demand: u64, budget: u64) -> bool {
        let is_short = demand > budget;
        if !is_short && (self.value == 0.0 || demand >= budget - budget / 20) {
            return true;
        }
        self.step *= if is_short == (self.step > 0.0) { 1.7 } else { -0.4 };
        self.value = (self.value + self.step).clamp(0.0, MAX_PRICE);
        false
    }
}
