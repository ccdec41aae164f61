//! Methods that treat each pixel alone.

use fearless_simd::{Level, dispatch};

use super::picker::Picker;
use super::space::{self, Point, Space};
use super::{Meter, Target, opaque};
use crate::error::Result;
use crate::map_color::{BaseColor, MapImage, PIXEL_RGB, Shade};
use crate::version::GameVersion;

/// The nearest colour to each pixel. The picker's space is [`Space::Uniform`].
pub(super) fn closest(
    level: Level,
    target: &Target,
    mut picker: Picker,
    meter: &mut Meter,
) -> Result<MapImage> {
    let image = &target.image;
    let points = points(Space::Uniform);
    let width = image.width() as usize;
    let mut result = MapImage::blank(image.width(), image.height());
    let rows = result.pixels.chunks_mut(width).zip(image.as_chunks().0.chunks(width));
    let mut looks = Vec::new();
    for (y, (row, colors)) in rows.enumerate() {
        meter.visit(width)?;
        dispatch!(level, simd => {
            space::looks_of(simd, colors, &mut looks);
            for (x, (pixel, rgba)) in row.iter_mut().zip(colors).enumerate() {
                *pixel = match (target.pin(y * width + x), opaque(rgba)) {
                    (Some(pin), _) => picker.pin(simd, x, pin, points[usize::from(pin)].unwrap_or_default()),
                    (_, Some(_)) => picker.pick(simd, x, space::point_of_look(looks[x]), None),
                    _ => picker.skip(x),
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
    target: &Target,
    mut picker: Picker,
    meter: &mut Meter,
) -> Result<MapImage> {
    let points = points(Space::Root);
    for (rows_left, row) in image.pixels.rchunks_mut(image.width as usize).enumerate().rev() {
        meter.visit(row.len())?;
        let first = (image.height as usize - 1 - rows_left) * row.len();
        dispatch!(level, simd => {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = match (points[usize::from(*pixel)], target.pin(first + x)) {
                    (Some(point), Some(pin)) => picker.pin(simd, x, pin, point),
                    (Some(point), None) => picker.pick_ahead(simd, x, rows_left, point),
                    (None, _) => picker.skip(x),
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
