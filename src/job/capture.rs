//! From a source and a plan to a picture.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use image::Rgba32FImage;

use super::aim::{Aim, Choice};
use super::scenes::{Rendered, Subject};
use super::session::Run;
use super::settings::PictureSettings;
use super::settings::camera::{CameraPlan, LookPlan};
use super::settings::plan::Plan;
use super::source::Source;
use super::stamps::Stamps;
use super::world::World;
use super::{counted, fitting};
use crate::cache::Missing;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::geom::BlockBox;
use crate::mapart::Quantizing;
use crate::mapart::convert::Artwork;
use crate::message::{Message, message};
use crate::motion::{PoseSpec, check_pose};
use crate::picture::Style;
use crate::setting::Setting;
use crate::version::GameVersion;
use crate::world::{Entity, Placement};

/// What every job says of its picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PictureInfo {
    /// In pixels, before any zoom.
    pub width: u32,
    /// In pixels, before any zoom.
    pub height: u32,
    /// The ids of blocks that were drawn without a look of their own, in order.
    pub missing: Vec<String>,
    /// The ids of the kinds of entity that were in view and have no model, in order.
    pub missing_entities: Vec<String>,
    /// What an image was treated as. A view of a world has none, nor a map file that is kept as it is.
    pub style: Option<Style>,
    /// Whether it is a photo that [`Context::finish_early`] has cut short.
    pub is_partial: bool,
    /// The settings that make the same picture again, with the pose and every default filled in. For a
    /// film they are its first frame's. A photo that was stopped by the clock, or told to finish early,
    /// has the `paths` that it reached.
    pub settings: PictureSettings,
}

/// A picture at its final size, not yet reduced to the colours that its output allows.
pub(super) struct Capture {
    /// In map colours already if it is a classic shot or a map file.
    pub artwork: Artwork,
    pub quantizing: Quantizing,
    pub info: PictureInfo,
    /// The light before exposure, if the photo look was asked to keep it.
    pub radiance: Option<Rgba32FImage>,
}

/// A default view with less terrain than this gives way to a better one.
const LEAST_DEFAULT_COVERAGE: f32 = 0.15;

/// The longer side of a picture that only tells whether a view is blank.
const SKETCH_SIDE: u32 = 128;

/// A picture with less is nearly all sky.
const LEAST_COVERAGE: f32 = 0.01;

