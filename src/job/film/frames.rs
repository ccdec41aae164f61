//! Works out what each frame of a film shows, and makes the frames one at a time.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::FilmSettings;
use super::metering::{self, Metering};
use super::route::{DEFAULT_SECONDS, Route};
use crate::cache::Missing;
use crate::error::{Error, ErrorKind, Result};
use crate::job::capture::{PictureInfo, check_view, note_paths};
use crate::job::files::Animation;
use crate::job::fitting;
use crate::job::picture_job::Turn;
use crate::job::session::Run;
use crate::job::settings::camera::CameraPlan;
use crate::job::settings::plan::Plan;
use crate::job::settings::{Colors, PictureSettings};
use crate::job::source::{Content, Source};
use crate::job::stamps::Stamps;
use crate::job::world::World;
use crate::mapart::convert::{self, Artwork, Original};
use crate::mapart::{Dither, Quantizing, TemporalHold};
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
    pub quantizing: Quantizing,
    /// Those of the first picture, which settle the style of all.
    findings: Option<Findings>,
    /// The version that the sources have by themselves.
    usual_version: GameVersion,
    /// `None` if the film is of pictures.
    route: Option<Route>,
    /// The photo look's, from the first frame that is made.
    metering: Option<Metering>,
    /// The fewest and the most that the photo look's frames got for each pixel.
    paths: Option<RangeInclusive<u32>>,
    animation: Option<Animation>,
    stamps: Stamps<'a>,
    hold: TemporalHold,
    /// The last frame that was made, if the film is to rest on it, and how often it is still to come.
    last: Option<Frame>,
    rests: u32,
    /// The places of the sources that have failed.
    unreadable: BTreeSet<usize>,
    /// The frames that were asked for, and those of them that are still to come.
    wanted: RangeInclusive<u32>,
    remaining: RangeInclusive<u32>,
    missing: Missing,
    has_warned_of_view: bool,
    first_settings: Option<PictureSettings>,
    /// The length of the whole film, before it rests.
    total: u32,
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
        let stamps = Stamps::new(run, plan, film.overlay.as_deref())?;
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
            Source::Picture(_) if plan.pan.is_some() => {
                let needs = " A..B needs a save as the source, not a picture";
                return Err(Error::usage(message![Setting::Yaw, needs]));
            }
            Source::Picture(_) => None,
        };
        let usual_version = match (&first, sources) {
            (Source::World(world), [_]) => world.version(),
            // Backups may span versions, and the colours must not jump between them.
            _ => GameVersion::DEFAULT,
        };
        let total = match (&animation, sources.len()) {
            (Some(animation), _) => count_of_sources(film, animation.seconds.len(), false)?,
            (None, 1) => count_of_motion(film, plan, route.as_ref())?,
            (None, count) => count_of_sources(film, count, true)?,
        };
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
            metering: None,
            paths: None,
            animation,
            stamps,
            hold: TemporalHold::default(),
            last: None,
            rests: 0,
            unreadable: BTreeSet::new(),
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

    /// Whether all frames show equally long.
    pub fn is_even(&self) -> bool {
        let own = self.animation.iter().filter(|_| self.film.fps.is_none());
        own.flat_map(|animation| animation.seconds.windows(2)).all(|pair| pair[0] == pair[1])
    }

    /// Of the whole film, with the frames on which it rests.
    pub fn length(&self) -> u32 {
        self.total + (self.film.hold.unwrap_or(0.0) * self.fps()).round() as u32
    }

    pub fn finish(self) -> PictureInfo {
        let settings =
            self.first_settings.unwrap_or_else(|| self.plan.resolved(self.usual_version, None));
        if let Some(paths) = self.paths {
            note_paths(self.plan, paths, self.run.cx);
        }
        let style = self.findings.map(|findings| findings.treatment.style);
        PictureInfo { style, ..PictureInfo::new(self.plan, self.missing, settings, self.run.cx) }
    }

    fn own_source(&self, number: u32) -> usize {
        (u64::from(number) * self.sources.len() as u64 / u64::from(self.total)) as usize
    }

    /// The place of a frame's source. Where each has several frames, the nearest that can be read stands
    /// in for one that cannot, so that the camera does not jump.
    fn source_of(&self, number: u32) -> usize {
        let count = self.sources.len();
        let own = self.own_source(number);
        let mut nearest_first = (0..=own).rev().chain(own..count);
        let readable = nearest_first.find(|at| !self.unreadable.contains(at));
        readable.filter(|_| self.total as usize > count).unwrap_or(own)
    }

    /// Of several sources, one that fails costs only itself, unless all do. `None` skips the frame.
    fn make_or_skip(&mut self, number: u32) -> Option<Result<Frame>> {
        let count = self.sources.len();
        let has_stand_ins = self.total as usize > count;
        loop {
            let at = self.source_of(number);
            let is_last_chance = match has_stand_ins {
                true => self.unreadable.len() + 1 == count,
                false => self.made == 0 && self.remaining.is_empty(),
            };
            let may_skip = count > 1 && !is_last_chance && !self.plan.strict;
            let error = match self.make(number, &self.sources[at]) {
                Err(error) if may_skip && error.kind() == ErrorKind::Failure => error,
                frame => return Some(frame),
            };
            if !has_stand_ins {
                self.skipped += 1;
                self.run.cx.warn(error.within(format_args!("frame {number} is skipped")));
                return None;
            }
            self.unreadable.insert(at);
            self.run.cx.warn(error.within("a source is skipped"));
        }
    }

    /// The last frame once more, while the film rests on it.
    fn rest(&mut self) -> Option<Frame> {
        let number = self.total + self.rests;
        if number == self.length() || *self.wanted.end() + 1 < self.total {
            return None;
        }
        self.rests += 1;
        Some(Frame { number, seconds: 1.0 / self.fps(), ..self.last.clone()? })
    }

    fn make(&mut self, number: u32, source: &Path) -> Result<Frame> {
        let artwork = self.picture(number, source)?;
        let artwork = self.stamps.apply(artwork, source, &self.quantizing)?;
        let seconds = match (&self.animation, self.film.fps) {
            (Some(animation), None) => animation.seconds[number as usize],
            _ => 1.0 / self.fps(),
        };
        Ok(Frame { number, raster: self.colored(artwork)?, seconds })
    }

    fn picture(&mut self, number: u32, name: &Path) -> Result<Artwork> {
        if let Some(animation) = &mut self.animation {
            let frame = animation.frame(number, self.run.cx)?;
            return self.fit(Original::Raster(Raster::Color(frame)));
        }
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
        let mut camera = self.camera(route, number);
        if let Some(look) = camera.look.photo_mut() {
            if self.metering.is_none() {
                self.metering = self.meter(route)?;
            }
            look.metered = self.metering.as_ref().map(|metering| metering.stops(number));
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
        let paths = rendered.exposure.map(|exposure| exposure.paths);
        if let Some(paths) = paths {
            let (least, most) = self.paths.take().map_or((paths, paths), |it| it.into_inner());
            self.paths = Some(least.min(paths)..=most.max(paths));
        }
        if self.first_settings.is_none() {
            let settings = self.plan.resolved(world.version(), Some((&camera, &placement)));
            self.first_settings = Some(PictureSettings { paths, ..settings });
        }
        self.missing.add(rendered.missing);
        Ok(rendered.raster)
    }

    /// The route's, at that frame's moment.
    fn camera(&self, route: &Route, number: u32) -> CameraPlan {
        let mut camera = route.camera.clone();
        if let Some(look) = camera.look.game_mut() {
            if let Some(end) = self.plan.end_time {
                look.time += (end - look.time) * progress(number, self.total);
            }
            look.tick = (f64::from(number) * TICKS_A_SECOND / self.fps()).round() as u32;
        }
        camera
    }

    /// It probes the whole film, so that parts which are made apart match.
    fn meter(&self, route: &Route) -> Result<Option<Metering>> {
        let start = route.camera.look.game().map(|look| look.time);
        let sweep = self.plan.end_time.zip(start).map(|(end, start)| end - start);
        let mut probes = Vec::new();
        for number in metering::probed_frames(self.total, sweep) {
            match self.probe(route, number) {
                // The frame itself will tell of it.
                Err(error) if error.kind() == ErrorKind::Failure => {}
                stops => probes.extend(stops?.map(|stops| (number, stops))),
            }
        }
        Ok(if sweep.is_some() { Metering::following(probes) } else { Metering::steady(probes) })
    }

    fn probe(&self, route: &Route, number: u32) -> Result<Option<f32>> {
        let source = self.run.source(&self.sources[self.own_source(number)])?;
        let Source::World(world) = source else { return Ok(None) };
        let camera = metering::probe(self.camera(route, number));
        let placement = route.placement(number, self.total);
        let rendered = self.run.render(
            &world,
            self.plan.bounds,
            &camera,
            &placement,
            self.quantizing.version,
        )?;
        Ok(rendered.exposure.map(|exposure| exposure.metered))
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

    fn next(&mut self) -> Option<Result<Frame>> {
        let cx = self.run.cx;
        let first = *self.wanted.start();
        let count = u64::from(self.wanted.end() - first) + 1;
        while let Some(number) = self.remaining.next() {
            cx.progress("Rendering", (number - first).into(), count);
            if let Some(frame) = self.make_or_skip(number) {
                self.made += 1;
                self.last = self.film.hold.and_then(|_| frame.as_ref().ok().cloned());
                return Some(frame);
            }
        }
        cx.progress("Rendering", count, count);
        if let Err(cancelled) = cx.check_cancelled() {
            return Some(Err(cancelled));
        }
        self.rest().inspect(|_| self.made += 1).map(Ok)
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

/// `count` is how many frames the sources hold.
fn count_of_sources(film: &FilmSettings, count: usize, may_repeat: bool) -> Result<u32> {
    let count = count.min(MAX_FRAMES as usize) as u32;
    match film.frames {
        Some(frames) if frames < count || frames > count && !may_repeat => {
            Err(Error::usage(message![
                format!("the sources make {count} frames; leave out "),
                Setting::Frames,
                ", or pick some with ",
                Setting::FrameRange
            ]))
        }
        frames => Ok(frames.unwrap_or(count)),
    }
}

fn count_of_motion(film: &FilmSettings, plan: &Plan, route: Option<&Route>) -> Result<u32> {
    let fps = film.fps.unwrap_or(DEFAULT_FPS);
    let sweep = plan.end_time.map(|_| DEFAULT_SECONDS);
    let Some(seconds) = route.and_then(|route| route.seconds(fps).or(sweep)) else {
        let moves = message![Setting::Orbit, ", ", Setting::Path, ", a flight as ", Setting::Take];
        let changes = message![
            Setting::Time,
            " or ",
            Setting::Yaw,
            " A..B, several saves or pictures or a folder of them, or an animated GIF"
        ];
        return Err(Error::usage(message!["nothing would move; give ", moves, ", ", changes]));
    };
    Ok(film.frames.unwrap_or(((seconds * fps).round() as u32).clamp(2, MAX_FRAMES)))
}
