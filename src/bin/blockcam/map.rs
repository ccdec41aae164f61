//! `blockcam map`.

use std::path::PathBuf;

use blockcam::unstable::Job;
use blockcam::{BundleJob, Colors, InstallJob, MapFilesJob, Preview, RenderJob, Result};
use clap::{ArgGroup, Args};

use crate::options::{GridArg, InstallArgs, PictureArgs, ZoomArg};
use crate::outcome::Outcome;
use crate::{App, pictures};

/// Make map items of a picture, in a save, in a bundle for a server, or as loose files
#[derive(Args)]
#[command(group(ArgGroup::new("destination").args(["into", "output", "bundle"])))]
#[command(group(ArgGroup::new("result").args(["into", "output", "bundle", "preview"]).required(true).multiple(true)))]
pub struct MapArgs {
    /// A save (its folder, a backup, or its name in the launcher), a schematic, an image or a map file
    source: PathBuf,
    #[command(flatten)]
    install: InstallArgs,
    /// Write loose map files into this folder instead
    #[arg(long, short, value_name = "DIR", requires = "first_id", conflicts_with_all = ["name", "live", "rcon", "every"])]
    output: Option<PathBuf>,
    /// The id of the first loose map; `blockcam info SAVE` shows the next free one
    #[arg(long, value_name = "N", conflicts_with_all = ["into", "bundle"])]
    first_id: Option<u32>,
    /// Also write what the maps will show, even in a dry run; given alone, write only that
    #[arg(long, value_name = "FILE")]
    preview: Option<PathBuf>,
    #[command(flatten)]
    zoom: ZoomArg,
    #[command(flatten)]
    grid: GridArg,
    #[command(flatten)]
    picture: PictureArgs,
}

impl MapArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let (mut picture, each) = self.picture.into_settings();
        let preview = self.preview.map(|path| {
            let mut preview = Preview::new(path);
            preview.zoom = self.zoom.zoom;
            preview.grid = self.grid.grid;
            preview
        });
        if let Some(zip) = self.install.bundle {
            let mut job = BundleJob::new(self.source, zip);
            job.name = self.install.name;
            job.dry_run = self.install.dry_run;
            job.preview = preview;
            job.picture = picture;
            return pictures::run(Job::Bundle(job), each, app);
        }
        let job = match (self.install.into, self.output, preview) {
            (Some(into), _, preview) => {
                let mut job = InstallJob::new(self.source, into);
                job.live = self.install.live.settings();
                job.name = self.install.name;
                job.dry_run = self.install.dry_run;
                job.preview = preview;
                job.picture = picture;
                Job::Install(job)
            }
            (None, None, Some(preview)) => {
                // A still has other defaults than maps.
                picture.colors.get_or_insert(Colors::Map);
                picture.maps = picture.maps.or(picture.size.is_none().then_some([1, 1]));
                let mut job = RenderJob::new(self.source, preview.path);
                job.zoom = preview.zoom;
                job.grid = preview.grid;
                job.picture = picture;
                Job::Render(job)
            }
            (None, output, preview) => {
                // Clap has seen to it that both are there.
                let first_id = self.first_id.unwrap_or(0);
                let mut job = MapFilesJob::new(self.source, output.unwrap_or_default(), first_id);
                job.dry_run = self.install.dry_run;
                job.preview = preview;
                job.picture = picture;
                Job::MapFiles(job)
            }
        };
        pictures::run_every(self.install.every, job, each, app)
    }
}
