//! What a point of a photo shows, for a lens to focus on.

use std::path::Path;

use super::Session;
use super::aim::Aim;
use super::settings::PictureSettings;
use super::settings::camera::CameraPlan;
use super::settings::plan::{Plan, Purpose};
use super::sight::ray;
use super::source::Source;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::message;
use crate::render::camera::Projection;
use crate::setting::Setting;
use crate::world::Placement;

/// The narrowest that a lens may be, in degrees.
const NEEDLE_FOV: f64 = 0.1;

/// A lens that is closed need not focus at all.
const PINHOLE_APERTURE: f64 = 0.001;

/// `point` runs from 0 to 1, across and down. `None` if it shows the sky. Unlike
/// [`first_block`](super::sight::first_block), this knows entities and the blocks' true shapes, since it
/// takes a photo of that one pixel.
pub fn subject_at(
    source: &Path,
    settings: &PictureSettings,
    point: [f64; 2],
    session: &Session,
    cx: &Context,
) -> Result<Option<[f64; 3]>> {
    let plan = Plan::new(settings, Purpose::Still)?;
    let run = session.begin(cx);
    let Source::World(world) = run.source(source)? else { return Ok(None) };
    let view = plan.viewpoint.grounded(&world, cx)?.view(&world, plan.camera.eye, None)?;
    let Aim { camera, placement, .. } = run.aim(&world, &plan, &view, false)?;
    let (origin, direction) = ray(&camera, placement.pose, point.into());
    let pose = placement.pose.facing(camera.eye, origin + direction);

    let mut needle = CameraPlan { size: [1, 1], fov: NEEDLE_FOV, ..camera };
    let has_lens = needle.projection() == Projection::Perspective;
    let Some(look) = needle.look.photo_mut().filter(|_| has_lens) else {
        let cause = message![Setting::Focus, " needs the photo look, in perspective"];
        return Err(Error::usage(cause));
    };
    (look.paths, look.bounces, look.aperture) = (Some(1), 0, PINHOLE_APERTURE);
    (look.focus, look.subject, look.sky) = (None, None, None);
    let placement = Placement { pose, ..placement };
    let rendered = run.render(&world, plan.bounds, &needle, &placement, world.version())?;
    let exposure = rendered.exposure.filter(|_| rendered.coverage > 0.0);
    let blocks = exposure.map(|it| f64::from(it.focus)).filter(|&it| it < needle.distance);
    Ok(blocks.map(|blocks| (origin + direction * blocks).into()))
}
