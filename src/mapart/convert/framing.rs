//! Puts a picture into its frame.

use glam::UVec2;
use image::RgbaImage;
use rustc_hash::FxHashSet;

use super::{Artwork, Original, backdrop};
use crate::cancel;
use crate::context::Context;
use crate::error::Result;
use crate::map_color::PIXEL_RGB;
use crate::mapart::dither::{Quantizing, opaque};
use crate::picture::style::{self, Findings, Styled, Treatment};
use crate::picture::{Fit, Style, Tones};
use crate::raster::Raster;

/// An SVG is drawn finer than its frame, so that its thin lines can be found, but in no more pixels
/// than this.
const SVG_PIXELS: u64 = 1 << 22;
const MAX_SVG_SAMPLES: u64 = 8;

/// A picture in more map colours than this has been dithered.
const FEW_COLORS: usize = 24;

#[derive(Clone, Copy)]
pub(crate) struct Framing {
    pub size: [u32; 2],
    /// Left, top, width and height.
    pub crop: Option<[u32; 4]>,
    pub fit: Option<Fit>,
    pub treatment: Treatment,
    pub tones: Tones,
    pub background: Option<[u8; 3]>,
    /// Only then does a drawing need redrawing.
    pub is_for_map_colors: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Resizing {
    size: [u32; 2],
    crop: Option<[u32; 4]>,
    fit: Option<Fit>,
    style: Style,
    background: Option<[u8; 3]>,
    is_for_map_colors: bool,
}

impl Framing {
    /// A picture that needs nothing stays as it is, map colours included, and has no findings.
    pub fn apply(
        &self,
        original: Original,
        how: &Quantizing,
        cx: &Context,
    ) -> Result<(Artwork, Option<Findings>)> {
        cx.check_cancelled()?;
        let is_plain = self.crop.is_none() && self.tones == Tones::UNCHANGED;
        let original = match original {
            Original::Raster(Raster::Map(image))
                if is_plain && [image.width, image.height] == self.size =>
            {
                return Ok((
                    Raster::Map(backdrop::behind_map(image, self.background, how, cx)?).into(),
                    None,
                ));
            }
            other => other,
        };
        self.finish(self.resize(original, cx)?, cx)
    }

    /// All that [`Self::resize`] depends on, for a still picture.
    pub fn resizing(&self) -> Resizing {
        let Self { size, crop, fit, treatment, tones: _, background, is_for_map_colors } = *self;
        Resizing { size, crop, fit, style: treatment.style, background, is_for_map_colors }
    }

    pub fn finish(&self, resized: Styled, cx: &Context) -> Result<(Artwork, Option<Findings>)> {
        let Styled { mut image, evenness, findings } = resized;
        self.tones.apply(&mut image, cx)?;
        backdrop::behind(&mut image, self.background, cx)?;
        Ok((Artwork { raster: Raster::Color(image), evenness }, Some(findings)))
    }

    pub fn resize(&self, original: Original, cx: &Context) -> Result<Styled> {
        let size = UVec2::from(self.size);
        let mut treatment = self.treatment;
        let is_auto = treatment.style == Style::Auto;
        let may_redraw = treatment.style == Style::Drawing || is_auto && self.is_for_map_colors;
        let samples =
            (SVG_PIXELS / size.as_u64vec2().element_product()).isqrt().clamp(1, MAX_SVG_SAMPLES);
        let samples = if may_redraw { samples as u32 } else { 1 };

        let mut fit = self.fit;
        match &original {
            Original::Raster(Raster::Map(_)) if is_auto && original.size().cmple(size).all() => {
                treatment = Style::Pixel.into();
            }
            Original::Svg(_) if is_auto && !may_redraw => treatment = Style::Photo.into(),
            _ => {}
        }
        let is_svg = matches!(original, Original::Svg(_));
        let (mut image, lost) =
            original.into_pixels(self.crop, (size, samples), fit.unwrap_or_default(), cx)?;
        if is_svg {
            fit = Some(Fit::Contain);
        }
        if may_redraw {
            // Soft edges must blend with the background before they are made sharp.
            backdrop::behind(&mut image, self.background, cx)?;
        }
        if is_auto
            && image.dimensions() == size.into()
            && let Some(colors) = map_colors_in(&image, cx)?
        {
            return Ok(Styled::as_it_is(image, colors <= FEW_COLORS));
        }
        let mut styled = style::resize(image, size, fit, treatment, may_redraw, cx)?;
        styled.findings.lost = styled.findings.lost.max(lost);
        Ok(styled)
    }
}

/// How many colours a picture has, if all are map colours.
fn map_colors_in(image: &RgbaImage, cx: &Context) -> Result<Option<usize>> {
    let mut colors = FxHashSet::default();
    for band in cancel::bands(image.as_chunks().0, cx) {
        if band?
            .iter()
            .filter_map(opaque)
            .any(|rgb| colors.insert(rgb) && !PIXEL_RGB[4..].contains(&rgb))
        {
            return Ok(None);
        }
    }
    Ok(Some(colors.len()))
}
