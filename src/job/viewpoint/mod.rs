//! Who the camera is: a typed pose, an entity or a take, and what it faces.

mod standing;
mod take;

use std::hash::{BuildHasher, RandomState};

use glam::DVec3;

pub(crate) use self::take::TakeName;
use super::settings::{Facing, PictureSettings};
use super::world::World;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::geom::Pose;
use crate::message::message;
use crate::motion::{Motion, PoseSpec, Take, check_pose, pose_text};
use crate::scout::{self, Land};
use crate::select::{Scope, Selector};
use crate::setting::Setting;
use crate::world::{DimensionId, Entity, Save};

/// The settings of a pose, parsed. No save has been asked yet.
#[derive(Clone)]
pub(crate) struct Viewpoint {
    /// What `tp`, `pos` and `dimension` say.
    typed: PoseSpec,
    on_ground: bool,
    yaw: Option<f64>,
    pitch: Option<f64>,
    viewer: Option<Selector>,
    take: Option<TakeName>,
    facing: Option<Target>,
    seed: Option<i64>,
}

#[derive(Clone)]
enum Target {
    Point(DVec3),
    Entity(Box<Selector>),
}

/// A pose with every selector in it looked up.
pub(crate) struct View {
    pub pose: PoseSpec,
    /// Its height above the feet.
    pub eye: f64,
    /// How a film goes on from there, if the pose is the start of a recorded flight.
    pub motion: Option<Motion>,
}

/// Runs selectors from the place that the settings give.
pub(crate) struct Searcher<'a> {
    pub save: &'a Save,
    pub origin: PoseSpec,
    pub seed: Option<i64>,
}

impl Viewpoint {
    pub fn new(settings: &PictureSettings) -> Result<Self> {
        let pasted = parsed(Setting::Tp, &settings.tp, pose_text::teleport)?.unwrap_or_default();
        let dimension = settings.dimension.as_deref().map(DimensionId::parse);
        let facing = match &settings.facing {
            Some(Facing::Point(point)) => {
                check_point(Setting::Facing, *point)?;
                Some(Target::Point((*point).into()))
            }
            Some(Facing::Entity(text)) => {
                Some(Target::Entity(Box::new(selector(Setting::Facing, text)?)))
            }
            None => None,
        };
        Ok(Self {
            typed: PoseSpec {
                feet: settings.pos.or(pasted.feet),
                dimension: dimension.or(pasted.dimension),
                ..pasted
            },
            on_ground: settings.on_ground && settings.pos.is_some(),
            yaw: settings.yaw,
            pitch: settings.pitch,
            viewer: parsed(Setting::As, &settings.viewer, str::parse)?,
            take: parsed(Setting::Take, &settings.take, str::parse)?,
            facing,
            seed: settings.seed,
        })
    }

    pub fn is_given(&self) -> bool {
        self.typed.feet.is_some()
            || self.typed.dimension.is_some()
            || self.yaw.or(self.pitch).is_some()
            || self.viewer.is_some()
            || self.take.is_some()
            || self.facing.is_some()
    }

    /// With the ground's height in place of a `~`.
    pub(super) fn grounded(&self, world: &World, cx: &Context) -> Result<Self> {
        let mut grounded = self.clone();
        if let Some([x, y, z]) = grounded.typed.feet.as_mut().filter(|_| self.on_ground) {
            check_pose(Pose::new([*x, 0.0, *z], 0.0, 0.0))?;
            let land = Land::new(world.terrain(&world.dimension_of(&self.typed)?, None)?, cx);
            let ground = scout::ground_at(&land, x.floor() as i32, z.floor() as i32)?;
            let nothing = || {
                let cause = format!(
                    "there is nothing to stand on at x {x}, z {z}; `blockcam scout` finds places"
                );
                Error::failure(cause).about(Setting::Pos)
            };
            *y = ground.ok_or_else(nothing)?.into();
        }
        Ok(grounded)
    }

    /// The entities whose views are taken in turn.
    pub fn viewers(&self, selector: &Selector, save: &Save) -> Result<Vec<Entity>> {
        let viewers = selector.find_some(&self.searcher(save).scope(selector, None)?)?;
        viewers.iter().for_each(|viewer| self.warn_of_unused_place(selector, viewer, save));
        Ok(viewers)
    }

    /// `eye` is the height of a player's eye; other entities have their own. `turn` is one of
    /// [`Self::viewers`].
    pub(super) fn view(&self, world: &World, eye: f64, turn: Option<&Entity>) -> Result<View> {
        let World::Save(save) = world else { return self.view_without_entities(eye) };
        let named = self.named_viewer(save)?;
        let viewer = named.as_ref().or(turn);
        let take = self.take.as_ref().map(|name| name.find(&self.searcher(save))).transpose()?;
        let eye = viewer.filter(|viewer| !viewer.is_player()).map_or(eye, |viewer| viewer.size.eye);
        let start = match (viewer, &take) {
            (Some(viewer), _) => PoseSpec::placed(&viewer.placement),
            (_, Some(take)) => self.start_of(take, save),
            _ => self.typed_start(eye),
        };
        let facing = match &self.facing {
            Some(Target::Point(point)) => Some(*point),
            Some(Target::Entity(target)) => Some(self.eyes_of(target, &start, viewer, save)?),
            None => start.facing,
        };
        let angles = PoseSpec { yaw: self.yaw, pitch: self.pitch, facing, ..PoseSpec::default() };
        Ok(View {
            pose: PoseSpec {
                yaw: self.yaw.or(start.yaw),
                pitch: self.pitch.or(start.pitch),
                facing,
                ..start
            },
            eye,
            motion: take.filter(Take::is_flight).map(|take| Motion::Take { take, angles }),
        })
    }

