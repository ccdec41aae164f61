//! Redraws flat art at another size, where resampling would blur it: fills stay even, edges stay
//! sharp, and lines thinner than a pixel stay whole. Gradients and photographed parts are resampled.
//!
//! A [`sheet::Sheet`] is the original. [`regions`] finds its fills, [`strokes`] explains the pixels
//! between them, and [`scan`] decides each pixel of the result, which is called a cell here.

mod cells;
mod inks;
mod lettering;
mod regions;
mod scan;
mod sheet;
mod strokes;
mod texture;

use glam::UVec2;
use image::RgbaImage;

use self::inks::Inks;
use self::regions::Regions;
use self::sheet::Sheet;
use self::strokes::{Line, Paint, Strokes};
pub(super) use self::texture::is_grainy;
use self::texture::{Noise, PhotoZones};
use super::Evenness;
use super::resize::Window;
use crate::cancel;
use crate::context::Context;
use crate::error::Result;

pub(super) struct Redrawn {
    pub image: RgbaImage,
    pub evenness: Vec<Evenness>,
    /// The share of the opaque pixels that are fills and lines.
    pub drawn: f32,
    /// The share of them that lie in photographed parts.
    pub photographed: f32,
}

/// `resampled` is the same window at the final size. If the picture `is_known` to be a drawing, grain
/// all over it is taken for the noise of a scan.
pub(super) fn redraw(
    original: &RgbaImage,
    window: Window,
    resampled: &RgbaImage,
    is_known: bool,
    cx: &Context,
) -> Result<Redrawn> {
    let size = UVec2::from(resampled.dimensions());
    let sheet = Sheet::new(original, window, size, cx)?;
    let work = (sheet.pixels.len() as u64).max(size.as_u64vec2().element_product());
    let (mut image, inner) = (resampled.clone(), cx.clone());
    cancel::detached(work, cx, move || {
        let noise = Noise::of(&sheet, is_known);
        let mut inks = Inks::default();
        let regions = Regions::find(&sheet, &noise, &mut inks);
        let zones = PhotoZones::find(&sheet, &regions, &noise);
        let strokes = Strokes { sheet: &sheet, regions: &regions, noise: &noise, zones: &zones };
        let mut cells = scan::cells(&strokes, size, &inner)?;
        if sheet.cell.min_element() >= 1.0 {
            lettering::shade(&mut cells, &sheet);
        }
        inks.add_lines(&cells.paints, &noise);

        let mut evenness = Vec::with_capacity(cells.paints.len());
        let [mut opaque, mut drawn, mut photographed] = [0.0_f64; 3];
        for (x, y, pixel) in image.enumerate_pixels_mut() {
            let cell = UVec2::new(x, y).as_ivec2();
            let is_in_photo = zones.holds(sheet.middle_of(cell));
            let (color, even) = match cells.at(cell) {
                Paint::Fill { color, fades: false } => (Some(color), Evenness::Flat),
                Paint::Fill { color, fades: true } => (Some(color), Evenness::Plateau),
                Paint::Line(line) => (Some(inks.along_line(line, cell, &cells)), Evenness::Flat),
                Paint::Tint { ink, ground, strength } => (
                    Some(ground.mix(inks.of_line(Line::on(ground, ink)), strength)),
                    if strength < 1.0 { Evenness::Tint } else { Evenness::Flat },
                ),
                Paint::Gradient(color) => (Some(color), Evenness::Varied),
                // A stray pixel would stand out if it kept its true colour among fills that do not.
                Paint::Unknown if !is_in_photo && cells.is_amid_drawing(cell) => {
                    (Some(sheet.at(sheet.pixel_at(sheet.middle_of(cell)))), Evenness::Tint)
                }
                Paint::Unknown => (None, Evenness::Varied),
            };
            pixel.0 = color.map_or(pixel.0, sheet::Color::to_rgba);
            evenness.push(even);
            if pixel[3] >= 128 {
                let is_varied = even == Evenness::Varied;
                opaque += 1.0;
                // A photo's sky has plateaus too, but not of paper white or black.
                let is_paper = [0..12, 244..256]
                    .iter()
                    .any(|range| pixel.0[..3].iter().all(|&c| range.contains(&i32::from(c))));
                drawn += f64::from(!is_varied && (even != Evenness::Plateau || is_paper));
                photographed += f64::from(is_varied && is_in_photo);
            }
        }
        let [drawn, photographed] =
            [drawn, photographed].map(|part| (part / opaque.max(1.0)) as f32);
        Ok(Redrawn { image, evenness, drawn, photographed })
    })?
}
