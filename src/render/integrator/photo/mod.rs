//! The photo look: a path tracer over the game look's blocks and props.
//!
//! The camera's rays split at water and glass, and so show them without noise ([`sight`]). Wherever one meets
//! something that scatters light, a random path starts ([`bounce`]), which aims at the sun and at the [`lights`].
//! A pixel's paths are the same in any order and on any thread. `docs/path-tracing.md` has the whole way.

mod batch;
mod bounce;
mod camera;
mod lights;
mod ripples;
mod sampler;
mod sight;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::Level;
use glam::UVec2;

use self::batch::Batch;
use self::camera::Camera;
use self::lights::LightGrid;
use self::ripples::Ripples;
use self::sampler::Sampler;
use crate::error::Result;
use crate::geom::Pose;
use crate::render::atmosphere::Atmosphere;
pub(crate) use crate::render::atmosphere::{Backdrop, Panorama};
use crate::render::camera::{Lens, Projection};
pub(crate) use crate::render::darkroom::Negative;
use crate::render::darkroom::{Optics, Plate};
use crate::render::film::{TASK, workers};
use crate::render::stream::Tracer;
use crate::scene::bricks::Bricks;
use crate::scene::environment::SkyTextures;
use crate::scene::model::ModelWindow;

/// Blocks this much beyond what the camera sees still cast shadows and give light.
const SURROUNDINGS: f32 = 16.0;

/// So many of the camera's rays are enough for a pixel.
const SMOOTH_EDGES: u32 = 32;

/// The most samples that a pixel gets before the others get theirs.
const PASS_SAMPLES: u32 = 16;

/// Everything that decides a picture, apart from the scene.
#[derive(Clone)]
pub(crate) struct View {
    pub pose: Pose,
    pub eye_height: f64,
    pub size: UVec2,
    pub projection: Projection,
    /// Vertical degrees in perspective, and the view's height in blocks in orthographic.
    pub fov: f64,
    pub distance: f64,
    /// Ticks since sunrise.
    pub time: f64,
    /// Ticks since the film began, for animated textures and ripples.
    pub tick: u32,
    pub night_vision: bool,
    /// Otherwise there is no haze, and the picture is as transparent as its rays are free.
    pub has_sky: bool,
    pub backdrop: Backdrop,
    /// For each pixel.
    pub paths: u32,
    /// The most times that light is scattered on its way to the camera.
    pub bounces: u32,
    pub denoise: bool,
    /// The width of the lens, in blocks.
    pub aperture: f32,
    /// In blocks along the view's axis. `None` takes what is in the middle of the picture.
    pub focus: Option<f32>,
}

/// How a caller follows a render, and ends it early.
pub(crate) struct Control<'a> {
    /// Asked before each tile, once every pixel has a path. True ends the render with what there is.
    pub is_enough: &'a (dyn Fn() -> bool + Sync),
    /// Given the picture so far at 1, 4, 16, 64 and so on samples, but not the last.
    pub preview: Option<&'a dyn Fn(Negative)>,
}

impl View {
    /// No ray meets anything further from the eye than this along any axis.
    pub fn extent(&self) -> f32 {
        self.lens().extent() + SURROUNDINGS
    }

    /// How many paths start from each of the camera's rays. Edges and textures are smooth long before the light is,
    /// unless they are out of focus.
    fn forks(&self) -> u32 {
        if self.paths >= 2 * SMOOTH_EDGES && self.paths.is_multiple_of(2) && self.aperture == 0.0 {
            2
        } else {
            1
        }
    }

    /// The camera's rays for each pixel.
    fn samples(&self) -> u32 {
        self.paths / self.forks()
    }

    fn lens(&self) -> Lens {
        let Self { pose, eye_height, projection, fov, size, .. } = *self;
        Lens::new(pose, eye_height, projection, fov, size, self.distance as f32).counting_corners()
    }
}

