//! Converts colours from a picture's embedded profile to sRGB.
//!
//! As in a browser, a profile that is damaged or does not suit its picture is passed over.

use std::sync::Arc;

use image::{DynamicImage, ImageBuffer, RgbImage, RgbaImage};
use moxcms::{
    CicpProfile, ColorProfile, DataColorSpace, Layout, MatrixCoefficients, TransformExecutor,
    TransformOptions,
};
use rayon::prelude::*;

use crate::color;

/// sRGB profiles differ in their rounding, by up to so many levels of 255.
const SRGB_TOLERANCE: u8 = 2;

const PIXELS_PER_TASK: usize = 1 << 14;

type Transform<T> = Arc<dyn TransformExecutor<T> + Send + Sync>;

/// An RGB or grey colour space other than sRGB.
pub(super) struct Profile {
    source: ColorProfile,
    to_srgb: Transform<u8>,
}

impl Profile {
    pub fn of_icc(icc: &[u8], has_color: bool) -> Option<Self> {
        let profile = ColorProfile::new_from_slice(icc).ok()?;
        match profile.color_space {
            DataColorSpace::Rgb => Self::new(profile),
            // Grey is any RGB space's neutral axis, under the profile's own curve.
            DataColorSpace::Gray if !has_color && profile.pcs == DataColorSpace::Xyz => {
                let mut neutral = ColorProfile::new_srgb();
                neutral.red_trc = profile.gray_trc.clone();
                neutral.green_trc = profile.gray_trc.clone();
                neutral.blue_trc = profile.gray_trc;
                Self::new(neutral)
            }
            _ => None,
        }
    }

    /// From a PNG's `cICP` chunk.
    pub fn of_code_points(points: png::CodingIndependentCodePoints) -> Option<Self> {
        Self::new(ColorProfile::new_from_cicp(CicpProfile {
            color_primaries: points.color_primaries.try_into().ok()?,
            transfer_characteristics: points.transfer_function.try_into().ok()?,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: true,
        }))
    }

    /// `None` if it is sRGB, so that such a picture keeps its exact pixels.
    fn new(source: ColorProfile) -> Option<Self> {
        let srgb = ColorProfile::new_srgb();
        let to_srgb =
            source.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgba, options()).ok()?;
        let levels = || (0..=255).step_by(15);
        let cube = levels()
            .flat_map(|r| levels().flat_map(move |g| levels().map(move |b| [r, g, b, 255])));
        let probe: Vec<u8> = cube.flatten().collect();
        let converted = convert::<_, 4>(&to_srgb, &probe)?;
        let differs = probe.iter().zip(converted).any(|(a, b)| a.abs_diff(b) > SRGB_TOLERANCE);
        differs.then_some(Self { source, to_srgb })
    }

    pub fn to_srgb(&self, image: &DynamicImage) -> Option<RgbaImage> {
        let (width, height) = (image.width(), image.height());
        let color = image.color();
        if color.bytes_per_pixel() == color.channel_count() {
            let converted = convert::<_, 4>(&self.to_srgb, &image.to_rgba8())?;
            return RgbaImage::from_raw(width, height, converted);
        }
        // In a linear or very wide space, rounding to 8 bits first would band the shadows.
        let srgb = ColorProfile::new_srgb();
        let deep = self.source.create_transform_16bit(Layout::Rgba, &srgb, Layout::Rgba, options());
        let converted = convert::<_, 4>(&deep.ok()?, &image.to_rgba16())?;
        Some(
            DynamicImage::ImageRgba16(ImageBuffer::from_raw(width, height, converted)?)
                .into_rgba8(),
        )
    }
}

/// A printer's profile.
pub(super) struct InkProfile(Transform<u8>);

impl InkProfile {
    pub fn of_icc(icc: &[u8]) -> Option<Self> {
        let profile = ColorProfile::new_from_slice(icc).ok();
        let profile = profile.filter(|profile| profile.color_space == DataColorSpace::Cmyk)?;
        // moxcms calls any four channels RGBA.
        let srgb = ColorProfile::new_srgb();
        profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgb, options()).ok().map(Self)
    }

    /// In `inks`, 255 is full cover.
    pub fn to_srgb(&self, inks: &[u8], width: u32, height: u32) -> Option<RgbImage> {
        // As in a print's proof on screen, the darkest that the inks can make stands for black.
        let darkest = convert::<_, 3>(&self.0, &[255; 4])?.try_into().ok()?;
        let black = color::to_linear(darkest).element_sum() / 3.0;
        let stretch =
            |level| color::to_srgb((color::to_linear([level; 3]) - black) / (1.0 - black))[0];
        let stretched: Vec<u8> = (0..=255).map(stretch).collect();
        let mut samples = convert::<_, 3>(&self.0, inks)?;
        samples.iter_mut().for_each(|sample| *sample = stretched[usize::from(*sample)]);
        RgbImage::from_raw(width, height, samples)
    }
}

fn options() -> TransformOptions {
    // A profile's own curves count, and fixed point is levels out in the shadows.
    TransformOptions {
        allow_use_cicp_transfer: false,
        prefer_fixed_point: false,
        ..TransformOptions::default()
    }
}

/// From pixels of four channels to pixels of `CHANNELS`.
fn convert<T: Copy + Default + Send + Sync, const CHANNELS: usize>(
    transform: &Transform<T>,
    pixels: &[T],
) -> Option<Vec<T>> {
    let mut converted = vec![T::default(); pixels.len() / 4 * CHANNELS];
    let targets = converted.par_chunks_mut(CHANNELS * PIXELS_PER_TASK);
    let tasks = pixels.par_chunks(4 * PIXELS_PER_TASK).zip(targets);
    tasks.try_for_each(|(from, to)| transform.transform(from, to)).ok()?;
    Some(converted)
}
