//! Where the camera stands and looks.

use std::hash::{BuildHasher, RandomState};

use clap::Args;
use glam::DVec3;

use super::take::TakeName;
use crate::error::{Error, Result};
use crate::pipeline::aim::Aim;
use crate::pipeline::film::Motion;
use crate::pipeline::pose_text::{number, point, teleport};
use crate::recorder::Take;
use crate::select::{Context, Selector};
use crate::world::{DimensionId, Entity, Placement, Save};

#[derive(Args, Clone)]
#[command(next_help_heading = "Pose")]
pub(crate) struct PoseArgs {
    /// The feet, as the F3 screen shows them; with --as or --each, where the selector searches from
    /// [default: the player's view, else the spawn]
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    pos: Option<[f64; 3]>,
    /// 0 looks south, 90 west, 180 north, -90 east
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_hyphen_values = true)]
    yaw: Option<f64>,
    /// 0 is level, 90 straight down, -90 straight up
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_hyphen_values = true)]
    pitch: Option<f64>,
    /// The line that F3+C copies, or any /tp command
    #[arg(long, value_name = "TEXT", value_parser = teleport, allow_hyphen_values = true, conflicts_with = "pos")]
    tp: Option<Aim>,
    /// Take the view of a player or entity: a name, a UUID, or a selector such as '@e[tag=camera]'
    #[arg(id = "as", long, value_name = "SELECTOR", conflicts_with = "tp")]
    viewer: Option<Selector>,
    /// Take the view of every match in turn; put {name} or {index} in the output's name
    #[arg(long, value_name = "SELECTOR", conflicts_with_all = ["tp", "as"])]
    each: Option<Selector>,
    /// A view or flight from `blockcam recorder list`; without :N, the player's last
    #[arg(long, value_name = "PLAYER[:N]", conflicts_with_all = ["pos", "tp", "as", "each"])]
    take: Option<TakeName>,
    /// Aim the eye at this point, or at this entity's eyes
    #[arg(long, value_name = "X,Y,Z|SELECTOR", value_parser = target, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["yaw", "pitch"])]
    facing: Option<Target>,
    /// overworld, nether, end, or any id [default: the pose's, else the overworld]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    dimension: Option<String>,
    /// Make the choices of @r and sort=random repeatable
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// The match of `--each` whose turn it is.
    #[arg(skip)]
    pub turn: Option<Entity>,
}

#[derive(Clone)]
enum Target {
    Point(DVec3),
    Entity(Box<Selector>),
}

fn target(text: &str) -> Result<Target> {
    if !text.trim_start().starts_with('@') && text.trim().contains([',', ' ', '/', ';']) {
        return point(text).map(|point| Target::Point(point.into()));
    }
    text.parse().map(|selector| Target::Entity(Box::new(selector)))
}

/// A pose with every selector in it looked up.
pub(crate) struct View {
    pub aim: Aim,
    /// Its height above the feet.
    pub eye: f64,
    /// How a film goes on from there, if the pose is the start of a recorded flight.
    pub motion: Option<Motion>,
}

impl View {
    pub fn placement(&self, save: &Save) -> Result<Placement> {
        self.aim.resolve(save, self.eye)
    }
}

/// Runs selectors from the place that the options give.
pub(crate) struct Searcher<'a> {
    pub save: &'a Save,
    pub origin: Aim,
    pub seed: Option<i64>,
}

impl<'a> Searcher<'a> {
    /// Without `--pos`, a search starts at its executor.
    pub fn context(
        &self,
        selector: &Selector,
        executor: Option<&'a Entity>,
    ) -> Result<Context<'a>> {
        let origin = || match executor.filter(|_| self.origin.feet.is_none()) {
            Some(executor) => Ok(executor.placement.clone()),
            None => self.origin.as_origin(self.save),
        };
        Ok(Context {
            save: self.save,
            origin: selector.needs_origin().then(origin).transpose()?,
            executor,
            seed: self.seed.map_or_else(|| RandomState::new().hash_one(()), i64::cast_unsigned),
        })
    }

    pub fn find_one(&self, selector: &Selector, executor: Option<&'a Entity>) -> Result<Entity> {
        selector.find_one(&self.context(selector, executor)?)
    }
}