impl Run<'_> {
    /// `viewer` is the entity whose turn it is, if views are taken in turn.
    pub fn capture(&self, source: &Path, plan: &Plan, viewer: Option<&Entity>) -> Result<Capture> {
        let mut stamps = Stamps::new(self, plan, None)?;
        let capture = self.capture_bare(source, plan, viewer)?;
        let artwork = stamps.apply(capture.artwork, source, &capture.quantizing)?;
        Ok(Capture { artwork, ..capture })
    }

    fn capture_bare(&self, source: &Path, plan: &Plan, viewer: Option<&Entity>) -> Result<Capture> {
        match self.source(source)? {
            Source::World(world) => self.capture_world(&world, plan, viewer),
            Source::Picture(original) => {
                if plan.viewpoint.is_given() || plan.bounds.is_some() {
                    let source = source.display();
                    self.cx.warn(format!("{source} is a picture, so the pose is ignored"));
                }
                let settings = plan.resolved(GameVersion::DEFAULT, None);
                let quantizing = plan.quantizing(GameVersion::DEFAULT);
                let [_, shape] = original.part(plan.framing.crop)?;
                let kept = self.session.picture.as_ref();
                let resized = kept.map(|kept| kept.resized(&original, &plan.framing, self.cx));
                let (artwork, findings) = match resized.transpose()?.flatten() {
                    Some(styled) => plan.framing.finish(styled, self.cx)?,
                    None => {
                        plan.framing.apply(Arc::unwrap_or_clone(original), &quantizing, self.cx)?
                    }
                };
                findings.inspect(|&findings| fitting::explain(findings, shape, plan, self.cx));
                let style = findings.map(|findings| findings.treatment.style);
                let info = PictureInfo {
                    style,
                    ..PictureInfo::new(plan, Missing::default(), settings, self.cx)
                };
                Ok(Capture { artwork, quantizing, info, radiance: None })
            }
        }
    }

    pub fn capture_world(
        &self,
        world: &World,
        plan: &Plan,
        viewer: Option<&Entity>,
    ) -> Result<Capture> {
        let view = plan.viewpoint.grounded(world, self.cx)?.view(world, plan.camera.eye, viewer)?;
        let mut aim = self.aim(world, plan, &view, false)?;
        let quantizing = plan.quantizing(world.version());
        let rendered = self.first_picture(world, plan, &view.pose, &mut aim)?;
        check_view(&rendered, &aim.camera, &aim.placement, plan.strict, self.cx)?;
        let settings = plan.resolved(world.version(), Some((&aim.camera, &aim.placement)));
        let artwork = plan.fit_view(rendered.raster, &quantizing, self.cx)?;
        let mut info = PictureInfo::new(plan, rendered.missing, settings, self.cx);
        let mut radiance = None;
        if let Some(exposure) = rendered.exposure {
            (info.settings.paths, info.is_partial) = (Some(exposure.paths), exposure.is_partial);
            if !exposure.is_partial {
                note_paths(plan, exposure.paths..=exposure.paths, self.cx);
            }
            radiance = exposure.radiance;
        }
        Ok(Capture { artwork, quantizing, info, radiance })
    }

    /// The picture, from a camera that was moved if it was a default one and blind.
    fn first_picture(
        &self,
        world: &World,
        plan: &Plan,
        spec: &PoseSpec,
        aim: &mut Aim,
    ) -> Result<Rendered> {
        let colors = plan.quantizing(world.version()).version;
        match self.mend_default_view(world, plan, spec, aim)? {
            Some(rendered) => Ok(rendered),
            None => self.render(world, plan.bounds, &aim.camera, &aim.placement, colors),
        }
    }

    /// Moves a default camera that turns out to be blind. Returns its picture, if finding out made that.
    pub fn mend_default_view(
        &self,
        world: &World,
        plan: &Plan,
        spec: &PoseSpec,
        aim: &mut Aim,
    ) -> Result<Option<Rendered>> {
        let (World::Save(save), Choice::Default) = (world, aim.choice) else { return Ok(None) };
        // A photo takes too long to be thrown away.
        let sketch = aim.camera.look.photo().map(|look| {
            CameraPlan { look: LookPlan::Game(look.game), ..aim.camera.clone() }.shrunk(SKETCH_SIDE)
        });
        let camera = sketch.as_ref().unwrap_or(&aim.camera);
        let colors = plan.quantizing(world.version()).version;
        let rendered = self.render(world, plan.bounds, camera, &aim.placement, colors)?;
        let why = match rendered.obstacle {
            Some(_) => Some("the default view is from inside a block"),
            None if rendered.coverage < LEAST_DEFAULT_COVERAGE => {
                Some("the default view is nearly all sky")
            }
            None => None,
        };
        let better = why.map(|why| self.scouted(save, spec, &aim.camera, why)).transpose()?;
        let Some(placement) = better.flatten() else {
            return Ok(sketch.is_none().then_some(rendered));
        };
        aim.placement = placement;
        Ok(None)
    }

    /// A classic picture keeps to the map colours that `colors` has.
    pub fn render(
        &self,
        world: &World,
        bounds: Option<BlockBox>,
        camera: &CameraPlan,
        placement: &Placement,
        colors: GameVersion,
    ) -> Result<Rendered> {
        check_pose(placement.pose)?;
        let terrain = world.terrain(&placement.dimension, bounds)?;
        let cast = self.cast(world, &camera.cast, placement)?;
        let own = world.own_look(camera, terrain.dimension());
        let subject = Subject { terrain, game: world.game(), own, cast };
        self.session.scenes.render(subject, camera, placement.pose, colors, self.onlooker, self.cx)
    }
}

