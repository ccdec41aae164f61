//! The options that several commands share.

mod camera;
mod picture;
mod pose;

use std::fmt::Display;
use std::path::PathBuf;

use blockcam::unstable::{MAX_ZOOM, parse};
use blockcam::{PictureSettings, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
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
pub struct InstallArgs {
    /// Install the maps in this save, which must not be open in the game
    #[arg(long, value_name = "SAVE")]
    pub into: Option<PathBuf>,
    /// Keep it in the save's album under this name; using the name again updates the same maps
    #[arg(long, requires = "into", value_parser = parsed(parse::album_name))]
    pub name: Option<String>,
    /// Say what would be done, and write nothing
    #[arg(long)]
    pub dry_run: bool,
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
