//! Works out what each frame of a film shows, and makes the frames one at a time.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::FilmSettings;
use super::route::{DEFAULT_SECONDS, Route};
use crate::cache::Missing;
use crate::error::{Error, ErrorKind, Result};
use crate::job::capture::{PictureInfo, check_view};
use crate::job::files::{self, Animation};
use crate::job::fitting;
use crate::job::picture_job::Turn;
use crate::job::session::Run;
use crate::job::settings::camera::LookPlan;
use crate::job::settings::plan::Plan;
use crate::job::settings::{Colors, PictureSettings};
use crate::job::source::{Content, Source};
use crate::job::world::World;
use crate::mapart::convert::{self, Artwork, Original};
use crate::mapart::{Dither, Overlay, Quantizing, TemporalHold};
use crate::message::message;
use crate::motion::{MAX_FRAMES, progress};
use crate::picture::animation::Frame;
use crate::picture::style::Findings;
use crate::raster::Raster;
use crate::setting::Setting;
use crate::version::GameVersion;

const TICKS_A_SECOND: f64 = 20.0;
const DEFAULT_FPS: f64 = 10.0;

pub(super) struct Frames<'a> {
    run: &'a Run<'a>,
    sources: &'a [PathBuf],
    film: &'a FilmSettings,
    plan: &'a Plan,
    quantizing: Quantizing,
    /// Those of the first picture, which settle the style of all.
    findings: Option<Findings>,
    /// The version that the sources have by themselves.
    usual_version: GameVersion,
    /// `None` if the film is of pictures.
    route: Option<Route>,
    animation: Option<Animation>,
    overlay: Option<Overlay>,
    hold: TemporalHold,
    /// The frames that were asked for, and those of them that are still to come.
    wanted: RangeInclusive<u32>,
    remaining: RangeInclusive<u32>,
    missing: Missing,
    has_warned_of_view: bool,
    first_settings: Option<PictureSettings>,
    /// The length of the whole film.
    pub total: u32,
    pub made: usize,
    pub skipped: usize,
}

impl<'a> Frames<'a> {
    pub fn new(
        run: &'a Run<'a>,
        sources: &'a [PathBuf],
        film: &'a FilmSettings,
        plan: &'a Plan,
        turn: Turn,
    ) -> Result<Self> {
        let overlay = match &film.overlay {
            Some(path) => {
                Some(Overlay::new(files::read_picture(path, run.cx)?, plan.size(), run.cx)?)
            }
            None => None,
        };
        let animation = if let [only] = sources { open_animation(only, run)? } else { None };
        let first = first_readable(sources, run)?;
        let route = match &first {
            Source::World(world) => {
                let view = plan.viewpoint.grounded(world, run.cx)?.view(
                    world,
                    plan.camera.eye,
                    turn.viewer,
                )?;
                Some(Route::new(run, film, world, plan, view, sources.len() == 1)?)
            }
            Source::Picture(_) if film.orbit.is_some() || film.path.is_some() => {
                let needs = " need a save as the source, not a picture";
                return Err(Error::usage(message![Setting::Orbit, " and ", Setting::Path, needs]));
            }
            Source::Picture(_) => None,
        };
        let usual_version = match (&first, sources) {
            (Source::World(world), [_]) => world.version(),
            // Backups may span versions, and the colours must not jump between them.
            _ => GameVersion::DEFAULT,
        };
        let of_sources = match &animation {
            Some(animation) => Some(animation.seconds.len()),
            None => Some(sources.len()).filter(|&count| count > 1),
        };
        let total = frame_count(film, plan, route.as_ref(), of_sources)?;
        let quantizing = plan.quantizing(usual_version);
        let findings = match first {
            Source::Picture(original) => {
                let [_, shape] = original.part(plan.framing.crop)?;
                let findings =
                    plan.framing.apply(Arc::unwrap_or_clone(original), &quantizing, run.cx)?.1;
                findings.inspect(|&findings| fitting::explain(findings, shape, plan, run.cx))
            }
            Source::World(_) => None,
        };
        Ok(Self {
            findings,
            run,
            sources,
            film,
            plan,
            quantizing,
            usual_version,
            route,
            animation,
            overlay,
            hold: TemporalHold::default(),
            wanted: 0..=total - 1,
            remaining: 0..=total - 1,
            missing: Missing::default(),
            has_warned_of_view: false,
            first_settings: None,
            total,
            made: 0,
            skipped: 0,
        })
    }

