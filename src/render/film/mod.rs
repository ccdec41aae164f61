//! Cuts a picture into tiles, subtiles and packets, and gathers their pixels.

pub(super) mod workers;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::UVec2;
use parking_lot::Mutex;

use super::lanes::{LANES, PACKET, TILE};
use crate::context::Context;
use crate::error::Result;
use crate::scene::voxel::{BlockSet, Window};

/// The side of the second beam. The first is as wide as a tile.
const SUBTILE: usize = 8;

/// The most tiles along a side of a [`Patch`].
const LARGEST_PATCH: usize = 4;

/// With fewer patches, some threads would stand idle at the end.
const LEAST_PATCHES: usize = 200;

/// Views up to this many blocks deep fit in memory whole.
const WHOLE_VIEW_REACH: f64 = 512.0;

pub(super) const TASK: &str = "Tracing";

pub(super) type Tile<Pixel> = [[Pixel; TILE]; TILE];

pub(super) type Rgba = [u8; 4];

/// One look's work within one tile. Points are counted from the picture's top left.
pub(super) trait Integrator {
    type Pixel: Copy;

    /// What every ray that hits nothing shows, if that is one colour.
    const BACKGROUND: Option<Self::Pixel>;

    /// [`Beam::clear_depth`](super::beam::Beam::clear_depth) for a square of rays.
    fn clear_depth(&self, corner: UVec2, side: usize, start: f32) -> Option<f32>;

    /// A packet's pixels, row by row. Its rays cross only empty cells up to `clear_depth`, or all the way
    /// if that is `None`.
    fn packet(&mut self, corner: UVec2, clear_depth: Option<f32>) -> [Self::Pixel; LANES];
}

/// A thread's piece of work: a square of tiles, which can share what they find out.
pub(super) struct Patch<'a, 'p, Pixel> {
    corner: UVec2,
    /// In tiles.
    side: usize,
    size: UVec2,
    /// The picture, in rows of tiles.
    bands: &'a [Mutex<&'p mut [Pixel]>],
}

impl<Pixel: Copy + Default> Patch<'_, '_, Pixel> {
    /// Calls `draw` with the top left pixel of each tile. What a tile holds beyond the picture's edge is dropped.
    #[inline(always)]
    pub fn draw(&self, mut draw: impl FnMut(UVec2, &mut Tile<Pixel>)) {
        let width = self.size.x as usize;
        let mut tile = [[Pixel::default(); TILE]; TILE];
        for [x, y] in squares_of(self.side * TILE, TILE) {
            let corner = self.corner + UVec2::new(x as u32, y as u32);
            if corner.cmplt(self.size).all() {
                draw(corner, &mut tile);
                let (left, band) = (corner.x as usize, &self.bands[corner.y as usize / TILE]);
                let visible = TILE.min(width - left);
                for (line, row) in band.lock().chunks_mut(width).zip(&tile) {
                    line[left..][..visible].copy_from_slice(&row[..visible]);
                }
            }
        }
    }
}

