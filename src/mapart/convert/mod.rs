//! The two stages between a picture and its output: fitting it to a frame, and reducing its colours.

mod overlay;
mod temporal_hold;

pub(crate) use self::overlay::Overlay;
pub(crate) use self::temporal_hold::TemporalHold;
use super::dither::{self, Quantizing};
use crate::context::Context;
use crate::error::Result;
use crate::map_color::MapImage;
use crate::picture::{self, Framing};
use crate::raster::Raster;

/// Fits and adjusts a picture. One that needs neither stays as it is, map colours included.
pub(crate) fn fit(
    raster: Raster,
    size: [u32; 2],
    framing: &Framing,
    cx: &Context,
) -> Result<Raster> {
    cx.check_cancelled()?;
    let keeps_tones = Framing { fit: Default::default(), ..framing.clone() } == Framing::default();
    if raster.size() == size && keeps_tones {
        return Ok(raster);
    }
    picture::frame(raster.into_rgba(cx)?, size, framing, cx).map(Raster::Color)
}

/// Dithers a picture in full colour. One in map colours keeps every pixel that `how` allows.
pub(crate) fn quantize(raster: Raster, how: &Quantizing, cx: &Context) -> Result<MapImage> {
    cx.check_cancelled()?;
    Ok(match raster {
        // A classic shot is nearly always fit as it is, and copying it would cost a tenth of its time.
        Raster::Map(image) if image.fits(how.version, how.shades) => image,
        Raster::Map(image) => dither::restrict(&image, how, cx)?,
        Raster::Color(image) => dither::quantize(&image, how, cx)?,
    })
}
