//! The settings of one picture of a save.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::classic::ClassicLook;
use super::game::GameLook;
use crate::error::{Error, Result};
use crate::geom::Pose;
use crate::map_color::MAP_SIZE;
use crate::raster;
use crate::world::Placement;

/// The version of the record that pictures and albums keep.
const RECORD_FORMAT: u32 = 1;

/// The tracers' section keys have room for twice this.
const MAX_DISTANCE: f64 = 4096.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Look {
    Classic(ClassicLook),
    Game(GameLook),
}

/// How to photograph a save. Start from [`Shot::classic`] or [`Shot::game`] and change its fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// Where to stand. `None` takes the player's view, or else the spawn.
    pub pose: Option<Pose>,
    /// `overworld`, `nether`, `end` or any id. `None` is the player's, or with a pose the overworld.
    pub dimension: Option<String>,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The vertical field of view, in degrees.
    pub fov: f64,
    /// How far the eye is above the feet.
    pub eye: f64,
    /// How many blocks far the camera sees.
    pub distance: f64,
    /// Client jars, resource packs, mod jars and libraries. Later ones win.
    pub assets: Vec<PathBuf>,
    pub(crate) look: Look,
}

impl Shot {
    /// One map's worth from the Shaded Camera's rules, in map colours.
    pub fn classic() -> Self {
        Self {
            pose: None,
            dimension: None,
            width: MAP_SIZE,
            height: MAP_SIZE,
            fov: 90.0,
            eye: 1.8,
            distance: 160.0,
            assets: Vec::new(),
            look: Look::Classic(ClassicLook::default()),
        }
    }

    /// The world as the game draws it, at 1280 x 720 in full colour.
    pub fn game() -> Self {
        let look = Look::Game(GameLook::default());
        Self {
            width: 1280,
            height: 720,
            fov: 70.0,
            eye: 1.62,
            distance: 256.0,
            look,
            ..Self::classic()
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        raster::check_size("--size", self.width.into(), self.height.into())?;
        let fovs = if let Look::Game(look) = &self.look { look.fov_range() } else { 0.1..=179.0 };
        check_range("--fov", self.fov, fovs)?;
        check_range("--eye", self.eye, -1000.0..=1000.0)?;
        check_range("--distance", self.distance, 1.0..=MAX_DISTANCE)?;
        match &self.look {
            Look::Classic(look) => look.check(self.distance),
            Look::Game(look) => look.check(),
        }
    }

    /// The pose and settings under the names of their options, for a picture or an album to keep.
    pub(crate) fn record(&self, placement: &Placement) -> Value {
        // Whole paths would give away folder names to whoever is sent the picture.
        let assets: Vec<_> = self
            .assets
            .iter()
            .filter_map(|path| Some(path.file_name()?.to_string_lossy()))
            .collect();
        let mut record = match &self.look {
            Look::Classic(look) => look.record(),
            Look::Game(look) => look.record(),
        };
        let Pose { feet, yaw, pitch } = placement.pose;
        let shared = [
            ("format", json!(RECORD_FORMAT)),
            ("dimension", json!(placement.dimension.as_str())),
            ("pos", json!(feet)),
            ("yaw", json!(yaw)),
            ("pitch", json!(pitch)),
            ("size", json!(format!("{}x{}", self.width, self.height))),
            ("fov", json!(self.fov)),
            ("eye", json!(self.eye)),
            ("distance", json!(self.distance)),
            ("assets", json!(assets)),
        ];
        shared.into_iter().for_each(|(key, value)| record[key] = value);
        record
    }
}

pub(crate) fn check_range(option: &str, value: f64, range: RangeInclusive<f64>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::usage(format!(
        "{option} must be from {} to {}, not {value}",
        range.start(),
        range.end()
    )))
}
