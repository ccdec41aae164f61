//! A picture laid over every frame, such as a hand or a logo.

use glam::UVec2;
use image::{Pixel, RgbaImage};

use super::{Artwork, Original};
use crate::context::Context;
use crate::error::Result;
use crate::mapart::dither::Quantizing;
use crate::picture::{self, Evenness, Fit, Style, style};
use crate::raster::Raster;

/// It has the size of the frame.
pub(crate) struct Overlay(RgbaImage);

impl Overlay {
    /// The picture sits in the bottom right corner, shrunk if it does not fit.
    pub fn new(original: Original, frame_size: [u32; 2], cx: &Context) -> Result<Self> {
        let frame_size = UVec2::from(frame_size);
        let whole = original.size().as_dvec2();
        let scale = (frame_size.as_dvec2() / whole).min_element().min(1.0);
        let size = (whole * scale).map(f64::round).as_uvec2().max(UVec2::ONE);
        let (image, _) = original.into_pixels(None, (size, 1), Fit::Stretch, cx)?;
        let image =
            style::resize(image, size, Some(Fit::Stretch), Style::Photo.into(), false, cx)?.image;
        picture::placed(&image, frame_size - size, frame_size, cx).map(Self)
    }

    /// A frame in map colours keeps every pixel that is not covered.
    pub fn lay_over(&self, frame: Artwork, how: &Quantizing, cx: &Context) -> Result<Artwork> {
        let Artwork { raster: frame, mut evenness } = frame;
        let mut covered = frame.copy_rgba(cx)?;
        for (row, layer) in covered.rows_mut().zip(self.0.rows()) {
            cx.check_cancelled()?;
            row.zip(layer).for_each(|(below, above)| below.blend(above));
        }
        let Raster::Map(mut image) = frame else {
            let hidden = evenness.iter_mut().zip(self.0.pixels()).filter(|(_, layer)| layer[3] > 0);
            hidden.for_each(|(even, _)| *even = Evenness::Varied);
            return Ok(Artwork { raster: Raster::Color(covered), evenness });
        };
        let covered = super::quantize(Raster::Color(covered).into(), how, cx)?;
        for ((pixel, covered), layer) in
            image.pixels.iter_mut().zip(covered.pixels).zip(self.0.pixels())
        {
            if layer[3] > 0 {
                *pixel = covered;
            }
        }
        Ok(Raster::Map(image).into())
    }
}
