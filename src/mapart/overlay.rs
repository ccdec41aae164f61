//! A picture laid over every frame, such as a hand or a logo.

use image::{RgbaImage, imageops};

use super::{Quantizing, convert};
use crate::context::Context;
use crate::error::Result;
use crate::picture::{self, Fit, Framing};
use crate::raster::Raster;

/// It has the size of the frame.
pub(crate) struct Overlay(RgbaImage);

impl Overlay {
    /// The picture sits in the bottom right corner, shrunk if it does not fit.
    pub fn new(image: RgbaImage, [width, height]: [u32; 2], cx: &Context) -> Result<Self> {
        cx.check_cancelled()?;
        let scale = (f64::from(width) / f64::from(image.width()))
            .min(f64::from(height) / f64::from(image.height()))
            .min(1.0);
        let [across, down] = [image.width(), image.height()]
            .map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
        let image = picture::frame(
            &image,
            across,
            down,
            &Framing { fit: Fit::Stretch, ..Framing::default() },
        );
        let mut layer = RgbaImage::new(width, height);
        imageops::replace(&mut layer, &image, (width - across).into(), (height - down).into());
        Ok(Self(layer))
    }

    /// A frame in map colours keeps every pixel that is not covered.
    pub fn lay_over(&self, frame: Raster, how: &Quantizing, cx: &Context) -> Result<Raster> {
        let mut covered = frame.to_rgba().into_owned();
        imageops::overlay(&mut covered, &self.0, 0, 0);
        let Raster::Map(mut image) = frame else { return Ok(Raster::Color(covered)) };
        let covered = convert::quantize(Raster::Color(covered), how, cx)?;
        let pixels = image.pixels.iter_mut().zip(covered.pixels).zip(self.0.pixels());
        pixels.filter(|(_, layer)| layer[3] > 0).for_each(|((pixel, covered), _)| *pixel = covered);
        Ok(Raster::Map(image))
    }
}
