//! What lies beyond the air: the sun, the moon and the stars, or the End's grain.
//!
//! Numbers are tuned by eye unless they are called the game's.

use fearless_simd::prelude::*;
use glam::Vec3;

use crate::cache::Log;
use crate::render::lanes::{Floats, Ints, Rays, Triple, channel, dot, gather, saturate};
use crate::scene::environment::{SkyTexture, SkyTextures, noise};

/// Half the width of their textures, at a distance of 1. The game's.
const SUN_SIZE: f32 = 0.3;
const MOON_SIZE: f32 = 0.2;

/// Stars lie on a cube that turns with the sun. Each half of a side is this many cells wide.
const STAR_CELLS: f32 = 24.0;
/// Of 256 cells, this many hold a star.
const STAR_ODDS: i32 = 28;

/// The End's texture repeats this often on half a side of its cube, and is this bright. The game's.
const END_TILES: f32 = 8.0;
const END_BRIGHTNESS: f32 = 0.157;

#[derive(Clone, Copy)]
pub(super) enum Celestial {
    /// The direction of the sun, and the brightness of the stars.
    Overworld {
        sun: Vec3,
        stars: f32,
    },
    End,
}

#[derive(Clone, Copy)]
enum Body {
    Sun,
    Moon,
}

impl Celestial {
    #[inline(always)]
    pub fn over<S: Simd>(
        self,
        air: Triple<S>,
        rays: &Rays<S>,
        textures: &SkyTextures,
        log: &Log,
    ) -> Triple<S> {
        let Self::Overworld { sun, stars } = self else {
            let (_, u, v) = on_cube(rays.direction);
            let (u, v) = (u * END_TILES, v * END_TILES);
            let color = texel_at(textures.end(log), u - u.floor(), v - v.floor());
            return each_axis!(c => color[c] * END_BRIGHTNESS);
        };
        // They sink into the fog, as there may be no ground to hide them.
        let clearness = saturate(rays.direction[1] / rays.length * 20.0 + 0.6);
        if !clearness.simd_gt(0.0).any_true() {
            return air;
        }
        // The sky turns about the z axis, with the sun ahead and the moon behind.
        let turned = [
            dot(&rays.direction, sun),
            dot(&rays.direction, sun.cross(Vec3::Z)),
            rays.direction[2],
        ];
        let mut color = air;
        for body in [Body::Sun, Body::Moon] {
            let reach = match body {
                Body::Sun => turned[0] * SUN_SIZE,
                Body::Moon => -turned[0] * MOON_SIZE,
            };
            let lanes = turned[1].abs().max(turned[2].abs()).simd_lt(reach);
            if lanes.any_true() {
                let texture = match body {
                    Body::Sun => textures.sun(log),
                    Body::Moon => textures.moon(log),
                };
                let light =
                    texel_at(texture, turned[2] / reach * 0.5 + 0.5, turned[1] / reach * 0.5 + 0.5);
                color = each_axis!(c => lanes.select(color[c] + light[c] * clearness, color[c]));
            }
        }
        if stars == 0.0 {
            return color;
        }
        let starlight = starlight(turned) * clearness * stars;
        each_axis!(c => color[c] + starlight)
    }
}

#[inline(always)]
fn texel_at<S: Simd>(texture: &SkyTexture, u: Floats<S>, v: Floats<S>) -> Triple<S> {
    let column = (saturate(u) * texture.size.x).min(texture.size.x - 1.0).to_int::<Ints<S>>();
    let row = (saturate(v) * texture.size.y).min(texture.size.y - 1.0).to_int::<Ints<S>>();
    let texel = gather(&texture.texels, row * texture.size.x as i32 + column);
    each_axis!(c => channel(texel, c))
}

#[inline(always)]
fn starlight<S: Simd>(direction: Triple<S>) -> Floats<S> {
    let (side, u, v) = on_cube(direction);
    let (u, v) = ((u + 1.0) * STAR_CELLS, (v + 1.0) * STAR_CELLS);
    // A side is under 64 cells wide, so six bits hold each of u and v.
    let cell = side << 12 | v.to_int::<Ints<S>>() << 6 | u.to_int::<Ints<S>>();
    let bits = Ints::load_array(u.simd, cell.to_array().map(|cell| noise(cell as u32) as i32));
    let [x, y, size] = each_axis!(byte => channel(bits, byte + 1));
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