    pub fn keep_only(&mut self, range: RangeInclusive<u32>) -> Result<()> {
        let last = self.total - 1;
        if range.is_empty() || *range.start() > last {
            let fault = if range.is_empty() { "ends before it starts in" } else { "starts past" };
            let cause = format!(" {fault} the film, whose frames are 0..{last}");
            return Err(Error::usage(message![Setting::FrameRange, cause]));
        }
        self.wanted = *range.start()..=last.min(*range.end());
        self.remaining = self.wanted.clone();
        Ok(())
    }

    /// The mean pace.
    pub fn fps(&self) -> f64 {
        let pace = |seconds: &[f64]| seconds.len() as f64 / seconds.iter().sum::<f64>();
        let own = self.animation.as_ref().map(|animation| pace(&animation.seconds));
        self.film.fps.or(own).unwrap_or(DEFAULT_FPS)
    }

    pub fn finish(self) -> PictureInfo {
        let settings =
            self.first_settings.unwrap_or_else(|| self.plan.resolved(self.usual_version, None));
        let style = self.findings.map(|findings| findings.treatment.style);
        PictureInfo { style, ..PictureInfo::new(self.plan, self.missing, settings, self.run.cx) }
    }

    fn make(&mut self, number: u32) -> Result<Frame> {
        let cx = self.run.cx;
        let mut artwork = self.picture(number)?;
        if let Some(overlay) = &self.overlay {
            artwork = overlay.lay_over(artwork, &self.quantizing, cx)?;
        }
        let seconds = match (&self.animation, self.film.fps) {
            (Some(animation), None) => animation.seconds[number as usize],
            _ => 1.0 / self.fps(),
        };
        Ok(Frame { number, raster: self.colored(artwork)?, seconds })
    }

    fn picture(&mut self, number: u32) -> Result<Artwork> {
        if let Some(animation) = &mut self.animation {
            let frame = animation.frame(number, self.run.cx)?;
            return self.fit(Original::Raster(Raster::Color(frame)));
        }
        let name = self.sources.get(number as usize).unwrap_or(&self.sources[0]);
        match self.run.source(name)? {
            Source::World(world) => {
                let view = self.shoot(&world, name, number)?;
                self.plan.fit_view(view, &self.quantizing, self.run.cx)
            }
            Source::Picture(original) => {
                if open_animation(name, self.run)?.is_some() {
                    self.run.cx.warn(format!(
                        "of {} only the first frame is used, as it is one of several sources",
                        name.display()
                    ));
                }
                self.fit(Arc::unwrap_or_clone(original))
            }
        }
    }

    fn fit(&self, original: Original) -> Result<Artwork> {
        let mut framing = self.plan.framing;
        framing.treatment = self.findings.map_or(framing.treatment, |findings| findings.treatment);
        Ok(framing.apply(original, &self.quantizing, self.run.cx)?.0)
    }

    fn shoot(&mut self, world: &World, name: &Path, number: u32) -> Result<Raster> {
        let Some(route) = &self.route else {
            let name = name.display();
            return Err(Error::usage(format!(
                "{name} is a save, but the film began with a picture"
            )));
        };
        let placement = route.placement(number, self.total);
        let mut camera = route.camera.clone();
        if let (LookPlan::Game(look), Some(end)) = (&mut camera.look, self.plan.end_time) {
            look.time += (end - look.time) * progress(number, self.total);
        }
        if let LookPlan::Game(look) = &mut camera.look {
            look.tick = (f64::from(number) * TICKS_A_SECOND / self.fps()).round() as u32;
        }
        let mut rendered = self.run.render(
            world,
            self.plan.bounds,
            &camera,
            &placement,
            self.quantizing.version,
        )?;
        if route.is_checked && !self.plan.strict {
            rendered.obstacle = None;
        }
        if !self.has_warned_of_view {
            self.has_warned_of_view =
                check_view(&rendered, &camera, &placement, self.plan.strict, self.run.cx)?;
        }
        if self.first_settings.is_none() {
            self.first_settings =
                Some(self.plan.resolved(world.version(), Some((&camera, &placement))));
        }
        self.missing.add(rendered.missing);
        Ok(rendered.raster)
    }

