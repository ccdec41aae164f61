//! What lies beyond the air: the sun, the moon and the stars, or the End's grain.

use std::sync::Arc;

use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};
use image::{RgbaImage, imageops};

use super::daylight::Daylight;
use super::lanes::{Floats, Ints, Rays, Triple, dot, gather, saturate};
use crate::pack::{Assets, named};

/// Half the width of their textures, at a distance of 1.
const SUN_SIZE: f32 = 0.3;
const MOON_SIZE: f32 = 0.2;

/// Stars lie on a cube that turns with the sun. Each half of a side is this many cells wide.
const STAR_CELLS: f32 = 24.0;
/// Of 256 cells, this many hold a star.
const STAR_ODDS: i32 = 28;

/// The End's texture repeats this often on half a side of its cube, and is this bright.
const END_TILES: f32 = 8.0;
const END_BRIGHTNESS: f32 = 0.157;

pub(super) enum Heavens {
    Overworld { sun: Body, moon: Body, stars: f32 },
    End(Glow),
}

/// A square that hangs in the sky and adds its light.
pub(super) struct Body {
    toward: Vec3,
    half_size: f32,
    texture: Glow,
}

/// A texture whose colours are already multiplied by their alpha.
pub(super) struct Glow {
    size: Vec2,
    texels: Vec<u32>,
}

impl Heavens {
    pub fn of_the_overworld(assets: &Assets, daylight: &Daylight) -> Self {
        let sun = named::SUN.into_iter().find_map(|id| assets.texture(id));
        let sun = sun.map_or_else(
            || Glow::square([255, 252, 214], [200, 150, 50]),
            |image| Glow::of(&image),
        );
        let moon = full_moon(assets)
            .map_or_else(|| Glow::square([205, 212, 228], [30, 36, 60]), |image| Glow::of(&image));
        Self::Overworld {
            sun: Body { toward: daylight.sun, half_size: SUN_SIZE, texture: sun },
            moon: Body { toward: -daylight.sun, half_size: MOON_SIZE, texture: moon },
            stars: daylight.stars,
        }
    }

    pub fn of_the_end(assets: &Assets) -> Self {
        let grain = |x: u32, y: u32| {
            let grey = 80 + (noise(y << 7 | x) % 56) as u8;
            [grey, grey - 24, grey + 30, 255].into()
        };
        Self::End(Glow::of(
            &assets
                .texture(named::END_SKY)
                .unwrap_or_else(|| RgbaImage::from_fn(128, 128, grain).into()),
        ))
    }

    #[inline(always)]
    pub fn over<S: Simd>(&self, air: Triple<S>, rays: &Rays<S>) -> Triple<S> {
        match self {
            Self::Overworld { sun, moon, stars } => {
                // They sink into the fog, as there may be no ground to hide them.
                let clearness = saturate(rays.direction[1] / rays.length * 20.0 + 0.6);
                if !clearness.simd_gt(0.0).any_true() {
                    return air;
                }
                let color = moon.over(sun.over(air, rays, clearness), rays, clearness);
                if *stars == 0.0 {
                    return color;
                }
                let starlight = starlight(&rays.direction, sun.toward) * clearness * *stars;
                each_axis!(c => color[c] + starlight)
            }
            Self::End(texture) => {
                let (_, u, v) = on_cube(rays.direction);
                let (u, v) = (u * END_TILES, v * END_TILES);
                let color = texture.at(u - u.floor(), v - v.floor());
                each_axis!(c => color[c] * END_BRIGHTNESS)
            }
        }
    }
}

fn full_moon(assets: &Assets) -> Option<Arc<RgbaImage>> {
    assets.texture(named::FULL_MOON).or_else(|| {
        let phases = assets.texture(named::MOON_PHASES)?;
        let (width, height) = (phases.width().div_ceil(4), phases.height().div_ceil(2));
        Some(imageops::crop_imm(&*phases, 0, 0, width, height).to_image().into())
    })
}

