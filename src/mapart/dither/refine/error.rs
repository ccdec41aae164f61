//! The error of the blurred picture, and how it changes with one pixel.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec3;
use image::RgbaImage;
use rayon::prelude::*;

use super::planes::{BLUR, RIM, Row, TAPS};
use super::{BAND_ROWS, rows_at_once};
use crate::color;
use crate::error::Result;
use crate::map_color::MapImage;
use crate::mapart::dither::lanes::{self, Floats, LANES, Triple};
use crate::mapart::dither::palette::light_of;
use crate::mapart::dither::{Meter, opaque, space};

/// The entries of a symmetric matrix: rr, gg, bb, rg, rb and gb.
pub(super) type Form<T> = [T; 6];

/// Row `y` lies at `y + RIM`.
pub(super) struct BlurredError {
    /// At each place, the quadratic form that turns a small error in light into a squared difference.
    pub metrics: Vec<Row<6>>,
    /// The blurred error, times that place's metric.
    pub pulls: Vec<Row<3>>,
}

impl BlurredError {
    pub fn new(
        level: Level,
        image: &RgbaImage,
        draft: &MapImage,
        meter: &mut Meter,
    ) -> Result<Self> {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let rim = || (0..RIM).map(|_| (Row::blank(width), Row::blank(width)));
        let mut rows: (Vec<_>, Vec<_>) = rim().collect();
        for top in (0..height).step_by(rows_at_once(width)) {
            let bottom = height.min(top + rows_at_once(width));
            meter.visit((bottom - top) * width)?;
            let bands = (top..bottom).into_par_iter().step_by(BAND_ROWS);
            rows.par_extend(bands.flat_map_iter(|first| {
                let band = first..bottom.min(first + BAND_ROWS);
                dispatch!(level, simd => measure(simd, image, draft, band))
            }));
        }
        rows.extend(rim());
        Ok(Self { metrics: rows.0, pulls: rows.1 })
    }
}

/// The metrics and pulls of some rows.
#[inline(always)]
fn measure<S: Simd>(
    simd: S,
    image: &RgbaImage,
    draft: &MapImage,
    band: std::ops::Range<usize>,
) -> Vec<(Row<6>, Row<3>)> {
    let width = image.width() as usize;
    let around = (band.start..band.end + 2 * RIM).map(|y| y.checked_sub(RIM));
    let samples: Vec<_> = around.map(|y| samples(image, draft, y)).collect();
    let (mut columns, mut blurred) = (Row::blank(width), Row::blank(width));
    let mut rows = Vec::with_capacity(band.len());
    for samples in samples.windows(TAPS) {
        columns.blur_down(samples, BLUR);
        blurred.blur_across(&columns, BLUR);
        let (mut metrics, mut pulls) = (Row::blank(width), Row::blank(width));
        for x in (0..width).step_by(LANES) {
            let [red, green, blue, weight, error @ ..] = blurred.load(simd, x);
            let weight = weight.max(f32::EPSILON);
            let metric = metric([red / weight, green / weight, blue / weight]);
            metrics.store(x + RIM, metric);
            pulls.store(x + RIM, times(metric, error));
        }
        // The last vector may have run over the edge.
        metrics.store(width + RIM, [Floats::splat(simd, 0.0); 6]);
        pulls.store(width + RIM, [Floats::splat(simd, 0.0); 3]);
        rows.push((metrics, pulls));
    }
    rows
}

/// For each opaque pixel of a row, its light, a 1, and the draft's error.
fn samples(image: &RgbaImage, draft: &MapImage, y: Option<usize>) -> Row<7> {
    let width = image.width() as usize;
    let mut row = Row::blank(width);
    let Some(y) = y.filter(|&y| y < image.height() as usize) else { return row };
    let colors = &image.as_chunks().0[y * width..][..width];
    for (x, (rgba, &pixel)) in colors.iter().zip(&draft.pixels[y * width..]).enumerate() {
        if let Some(light) = opaque(rgba).map(color::to_linear) {
            let error = light_of(pixel) - light;
            row.set(x + RIM, [light.x, light.y, light.z, 1.0, error.x, error.y, error.z]);
        }
    }
    row
}

/// Found by finite differences, in steps that grow with the light.
#[inline(always)]
fn metric<S: Simd>(light: Triple<S>) -> Form<Floats<S>> {
    let step = light[0].max(light[1]).max(light[2]) * 0.02 + 0.002;
    let here = space::uniform_each(light);
    let mut slopes = [light; 3];
    for (channel, slope) in slopes.iter_mut().enumerate() {
        slope[channel] += step;
        let there = space::uniform_each(*slope);
        for axis in 0..3 {
            slope[axis] = (there[axis] - here[axis]) / step;
        }
    }
    let [r, g, b] = slopes;
    let dot = lanes::dot;
    [dot(r, r), dot(g, g), dot(b, b), dot(r, g), dot(r, b), dot(g, b)]
}

#[inline(always)]
pub(super) fn times<S: Simd>(form: Form<Floats<S>>, vector: Triple<S>) -> Triple<S> {
    let [rr, gg, bb, rg, rb, gb] = form;
    let dot = lanes::dot;
    [dot([rr, rg, rb], vector), dot([rg, gg, gb], vector), dot([rb, gb, bb], vector)]
}

/// The error around one row, as its pixels see it.
pub(super) struct Surroundings {
    /// The pulls, blurred down the columns alone, since they change along the way.
    pulls: Row<3>,
    metrics: Row<6>,
    curvatures: Row<6>,
}

impl Surroundings {
    pub fn blank(width: usize) -> Self {
        Self { pulls: Row::blank(width), metrics: Row::blank(width), curvatures: Row::blank(width) }
    }

    /// `metrics` and `pulls` start at the row's first tap, here and below.
    #[inline(always)]
    pub fn gather(&mut self, metrics: &[Row<6>], pulls: &[Row<3>]) {
        let squares = BLUR.map(|weight| weight * weight);
        self.pulls.blur_down(pulls, BLUR);
        self.metrics.blur_down(metrics, squares);
        self.curvatures.blur_across(&self.metrics, squares);
    }

    /// The error is a quadratic in the change of pixel `x`'s light. These are its two coefficients.
    #[inline(always)]
    pub fn curvature_and_slope(&self, x: usize) -> (Form<f32>, Vec3) {
        (self.curvatures.get(x), 2.0 * Vec3::from(self.pulls.blurred_at(x)))
    }

    #[inline(always)]
    pub fn add_light<S: Simd>(
        &mut self,
        simd: S,
        x: usize,
        light: Vec3,
        metrics: &[Row<6>],
        pulls: &mut [Row<3>],
    ) {
        let [a, b, c, d, e] = BLUR;
        let across = Floats::load_array(simd, [a, b, c, d, e, 0.0, 0.0, 0.0]);
        let error = [across * light.x, across * light.y, across * light.z];
        for (tap, down) in BLUR.into_iter().enumerate() {
            pulls[tap].add(x, times(metrics[tap].load(simd, x), error), down);
        }
        self.pulls.add(x, times(self.metrics.load(simd, x), error), 1.0);
    }
}
