//! Puts a colour behind a picture.

use image::{Rgba, RgbaImage};

use super::{Dither, Quantizing, convert};
use crate::context::Context;
use crate::error::Result;
use crate::raster::Raster;

/// A picture in map colours stays so, and takes the nearest that `how` allows.
pub(crate) fn fill(
    raster: Raster,
    color: [u8; 3],
    how: &Quantizing,
    cx: &Context,
) -> Result<Raster> {
    let [red, green, blue] = color;
    match raster {
        Raster::Map(mut image) => {
            let sample = Raster::Color(RgbaImage::from_pixel(1, 1, Rgba([red, green, blue, 255])));
            let nearest =
                convert::quantize(sample, &Quantizing { dither: Dither::None, ..*how }, cx)?.pixels
                    [0];
            image.pixels.iter_mut().filter(|pixel| **pixel < 4).for_each(|pixel| *pixel = nearest);
            Ok(Raster::Map(image))
        }
        Raster::Color(mut image) => {
            for row in image.rows_mut() {
                cx.check_cancelled()?;
                row.for_each(|pixel| pixel.0 = over(pixel.0, color));
            }
            Ok(Raster::Color(image))
        }
    }
}

fn over(front: [u8; 4], back: [u8; 3]) -> [u8; 4] {
    let alpha = u32::from(front[3]);
    let mixed = |at: usize| {
        (u32::from(front[at]) * alpha + u32::from(back[at]) * (255 - alpha) + 127) / 255
    };
    [mixed(0) as u8, mixed(1) as u8, mixed(2) as u8, 255]
}
