//! What each pixel's samples have found so far. A sample is one of the camera's rays, with all that came of it.

use glam::{UVec2, Vec3, Vec3A};
use parking_lot::{Mutex, MutexGuard};

use crate::render::lanes::TILE;
use crate::render::optics::luminance;

const SIDE: u32 = TILE as u32;

/// The side of the patches that are metered, which is enough to even out the noise of one sample.
const PATCH: u32 = 8;

/// What one sample has found, or the sums or means of some. Light is split by how it is to be denoised.
#[derive(Clone, Copy, Default)]
pub(in crate::render) struct Sums {
    /// From the sky and the haze, and glints. It has no noise to speak of.
    pub clear: Vec3A,
    /// From what glows, seen directly.
    pub glow: Vec3A,
    /// From the sun, scattered once.
    pub sun: Vec3A,
    /// All other light.
    pub bounced: Vec3A,
    /// The colour of the surfaces that scatter `sun` and `bounced`.
    pub(super) albedo: Vec3A,
    /// Theirs, multiplied by `cover`.
    pub(super) normal: Vec3A,
    pub(super) place: Vec3A,
    /// The share that shows such surfaces.
    pub(super) cover: f32,
    /// The share that shows nothing, in a picture without a sky.
    pub transparency: f32,
    /// The share whose first ray met something.
    pub hits: f32,
    /// For `sun` and `bounced`: the square of each sample's luminance, over that of its albedo.
    pub(super) squares: [f32; 2],
}

/// The same without the vectors' padding, which would be a third of a picture's memory.
#[derive(Clone, Copy, Default)]
struct Stored([Vec3; 7], [f32; 5]);

pub(in crate::render) struct Tile {
    pub corner: UVec2,
    pub size: UVec2,
    /// How many each pixel has.
    pub samples: u32,
    pixels: Vec<Stored>,
}

pub(in crate::render) struct Plate {
    pub(super) size: UVec2,
    /// The paths in a sample.
    pub(super) forks: u32,
    tiles: Vec<Mutex<Tile>>,
}

impl Sums {
    /// `share` is how much of the sample shows the surface, and `albedo` is multiplied by that.
    #[inline(always)]
    pub fn add_surface(&mut self, albedo: Vec3A, share: f32, normal: Vec3A, place: Vec3A) {
        self.albedo += albedo;
        self.cover += share;
        self.normal += normal * share;
        self.place += place * share;
    }

    #[inline(always)]
    fn add(&mut self, other: &Self, factor: f32) {
        self.clear += other.clear * factor;
        self.glow += other.glow * factor;
        self.sun += other.sun * factor;
        self.bounced += other.bounced * factor;
        self.albedo += other.albedo * factor;
        self.normal += other.normal * factor;
        self.place += other.place * factor;
        self.cover += other.cover * factor;
        self.transparency += other.transparency * factor;
        self.hits += other.hits * factor;
        self.squares[0] += other.squares[0] * factor;
        self.squares[1] += other.squares[1] * factor;
    }
}

impl From<Sums> for Stored {
    #[inline(always)]
    fn from(it: Sums) -> Self {
        let vectors = [it.clear, it.glow, it.sun, it.bounced, it.albedo, it.normal, it.place];
        Self(
            vectors.map(Vec3::from),
            [it.cover, it.transparency, it.hits, it.squares[0], it.squares[1]],
        )
    }
}

impl From<Stored> for Sums {
    #[inline(always)]
    fn from(Stored(vectors, [cover, transparency, hits, squares @ ..]): Stored) -> Self {
        let [clear, glow, sun, bounced, albedo, normal, place] = vectors.map(Vec3A::from);
        Self {
            clear,
            glow,
            sun,
            bounced,
            albedo,
            normal,
            place,
            cover,
            transparency,
            hits,
            squares,
        }
    }
}

