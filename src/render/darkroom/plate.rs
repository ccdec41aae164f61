//! What the paths of each pixel have found so far.

use glam::{UVec2, Vec3, Vec3A};
use parking_lot::{Mutex, MutexGuard};

use crate::color::LUMINANCE;
use crate::render::film::TILE;

const SIDE: u32 = TILE as u32;

/// The side of the patches that are metered, which is enough to even out the noise of one path.
const PATCH: u32 = 8;

/// The sums over some paths, or their means. Light is split by how it is to be denoised.
#[derive(Clone, Copy, Default)]
pub(in crate::render) struct Sums {
    /// From the sky and the haze, and glints. It has no noise to speak of.
    pub clear: Vec3,
    /// From what glows, seen directly.
    pub glow: Vec3,
    /// From the sun, scattered once.
    pub sun: Vec3,
    /// All other light.
    pub bounced: Vec3,
    /// The share that shows nothing, in a picture without a sky.
    pub transparency: f32,
    /// The share whose first ray met something.
    pub hits: f32,
    /// The colour of the surfaces that scatter `sun` and `bounced`.
    pub(super) albedo: Vec3,
    /// The share that shows such surfaces. Their normals and places are multiplied by it.
    pub(super) cover: f32,
    pub(super) normal: Vec3,
    pub(super) place: Vec3,
    /// For `sun` and `bounced`: the square of each path's luminance, over that of its albedo.
    pub(super) squares: [f32; 2],
}

pub(in crate::render) struct Tile {
    pub corner: UVec2,
    pub size: UVec2,
    /// How many each pixel has.
    pub paths: u32,
    pixels: Vec<Sums>,
}

pub(in crate::render) struct Plate {
    pub(super) size: UVec2,
    tiles: Vec<Mutex<Tile>>,
}

impl Sums {
    /// `share` is how much of the path shows the surface, and `albedo` is multiplied by that.
    #[inline(always)]
    pub fn add_surface(&mut self, albedo: Vec3A, share: f32, normal: Vec3A, place: Vec3A) {
        self.albedo += Vec3::from(albedo);
        self.cover += share;
        self.normal += Vec3::from(normal * share);
        self.place += Vec3::from(place * share);
    }

    #[inline(always)]
    pub fn add_path(&mut self, path: &Self) {
        let albedo = path.albedo.dot(LUMINANCE).max(1e-9);
        let squares = [path.sun, path.bounced].map(|light| light.dot(LUMINANCE).powi(2) / albedo);
        // A number that has gone wrong would spread through the denoiser and the bloom.
        if (squares[0] + squares[1] + path.clear.element_sum()).is_finite() {
            self.add(&Self { squares, ..*path }, 1.0);
        }
    }

    #[inline(always)]
    fn add(&mut self, other: &Self, factor: f32) {
        self.clear += other.clear * factor;
        self.glow += other.glow * factor;
        self.sun += other.sun * factor;
        self.bounced += other.bounced * factor;
        self.transparency += other.transparency * factor;
        self.hits += other.hits * factor;
        self.albedo += other.albedo * factor;
        self.cover += other.cover * factor;
        self.normal += other.normal * factor;
        self.place += other.place * factor;
        self.squares = [0, 1].map(|at| self.squares[at] + other.squares[at] * factor);
    }
}

impl Tile {
    /// `at` is counted from the picture's corner.
    #[inline]
    pub fn pixel(&mut self, at: UVec2) -> &mut Sums {
        let within = at - self.corner;
        &mut self.pixels[(within.y * self.size.x + within.x) as usize]
    }

    /// Over the pixels from `start` up to `end`, counted from its own corner.
    #[inline(always)]
    fn mean(&self, start: UVec2, end: UVec2) -> Sums {
        let mut mean = Sums::default();
        let factor = 1.0 / ((end - start).element_product() * self.paths.max(1)) as f32;
        for y in start.y..end.y {
            let row = &self.pixels[(y * self.size.x) as usize..];
            row[start.x as usize..end.x as usize].iter().for_each(|it| mean.add(it, factor));
        }
        mean
    }
}

impl Plate {
    pub fn new(size: UVec2) -> Self {
        let tile = |corner: UVec2| {
            let size = (size - corner).min(UVec2::splat(SIDE));
            let pixels = vec![Sums::default(); size.element_product() as usize];
            Mutex::new(Tile { corner, size, paths: 0, pixels })
        };
        Self { size, tiles: corners(size, SIDE).map(tile).collect() }
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    pub fn tile(&self, number: usize) -> MutexGuard<'_, Tile> {
        self.tiles[number].lock()
    }

    pub(super) fn least_paths(&self) -> u32 {
        self.tiles.iter().map(|tile| tile.lock().paths).min().unwrap_or(0)
    }

    /// A value for each pixel, row by row, from its means and its number of paths.
    pub(super) fn map<T>(&self, mut value: impl FnMut(&Sums, u32) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.size.element_product() as usize);
        for band in self.tiles.chunks(self.size.x.div_ceil(SIDE) as usize) {
            let band: Vec<_> = band.iter().map(Mutex::lock).collect();
            for (y, tile) in (0..band[0].size.y).flat_map(|y| band.iter().map(move |tile| (y, tile))) {
                let mean = |x| tile.mean(UVec2::new(x, y), UVec2::new(x, y) + 1);
                values.extend((0..tile.size.x).map(|x| value(&mean(x), tile.paths)));
            }
        }
        values
    }

    pub(super) fn for_each_patch(&self, mut visit: impl FnMut(&Sums)) {
        for tile in self.tiles.iter().map(Mutex::lock) {
            corners(tile.size, PATCH).for_each(|it| visit(&tile.mean(it, (it + PATCH).min(tile.size))));
        }
    }
}

/// Of the squares that cover a rectangle, row by row.
fn corners(size: UVec2, side: u32) -> impl Iterator<Item = UVec2> {
    let steps = move |end: u32| (0..end).step_by(side as usize);
    steps(size.y).flat_map(move |y| steps(size.x).map(move |x| UVec2::new(x, y)))
}
