//! The two stages between a picture and its output: fitting it to a frame, and reducing its colours.

mod backdrop;
mod framing;
mod original;
mod overlay;
mod temporal_hold;

pub(crate) use self::framing::{Framing, Resizing};
pub(crate) use self::original::Original;
pub(crate) use self::overlay::Overlay;
pub(crate) use self::temporal_hold::TemporalHold;
use super::dither::{self, Quantizing};
use crate::context::Context;
use crate::error::Result;
use crate::map_color::MapImage;
use crate::picture::Evenness;
use crate::raster::Raster;

/// A picture at its final size.
#[derive(Clone)]
pub(crate) struct Artwork {
    pub raster: Raster,
    /// For each pixel, or empty if all are varied.
    pub evenness: Vec<Evenness>,
}

impl From<Raster> for Artwork {
    fn from(raster: Raster) -> Self {
        Self { raster, evenness: Vec::new() }
    }
}

/// Dithers a picture in full colour. One in map colours keeps every pixel that `how` allows.
pub(crate) fn quantize(artwork: Artwork, how: &Quantizing, cx: &Context) -> Result<MapImage> {
    cx.check_cancelled()?;
    Ok(match artwork.raster {
        // A classic shot is nearly always fit as it is, and copying it would cost a tenth of its time.
        Raster::Map(image) if image.fits(how.version, how.shades) => image,
        Raster::Map(image) => dither::restrict(&image, how, cx)?,
        Raster::Color(image) => dither::quantize(image, &artwork.evenness, how, cx)?,
    })
}
