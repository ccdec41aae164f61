//! `blockcam render`.

use std::path::PathBuf;

use blockcam::unstable::Job;
use blockcam::{RenderJob, Result};
use clap::Args;

use crate::options::{GridArg, LiveArgs, PictureArgs, ZoomArg};
use crate::outcome::Outcome;
use crate::{App, pictures};

/// Make a picture of a save, or preview an image in map colours
#[derive(Args)]
pub struct RenderArgs {
    /// A save (its folder, a backup, or its name in the launcher), a schematic, an image or a map file
    source: PathBuf,
    /// The picture to write: .png, .jpg, .webp or .bmp, or .exr for the photo look's linear light
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    zoom: ZoomArg,
    #[command(flatten)]
    grid: GridArg,
    #[command(flatten)]
    live: LiveArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

impl RenderArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let (picture, each) = self.picture.into_settings();
        let mut job = RenderJob::new(self.source, self.output);
        job.zoom = self.zoom.zoom;
        job.grid = self.grid.grid;
        job.live = self.live.settings();
        job.picture = picture;
        pictures::run(Job::Render(job), each, app)
    }
}
