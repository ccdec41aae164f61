//! The short way to one picture of a save.

use std::path::PathBuf;
use std::sync::Arc;

use super::Session;
use super::photo::Photo;
use super::settings::plan::{Plan, Purpose, SCREENSHOT_SIZE};
use super::settings::{Look, PictureSettings};
use super::world::World;
use crate::error::Result;
use crate::geom::Pose;
use crate::map_color::MAP_SIZE;
use crate::world::Save;

/// The commonest of [`PictureSettings`], for [`Save::photograph`]. Start from [`Shot::classic`],
/// [`Shot::game`] or [`Shot::photo`] and change its fields.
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
    look: Look,
}

impl Shot {
    /// One map's worth from the Shaded Camera's rules, in map colours.
    pub fn classic() -> Self {
        Self::new(Look::Classic, [MAP_SIZE; 2])
    }

    /// The world as the game draws it, at 1280 x 720 in full colour.
    pub fn game() -> Self {
        Self::new(Look::Game, SCREENSHOT_SIZE)
    }

    /// Path-traced, at 1280 x 720 in full colour.
    pub fn photo() -> Self {
        Self::new(Look::Photo, SCREENSHOT_SIZE)
    }

    fn new(look: Look, [width, height]: [u32; 2]) -> Self {
        let usual = look.defaults();
        Self {
            pose: None,
            dimension: None,
            width,
            height,
            fov: usual.fov,
            eye: usual.eye,
            distance: usual.distance,
            assets: Vec::new(),
            look,
        }
    }
}

impl From<Shot> for PictureSettings {
    fn from(shot: Shot) -> Self {
        Self {
            pos: shot.pose.map(|pose| pose.feet),
            yaw: shot.pose.map(|pose| pose.yaw),
            pitch: shot.pose.map(|pose| pose.pitch),
            dimension: shot.dimension,
            size: Some([shot.width, shot.height]),
            look: Some(shot.look),
            fov: Some(shot.fov),
            eye: Some(shot.eye),
            distance: Some(shot.distance),
            assets: shot.assets,
            ..Self::default()
        }
    }
}

impl Save {
    /// Takes one picture, on rayon's current thread pool. For several, or for more settings, see
    /// [`Session::photograph`].
    pub fn photograph(&self, shot: &Shot) -> Result<Photo> {
        let plan = Plan::new(&shot.clone().into(), Purpose::Still)?;
        let capture = Session::new().begin(self.context()).capture_world(
            &World::Save(Arc::new(self.clone())),
            &plan,
            None,
        )?;
        Photo::develop(capture, &plan, self.context())
    }
}
