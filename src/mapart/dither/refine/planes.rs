//! Pictures of floats, laid out for vectors and for a blur that never asks where the edge is.

use fearless_simd::prelude::*;

use crate::mapart::dither::lanes::{Floats, LANES};

/// How far the blur reaches to each side. So many columns and rows of zeros surround a picture.
pub(super) const RIM: usize = 2;
pub(super) const TAPS: usize = 2 * RIM + 1;

/// A Gaussian with a deviation of one pixel.
pub(super) const BLUR: [f32; TAPS] = [0.054_489, 0.244_201, 0.402_62, 0.244_201, 0.054_489];

/// One row, channel by channel. Pixel `x` lies at `x + RIM`, so its taps start at `x`.
pub(super) struct Row<const CHANNELS: usize> {
    values: Vec<f32>,
    stride: usize,
}

impl<const CHANNELS: usize> Row<CHANNELS> {
    /// With room for a whole vector at the taps of any pixel.
    pub fn blank(width: usize) -> Self {
        let stride = width.next_multiple_of(LANES) + RIM + LANES;
        Self { values: vec![0.0; CHANNELS * stride], stride }
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> [f32; CHANNELS] {
        let mut values = [0.0; CHANNELS];
        for (channel, value) in values.iter_mut().enumerate() {
            *value = self.values[channel * self.stride + at];
        }
        values
    }

    #[inline(always)]
    pub fn set(&mut self, at: usize, values: [f32; CHANNELS]) {
        for (channel, value) in values.into_iter().enumerate() {
            self.values[channel * self.stride + at] = value;
        }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, at: usize) -> [Floats<S>; CHANNELS] {
        let mut vectors = [Floats::splat(simd, 0.0); CHANNELS];
        for (channel, vector) in vectors.iter_mut().enumerate() {
            *vector = Floats::from_slice(simd, &self.values[channel * self.stride + at..][..LANES]);
        }
        vectors
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, at: usize, vectors: [Floats<S>; CHANNELS]) {
        for (channel, vector) in vectors.into_iter().enumerate() {
            vector.store_slice(&mut self.values[channel * self.stride + at..][..LANES]);
        }
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, at: usize, vectors: [Floats<S>; CHANNELS], weight: f32) {
        let mut sums = self.load(vectors[0].simd, at);
        for channel in 0..CHANNELS {
            sums[channel] += vectors[channel] * weight;
        }
        self.store(at, sums);
    }

    /// Becomes the weighted sum of the first `rows`.
    #[inline(always)]
    pub fn blur_down(&mut self, rows: &[Self], weights: [f32; TAPS]) {
        let len = self.values.len();
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|row| &rows[row].values[..len]);
        for (at, sum) in self.values.iter_mut().enumerate() {
            *sum = symmetric([a[at], b[at], c[at], d[at], e[at]], weights);
        }
    }

    /// Becomes `row`, blurred and without its rim: pixel `x` lies at `x`.
    #[inline(always)]
    pub fn blur_across(&mut self, row: &Self, weights: [f32; TAPS]) {
        let len = self.values.len() - 2 * RIM;
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|tap| &row.values[tap..][..len]);
        for (at, sum) in self.values[..len].iter_mut().enumerate() {
            *sum = symmetric([a[at], b[at], c[at], d[at], e[at]], weights);
        }
    }

    /// The same for one pixel.
    #[inline(always)]
    pub fn blurred_at(&self, x: usize) -> [f32; CHANNELS] {
        let mut sums = [0.0; CHANNELS];
        for (channel, sum) in sums.iter_mut().enumerate() {
            let taps = &self.values[channel * self.stride + x..][..TAPS];
            *sum = symmetric([taps[0], taps[1], taps[2], taps[3], taps[4]], BLUR);
        }
        sums
    }
}

#[inline(always)]
fn symmetric([a, b, c, d, e]: [f32; TAPS], weights: [f32; TAPS]) -> f32 {
    (a + e) * weights[0] + (b + d) * weights[1] + c * weights[2]
}
