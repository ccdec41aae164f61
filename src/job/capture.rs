//! From a source and a plan to a picture.

use std::path::Path;
use std::sync::Arc;

use super::aim::{Aim, Choice};
use super::fitting;
use super::scenes::{Rendered, Subject};
use super::session::Run;
use super::settings::PictureSettings;
use super::settings::camera::CameraPlan;
use super::settings::plan::Plan;
use super::source::Source;
use super::stamps::Stamps;
use super::world::World;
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
    /// The settings that make the same picture again, with the pose and every default filled in. For a
    /// film they are its first frame's.
    pub settings: PictureSettings,
}

/// A picture at its final size, not yet reduced to the colours that its output allows.
pub(super) struct Capture {
    /// In map colours already if it is a classic shot or a map file.
    pub artwork: Artwork,
    pub quantizing: Quantizing,
    pub info: PictureInfo,
}

/// A default view with less terrain than this gives way to a better one.
const LEAST_DEFAULT_COVERAGE: f32 = 0.15;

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
                Ok(Capture { artwork, quantizing, info })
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
        Ok(Capture {
            artwork: plan.fit_view(rendered.raster, &quantizing, self.cx)?,
            quantizing,
            info: PictureInfo::new(plan, rendered.missing, settings, self.cx),
        })
    }

    /// Moves a default camera that turns out to be blind.
    pub fn first_picture(
        &self,
        world: &World,
        plan: &Plan,
        spec: &PoseSpec,
        aim: &mut Aim,
    ) -> Result<Rendered> {
        let colors = plan.quantizing(world.version()).version;
        let rendered = self.render(world, plan.bounds, &aim.camera, &aim.placement, colors)?;
        let (World::Save(save), Choice::Default) = (world, aim.choice) else { return Ok(rendered) };
        let why = match rendered.obstacle {
            Some(_) => "the default view is from inside a block",
            None if rendered.coverage < LEAST_DEFAULT_COVERAGE => {
                "the default view is nearly all sky"
            }
            None => return Ok(rendered),
        };
        let Some(placement) = self.scouted(save, spec, &aim.camera, why)? else {
            return Ok(rendered);
        };
        aim.placement = placement;
        self.render(world, plan.bounds, &aim.camera, &aim.placement, colors)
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
        self.session.scenes.render(subject, camera, placement.pose, colors, self.cx)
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
        Self { width, height, missing, missing_entities, style: None, settings }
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
