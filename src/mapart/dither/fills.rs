//! Gives each fill of a drawing one map colour: the nearest in hue that keeps it apart from its
//! neighbours, and that a build has the height and the stock to hold all over it.

use std::cmp::Reverse;

use glam::Vec3;
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::likeness::Look;
use super::limits::{Budget, Limits, PLENTY};
use super::opaque;
use super::palette::{Candidate, Palette};
use crate::cancel;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::{BaseColor, PIXEL_RGB, Shade};
use crate::picture::Evenness;

/// Fills are neighbours across a line of up to two pixels.
const REACH: usize = 3;

/// Neighbours should keep this share of their contrast, or this much of it, in DIN99d.
const KEPT_SHARE: f32 = 0.6;
const ENOUGH_CONTRAST: f32 = 30.0;
/// What it costs to lose all of that, beside [`Look::cost_of`].
const MERGING_COST: f32 = 400.0;
/// What it costs if they differ in quite another way, as when a rosy cheek is merely darker.
const TURNING_COST: f32 = 800.0;
/// Neighbours that differ by less may merge at a discount.
const PLAIN_DIFFERENCE: f32 = 3.0;

/// A plateau is made flat only with a colour this close, as the gradient beside it is true to colour.
const PLATEAU_ERROR: f32 = 8.0;

/// One fill gives up its shade in each of these rounds, and after them all that are in the way.
const PATIENT_ROUNDS: usize = 12;

/// Further colours are dithered. A picture with so many is no drawing.
const MAX_INKS: usize = 8192;

const NO_INK: u32 = u32::MAX;

/// All the pixels of one colour.
struct Ink {
    rgb: [u8; 3],
    look: Look,
    area: u64,
    plateau_area: u64,
    is_tint: bool,
    neighbours: Vec<u32>,
    /// A bit for each shade whose slope would not fit.
    too_steep: u8,
}

struct Fills<'a> {
    inks: Vec<Ink>,
    /// For each pixel.
    labels: Vec<u32>,
    candidates: Vec<(Candidate, Look)>,
    limits: Option<&'a Limits>,
}

/// The map pixel of each pixel in a fill, and 0 for any other. If `only_forced`, that is for the fills
/// alone which a dither would cover with specks, in trying for a slope that does not fit.
pub(super) fn choose(
    image: &RgbaImage,
    evenness: &[Evenness],
    palette: &Palette,
    limits: Option<&Limits>,
    only_forced: bool,
    cx: &Context,
) -> Result<Vec<u8>> {
    let candidates = palette.0.iter().map(|&entry| (entry, Look::of_pixel(entry.pixel))).collect();
    let mut fills = Fills { inks: Vec::new(), labels: Vec::new(), candidates, limits };
    fills.gather(image, evenness, cx)?;
    fills.find_neighbours(image.width() as usize, cx)?;
    let mut chosen = fills.assign(cx)?;
    for round in 0.. {
        if !fills.flatten(&chosen, round < PATIENT_ROUNDS, cx)? {
            break;
        }
        chosen = fills.assign(cx)?;
    }
    if only_forced {
        let level = fills.candidates.iter().filter(|(entry, _)| entry.class.shade == Shade::Normal);
        let lightnesses = level.map(|(_, look)| look.lightness());
        let mixable = lightnesses.clone().fold(f32::MAX, f32::min)..lightnesses.fold(0.0, f32::max);
        for (ink, pixel) in fills.inks.iter().zip(&mut chosen) {
            if ink.too_steep == 0 || mixable.contains(&ink.look.lightness()) {
                *pixel = 0;
            }
        }
    }
    fills.painted(&chosen, cx)
}

