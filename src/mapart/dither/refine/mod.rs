//! Direct binary search: each pixel in turn becomes whichever colour brings the blurred picture
//! nearest to the blurred original, as the eye judges differences at that place.
//!
//! Each change also pays for how far the pixel itself strays, or the search would make grey from
//! red and green confetti.

mod choice;
mod error;
mod planes;

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use self::choice::{Choice, Colors};
use self::error::{BlurredError, Surroundings};
use self::planes::{RIM, Row};
use super::limits::Limits;
use super::palette::{Candidate, Classes, Palette};
use super::stairs::HeightRange;
use super::{Meter, Target, opaque, space};
use crate::cancel;
use crate::error::Result;
use crate::map_color::{BaseColor, MapImage};

/// What a pixel's own squared difference costs, where the blurred picture's costs 1, at full strength.
const GRAIN_COST: f32 = 0.08;
const MAX_SWEEPS: usize = 8;

/// One pass measures the draft's error.
pub(super) const PASSES: usize = 1 + MAX_SWEEPS;

/// One thread's piece of work. Bands that are not neighbours have no bearing on each other.
const BAND_ROWS: usize = 16;

/// Between two looks at the meter. It is an even number of bands, whatever the number of threads.
fn rows_at_once(width: usize) -> usize {
    const PIXELS: usize = 1 << 19;
    (PIXELS / width).max(1).next_multiple_of(2 * BAND_ROWS)
}

/// Improves `draft`, which must keep to `limits`, and keeps to them too.
pub(super) fn refine(
    level: Level,
    target: &Target,
    strength: f32,
    mut draft: MapImage,
    palette: &Palette,
    limits: Option<&Limits>,
    meter: &mut Meter,
) -> Result<MapImage> {
    let BlurredError { metrics, mut pulls } =
        BlurredError::new(level, &target.image, &draft, meter)?;
    let mut scarce = [false; 64];
    for entry in &palette.0 {
        scarce[usize::from(BaseColor::of_pixel(entry.pixel).0)] = entry.price > 0;
    }
    let search = Search {
        level,
        target,
        width: draft.width as usize,
        colors: Colors::new(palette),
        scarce,
        metrics,
        grain_cost: GRAIN_COST / (strength * strength * strength),
    };
    for _ in 0..MAX_SWEEPS {
        let changes = match limits {
            Some(limits) => search.sweep_within(limits.clone(), &mut draft, &mut pulls, meter),
            None => search.sweep(&mut draft, &mut pulls, meter),
        }?;
        if changes <= draft.pixels.len() / 1000 {
            break;
        }
    }
    Ok(draft)
}

/// What stays the same from sweep to sweep. Each visits every pixel once, and returns how many changed.
struct Search<'a> {
    level: Level,
    target: &'a Target,
    width: usize,
    colors: Colors,
    /// Scarce colours stay where their prices put them, or the first rows would grab them all.
    scarce: [bool; 64],
    metrics: Vec<Row<6>>,
    grain_cost: f32,
}

/// Some whole rows of the draft.
struct Band<'a> {
    top: usize,
    pixels: &'a mut [u8],
    /// From the rim above its first row.
    pulls: &'a mut [Row<3>],
    /// With what the south needs of each pixel in the picture.
    limits: Option<(&'a mut Limits, &'a [HeightRange])>,
}

