//! A picture as it was read, before it has a size.

use glam::{DVec2, UVec2};
use image::{RgbaImage, imageops};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::message;
use crate::picture::svg::Svg;
use crate::picture::{Fit, Window};
use crate::raster::Raster;
use crate::setting::Setting;

#[derive(Clone)]
pub(crate) enum Original {
    Raster(Raster),
    Svg(Svg),
}

impl Original {
    /// In whole pixels.
    pub fn size(&self) -> UVec2 {
        match self {
            Self::Raster(raster) => raster.size().into(),
            Self::Svg(svg) => svg.size().ceil().as_uvec2().max(UVec2::ONE),
        }
    }

    /// The corner and the extent of a crop, or of the whole picture.
    pub fn part(&self, crop: Option<[u32; 4]>) -> Result<[DVec2; 2]> {
        let whole = self.size();
        let Some([x, y, width, height]) = crop else {
            let extent = if let Self::Svg(svg) = self { svg.size() } else { whole.as_dvec2() };
            return Ok([DVec2::ZERO, extent]);
        };
        let [corner, extent] = [UVec2::new(x, y), UVec2::new(width, height)];
        if corner.saturating_add(extent).cmpgt(whole).any() {
            let cause = format!(
                " {x},{y},{width},{height} reaches beyond the picture, which is {} x {}; give the left, \
                 the top, the width and the height",
                whole.x, whole.y
            );
            return Err(Error::usage(message![Setting::Crop, cause]));
        }
        Ok([corner.as_dvec2(), extent.as_dvec2()])
    }

    /// The pixels of a part, and the share of it that is left out of them. An SVG is drawn to fit a
    /// frame of `size`, with `samples` pixels along each of the frame's.
    pub fn into_pixels(
        self,
        crop: Option<[u32; 4]>,
        (size, samples): (UVec2, u32),
        fit: Fit,
        cx: &Context,
    ) -> Result<(RgbaImage, f64)> {
        let [corner, extent] = self.part(crop)?;
        match (self, crop) {
            (Self::Raster(raster), None) => Ok((raster.into_rgba(cx)?, 0.0)),
            (Self::Raster(raster), Some([x, y, width, height])) => Ok((
                imageops::crop_imm(&raster.into_rgba(cx)?, x, y, width, height).to_image(),
                0.0,
            )),
            (Self::Svg(svg), _) => {
                let (window, inner) = Window::fitted(extent, size, fit);
                // Unlike pixels, a drawing can be cut anywhere.
                let corner = corner + (extent - window.extent) / 2.0;
                let lost = 1.0 - (window.extent / extent).element_product();
                Ok((svg.draw(corner, window.extent, inner * samples, cx)?, lost))
            }
        }
    }
}