/// What all the tiles of a picture share.
struct Frame<'a> {
    level: Level,
    view: &'a View,
    bricks: &'a Bricks<'a>,
    camera: Camera,
    atmosphere: Atmosphere<'a>,
    lights: LightGrid<'a>,
    ripples: Ripples,
    sampler: Sampler,
    /// Whether a build is shown by itself, so that neither clouds nor haze may eat into it.
    is_cutout: bool,
    /// As in [`View::forks`].
    forks: u32,
}

impl<'a> Frame<'a> {
    fn new(
        level: Level,
        bricks: &'a Bricks<'a>,
        textures: &'a SkyTextures,
        view: &'a View,
    ) -> Self {
        let (lens, mut accessor) = (view.lens(), bricks.accessor());
        let atmosphere = Atmosphere::new(&mut accessor, &lens, &view.backdrop, view.time, textures);
        let atmosphere = if view.has_sky { atmosphere } else { atmosphere.without_haze() };
        Self {
            level,
            forks: view.forks(),
            view,
            bricks,
            lights: LightGrid::new(bricks, atmosphere.daylight()),
            atmosphere: if view.night_vision { atmosphere.with_night_vision() } else { atmosphere },
            ripples: Ripples::new(lens.eye.anchor, view.tick),
            sampler: Sampler::new(view.paths),
            is_cutout: accessor.window().volume().terrain().is_cutout(),
            camera: Camera::new(lens, view, &mut accessor, &mut Tracer::new(level, bricks)),
        }
    }
}

/// The window must cover [`View::extent`].
pub(crate) fn render(
    window: &mut ModelWindow<'_>,
    textures: &SkyTextures,
    view: &View,
    control: &Control<'_>,
) -> Result<Negative> {
    render_with(Level::new(), window, textures, view, control)
}

fn render_with(
    level: Level,
    window: &ModelWindow<'_>,
    textures: &SkyTextures,
    view: &View,
    control: &Control<'_>,
) -> Result<Negative> {
    let (plate, optics) = expose(level, window, textures, view, control)?;
    let negative = Negative::new(&plate, &optics, view.denoise, window.context())?;
    let total = plate.tile_count() as u64 * u64::from(view.samples());
    window.context().progress(TASK, total, total);
    Ok(negative)
}

/// The bricks are gone by the time that it returns, which leaves their memory to the denoiser.
fn expose(
    level: Level,
    window: &ModelWindow<'_>,
    textures: &SkyTextures,
    view: &View,
    control: &Control<'_>,
) -> Result<(Plate, Optics)> {
    let (lens, cx) = (view.lens(), window.context());
    let bricks = Bricks::new(window, lens.eye.anchor, lens.onlooker, view.tick);
    let frame = Frame::new(level, &bricks, textures, view);
    let (plate, optics) = (
        Plate::new(view.size, view.forks()),
        frame.camera.optics(frame.atmosphere.sky_luminance()),
    );

    let total = plate.tile_count() as u64 * u64::from(view.samples());
    let done = AtomicU64::new(0);
    // The last word comes after the denoiser.
    let tell_progress = || cx.progress(TASK, done.load(Relaxed).min(total - 1), total);
    let is_enough = control.is_enough;
    for pass in passes(view.samples()) {
        let expose = |tile: usize| {
            if pass.start == 0 || !is_enough() {
                Batch::new(&frame).expose(&mut plate.tile(tile), pass.clone());
                done.fetch_add(pass.len() as u64, Relaxed);
            }
        };
        tell_progress();
        workers::for_each(plate.tile_count(), cx, &expose, &tell_progress)?;
        if pass.end == view.samples() || is_enough() {
            break;
        }
        let is_milestone = pass.end.is_power_of_two() && pass.end.ilog2().is_multiple_of(2);
        if let Some(show) = control.preview.filter(|_| is_milestone) {
            show(Negative::new(&plate, &optics, view.denoise, cx)?);
        }
    }
    Ok((plate, optics))
}

/// The numbers of the samples that each pass adds to every pixel.
fn passes(samples: u32) -> impl Iterator<Item = Range<u32>> {
    let after = move |pass: &Range<u32>| {
        (pass.end < samples)
            .then(|| pass.end..(4 * pass.end).min(pass.end + PASS_SAMPLES).min(samples))
    };
    std::iter::successors(Some(0..1), after)
}