/// Calls `draw` with each patch, and gathers the picture row by row. A pixel has `samples` rays a side.
///
/// A deep view is drawn in upright strips, each a narrow wedge of the world, so that the chunks of
/// one can be dropped before the next.
pub(super) fn render<B: BlockSet, Pixel: Copy + Default + Send>(
    window: &mut Window<'_, B>,
    size: UVec2,
    samples: u32,
    draw: impl Fn(&Window<'_, B>, &Patch<'_, '_, Pixel>) + Sync,
) -> Result<Vec<Pixel>> {
    let cx = window.context();
    let width = size.x as usize;
    let mut pixels = vec![Pixel::default(); width * size.y as usize];
    let bands: Vec<_> = pixels.chunks_mut(width * TILE).map(Mutex::new).collect();
    let strips = (f64::from(window.reach()) / WHOLE_VIEW_REACH).powi(2).ceil() as usize;
    let strip_tiles = width.div_ceil(TILE) / strips;
    let side = (strip_tiles * bands.len() / LEAST_PATCHES).isqrt();
    let side = side.min(strip_tiles).min(LARGEST_PATCH / samples as usize).max(1);
    let lefts: Vec<usize> = (0..width).step_by(side * TILE).collect();
    let rows = bands.len().div_ceil(side);

    let total = (rows * lefts.len()) as u64;
    let done = AtomicU64::new(0);
    // The last word comes after the last strip.
    let tell_progress = || cx.progress(TASK, done.load(Relaxed).min(total - 1), total);
    tell_progress();
    for (number, strip) in lefts.chunks(lefts.len().div_ceil(strips)).enumerate() {
        if number > 0 {
            window.release();
            tell_progress();
        }
        let draw_one = |index: usize| {
            let left = strip[index % strip.len()];
            let corner = UVec2::new(left as u32, (index / strip.len() * side * TILE) as u32);
            draw(window, &Patch { corner, side, size, bands: &bands });
            done.fetch_add(1, Relaxed);
        };
        workers::for_each(strip.len() * rows, cx, &draw_one, &tell_progress)?;
    }
    cx.progress(TASK, total, total);
    drop(bands);
    Ok(pixels)
}

/// A beam for the tile, and then one for each subtile, finds where the packets can start. Nothing is drawn
/// beyond `size`, or once the job is cancelled.
#[inline(always)]
pub(super) fn draw_tile<I: Integrator>(
    integrator: &mut I,
    corner: UVec2,
    size: UVec2,
    cx: &Context,
    tile: &mut Tile<I::Pixel>,
) {
    let tile_depth = integrator.clear_depth(corner, TILE, 0.0);
    if let Some(background) = I::BACKGROUND {
        *tile = [[background; TILE]; TILE];
    }
    for [left, top] in squares_of(TILE, SUBTILE) {
        let low = corner + UVec2::new(left as u32, top as u32);
        if low.cmpge(size).any() || cx.is_cancelled() {
            continue;
        }
        let depth = match tile_depth {
            Some(start) => integrator.clear_depth(low, SUBTILE, start),
            None => None,
        };
        if depth.is_none() && I::BACKGROUND.is_some() {
            continue;
        }
        for [x, y] in squares_of(SUBTILE, PACKET) {
            let pixels = integrator.packet(low + UVec2::new(x as u32, y as u32), depth);
            place(tile, UVec2::new((left + x) as u32, (top + y) as u32), pixels);
        }
    }
}

/// Puts a packet's pixels at their offset from the tile's corner.
#[inline(always)]
pub(super) fn place<Pixel: Copy>(tile: &mut Tile<Pixel>, offset: UVec2, pixels: [Pixel; LANES]) {
    let rows = &mut tile[offset.y as usize..][..PACKET];
    for (row, part) in rows.iter_mut().zip(pixels.as_chunks::<PACKET>().0) {
        row[offset.x as usize..][..PACKET].copy_from_slice(part);
    }
}

/// The top left corners of the squares that a larger one is cut into.
#[inline(always)]
fn squares_of(side: usize, part: usize) -> impl Iterator<Item = [usize; 2]> {
    let across = side / part;
    (0..across * across).map(move |index| [index % across * part, index / across * part])
}

/// Fills a tile from `samples` x `samples` finer ones. Averaging squares is close to averaging
/// light, so that thin bright things keep their brightness.
pub(super) fn average(
    samples: usize,
    tile: &mut Tile<Rgba>,
    draw_fine: impl FnMut(UVec2, &mut Tile<Rgba>),
) {
    let sums = gather(samples, draw_fine, |pixel| pixel.map(|channel| u32::from(channel).pow(2)));
    for (pixel, sum) in tile.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
        *pixel = sum.map(|sum| ((sum as f32).sqrt() / samples as f32 + 0.5) as u8);
    }
}

/// The same where samples may be transparent, and their colour then counts for less.
pub(super) fn average_by_alpha(
    samples: usize,
    tile: &mut Tile<Rgba>,
    draw_fine: impl FnMut(UVec2, &mut Tile<Rgba>),
) {
    let sums = gather(samples, draw_fine, |pixel| {
        let [red, green, blue, alpha] = pixel.map(u32::from);
        [red * red * alpha, green * green * alpha, blue * blue * alpha, alpha]
    });
    for (pixel, &[red, green, blue, alpha]) in
        tile.as_flattened_mut().iter_mut().zip(sums.as_flattened())
    {
        let [red, green, blue] =
            [red, green, blue].map(|sum| (sum as f32 / alpha.max(1) as f32).sqrt());
        *pixel = [red, green, blue, alpha as f32 / (samples * samples) as f32]
            .map(|mean| (mean + 0.5) as u8);
    }
}

/// Adds up what `weigh` makes of each pixel's samples. 16 x 16 of 255 cubed just fit.
#[inline(always)]
fn gather(
    samples: usize,
    mut draw_fine: impl FnMut(UVec2, &mut Tile<Rgba>),
    weigh: impl Fn(Rgba) -> [u32; 4],
) -> Tile<[u32; 4]> {
    let mut sums = [[[0; 4]; TILE]; TILE];
    let mut fine = [[[0; 4]; TILE]; TILE];
    for part in 0..samples * samples {
        let [left, top] = [part % samples * TILE, part / samples * TILE];
        draw_fine(UVec2::new(left as u32, top as u32), &mut fine);
        let columns: [usize; TILE] = std::array::from_fn(|x| (left + x) / samples);
        for (y, row) in fine.iter().enumerate() {
            let sums = &mut sums[(top + y) / samples];
            for (&pixel, &column) in row.iter().zip(&columns) {
                let weighed = weigh(pixel);
                sums[column] = std::array::from_fn(|c| sums[column][c] + weighed[c]);
            }
        }
    }
    sums
}
