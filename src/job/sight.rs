//! Which block a point of a picture shows.

use std::f64::consts::{PI, TAU};
use std::path::Path;

use glam::{DVec2, DVec3};

use super::Session;
use super::aim::Aim;
use super::settings::PictureSettings;
use super::settings::camera::CameraPlan;
use super::settings::plan::{Plan, Purpose};
use super::source::Source;
use crate::block::BlockState;
use crate::context::Context;
use crate::error::Result;
use crate::geom::Pose;
use crate::render::camera::Projection;
use crate::world::{BlockReader, Terrain};

/// A ray that clips less of a block's corner may miss it.
const STRIDE_BLOCKS: f64 = 0.1;

/// Where the ray through `point` enters the first block that is not air, if it does so in reach.
/// The point runs from 0 to 1, across and down. Every block counts as a whole cube.
pub fn first_block(
    source: &Path,
    settings: &PictureSettings,
    point: [f64; 2],
    session: &Session,
    cx: &Context,
) -> Result<Option<[f64; 3]>> {
    let Some(line) = Line::through(source, settings, point, session, cx)? else { return Ok(None) };
    let mut blocks = BlockReader::new(line.terrain.clone(), cx);
    Ok(line.first(&mut blocks, cx, |block| !block.is_air())?.map(DVec3::into))
}

/// The ray through a point of a picture.
pub(super) struct Line {
    pub terrain: Terrain,
    /// The camera's.
    pub pose: Pose,
    origin: DVec3,
    pub direction: DVec3,
    reach: f64,
}

impl Line {
    /// `None` if the source is no world.
    pub fn through(
        source: &Path,
        settings: &PictureSettings,
        point: [f64; 2],
        session: &Session,
        cx: &Context,
    ) -> Result<Option<Self>> {
        let plan = Plan::new(settings, Purpose::Still)?;
        let run = session.begin(cx);
        let Source::World(world) = run.source(source)? else { return Ok(None) };
        let view = plan.viewpoint.grounded(&world, cx)?.view(&world, plan.camera.eye, None)?;
        let Aim { camera, placement, .. } = run.aim(&world, &plan, &view, false)?;
        let point = DVec2::from(point).clamp(DVec2::ZERO, DVec2::ONE);
        let (origin, direction) = ray(&camera, placement.pose, point);
        let terrain = world.terrain(&placement.dimension, plan.bounds)?;
        Ok(Some(Self { terrain, pose: placement.pose, origin, direction, reach: camera.distance }))
    }

    /// A point just inside the first block that `stops` it.
    pub fn first(
        &self,
        blocks: &mut BlockReader<'_>,
        cx: &Context,
        stops: impl Fn(&BlockState) -> bool,
    ) -> Result<Option<DVec3>> {
        // An eye in water, or in a wall, looks through it.
        let around_eye = blocks.get(self.origin.floor().as_ivec3())?;
        for step in 0..(self.reach / STRIDE_BLOCKS) as u32 {
            cx.check_cancelled()?;
            let at = self.origin + self.direction * f64::from(step) * STRIDE_BLOCKS;
            let block = blocks.get(at.floor().as_ivec3())?;
            if stops(&block) && block != around_eye {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }
}

/// Its origin, and its direction of unit length.
fn ray(camera: &CameraPlan, pose: Pose, point: DVec2) -> (DVec3, DVec3) {
    let eye = pose.eye(camera.eye);
    let aspect = f64::from(camera.size[0]) / f64::from(camera.size[1]);
    // To the left and up, in heights of the picture.
    let offset = (0.5 - point) * DVec2::new(aspect, 1.0);
    let [forward, left, up] = pose.basis();
    let aside = left * offset.x + up * offset.y;
    match camera.projection() {
        Projection::Perspective => {
            let height = 2.0 * (camera.fov.to_radians() / 2.0).tan();
            (eye, (forward + aside * height).normalize())
        }
        Projection::Orthographic => (eye + aside * camera.fov, forward),
        Projection::Panorama => {
            let yaw = pose.yaw - (offset.x / aspect * TAU).to_degrees();
            let pitch = -(offset.y * (TAU / aspect).min(PI)).to_degrees();
            (eye, Pose { yaw, pitch, ..pose }.basis()[0])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::job::settings::Look;

    fn seen(pitch: f64, point: [f64; 2]) -> Option<[f64; 3]> {
        let mut settings = PictureSettings { look: Some(Look::Game), ..Default::default() };
        settings.set_pose(Pose::new([0.5, 100.0, 0.5], 0.0, pitch));
        let sample = Path::new("samples/world");
        first_block(sample, &settings, point, &Session::new(), &Context::new()).unwrap()
    }

    #[test]
    fn the_middle_of_a_view_from_above_is_the_block_below() {
        let [x, y, z] = seen(90.0, [0.5, 0.5]).unwrap();
        assert!((x - 0.5).abs() < 1e-6 && (z - 0.5).abs() < 1e-6 && (60.0..90.0).contains(&y));
        // Facing south, the east is to the left.
        assert!(seen(90.0, [0.4, 0.5]).unwrap()[0] > 2.0);
        assert_eq!(seen(-90.0, [0.5, 0.5]), None);
    }
}
