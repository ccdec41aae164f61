//! Low-discrepancy numbers for each pixel's paths.
//!
//! Each pair of numbers comes from its own shuffling of one extensible lattice. Pixels take their runs of it along
//! a shuffled Z curve, after Ahmed and Wonka, so that neighbours err in opposite ways, and the denoiser's averages
//! are the better for it. A lattice is closed under addition, so a number is a pixel's part plus a path's.

use glam::{UVec2, Vec2};

use crate::scene::environment::noise;

/// Found by a search for the one that keeps the points furthest apart, at every power of two of them.
const GENERATOR: u32 = 3_640_293;

/// The pattern repeats after two to this many pixels.
const SIDE_BITS: u32 = 6;
const SIDE: u32 = 1 << SIDE_BITS;

/// Later bounces matter little, and take plain random numbers.
const EVEN_BOUNCES: usize = 3;
const PAIRS: usize = 3 + 3 * EVEN_BOUNCES;

/// What a pair of numbers decides. Some are for the bounce with that number.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    InPixel,
    OnLens,
    /// Whether a faint branch of a camera's ray is lit, and where in the water.
    Branch,
    Direction(u8),
    Sun(u8),
    Lamp(u8),
}

/// Fractions, in units of two to the minus 32.
type Row = [UVec2; PAIRS];

pub(super) struct Sampler {
    by_pixel: Vec<Row>,
    by_path: Vec<Row>,
}

/// The numbers of one path, or of the camera's ray with the same number.
#[derive(Clone, Copy)]
pub(super) struct Dice<'a> {
    pixel: &'a Row,
    path: &'a Row,
}

impl Sampler {
    pub fn new(paths: u32) -> Self {
        let path_bits = paths.next_power_of_two().ilog2();
        let seeds: [u32; PAIRS] = std::array::from_fn(|pair| noise(pair as u32));
        let for_pixel = |at: u32| {
            let curve = spread(at % SIDE) | spread(at / SIDE) << 1;
            seeds.map(|seed| {
                let run = shuffled(curve, 2 * SIDE_BITS, seed) << path_bits;
                let first = noise(seed ^ at) & ((1 << path_bits) - 1);
                point(run | first).wrapping_add(UVec2::new(noise(seed), noise(!seed)))
            })
        };
        let for_path = |path| seeds.map(|seed| point(shuffled(path, path_bits, !seed)));
        Self {
            by_pixel: (0..SIDE * SIDE).map(for_pixel).collect(),
            by_path: (0..paths).map(for_path).collect(),
        }
    }

    /// Those of another path of the same pixel.
    #[inline(always)]
    pub fn other<'a>(&'a self, dice: Dice<'a>, path: u32) -> Dice<'a> {
        Dice { path: &self.by_path[path as usize], ..dice }
    }

    #[inline(always)]
    pub fn dice(&self, pixel: UVec2, path: u32) -> Dice<'_> {
        Dice {
            pixel: &self.by_pixel[(pixel.y % SIDE * SIDE + pixel.x % SIDE) as usize],
            path: &self.by_path[path as usize],
        }
    }
}

impl Dice<'_> {
    /// Each from 0 up to, but not including, 1.
    #[inline(always)]
    pub fn roll(self, choice: Choice) -> Vec2 {
        let pair = match choice {
            Choice::InPixel => 0,
            Choice::OnLens => 1,
            Choice::Branch => 2,
            Choice::Direction(bounce) => 3 + 3 * usize::from(bounce),
            Choice::Sun(bounce) => 4 + 3 * usize::from(bounce),
            Choice::Lamp(bounce) => 5 + 3 * usize::from(bounce),
        };
        let sum = |pair: usize| self.pixel[pair].wrapping_add(self.path[pair]);
        let bits = if pair < PAIRS { sum(pair) } else { sum(0).map(|it| noise(it ^ pair as u32)) };
        (bits >> 8_u32).as_ivec2().as_vec2() * (1.0 / (1 << 24) as f32)
    }
}

fn point(index: u32) -> UVec2 {
    UVec2::new(index.reverse_bits(), index.reverse_bits().wrapping_mul(GENERATOR))
}

/// A permutation that keeps each aligned run together: each bit is flipped or not by the ones above it.
fn shuffled(index: u32, bits: u32, seed: u32) -> u32 {
    let flip = |bit: u32| (noise(seed ^ (index | 1 << bits) >> (bit + 1)) & 1) << bit;
    (0..bits).fold(index, |shuffled, bit| shuffled ^ flip(bit))
}

/// Puts a zero between each two bits.
fn spread(bits: u32) -> u32 {
    (0..SIDE_BITS).fold(0, |spread, bit| spread | (bits >> bit & 1) << (2 * bit))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least distance between two, on a square whose edges join, as a share of that in a square grid.
    fn spacing(points: &[Vec2]) -> f32 {
        let pairs =
            (0..points.len()).flat_map(|a| (0..a).map(move |b| (points[a] - points[b]).abs()));
        pairs.map(|gap| gap.min(1.0 - gap).length()).fold(1.0, f32::min)
            * (points.len() as f32).sqrt()
    }

    #[test]
    fn a_pixels_first_paths_keep_their_distance() {
        let sampler = Sampler::new(100);
        for choice in [Choice::InPixel, Choice::Direction(0), Choice::Lamp(2)] {
            for count in [4, 16, 64] {
                let points =
                    (0..count).map(|path| sampler.dice(UVec2::new(77, 3), path).roll(choice));
                assert!(spacing(&Vec::from_iter(points)) > 0.7);
            }
        }
    }

    #[test]
    fn so_do_all_those_of_a_square_of_pixels() {
        let sampler = Sampler::new(4);
        let dice = |at: u32| sampler.dice(UVec2::new(8 + at % 4, 20 + at / 4 % 4), at / 16);
        assert!(spacing(&Vec::from_iter((0..64).map(|at| dice(at).roll(Choice::Sun(0))))) > 0.7);
    }
}
