//! From the sums of a picture's paths to its pixels: denoising, exposure, bloom and the filmic curve.

mod bloom;
mod defocus;
mod denoise;
mod plate;
mod tone;

use glam::{IVec2, UVec2, Vec3, Vec3A};
use image::{Rgba32FImage, RgbaImage};
use parking_lot::Mutex;
use rayon::prelude::*;

pub(super) use self::plate::{Plate, Sums, Tile};
use self::tone::Meter;
use super::film::workers;
use crate::color;
use crate::context::Context;
use crate::error::Result;

/// What the darkroom must know of the camera and the light.
pub(super) struct Optics {
    pub eye: Vec3A,
    pub forward: Vec3A,
    /// A pixel's width in blocks: at the eye, and what each block further adds.
    pub footprint: [f32; 2],
    pub aperture: f32,
    pub focus: f32,
    /// The mean luminance of a natural sky, else 0.
    pub sky: f32,
}

/// A picture in linear light, row by row.
pub(crate) struct Negative {
    /// The share of it that shows blocks.
    pub coverage: f32,
    /// How many every pixel got.
    pub paths: u32,
    /// In blocks.
    pub focus: f32,
    size: UVec2,
    pixels: Vec<Pixel>,
    metered: f32,
    sky: f32,
}

/// Its light is multiplied by its alpha.
#[derive(Clone, Copy, Default)]
struct Pixel {
    /// What surfaces scatter. The sky's light and the lamps' own are apart, so that they can keep their look at any
    /// exposure.
    light: Vec3,
    sky: Vec3,
    glow: Vec3,
    alpha: f32,
}

impl Negative {
    pub(super) fn new(
        plate: &Plate,
        optics: &Optics,
        denoises: bool,
        cx: &Context,
    ) -> Result<Self> {
        let denoised = denoises.then(|| denoise::scattered_light(plate, optics, cx)).transpose()?;
        let mut denoised = denoised.into_iter().flatten();
        let (mut meter, mut hits) = (Meter::default(), 0.0);
        let mut pixels = plate.map(|mean, _| {
            hits += f64::from(mean.hits);
            let light =
                denoised.next().map_or(mean.sun + mean.bounced, |it| mean.albedo * Vec3A::from(it));
            let [light, sky, glow] = [light, mean.clear, mean.glow].map(Vec3::from);
            Pixel { light, sky, glow, alpha: (1.0 - mean.transparency).clamp(0.0, 1.0) }
        });
        plate.for_each_patch(|mean| meter.add(mean));
        if denoises && optics.aperture > 0.0 {
            pixels = defocus::smoothed(&pixels, plate, optics, cx)?;
        }
        Ok(Self {
            coverage: (hits / pixels.len() as f64) as f32,
            paths: plate.least_samples() * plate.forks,
            focus: optics.focus,
            size: plate.size,
            pixels,
            sky: optics.sky,
            metered: meter.stops(),
        })
    }

    /// The automatic exposure, in stops.
    pub fn metered(&self) -> f32 {
        self.metered
    }

    /// In sRGB.
    pub fn develop(&self, stops: f32) -> RgbaImage {
        let gains = tone::Gains::new(stops, self.sky);
        let bloom = bloom::Bloom::new(self.size, |at| gains.excess(&self.pixels[at]));
        let mut image = RgbaImage::new(self.size.x, self.size.y);
        let width = self.size.x as usize;
        let rows = image.par_chunks_mut(4 * width).zip(self.pixels.par_chunks(width));
        rows.enumerate().for_each(|(y, (bytes, pixels))| {
            for (x, (bytes, pixel)) in bytes.as_chunks_mut().0.iter_mut().zip(pixels).enumerate() {
                let light = gains.exposed(pixel) / pixel.alpha.max(1e-3) + bloom.at(x, y);
                let [r, g, b] = color::to_srgb(tone::dithered(tone::filmic(light), [x, y]).into());
                *bytes = [r, g, b, (pixel.alpha * 255.0 + 0.5) as u8];
            }
        });
        image
    }

    /// Before exposure, and multiplied by its alpha.
    pub fn radiance(&self) -> Rgba32FImage {
        let values = self
            .pixels
            .iter()
            .flat_map(|it| (it.light + it.sky + it.glow).extend(it.alpha).to_array());
        Rgba32FImage::from_raw(self.size.x, self.size.y, values.collect())
            .expect("four values a pixel")
    }
}

/// Sets every value of a picture, on all threads.
fn fill<T: Send>(
    values: &mut [T],
    width: u32,
    cx: &Context,
    value: impl Fn(IVec2) -> T + Sync,
) -> Result<()> {
    let rows: Vec<_> = values.chunks_mut(width as usize).map(Mutex::new).collect();
    let fill_row = |y: usize| {
        (0..)
            .zip(rows[y].lock().iter_mut())
            .for_each(|(x, it)| *it = value(IVec2::new(x, y as i32)));
    };
    workers::for_each(rows.len(), cx, &fill_row, &|| {})
}
