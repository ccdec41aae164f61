//! Pictures of what maps will show.

use std::path::{Path, PathBuf};

use image::Rgba;

use super::files;
use super::settings::plan::check_zoom;
use crate::context::Context;
use crate::error::Result;
use crate::fs::atomic::Sealed;
use crate::fs::check_distinct;
use crate::map_color::{MAP_SIZE, MapImage};
use crate::raster::Raster;
use crate::setting::Setting;

/// The length of the grid's black and white dashes, in map pixels. They show on any picture.
const DASH: u32 = 4;

/// A picture to write beside maps. A dry run writes it too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preview {
    /// A `.png`, `.jpg`, `.webp` or `.bmp`.
    pub path: PathBuf,
    /// Repeats each pixel so many times across and down.
    pub zoom: u32,
    /// Draws the borders between maps.
    pub grid: bool,
}

impl Preview {
    /// With no zoom and no grid.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), zoom: 1, grid: false }
    }

    pub(super) fn check(&self, source: &Path, size: [u32; 2]) -> Result<()> {
        files::check_still_name(&self.path).map_err(|error| error.about(Setting::Preview))?;
        check_distinct(source, &self.path)?;
        check_zoom(self.zoom, size)
    }

    pub(super) fn draft(&self, image: &MapImage, cx: &Context) -> Result<Sealed> {
        let picture = magnified(Raster::Map(image.clone()), self.zoom, self.grid, cx)?;
        files::draft_still(&self.path, &picture, None, cx)
    }
}

/// Zoomed, and with the borders between maps if `grid`.
pub(super) fn magnified(raster: Raster, zoom: u32, grid: bool, cx: &Context) -> Result<Raster> {
    let raster = raster.zoomed(zoom, cx)?;
    if !grid {
        return Ok(raster);
    }
    let mut image = raster.into_rgba(cx)?;
    let (width, height) = image.dimensions();
    let borders =
        |side: u32| (1..side.div_ceil(MAP_SIZE * zoom)).map(move |map| map * MAP_SIZE * zoom);
    let dash = |along: u32| {
        Rgba(if (along / (DASH * zoom)).is_multiple_of(2) { [0, 0, 0, 255] } else { [255; 4] })
    };
    for x in borders(width) {
        (0..height).for_each(|y| image[(x, y)] = dash(y));
    }
    for y in borders(height) {
        (0..width).for_each(|x| image[(x, y)] = dash(x));
    }
    Ok(Raster::Color(image))
}
