//! Takes a few hundred paths at a time through each stage, so that the tracer has many rays to work on.

use std::ops::Range;

use glam::UVec2;

use super::Frame;
use super::bounce::{Bounce, Shadow};
use super::sampler::Dice;
use super::sight::Sight;
use crate::render::darkroom::{Sums, Tile};
use crate::render::stream::{Purpose, Ray, Tracer};
use crate::scene::model::Accessor;

/// The side of a batch, in pixels. With their rays, its paths fit the processor's second cache.
const SIDE: u32 = 8;
const PATHS_A_PIXEL: usize = 8;

/// Serves one tile.
pub(super) struct Batch<'a> {
    pub frame: &'a Frame<'a>,
    pub tracer: Tracer<'a>,
    pub accessor: Accessor<'a>,
    pub paths: Vec<Path<'a>>,
    pub sights: Queue<'a, Sight>,
    pub bounces: Queue<'a, Bounce<'a>>,
    pub shadows: Queue<'a, Shadow>,
}

/// With all its branches.
pub(super) struct Path<'a> {
    pub dice: Dice<'a>,
    pub found: Sums,
}

/// Rays that wait to be traced, each with what is to become of it.
pub(super) struct Queue<'a, Errand> {
    rays: Vec<Ray<'a>>,
    errands: Vec<Errand>,
}

impl<Errand> Default for Queue<'_, Errand> {
    fn default() -> Self {
        Self { rays: Vec::new(), errands: Vec::new() }
    }
}

impl<'a, Errand> Queue<'a, Errand> {
    #[inline(always)]
    pub fn push(&mut self, ray: Ray<'a>, errand: Errand) {
        self.rays.push(ray);
        self.errands.push(errand);
    }

    /// Takes over those that wait in another, and traces them. Tells whether there were any.
    fn trace(&mut self, waiting: &mut Self, tracer: &mut Tracer<'a>, purpose: Purpose) -> bool {
        self.rays.clear();
        self.errands.clear();
        std::mem::swap(self, waiting);
        tracer.trace(&mut self.rays, purpose);
        !self.rays.is_empty()
    }

    fn iter(&self) -> impl Iterator<Item = (&Ray<'a>, &Errand)> {
        self.rays.iter().zip(&self.errands)
    }
}

/// The rays that have been traced, while the next ones are queued.
#[derive(Default)]
struct Traced<'a> {
    sights: Queue<'a, Sight>,
    bounces: Queue<'a, Bounce<'a>>,
    shadows: Queue<'a, Shadow>,
}

impl<'a> Batch<'a> {
    pub fn new(frame: &'a Frame<'a>) -> Self {
        let (paths, sights, bounces, shadows) = Default::default();
        let (tracer, accessor) = (Tracer::new(frame.level, frame.bricks), frame.bricks.accessor());
        Self { frame, tracer, accessor, paths, sights, bounces, shadows }
    }

    /// Adds the paths with these numbers to each pixel.
    pub fn expose(&mut self, tile: &mut Tile, numbers: Range<u32>) {
        let mut traced = Traced::default();
        for square in squares(tile.corner, tile.size) {
            let start = self.frame.camera.clear_distance(square[0], SIDE, &self.accessor);
            for first in numbers.clone().step_by(PATHS_A_PIXEL) {
                if self.accessor.window().context().is_cancelled() {
                    return;
                }
                let some = first..numbers.end.min(first + PATHS_A_PIXEL as u32);
                self.paths.clear();
                for pixel in pixels(square) {
                    some.clone().for_each(|number| self.start(pixel, number, start));
                }
                self.follow(&mut traced);
                for (pixel, paths) in pixels(square).zip(self.paths.chunks(some.len())) {
                    let sums = tile.pixel(pixel);
                    paths.iter().for_each(|path| sums.add_path(&path.found));
                }
            }
        }
        tile.paths = numbers.end;
    }

    /// `clear` is as [`Camera::clear_distance`](super::camera::Camera::clear_distance) gives it.
    #[inline(always)]
    fn start(&mut self, pixel: UVec2, number: u32, clear: Option<f32>) {
        let dice = self.frame.sampler.dice(pixel, number);
        let ray = self.frame.camera.ray(pixel.as_vec2(), dice);
        let sight = Sight::first(self.paths.len() as u16);
        self.paths.push(Path { dice, found: Sums::default() });
        match clear {
            Some(near) => self.sights.push(Ray { near: near.min(ray.far), ..ray }, sight),
            None => self.see(&ray, &sight),
        }
    }

    fn follow(&mut self, traced: &mut Traced<'a>) {
        while traced.sights.trace(&mut self.sights, &mut self.tracer, Purpose::Sight) {
            traced.sights.iter().for_each(|(ray, sight)| self.see(ray, sight));
        }
        loop {
            traced.shadows.trace(&mut self.shadows, &mut self.tracer, Purpose::Light);
            traced.shadows.iter().for_each(|(ray, shadow)| self.end_shadow(ray, shadow));
            if !traced.bounces.trace(&mut self.bounces, &mut self.tracer, Purpose::Light) {
                break;
            }
            traced.bounces.iter().for_each(|(ray, bounce)| self.end_bounce(ray, bounce));
        }
    }
}

/// The first pixel of each batch in a tile, and the one after its last.
fn squares(corner: UVec2, size: UVec2) -> impl Iterator<Item = [UVec2; 2]> {
    pixels([UVec2::ZERO, (size + SIDE - 1) / SIDE])
        .map(move |at| [corner + at * SIDE, corner + ((at + 1) * SIDE).min(size)])
}

fn pixels([start, end]: [UVec2; 2]) -> impl Iterator<Item = UVec2> {
    (start.y..end.y).flat_map(move |y| (start.x..end.x).map(move |x| UVec2::new(x, y)))
}