    fn view_without_entities(&self, eye: f64) -> Result<View> {
        let start = self.typed_start(eye);
        let needs_save =
            |setting| Error::usage(message!["a schematic has nobody for ", setting, " to find"]);
        let facing = match (&self.facing, &self.viewer, &self.take) {
            (_, Some(_), _) => return Err(needs_save(Setting::As)),
            (.., Some(_)) => return Err(needs_save(Setting::Take)),
            (Some(Target::Entity(_)), ..) => return Err(needs_save(Setting::Facing)),
            (Some(Target::Point(point)), ..) => Some(*point),
            (None, ..) => start.facing,
        };
        let pose = PoseSpec {
            yaw: self.yaw.or(start.yaw),
            pitch: self.pitch.or(start.pitch),
            facing,
            ..start
        };
        Ok(View { pose, eye, motion: None })
    }

    fn named_viewer(&self, save: &Save) -> Result<Option<Entity>> {
        let Some(selector) = &self.viewer else { return Ok(None) };
        let viewer = self.searcher(save).find_one(selector, None)?;
        self.warn_of_unused_place(selector, &viewer, save);
        Ok(Some(viewer))
    }

    /// An angle that is given by itself replaces a pasted line's, even one that comes of its `facing`.
    fn typed_start(&self, eye: f64) -> PoseSpec {
        match (self.typed.feet, self.typed.facing, self.yaw.or(self.pitch)) {
            (Some(feet), Some(target), Some(_)) => PoseSpec {
                dimension: self.typed.dimension.clone(),
                ..PoseSpec::at(Pose::new(feet, 0.0, 0.0).facing(eye, target))
            },
            _ => self.typed.clone(),
        }
    }

    fn start_of(&self, take: &Take, save: &Save) -> PoseSpec {
        let start = PoseSpec::placed(&take.start());
        if !take.knows_dimension() && self.typed.dimension.is_none() {
            save.context().warn(message![
                "the take is from a dimension that the recorder did not know; name it with ",
                Setting::Dimension,
                ", and install the recorder again"
            ]);
        }
        PoseSpec { dimension: self.typed.dimension.clone().or(start.dimension), ..start }
    }

    fn searcher<'a>(&self, save: &'a Save) -> Searcher<'a> {
        Searcher { save, origin: self.typed.clone(), seed: self.seed }
    }

    /// The target is sought from where the camera stands.
    fn eyes_of(
        &self,
        target: &Selector,
        camera: &PoseSpec,
        viewer: Option<&Entity>,
        save: &Save,
    ) -> Result<DVec3> {
        let camera = camera.resolve(save, 0.0)?;
        let searcher = Searcher { origin: PoseSpec::placed(&camera), ..self.searcher(save) };
        let Entity { name, placement, size, .. } = searcher.find_one(target, viewer)?;
        if placement.dimension != camera.dimension {
            let cause = format!(
                "cannot face {name:?}, who is in {} while the camera is in {}",
                placement.dimension, camera.dimension
            );
            return Err(Error::failure(cause).about(Setting::Facing));
        }
        Ok(placement.pose.eye(size.eye))
    }

    fn warn_of_unused_place(&self, selector: &Selector, viewer: &Entity, save: &Save) {
        let is_elsewhere =
            self.typed.dimension.as_ref().is_some_and(|id| *id != viewer.placement.dimension);
        if !selector.needs_origin() && (self.typed.feet.is_some() || is_elsewhere) {
            let named = message!["with ", Setting::As, " or ", Setting::Each, ", "];
            let unused = message![Setting::Pos, " and ", Setting::Dimension];
            save.context().warn(message![
                named,
                unused,
                " only say where the search starts, and this selector does not ask; distance=0.. \
                 keeps one to that dimension"
            ]);
        }
    }
}

impl<'a> Searcher<'a> {
    /// Without a position, a search starts at its executor.
    pub fn scope(&self, selector: &Selector, executor: Option<&'a Entity>) -> Result<Scope<'a>> {
        let origin = || match executor.filter(|_| self.origin.feet.is_none()) {
            Some(executor) => Ok(executor.placement.clone()),
            None => self.origin.as_origin(self.save),
        };
        Ok(Scope {
            save: self.save,
            origin: selector.needs_origin().then(origin).transpose()?,
            executor,
            seed: self.seed.map_or_else(|| RandomState::new().hash_one(()), i64::cast_unsigned),
        })
    }

    pub fn find_one(&self, selector: &Selector, executor: Option<&'a Entity>) -> Result<Entity> {
        selector.find_one(&self.scope(selector, executor)?)
    }
}

/// A point to look at may lie anywhere, even beyond the world.
pub(super) fn check_point(setting: Setting, point: [f64; 3]) -> Result<()> {
    if point.iter().all(|number| number.is_finite()) {
        return Ok(());
    }
    Err(Error::usage(message![setting, " takes three finite numbers"]))
}

pub(super) fn selector(setting: Setting, text: &str) -> Result<Selector> {
    text.parse().map_err(|error: Error| error.about(setting))
}

fn parsed<T>(
    setting: Setting,
    text: &Option<String>,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    text.as_deref().map(parse).transpose().map_err(|error| error.about(setting))
}
