//! What scouting finds, with the overview as bare pictures for a front end to draw on.

use super::{ScoutJob, ScoutOutput, ScoutedPlace, Scouting};
use crate::context::Context;
use crate::error::Result;
use crate::job::Session;
use crate::scout;
use crate::world::DimensionId;

const MAX_ISLANDS: usize = 16;

/// The most pixels along a side of one island, if there is no other.
const MAX_SIDE: f64 = 2048.0;

pub struct Atlas {
    pub found: ScoutOutput,
    /// The largest first.
    pub islands: Vec<IslandMap>,
}

/// A stretch of terrain from above, with north up.
pub struct IslandMap {
    /// The x and z of its top left corner.
    pub corner: [i32; 2],
    pub pixels_a_block: f64,
    pub size: [u32; 2],
    /// Transparent where nothing is saved.
    pub rgba: Vec<u8>,
}

/// Writes none of the job's pictures. `None` if the dimension has nothing to see.
pub fn survey(job: &ScoutJob, session: &Session, cx: &Context) -> Result<Option<Atlas>> {
    let plan = job.check()?;
    let save = session.begin(cx).save(&job.source)?;
    let wanted = job.dimension.as_deref().map(DimensionId::parse);
    let Some(scouting) = Scouting::new(&save, wanted.as_ref(), cx)? else { return Ok(None) };
    let side = |islands: usize| (MAX_SIDE / (islands.max(1) as f64).sqrt()) as u32;
    let (panels, _) = scout::panels(&scouting.census, MAX_ISLANDS, side);
    let islands = panels.into_iter().map(|panel| IslandMap {
        corner: panel.corner.into(),
        pixels_a_block: panel.pixels_a_block,
        size: panel.image.dimensions().into(),
        rgba: panel.image.into_raw(),
    });
    let found = ScoutOutput {
        dimension: scouting.dimension.as_str().to_owned(),
        places: scouting.places.iter().map(ScoutedPlace::from).collect(),
        views: scouting.views(&plan.camera, job.count as usize)?,
        files: Vec::new(),
    };
    Ok(Some(Atlas { found, islands: islands.collect() }))
}
