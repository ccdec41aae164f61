//! The picture's size and colours.

use std::path::PathBuf;

use blockcam::unstable::parse;
use blockcam::{Background, Colors, Dither, Fit, GameVersion, PictureSettings, Style};
use clap::Args;

use super::{choice, parsed};

#[derive(Args)]
#[command(next_help_heading = "Picture")]
pub struct FrameArgs {
    /// The size in maps of 128 pixels, columns by rows; 3x or x2 follows the picture's shape [default: 1x1]
    #[arg(long, value_name = "CxR", value_parser = parsed(parse::open_dimensions), conflicts_with = "size")]
    maps: Option<[u32; 2]>,
    /// The size in pixels [default: 1280x720 for a game or photo render]
    #[arg(long, value_name = "WxH", value_parser = parsed(parse::open_dimensions))]
    size: Option<[u32; 2]>,
    /// Which colours to use [default: map, but full for a game or photo render or film]
    #[arg(long, hide_possible_values = true, value_name = "map|full")]
    #[arg(value_parser = choice::<Colors>(), ignore_case = true)]
    colors: Option<Colors>,
    /// The release whose colours, blocks and file forms to use [default: the save's, else 1.21.1]
    #[arg(long, value_name = "RELEASE", value_parser = parsed(str::parse::<GameVersion>))]
    game_version: Option<GameVersion>,
    /// Write this in the bottom left corner; {date}, {time} and {file} stand for the source's
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    caption: Option<String>,
    /// Lay this picture over it, in its bottom right corner
    #[arg(long, value_name = "FILE")]
    overlay: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Colour")]
pub struct ColorArgs {
    /// What kind of picture an image is [default: auto]
    #[arg(long, value_name = "KIND", value_parser = choice::<Style>(), ignore_case = true)]
    style: Option<Style>,
    /// How to mix colours that a map lacks, even in a drawing's fills [default: diffusion; ordered in a film]
    #[arg(long, value_name = "METHOD", value_parser = choice::<Dither>(), ignore_case = true)]
    dither: Option<Dither>,
    /// Less is calmer from near, and less true from afar [default: 1]
    #[arg(long, value_name = "0..1", value_parser = parsed(parse::share))]
    dither_strength: Option<f64>,
    /// 3 keeps to the shades that blocks can make [default: 4, but 3 for a build]
    #[arg(long, value_name = "3|4", value_parser = clap::value_parser!(u8).range(3..=4))]
    shades: Option<u8>,
    /// Use only this part of an image, in its pixels from the top left
    #[arg(long, value_name = "X,Y,W,H", value_parser = parsed(parse::crop))]
    crop: Option<[u32; 4]>,
    /// What to do with an image of another shape than the frame [default: crop]
    #[arg(long, value_name = "HOW", value_parser = choice::<Fit>(), ignore_case = true)]
    fit: Option<Fit>,
    /// Brighten or darken: 1.2 or 120% is a fifth brighter [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = parsed(parse::factor), allow_hyphen_values = true)]
    brightness: Option<f64>,
    /// More contrast above 1, less below [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = parsed(parse::factor), allow_hyphen_values = true)]
    contrast: Option<f64>,
    /// Stronger colours above 1; 0 is grey [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = parsed(parse::factor), allow_hyphen_values = true)]
    saturation: Option<f64>,
    /// Replace a world's sky and fog, or fill an image's transparency: a name, or hex such as ffd640
    #[arg(long, value_name = "COLOR|transparent", value_parser = parsed(str::parse::<Background>))]
    background: Option<Background>,
}

impl FrameArgs {
    pub fn write_into(self, settings: &mut PictureSettings) {
        settings.maps = self.maps;
        settings.size = self.size;
        settings.colors = self.colors;
        settings.game_version = self.game_version;
        settings.caption = self.caption;
        settings.overlay = self.overlay;
    }
}

impl ColorArgs {
    pub fn write_into(self, settings: &mut PictureSettings) {
        settings.style = self.style;
        settings.dither = self.dither;
        settings.dither_strength = self.dither_strength;
        settings.crop = self.crop;
        settings.shades = self.shades;
        settings.fit = self.fit;
        settings.brightness = self.brightness;
        settings.contrast = self.contrast;
        settings.saturation = self.saturation;
        settings.background = self.background;
    }
}
