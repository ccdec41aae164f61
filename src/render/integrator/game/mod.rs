//! The game look: exact rays through the blocks' models, lit and fogged as the game does it.
//!
//! Colours are multiplied and blended as sRGB values from 0 to 1, because the game does so. A face's light
//! is worked out once for all the rays of a patch.

mod compose;
mod lightmap;
mod shade;
mod shadows;
#[cfg(test)]
mod tests;
mod tile;
mod visitors;

use std::sync::atomic::AtomicU64;

use fearless_simd::Level;
use glam::{IVec3, UVec2, Vec3};
use image::RgbaImage;

use self::lightmap::Lightmap;
use crate::error::Result;
use crate::geom::Pose;
use crate::render::camera::{Lens, Projection};
use crate::render::film::{self, Patch, Rgba};
use crate::render::frustum::Perspective;
use crate::render::sky::Sky;
use crate::scene::environment::{Daylight, SkyTextures, Sunlight};
use crate::scene::model::{Accessor, DimensionType, ModelWindow};

/// Blocks further than this toward the sun cast no shadow. It is our own choice, for speed.
const SHADOW_REACH: f32 = 128.0;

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
    /// Ticks since the film began, for animated textures.
    pub tick: u32,
    pub shadows: bool,
    pub night_vision: bool,
    /// Otherwise there is no fog, and the picture is as transparent as its rays are free.
    pub has_sky: bool,
}

impl View {
    /// No ray goes further from the eye than this along any axis.
    pub fn extent(&self, dimension: DimensionType) -> f32 {
        self.lens().extent() + if self.has_shadows(dimension) { SHADOW_REACH } else { 0.0 }
    }

    fn has_shadows(&self, dimension: DimensionType) -> bool {
        self.shadows && dimension == DimensionType::Overworld
    }

    fn lens(&self) -> Lens {
        let Self { pose, eye_height, projection, fov, .. } = *self;
        Lens::new(pose, eye_height, projection, fov, self.size * self.samples, self.distance as f32)
            .at_tick(self.tick)
    }
}

/// What all the tiles of a picture share.
struct Frame<'a> {
    /// In samples.
    size: UVec2,
    samples: u32,
    lens: Lens,
    lightmap: Lightmap,
    sky: Sky<'a>,
    /// None if no shadows are cast.
    sunlight: Option<Sunlight>,
    /// As in [`View::extent`].
    extent: f32,
    has_sky: bool,
    /// With it, whole tiles are traced at once. Otherwise each packet walks.
    dense: Option<Perspective>,
    /// Whether the far edges of what is saved melt into the fog.
    fades_edges: bool,
    /// How many rays were cast, and how many of them met a block.
    rays: AtomicU64,
    hits: AtomicU64,
}

impl<'a> Frame<'a> {
    fn new(window: &ModelWindow<'a>, textures: &'a SkyTextures, view: &View) -> Self {
        let ambience = window.volume().blocks().ambience();
        let dimension = ambience.kind;
        let daylight = Daylight::at(ambience.fixed_time.unwrap_or(view.time));
        let lens = view.lens();
        let mut accessor = Accessor::new(window, lens.eye.anchor);
        let is_buried = touches_opaque(&mut accessor, lens.eye.origin);
        let lightmap = Lightmap::new(ambience, &daylight);
        let sky = Sky::new(&mut accessor, &lens, &daylight, textures, window.log());
        Self {
            size: view.size * view.samples,
            samples: view.samples,
            lightmap: if view.night_vision { lightmap.with_night_vision() } else { lightmap },
            has_sky: view.has_sky,
            dense: lens.perspective().filter(|it| it.is_dense(lens.reach) && !is_buried),
            fades_edges: view.has_sky && !window.volume().terrain().is_cutout(),
            rays: AtomicU64::new(0),
            hits: AtomicU64::new(0),
            sky: if view.has_sky { sky } else { sky.without_fog() },
            sunlight: view.has_shadows(dimension).then(|| daylight.sunlight()),
            extent: view.extent(dimension),
            lens,
        }
    }
}

/// From a point on a block's wall, some rays start inside the block.
fn touches_opaque(accessor: &mut Accessor<'_>, point: Vec3) -> bool {
    (0..8).any(|corner| {
        let step = (IVec3::new(corner, corner >> 1, corner >> 2) & 1).as_vec3() - 0.5;
        accessor.block((point + step * 0.001).as_ivec3()).is_opaque()
    })
}

/// The picture, and the share of it that shows blocks. The window must cover [`View::extent`].
pub(crate) fn render(
    window: &mut ModelWindow<'_>,
    textures: &SkyTextures,
    view: &View,
) -> Result<(RgbaImage, f32)> {
    let frame = Frame::new(window, textures, view);
    draw(Level::new(), window, frame)
}

fn draw(level: Level, window: &mut ModelWindow<'_>, frame: Frame<'_>) -> Result<(RgbaImage, f32)> {
    let size = frame.size / frame.samples;
    let pixels = film::render(window, size, frame.samples, |window, patch| {
        draw_patch(level, window, &frame, patch);
    })?;
    let image = RgbaImage::from_raw(size.x, size.y, pixels.into_flattened());
    Ok((
        image.expect("one colour a pixel"),
        frame.hits.into_inner() as f32 / frame.rays.into_inner().max(1) as f32,
    ))
}

fn draw_patch(
    level: Level,
    window: &ModelWindow<'_>,
    frame: &Frame<'_>,
    patch: &Patch<'_, '_, Rgba>,
) {
    with_simd!(level, simd => tile::draw(simd, window, frame, patch));
}
