//! The game look: exact rays through the blocks' models, lit and fogged as the game does it.
//!
//! Colours are multiplied and blended as sRGB values from 0 to 1, because the game does so.
//!
//! Rays go in packets. Those that reach the same cell meet its faces together, and a face's light
//! is worked out once for all the rays of a tile. Only correctly rounded operations are used, never
//! fused ones, so every instruction set gives the same pixels. Vector code must be inlined into
//! a `vectorized!` block, hence the attributes and the lack of closures around it.

/// Compiles vector code in a function of its own, which keeps the build quick.
macro_rules! vectorized {
    ($simd:expr, $code:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || $code,
        )
    };
}

mod cells;
mod clouds;
mod daylight;
mod heavens;
mod lanes;
mod lens;
mod lightmap;
mod march;
mod paint;
mod sky;
mod strike;
#[cfg(test)]
mod tests;
mod tile;

use fearless_simd::Level;
use glam::{IVec3, UVec2, Vec3};
use image::RgbaImage;

use self::daylight::Daylight;
pub(crate) use self::daylight::TICKS_A_DAY;
use self::lens::Lens;
pub use self::lens::Projection;
use self::lightmap::Lightmap;
use self::sky::Sky;
use super::camera::Camera;
use super::tiles::{self, TILE, Tile};
use crate::geom::Pose;
use crate::scene::game::{Probe, Realm, Scene};

/// Blocks further than this toward the sun cast no shadow.
const SHADOW_REACH: f32 = 128.0;

type Pixel = [u8; 4];

/// Everything that decides a picture, apart from the scene.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub pose: Pose,
    pub eye_height: f64,
    pub size: UVec2,
    pub projection: Projection,
    /// Vertical degrees in perspective, and the view's height in blocks in orthographic.
    pub fov: f64,
    pub distance: f64,
    /// Rays along each side of a pixel.
    pub samples: u32,
    /// Ticks since sunrise.
    pub time: f64,
    pub shadows: bool,
}

/// What all the tiles of a picture share.
struct Frame {
    anchor: IVec3,
    lens: Lens,
    lightmap: Lightmap,
    sky: Sky,
    /// The direction of the sun or moon, and how dark its shadows are, if any are cast.
    sunlight: Option<(Vec3, f32)>,
    /// No ray goes further from the eye than this along any axis.
    extent: f32,
}

pub(crate) fn render(scene: &mut Scene, view: &View) -> RgbaImage {
    render_with(Level::new(), scene, view)
}

fn render_with(level: Level, scene: &mut Scene, view: &View) -> RgbaImage {
    let (lens, camera) = Lens::new(view);
    let frame = Frame::new(scene, view, lens, &camera);
    let draw = |scene: &Scene, corner, tile: &mut Tile<Pixel>| {
        draw_tile(level, scene, &frame, corner, tile)
    };
    let pixels =
        tiles::render(scene, &camera, frame.extent.into(), |scene, corner, tile| {
            match view.samples {
                1 => draw(scene, corner, tile),
                samples => average(samples as usize, tile, |offset, fine| {
                    draw(scene, corner * samples + offset, fine)
                }),
            }
        });
    RgbaImage::from_raw(view.size.x, view.size.y, pixels.into_flattened())
        .expect("one colour a pixel")
}

/// Each instruction set costs a copy of the tracer, so x86-64 has just two.
#[cfg(target_arch = "x86_64")]
fn draw_tile(level: Level, scene: &Scene, frame: &Frame, corner: UVec2, tile: &mut Tile<Pixel>) {
    match level.as_avx2() {
        Some(simd) => tile::draw(simd, scene, frame, corner, tile),
        None => tile::draw(level.as_sse2().expect("x86-64 has SSE2"), scene, frame, corner, tile),
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn draw_tile(level: Level, scene: &Scene, frame: &Frame, corner: UVec2, tile: &mut Tile<Pixel>) {
    fearless_simd::dispatch!(level, simd => tile::draw(simd, scene, frame, corner, tile));
}

impl Frame {
    fn new(scene: &mut Scene, view: &View, lens: Lens, camera: &Camera) -> Self {
        let realm = scene.baker().realm();
        let daylight = Daylight::at(view.time);
        let sunlight = (view.shadows && realm == Realm::Overworld).then(|| daylight.shadows());
        let extent = lens.extent() + sunlight.map_or(0.0, |_| SHADOW_REACH);
        scene.focus(camera.eye(), extent.into());
        let sky = Sky::new(&mut Probe::new(scene, camera.anchor), camera, view, &daylight);
        Self {
            anchor: camera.anchor,
            lens,
            lightmap: Lightmap::new(realm, &daylight),
            sky,
            sunlight,
            extent,
        }
    }
}

/// Fills a tile from `samples` x `samples` finer ones. Averaging squares is close to averaging
/// light, so that thin bright things keep their brightness.
fn average(samples: usize, tile: &mut Tile<Pixel>, draw_fine: impl Fn(UVec2, &mut Tile<Pixel>)) {
    let mut sums = [[[0_u32; 4]; TILE]; TILE];
    let mut fine = [[Pixel::default(); TILE]; TILE];
    for part in 0..samples * samples {
        let (left, top) = (part % samples * TILE, part / samples * TILE);
        draw_fine(UVec2::new(left as u32, top as u32), &mut fine);
        let columns: [usize; TILE] = std::array::from_fn(|x| (left + x) / samples);
        for (y, row) in fine.iter().enumerate() {
            let sums = &mut sums[(top + y) / samples];
            for (pixel, &column) in row.iter().zip(&columns) {
                sums[column] =
                    std::array::from_fn(|c| sums[column][c] + u32::from(pixel[c]).pow(2));
            }
        }
    }
    for (pixel, sum) in tile.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
        *pixel = sum.map(|sum| ((sum as f32).sqrt() / samples as f32 + 0.5) as u8);
    }
}
