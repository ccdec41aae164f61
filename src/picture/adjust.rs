//! Brightness, contrast and saturation. Like the CSS filters, they scale sRGB values.

use glam::Vec3;
use image::RgbaImage;
use rayon::prelude::*;

use crate::cancel::BAND_LEN;
use crate::color::LUMINANCE;
use crate::context::Context;
use crate::error::Result;

const MID_GREY: f32 = 127.5;

/// Factors, of which 1 changes nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tones {
    pub brightness: f32,
    pub contrast: f32,
    pub saturation: f32,
}

impl Tones {
    pub const UNCHANGED: Self = Self { brightness: 1.0, contrast: 1.0, saturation: 1.0 };

    pub fn apply(self, image: &mut RgbaImage, cx: &Context) -> Result<()> {
        let Self { brightness, contrast, saturation } = self;
        if self == Self::UNCHANGED {
            return Ok(());
        }
        image.as_chunks_mut::<4>().0.par_chunks_mut(BAND_LEN).try_for_each(|band| {
            cx.check_cancelled()?;
            for pixel in band {
                let color =
                    Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()) * brightness;
                let color = (color - MID_GREY) * contrast + MID_GREY;
                let grey = color.dot(LUMINANCE);
                let color = (color - grey) * saturation + grey;
                pixel[..3].copy_from_slice(&color.to_array().map(|c| (c + 0.5) as u8));
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    fn adjusted(brightness: f32, contrast: f32, saturation: f32) -> [u8; 4] {
        let mut image = RgbaImage::from_pixel(1, 1, Rgba([200, 100, 50, 77]));
        Tones { brightness, contrast, saturation }.apply(&mut image, &Context::new()).unwrap();
        image[(0, 0)].0
    }

    #[test]
    fn each_factor_does_its_own_job_and_leaves_alpha() {
        assert_eq!(adjusted(1.5, 1.0, 1.0), [255, 150, 75, 77]);
        assert_eq!(adjusted(1.0, 0.0, 1.0), [128, 128, 128, 77]);
        assert_eq!(adjusted(1.0, 1.0, 0.0), [118, 118, 118, 77]);
    }
}
