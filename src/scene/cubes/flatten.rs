//! A block as the classic camera needs it: its model, flattened onto the six sides of a cube.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};
use glam::{Mat2, Vec2};
use image::RgbaImage;

use super::BIOME;
use crate::block::BlockState;
use crate::cache::Log;
use crate::geom::Face;
use crate::pack::{Assets, Quad, default_uv};
use crate::scene::model::Tints;

/// The bounds on the texels along a side.
const SMALLEST: u32 = 16;
const LARGEST: u32 = 64;
/// Fainter texels than this count as holes.
const LEAST_ALPHA: u8 = 26;

struct Textured<'a> {
    quad: &'a Quad,
    texture: Arc<RgbaImage>,
    tint: [u8; 3],
}

/// The block as seen from each [`Face`], tinted as in its [`BIOME`] or else the plains; None if no asset describes it.
///
/// Texels are opaque, or wholly transparent where nothing is.
pub(crate) fn cube_faces(assets: &Assets, state: &BlockState, log: &Log) -> Option<[RgbaImage; 6]> {
    let appearance = assets.appearance(state, log)?;
    let biome = assets.biome(state.property(BIOME).unwrap_or("minecraft:plains"), log);
    let tints = Tints::of(state);
    let quads = appearance.parts.iter().flat_map(|choices| &choices[0].quads);
    let textured: Vec<_> = quads
        .map(|quad| {
            let texture = assets.texture_or_stand_in(&quad.texture, log);
            let tint = tints.of_face(quad.tint_index, &texture).in_biome(&biome, assets, log);
            Textured { quad, texture, tint }
        })
        .collect();
    let finest = textured.iter().map(Textured::texels_per_block).max().unwrap_or(0);
    let size = finest.clamp(SMALLEST, LARGEST).next_power_of_two();
    Some(
        Face::ALL.map(|face| dispatch!(Level::new(), simd => flatten(simd, &textured, face, size))),
    )
}

/// It works on runs of 16 texels.
#[inline(always)]
fn flatten<S: Simd>(simd: S, textured: &[Textured<'_>], face: Face, size: u32) -> RgbaImage {
    let mut image = RgbaImage::new(size, size);
    let mut heights = vec![f32::MIN; (size * size) as usize];
    let outward = face.normal().as_vec3();
    for one in textured.iter().filter(|one| one.quad.normal().dot(outward) > 1e-6) {
        let [corner, right, opposite, down] =
            one.quad.corners().map(|point| default_uv(face, point) * size as f32);
        let to_quad = Mat2::from_cols(right - corner, down - corner).inverse();
        let slope = Vec2::new(one.quad.right.dot(outward), one.quad.down.dot(outward));
        let base = one.quad.corner.dot(outward);
        let low = corner.min(right).min(opposite.min(down)).floor();
        let high = corner.max(right).max(opposite.max(down)).ceil();
        for y in low.y as u32..size.min(high.y as u32) {
            for first in (0..size).step_by(16) {
                let x = f32x16::from_fn(simd, |lane| lane as f32) + first as f32;
                let (across, below) = (x + 0.5 - corner.x, y as f32 + 0.5 - corner.y);
                let s = across * to_quad.x_axis.x + below * to_quad.y_axis.x;
                let t = across * to_quad.x_axis.y + below * to_quad.y_axis.y;
                let height = s * slope.x + t * slope.y + base;
                let at = (y * size + first) as usize;
                let highest = &mut heights[at..][..16];
                let reach = if one.quad.is_triangle { s + t } else { s.max(t) };
                let is_on_quad = x.simd_ge(low.x)
                    & x.simd_lt(high.x)
                    & s.min(t).simd_ge(0.0)
                    & reach.simd_le(1.0);
                // Of two faces in one plane the later shows, as a grass block's fringe does.
                let shows = is_on_quad & height.simd_ge(f32x16::from_slice(simd, highest) - 1e-5);
                let (shows, height, texels) =
                    (shows.to_bitmask(), height.to_array(), one.texels_at(s, t));
                let colors = &mut image.as_chunks_mut().0[at..][..16];
                for lane in (0..16).filter(|lane| shows >> lane & 1 == 1) {
                    if let Some(color) = one.color_of(texels[lane] as usize) {
                        (highest[lane], colors[lane]) = (height[lane], color);
                    }
                }
            }
        }
    }
    image
}

impl Textured<'_> {
    fn texels_per_block(&self) -> u32 {
        let size = Vec2::new(self.texture.width() as f32, self.texture.height() as f32);
        let texels = ((self.quad.uv[1] - self.quad.uv[0]) * size).length();
        ((texels / self.quad.right.length()).round() as u32).min(self.texture.width())
    }

    /// The numbers of the texels at points on the quad.
    #[inline(always)]
    fn texels_at<S: Simd>(&self, s: f32x16<S>, t: f32x16<S>) -> [i32; 16] {
        let [start, right, down] = self.quad.uv;
        let (width, height) = self.texture.dimensions();
        let u = (s * (right.x - start.x) + start.x + t * (down.x - start.x)) * width as f32;
        let v = (s * (right.y - start.y) + start.y + t * (down.y - start.y)) * height as f32;
        let column: i32x16<S> = u.max(0.0).min(width as f32 - 1.0).to_int();
        let row: i32x16<S> = v.max(0.0).min(height as f32 - 1.0).to_int();
        (row * width as i32 + column).to_array()
    }

    #[inline(always)]
    fn color_of(&self, texel: usize) -> Option<[u8; 4]> {
        let texel: [u8; 4] = *self.texture.as_raw().as_chunks().0.get(texel)?;
        let tinted = |c: usize| (u32::from(texel[c]) * u32::from(self.tint[c]) / 255) as u8;
        (texel[3] >= LEAST_ALPHA).then(|| [tinted(0), tinted(1), tinted(2), 255])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faces(state: &str) -> Option<[RgbaImage; 6]> {
        let assets = Assets::open(&[]).unwrap();
        cube_faces(&assets, &BlockState::parse(state).with_defaults(), &Log::new())
    }

    #[test]
    fn a_slab_fills_the_lower_half_of_its_sides() {
        let [_, up, north, ..] = faces("oak_slab").unwrap();
        assert!(up.pixels().all(|texel| texel[3] == 255));
        assert!(north.enumerate_pixels().all(|(_, y, texel)| (texel[3] == 255) == (y >= 8)));
    }

    #[test]
    fn grass_is_green_above_and_brown_below() {
        let side = &faces("grass_block").unwrap()[Face::East as usize];
        let (top, bottom) = (side[(8, 0)], side[(8, 15)]);
        assert!(top[1] > top[0] && bottom[0] > bottom[1], "{top:?} {bottom:?}");
    }

    #[test]
    fn a_log_turns_its_end_along_its_axis() {
        let (upright, lying) = (faces("oak_log").unwrap(), faces("oak_log[axis=x]").unwrap());
        assert_eq!(upright[Face::Up as usize][(8, 8)], lying[Face::East as usize][(8, 8)]);
        assert_ne!(upright[Face::East as usize], lying[Face::East as usize]);
    }

    #[test]
    fn an_unknown_block_has_no_faces() {
        assert!(faces("mod:thing").is_none());
    }
}
