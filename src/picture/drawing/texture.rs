//! Tells the noise that a drawing has picked up from the grain of a photo.

use glam::{DVec2, IVec2};
use image::RgbaImage;

use super::regions::{Pixel, Regions};
use super::sheet::{Color, Sheet};

/// The side of a JPEG's block, to which its ringing keeps.
const TILE: usize = 8;

/// Neighbours that differ by this much have an edge between them. Less may be noise.
const EDGE: u8 = 24;

/// What rounding and colour conversion may do to an even colour.
const LEAST_TOLERANCE: u8 = 3;
const MOST_TOLERANCE: u8 = 22;

/// How far colours stray in a fill.
pub(super) struct Noise {
    pub in_the_open: u8,
    pub near_edges: u8,
    tiles: Tiles<bool>,
}

/// The parts of a sheet that are photographed.
pub(super) struct PhotoZones(Tiles<bool>);

/// A value for each square of [`TILE`] pixels.
struct Tiles<T> {
    across: usize,
    values: Vec<T>,
}

/// A quick look at some pixels, which spares most photos the search for fills.
pub(in crate::picture) fn is_grainy(image: &RgbaImage) -> bool {
    const SAMPLES_A_SIDE: u32 = 32;
    let (width, height) = image.dimensions();
    if width.min(height) < 5 {
        return false;
    }
    let spread =
        |side: u32| (0..SAMPLES_A_SIDE).map(move |at| 2 + at * (side - 4) / SAMPLES_A_SIDE);
    let [mut even, mut smooth] = [0; 2];
    for (x, y) in spread(height).flat_map(|y| spread(width).map(move |x| (x, y))) {
        let [middle, left, right, above, below] =
            [(x, y), (x - 2, y), (x + 2, y), (x, y - 2), (x, y + 2)]
                .map(|at| Color::of_rgba(image[at].0));
        even += u32::from([left, right, above, below].iter().all(|other| other.gap(middle) <= 1));
        smooth += u32::from(bend(left, middle, right).max(bend(above, middle, below)) <= 2);
    }
    let share = |count: u32| count as f32 / SAMPLES_A_SIDE.pow(2) as f32;
    share(even) < 0.2 && share(smooth) < 0.5
}

/// The second difference, which is nothing in a fill or a gradient.
fn bend(before: Color, middle: Color, after: Color) -> u16 {
    let [a, b, c] = [before, middle, after].map(|color| color.0.map(u16::from));
    (0..4).map(|channel| (a[channel] + c[channel]).abs_diff(2 * b[channel])).fold(0, u16::max)
}

impl Noise {
    pub fn of(sheet: &Sheet, may_be_scanned: bool) -> Self {
        let width = sheet.width();
        let mut edges = Tiles::new(sheet, 0);
        for (y, row) in sheet.pixels.chunks(width).enumerate().skip(1) {
            let above = &sheet.pixels[(y - 1) * width..];
            for x in 1..width {
                let is_edge = row[x].gap(row[x - 1]).max(row[x].gap(above[x])) >= EDGE;
                *edges.at_mut(x, y) += u32::from(is_edge);
            }
        }
        let tiles = edges.averaged(1, |count| count > 0.0);

        // How often each small difference occurs, in the open and in tiles with an edge.
        let mut counts = [[0; EDGE as usize]; 2];
        for (y, row) in sheet.pixels.chunks(width).enumerate().step_by(3) {
            for x in 1..width {
                let place = usize::from(edges.at(x, y) > 0);
                if let Some(count) = counts[place].get_mut(usize::from(row[x].gap(row[x - 1]))) {
                    *count += 1;
                }
            }
        }
        let [open, near] =
            counts.map(|counts| (LEAST_TOLERANCE + 3 * median(&counts)).min(MOST_TOLERANCE));
        let in_the_open = if may_be_scanned { open } else { LEAST_TOLERANCE };
        Self { in_the_open, near_edges: near.max(in_the_open), tiles }
    }