impl PictureInfo {
    /// Tells of what is missing too.
    pub(super) fn new(
        plan: &Plan,
        missing: Missing,
        settings: PictureSettings,
        cx: &Context,
    ) -> Self {
        let [missing, missing_entities] = [missing.blocks, missing.entities].map(Vec::from_iter);
        if !missing.is_empty() {
            let drawn = format!("drawn as plain cubes: {}; ", first_of(&missing));
            cx.note(message![drawn, Setting::Assets, " can add a mod's jar"]);
        }
        if !missing_entities.is_empty() {
            cx.note(format!("left out for want of a model: {}", first_of(&missing_entities)));
        }
        if plan.suggests_game_look && settings.look.is_some() {
            cx.note(message![
                "this is the classic look, in map colours; ",
                Setting::Look,
                " game draws the world as the game does"
            ]);
        }
        let [width, height] = plan.size();
        Self { width, height, missing, missing_entities, style: None, is_partial: false, settings }
    }
}

/// Tells how far a photo, or the frames of a film, got within the time limit, if that is what stopped them.
pub(super) fn note_paths(plan: &Plan, paths: RangeInclusive<u32>, cx: &Context) {
    let (least, most) = paths.into_inner();
    if plan.camera.look.photo().is_some_and(|look| least < look.most_paths()) {
        let lower = if least < most { format!("{least} to ") } else { String::new() };
        let count = format!(" allowed {lower}{} for each pixel", counted(most as usize, "path"));
        cx.note(message![Setting::TimeLimit, count]);
    }
}

fn first_of(ids: &[String]) -> String {
    const NAMED: usize = 3;
    match ids.split_at_checked(NAMED) {
        Some((named, rest @ [_, ..])) => format!("{} and {} more", named.join(", "), rest.len()),
        _ => ids.join(", "),
    }
}

/// Explains a picture that is likely to disappoint, and says whether it is one. If `strict`, that is a
/// failure.
pub(super) fn check_view(
    rendered: &Rendered,
    camera: &CameraPlan,
    placement: &Placement,
    strict: bool,
    cx: &Context,
) -> Result<bool> {
    match blindness(rendered, camera, placement) {
        Some(cause) if strict => Err(Error::failure(cause)),
        Some(cause) => {
            cx.warn(cause);
            Ok(true)
        }
        None => Ok(false),
    }
}

fn blindness(rendered: &Rendered, camera: &CameraPlan, placement: &Placement) -> Option<Message> {
    let [x, y, z] = placement.pose.feet;
    let place = format!("{x:.1},{y:.1},{z:.1}");
    if let Some(block) = &rendered.obstacle {
        let inside = format!("the eye is inside a block ({block}) at {place}; move it with ");
        return Some(message![inside, Setting::Pos]);
    }
    if rendered.has_terrain && rendered.coverage >= LEAST_COVERAGE {
        return None;
    }
    let reach = format!("{} blocks", camera.distance);
    let sky = format!("the picture from {place} is nearly all sky");
    Some(if camera.is_orthographic() {
        let cause = format!(
            "{sky}; an orthographic camera too sees only {reach} ahead, so move it closer or raise "
        );
        message![cause, Setting::Distance]
    } else if !rendered.has_terrain {
        message![format!(
            "no finished chunk of {} is in view from {place}; `blockcam info` shows where the \
             save has terrain",
            placement.dimension
        )]
    } else if placement.pose.pitch < -camera.fov / 2.0 {
        message![sky, ", as the camera looks up; a greater ", Setting::Pitch, " looks down"]
    } else {
        let cause = format!(
            "{sky}; the land lies behind the camera, far below it, or beyond the {reach} of "
        );
        message![cause, Setting::Distance, ". `blockcam scout` finds views"]
    })
}
