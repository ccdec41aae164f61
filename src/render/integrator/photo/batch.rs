//! Takes up to a thousand samples at a time through each stage, so that the tracer has many rays to work on.

use std::ops::Range;

use glam::UVec2;

use super::Frame;
use super::bounce::{Bounce, Shadow};
use super::sampler::Dice;
use super::sight::Sight;
use crate::render::darkroom::{Sums, Tile};
use crate::render::stream::{Purpose, Ray, Tracer};
use crate::scene::model::Accessor;

/// The side of a batch, in pixels. With their rays, its samples fit the processor's second cache.
const SIDE: u32 = 8;

/// A pixel that shows only sky has nothing more to learn after so many.
const SKY_SAMPLES: u32 = 16;

/// Serves one tile.
pub(super) struct Batch<'a> {
    pub frame: &'a Frame<'a>,
    pub tracer: Tracer<'a>,
    pub accessor: Accessor<'a>,
    pub samples: Vec<Sample<'a>>,
    pub sights: Queue<'a, Sight>,
    pub bounces: Queue<'a, Bounce<'a>>,
    pub shadows: Queue<'a, Shadow>,
}

/// One of the camera's rays, with all its branches and their paths.
pub(super) struct Sample<'a> {
    /// Among its pixel's.
    pub number: u32,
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
        let (samples, sights, bounces, shadows) = Default::default();
        let (tracer, accessor) = (Tracer::new(frame.level, frame.bricks), frame.bricks.accessor());
        Self { frame, tracer, accessor, samples, sights, bounces, shadows }
    }

    /// Adds the samples with these numbers to each pixel.
    pub fn expose(&mut self, tile: &mut Tile, numbers: Range<u32>) {
        let mut traced = Traced::default();
        for square in squares(tile.corner, tile.size) {
            if self.accessor.window().context().is_cancelled() {
                return;
            }
            let clear = self.frame.camera.clear_distance(square[0], SIDE, &self.accessor);
            if clear.is_none()
                && numbers.start >= SKY_SAMPLES
                && self.frame.camera.sees_sky_sharply()
            {
                pixels(square).for_each(|pixel| tile.stretch(pixel, numbers.end));
                continue;
            }
            self.samples.clear();
            pixels(square).for_each(|pixel| self.start(pixel, numbers.clone(), clear));
            self.follow(&mut traced);
            for (pixel, samples) in pixels(square).zip(self.samples.chunks(numbers.len())) {
                tile.add_samples(pixel, samples.iter().map(|sample| &sample.found));
            }
        }
        tile.samples = numbers.end;
    }

    /// `clear` is as [`Camera::clear_distance`](super::camera::Camera::clear_distance) gives it.
    fn start(&mut self, pixel: UVec2, numbers: Range<u32>, clear: Option<f32>) {
        let rays = self.frame.camera.pixel(pixel);
        for number in numbers {
            let dice = self.frame.sampler.dice(pixel, number);
            let (ray, sight) =
                (self.frame.camera.ray(&rays, dice), Sight::first(self.samples.len() as u16));
            self.samples.push(Sample { number, dice, found: Sums::default() });
            match clear {
                Some(near) => self.sights.push(Ray { near: near.min(ray.far), ..ray }, sight),
                None if ray.is_wet() => self.see(&ray, &sight),
                None => self.see_sky(&ray, &sight, ray.weight),
            }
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
