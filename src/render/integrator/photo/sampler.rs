//! Low-discrepancy numbers for each pixel's paths.
//!
//! Each pair of numbers comes from its own scrambling of the first two Sobol dimensions. Pixels take their runs of
//! it along a shuffled Z curve, after Ahmed and Wonka, so that neighbours err in opposite ways, and the denoiser's
//! averages are the better for it. The scrambling is linear, so a number is a pixel's bits xor a path's.

use glam::{UVec2, Vec2};

use crate::scene::environment::noise;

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

type Row = [[u32; 2]; PAIRS];

pub(super) struct Sampler {
    by_pixel: Vec<Row>,
    by_path: Vec<Row>,
}

/// The numbers of one path.
#[derive(Clone, Copy)]
pub(super) struct Dice<'a> {
    pixel: &'a Row,
    path: &'a Row,
}

impl Sampler {
    pub fn new(paths: u32) -> Self {
        let path_bits = paths.next_power_of_two().ilog2();
        let sequences: [Sequence; PAIRS] = std::array::from_fn(|pair| Sequence::new(pair as u32));
        let for_pixel = |at: u32| {
            let curve = spread(at % SIDE) | spread(at / SIDE) << 1;
            sequences.each_ref().map(|sequence| {
                let run = shuffled(curve, 2 * SIDE_BITS, sequence.seed) << path_bits;
                let [x, y] = sequence.point(run | noise(sequence.seed ^ at) & ((1 << path_bits) - 1));
                [x ^ noise(sequence.seed), y ^ noise(!sequence.seed)]
            })
        };
        let for_path =
            |path| sequences.each_ref().map(|it| it.point(shuffled(path, path_bits, !it.seed)));
        Self {
            by_pixel: (0..SIDE * SIDE).map(for_pixel).collect(),
            by_path: (0..paths).map(for_path).collect(),
        }
    }

    #[inline]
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
        let bits = |pair: usize| [0, 1].map(|axis| self.pixel[pair][axis] ^ self.path[pair][axis]);
        let bits = if pair < PAIRS { bits(pair) } else { bits(0).map(|it| noise(it ^ pair as u32)) };
        Vec2::from(bits.map(|it| (it >> 8) as i32 as f32)) * (1.0 / (1 << 24) as f32)
    }
}

struct Sequence {
    seed: u32,
    /// What each bit of an index adds to the point.
    columns: [[u32; 2]; 32],
}

impl Sequence {
    fn new(number: u32) -> Self {
        let seed = noise(number);
        // Matoušek's scrambling: each digit is added to some of the lesser ones.
        let scrambled = |digits: u32, axis: u32| {
            let set = (0..32).filter(|bit| digits >> bit & 1 != 0);
            set.fold(0, |sum, bit| sum ^ (noise(seed ^ (2 * bit + axis)) | 1 << 31) >> (31 - bit))
        };
        let mut pascal = 1 << 31;
        let columns = std::array::from_fn(|bit| {
            let column = [scrambled(1 << (31 - bit), 0), scrambled(pascal, 1)];
            pascal ^= pascal >> 1;
            column
        });
        Self { seed, columns }
    }

    fn point(&self, mut index: u32) -> [u32; 2] {
        let mut point = [0; 2];
        while index != 0 {
            let column = self.columns[index.trailing_zeros() as usize];
            point = [point[0] ^ column[0], point[1] ^ column[1]];
            index &= index - 1;
        }
        point
    }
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
    use std::collections::HashSet;

    use super::*;

    fn fill_a_grid(points: impl Iterator<Item = Vec2>, cells: [u32; 2]) -> bool {
        let filled: HashSet<_> = points.map(|it| (it * UVec2::from(cells).as_vec2()).as_uvec2()).collect();
        filled.len() as u32 == cells[0] * cells[1]
    }

    #[test]
    fn a_pixels_first_paths_fill_every_grid_of_their_number() {
        let sampler = Sampler::new(100);
        for choice in [Choice::InPixel, Choice::Direction(0), Choice::Lamp(2)] {
            for cells in [[16, 1], [4, 4], [2, 8]] {
                let points = (0..16).map(|path| sampler.dice(UVec2::new(77, 3), path).roll(choice));
                assert!(fill_a_grid(points, cells));
            }
        }
    }

    #[test]
    fn a_square_of_pixels_fills_a_finer_grid_between_them() {
        let sampler = Sampler::new(4);
        let dice = |at: u32| sampler.dice(UVec2::new(8 + at % 4, 20 + at / 4 % 4), at / 16);
        assert!(fill_a_grid((0..64).map(|at| dice(at).roll(Choice::Sun(0))), [8, 8]));
    }
}
