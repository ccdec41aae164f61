//! How well one map colour stands for a colour all by itself, over a large area.
//!
//! There a wrong hue shows far more than a wrong lightness: pale blue may turn darker, but not mint.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::space;
use crate::color;
use crate::map_color::PIXEL_RGB;

/// In DIN99d. A colour with less chroma has only part of a hue, and grey has none.
const FAINT_CHROMA: f32 = 5.0;
/// Beyond this chroma, a turn of the hue shows no more than at it.
const FULL_CHROMA: f32 = 19.0;

const LIGHTNESS_WEIGHT: f32 = 0.7;
const PALER_WEIGHT: f32 = 0.7;
const STRONGER_WEIGHT: f32 = 1.1;
const HUE_WEIGHT: f32 = 1.8;

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub point: Vec3,
    chroma: f32,
    hue: Vec2,
}

impl Look {
    pub fn of(rgb: [u8; 3]) -> Self {
        let light = color::to_linear(rgb);
        let point = space::uniform(light);
        let chroma = point.yz().length();
        // Oklab's hues are the more even among blues.
        let hue = color::to_oklab(light).yz().normalize_or_zero();
        Self { point, chroma, hue: hue * (chroma / FAINT_CHROMA).min(1.0) }
    }

    pub fn of_pixel(pixel: u8) -> Self {
        Self::of(PIXEL_RGB[usize::from(pixel)])
    }

    pub fn lightness(self) -> f32 {
        self.point.x
    }

    /// A squared distance.
    pub fn cost_of(self, stand_in: Self) -> f32 {
        let chroma = stand_in.chroma - self.chroma;
        Vec3::new(
            LIGHTNESS_WEIGHT * (stand_in.lightness() - self.lightness()),
            chroma * if chroma > 0.0 { STRONGER_WEIGHT } else { PALER_WEIGHT },
            HUE_WEIGHT * self.chroma.min(FULL_CHROMA) * stand_in.hue.distance(self.hue),
        )
        .length_squared()
    }
}
