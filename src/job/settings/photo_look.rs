//! The photo look's settings, with every default filled in and every limit checked.

use std::time::Duration;

use glam::DVec3;

use super::camera::GameLook;
use super::{Focus, PictureSettings, Sky};
use crate::error::{Error, Result, check_range};
use crate::job::viewpoint::check_point;
use crate::message::message;
use crate::render::camera::Projection;
use crate::setting::Setting;

const PATHS: u32 = 16;
const MAX_PATHS: u32 = 65_536;

const BOUNCES: u32 = 6;
const MAX_BOUNCES: u32 = 64;

const MAX_STOPS: f64 = 20.0;
const MAX_APERTURE: f64 = 16.0;

/// No nearer plane can be sharp.
pub(crate) const MIN_FOCUS: f64 = 0.05;
const MAX_FOCUS: f64 = 100_000.0;

const MAX_TIME_LIMIT: Duration = Duration::from_hours(30 * 24);

/// Paths go anywhere in reach, so all of it must fit in memory at once.
pub(super) const MAX_DISTANCE: f64 = 1024.0;

/// Enough for a panorama of 8192 x 4096. Each takes some 190 bytes while it is traced.
const MAX_PIXELS: u64 = 34_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PhotoLook {
    /// The same moment and projection in the game look.
    pub game: GameLook,
    /// `None` goes on until the time limit.
    pub paths: Option<u32>,
    pub time_limit: Option<Duration>,
    pub bounces: u32,
    pub denoise: bool,
    /// In stops, on top of what is metered.
    pub exposure: f64,
    /// What a film has metered for this frame. A still is metered by itself.
    pub metered: Option<f32>,
    pub aperture: f64,
    pub focus: Option<Focus>,
    /// What the camera is aimed at, which is sharp unless there is a `focus`.
    pub subject: Option<DVec3>,
    pub sky: Option<Sky>,
    /// Whether [`Context::finish_early`](crate::Context::finish_early) applies.
    pub may_finish_early: bool,
    /// Whether the light is wanted as it was before exposure.
    pub keeps_radiance: bool,
}

impl PhotoLook {
    pub(super) fn new(settings: &PictureSettings, size: [u32; 2]) -> Result<Self> {
        let game = GameLook { shadows: false, ..GameLook::new(settings, false)? };
        let paths = settings.paths.or(settings.time_limit.is_none().then_some(PATHS));
        let bounces = settings.bounces.unwrap_or(BOUNCES);
        let exposure = settings.exposure.unwrap_or(0.0);
        let aperture = settings.aperture.unwrap_or(0.0);
        check_size(settings, size)?;
        check_range(Setting::Paths, paths.unwrap_or(MAX_PATHS).into(), 1.0..=MAX_PATHS.into())?;
        check_range(Setting::Bounces, bounces.into(), 0.0..=MAX_BOUNCES.into())?;
        check_range(Setting::Exposure, exposure, -MAX_STOPS..=MAX_STOPS)?;
        check_range(Setting::Aperture, aperture, 0.0..=MAX_APERTURE)?;
        match settings.focus {
            Some(Focus::Distance(blocks)) => {
                check_range(Setting::Focus, blocks, MIN_FOCUS..=MAX_FOCUS)?
            }
            Some(Focus::Point(point)) => check_point(Setting::Focus, point)?,
            None => {}
        }
        if settings.time_limit.is_some_and(|limit| limit.is_zero() || limit > MAX_TIME_LIMIT) {
            let cause = " must be more than no time, and at most 30 days";
            return Err(Error::usage(message![Setting::TimeLimit, cause]));
        }
        if aperture > 0.0 && game.projection != Projection::Perspective {
            return Err(Error::usage(message![
                Setting::Aperture,
                " needs a lens, which only the perspective ",
                Setting::Projection,
                " has; leave out one of them"
            ]));
        }
        Ok(Self {
            game,
            paths,
            time_limit: settings.time_limit,
            bounces,
            denoise: !settings.no_denoise,
            exposure,
            metered: None,
            aperture,
            focus: settings.focus,
            subject: None,
            sky: settings.sky.clone(),
            may_finish_early: false,
            keeps_radiance: false,
        })
    }

    pub fn most_paths(&self) -> u32 {
        self.paths.unwrap_or(MAX_PATHS)
    }

    /// `None` leaves it to the middle of the picture, or else all is sharp.
    pub fn focus_in_use(&self) -> Option<Focus> {
        let on_subject = self.subject.map(|point| Focus::Point(point.into()));
        self.focus.or(on_subject).filter(|_| self.aperture > 0.0)
    }

    /// Without the time limit, which gives another picture each time.
    pub(super) fn write_into(&self, settings: &mut PictureSettings) {
        settings.paths = Some(self.most_paths());
        settings.bounces = Some(self.bounces);
        settings.no_denoise = !self.denoise;
        settings.exposure = Some(self.exposure);
        settings.aperture = Some(self.aperture);
        settings.focus = self.focus_in_use();
        settings.sky = self.sky.clone();
    }
}

fn check_size(settings: &PictureSettings, [width, height]: [u32; 2]) -> Result<()> {
    if u64::from(width) * u64::from(height) <= MAX_PIXELS {
        return Ok(());
    }
    Err(Error::usage(message![
        if settings.maps.is_some() { Setting::Maps } else { Setting::Size },
        format!(
            " asks for {width} x {height} pixels, and the photo look takes at most {} million; \
             make it smaller, or use ",
            MAX_PIXELS / 1_000_000
        ),
        Setting::Look,
        " game"
    ]))
}