impl Search<'_> {
    /// Every other band at once, and then those between them.
    fn sweep(
        &self,
        draft: &mut MapImage,
        pulls: &mut [Row<3>],
        meter: &mut Meter,
    ) -> Result<usize> {
        let (width, cx) = (self.width, meter.cx);
        let mut changes = 0;
        let parts = draft.pixels.chunks_mut(rows_at_once(width) * width);
        for (top, pixels) in (0..).step_by(rows_at_once(width)).zip(parts) {
            meter.visit(pixels.len())?;
            for skipped in [0, BAND_ROWS] {
                let Some(pixels) = pixels.get_mut(skipped * width..) else { break };
                let pairs = pixels.par_chunks_mut(2 * BAND_ROWS * width);
                let pairs = pairs.zip(pulls[top + skipped..].par_chunks_mut(2 * BAND_ROWS));
                let improve = |(pair, (pixels, pulls)): (usize, (&mut [u8], &mut [Row<3>]))| {
                    let len = pixels.len().min(BAND_ROWS * width);
                    let top = top + skipped + pair * 2 * BAND_ROWS;
                    cx.check_cancelled()?;
                    Ok(self.improve(Band { top, pixels: &mut pixels[..len], pulls, limits: None }))
                };
                changes += pairs.enumerate().map(improve).sum::<Result<usize>>()?;
            }
        }
        Ok(changes)
    }

    /// From north to south, as a build's columns must be followed.
    fn sweep_within(
        &self,
        mut limits: Limits,
        draft: &mut MapImage,
        pulls: &mut [Row<3>],
        meter: &mut Meter,
    ) -> Result<usize> {
        let needed = limits.needed_by_the_south(draft, meter.cx)?;
        for band in cancel::bands(&draft.pixels, meter.cx) {
            band?.iter().for_each(|&pixel| limits.take(BaseColor::of_pixel(pixel)));
        }
        let mut changes = 0;
        for (top, pixels) in draft.pixels.chunks_mut(self.width).enumerate() {
            meter.visit(self.width)?;
            let limits = Some((&mut limits, &needed[..]));
            changes += self.improve(Band { top, pixels, pulls: &mut pulls[top..], limits });
        }
        Ok(changes)
    }

    fn improve(&self, band: Band<'_>) -> usize {
        dispatch!(self.level, simd => self.improve_with(simd, band))
    }

    #[inline(always)]
    fn improve_with<S: Simd>(&self, simd: S, band: Band<'_>) -> usize {
        let Self { target, width, colors, grain_cost, .. } = self;
        let Band { top, pixels, pulls, mut limits } = band;
        let mut around = Surroundings::blank(*width);
        let mut looks = Vec::new();
        let mut changes = 0;
        for (row, pixels) in pixels.chunks_mut(*width).enumerate() {
            let first = (top + row) * width;
            let originals = &target.image.as_chunks().0[first..][..*width];
            let (metrics, pulls) = (&self.metrics[top + row..], &mut pulls[row..=row + 2 * RIM]);
            around.gather(metrics, pulls);
            space::looks_of(simd, originals, &mut looks);
            for (x, (pixel, rgba)) in pixels.iter_mut().zip(originals).enumerate() {
                let old = *pixel;
                if opaque(rgba).is_some() && old != 0 && target.pin(first + x).is_none() {
                    let (curvature, slope) = around.curvature_and_slope(x);
                    let (original, grain_cost) = (looks[x], *grain_cost);
                    let choice = Choice { current: old, curvature, slope, original, grain_cost };
                    let limits =
                        limits.as_ref().map(|(limits, needed)| (&**limits, needed[first + x]));
                    *pixel = self.choose(simd, &choice, x, limits);
                }
                if *pixel != old {
                    let light = colors.light_of(*pixel) - colors.light_of(old);
                    around.add_light(simd, x, light, metrics, pulls);
                    changes += 1;
                }
                if let Some((limits, _)) = &mut limits {
                    limits.put_back(BaseColor::of_pixel(old));
                    limits.take(BaseColor::of_pixel(*pixel));
                    limits.advance(x, *pixel);
                }
            }
        }
        changes
    }

    #[inline(always)]
    fn choose<S: Simd>(
        &self,
        simd: S,
        choice: &Choice,
        x: usize,
        limits: Option<(&Limits, HeightRange)>,
    ) -> u8 {
        let allowed = limits.map_or(Classes::ALL, |(it, needed)| it.allowed_within(x, needed));
        let fits = |class| allowed.meets(Classes::of(class));
        let is_scarce = |base: BaseColor| self.scarce[usize::from(base.0)];
        let is_allowed = |entry: &Candidate| {
            let [new, old] = [entry.pixel, choice.current].map(BaseColor::of_pixel);
            let is_free = || !is_scarce(new) && limits.is_none_or(|(limits, _)| limits.has(new));
            fits(entry.class) && (new == old || is_free() && !is_scarce(old))
        };
        let may_stay =
            limits.is_none_or(|(limits, _)| limits.cell(choice.current).is_some_and(fits));
        choice.cheapest(simd, &self.colors, may_stay, is_allowed)
    }
}
