//! Where the camera stands and looks.

use blockcam::unstable::parse;
use blockcam::{Facing, PictureSettings};
use clap::Args;

use super::parsed;

#[derive(Args)]
#[command(next_help_heading = "Pose")]
pub struct PoseArgs {
    /// The feet, as the F3 screen shows them, or X,~,Z on the ground; with --as or --each, where the
    /// selector searches from [default: the player's view, else the spawn]
    #[arg(long, value_name = "X,Y,Z", value_parser = parsed(parse::feet), allow_hyphen_values = true)]
    pos: Option<([f64; 3], bool)>,
    /// 0 looks south, 90 west, 180 north, -90 east; in a film, A..B pans
    #[arg(long, value_name = "DEGREES", value_parser = parsed(parse::yaw), allow_hyphen_values = true)]
    yaw: Option<(f64, Option<f64>)>,
    /// 0 is level, 90 straight down, -90 straight up
    #[arg(long, value_name = "DEGREES", value_parser = parsed(parse::number), allow_hyphen_values = true)]
    pitch: Option<f64>,
    /// The line that F3+C copies, or any /tp command
    #[arg(long, value_name = "TEXT", value_parser = parsed(parse::teleport), allow_hyphen_values = true, conflicts_with = "pos")]
    tp: Option<String>,
    /// Take the view of a player or entity: a name, a UUID, or a selector such as '@e[tag=camera]'
    #[arg(id = "as", long, value_name = "SELECTOR", value_parser = parsed(parse::selector), conflicts_with = "tp")]
    viewer: Option<String>,
    /// Take the view of every match in turn; put {name} or {index} in the output's name
    #[arg(long, value_name = "SELECTOR", value_parser = parsed(parse::selector), conflicts_with_all = ["tp", "as"])]
    each: Option<String>,
    /// A view or flight from `blockcam recorder list`; without :N, the player's last
    #[arg(long, value_name = "PLAYER[:N]", value_parser = parsed(parse::take), conflicts_with_all = ["pos", "tp", "as", "each"])]
    take: Option<String>,
    /// Aim the eye at this point, or at this entity's eyes; alone, it finds a camera that sees it
    #[arg(long, value_name = "X,Y,Z|SELECTOR", value_parser = parsed(parse::facing), allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["yaw", "pitch"])]
    facing: Option<Facing>,
    /// overworld, nether, end, or any id [default: the pose's, else the overworld]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,
    /// Make the choices of @r and sort=random repeatable
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Draw only the blocks between these corners; without a position, frame them from above
    #[arg(id = "box", long, value_name = "X,Y,Z..X,Y,Z", value_parser = parsed(parse::bounds), allow_hyphen_values = true)]
    bounds: Option<[[i32; 3]; 2]>,
    /// Fail and write nothing if the eye is inside a block or sees only sky
    #[arg(long)]
    strict: bool,
}

impl PoseArgs {
    /// Returns `--each`, which is no setting of one picture.
    pub fn write_into(self, settings: &mut PictureSettings) -> Option<String> {
        settings.pos = self.pos.map(|(pos, _)| pos);
        settings.on_ground = self.pos.is_some_and(|(_, on_ground)| on_ground);
        settings.yaw = self.yaw.map(|(start, _)| start);
        settings.end_yaw = self.yaw.and_then(|(_, end)| end);
        settings.pitch = self.pitch;
        settings.tp = self.tp;
        settings.viewer = self.viewer;
        settings.take = self.take;
        settings.facing = self.facing;
        settings.dimension = self.dimension;
        settings.seed = self.seed;
        settings.bounds = self.bounds;
        settings.strict = self.strict;
        self.each
    }
}
