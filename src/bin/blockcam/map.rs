//! `blockcam map`.

use std::path::PathBuf;

use blockcam::unstable::Job;
use blockcam::{InstallJob, MapFilesJob, Result};
use clap::{ArgGroup, Args};

use crate::options::{InstallArgs, PictureArgs};
use crate::outcome::Outcome;
use crate::{App, pictures};

/// Make map items of a picture, in a save or as loose files
#[derive(Args)]
#[command(group(ArgGroup::new("destination").args(["into", "output"]).required(true)))]
pub struct MapArgs {
    /// A save (its folder, a backup, or its name in the launcher), a schematic, an image or a map file
    source: PathBuf,
    #[command(flatten)]
    install: InstallArgs,
    /// Write loose map files into this folder instead
    #[arg(long, short, value_name = "DIR", requires = "first_id", conflicts_with = "name")]
    output: Option<PathBuf>,
    /// The id of the first loose map; `blockcam info SAVE` shows the next free one
    #[arg(long, value_name = "N", conflicts_with = "into")]
    first_id: Option<u32>,
    #[command(flatten)]
    picture: PictureArgs,
}

impl MapArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let (picture, each) = self.picture.into_settings();
        let job = if let Some(into) = self.install.into {
            let mut job = InstallJob::new(self.source, into);
            job.name = self.install.name;
            job.dry_run = self.install.dry_run;
            job.picture = picture;
            Job::Install(job)
        } else {
            // Clap has seen to it that both are there.
            let mut job = MapFilesJob::new(
                self.source,
                self.output.unwrap_or_default(),
                self.first_id.unwrap_or(0),
            );
            job.dry_run = self.install.dry_run;
            job.picture = picture;
            Job::MapFiles(job)
        };
        pictures::run(job, each, app)
    }
}
