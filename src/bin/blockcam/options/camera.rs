//! The look and the lens.

use std::path::PathBuf;
use std::time::Duration;

use blockcam::unstable::parse;
use blockcam::{Focus, Look, PictureSettings, Projection, Skin, Sky, Time};
use clap::Args;

use super::{choice, parsed};

#[derive(Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraArgs {
    /// The Shaded Camera's cubes in map colours, the world as the game draws it, or path-traced light
    /// [default: classic]
    #[arg(long, hide_possible_values = true, value_name = "classic|game|photo")]
    #[arg(value_parser = choice::<Look>(), ignore_case = true)]
    look: Option<Look>,
    /// The vertical field of view [default: classic 90, else 70]
    #[arg(long, value_name = "DEGREES", value_parser = parsed(parse::number), allow_negative_numbers = true)]
    fov: Option<f64>,
    /// The eye's height above the feet [default: classic 1.8, else 1.62]
    #[arg(long, value_name = "BLOCKS", value_parser = parsed(parse::number), allow_negative_numbers = true)]
    eye: Option<f64>,
    /// How far the camera sees [default: classic 160, else 256]
    #[arg(long, value_name = "BLOCKS", value_parser = parsed(parse::number), allow_negative_numbers = true)]
    distance: Option<f64>,
    /// A client jar, pack, mod jar or library; repeatable, later ones win; `builtin` names ours
    /// [default: classic builtin, else the installed game's jar]
    #[arg(long, value_name = "PATH")]
    assets: Vec<PathBuf>,
    /// Leave out the save's own resource pack and data packs
    #[arg(long)]
    no_save_packs: bool,
    #[command(flatten)]
    classic: ClassicArgs,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    photo: PhotoArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Classic look")]
struct ClassicArgs {
    /// Draw each block in its own map colour
    #[arg(long)]
    no_textures: bool,
    /// Give grass, leaves and water their biome's colours
    #[arg(long, conflicts_with = "no_textures")]
    biome_tints: bool,
    /// The stride of the coarse march [default: 0.2]
    #[arg(long, value_name = "BLOCKS", value_parser = parsed(parse::number), allow_negative_numbers = true)]
    step: Option<f64>,
    /// The stride of the fine march [default: 0.02]
    #[arg(long, value_name = "BLOCKS", value_parser = parsed(parse::number), allow_negative_numbers = true)]
    fine_step: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Game and photo looks")]
struct GameArgs {
    /// Game look: smooth the picture with N x N rays a pixel [default: 2 for maps, else 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    samples: Option<u32>,
    /// Ticks, or sunrise, day, noon, sunset, night or midnight; a film may sweep A..B [default: noon]
    #[arg(long, value_parser = parsed(str::parse::<Time>), allow_negative_numbers = true)]
    time: Option<Time>,
    /// Cast the shadows of the sun and moon, as the photo look always does
    #[arg(long)]
    shadows: bool,
    /// In orthographic, --fov is the view's height in blocks; a panorama goes all the way round
    /// [default: perspective]
    #[arg(long, value_name = "perspective|orthographic|panorama", hide_possible_values = true)]
    #[arg(value_parser = choice::<Projection>(), ignore_case = true)]
    projection: Option<Projection>,
    /// Lift dark places, as the potion does
    #[arg(long)]
    night_vision: bool,
    /// Leave out the entities that a selector finds; @e leaves out all; repeatable
    #[arg(long, value_name = "SELECTOR", value_parser = parsed(parse::selector))]
    hide: Vec<String>,
    /// Draw the players who stand in the save
    #[arg(long)]
    players: bool,
    /// Draw the players in this skin, or dress one player and their heads in it; repeatable
    #[arg(long, value_name = "[NAME=]FILE", value_parser = parsed(str::parse::<Skin>))]
    skin: Vec<Skin>,
}

#[derive(Args)]
#[command(next_help_heading = "Photo look")]
struct PhotoArgs {
    /// Light paths for each pixel; more are cleaner and slower [default: 16, or all that --time-limit allows]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    paths: Option<u32>,
    /// Stop refining each picture or frame after this long: 30s, 10m, 2h
    #[arg(long, value_name = "TIME", value_parser = parsed(parse::time_limit), allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// How often light may be reflected [default: 6]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    bounces: Option<u32>,
    /// Leave the grain in
    #[arg(long)]
    no_denoise: bool,
    /// Add to the automatic exposure: 1 doubles the light, -1 halves it [default: 0]
    #[arg(long, value_name = "STOPS", value_parser = parsed(parse::number), allow_hyphen_values = true)]
    exposure: Option<f64>,
    /// The lens's width, which blurs what is out of focus; try 0.2 [default: 0, all sharp]
    #[arg(long, value_name = "BLOCKS", value_parser = parsed(parse::number), allow_negative_numbers = true)]
    aperture: Option<f64>,
    /// The point or the distance that is sharp [default: --facing or --orbit, else the picture's middle]
    #[arg(long, value_name = "X,Y,Z|BLOCKS", value_parser = parsed(parse::focus), allow_hyphen_values = true)]
    focus: Option<Focus>,
    /// In place of sun, moon and clouds: one colour from every side, or a panorama (.hdr, .exr, .jpg...)
    #[arg(long, value_name = "COLOR|FILE", value_parser = parsed(str::parse::<Sky>))]
    sky: Option<Sky>,
}

impl CameraArgs {
    pub fn write_into(self, settings: &mut PictureSettings) {
        settings.look = self.look;
        settings.fov = self.fov;
        settings.eye = self.eye;
        settings.distance = self.distance;
        settings.assets = self.assets;
        settings.no_textures = self.classic.no_textures;
        settings.no_save_packs = self.no_save_packs;
        settings.biome_tints = self.classic.biome_tints;
        settings.step = self.classic.step;
        settings.fine_step = self.classic.fine_step;
        settings.samples = self.game.samples;
        settings.time = self.game.time;
        settings.shadows = self.game.shadows;
        settings.projection = self.game.projection;
        settings.night_vision = self.game.night_vision;
        settings.hide = self.game.hide;
        settings.players = self.game.players;
        settings.skins = self.game.skin;
        settings.paths = self.photo.paths;
        settings.time_limit = self.photo.time_limit;
        settings.bounces = self.photo.bounces;
        settings.no_denoise = self.photo.no_denoise;
        settings.exposure = self.photo.exposure;
        settings.aperture = self.photo.aperture;
        settings.focus = self.photo.focus;
        settings.sky = self.photo.sky;
    }
}
