//! The camera's settings, with every default filled in and every limit checked.

use std::path::PathBuf;

use glam::DVec3;

use super::photo_look::{self, PhotoLook};
use super::{Look, PictureSettings, Time};
use crate::error::{Error, Result, check_range};
use crate::fs::pattern;
use crate::job::casting::CastPlan;
use crate::message::message;
use crate::render::camera::Projection;
use crate::setting::Setting;

/// The tracers' section keys have room for twice this.
const MAX_DISTANCE: f64 = 4096.0;

/// The most coarse steps along a ray, and the most fine steps in a coarse one.
const MAX_STEPS: f64 = 100_000.0;
const MAX_FINE_STEPS: f64 = 1000.0;

pub(crate) const MAX_ORTHOGRAPHIC_HEIGHT: f64 = 2048.0;

const MAX_SAMPLES: f64 = 16.0;

/// The Shaded Camera's strides.
const STEP: f64 = 0.2;
const FINE_STEP: f64 = 0.02;

#[derive(Clone, Debug)]
pub(crate) struct CameraPlan {
    pub size: [u32; 2],
    pub fov: f64,
    /// Its height above the feet.
    pub eye: f64,
    pub distance: f64,
    pub assets: Vec<PathBuf>,
    pub uses_save_packs: bool,
    pub look: LookPlan,
    pub cast: CastPlan,
    /// Otherwise what no block covers is transparent, and there is no fog.
    pub has_sky: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LookPlan {
    Classic(ClassicLook),
    Game(GameLook),
    Photo(PhotoLook),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ClassicLook {
    pub step: f64,
    pub fine_step: f64,
    pub textures: bool,
    pub biome_tints: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GameLook {
    /// Rays along each side of a pixel.
    pub samples: u32,
    /// In ticks.
    pub time: f64,
    /// Ticks since the film began.
    pub tick: u32,
    pub shadows: bool,
    pub projection: Projection,
    pub night_vision: bool,
}

/// What a look takes unless it is told otherwise.
pub(crate) struct Defaults {
    pub fov: f64,
    pub eye: f64,
    pub distance: f64,
}

impl Look {
    pub(crate) fn defaults(self) -> Defaults {
        match self {
            // The Shaded Camera's.
            Self::Classic => Defaults { fov: 90.0, eye: 1.8, distance: 160.0 },
            // A standing player's, at a render distance of 16 chunks.
            Self::Game | Self::Photo => Defaults { fov: 70.0, eye: 1.62, distance: 256.0 },
        }
    }
}

impl CameraPlan {
    /// `for_maps` says that the picture will be reduced to map colours.
    pub(super) fn new(settings: &PictureSettings, size: [u32; 2], for_maps: bool) -> Result<Self> {
        let look = settings.look.unwrap_or_default();
        let fov = settings.fov.unwrap_or(look.defaults().fov);
        let eye = settings.eye.unwrap_or(look.defaults().eye);
        let distance = settings.distance.unwrap_or(look.defaults().distance);
        // In an orthographic view it is a height in blocks, not an angle.
        let widest = if settings.projection == Some(Projection::Orthographic) {
            MAX_ORTHOGRAPHIC_HEIGHT
        } else {
            179.0
        };
        check_range(Setting::Fov, fov, 0.1..=widest)?;
        check_range(Setting::Eye, eye, -1000.0..=1000.0)?;
        if look == Look::Photo {
            let what = message![Setting::Distance, " in the photo look"];
            check_range(what, distance, 1.0..=photo_look::MAX_DISTANCE)?;
        }
        check_range(Setting::Distance, distance, 1.0..=MAX_DISTANCE)?;
        let look = match look {
            Look::Classic => LookPlan::Classic(ClassicLook::new(settings, distance)?),
            Look::Game => LookPlan::Game(GameLook::new(settings, for_maps)?),
            Look::Photo => LookPlan::Photo(PhotoLook::new(settings, size)?),
        };
        Ok(Self {
            size,
            fov,
            eye,
            distance,
            assets: pattern::expand_all(&settings.assets)?,
            uses_save_packs: !settings.no_save_packs,
            look,
            cast: CastPlan::new(settings)?,
            has_sky: settings.background.is_none(),
        })
    }

    pub fn is_orthographic(&self) -> bool {
        self.projection() == Projection::Orthographic
    }

    pub fn projection(&self) -> Projection {
        self.look.game().map_or(Projection::Perspective, |look| look.projection)
    }

    /// Tells a camera that can focus what it is aimed at.
    pub fn with_subject(mut self, point: Option<DVec3>) -> Self {
        if let LookPlan::Photo(look) = &mut self.look {
            look.subject = point;
        }
        self
    }

    /// Of the same shape, with no side over `longest`.
    pub fn shrunk(self, longest: u32) -> Self {
        let scale = (f64::from(longest) / f64::from(self.size[0].max(self.size[1]))).min(1.0);
        Self { size: self.size.map(|side| (f64::from(side) * scale).ceil() as u32), ..self }
    }

    /// The most that its distance may be.
    pub fn max_distance(&self) -> f64 {
        match &self.look {
            LookPlan::Classic(look) => MAX_DISTANCE.min((look.step * MAX_STEPS).floor()),
            LookPlan::Game(_) => MAX_DISTANCE,
            LookPlan::Photo(_) => photo_look::MAX_DISTANCE,
        }
    }

    /// Spells every value out.
    pub(super) fn write_into(&self, settings: &mut PictureSettings) {
        settings.fov = Some(self.fov);
        settings.eye = Some(self.eye);
        settings.distance = Some(self.distance);
        settings.assets = self.assets.clone();
        settings.no_save_packs = !self.uses_save_packs;
        if let Some(look) = self.look.game() {
            settings.time = Some(Time::at(look.time));
            settings.projection = Some(look.projection);
            settings.night_vision = look.night_vision;
            self.cast.write_into(settings);
        }
        match &self.look {
            LookPlan::Classic(look) => {
                settings.look = Some(Look::Classic);
                settings.step = Some(look.step);
                settings.fine_step = Some(look.fine_step);
                settings.no_textures = !look.textures;
                settings.biome_tints = look.biome_tints;
            }
            LookPlan::Game(look) => {
                settings.look = Some(Look::Game);
                settings.samples = Some(look.samples);
                settings.shadows = look.shadows;
            }
            LookPlan::Photo(look) => {
                settings.look = Some(Look::Photo);
                look.write_into(settings);
            }
        }
    }
}

impl LookPlan {
    /// The game look, or what the photo look shares with it.
    pub fn game(&self) -> Option<&GameLook> {
        match self {
            Self::Classic(_) => None,
            Self::Game(game) | Self::Photo(PhotoLook { game, .. }) => Some(game),
        }
    }

    pub fn game_mut(&mut self) -> Option<&mut GameLook> {
        match self {
            Self::Classic(_) => None,
            Self::Game(game) | Self::Photo(PhotoLook { game, .. }) => Some(game),
        }
    }

    pub fn photo(&self) -> Option<&PhotoLook> {
        if let Self::Photo(look) = self { Some(look) } else { None }
    }

    pub fn photo_mut(&mut self) -> Option<&mut PhotoLook> {
        if let Self::Photo(look) = self { Some(look) } else { None }
    }
}

impl ClassicLook {
    fn new(settings: &PictureSettings, distance: f64) -> Result<Self> {
        let step = settings.step.unwrap_or(STEP);
        let fine_step = settings.fine_step.unwrap_or(FINE_STEP.min(step));
        check_range(Setting::Step, step, 0.001..=16.0)?;
        check_range(Setting::FineStep, fine_step, step / MAX_FINE_STEPS..=step)?;
        if distance / step > MAX_STEPS {
            return Err(Error::usage(message![
                format!("a ray may take at most {MAX_STEPS} steps; raise "),
                Setting::Step,
                " or lower ",
                Setting::Distance
            ]));
        }
        Ok(Self {
            step,
            fine_step,
            textures: !settings.no_textures,
            biome_tints: settings.biome_tints,
        })
    }
}

impl GameLook {
    pub(super) fn new(settings: &PictureSettings, for_maps: bool) -> Result<Self> {
        let samples = settings.samples.unwrap_or(if for_maps { 2 } else { 1 });
        let time = settings.time.unwrap_or(Time::NOON);
        check_range(Setting::Samples, samples.into(), 1.0..=MAX_SAMPLES)?;
        time.check()?;
        Ok(Self {
            samples,
            time: time.start,
            tick: 0,
            shadows: settings.shadows,
            projection: settings.projection.unwrap_or_default(),
            night_vision: settings.night_vision,
        })
    }
}
