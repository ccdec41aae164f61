//! Chooses what a pose leaves open: a frame for a box, a spot that sees a point, or a view of anything.

use glam::DVec3;

use super::scout::{Scouting, lens};
use super::session::Run;
use super::settings::camera::{CameraPlan, MAX_ORTHOGRAPHIC_HEIGHT};
use super::settings::plan::Plan;
use super::viewpoint::View;
use super::world::World;
use crate::error::{Error, Result};
use crate::geom::{BlockBox, Pose};
use crate::message::message;
use crate::motion::framing::{Optics, frame_box};
use crate::motion::{PoseSpec, check_pose};
use crate::scout::{self, Land};
use crate::setting::Setting;
use crate::world::{Placement, Save};

/// A box is seen from the south-east, at the slope of the isometric drawings in games.
const BOX_YAW: f64 = 135.0;
const BOX_PITCH: f64 = 30.0;

/// A long lens, which keeps walls nearly upright.
const BOX_FOV: f64 = 30.0;

/// The game look fades out over the last fifth of its distance.
const CLEAR_SHARE: f64 = 0.78;

/// A camera with nothing left open.
pub(super) struct Aim {
    pub camera: CameraPlan,
    pub placement: Placement,
    pub choice: Choice,
}

/// How it came to stand there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice {
    Asked,
    /// Nothing was said of it, so another view will do if this one is blank.
    Default,
    /// It frames a box with this centre.
    Framed(DVec3),
}

impl Run<'_> {
    /// With `all_round`, a box is framed for a camera that circles it.
    pub fn aim(&self, world: &World, plan: &Plan, view: &View, all_round: bool) -> Result<Aim> {
        let camera =
            CameraPlan { eye: view.eye, ..plan.camera.clone() }.with_subject(view.pose.facing);
        let spec = &view.pose;
        let whole = if let World::Schematic { bounds, .. } = world { Some(*bounds) } else { None };
        let mut choice = Choice::Asked;
        let placement = match (spec.feet, spec.facing, plan.bounds.or(whole), world) {
            (Some(_), ..) => world.resolve(spec, view.eye)?,
            (None, Some(point), ..) => self.place_that_sees(world, plan, spec, point, &camera)?,
            (None, None, Some(bounds), _) => {
                return self.frame(world, plan, spec, bounds, camera, all_round);
            }
            _ if spec.yaw.or(spec.pitch).is_some() => world.resolve(spec, view.eye)?,
            // Its player and its spawn may lie in an overworld that it lacks.
            (.., World::Save(save)) if spec.dimension.is_none() && !save.has_default_view() => {
                match self.scouted(save, spec, &camera, "the save has no overworld")? {
                    Some(placement) => placement,
                    None => world.resolve(spec, view.eye)?,
                }
            }
            _ => {
                choice = Choice::Default;
                world.resolve(spec, view.eye)?
            }
        };
        Ok(Aim { camera, placement, choice })
    }

    /// Scouting's best view, if there is anything to see. `why` says why it was needed.
    pub fn scouted(
        &self,
        save: &Save,
        spec: &PoseSpec,
        camera: &CameraPlan,
        why: &str,
    ) -> Result<Option<Placement>> {
        let wanted = spec.dimension.as_ref().or(save.named_dimension());
        let Some(scouting) = Scouting::new(save, wanted, self.cx)? else { return Ok(None) };
        let Some(view) = scouting.views(camera, 1)?.pop() else { return Ok(None) };
        let taken = format!(
            "{why}, so this is the best view that `blockcam scout` finds ({}): ",
            view.name
        );
        self.cx.note(message![taken, Setting::Tp, format!(" \"{}\"", view.tp)]);
        Ok(Some(Placement { dimension: scouting.dimension, pose: view.pose }))
    }

    /// The default place, if the point can be seen from there.
    fn place_that_sees(
        &self,
        world: &World,
        plan: &Plan,
        spec: &PoseSpec,
        point: DVec3,
        camera: &CameraPlan,
    ) -> Result<Placement> {
        let usual = world.resolve(spec, camera.eye)?;
        let is_in_world = check_pose(Pose::new(point.into(), 0.0, 0.0)).is_ok();
        let land = Land::new(world.terrain(&usual.dimension, plan.bounds)?, self.cx);
        let own = matches!(world, World::Save(_)).then_some(usual.pose);
        let found = if is_in_world {
            scout::camera_for_point(&land, point, own, lens(camera))?
        } else {
            None
        };
        let Some(pose) = found else {
            self.cx.warn(message![
                "no spot was found from which ",
                Setting::Facing,
                " can be seen; give ",
                Setting::Pos
            ]);
            return Ok(usual);
        };
        if pose.feet != usual.pose.feet {
            let [x, y, z] = pose.feet;
            self.cx.note(message![
                "to see that point, the camera stands at ",
                Setting::Pos,
                format!(" {x},{y},{z}")
            ]);
        }
        Ok(Placement { pose, ..usual })
    }

    fn frame(
        &self,
        world: &World,
        plan: &Plan,
        spec: &PoseSpec,
        bounds: BlockBox,
        mut camera: CameraPlan,
        all_round: bool,
    ) -> Result<Aim> {
        let dimension = world.dimension_of(spec)?;
        let Some(filled) = world.terrain(&dimension, Some(bounds))?.filled_part(self.cx)? else {
            let empty = match plan.bounds {
                Some(_) => message![
                    Setting::Box,
                    format!(" holds no blocks in {dimension}; `blockcam scout` finds places")
                ],
                None => "the schematic has no blocks".into(),
            };
            return Err(Error::failure(empty));
        };
        if plan.is_fov_free {
            camera.fov = BOX_FOV;
        }
        let optics = if camera.is_orthographic() {
            Optics::Orthographic
        } else {
            Optics::Perspective(camera.fov)
        };
        let yaw = spec.yaw.unwrap_or(BOX_YAW);
        let pitch = spec.pitch.unwrap_or(BOX_PITCH);
        let [width, height] = camera.size.map(f64::from);
        let framed = frame_box(filled, yaw, pitch, optics, width / height, all_round);
        if plan.is_fov_free && camera.is_orthographic() {
            camera.fov = framed.height.min(MAX_ORTHOGRAPHIC_HEIGHT);
        }
        if plan.is_distance_free {
            camera.distance =
                (framed.depth / CLEAR_SHARE).ceil().max(camera.distance).min(camera.max_distance());
        }
        if framed.depth > camera.distance {
            let far =
                format!("the far side of the box is {:.0} blocks away, beyond ", framed.depth);
            self.cx.warn(message![far, Setting::Distance]);
        }
        let pose = Pose::new((framed.eye - DVec3::Y * camera.eye).into(), yaw, pitch);
        Ok(Aim {
            camera,
            placement: Placement { dimension, pose },
            choice: Choice::Framed(framed.center),
        })
    }
}
