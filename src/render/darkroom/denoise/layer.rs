//! One layer of light, with the surfaces that it falls on.

use glam::{IVec2, Vec3A, Vec4};

use crate::render::darkroom::{Optics, Sums};
use crate::render::optics::luminance;

/// With fewer samples than this, a pixel cannot tell its own noise.
const FEW_SAMPLES: u32 = 4;

const KERNEL: [f32; 5] = [0.45, 0.82, 1.0, 0.82, 0.45];

/// The light on a white surface, and the variance of its luminance.
pub(super) type Light = Vec4;

/// The surface in a pixel, on average.
#[derive(Clone, Copy)]
pub(super) struct Guide {
    normal_and_cover: Vec4,
    place_and_width: Vec4,
}

pub(super) struct Layer<'a> {
    pub lights: &'a [Light],
    pub guides: &'a [Guide],
    pub size: IVec2,
}

/// Layer 0 is the sun's, and 1 the rest.
pub(super) fn light_of(mean: &Sums, layer: usize, samples: u32) -> Light {
    let (sum, albedo) = ([mean.sun, mean.bounced][layer], mean.albedo.max(Vec3A::splat(1e-9)));
    let square = mean.squares[layer] / luminance(albedo);
    let variance = match samples {
        ..FEW_SAMPLES => square,
        _ => (square - (luminance(sum) / luminance(albedo)).powi(2)).max(0.0),
    };
    (sum / albedo).extend(variance / (samples as f32 * mean.cover).max(1.0))
}

/// The square of their difference, in units of its variance.
#[inline(always)]
pub(super) fn surprise(a: Light, b: Light) -> f32 {
    let change = luminance(Vec3A::from_vec4(a - b).abs());
    change * change / (a.w + b.w + 1e-12)
}

/// It falls from 1 about as `exp(-distance)` does.
#[inline(always)]
pub(super) fn likeness(distance: f32) -> f32 {
    let distance = distance.min(100.0);
    1.0 / (1.0 + distance * (1.0 + distance * (0.5 + distance * 0.2)))
}

impl Guide {
    pub fn new(mean: &Sums, optics: &Optics) -> Self {
        let cover = mean.cover.max(1e-9);
        let (normal, place) = (mean.normal / cover, mean.place / cover);
        let width = optics.footprint[0] + optics.footprint[1] * place.distance(optics.eye);
        Self {
            normal_and_cover: normal.extend(mean.cover.min(1.0)),
            place_and_width: place.extend(width),
        }
    }

    #[inline(always)]
    pub fn normal(&self) -> Vec3A {
        Vec3A::from_vec4(self.normal_and_cover)
    }

    /// The share of the pixel that shows any surface.
    #[inline(always)]
    pub fn cover(&self) -> f32 {
        self.normal_and_cover.w
    }

    #[inline(always)]
    pub fn place(&self) -> Vec3A {
        Vec3A::from_vec4(self.place_and_width)
    }

    /// Of a pixel there, in blocks.
    #[inline(always)]
    pub fn width(&self) -> f32 {
        self.place_and_width.w
    }
}

impl Layer<'_> {
    #[inline(always)]
    pub fn pixel(&self, at: IVec2) -> (Light, &Guide) {
        let index = (at.y * self.size.x + at.x) as usize;
        (self.lights[index], &self.guides[index])
    }

    /// The pixels up to `radius` steps around, each with a weight for its distance and cover.
    #[inline(always)]
    pub fn for_each_tap(
        &self,
        at: IVec2,
        radius: i32,
        step: i32,
        mut tap: impl FnMut(Light, &Guide, f32),
    ) {
        let first = (-at / step).max(IVec2::splat(-radius));
        let last = ((self.size - 1 - at) / step).min(IVec2::splat(radius));
        for y in first.y..last.y + 1 {
            for x in first.x..last.x + 1 {
                let (light, guide) = self.pixel(at + IVec2::new(x, y) * step);
                tap(
                    light,
                    guide,
                    KERNEL[(x + 2) as usize] * KERNEL[(y + 2) as usize] * guide.cover(),
                );
            }
        }
    }

    /// A pixel's own is noisy too.
    pub fn variance_around(&self, at: IVec2) -> f32 {
        let (mut sum, mut total) = (0.0, 0.0);
        self.for_each_tap(at, 1, 1, |light, _, weight| {
            sum += light.w * weight;
            total += weight;
        });
        sum / total
    }
}