impl Fills<'_> {
    fn gather(&mut self, image: &RgbaImage, evenness: &[Evenness], cx: &Context) -> Result<()> {
        let mut known = FxHashMap::default();
        let mut evenness = evenness.iter();
        self.labels = cancel::map(image.as_chunks().0, cx, |rgba| {
            let even = evenness.next().filter(|&&even| even != Evenness::Varied);
            let Some((rgb, &even)) = opaque(rgba).zip(even) else { return NO_INK };
            if self.inks.len() == MAX_INKS && !known.contains_key(&rgb) {
                return NO_INK;
            }
            let label = *known.entry(rgb).or_insert_with(|| {
                let look = Look::of(rgb);
                self.inks.push(Ink {
                    rgb,
                    look,
                    area: 0,
                    plateau_area: 0,
                    is_tint: true,
                    neighbours: Vec::new(),
                    too_steep: 0,
                });
                self.inks.len() - 1
            });
            self.inks[label].area += 1;
            self.inks[label].plateau_area += u64::from(even == Evenness::Plateau);
            self.inks[label].is_tint &= even == Evenness::Tint;
            label as u32
        })?;
        Ok(())
    }

    /// Each ink keeps those with which it has the longest borders.
    fn find_neighbours(&mut self, width: usize, cx: &Context) -> Result<()> {
        const MOST: usize = 16;
        let mut borders = FxHashMap::<[u32; 2], u32>::default();
        for (y, row) in self.labels.chunks(width).enumerate() {
            cx.check_cancelled()?;
            for (x, &own) in row.iter().enumerate().filter(|&(_, &own)| own != NO_INK) {
                let east = row[x + 1..].iter().take(REACH);
                let south = self.labels[y * width + x..].iter().step_by(width).skip(1).take(REACH);
                for &other in east.chain(south).filter(|&&other| other != own && other != NO_INK) {
                    *borders.entry([own.min(other), own.max(other)]).or_default() += 1;
                }
            }
        }
        let mut borders = Vec::from_iter(borders);
        borders.sort_unstable_by_key(|&(pair, length)| (Reverse(length), pair));
        for ([a, b], _) in borders {
            for (own, other) in [(a, b), (b, a)] {
                let is_tint = self.inks[other as usize].is_tint;
                let neighbours = &mut self.inks[own as usize].neighbours;
                if neighbours.len() < MOST && !is_tint {
                    neighbours.push(other);
                }
            }
        }
        Ok(())
    }

    /// A map pixel for each ink, or 0 if it is better dithered. Inks that are map colours choose
    /// first, and then the largest.
    fn assign(&self, cx: &Context) -> Result<Vec<u8>> {
        let exact = |ink: &Ink| {
            self.candidates.iter().any(|(entry, _)| {
                PIXEL_RGB[usize::from(entry.pixel)] == ink.rgb && ink.may_slope(entry)
            })
        };
        let mut order: Vec<_> = (0..self.inks.len()).collect();
        order.sort_by_cached_key(|&at| {
            let ink = &self.inks[at];
            (ink.is_tint, !exact(ink), Reverse(ink.area))
        });

        let mut budget: Budget = self.limits.map_or([PLENTY; 64], Limits::budget);
        let mut chosen: Vec<Option<(u8, Look)>> = vec![None; self.inks.len()];
        for at in order {
            cx.check_cancelled()?;
            let ink = &self.inks[at];
            let settled =
                |&other: &u32| Some((&self.inks[other as usize], chosen[other as usize]?));
            let neighbours: Vec<_> = ink.neighbours.iter().filter_map(settled).collect();
            let blend = ink.is_tint.then(|| Look::of(shown_blend(ink.rgb, &neighbours)));
            let neighbours = if exact(ink) { &[][..] } else { &neighbours };
            let cost = |look: Look| {
                let clashes = neighbours
                    .iter()
                    .map(|&(other, (_, shown))| clash([ink.look, other.look], [look, shown]));
                match blend {
                    Some(blend) => blend.point.distance_squared(look.point),
                    None => ink.look.cost_of(look) + clashes.fold(0.0, f32::max),
                }
            };
            let base = |entry: &Candidate| usize::from(BaseColor::of_pixel(entry.pixel).0);
            let allowed = self
                .candidates
                .iter()
                .filter(|(entry, _)| ink.may_slope(entry) && budget[base(entry)] >= ink.area);
            let best = allowed
                .map(|&(entry, look)| (cost(look), entry, look))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, entry, look)) = best else { continue };
            let is_plateau = 2 * ink.plateau_area > ink.area && ink.too_steep == 0;
            if !is_plateau
                || self.is_extreme(ink.look)
                || look.point.distance(ink.look.point) <= PLATEAU_ERROR
            {
                budget[base(&entry)] -= ink.area;
                chosen[at] = Some((entry.pixel, look));
            }
        }
        Ok(chosen.iter().map(|choice| choice.map_or(0, |(pixel, _)| pixel)).collect())
    }

    /// Whether a colour is lighter or darker than any that a dither could mix.
    fn is_extreme(&self, look: Look) -> bool {
        let lighter =
            self.candidates.iter().filter(|(_, other)| other.lightness() > look.lightness());
        [0, self.candidates.len()].contains(&lighter.count())
    }

    /// Takes their shade from inks that climb or sink out of the build's height. Returns whether any do.
    fn flatten(&mut self, chosen: &[u8], only_worst: bool, cx: &Context) -> Result<bool> {
        let Some(limits) = self.limits else { return Ok(false) };
        let mut overruns = vec![0_u64; self.inks.len()];
        limits.needed_by(
            &self.painted(chosen, cx)?,
            |at| overruns[self.labels[at] as usize] += 1,
            cx,
        )?;
        let shade = |at: usize| 1 << Shade::of_pixel(chosen[at]) as u8;
        let mut culprits: Vec<_> = (0..overruns.len())
            .filter(|&at| overruns[at] > 0 && self.inks[at].too_steep & shade(at) == 0)
            .collect();
        culprits.sort_by_key(|&at| Reverse(overruns[at]));
        for &at in culprits.iter().take(if only_worst { 1 } else { usize::MAX }) {
            self.inks[at].too_steep |= shade(at);
        }
        Ok(!culprits.is_empty())
    }

    fn painted(&self, chosen: &[u8], cx: &Context) -> Result<Vec<u8>> {
        cancel::map(&self.labels, cx, |&label| chosen.get(label as usize).copied().unwrap_or(0))
    }
}

