//! Works out what each frame of a film shows, and makes the frames one at a time.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use serde_json::Value;

use super::AnimateArgs;
use crate::cli::Session;
use crate::cli::capture::{Purpose, note_missing};
use crate::cli::options::pose::View;
use crate::cli::outcome::Outcome;
use crate::error::{Error, ErrorKind, Result};
use crate::export::film::Frame;
use crate::mapart::Dither;
use crate::pipeline::film::{
    Animation, CameraPath, MAX_FRAMES, Motion, Overlay, Steadier, progress,
};
use crate::pipeline::{Look, Shot, Source};
use crate::raster::Raster;
use crate::version::GameVersion;
use crate::world::{DimensionId, Placement, Save};

const DEFAULT_FPS: f64 = 10.0;
const DEFAULT_SECONDS: f64 = 6.0;
const DEFAULT_BLOCKS_PER_SECOND: f64 = 10.0;

/// Where the camera goes. It is settled once, from the first save, so that a timelapse stands still.
struct Route {
    dimension: DimensionId,
    motion: Motion,
    /// Whether its blocks have been warned of already.
    is_checked: bool,
}

pub(super) struct Frames<'a> {
    args: &'a AnimateArgs,
    session: &'a mut Session,
    purpose: Purpose,
    shot: Shot,
    version: GameVersion,
    route: Option<Route>,
    animation: Option<Animation>,
    overlay: Option<Overlay>,
    /// The frames that were asked for, and those of them that are still to come.
    wanted: RangeInclusive<u32>,
    remaining: RangeInclusive<u32>,
    missing: BTreeSet<String>,
    has_warned: bool,
    steadier: Steadier,
    /// The length of the whole film.
    pub total: u32,
    pub made: usize,
    pub skipped: usize,
    /// How the first frame was taken.
    pub record: Option<Value>,
}

impl<'a> Frames<'a> {
    pub fn plan(args: &'a AnimateArgs, purpose: Purpose, session: &'a mut Session) -> Result<Self> {
        let (picture, film) = (&args.picture, &args.film);
        let size = picture.size(purpose)?;
        let mut shot = picture.camera.shot(size, picture.wants_map_colors(purpose)?)?;
        let overlay = film.overlay.as_deref().map(|path| Overlay::read(path, size)).transpose()?;
        let animation =
            if let [only] = args.source.as_slice() { Animation::open(only)? } else { None };

        let first = first_readable(args, session)?;
        let route = match &first {
            Source::Save(save) => {
                let view = picture.pose.view(save, shot.eye)?;
                shot.eye = view.eye;
                Some(route(args, save, view)?)
            }
            Source::Picture(_) if film.orbit.is_some() || film.path.is_some() => {
                return Err(Error::usage(
                    "--orbit and --path need a save as the source, not a picture",
                ));
            }
            Source::Picture(_) => None,
        };
        // Backups may span versions, and the colours must not jump between them.
        let version = match (purpose, args.source.len()) {
            (Purpose::Film, 2..) => picture.frame.game_version.unwrap_or(GameVersion::DEFAULT),
            _ => picture.version(&first, purpose)?,
        };
        let total = frame_count(args, route.as_ref(), animation.as_ref())?;
        let wanted = match film.frame_range.clone().map(RangeInclusive::into_inner) {
            Some((first, _)) if first >= total => {
                return Err(Error::usage(format!(
                    "--frame-range starts past the film, whose frames are 0..{}",
                    total - 1
                )));
            }
            Some((first, last)) => first..=last.min(total - 1),
            None => 0..=total - 1,
        };
        let (remaining, missing) = (wanted.clone(), BTreeSet::new());
        Ok(Self {
            args,
            session,
            purpose,
            shot,
            version,
            route,
            animation,
            overlay,
            wanted,
            remaining,
            missing,
            total,
            has_warned: false,
            made: 0,
            skipped: 0,
            steadier: Steadier::default(),
            record: None,
        })
    }

    /// The mean pace.
    pub fn fps(&self) -> f64 {
        let own = self
            .animation
            .as_ref()
            .map(|gif| gif.seconds.len() as f64 / gif.seconds.iter().sum::<f64>());
        self.args.film.fps.or(own).unwrap_or(DEFAULT_FPS)
    }

    pub fn outcome(self, [width, height]: [u32; 2]) -> Outcome {
        let missing: Vec<_> = self.missing.into_iter().collect();
        note_missing(&missing, self.session);
        Outcome::default()
            .key("frames", self.made)
            .key("width", width)
            .key("height", height)
            .key("missing", missing)
    }

    fn make(&mut self, number: u32) -> Result<Frame> {
        let (picture, size) = (&self.args.picture, [self.shot.width, self.shot.height]);
        let raster = match &mut self.animation {
            Some(animation) => Raster::Color(animation.frame(number)?),
            None => {
                let name = self.args.source.get(number as usize).unwrap_or(&self.args.source[0]);
                match self.session.studio.source(name)? {
                    Source::Save(save) => self.shoot(&save, name, number)?,
                    Source::Picture(raster) => {
                        if Animation::open(name)?.is_some() {
                            self.session.report.warn(format_args!(
                                "of {} only the first frame is used, \
                                 as it is one of several sources",
                                name.display()
                            ));
                        }
                        Raster::clone(&raster)
                    }
                }
            }
        };
        let mut raster = picture.framed(raster, size);
        if let Some(overlay) = &self.overlay {
            raster = overlay.lay_over(raster, |image| {
                picture.to_map_colors(&Raster::Color(image), self.version, self.purpose)
            });
        }
        let spreads_errors = matches!(
            picture.quantizing(self.version, self.purpose).dither,
            Dither::Diffusion | Dither::Best
        );
        let undithered = spreads_errors.then(|| raster.clone());
        let raster = match picture.finished(raster, self.version, self.purpose)? {
            Raster::Map(image) if !picture.wants_map_colors(self.purpose)? => {
                Raster::Color(image.to_rgba())
            }
            Raster::Map(image) if let Some(Raster::Color(source)) = undithered => {
                Raster::Map(self.steadier.hold(source, image))
            }
            raster => raster,
        };
        let own_pace = self.animation.as_ref().filter(|_| self.args.film.fps.is_none());
        let seconds = own_pace.map_or_else(|| 1.0 / self.fps(), |gif| gif.seconds[number as usize]);
        Ok(Frame { number, raster, seconds })
    }

