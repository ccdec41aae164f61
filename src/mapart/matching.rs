//! Methods that treat each pixel alone.

use fearless_simd::{Level, dispatch};
use image::RgbaImage;

use super::opaque;
use super::picker::Picker;
use super::space::{Point, Space};
use crate::map_color::{BaseColor, MapImage, PIXEL_RGB, Shade};
use crate::version::GameVersion;

/// The nearest colour to each pixel. The picker's space is [`Space::Uniform`].
pub(super) fn closest(level: Level, image: &RgbaImage, mut picker: Picker) -> MapImage {
    let mut result = MapImage::blank(image.width(), image.height());
    let columns = (0..image.width() as usize).cycle();
    dispatch!(level, simd => {
        for ((pixel, rgba), x) in result.pixels.iter_mut().zip(image.as_chunks().0).zip(columns) {
            *pixel = match opaque(rgba) {
                Some(rgb) => picker.pick(simd, x, Space::Uniform.point(rgb), None),
                None => picker.skip(x),
            };
        }
    });
    result
}

/// Each map pixel if it is allowed, else the nearest of its shade, else the nearest of any. The
/// picker's space is [`Space::Uniform`].
pub(super) fn keep_shades(level: Level, image: &MapImage, mut picker: Picker) -> MapImage {
    let points = points(Space::Uniform);
    let mut result = image.clone();
    dispatch!(level, simd => {
        for (pixel, x) in result.pixels.iter_mut().zip((0..image.width as usize).cycle()) {
            *pixel = match points[usize::from(*pixel)] {
                Some(point) => picker.pick(simd, x, point, Some(Shade::of_pixel(*pixel))),
                None => picker.skip(x),
            };
        }
    });
    result
}

/// A dithered picture, changed where a build cannot follow it. The picker's space is [`Space::Root`].
pub(super) fn within_limits(level: Level, image: &MapImage, mut picker: Picker) -> MapImage {
    let points = points(Space::Root);
    let mut result = image.clone();
    dispatch!(level, simd => {
        for (rows_left, row) in result.pixels.rchunks_mut(image.width as usize).enumerate().rev() {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = match points[usize::from(*pixel)] {
                    Some(point) => picker.pick_ahead(simd, x, rows_left, point),
                    None => picker.skip(x),
                };
            }
        }
    });
    result
}

/// Where each opaque map pixel lies.
fn points(space: Space) -> [Option<Point>; 256] {
    std::array::from_fn(|pixel| {
        let base = BaseColor::of_pixel(pixel as u8);
        let is_opaque = base != BaseColor::NONE && base.exists_in(GameVersion::newest());
        is_opaque.then(|| space.point(PIXEL_RGB[pixel]))
    })
}