impl Tile {
    /// `at` is counted from the picture's corner.
    #[inline]
    pub fn add_samples<'a>(&mut self, at: UVec2, samples: impl Iterator<Item = &'a Sums>) {
        let stored = self.pixel(at);
        let mut sums = Sums::from(*stored);
        for sample in samples {
            let per_albedo = 1.0 / luminance(sample.albedo).max(1e-9);
            let [sun, bounced] = [luminance(sample.sun), luminance(sample.bounced)];
            sums.add(
                &Sums {
                    squares: [sun * sun * per_albedo, bounced * bounced * per_albedo],
                    ..*sample
                },
                1.0,
            );
        }
        // A number that has gone wrong would spread through the denoiser and the bloom.
        if (sums.clear + sums.glow + sums.squares[0] + sums.squares[1]).is_finite() {
            *stored = sums.into();
        }
    }

    /// Has a pixel count as one with more samples, and leaves its means as they are.
    pub fn stretch(&mut self, at: UVec2, samples: u32) {
        let (mut sums, factor) = (Sums::default(), samples as f32 / self.samples as f32);
        sums.add(&Sums::from(*self.pixel(at)), factor);
        *self.pixel(at) = sums.into();
    }

    #[inline(always)]
    fn pixel(&mut self, at: UVec2) -> &mut Stored {
        let within = at - self.corner;
        &mut self.pixels[(within.y * self.size.x + within.x) as usize]
    }

    /// Over the pixels from `start` up to `end`, counted from its own corner.
    #[inline(always)]
    fn mean(&self, start: UVec2, end: UVec2) -> Sums {
        let mut mean = Sums::default();
        let factor = 1.0 / ((end - start).element_product() * self.samples.max(1)) as f32;
        for y in start.y..end.y {
            let row = &self.pixels[(y * self.size.x) as usize..];
            row[start.x as usize..end.x as usize]
                .iter()
                .for_each(|&it| mean.add(&it.into(), factor));
        }
        mean
    }
}

impl Plate {
    pub fn new(size: UVec2, forks: u32) -> Self {
        let tile = |corner: UVec2| {
            let size = (size - corner).min(UVec2::splat(SIDE));
            let pixels = vec![Stored::default(); size.element_product() as usize];
            Mutex::new(Tile { corner, size, samples: 0, pixels })
        };
        Self { size, forks, tiles: corners(size, SIDE).map(tile).collect() }
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    pub fn tile(&self, number: usize) -> MutexGuard<'_, Tile> {
        self.tiles[number].lock()
    }

    pub(super) fn least_samples(&self) -> u32 {
        self.tiles.iter().map(|tile| tile.lock().samples).min().unwrap_or(0)
    }

    /// A value for each pixel, row by row, from its means and its number of samples.
    pub(super) fn map<T>(&self, mut value: impl FnMut(&Sums, u32) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.size.element_product() as usize);
        for band in self.tiles.chunks(self.size.x.div_ceil(SIDE) as usize) {
            let band: Vec<_> = band.iter().map(Mutex::lock).collect();
            for (y, tile) in
                (0..band[0].size.y).flat_map(|y| band.iter().map(move |tile| (y, tile)))
            {
                let mean = |x| tile.mean(UVec2::new(x, y), UVec2::new(x, y) + 1);
                values.extend((0..tile.size.x).map(|x| value(&mean(x), tile.samples)));
            }
        }
        values
    }

    pub(super) fn for_each_patch(&self, mut visit: impl FnMut(&Sums)) {
        for tile in self.tiles.iter().map(Mutex::lock) {
            corners(tile.size, PATCH)
                .for_each(|it| visit(&tile.mean(it, (it + PATCH).min(tile.size))));
        }
    }
}

/// Of the squares that cover a rectangle, row by row.
fn corners(size: UVec2, side: u32) -> impl Iterator<Item = UVec2> {
    let steps = move |end: u32| (0..end).step_by(side as usize);
    steps(size.y).flat_map(move |y| steps(size.x).map(move |x| UVec2::new(x, y)))
}
