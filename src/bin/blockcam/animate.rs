//! `blockcam animate`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use blockcam::unstable::{Job, MAX_FRAMES, parse};
use blockcam::{BundleJob, FilmJob, FilmSettings, Result, WallJob};
use clap::{ArgGroup, Args};

use crate::options::{InstallArgs, PictureArgs, ZoomArg, parsed};
use crate::outcome::Outcome;
use crate::{App, pictures};

/// Make a film: an orbit, a flight, a recorded take, a timelapse of backups, or a moving wall of maps
#[derive(Args)]
#[command(group(ArgGroup::new("destination").args(["into", "output", "bundle"]).required(true)))]
pub struct AnimateArgs {
    /// A save or a schematic; several saves, backups or images, or a folder of them; or an animated GIF, PNG or WebP
    #[arg(required = true, value_name = "SOURCE")]
    source: Vec<PathBuf>,
    /// An .mp4 or a .webm (with ffmpeg), a .gif, a .webp, an .apng, numbered pictures such as 'frames/{frame}.png', or - for raw RGBA frames
    #[arg(long, short, value_name = "FILE", conflicts_with_all = ["name", "dry_run", "live", "rcon", "every"])]
    output: Option<PathBuf>,
    #[command(flatten)]
    install: InstallArgs,
    #[command(flatten)]
    zoom: ZoomArg,
    #[command(flatten)]
    film: FilmArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Film")]
struct FilmArgs {
    /// Circle this point once, facing it, starting from --pos
    #[arg(long, value_name = "X,Y,Z", value_parser = parsed(parse::point), allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["facing", "yaw", "pitch"])]
    orbit: Option<[f64; 3]>,
    /// Fly through the F3+C lines in this file, at an even speed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["orbit", "pos", "tp", "as", "each", "take", "yaw", "pitch"])]
    path: Option<PathBuf>,
    /// How many frames [default: 6 seconds' worth; for a path, its own times or 10 blocks a second; for a take, real time; for several sources, one each]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_FRAMES)))]
    frames: Option<u32>,
    /// Frames a second [default: 10, or an animated source's own pace]
    #[arg(long, value_name = "N", value_parser = parsed(parse::number))]
    fps: Option<f64>,
    /// Make only these frames, counted from 0 with both ends included
    #[arg(long, value_name = "FIRST..LAST", value_parser = parsed(parse::frame_range), conflicts_with_all = ["into", "bundle"])]
    frame_range: Option<RangeInclusive<u32>>,
    /// Rest on the last frame for this long
    #[arg(long, value_name = "SECONDS", value_parser = parsed(parse::seconds))]
    hold: Option<f64>,
    /// Fit a GIF to an upload limit such as 8MB, with fewer and then with smaller frames
    #[arg(long, value_name = "SIZE", value_parser = parsed(parse::file_size), conflicts_with_all = ["into", "bundle"])]
    max_size: Option<u64>,
}

impl AnimateArgs {
    pub fn run(self, app: &App) -> Result<Outcome> {
        let (picture, each) = self.picture.into_settings();
        let mut film = FilmSettings::default();
        film.orbit = self.film.orbit;
        film.path = self.film.path;
        film.frames = self.film.frames;
        film.fps = self.film.fps;
        film.hold = self.film.hold;
        let job = if let Some(into) = self.install.into {
            let mut job = WallJob::new(self.source, into);
            job.live = self.install.live.settings();
            job.name = self.install.name;
            job.dry_run = self.install.dry_run;
            job.film = film;
            job.picture = picture;
            Job::Wall(job)
        } else if let Some(zip) = self.install.bundle {
            let mut job = BundleJob::new("", zip);
            job.sources = self.source;
            job.name = self.install.name;
            job.dry_run = self.install.dry_run;
            job.film = Some(film);
            job.picture = picture;
            Job::Bundle(job)
        } else {
            let mut job = FilmJob::new(self.source, self.output.unwrap_or_default());
            job.zoom = self.zoom.zoom;
            job.frame_range = self.film.frame_range;
            job.max_size = self.film.max_size;
            job.film = film;
            job.picture = picture;
            job.check_stdout(!app.prints_json)?;
            Job::Film(job)
        };
        pictures::run_every(self.install.every, job, each, app)
    }
}
