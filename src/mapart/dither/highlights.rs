//! Where a palette's white is dull, squeezes a picture's lightest tones under it, so that they do not
//! all come out alike. Darker tones stay true.

use glam::Vec3;
use image::RgbaImage;
use rayon::prelude::*;

use super::opaque;
use super::palette::{Palette, light_of};
use crate::cancel::{self, BAND_LEN};
use crate::color;
use crate::context::Context;
use crate::error::Result;

/// A white of this tone needs no help.
const FULL_WHITE: f32 = 248.0;

/// For each step of tone that the palette lacks, so many that it has make room.
const ROOM: f32 = 1.25;

/// The square root of the luminance, up to 255, which is close to sRGB and far quicker.
fn tone(light: Vec3) -> f32 {
    light.dot(color::LUMINANCE).sqrt() * 255.0
}

pub(super) fn fit(image: &mut RgbaImage, palette: &Palette, cx: &Context) -> Result<()> {
    let white = palette.0.iter().map(|entry| tone(light_of(entry.pixel))).fold(0.0, f32::max);
    if white >= FULL_WHITE {
        return Ok(());
    }
    let lightest = lightest(image, cx)?;
    if lightest <= white + 1.0 {
        return Ok(());
    }
    let knee = (white - ROOM * (lightest - white)).max(0.0);
    let slope = (white - knee) / (lightest - knee);
    image.as_chunks_mut::<4>().0.par_chunks_mut(BAND_LEN / 16).try_for_each(|band| {
        for rgba in band {
            let light = color::to_linear([rgba[0], rgba[1], rgba[2]]);
            let tone = tone(light);
            if tone > knee {
                let factor = (knee + (tone - knee) * slope) / tone;
                rgba[..3].copy_from_slice(&color::to_srgb(light * factor * factor));
            }
        }
        cx.check_cancelled()
    })
}

/// Leaves out the lightest hundredth: a few glints are no reason to darken the rest.
fn lightest(image: &RgbaImage, cx: &Context) -> Result<f32> {
    let mut counts = [0_u64; 256];
    for band in cancel::bands(image.as_chunks().0, cx) {
        for rgb in band?.iter().filter_map(opaque) {
            counts[usize::from(tone(color::to_linear(rgb)).round() as u8)] += 1;
        }
    }
    let glints = counts.iter().sum::<u64>() / 100;
    let is_common = |&tone: &usize| counts[tone..].iter().sum::<u64>() > glints;
    Ok((0..counts.len()).rfind(is_common).unwrap_or(0) as f32)
}
