//! The classic camera: a coarse march to the first solid sample, a fine march to the surface, then
//! the face, its texel and its shade. `docs/classic-camera.md` gives the rules.

mod packet;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, Simd, dispatch};
use glam::{UVec2, Vec2};

use self::packet::{PACKET_SIDE, Tracer};
use super::camera::Camera;
use super::tiles::{self, TILE, Tile, squares_of};
use crate::map_color::{BaseColor, MapImage, Shade};
use crate::scene::classic::ClassicBaker;
use crate::scene::volume::Volume;

const SKY: u8 = BaseColor::LIGHT_BLUE.shaded(Shade::Bright);

/// The side of the second, finer beam.
const SUBTILE: usize = 8;

/// The sample points along a ray. Distances are counted in coarse steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct March {
    step: f32,
    steps: f32,
    /// How many fine steps make a coarse one; not always a whole number.
    fine_steps: f32,
}

impl March {
    pub fn new(distance: f64, step: f64, fine_step: f64) -> Self {
        // 0.2 / 0.02 must come out as exactly 10.
        let ratio = |a: f64, b: f64| (a / b * 1e6).round() / 1e6;
        Self {
            step: step as f32,
            steps: ratio(distance, step).ceil() as f32,
            fine_steps: ratio(step, fine_step) as f32,
        }
    }

    fn reach(self) -> f32 {
        self.step * self.steps
    }
}

pub(crate) fn render(volume: &mut Volume<ClassicBaker>, camera: &Camera, march: March) -> MapImage {
    render_with(Level::new(), volume, camera, march)
}

fn render_with(
    level: Level,
    volume: &mut Volume<ClassicBaker>,
    camera: &Camera,
    march: March,
) -> MapImage {
    let pixels = tiles::render(volume, camera, march.reach().into(), |volume, corner, tile| {
        dispatch!(level, simd => draw_tile(simd, volume, camera, march, corner, tile));
    });
    MapImage { width: camera.width, height: camera.height, pixels }
}

#[inline(always)]
fn draw_tile<S: Simd>(
    simd: S,
    volume: &Volume<ClassicBaker>,
    camera: &Camera,
    march: March,
    corner: UVec2,
    tile: &mut Tile<u8>,
) {
    let last_pixel = Vec2::new(camera.width as f32, camera.height as f32) - 1.0;
    let clear_depth = |low: Vec2, side: usize, start: f32| {
        let high = (low + (side - 1) as f32).min(last_pixel);
        camera.beam(low, high, march.reach()).clear_depth(volume, camera.anchor, start)
    };
    *tile = [[SKY; TILE]; TILE];
    let corner = corner.as_vec2();
    let Some(tile_depth) = clear_depth(corner, TILE, 0.0) else { return };

    let mut tracer = Tracer::new(simd, volume, camera, march);
    for [left, top] in squares_of(TILE, SUBTILE) {
        let low = corner + Vec2::new(left as f32, top as f32);
        if low.cmpgt(last_pixel).any() {
            continue;
        }
        let Some(depth) = clear_depth(low, SUBTILE, tile_depth) else { continue };
        for [x, y] in squares_of(SUBTILE, PACKET_SIDE) {
            let pixels = tracer.trace(low + Vec2::new(x as f32, y as f32), last_pixel, depth);
            for (row, part) in tile[top + y..].iter_mut().zip(pixels.as_chunks::<PACKET_SIDE>().0) {
                row[left + x..][..PACKET_SIDE].copy_from_slice(part);
            }
        }
    }
}