impl Body {
    #[inline(always)]
    fn over<S: Simd>(&self, behind: Triple<S>, rays: &Rays<S>, clearness: Floats<S>) -> Triple<S> {
        let reach = dot(&rays.direction, self.toward) * self.half_size;
        let (across, along) = (rays.direction[2], dot(&rays.direction, self.toward.cross(Vec3::Z)));
        let lanes = across.abs().max(along.abs()).simd_lt(reach);
        if !lanes.any_true() {
            return behind;
        }
        let light = self.texture.at(across / reach * 0.5 + 0.5, along / reach * 0.5 + 0.5);
        each_axis!(c => lanes.select(behind[c] + light[c] * clearness, behind[c]))
    }
}

impl Glow {
    fn of(image: &RgbaImage) -> Self {
        let texels = image.pixels().map(|&image::Rgba(texel)| {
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
            let offset = (Vec2::new(x as f32, y as f32) - 31.5).abs();
            let strength = (1.0 - (offset - 8.0).max(Vec2::ZERO).length() / 22.0).max(0.0).powi(3);
            let ([r, g, b], alpha) = if offset.max_element() < 8.0 {
                (core, 255)
            } else {
                (halo, (strength * 200.0) as u8)
            };
            [r, g, b, alpha].into()
        }))
    }

    #[inline(always)]
    fn at<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> Triple<S> {
        let column = (saturate(u) * self.size.x).min(self.size.x - 1.0).to_int::<Ints<S>>();
        let row = (saturate(v) * self.size.y).min(self.size.y - 1.0).to_int::<Ints<S>>();
        let texel = gather(&self.texels, row * self.size.x as i32 + column);
        each_axis!(c => (texel >> (8 * c as u32) & 255).to_float::<Floats<S>>() * (1.0 / 255.0))
    }
}

#[inline(always)]
fn starlight<S: Simd>(direction: &Triple<S>, sun: Vec3) -> Floats<S> {
    let (side, u, v) =
        on_cube([dot(direction, sun), dot(direction, sun.cross(Vec3::Z)), direction[2]]);
    let (u, v) = ((u + 1.0) * STAR_CELLS, (v + 1.0) * STAR_CELLS);
    let cell = side << 12 | v.to_int::<Ints<S>>() << 6 | u.to_int::<Ints<S>>();
    let bits = Ints::load_array(u.simd, cell.to_array().map(|cell| noise(cell as u32) as i32));
    let [x, y, size] = each_axis!(byte => (bits >> (8 * byte as u32 + 8) & 255).to_float::<Floats<S>>() * (1.0 / 255.0));
    let gap = (u - u.floor() - (x * 0.8 + 0.1)).abs().max((v - v.floor() - (y * 0.8 + 0.1)).abs());
    let is_star = (bits & 255).simd_lt(STAR_ODDS) & gap.simd_lt(size * 0.03 + 0.03);
    is_star.select(size * 0.7 + 0.6, Floats::splat(u.simd, 0.0))
}

/// Which side of a cube around the eye each direction meets, and where, from -1 to 1.
#[inline(always)]
fn on_cube<S: Simd>([x, y, z]: Triple<S>) -> (Ints<S>, Floats<S>, Floats<S>) {
    let is_x = x.abs().simd_ge(y.abs().max(z.abs()));
    let is_z = !is_x & z.abs().simd_gt(y.abs());
    let ahead = is_x.select(x, is_z.select(z, y));
    let side = is_x.to_vector() & 2 | is_z.to_vector() & 4 | ahead.simd_lt(0.0).to_vector() & 1;
    (side, is_x.select(y, x) / ahead, is_z.select(y, z) / ahead)
}

/// Bits that look random and depend only on `seed`.
#[inline(always)]
pub(super) fn noise(seed: u32) -> u32 {
    let stir = |bits: u32, by: u32| (bits ^ bits >> 15).wrapping_mul(by);
    let bits = stir(stir(seed.wrapping_mul(0x9e37_79b1) ^ 0x5bd1_e995, 0x85eb_ca6b), 0xc2b2_ae35);
    bits ^ bits >> 16
}
