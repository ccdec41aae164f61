//! The colour spaces in which "nearest" is measured.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, i32x4};
use glam::{IVec3, Vec3, Vec3A};

use super::lanes::{self, Floats, LANES, Triple};
use crate::color;

/// A colour in whole numbers, none further than [`POINT_RANGE`] from zero.
pub(super) type Point = IVec3;
pub(super) const POINT_RANGE: i32 = 575;

/// Dithering may ask for less light than none. Otherwise a deep red that is owed "less green" could
/// never say so, and would come out pink.
const LEAST_LIGHT: f32 = -0.035;
const MOST_LIGHT: f32 = 1.2;
/// Half the largest root, so that points lie around zero.
const MIDDLE_ROOT: f32 = 0.56;
const ROOT_SCALE: [f32; 4] = [760.0, 1000.0, 850.0, 0.0];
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
            Self::Root => dispatch!(Level::new(), simd => root(simd, light.into())),
            Self::Uniform => point_of_look(uniform(light)),
        }
    }
}

/// In [`Space::Uniform`].
#[inline(always)]
pub(super) fn point_of_look(look: Vec3) -> Point {
    ((look - Vec3::X * 50.0) * UNIFORM_SCALE).round().as_ivec3()
}

/// `light` is first kept between [`LEAST_LIGHT`] and [`MOST_LIGHT`].
#[inline(always)]
pub(super) fn root<S: Simd>(simd: S, light: Vec3A) -> Point {
    // Diffusion waits for this at every pixel, and glam's roots and checked casts take twice as long.
    let light = f32x4::load_array(simd, [light.x, light.y, light.z, light.z]);
    let clipped = light.max(LEAST_LIGHT).min(MOST_LIGHT);
    let scaled =
        ((clipped - LEAST_LIGHT).sqrt() - MIDDLE_ROOT) * f32x4::load_array(simd, ROOT_SCALE);
    Point::from_slice(&scaled.to_int::<i32x4<S>>().to_array())
}

#[inline(always)]
pub(super) fn clip(light: Vec3A) -> Vec3A {
    light.max(Vec3A::splat(LEAST_LIGHT)).min(Vec3A::splat(MOST_LIGHT))
}

/// DIN99d (Cui, Luo, Rigg, Roesler and Witt, 2002), where plain distance is close to CIEDE2000.
/// Unlike CIELAB it does not take dark blue for purple. Lightness runs from 0 to 100.
pub(super) fn uniform(light: Vec3) -> Vec3 {
    let lights = light.to_array().map(|channel| [channel; LANES]);
    dispatch!(Level::new(), simd => {
        let [lightness, a, b] = uniform_each(lanes::load(simd, &lights));
        Vec3::new(lightness[0], a[0], b[0])
    })
}

/// Fills `looks` with the [`uniform`] of each colour, and a few more.
#[inline(always)]
pub(super) fn looks_of<S: Simd>(simd: S, colors: &[[u8; 4]], looks: &mut Vec<Vec3>) {
    looks.resize(colors.len().next_multiple_of(LANES), Vec3::ZERO);
    for (colors, looks) in colors.chunks(LANES).zip(looks.as_chunks_mut::<LANES>().0) {
        let lights = lanes::channels(colors, |&[r, g, b, _]| color::to_linear([r, g, b]));
        let [lightness, a, b] = uniform_each(lanes::load(simd, &lights));
        for (lane, look) in looks.iter_mut().enumerate() {
            *look = Vec3::new(lightness[lane], a[lane], b[lane]);
        }
    }
}

#[inline(always)]
pub(super) fn uniform_each<S: Simd>(light: Triple<S>) -> Triple<S> {
    // From linear sRGB, with a white of D65.
    const X: Vec3 = Vec3::new(0.412_453, 0.357_58, 0.180_423);
    const Y: Vec3 = Vec3::new(0.212_671, 0.715_16, 0.072_169);
    const Z: Vec3 = Vec3::new(0.019_334, 0.119_193, 0.950_227);
    const COS_50: f32 = 0.642_787_6;
    const SIN_50: f32 = 0.766_044_4;

    let [x, y, z] = [cielab(light, 1.12 * X - 0.12 * Z), cielab(light, Y), cielab(light, Z)];
    let lightness = lanes::logarithm((y * 116.0 - 16.0) * 0.0036 + 1.0) * 325.22;
    let (a, b) = ((x - y) * 500.0, (y - z) * 200.0);
    let (a, b) = (a * COS_50 + b * SIN_50, (b * COS_50 - a * SIN_50) * 1.14);
    let chroma = (a * a + b * b).sqrt().max(1e-6);
    let scale = lanes::logarithm(chroma * 0.06 + 1.0) * 22.5 / chroma;
    [lightness, a * scale, b * scale]
}

/// CIELAB's function of a weighted sum, relative to white's. It is straight near black.
#[inline(always)]
fn cielab<S: Simd>(light: Triple<S>, weights: Vec3) -> Floats<S> {
    const KNEE: f32 = 0.008_856;
    let share = lanes::weighted(light, weights / weights.element_sum());
    share.simd_gt(KNEE).select(lanes::cube_root(share.max(KNEE)), share * 7.787 + 16.0 / 116.0)
}
