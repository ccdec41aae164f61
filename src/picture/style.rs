//! Tells photos, drawings and pixel art apart, and brings each to its size in the way that suits it.

use glam::{DVec2, UVec2};
use image::RgbaImage;

use super::pixel_art::Grid;
use super::resize::{self, Window};
use super::{Evenness, Fit, drawing, pixel_art, placed};
use crate::context::Context;
use crate::error::Result;

/// What kind of picture an image is, which decides how it is resized and where it is dithered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Style {
    /// Whichever of the others it looks like.
    #[default]
    Auto,
    /// Resampled, and dithered all over.
    Photo,
    /// Even fills and whole lines. Gradients and photographed parts are dithered.
    Drawing,
    /// Scaled by a whole number, and not dithered.
    Pixel,
}

/// A picture at its final size.
#[derive(Clone)]
pub(crate) struct Styled {
    pub image: RgbaImage,
    /// For each pixel, or empty if all are varied.
    pub evenness: Vec<Evenness>,
    pub findings: Findings,
}

#[derive(Clone, Copy)]
pub(crate) struct Findings {
    /// Its style is never [`Style::Auto`].
    pub treatment: Treatment,
    /// Whether it has both drawn and photographed parts.
    pub is_mixed: bool,
    /// The share of the original that the frame cuts off.
    pub lost: f64,
}

/// What is asked for, or what one frame of a film has settled for all.
#[derive(Clone, Copy, Default)]
pub(crate) struct Treatment {
    pub style: Style,
    grid: Option<Grid>,
}

impl From<Style> for Treatment {
    fn from(style: Style) -> Self {
        Self { style, grid: None }
    }
}

/// A crop may lose this share of a picture without a word.
pub(crate) const SLIGHT_LOSS: f64 = 0.1;

/// A picture with a smaller share of one kind is not mixed.
const LEAST_PART: f32 = 0.15;

/// Unless it `may_redraw`, whatever is not found to be pixel art is a photo.
pub(crate) fn resize(
    image: RgbaImage,
    size: UVec2,
    fit: Option<Fit>,
    Treatment { style, grid }: Treatment,
    may_redraw: bool,
    cx: &Context,
) -> Result<Styled> {
    let known = grid.filter(|grid| grid.suits(&image));
    if let Some(grid) =
        known.map_or_else(|| grid_of(&image, size, style, cx), |grid| Ok(Some(grid)))?
    {
        return scale_whole(&image, grid, size, fit, cx);
    }
    let whole = UVec2::from(image.dimensions());
    let (window, inner) = Window::fitted(whole.as_dvec2(), size, fit.unwrap_or_default());
    let resampled =
        if whole == size { None } else { Some(resize::window(&image, window, inner, cx)?) };
    let is_known = style == Style::Drawing;
    let redrawn = if is_known || style == Style::Auto && may_redraw && !drawing::is_grainy(&image) {
        Some(drawing::redraw(&image, window, resampled.as_ref().unwrap_or(&image), is_known, cx)?)
    } else {
        None
    };
    // Lines on gradients leave next to nothing drawn, but nothing photographed either.
    let is_drawn = |redrawn: &drawing::Redrawn| {
        is_known
            || redrawn.drawn >= LEAST_PART
            || redrawn.drawn > 0.005_f32.max(redrawn.photographed)
    };
    let lost = 1.0 - window.extent.element_product() / whole.as_dvec2().element_product();
    let styled = match redrawn.filter(is_drawn) {
        Some(drawing::Redrawn { image, evenness, drawn, photographed }) => {
            let style =
                if is_known || drawn >= photographed { Style::Drawing } else { Style::Photo };
            let findings =
                Findings { treatment: style.into(), is_mixed: photographed >= LEAST_PART, lost };
            Styled { image, evenness, findings }
        }
        None => Styled::photo(resampled.unwrap_or(image), lost),
    };
    styled.centered(size, cx)
}

fn grid_of(image: &RgbaImage, size: UVec2, style: Style, cx: &Context) -> Result<Option<Grid>> {
    let whole = UVec2::from(image.dimensions());
    let fits = |grid: &Grid| grid.size().cmple(size).all();
    if !matches!(style, Style::Auto | Style::Pixel) {
        return Ok(None);
    }
    let is_native =
        || Ok(style == Style::Pixel || whole.cmple(size).all() && pixel_art::is_native(image, cx)?);
    // Art that has the frame's very size is laid out as its maker wants it.
    if (whole != size || !is_native()?)
        && let Some(grid) = Grid::find(image, cx)?.filter(fits)
    {
        return Ok(Some(grid));
    }
    is_native().map(|is_native| is_native.then(|| Grid::within(image, size)))
}

/// Unless `fit` says otherwise, the art is cropped only if that loses little.
fn scale_whole(
    image: &RgbaImage,
    grid: Grid,
    size: UVec2,
    fit: Option<Fit>,
    cx: &Context,
) -> Result<Styled> {
    let whole = grid.size().as_dvec2();
    let exact = size.as_dvec2() / whole;
    let loss = |scale: DVec2| 1.0 - (exact / scale).min(DVec2::ONE).element_product();
    let covering = DVec2::splat(exact.max_element().ceil());
    let scale = match fit {
        Some(Fit::Stretch) => exact,
        Some(Fit::Crop) => covering,
        None if loss(covering) <= SLIGHT_LOSS => covering,
        _ => DVec2::splat(exact.min_element().floor()),
    };
    let image = pixel_art::enlarged(&grid.read(image, cx)?.0, scale, size, cx)?;
    let evenness = vec![Evenness::Flat; image.len() / 4];
    let treatment = Treatment { style: Style::Pixel, grid: Some(grid) };
    Ok(Styled {
        image,
        evenness,
        findings: Findings { treatment, is_mixed: false, lost: loss(scale) },
    })
}

impl Styled {
    /// For a picture that was made for its frame.
    pub fn as_it_is(image: RgbaImage, is_flat: bool) -> Self {
        let mut styled = Self::photo(image, 0.0);
        if is_flat {
            styled.evenness = vec![Evenness::Flat; styled.image.len() / 4];
            styled.findings.treatment = Style::Pixel.into();
        }
        styled
    }

    fn photo(image: RgbaImage, lost: f64) -> Self {
        let findings = Findings { treatment: Style::Photo.into(), is_mixed: false, lost };
        Self { image, evenness: Vec::new(), findings }
    }

    /// Between transparent bars, if it is smaller than `size`.
    fn centered(self, size: UVec2, cx: &Context) -> Result<Self> {
        let inner = UVec2::from(self.image.dimensions());
        if inner == size {
            return Ok(self);
        }
        let corner = (size - inner) / 2;
        let mut evenness = vec![Evenness::Flat; size.x as usize * size.y as usize];
        let rows = evenness.chunks_mut(size.x as usize).skip(corner.y as usize);
        let mut own = self.evenness.chunks(inner.x as usize);
        for row in rows.take(inner.y as usize) {
            let part = &mut row[corner.x as usize..][..inner.x as usize];
            match own.next() {
                Some(own) => part.copy_from_slice(own),
                None => part.fill(Evenness::Varied),
            }
        }
        Ok(Self { image: placed(&self.image, corner, size, cx)?, evenness, ..self })
    }
}