impl Ink {
    fn may_slope(&self, entry: &Candidate) -> bool {
        self.too_steep & 1 << entry.class.shade as u8 == 0
    }
}

/// A tint, moved as the two neighbours that it is a blend of have been.
fn shown_blend(tint: [u8; 3], neighbours: &[(&Ink, (u8, Look))]) -> [u8; 3] {
    let vector = |rgb: [u8; 3]| Vec3::from(rgb.map(f32::from));
    let ends = || {
        neighbours
            .iter()
            .map(|&(ink, (pixel, _))| (vector(ink.rgb), vector(PIXEL_RGB[usize::from(pixel)])))
    };
    let tint = vector(tint);
    let blends = ends().flat_map(|from| ends().map(move |to| (from, to))).map(|(from, to)| {
        let way = to.0 - from.0;
        let share = ((tint - from.0).dot(way) / way.length_squared().max(1.0)).clamp(0.0, 1.0);
        (tint - from.0.lerp(to.0, share), from.1.lerp(to.1, share))
    });
    let best = blends.min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));
    best.map_or(tint, |(rest, shown)| shown + rest).to_array().map(|channel| (channel + 0.5) as u8)
}

/// What it costs to show two neighbours so: for contrast that is lost, and for light that becomes dark.
fn clash([a, b]: [Look; 2], [shown_a, shown_b]: [Look; 2]) -> f32 {
    let contrast = a.point.distance(b.point);
    let wanted = (KEPT_SHARE * contrast).min(ENOUGH_CONTRAST);
    let lost = (1.0 - shown_a.point.distance(shown_b.point) / wanted.max(0.01)).max(0.0);
    let [lighter, shown_lighter] =
        [a.lightness() - b.lightness(), shown_a.lightness() - shown_b.lightness()];
    let reversed =
        if lighter * shown_lighter < 0.0 { lighter.abs().min(shown_lighter.abs()) } else { 0.0 };
    let [way, shown_way] =
        [a.point - b.point, shown_a.point - shown_b.point].map(Vec3::normalize_or_zero);
    let turned = (1.0 - way.dot(shown_way))
        * (contrast / (2.0 * PLAIN_DIFFERENCE)).min(1.0).powi(2)
        * (2.0 - 3.0 * contrast / ENOUGH_CONTRAST).clamp(0.0, 1.0);
    MERGING_COST * lost * lost * (contrast / PLAIN_DIFFERENCE).min(1.0).powi(4)
        + 8.0 * reversed * reversed
        + TURNING_COST * turned
}
