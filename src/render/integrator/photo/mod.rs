//! A stand-in for the path tracer, with its interface: the game look in linear light, with noise.

use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec3};
use image::{Rgb32FImage, Rgba32FImage, RgbaImage};

use super::game;
use crate::color::{LUMINANCE, to_linear, to_srgb};
use crate::error::Result;
use crate::geom::Pose;
use crate::render::camera::Projection;
use crate::scene::environment::SkyTextures;
use crate::scene::model::{DimensionType, ModelWindow};

#[derive(Clone)]
pub(crate) enum Backdrop {
    Natural,
    Color(Vec3),
    Panorama(Arc<Panorama>),
}

pub(crate) struct Panorama(Rgb32FImage);

impl Panorama {
    pub fn new(image: Rgb32FImage) -> Self {
        Self(image)
    }
}

#[derive(Clone)]
pub(crate) struct View {
    pub pose: Pose,
    pub eye_height: f64,
    pub size: UVec2,
    pub projection: Projection,
    pub fov: f64,
    pub distance: f64,
    pub time: f64,
    pub tick: u32,
    pub night_vision: bool,
    pub has_sky: bool,
    pub backdrop: Backdrop,
    pub paths: u32,
    pub bounces: u32,
    pub denoise: bool,
    pub aperture: f32,
    pub focus: Option<f32>,
}

impl View {
    pub fn extent(&self) -> f32 {
        self.game().extent(DimensionType::Overworld)
    }

    fn game(&self) -> game::View {
        game::View {
            pose: self.pose,
            eye_height: self.eye_height,
            size: self.size,
            projection: self.projection,
            fov: self.fov,
            distance: self.distance,
            samples: 1,
            time: self.time,
            tick: self.tick,
            shadows: true,
            night_vision: self.night_vision,
            has_sky: self.has_sky && matches!(self.backdrop, Backdrop::Natural),
        }
    }
}

pub(crate) struct Control<'a> {
    pub is_enough: &'a (dyn Fn() -> bool + Sync),
    pub preview: Option<&'a dyn Fn(Negative)>,
}

pub(crate) struct Negative {
    pub coverage: f32,
    pub paths: u32,
    pub focus: f32,
    light: Rgba32FImage,
}

impl Negative {
    pub fn metered(&self) -> f32 {
        let sum: f32 = self.light.pixels().map(|it| Vec3::from_slice(&it.0).dot(LUMINANCE)).sum();
        let mean = sum / self.light.pixels().len() as f32;
        0.7 * libm::log2f(0.2 / mean.max(1e-3))
    }

    pub fn develop(&self, stops: f32) -> RgbaImage {
        RgbaImage::from_fn(self.light.width(), self.light.height(), |x, y| {
            let pixel = self.light[(x, y)].0;
            let light = Vec3::from_slice(&pixel) * libm::exp2f(stops) / pixel[3].max(1e-6);
            let [r, g, b] = to_srgb(light);
            [r, g, b, (pixel[3] * 255.0) as u8].into()
        })
    }

    pub fn radiance(&self) -> Rgba32FImage {
        self.light.clone()
    }
}

pub(crate) fn render(
    window: &mut ModelWindow<'_>,
    textures: &SkyTextures,
    view: &View,
    control: &Control<'_>,
) -> Result<Negative> {
    let (image, coverage) = game::render(window, textures, &view.game())?;
    let focus = view.focus.unwrap_or(10.0);
    let negative = |paths: u32| {
        let spread = if view.denoise { 0.1 } else { 0.5 } / (paths as f32).sqrt();
        let mut random = fastrand::Rng::with_seed(u64::from((view.aperture * focus).to_bits()));
        let light = Rgba32FImage::from_fn(view.size.x, view.size.y, |x, y| {
            let [r, g, b, alpha] = image[(x, y)].0;
            let alpha = f32::from(alpha) / 255.0;
            let sky = match &view.backdrop {
                Backdrop::Natural => Vec3::ONE,
                Backdrop::Color(color) => *color,
                Backdrop::Panorama(panorama) => panorama.0[(0, 0)].0.into(),
            };
            let gain = (1.0 + spread * (random.f32() - 0.5)) * (1.0 + 0.02 * view.bounces as f32);
            let light = sky * to_linear([r, g, b]) * gain * alpha;
            let light = if view.has_sky {
                (light + sky * (1.0 - alpha)).extend(1.0)
            } else {
                light.extend(alpha)
            };
            light.to_array().into()
        });
        Negative { coverage, paths, focus, light }
    };
    let cx = window.context();
    let mut paths = 1;
    while paths < view.paths && !(control.is_enough)() {
        cx.check_cancelled()?;
        cx.progress("Tracing", paths.into(), view.paths.into());
        if let Some(preview) = control.preview.filter(|_| 4_u32.pow(paths.ilog(4)) == paths) {
            preview(negative(paths));
        }
        std::thread::sleep(Duration::from_nanos(300 * u64::from(view.size.element_product())));
        paths += 1;
    }
    cx.progress("Tracing", view.paths.into(), view.paths.into());
    Ok(negative(paths))
}
