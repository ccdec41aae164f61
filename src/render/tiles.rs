//! Shares a picture out among the threads, a tile at a time.

use std::sync::{Mutex, PoisonError};

use glam::UVec2;
use rayon::prelude::*;

use super::camera::Camera;
use crate::scene::volume::{Baker, Volume};

pub(super) const TILE: usize = 32;

pub(super) type Tile<Pixel> = [[Pixel; TILE]; TILE];

/// Views up to this deep fit in memory whole.
const WHOLE_VIEW_REACH: f64 = 512.0;

/// Calls `draw` with the top left pixel of each tile, and gathers the picture row by row. What a
/// tile holds beyond the picture's edge is dropped.
///
/// A deep view is drawn in upright strips, each a narrow wedge of the world, so that the chunks of
/// one can be dropped before the next.
pub(super) fn render<B: Baker, Pixel: Copy + Default + Send>(
    volume: &mut Volume<B>,
    camera: &Camera,
    reach: f64,
    draw: impl Fn(&Volume<B>, UVec2, &mut Tile<Pixel>) + Sync,
) -> Vec<Pixel> {
    volume.focus(camera.eye(), reach);
    let width = camera.width as usize;
    let mut pixels = vec![Pixel::default(); width * camera.height as usize];
    let lefts: Vec<usize> = (0..width).step_by(TILE).collect();
    let strips = (reach / WHOLE_VIEW_REACH).powi(2).ceil() as usize;
    for strip in lefts.chunks(lefts.len().div_ceil(strips)) {
        volume.trim();
        let volume = &*volume;
        pixels.par_chunks_mut(width * TILE).enumerate().for_each(|(band_index, band)| {
            let band = Mutex::new(band);
            strip.par_iter().for_each(|&left| {
                let mut tile = [[Pixel::default(); TILE]; TILE];
                draw(volume, UVec2::new(left as u32, (band_index * TILE) as u32), &mut tile);
                let visible = TILE.min(width - left);
                for (line, row) in
                    band.lock().unwrap_or_else(PoisonError::into_inner).chunks_mut(width).zip(&tile)
                {
                    line[left..][..visible].copy_from_slice(&row[..visible]);
                }
            });
        });
    }
    pixels
}

/// The top left corners of the squares that a larger one is cut into.
#[inline(always)]
pub(super) fn squares_of(side: usize, part: usize) -> impl Iterator<Item = [usize; 2]> {
    let across = side / part;
    (0..across * across).map(move |index| [index % across * part, index / across * part])
}
