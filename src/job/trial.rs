//! Shows a picture on a wall of a world before it is installed. Nothing is written.

use std::path::Path;
use std::sync::Arc;

use glam::DVec3;

use super::photo::Photo;
use super::settings::PictureSettings;
use super::settings::plan::{Plan, Purpose};
use super::{Session, sight};
use crate::context::Context;
use crate::datapack::{Mount, is_see_through};
use crate::error::{Error, Result};
use crate::geom::Face;
use crate::pack::nearest_face;
use crate::raster::Raster;
use crate::scene::props::TrialWall;
use crate::world::BlockReader;

/// A picture in frames, as the `hang` function would leave it.
#[derive(Clone)]
pub struct Trial {
    wall: Arc<TrialWall>,
    /// The block behind the bottom left frame, which a player must look at to hang it so.
    pub block: [i32; 3],
    /// How many of the frames a block is in the way of.
    pub hidden: usize,
    /// How many have no block behind them.
    pub unbacked: usize,
}

impl Trial {
    /// Hangs a picture in map colours on the block that a point of a view shows, if it shows one. The
    /// point runs from 0 to 1, across and down.
    pub fn hang(
        picture: &Photo,
        world: &Path,
        view: &PictureSettings,
        point: [f64; 2],
        session: &Session,
        cx: &Context,
    ) -> Result<Option<Self>> {
        let Raster::Map(picture) = &picture.raster else {
            return Err(Error::usage("only a picture in map colours can be hung"));
        };
        let Some(line) = sight::Line::through(world, view, point, session, cx)? else {
            return Ok(None);
        };
        let mut blocks = BlockReader::new(line.terrain.clone(), cx);
        let Some(entry) = line.first(&mut blocks, cx, |block| !is_see_through(block))? else {
            return Ok(None);
        };
        let block = entry.floor().as_ivec3();
        let facing = entered_side(entry.fract_gl(), line.direction);
        let mount = Mount::seen(facing, line.pose.yaw);
        let wall = TrialWall {
            picture: picture.clone(),
            corner: block + facing.normal(),
            facing,
            right: mount.right,
            top: mount.top,
            quarter_turns: mount.turns,
        };
        let (mut hidden, mut unbacked) = (0, 0);
        for (cell, _) in wall.frames() {
            hidden += usize::from(!is_see_through(&blocks.get(cell)?));
            unbacked += usize::from(is_see_through(&blocks.get(cell - facing.normal())?));
        }
        Ok(Some(Self { wall: wall.into(), block: block.into(), hidden, unbacked }))
    }

    /// A view of the world in the game look, with the picture in it.
    pub fn photograph(
        &self,
        world: &Path,
        view: &PictureSettings,
        session: &Session,
        cx: &Context,
    ) -> Result<Photo> {
        let mut plan = Plan::new(view, Purpose::Still)?;
        plan.camera.cast.trial = Some(self.wall.clone());
        Photo::develop(session.begin(cx).capture(world, &plan, None)?, &plan, cx)
    }
}

/// The side through which a ray came to a point of a block.
fn entered_side(within: DVec3, direction: DVec3) -> Face {
    let walls = DVec3::select(direction.cmplt(DVec3::ZERO), DVec3::ONE, DVec3::ZERO);
    let since_wall = (within - walls).abs() / direction.abs().max(DVec3::splat(f64::MIN_POSITIVE));
    nearest_face((DVec3::AXES[since_wall.min_position()] * -direction).as_vec3())
}
