//! Methods that treat each pixel alone.

use fearless_simd::{Level, dispatch};
use image::RgbaImage;

use super::picker::Picker;
use super::space::{Point, Space};
use super::{Meter, opaque};
use crate::error::Result;
use crate::map_color::{BaseColor, MapImage, PIXEL_RGB, Shade};
use crate::version::GameVersion;

/// The nearest colour to each pixel. The picker's space is [`Space::Uniform`].
pub(super) fn closest(
    level: Level,
    image: &RgbaImage,
    mut picker: Picker,
    meter: &mut Meter,
) -> Result<MapImage> {
    let width = image.width() as usize;
    let mut result = MapImage::blank(image.width(), image.height());
    for (row, colors) in result.pixels.chunks_mut(width).zip(image.as_chunks().0.chunks(width)) {
        meter.visit(width)?;
        dispatch!(level, simd => {
            for (x, (pixel, rgba)) in row.iter_mut().zip(colors).enumerate() {
                *pixel = match opaque(rgba) {
                    Some(rgb) => picker.pick(simd, x, Space::Uniform.point(rgb), None),
                    None => picker.skip(x),
                };
            }
        });
    }
    Ok(result)
}

/// See [`super::keep_shades`]. The picker's space is [`Space::Uniform`].
pub(super) fn keep_shades(
    level: Level,
    image: &MapImage,
    mut picker: Picker,
    meter: &mut Meter,
) -> Result<MapImage> {
    let points = points(Space::Uniform);
    let width = image.width as usize;
    let mut result = MapImage::blank(image.width, image.height);
    for (row, originals) in result.pixels.chunks_mut(width).zip(image.pixels.chunks(width)) {
        meter.visit(width)?;
        dispatch!(level, simd => {
            for (x, (pixel, &original)) in row.iter_mut().zip(originals).enumerate() {
                *pixel = match points[usize::from(original)] {
                    Some(point) => picker.pick(simd, x, point, Some(Shade::of_pixel(original))),
                    None => picker.skip(x),
                };
            }
        });
    }
    Ok(result)
}

/// A dithered picture, changed where a build cannot follow it. The picker's space is [`Space::Root`].
pub(super) fn within_limits(
    level: Level,
    mut image: MapImage,
    mut picker: Picker,
    meter: &mut Meter,
) -> Result<MapImage> {
    let points = points(Space::Root);
    for (rows_left, row) in image.pixels.rchunks_mut(image.width as usize).enumerate().rev() {
        meter.visit(row.len())?;
        dispatch!(level, simd => {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = match points[usize::from(*pixel)] {
                    Some(point) => picker.pick_ahead(simd, x, rows_left, point),
                    None => picker.skip(x),
                };
            }
        });
    }
    Ok(image)
}

/// Where each opaque map pixel lies.
fn points(space: Space) -> [Option<Point>; 256] {
    std::array::from_fn(|pixel| {
        let base = BaseColor::of_pixel(pixel as u8);
        let is_opaque = base != BaseColor::NONE && base.exists_in(GameVersion::newest());
        is_opaque.then(|| space.point(PIXEL_RGB[pixel]))
    })
}
