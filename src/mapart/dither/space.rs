//! The colour spaces in which "nearest" is measured.

use glam::{IVec3, Mat2, Mat3, Vec2, Vec3, Vec3A};

use crate::color;

/// A colour in whole numbers, none further than [`POINT_RANGE`] from zero.
pub(super) type Point = IVec3;
pub(super) const POINT_RANGE: i32 = 575;

/// Dithering may ask for less light than none. Otherwise a deep red that is owed "less green" could
/// never say so, and would come out pink.
const LEAST_LIGHT: Vec3A = Vec3A::splat(-0.035);
const MOST_LIGHT: Vec3A = Vec3A::splat(1.2);
/// Half the largest root, so that points lie around zero.
const MIDDLE_ROOT: f32 = 0.56;
const ROOT_SCALE: Vec3A = Vec3A::new(760.0, 1000.0, 850.0);
/// Lightness counts for a little less, since a wrong hue is what shows in a flat area.
const UNIFORM_SCALE: Vec3 = Vec3::new(8.0, 10.0, 10.0);

#[derive(Clone, Copy)]
pub(super) enum Space {
    /// Weighted square roots of linear light. Its cells are compact in linear light too, which keeps
    /// error diffusion stable, and it is cheap.
    Root,
    /// [`uniform`], for colours that must stand alone.
    Uniform,
}

impl Space {
    pub fn point(self, srgb: [u8; 3]) -> Point {
        let light = color::to_linear(srgb);
        match self {
            Self::Root => root(light.into()),
            Self::Uniform => ((uniform(light) - Vec3::X * 50.0) * UNIFORM_SCALE).round().as_ivec3(),
        }
    }
}

/// `light` is first kept between [`LEAST_LIGHT`] and [`MOST_LIGHT`].
#[inline(always)]
pub(super) fn root(light: Vec3A) -> Point {
    (((clip(light) - LEAST_LIGHT).sqrt() - MIDDLE_ROOT) * ROOT_SCALE).as_ivec3()
}

#[inline(always)]
pub(super) fn clip(light: Vec3A) -> Vec3A {
    light.max(LEAST_LIGHT).min(MOST_LIGHT)
}

/// DIN99d (Cui, Luo, Rigg, Roesler and Witt, 2002), where plain distance is close to CIEDE2000.
/// Unlike CIELAB it does not take dark blue for purple. Lightness runs from 0 to 100.
pub(super) fn uniform(light: Vec3) -> Vec3 {
    // From linear sRGB, with a white of D65.
    const TO_XYZ: Mat3 = Mat3::from_cols(
        Vec3::new(0.412_453, 0.212_671, 0.019_334),
        Vec3::new(0.357_58, 0.715_16, 0.119_193),
        Vec3::new(0.180_423, 0.072_169, 0.950_227),
    );
    const COS_50: f32 = 0.642_787_6;
    const SIN_50: f32 = 0.766_044_4;
    const TO_AXES: Mat2 =
        Mat2::from_cols(Vec2::new(COS_50, -1.14 * SIN_50), Vec2::new(SIN_50, 1.14 * COS_50));

    let with_blue_fix = |xyz: Vec3| xyz.with_x(1.12 * xyz.x - 0.12 * xyz.z);
    let relative = with_blue_fix(TO_XYZ * light) / with_blue_fix(TO_XYZ * Vec3::ONE);
    // CIELAB's function, straight near black.
    let f = relative.map(|t| if t > 0.008_856 { libm::cbrtf(t) } else { 7.787 * t + 16.0 / 116.0 });
    let lightness = 325.22 * libm::log1pf(0.0036 * (116.0 * f.y - 16.0));
    let opponent = TO_AXES * Vec2::new(500.0 * (f.x - f.y), 200.0 * (f.y - f.z));
    let chroma = opponent.length().max(1e-6);
    let [a, b] = (opponent * (22.5 * libm::log1pf(0.06 * chroma) / chroma)).to_array();
    Vec3::new(lightness, a, b)
}
