//! A picture laid over every frame, such as a hand or a logo.

use glam::UVec2;
use image::{Pixel, RgbaImage};

use crate::context::Context;
use crate::error::Result;
use crate::mapart::dither::Quantizing;
use crate::picture::{self, Fit, Framing};
use crate::raster::Raster;

/// It has the size of the frame.
pub(crate) struct Overlay(RgbaImage);

impl Overlay {
    /// The picture sits in the bottom right corner, shrunk if it does not fit.
    pub fn new(image: RgbaImage, frame_size: [u32; 2], cx: &Context) -> Result<Self> {
        let frame_size = UVec2::from(frame_size);
        let whole = UVec2::from(image.dimensions()).as_dvec2();
        let scale = (frame_size.as_dvec2() / whole).min_element().min(1.0);
        let size = (whole * scale).map(f64::round).as_uvec2().max(UVec2::ONE);
        let stretch = Framing { fit: Fit::Stretch, ..Framing::default() };
        let image = picture::frame(image, size.into(), &stretch, cx)?;
        picture::placed(&image, frame_size - size, frame_size, cx).map(Self)
    }

    /// A frame in map colours keeps every pixel that is not covered.
    pub fn lay_over(&self, frame: Raster, how: &Quantizing, cx: &Context) -> Result<Raster> {
        let mut covered = frame.copy_rgba(cx)?;
        for (row, layer) in covered.rows_mut().zip(self.0.rows()) {
            cx.check_cancelled()?;
            row.zip(layer).for_each(|(below, above)| below.blend(above));
        }
        let Raster::Map(mut image) = frame else { return Ok(Raster::Color(covered)) };
        let covered = super::quantize(Raster::Color(covered), how, cx)?;
        for ((pixel, covered), layer) in
            image.pixels.iter_mut().zip(covered.pixels).zip(self.0.pixels())
        {
            if layer[3] > 0 {
                *pixel = covered;
            }
        }
        Ok(Raster::Map(image))
    }
}
