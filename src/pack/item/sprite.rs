//! Gives a flat item its thickness.

use std::sync::Arc;

use glam::Vec3;
use image::RgbaImage;

use crate::geom::Face;
use crate::pack::{Cuboid, Quad};

/// In sixteenths.
const DEPTH: [f32; 2] = [7.5, 8.5];

/// A finer sprite gets no edges, which would be thousands of faces.
const MAX_EDGED_SIDE: u32 = 128;

/// The front, the back, and an edge for each row and column where the outline has one. An edge spans
/// gaps, since it is as clear there as the texels are.
pub(super) fn extrude(id: &Arc<str>, image: &RgbaImage, tint_index: u8) -> Vec<Quad> {
    let (width, height) = image.dimensions();
    let face = |side, [left, top, right, bottom]: [u32; 4]| {
        let [u0, u1] = [left, right].map(|x| x as f32 / width as f32);
        let [v0, v1] = [top, bottom].map(|y| y as f32 / height as f32);
        let from = Vec3::new(16.0 * u0, 16.0 - 16.0 * v1, DEPTH[0]);
        let to = Vec3::new(16.0 * u1, 16.0 - 16.0 * v0, DEPTH[1]);
        let mut quad = Cuboid { from, to }.side(side, id.clone())?;
        quad.set_uv(if side == Face::North { [u1, v0, u0, v1] } else { [u0, v0, u1, v1] }, 0);
        Some(Quad { tint_index: Some(tint_index), ..quad })
    };
    let whole = [0, 0, width, height];
    let mut quads = vec![face(Face::South, whole), face(Face::North, whole)];
    if width.max(height) > MAX_EDGED_SIDE {
        return quads.into_iter().flatten().collect();
    }

    let is_set = |x: u32, y: u32| image.get_pixel_checked(x, y).is_some_and(|texel| texel[3] > 0);
    let span = |length: u32, is_edge: &dyn Fn(u32) -> bool| {
        Some(((0..length).find(|&at| is_edge(at))?, (0..length).rfind(|&at| is_edge(at))? + 1))
    };
    for (side, step) in [(Face::Up, -1), (Face::Down, 1)] {
        quads.extend((0..height).map(|y| {
            let (left, right) =
                span(width, &|x| is_set(x, y) && !is_set(x, y.wrapping_add_signed(step)))?;
            face(side, [left, y, right, y + 1])
        }));
    }
    for (side, step) in [(Face::West, -1), (Face::East, 1)] {
        quads.extend((0..width).map(|x| {
            let (top, bottom) =
                span(height, &|y| is_set(x, y) && !is_set(x.wrapping_add_signed(step), y))?;
            face(side, [x, top, x + 1, bottom])
        }));
    }
    quads.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_texel_becomes_a_small_box() {
        let mut image = RgbaImage::new(16, 16);
        image[(3, 0)].0 = [255; 4];
        let quads = extrude(&"".into(), &image, 0);
        assert_eq!(quads.len(), 6);
        for corner in quads[2..].iter().flat_map(Quad::corners).map(|corner| corner * 16.0) {
            assert!([3.0, 4.0].contains(&corner.x) && [15.0, 16.0].contains(&corner.y), "{corner}");
        }
    }
}
