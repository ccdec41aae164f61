//! The library's way to take a picture.

use std::path::Path;

use super::aim::Aim;
use super::shot::Shot;
use super::studio::Studio;
use crate::error::Result;
use crate::export::still;
use crate::raster::Raster;
use crate::world::{DimensionId, Save};

/// A finished picture of a save.
#[derive(Clone, Debug)]
pub struct Photo {
    raster: Raster,
    record: serde_json::Value,
}

impl Save {
    /// Takes one picture, on rayon's current thread pool.
    pub fn photograph(&self, shot: &Shot) -> Result<Photo> {
        let dimension = shot.dimension.as_deref().map(DimensionId::parse);
        let placement = Aim { dimension, ..shot.pose.map(Aim::at).unwrap_or_default() }
            .resolve(self, shot.eye)?;
        let exposure = Studio::new(self.report()).shoot(self, shot, &placement, self.version())?;
        exposure.warn(self, &placement);
        Ok(Photo { raster: exposure.raster, record: shot.record(&placement) })
    }
}

impl Photo {
    /// In pixels.
    pub fn width(&self) -> u32 {
        self.raster.size()[0]
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.raster.size()[1]
    }

    /// Four bytes of sRGB and alpha for each pixel, row by row from the top left.
    pub fn to_rgba(&self) -> Vec<u8> {
        self.raster.to_rgba().into_owned().into_raw()
    }

    /// For a classic shot, the bytes that a map file would hold: `4 * base colour + shade`.
    pub fn map_pixels(&self) -> Option<&[u8]> {
        match &self.raster {
            Raster::Map(image) => Some(&image.pixels),
            Raster::Color(_) => None,
        }
    }

    /// Writes a PNG, JPEG, WebP or BMP, as the name's ending says. The file appears whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        still::draft(path.as_ref(), &self.raster, Some(&self.record))?.commit()
    }
}
