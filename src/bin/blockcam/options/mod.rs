//! The options that several commands share.

mod camera;
mod picture;
mod pose;

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use blockcam::unstable::{MAX_ZOOM, parse};
use blockcam::{Live, PictureSettings, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args};
use strum::VariantArray;

use crate::text::spelled;

#[derive(Args)]
pub struct PictureArgs {
    #[command(flatten)]
    pose: pose::PoseArgs,
    #[command(flatten)]
    frame: picture::FrameArgs,
    #[command(flatten)]
    color: picture::ColorArgs,
    #[command(flatten)]
    camera: camera::CameraArgs,
}

#[derive(Args)]
#[command(group(ArgGroup::new("named").args(["into", "bundle"])))]
#[command(mut_arg("live", |live| live.requires("into")))]
pub struct InstallArgs {
    /// Install the maps in this save, which must not be open in the game unless --live is given
    #[arg(long, value_name = "SAVE")]
    pub into: Option<PathBuf>,
    /// Write the maps and a data pack as a zip instead, to unpack in a world's folder from a server's panel
    #[arg(long, value_name = "FILE.zip", conflicts_with_all = ["into", "live", "rcon", "every"])]
    pub bundle: Option<PathBuf>,
    /// Its name in the save's album or in the bundle; using the name again updates the walls that show it
    #[arg(long, requires = "named", value_parser = parsed(parse::album_name))]
    pub name: Option<String>,
    /// Say what would be done, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub live: LiveArgs,
    /// Take the picture again this often until Ctrl-C, as a webcam: 30s, 10m, 2h
    #[arg(long, value_name = "TIME", value_parser = parsed(parse::interval), requires_all = ["live", "name"])]
    pub every: Option<Duration>,
}

#[derive(Args)]
pub struct LiveArgs {
    /// Work on a world that the game has open; a server with RCON saves first, and is told of changes
    #[arg(long)]
    live: bool,
    /// Reach the server's RCON here, and not where its server.properties says
    #[arg(long, value_name = "HOST[:PORT]", requires = "live")]
    rcon: Option<String>,
}

impl LiveArgs {
    pub fn settings(&self) -> Option<Live> {
        let mut live = Live::default();
        live.rcon = self.rcon.clone();
        self.live.then_some(live)
    }
}

#[derive(Args)]
pub struct ZoomArg {
    /// Repeat each pixel N times across and down
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_ZOOM)))]
    pub zoom: u32,
}

#[derive(Args)]
pub struct GridArg {
    /// Draw the borders between maps on the picture or preview
    #[arg(long)]
    pub grid: bool,
}

impl PictureArgs {
    /// The settings, and the selector of `--each`.
    pub fn into_settings(self) -> (PictureSettings, Option<String>) {
        let mut settings = PictureSettings::default();
        let each = self.pose.write_into(&mut settings);
        self.frame.write_into(&mut settings);
        self.color.write_into(&mut settings);
        self.camera.write_into(&mut settings);
        (settings, each)
    }
}

/// One of the library's parsers, whose refusals then speak of options.
pub fn parsed<T>(parse: fn(&str) -> Result<T>) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| parse(text).map_err(|error| spelled(error.message()))
}

/// One of the library's enums, whose names then show in the help and in completions.
pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Display + Copy + Send + Sync,
{
    let names = T::VARIANTS.iter().map(T::to_string);
    PossibleValuesParser::new(names).try_map(|name| parse::choice::<T>(&name))
}
