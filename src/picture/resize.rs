//! Resampling in linear light, with colours weighted by their alpha.

use glam::{DVec2, UVec2, Vec4};
use image::RgbaImage;
use rayon::prelude::*;

use super::Fit;
use crate::color;
use crate::context::Context;
use crate::error::Result;

/// The part of a picture that is shown.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub corner: DVec2,
    pub extent: DVec2,
}

/// The source pixels that make up one result pixel, along one axis.
struct Taps {
    first: usize,
    weights: Vec<f32>,
}

/// A weighted sum that stays within the range of its inputs. A sharp filter overshoots at edges,
/// and in linear light that shows as black outlines.
#[derive(Clone, Copy)]
struct Blend {
    sum: Vec4,
    least: Vec4,
    most: Vec4,
}

impl Window {
    /// What a frame of `size` shows of a picture, and how much of the frame that takes.
    pub fn fitted(whole: DVec2, size: UVec2, fit: Fit) -> (Self, UVec2) {
        let scale = size.as_dvec2() / whole;
        let all = Self { corner: DVec2::ZERO, extent: whole };
        match fit {
            Fit::Stretch => (all, size),
            Fit::Crop => {
                let extent = size.as_dvec2() / scale.max_element();
                // Starting on a whole pixel keeps a crop that needs no scaling sharp.
                (Self { corner: ((whole - extent) / 2.0).floor().max(DVec2::ZERO), extent }, size)
            }
            Fit::Contain => {
                (all, (whole * scale.min_element()).round().as_uvec2().clamp(UVec2::ONE, size))
            }
        }
    }
}

pub(super) fn window(
    image: &RgbaImage,
    Window { corner, extent }: Window,
    size: UVec2,
    cx: &Context,
) -> Result<RgbaImage> {
    let across = axis(corner.x, extent.x, size.x, image.width());
    let down = axis(corner.y, extent.y, size.y, image.height());

    let mut resized = RgbaImage::new(size.x, size.y);
    resized.par_chunks_mut(size.x as usize * 4).zip(down).try_for_each(
        |(row, rows)| -> Result<()> {
            let line = blend_rows(image, &rows, cx)?;
            for (pixel, taps) in row.as_chunks_mut().0.iter_mut().zip(&across) {
                let mut blend = Blend::EMPTY;
                for (&value, &weight) in line[taps.first..].iter().zip(&taps.weights) {
                    blend.add(value, weight);
                }
                *pixel = encode(blend.value());
            }
            Ok(())
        },
    )?;
    Ok(resized)
}

fn blend_rows(image: &RgbaImage, taps: &Taps, cx: &Context) -> Result<Vec<Vec4>> {
    let mut line = vec![Blend::EMPTY; image.width() as usize];
    let rows = image.as_chunks::<4>().0.chunks(line.len()).skip(taps.first);
    for (row, &weight) in rows.zip(&taps.weights) {
        cx.check_cancelled()?;
        for (blend, &[r, g, b, alpha]) in line.iter_mut().zip(row) {
            let light = color::to_linear([r, g, b]).extend(1.0);
            blend.add(light * (f32::from(alpha) * (1.0 / 255.0)), weight);
        }
    }
    Ok(line.into_iter().map(Blend::value).collect())
}

fn encode(weighted: Vec4) -> [u8; 4] {
    match (weighted.w * 255.0 + 0.5) as u8 {
        0 => [0; 4],
        alpha => {
            let [r, g, b] = color::to_srgb(weighted.truncate() / weighted.w);
            [r, g, b, alpha]
        }
    }
}

/// Taps for `count` pixels that cover `length` source pixels from `start`, of `available`.
fn axis(start: f64, length: f64, count: u32, available: u32) -> Vec<Taps> {
    let stride = length / f64::from(count);
    let unit = stride.max(1.0);
    let taps = |index| {
        let middle = start + (f64::from(index) + 0.5) * stride;
        let first = ((middle - 2.0 * unit) as usize).min(available as usize - 1);
        let end = ((middle + 2.0 * unit).ceil() as usize).clamp(first + 1, available as usize);
        let weight = |pixel| catmull_rom((pixel as f64 + 0.5 - middle) / unit);
        let total: f64 = (first..end).map(weight).sum();
        Taps { first, weights: (first..end).map(|at| (weight(at) / total) as f32).collect() }
    };
    (0..count).map(taps).collect()
}

fn catmull_rom(offset: f64) -> f64 {
    match offset.abs() {
        t if t < 1.0 => (1.5 * t - 2.5) * t * t + 1.0,
        t if t < 2.0 => ((-0.5 * t + 2.5) * t - 4.0) * t + 2.0,
        _ => 0.0,
    }
}

impl Blend {
    const EMPTY: Self = Self { sum: Vec4::ZERO, least: Vec4::MAX, most: Vec4::MIN };

    fn add(&mut self, value: Vec4, weight: f32) {
        self.sum += value * weight;
        if weight > 0.0 {
            self.least = self.least.min(value);
            self.most = self.most.max(value);
        }
    }

    fn value(self) -> Vec4 {
        self.sum.max(self.least).min(self.most)
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    fn resized(image: &RgbaImage, side: u32) -> RgbaImage {
        let whole = UVec2::from(image.dimensions()).as_dvec2();
        window(
            image,
            Window { corner: DVec2::ZERO, extent: whole },
            UVec2::splat(side),
            &Context::new(),
        )
        .unwrap()
    }

    fn chequers(side: u32, colors: [[u8; 4]; 2]) -> RgbaImage {
        RgbaImage::from_fn(side, side, |x, y| Rgba(colors[(x + y) as usize % 2]))
    }

    #[test]
    fn black_and_white_average_to_half_the_light() {
        let image = chequers(32, [[0, 0, 0, 255], [255; 4]]);
        assert!(resized(&image, 8)[(4, 4)][0].abs_diff(188) <= 1);
    }

    #[test]
    fn the_colour_of_a_transparent_pixel_does_not_bleed() {
        let image = chequers(32, [[0, 255, 0, 0], [200, 0, 0, 255]]);
        assert_eq!(resized(&image, 8)[(4, 4)].0[..3], [200, 0, 0]);
    }

    #[test]
    fn an_edge_gets_no_dark_outline() {
        let grey = |x| if x < 31 { 40 } else { 255 };
        let image = RgbaImage::from_fn(64, 64, |x, _| Rgba([grey(x), grey(x), grey(x), 255]));
        assert!(resized(&image, 16).pixels().all(|pixel| pixel[0] >= 40));
    }
}
