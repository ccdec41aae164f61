//! A picture in memory, in map colours or in full colour.

use std::borrow::Cow;

use image::RgbaImage;

use crate::cancel;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::map_color::{FIRST_OPAQUE_PIXEL, MapImage, rgba_of_pixels};
use crate::message::message;
use crate::setting::Setting;

/// The most pixels along one side of a picture that we make.
const MAX_SIDE: u32 = 32_768;

/// The most pixels in all.
const MAX_PIXELS: u64 = 1 << 27;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Raster {
    Map(MapImage),
    Color(RgbaImage),
}

/// Refuses a size that cannot be made. `setting` is what asked for it.
pub(crate) fn check_size(setting: Setting, width: u64, height: u64) -> Result<()> {
    if width.min(height) == 0 || width.max(height) > MAX_SIDE.into() || width * height > MAX_PIXELS
    {
        return Err(Error::usage(message![
            setting,
            format!(
                " asks for a size of {width} x {height} pixels; the limits are 1 to {MAX_SIDE} a side and {} \
             million in all",
                MAX_PIXELS / 1_000_000
            )
        ]));
    }
    Ok(())
}

impl Raster {
    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Map(image) => [image.width, image.height],
            Self::Color(image) => image.dimensions().into(),
        }
    }

    pub fn to_rgba(&self) -> Cow<'_, RgbaImage> {
        match self {
            Self::Map(image) => Cow::Owned(image.to_rgba()),
            Self::Color(image) => Cow::Borrowed(image),
        }
    }

    /// A copy in full colour. Unlike [`Self::to_rgba`], it can be cancelled.
    pub fn copy_rgba(&self, cx: &Context) -> Result<RgbaImage> {
        let colors = match self {
            Self::Map(image) => cancel::map(&image.pixels, cx, rgba_of_pixels())?,
            Self::Color(image) => cancel::map(image.as_chunks().0, cx, |&color| color)?,
        };
        Ok(image_of(self.size(), colors.into_flattened()))
    }

    pub fn into_rgba(self, cx: &Context) -> Result<RgbaImage> {
        match self {
            Self::Map(_) => self.copy_rgba(cx),
            Self::Color(image) => Ok(image),
        }
    }

    pub fn pixel_count(&self) -> u64 {
        self.size().map(u64::from).iter().product()
    }

    pub fn is_opaque(&self, cx: &Context) -> Result<bool> {
        // Folds, unlike searches, are vectorised.
        match self {
            Self::Map(image) => all_bands(&image.pixels, cx, |band| {
                band.iter().fold(u8::MAX, |least, &pixel| least.min(pixel)) >= FIRST_OPAQUE_PIXEL
            }),
            Self::Color(image) => all_bands(image.as_chunks().0, cx, |band| {
                band.iter().fold(u32::MAX, |all, &pixel| all & u32::from_le_bytes(pixel)) >> 24
                    == 255
            }),
        }
    }

    /// Repeats each pixel `zoom` times across and down.
    pub fn zoomed(self, zoom: u32, cx: &Context) -> Result<Self> {
        let [width, height] = self.size().map(|side| side * zoom);
        Ok(match self {
            _ if zoom == 1 => self,
            Self::Map(image) => {
                let pixels = repeat::<1>(&image.pixels, image.width, zoom, cx)?;
                Self::Map(MapImage { width, height, pixels })
            }
            Self::Color(image) => Self::Color(image_of(
                [width, height],
                repeat::<4>(&image, image.width(), zoom, cx)?,
            )),
        })
    }
}

fn image_of([width, height]: [u32; 2], bytes: Vec<u8>) -> RgbaImage {
    RgbaImage::from_raw(width, height, bytes).expect("one colour a pixel")
}

fn all_bands<T>(pixels: &[T], cx: &Context, holds: impl Fn(&[T]) -> bool) -> Result<bool> {
    for band in cancel::bands(pixels, cx) {
        if !holds(band?) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn repeat<const PIXEL_BYTES: usize>(
    bytes: &[u8],
    width: u32,
    zoom: u32,
    cx: &Context,
) -> Result<Vec<u8>> {
    let zoom = zoom as usize;
    let mut zoomed = Vec::with_capacity(bytes.len() * zoom * zoom);
    for line in bytes.as_chunks::<PIXEL_BYTES>().0.chunks(width as usize) {
        cx.check_cancelled()?;
        let start = zoomed.len();
        zoomed.extend(line.iter().flat_map(|pixel| std::iter::repeat_n(pixel, zoom)).flatten());
        let line = start..zoomed.len();
        for _ in 1..zoom {
            zoomed.extend_from_within(line.clone());
        }
    }
    Ok(zoomed)
}
