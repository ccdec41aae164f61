//! The classic camera: a coarse march to the first solid sample, a fine march to the surface, then
//! the face, its texel and its shade. `docs/classic-camera.md` gives the rules.

mod dense;
mod packet;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, Simd};
use glam::UVec2;

use self::dense::Dense;
use self::packet::Marcher;
use crate::error::Result;
use crate::map_color::{BaseColor, MapImage, Shade};
use crate::render::camera::Pinhole;
use crate::render::film;
use crate::scene::cubes::Cubes;
use crate::scene::voxel::Window;

const SKY: u8 = BaseColor::LIGHT_BLUE.shaded(Shade::Bright);

/// What a ray that hits nothing leaves: a map's transparent pixel.
const CLEAR: u8 = 0;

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

    /// How many blocks long a ray is.
    pub fn reach(self) -> f32 {
        self.step * self.steps
    }
}

/// The share of a picture from [`render`] that shows blocks.
pub(crate) fn coverage(image: &MapImage) -> f32 {
    // Counting in bytes lets the compiler take many at once.
    let count = |part: &[u8]| part.iter().map(|&pixel| u8::from(pixel != CLEAR)).sum::<u8>();
    let covered: usize = image.pixels.chunks(128).map(|part| usize::from(count(part))).sum();
    covered as f32 / image.pixels.len() as f32
}

pub(crate) fn paint_sky(image: &mut MapImage) {
    image.pixels.iter_mut().for_each(|pixel| *pixel = if *pixel == CLEAR { SKY } else { *pixel });
}

/// The sky is left transparent. The window must cover [`March::reach`].
pub(crate) fn render(
    window: &mut Window<'_, Cubes>,
    camera: &Pinhole,
    march: March,
) -> Result<MapImage> {
    let is_dense = camera.perspective().is_dense(march.reach());
    render_with(Level::new(), is_dense, window, camera, march)
}

fn render_with(
    level: Level,
    is_dense: bool,
    window: &mut Window<'_, Cubes>,
    camera: &Pinhole,
    march: March,
) -> Result<MapImage> {
    let eye_is_buried = window.block_at(camera.eye.in_world().floor().as_ivec3()).is_solid();
    let pixels = film::render(window, camera.size, 1, |window, patch| {
        with_simd!(level, simd => {
            let mut marcher = Marcher::new(simd, window, camera, march, eye_is_buried);
            let mut dense = Dense::default();
            patch.draw(|corner, tile| vectorized!(simd, {
                if !is_dense {
                    film::draw_tile(&mut marcher, corner, camera.size, window.context(), tile);
                } else if !window.context().is_cancelled() {
                    dense.draw_tile(&mut marcher, corner, tile);
                }
            }));
        });
    })?;
    let UVec2 { x: width, y: height } = camera.size;
    Ok(MapImage { width, height, pixels })
}
