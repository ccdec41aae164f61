//! The photo look's sky and air: the light that comes from beyond the blocks, and the haze between them.
//!
//! Radiances are in linear light, where a white sky is 1. Numbers are tuned by eye.

mod clouds;
mod day;
mod panorama;
mod scattering;

use std::f32::consts::{FRAC_1_PI, PI};
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3A};

use self::clouds::Clouds;
pub(super) use self::day::BODY_SIZE;
use self::day::{Day, on_cube, texel_at};
pub(crate) use self::panorama::Panorama;
use super::camera::{Lens, Projection};
use super::optics::{decay, luminance};
use crate::cache::Log;
use crate::color;
use crate::scene::environment::{Daylight, SkyTextures};
use crate::scene::model::{Accessor, DimensionType};

/// The share of the distance after which things fade out, so that they do not end abruptly.
const FADE_START: f32 = 0.8;

/// Haze begins this far off, so that it stays out of rooms.
const CLEAR_DISTANCE: f32 = 20.0;

/// What a block of air hides, in the open and in the Nether.
const HAZE: f32 = 1.0 / 1800.0;
const NETHER_HAZE: f32 = 1.0 / 130.0;

/// What the ground beyond the rays' reach reflects.
const FAR_GROUND: Vec3A = Vec3A::new(0.13, 0.15, 0.1);

/// Turns the game's least light into radiance. The Nether needs more, or lava would turn all of it red.
const AMBIENT_GAIN: f32 = 0.5;
const NETHER_AMBIENT_GAIN: f32 = 5.0;
const NIGHT_VISION: f32 = 0.8;

/// The End has no sun. This stands in for one, or it would have no shadows.
const END_LIGHT: [Vec3A; 2] = [Vec3A::new(0.48, 0.8, 0.36), Vec3A::new(0.2, 0.17, 0.23)];

/// The End's texture repeats this often on half a side of its cube. The game's.
const END_TILES: f32 = 8.0;
const END_RADIANCE: f32 = 0.008;

/// What surrounds the world.
#[derive(Clone)]
pub(crate) enum Backdrop {
    /// The dimension's own sky.
    Natural,
    /// The same radiance from every side.
    Color(Vec3),
    Panorama(Arc<Panorama>),
}

enum Sky<'a> {
    Even(Vec3A),
    Panorama(&'a Panorama),
    Overworld { day: Box<Day>, ground: Vec3A, clouds: Option<Clouds<'a>> },
    End,
}

pub(super) struct Atmosphere<'a> {
    sky: Sky<'a>,
    /// The radiance of a great depth of air, where no light falls on it.
    pub ambient: Vec3A,
    haze: f32,
    /// The distances between which things fade out.
    fade: Option<[f32; 2]>,
    textures: &'a SkyTextures,
    log: &'a Log,
}

impl<'a> Atmosphere<'a> {
    /// `time` is in ticks since sunrise.
    pub fn new(
        accessor: &mut Accessor<'a>,
        lens: &Lens,
        backdrop: &'a Backdrop,
        time: f64,
        textures: &'a SkyTextures,
    ) -> Self {
        let (ambience, log) = (accessor.models().ambience(), accessor.window().log());
        let plain = |sky| Self { sky, ambient: Vec3A::ZERO, haze: 0.0, fade: None, textures, log };
        let (sky, haze) = match (backdrop, ambience.kind) {
            (Backdrop::Color(color), _) => return plain(Sky::Even((*color).into())),
            (Backdrop::Panorama(panorama), _) => return plain(Sky::Panorama(panorama)),
            (Backdrop::Natural, DimensionType::Nether) => {
                let fog = (accessor.air(lens.eye.origin).fog * 255.0).to_array().map(|it| it as u8);
                (Sky::Even(color::to_linear(fog).into()), NETHER_HAZE)
            }
            (Backdrop::Natural, DimensionType::End) => (Sky::End, HAZE),
            (Backdrop::Natural, DimensionType::Overworld) => {
                let daylight = Daylight::at(ambience.fixed_time.unwrap_or(time));
                let day = Box::new(Day::new(&daylight));
                let [sun, sunlight] = day.light;
                let ground = FAR_GROUND * (day.mean + sunlight * (sun.y.max(0.0) * FRAC_1_PI));
                let clouds = ambience.clouds.map(|base| {
                    let zero = (lens.eye.anchor * 16).as_dvec3();
                    Clouds::new(
                        textures.clouds(log),
                        zero,
                        base,
                        &daylight,
                        day.light_on_clouds,
                        day.mean,
                    )
                });
                // The sun lights no haze in a cave.
                let openness =
                    f32::from(accessor.sky_light(lens.eye.origin.floor().as_ivec3())) / 15.0;
                (Sky::Overworld { day, ground, clouds }, HAZE * openness)
            }
        };
        let gain =
            if ambience.kind == DimensionType::Nether { NETHER_AMBIENT_GAIN } else { AMBIENT_GAIN };
        let natural = Self {
            ambient: Vec3A::from(color::to_linear(ambience.ambient)) * gain,
            haze,
            fade: Some([FADE_START * lens.reach, lens.reach]),
            ..plain(sky)
        };
        if lens.projection == Projection::Orthographic { natural.without_haze() } else { natural }
    }

