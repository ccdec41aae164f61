//! Finds the fills and gradients of a sheet.
//!
//! Pixels that differ little from their neighbours join into patches. A colour is a fill where it
//! stands out in its patch as a peak: many pixels have it, and few have one that is only a little off.
//! A gradient has no peak, however gentle it is.

use std::cmp::Reverse;

use super::inks::Inks;
use super::sheet::{Color, Sheet};
use super::texture::Noise;

/// So many of a patch's pixels stand for it.
const SAMPLES: usize = 256;
/// So many of those are tried as its commonest colour.
const GUESSES: usize = 8;
/// Soft edges may join several fills into one patch.
const MAX_PEAKS: usize = 12;
const LEAST_PATCH: usize = 6;

/// A patch that is a gradient for more than this share has fills that fade into it.
const FADING_SHARE: f32 = 0.15;

#[derive(Clone, Copy)]
pub(super) struct Fill {
    pub color: Color,
    /// Too large and too even to be a chance patch of a photo.
    pub is_large: bool,
    pub fades: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Pixel {
    Fill(Fill),
    Gradient,
    /// Part of an edge, a line, or a photo's detail.
    Unsettled,
}

pub(super) struct Regions {
    /// An index into `kinds` for each pixel.
    labels: Vec<u32>,
    kinds: Vec<Pixel>,
}

const UNSETTLED: u32 = 0;
const GRADIENT: u32 = 1;

/// A pixel of a patch, and how far it may stray from a fill.
#[derive(Clone, Copy)]
struct Member {
    at: u32,
    color: Color,
    tolerance: u8,
}

impl Fill {
    fn of(color: Color, members: &[Member], large: usize, noise: &Noise) -> Self {
        let [mut exact, mut open, mut exact_in_the_open] = [0; 3];
        for member in members {
            let is_exact = member.color.gap(color) <= noise.in_the_open - 2;
            let is_open = member.tolerance == noise.in_the_open;
            exact += usize::from(is_exact);
            open += usize::from(is_open);
            exact_in_the_open += usize::from(is_exact && is_open);
        }
        // Away from edges, even a JPEG has a fill's very colour. A faint gradient has not.
        let fades = open >= large && 4 * exact_in_the_open < 3 * open;
        Self { color, is_large: !fades && exact >= large.max(members.len() / 5), fades }
    }
}

impl Regions {
    pub fn find(sheet: &Sheet, noise: &Noise, inks: &mut Inks) -> Self {
        let large = (6.0 * sheet.cell.element_product()).max(100.0) as usize;
        let mut regions = Self {
            labels: vec![UNSETTLED; sheet.pixels.len()],
            kinds: vec![Pixel::Unsettled, Pixel::Gradient],
        };
        let mut areas = Vec::new();
        let mut calm = calm_pixels(sheet, noise);
        let mut patch = Vec::new();
        for start in 0..calm.len() {
            if calm[start] > 0 {
                flood(sheet, start, &mut calm, &mut patch);
                regions.label(&mut patch, large, noise, &mut areas);
            }
        }
        // A small fill has a noisy colour, and takes that of a larger one like it.
        areas.sort_by_key(|&(_, area)| Reverse(area));
        for (label, area) in areas {
            if let Pixel::Fill(fill) = &mut regions.kinds[label] {
                let tolerance =
                    if area >= 8 * large { noise.in_the_open } else { noise.near_edges };
                fill.color = inks.add_fill(fill.color, tolerance);
            }
        }
        regions
    }

    pub fn pixel(&self, at: usize) -> Pixel {
        self.kinds[self.labels[at] as usize]
    }

