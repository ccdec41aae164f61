//! Where the camera stands and looks.

use clap::Args;

use crate::error::Result;
use crate::pipeline::aim::Aim;
use crate::pipeline::pose_text::{number, point, teleport};
use crate::world::{DimensionId, Placement, Save};

#[derive(Args, Clone)]
#[command(next_help_heading = "Pose")]
pub(crate) struct PoseArgs {
    /// The feet, as the F3 screen shows them [default: the player's view, else the spawn]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pos: Option<[f64; 3]>,
    /// 0 looks south, 90 west, 180 north, -90 east
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_hyphen_values = true)]
    yaw: Option<f64>,
    /// 0 is level, 90 straight down, -90 straight up
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_hyphen_values = true)]
    pitch: Option<f64>,
    /// The line that F3+C copies, or any /tp command
    #[arg(long, value_name = "TEXT", value_parser = teleport, allow_hyphen_values = true, conflicts_with = "pos")]
    tp: Option<Aim>,
    /// Aim the eye at this point
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, conflicts_with_all = ["yaw", "pitch"])]
    facing: Option<[f64; 3]>,
    /// overworld, nether, end, or any id [default: the pose's, else the overworld]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,
}

impl PoseArgs {
    pub fn is_given(&self) -> bool {
        self.pos.or(self.facing).is_some()
            || self.yaw.or(self.pitch).is_some()
            || self.tp.is_some()
            || self.dimension.is_some()
    }

    pub fn placement(&self, save: &Save, eye_height: f64) -> Result<Placement> {
        self.aim(save)?.resolve(save, eye_height)
    }

    pub fn aim(&self, _save: &Save) -> Result<Aim> {
        let pasted = self.tp.clone().unwrap_or_default();
        Ok(Aim {
            feet: self.pos.or(pasted.feet),
            yaw: self.yaw.or(pasted.yaw),
            pitch: self.pitch.or(pasted.pitch),
            dimension: self.dimension.as_deref().map(DimensionId::parse).or(pasted.dimension),
            facing: self.facing.map(Into::into).or(pasted.facing),
        })
    }
}