    fn shoot(&mut self, save: &Save, name: &Path, number: u32) -> Result<Raster> {
        let mixed = || {
            Error::usage(format!("{} is a save, but the film began with a picture", name.display()))
        };
        let route = self.route.as_ref().ok_or_else(mixed)?;
        let placement = Placement {
            dimension: route.dimension.clone(),
            pose: route.motion.pose(number, self.total, self.shot.eye),
        };
        if let (Look::Game(look), Some([start, end])) =
            (&mut self.shot.look, self.args.picture.camera.game.time_range())
        {
            look.time = start + (end - start) * progress(number, self.total);
        }
        let mut exposure = self.session.studio.shoot(save, &self.shot, &placement, self.version)?;
        exposure.obstacle.take_if(|_| route.is_checked);
        if !self.has_warned {
            self.has_warned = exposure.warn(save, &placement);
        }
        self.missing.extend(exposure.missing);
        self.record.get_or_insert_with(|| self.shot.record(&placement));
        Ok(exposure.raster)
    }
}

impl Iterator for Frames<'_> {
    type Item = Result<Frame>;

    fn next(&mut self) -> Option<Result<Frame>> {
        let report = self.session.report.clone();
        let (first, count) =
            (*self.wanted.start(), u64::from(self.wanted.end() - self.wanted.start()) + 1);
        while let Some(number) = self.remaining.next() {
            report.progress("Rendering", (number - first).into(), count);
            let is_last_chance = self.made == 0 && self.remaining.is_empty();
            match self.make(number) {
                Err(error)
                    if error.kind() == ErrorKind::Failure
                        && self.args.source.len() > 1
                        && !is_last_chance =>
                {
                    self.skipped += 1;
                    report.warn(format_args!("frame {number} is skipped: {error}"));
                }
                frame => {
                    self.made += 1;
                    return Some(frame);
                }
            }
        }
        report.progress("Rendering", count, count);
        None
    }
}

fn first_readable(args: &AnimateArgs, session: &mut Session) -> Result<Source> {
    let first = session.studio.source(&args.source[0]);
    first.or_else(|error| {
        args.source[1..].iter().find_map(|name| session.studio.source(name).ok()).ok_or(error)
    })
}

fn route(args: &AnimateArgs, save: &Save, view: View) -> Result<Route> {
    if let Some(file) = &args.film.path {
        let path = CameraPath::read(file, view.eye)?;
        let mut aim = view.aim;
        (aim.feet, aim.dimension) =
            (Some(path.flight.pose(0.0).feet), aim.dimension.or(path.dimension.clone()));
        let dimension = aim.resolve(save, view.eye)?.dimension;
        path.warn_of_blocks(save, &dimension, view.eye)?;
        return Ok(Route {
            dimension,
            motion: Motion::Flight { flight: path.flight, facing: aim.facing },
            is_checked: true,
        });
    }
    let Placement { dimension, pose: start } = view.placement(save)?;
    let motion = match args.film.orbit {
        Some([x, _, z]) if (x - start.feet[0]).hypot(z - start.feet[2]) < 0.01 => {
            return Err(Error::usage(
                "--pos is straight above or below the --orbit point; move it aside to give a radius",
            ));
        }
        Some(center) => Motion::Orbit { start, center: center.into() },
        None => view.motion.unwrap_or(Motion::Still(start)),
    };
    Ok(Route { dimension, motion, is_checked: false })
}

fn frame_count(
    args: &AnimateArgs,
    route: Option<&Route>,
    animation: Option<&Animation>,
) -> Result<u32> {
    let film = &args.film;
    let given_by_source = animation
        .map(|gif| gif.seconds.len())
        .or(Some(args.source.len()).filter(|&count| count > 1));
    let seconds = match (given_by_source, route.map(|route| &route.motion)) {
        (Some(count), _) if film.frames.is_some_and(|frames| frames as usize != count) => {
            return Err(Error::usage(format!(
                "the sources make {count} frames; leave out --frames, or pick some with --frame-range"
            )));
        }
        (Some(count), _) => return Ok(count.min(MAX_FRAMES as usize) as u32),
        (_, Some(Motion::Flight { flight, .. })) => flight.length() / DEFAULT_BLOCKS_PER_SECOND,
        // There is a frame at each end.
        (_, Some(Motion::Take { take, .. })) => {
            take.seconds() + 1.0 / film.fps.unwrap_or(DEFAULT_FPS)
        }
        (_, Some(Motion::Orbit { .. })) => DEFAULT_SECONDS,
        (_, Some(_)) if args.picture.camera.game.time_range().is_some() => DEFAULT_SECONDS,
        (_, Some(Motion::Still(_)) | None) => {
            return Err(Error::usage(
                "nothing would move; give --orbit, --path, a flight as --take, --time A..B, \
                 several saves or pictures, or an animated GIF",
            ));
        }
    };
    Ok(film.frames.unwrap_or(
        ((seconds * film.fps.unwrap_or(DEFAULT_FPS)).round() as u32).clamp(2, MAX_FRAMES),
    ))
}
