//! The pictures that hang in the sky: a pack's, or else our own, whose numbers are tuned by eye.

use std::sync::Arc;

use glam::Vec2;
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};

use crate::cache::{Lazy, Log};
use crate::pack::{Assets, well_known};

/// The clouds' pattern repeats after this many cells.
pub(crate) const CLOUD_CELLS: u32 = 256;

/// The width and height of a cell, in blocks. The game's.
pub(crate) const CLOUD_BLOCKS: f64 = 12.0;
pub(crate) const CLOUD_THICKNESS: f32 = 4.0;

/// Each picture is loaded when it is first looked at.
pub(crate) struct SkyTextures {
    assets: Arc<Assets>,
    sun: Lazy<SkyTexture>,
    moon: Lazy<SkyTexture>,
    end: Lazy<SkyTexture>,
    clouds: Lazy<Vec<u8>>,
}

/// A texture that adds light. Its colours are already multiplied by their alpha.
pub(crate) struct SkyTexture {
    pub size: Vec2,
    /// Row by row, with red in the low byte.
    pub texels: Vec<u32>,
}

impl SkyTextures {
    pub fn new(assets: Arc<Assets>) -> Self {
        let [sun, moon, end] = Default::default();
        Self { assets, sun, moon, end, clouds: Lazy::default() }
    }

    pub fn sun(&self, log: &Log) -> &SkyTexture {
        self.sun.get(log, |log| {
            match well_known::SUN.into_iter().find_map(|id| self.assets.texture(id, log)) {
                Some(image) => SkyTexture::of(&image),
                None => SkyTexture::square([255, 252, 214], [200, 150, 50]),
            }
        })
    }

    /// It is always full.
    pub fn moon(&self, log: &Log) -> &SkyTexture {
        let first_phase = |log: &Log| {
            let phases = self.assets.texture(well_known::MOON_PHASES, log)?;
            let (width, height) = (phases.width().div_ceil(4), phases.height().div_ceil(2));
            Some(imageops::crop_imm(&*phases, 0, 0, width, height).to_image().into())
        };
        self.moon.get(log, |log| {
            match self.assets.texture(well_known::FULL_MOON, log).or_else(|| first_phase(log)) {
                Some(image) => SkyTexture::of(&image),
                None => SkyTexture::square([205, 212, 228], [30, 36, 60]),
            }
        })
    }

    pub fn end(&self, log: &Log) -> &SkyTexture {
        let grain = |x: u32, y: u32| {
            let grey = 90 + (noise(y << 7 | x) % 64) as u8;
            Rgba([grey, grey - 28, grey + 36, 255])
        };
        self.end.get(log, |log| match self.assets.texture(well_known::END_SKY, log) {
            Some(image) => SkyTexture::of(&image),
            None => SkyTexture::of(&RgbaImage::from_fn(128, 128, grain)),
        })
    }

    /// 1 where a cloud is, by z and then x.
    pub fn clouds(&self, log: &Log) -> &[u8] {
        let pattern_of =
            |image: &RgbaImage| image.pixels().map(|texel| u8::from(texel[3] > 9)).collect();
        self.clouds.get(log, |log| match self.assets.texture(well_known::CLOUDS, log) {
            Some(image) if image.dimensions() == (CLOUD_CELLS, CLOUD_CELLS) => pattern_of(&image),
            Some(image) => pattern_of(&imageops::resize(
                &*image,
                CLOUD_CELLS,
                CLOUD_CELLS,
                FilterType::Nearest,
            )),
            None => own_clouds(),
        })
    }
}

impl SkyTexture {
    fn of(image: &RgbaImage) -> Self {
        let texels = image.pixels().map(|&Rgba(texel)| {
            u32::from_le_bytes(
                texel.map(|channel| (u32::from(channel) * u32::from(texel[3]) / 255) as u8),
            )
        });
        Self {
            size: Vec2::new(image.width() as f32, image.height() as f32),
            texels: texels.collect(),
        }
    }

    /// A bright square in a halo.
    fn square(core: [u8; 3], halo: [u8; 3]) -> Self {
        Self::of(&RgbaImage::from_fn(64, 64, |x, y| {
            let gap = ((Vec2::new(x as f32, y as f32) - 31.5).abs() - 8.0).max(Vec2::ZERO).length();
            let strength = (1.0 - gap / 22.0).max(0.0).powi(3);
            let ([r, g, b], alpha) =
                if gap == 0.0 { (core, 255) } else { (halo, (strength * 200.0) as u8) };
            Rgba([r, g, b, alpha])
        }))
    }
}

/// Clusters of three boxes, strewn over about a quarter of the sky.
fn own_clouds() -> Vec<u8> {
    let mut pattern = vec![0; (CLOUD_CELLS * CLOUD_CELLS) as usize];
    for (cloud, part) in (0..700).flat_map(|cloud| (0..3).map(move |part| (cloud, part))) {
        let [x, z, ..] = noise(cloud).to_le_bytes();
        let [right, down, width, depth] = noise(cloud + (part + 1) * 1000).to_le_bytes();
        for row in (0..2 + depth % 4).map(|step| z.wrapping_add(down % 5 + step)) {
            for column in (0..2 + width % 4).map(|step| x.wrapping_add(right % 5 + step)) {
                pattern[usize::from(row) << 8 | usize::from(column)] = 1;
            }
        }
    }
    pattern
}

/// Bits that look random and depend only on `seed`.
#[inline(always)]
pub(crate) fn noise(seed: u32) -> u32 {
    let stir = |bits: u32, by: u32| (bits ^ bits >> 15).wrapping_mul(by);
    let bits = stir(stir(seed.wrapping_mul(0x9e37_79b1) ^ 0x5bd1_e995, 0x85eb_ca6b), 0xc2b2_ae35);
    bits ^ bits >> 16
}