impl PoseArgs {
    pub fn is_given(&self) -> bool {
        self.pos.is_some()
            || self.yaw.or(self.pitch).is_some()
            || self.tp.is_some()
            || self.viewer.is_some()
            || self.take.is_some()
            || self.facing.is_some()
            || self.dimension.is_some()
    }

    pub fn repeats(&self) -> bool {
        self.each.is_some()
    }

    /// The entities that `--each` names.
    pub fn turns(&self, save: &Save) -> Result<Vec<Entity>> {
        let Some(selector) = &self.each else { return Ok(Vec::new()) };
        selector.find_some(&self.searcher(save).context(selector, None)?)
    }

    /// `eye` is the height of a player's eye; other entities have their own.
    pub fn view(&self, save: &Save, eye: f64) -> Result<View> {
        let named = self.viewer.as_ref().map(|viewer| self.searcher(save).find_one(viewer, None));
        let viewer = named.transpose()?.or_else(|| self.turn.clone());
        let take = self.take.as_ref().map(|name| name.find(&self.searcher(save))).transpose()?;
        let (mut aim, eye) = match (&viewer, &take) {
            (Some(viewer), _) => {
                self.warn_of_unused_place(viewer, save);
                (
                    Aim::placed(&viewer.placement),
                    if viewer.is_player() { eye } else { viewer.size.eye },
                )
            }
            (_, Some(take)) => (self.start_of(take, save), eye),
            _ => (self.typed(), eye),
        };
        let facing = match &self.facing {
            Some(Target::Point(point)) => Some(*point),
            Some(Target::Entity(target)) => {
                Some(self.eyes_of(target, &aim, viewer.as_ref(), save)?)
            }
            None => aim.facing,
        };
        (aim.yaw, aim.pitch, aim.facing) = (self.yaw.or(aim.yaw), self.pitch.or(aim.pitch), facing);
        let angles = Aim { yaw: self.yaw, pitch: self.pitch, facing, ..Aim::default() };
        let motion = take.filter(Take::is_flight).map(|take| Motion::Take { take, angles });
        Ok(View { aim, eye, motion })
    }

    fn start_of(&self, take: &Take, save: &Save) -> Aim {
        let (start, typed) = (Aim::placed(&take.start()), self.typed().dimension);
        if !take.knows_dimension() && typed.is_none() {
            save.report().warn(
                "the take is from a dimension that the recorder did not know; name it with --dimension, \
                 and install the recorder again",
            );
        }
        Aim { dimension: typed.or(start.dimension), ..start }
    }

    /// What `--tp`, `--pos` and `--dimension` say.
    fn typed(&self) -> Aim {
        let pasted = self.tp.clone().unwrap_or_default();
        let dimension = self.dimension.as_deref().map(DimensionId::parse);
        Aim { feet: self.pos.or(pasted.feet), dimension: dimension.or(pasted.dimension), ..pasted }
    }

    fn searcher<'a>(&self, save: &'a Save) -> Searcher<'a> {
        Searcher { save, origin: self.typed(), seed: self.seed }
    }

    /// The target is sought from where the camera stands.
    fn eyes_of(
        &self,
        target: &Selector,
        camera: &Aim,
        viewer: Option<&Entity>,
        save: &Save,
    ) -> Result<DVec3> {
        let camera = camera.resolve(save, 0.0)?;
        let searcher = Searcher { origin: Aim::placed(&camera), ..self.searcher(save) };
        let Entity { name, placement, size, .. } = searcher.find_one(target, viewer)?;
        if placement.dimension != camera.dimension {
            return Err(Error::failure(format!(
                "cannot face {name:?}, who is in {} while the camera is in {}",
                placement.dimension, camera.dimension
            )));
        }
        Ok(placement.pose.eye(size.eye))
    }

    fn warn_of_unused_place(&self, viewer: &Entity, save: &Save) {
        let is_used = self.viewer.iter().chain(&self.each).any(Selector::needs_origin);
        let is_elsewhere =
            self.typed().dimension.is_some_and(|id| id != viewer.placement.dimension);
        if !is_used && (self.pos.is_some() || is_elsewhere) {
            save.report().warn(
                "with --as or --each, --pos and --dimension only say where the search starts, and this \
                 selector does not ask; distance=0.. keeps one to that dimension",
            );
        }
    }
}
