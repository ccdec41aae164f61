//! The look and the lens.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::game::GameArgs;
use crate::error::{Error, Result};
use crate::pipeline::pose_text::number;
use crate::pipeline::{ClassicLook, Look, Shot};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum LookName {
    #[default]
    Classic,
    Game,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Camera")]
pub(crate) struct CameraArgs {
    /// The Shaded Camera's cubes in map colours, or the world as the game draws it [default: classic]
    #[arg(long, hide_possible_values = true, value_name = "classic|game")]
    look: Option<LookName>,
    /// The vertical field of view [default: classic 90, game 70]
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_negative_numbers = true)]
    fov: Option<f64>,
    /// The eye's height above the feet [default: classic 1.8, game 1.62]
    #[arg(long, value_name = "BLOCKS", value_parser = number, allow_negative_numbers = true)]
    eye: Option<f64>,
    /// How far the camera sees [default: classic 160, game 256]
    #[arg(long, value_name = "BLOCKS", value_parser = number, allow_negative_numbers = true)]
    distance: Option<f64>,
    /// A client jar, pack, mod jar or library; repeatable, later ones win; `builtin` names ours
    /// [default: classic builtin, game the installed game's jar]
    #[arg(long, value_name = "PATH")]
    assets: Vec<PathBuf>,
    #[command(flatten)]
    classic: ClassicArgs,
    #[command(flatten)]
    pub game: GameArgs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Classic look")]
struct ClassicArgs {
    /// Draw each block in its own map colour
    #[arg(long)]
    no_textures: bool,
    /// The stride of the coarse march [default: 0.2]
    #[arg(long, value_name = "BLOCKS", value_parser = number, allow_negative_numbers = true)]
    step: Option<f64>,
    /// The stride of the fine march [default: 0.02]
    #[arg(long, value_name = "BLOCKS", value_parser = number, allow_negative_numbers = true)]
    fine_step: Option<f64>,
}

impl ClassicArgs {
    fn first_given(&self) -> Option<&'static str> {
        let given = [
            ("--no-textures", self.no_textures),
            ("--step", self.step.is_some()),
            ("--fine-step", self.fine_step.is_some()),
        ];
        given.into_iter().find_map(|(option, is_given)| is_given.then_some(option))
    }

    fn look(&self) -> ClassicLook {
        let usual = ClassicLook::default();
        let step = self.step.unwrap_or(usual.step);
        ClassicLook {
            step,
            fine_step: self.fine_step.unwrap_or(usual.fine_step.min(step)),
            textures: !self.no_textures,
        }
    }
}

impl CameraArgs {
    pub fn is_game_look(&self) -> bool {
        self.look == Some(LookName::Game)
    }

    /// `for_maps` says that the picture will be reduced to map colours.
    pub fn shot(&self, [width, height]: [u32; 2], for_maps: bool) -> Result<Shot> {
        let (usual, look, stray) = if self.is_game_look() {
            (
                Shot::game(),
                Look::Game(self.game.look(for_maps)),
                self.classic.first_given().zip(Some("classic")),
            )
        } else {
            (
                Shot::classic(),
                Look::Classic(self.classic.look()),
                self.game.first_given().zip(Some("game")),
            )
        };
        if let Some((option, look)) = stray {
            return Err(Error::usage(format!("{option} works only with --look {look}")));
        }
        let shot = Shot {
            width,
            height,
            fov: self.fov.unwrap_or(usual.fov),
            eye: self.eye.unwrap_or(usual.eye),
            distance: self.distance.unwrap_or(usual.distance),
            assets: self.assets.clone(),
            look,
            ..usual
        };
        shot.check().map(|()| shot)
    }
}
