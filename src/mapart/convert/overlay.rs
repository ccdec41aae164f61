//! A picture laid over another, such as a hand, a logo or a caption.

use glam::UVec2;
use image::{Pixel, RgbaImage};

use super::{Artwork, Original};
use crate::context::Context;
use crate::error::Result;
use crate::mapart::dither::Quantizing;
use crate::picture::{self, Evenness, Fit, Style, style};
use crate::raster::Raster;

pub(crate) struct Overlay {
    /// It has the size of the frame.
    sheet: RgbaImage,
    /// Of the pixels that it covers.
    evenness: Evenness,
}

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
        let sheet = picture::placed(&image, frame_size - size, frame_size, cx)?;
        Ok(Self { sheet, evenness: Evenness::Varied })
    }

    /// A sheet of the frame's size, whose colours are not to be dithered.
    pub fn of_flat_colors(sheet: RgbaImage) -> Self {
        Self { sheet, evenness: Evenness::Flat }
    }

    /// A frame in map colours keeps every pixel that is not covered.
    pub fn lay_over(&self, frame: Artwork, how: &Quantizing, cx: &Context) -> Result<Artwork> {
        let Artwork { raster: frame, mut evenness } = frame;
        let mut covered = frame.copy_rgba(cx)?;
        for (row, layer) in covered.rows_mut().zip(self.sheet.rows()) {
            cx.check_cancelled()?;
            row.zip(layer).for_each(|(below, above)| below.blend(above));
        }
        let Raster::Map(mut image) = frame else {
            if self.evenness != Evenness::Varied {
                evenness.resize(covered.pixels().len(), Evenness::Varied);
            }
            let hidden =
                evenness.iter_mut().zip(self.sheet.pixels()).filter(|(_, layer)| layer[3] > 0);
            hidden.for_each(|(even, _)| *even = self.evenness);
            return Ok(Artwork { raster: Raster::Color(covered), evenness });
        };
        let covered = super::quantize(Raster::Color(covered).into(), how, cx)?;
        for ((pixel, covered), layer) in
            image.pixels.iter_mut().zip(covered.pixels).zip(self.sheet.pixels())
        {
            if layer[3] > 0 {
                *pixel = covered;
            }
        }
        Ok(Raster::Map(image).into())
    }
}