    /// Nothing then fades, however far it is.
    pub fn without_haze(self) -> Self {
        Self { haze: 0.0, fade: None, ..self }
    }

    pub fn with_night_vision(self) -> Self {
        Self { ambient: self.ambient.max(Vec3A::splat(NIGHT_VISION)), ..self }
    }

    pub fn has_haze(&self) -> bool {
        self.fade.is_some()
    }

    /// How much of something at this distance has not given way to the sky, from 0 to 1.
    #[inline]
    pub fn presence(&self, distance: f32) -> f32 {
        let Some([start, end]) = self.fade else { return 1.0 };
        let left = ((end - distance) / (end - start)).clamp(0.0, 1.0);
        left * left * (3.0 - 2.0 * left)
    }

    /// How much gets through the haze between two distances from the camera.
    #[inline]
    pub fn clearness(&self, distances: [f32; 2]) -> f32 {
        let [near, far] = distances.map(|it| it.max(CLEAR_DISTANCE));
        decay(Vec3A::splat((far - near) * self.haze)).x
    }

    /// The radiance of the air alone, which is what things fade into.
    #[inline]
    pub fn air(&self, direction: Vec3A) -> Vec3A {
        match &self.sky {
            Sky::Even(color) => *color,
            Sky::Panorama(panorama) => panorama.toward(direction),
            Sky::Overworld { day, .. } => day.radiance(direction),
            Sky::End => Vec3A::new(0.25, 0.17, 0.4) * END_RADIANCE,
        }
    }

    /// What a camera sees where there are no blocks, but for the clouds.
    pub fn backdrop(&self, direction: Vec3A) -> Vec3A {
        match &self.sky {
            Sky::Overworld { day, .. } => {
                day.radiance(direction) + day.heavens(direction, || self.textures.moon(self.log))
            }
            Sky::End => {
                let point = on_cube(direction).1 * END_TILES;
                texel_at(self.textures.end(self.log), point - point.floor()) * END_RADIANCE
            }
            Sky::Even(_) | Sky::Panorama(_) => self.air(direction),
        }
    }

    /// What the clouds add along a ray up to `far`, and the share of what lies behind that they hide.
    #[inline]
    pub fn clouds(&self, origin: Vec3A, direction: Vec3A, far: f32) -> Option<(Vec3A, f32)> {
        let Sky::Overworld { clouds: Some(clouds), .. } = &self.sky else { return None };
        clouds.along(origin, direction, far)
    }

    /// What a bounced ray finds where there are no blocks. It leaves out what [`Self::sample_sun`] gives.
    #[inline(always)]
    pub fn soft_light(&self, direction: Vec3A) -> Vec3A {
        match &self.sky {
            Sky::Panorama(panorama) => panorama.soft_light(direction),
            Sky::Overworld { ground, .. } if direction.y < 0.0 => *ground,
            _ => self.air(direction),
        }
    }

    /// A direction toward the sun, the moon or a panorama's bright part, and the irradiance that it stands for.
    #[inline(always)]
    pub fn sample_sun(&self, random: impl FnOnce() -> Vec2) -> Option<(Vec3A, Vec3A)> {
        match &self.sky {
            Sky::Even(_) => None,
            Sky::Panorama(panorama) => panorama.sample_bright(random()),
            Sky::Overworld { day, .. } => Some((day.toward_light(random()), day.light[1])),
            Sky::End => {
                let offset = (random() - 0.5) * 0.3;
                Some((
                    (END_LIGHT[0] + Vec3A::new(offset.x, 0.0, offset.y)).normalize(),
                    END_LIGHT[1],
                ))
            }
        }
    }

    /// The mean of a natural sky over level ground, else 0.
    pub fn sky_luminance(&self) -> f32 {
        if let Sky::Overworld { day, .. } = &self.sky { luminance(day.mean) } else { 0.0 }
    }

    /// The irradiance from that.
    pub fn daylight(&self) -> f32 {
        self.sky_luminance() * PI
    }

    /// The direction and irradiance of the sun or moon, if there is one to glint on water.
    pub fn sun(&self) -> Option<[Vec3A; 2]> {
        if let Sky::Overworld { day, .. } = &self.sky { Some(day.light) } else { None }
    }
}