    /// All of a film's frames are in map colours, or all are in full colour.
    fn colored(&mut self, artwork: Artwork) -> Result<Raster> {
        let spreads_errors = matches!(self.plan.mixing.method(), Dither::Diffusion | Dither::Best);
        Ok(match (self.plan.colors, &artwork.raster) {
            (Colors::Full, _) => Raster::Color(artwork.raster.into_rgba(self.run.cx)?),
            (Colors::Map, Raster::Color(image)) if spreads_errors => {
                let image = image.clone();
                let dithered = convert::quantize(artwork, &self.quantizing, self.run.cx)?;
                Raster::Map(self.hold.hold(image, dithered))
            }
            _ => self.plan.finish(artwork, &self.quantizing, self.run.cx)?,
        })
    }
}

impl Iterator for Frames<'_> {
    type Item = Result<Frame>;

    /// Of several sources, one that fails costs only its frame, unless all do.
    fn next(&mut self) -> Option<Result<Frame>> {
        let cx = self.run.cx;
        let first = *self.wanted.start();
        let count = u64::from(self.wanted.end() - first) + 1;
        while let Some(number) = self.remaining.next() {
            cx.progress("Rendering", (number - first).into(), count);
            let is_last_chance = self.made == 0 && self.remaining.is_empty();
            let may_skip = self.sources.len() > 1 && !is_last_chance && !self.plan.strict;
            match self.make(number) {
                Err(error) if may_skip && error.kind() == ErrorKind::Failure => {
                    self.skipped += 1;
                    cx.warn(error.within(format_args!("frame {number} is skipped")));
                }
                frame => {
                    self.made += 1;
                    return Some(frame);
                }
            }
        }
        cx.progress("Rendering", count, count);
        cx.check_cancelled().err().map(Err)
    }
}

fn open_animation(name: &Path, run: &Run) -> Result<Option<Animation>> {
    match Content::of(name)? {
        Content::Image => Animation::open(name, run.cx),
        _ => Ok(None),
    }
}

fn first_readable(sources: &[PathBuf], run: &Run) -> Result<Source> {
    let source = run
        .source(super::first_of(sources)?)
        .or_else(|error| sources[1..].iter().find_map(|name| run.source(name).ok()).ok_or(error));
    run.cx.check_cancelled().and(source)
}

/// `of_sources` is how many frames the sources hold, if several.
fn frame_count(
    film: &FilmSettings,
    plan: &Plan,
    route: Option<&Route>,
    of_sources: Option<usize>,
) -> Result<u32> {
    if let Some(count) = of_sources {
        if film.frames.is_some_and(|frames| frames as usize != count) {
            return Err(Error::usage(message![
                format!("the sources make {count} frames; leave out "),
                Setting::Frames,
                ", or pick some with ",
                Setting::FrameRange
            ]));
        }
        return Ok(count.min(MAX_FRAMES as usize) as u32);
    }
    let fps = film.fps.unwrap_or(DEFAULT_FPS);
    let sweep = plan.end_time.map(|_| DEFAULT_SECONDS);
    let Some(seconds) = route.and_then(|route| route.seconds(fps).or(sweep)) else {
        let moves = message![Setting::Orbit, ", ", Setting::Path, ", a flight as ", Setting::Take];
        let changes =
            message![Setting::Time, " A..B, several saves or pictures, or an animated GIF"];
        return Err(Error::usage(message!["nothing would move; give ", moves, ", ", changes]));
    };
    Ok(film.frames.unwrap_or(((seconds * fps).round() as u32).clamp(2, MAX_FRAMES)))
}