    pub fn tolerance(&self, x: usize, y: usize) -> u8 {
        if self.tiles.at(x, y) { self.near_edges } else { self.in_the_open }
    }

    pub fn is_lossy(&self) -> bool {
        self.near_edges > LEAST_TOLERANCE
    }

    /// A line is fainter than this only if it is noise.
    pub fn least_contrast(&self) -> f32 {
        6.0 + 1.2 * f32::from(self.near_edges)
    }
}

fn median(counts: &[u32]) -> u8 {
    let half = counts.iter().sum::<u32>() / 2;
    let below = counts.iter().scan(0, |sum, count| {
        *sum += count;
        Some(*sum)
    });
    below.take_while(|&sum| sum < half).count() as u8
}

impl PhotoZones {
    /// Where faint detail is common that no large fill accounts for.
    pub fn find(sheet: &Sheet, regions: &Regions, noise: &Noise) -> Self {
        const REACH_IN_TILES: usize = 3;
        // A JPEG rings beside a line, but only in the tiles that the line crosses.
        const LEAST_SHARE: f32 = 0.4;
        let width = sheet.width();
        let faint = u16::from(noise.in_the_open)..=2 * u16::from(EDGE);
        let is_plain = |at: usize| matches!(regions.pixel(at), Pixel::Fill(fill) if fill.is_large);
        let mut grain = Tiles::new(sheet, 0);
        for y in 3..(sheet.size.y as usize).saturating_sub(3) {
            for x in 3..width.saturating_sub(3) {
                let at = y * width + x;
                if [at, at - 3, at + 3, at - 3 * width, at + 3 * width].into_iter().any(is_plain) {
                    continue;
                }
                let along =
                    |step| bend(sheet.pixels[at - step], sheet.pixels[at], sheet.pixels[at + step]);
                *grain.at_mut(x, y) += u32::from(faint.contains(&along(1).max(along(width))));
            }
        }
        grain
            .values
            .iter_mut()
            .for_each(|count| *count = u32::from(*count as usize > TILE * TILE / 4));
        Self(grain.averaged(REACH_IN_TILES, |share| share > LEAST_SHARE))
    }

    pub fn holds(&self, place: DVec2) -> bool {
        let last = IVec2::new(self.0.across as i32, (self.0.values.len() / self.0.across) as i32)
            * TILE as i32
            - 1;
        let at = place.as_ivec2().clamp(IVec2::ZERO, last);
        self.0.at(at.x as usize, at.y as usize)
    }
}

impl<T: Copy> Tiles<T> {
    fn new(sheet: &Sheet, value: T) -> Self {
        let [across, down] = sheet.size.to_array().map(|side| (side as usize).div_ceil(TILE));
        Self { across, values: vec![value; across * down] }
    }

    fn at(&self, x: usize, y: usize) -> T {
        self.values[y / TILE * self.across + x / TILE]
    }

    fn at_mut(&mut self, x: usize, y: usize) -> &mut T {
        &mut self.values[y / TILE * self.across + x / TILE]
    }
}

impl Tiles<u32> {
    /// Judges the mean of each tile and those within `reach` of it.
    fn averaged(&self, reach: usize, judge: impl Fn(f32) -> bool) -> Tiles<bool> {
        let (across, down) = (self.across, self.values.len() / self.across);
        let around = |at: usize, side: usize| at.saturating_sub(reach)..side.min(at + reach + 1);
        let mean = |at: usize| {
            let row =
                |y| self.values[y * across..][around(at % across, across)].iter().sum::<u32>();
            let count = around(at / across, down).len() * around(at % across, across).len();
            around(at / across, down).map(row).sum::<u32>() as f32 / count as f32
        };
        Tiles { across, values: (0..self.values.len()).map(|at| judge(mean(at))).collect() }
    }
}