    /// Adds each new fill's label and area to `areas`.
    fn label(
        &mut self,
        patch: &mut Vec<Member>,
        large: usize,
        noise: &Noise,
        areas: &mut Vec<(usize, usize)>,
    ) {
        let (whole, first) = (patch.len(), self.kinds.len());
        while self.kinds.len() - first < MAX_PEAKS
            && patch.len() >= LEAST_PATCH.max(whole / 100)
            && let Some(color) = peak(patch)
        {
            let label = self.kinds.len();
            let members: Vec<_> = patch
                .extract_if(.., |member| member.color.gap(color) <= member.tolerance)
                .collect();
            members.iter().for_each(|member| self.labels[member.at as usize] = label as u32);
            self.kinds.push(Pixel::Fill(Fill::of(color, &members, large, noise)));
            areas.push((label, members.len()));
        }
        if patch.len() >= large.max((FADING_SHARE * whole as f32) as usize) {
            patch.iter().for_each(|member| self.labels[member.at as usize] = GRADIENT);
            for kind in &mut self.kinds[first..] {
                if let Pixel::Fill(fill) = kind {
                    fill.fades = true;
                }
            }
        }
    }
}

/// The tolerance of each pixel that is within it of its four neighbours, and 0 for any other.
fn calm_pixels(sheet: &Sheet, noise: &Noise) -> Vec<u8> {
    let (width, height) = (sheet.width(), sheet.size.y as usize);
    let row = |y: usize| &sheet.pixels[y.min(height - 1) * width..][..width];
    let mut calm = Vec::with_capacity(sheet.pixels.len());
    for y in 0..height {
        let [above, here, below] = [y.saturating_sub(1), y, y + 1].map(row);
        calm.extend((0..width).map(|x| {
            let around =
                [above[x], below[x], here[x.saturating_sub(1)], here[(x + 1).min(width - 1)]];
            let gap = around.iter().fold(0, |most, other| other.gap(here[x]).max(most));
            let tolerance = noise.tolerance(x, y);
            // A gradient may be steeper than noise is strong.
            if gap <= tolerance + 1 { tolerance } else { 0 }
        }));
    }
    calm
}

/// Moves the patch that holds `start` from `calm` into `patch`, a row's run at a time.
fn flood(sheet: &Sheet, start: usize, calm: &mut [u8], patch: &mut Vec<Member>) {
    let width = sheet.width();
    patch.clear();
    let mut seeds = vec![start];
    while let Some(seed) = seeds.pop() {
        if calm[seed] == 0 {
            continue;
        }
        let row = seed - seed % width;
        let first = (row..seed).rfind(|&at| calm[at] == 0).map_or(row, |at| at + 1);
        let end = (seed..row + width).find(|&at| calm[at] == 0).unwrap_or(row + width);
        patch.extend((first..end).map(|at| Member {
            at: at as u32,
            color: sheet.pixels[at],
            tolerance: std::mem::take(&mut calm[at]),
        }));
        let beside = [first.checked_sub(width), Some(first + width).filter(|&at| at < calm.len())];
        for first_beside in beside.into_iter().flatten() {
            let starts_run =
                |&at: &usize| calm[at] > 0 && (at == first_beside || calm[at - 1] == 0);
            seeds.extend((first_beside..first_beside + end - first).filter(starts_run));
        }
    }
}

/// The patch's commonest colour, if it is a peak.
fn peak(patch: &[Member]) -> Option<Color> {
    // An odd step, so that the samples do not line up in a column.
    let samples: Vec<_> = patch.iter().step_by((patch.len() / SAMPLES) | 1).collect();
    let within = |color: Color, tolerances: u8| {
        samples
            .iter()
            .filter(move |member| member.color.gap(color) <= member.tolerance * tolerances)
    };
    let guesses = samples.iter().step_by(samples.len().div_ceil(GUESSES));
    let guess = guesses.max_by_key(|guess| within(guess.color, 1).count())?.color;
    let color = channel_medians(within(guess, 1).map(|member| member.color).collect());
    let (near, wider) = (within(color, 1).count(), within(color, 3).count());
    (near >= 2 * (wider - near) && 8 * near >= samples.len()).then_some(color)
}

/// Unlike a mean, this is the very colour of a clean fill.
fn channel_medians(mut colors: Vec<Color>) -> Color {
    let middle = colors.len() / 2;
    Color(std::array::from_fn(|channel| {
        colors.select_nth_unstable_by_key(middle, |color| color.0[channel]).1.0[channel]
    }))
}
