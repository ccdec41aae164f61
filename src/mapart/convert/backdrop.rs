//! Puts a colour behind a picture.

use image::{Rgba, RgbaImage};

use crate::context::Context;
use crate::error::Result;
use crate::map_color::{FIRST_OPAQUE_PIXEL, MapImage};
use crate::mapart::dither::{self, Dither, Quantizing};

pub(super) fn behind(image: &mut RgbaImage, color: Option<[u8; 3]>, cx: &Context) -> Result<()> {
    let Some(color) = color else { return Ok(()) };
    for row in image.rows_mut() {
        cx.check_cancelled()?;
        row.for_each(|pixel| pixel.0 = over(pixel.0, color));
    }
    Ok(())
}

/// Takes the nearest map colour that `how` allows.
pub(super) fn behind_map(
    mut image: MapImage,
    color: Option<[u8; 3]>,
    how: &Quantizing,
    cx: &Context,
) -> Result<MapImage> {
    let Some([red, green, blue]) = color else { return Ok(image) };
    let sample = RgbaImage::from_pixel(1, 1, Rgba([red, green, blue, 255]));
    let nearest =
        dither::quantize(sample, &[], &Quantizing { mixing: Dither::None.into(), ..*how }, cx)?
            .pixels[0];
    image
        .pixels
        .iter_mut()
        .filter(|pixel| **pixel < FIRST_OPAQUE_PIXEL)
        .for_each(|pixel| *pixel = nearest);
    Ok(image)
}

fn over(front: [u8; 4], back: [u8; 3]) -> [u8; 4] {
    let alpha = u32::from(front[3]);
    let mixed = |at: usize| {
        (u32::from(front[at]) * alpha + u32::from(back[at]) * (255 - alpha) + 127) / 255
    };
    [mixed(0) as u8, mixed(1) as u8, mixed(2) as u8, 255]
}
