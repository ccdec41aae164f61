//! A build from above, in memory, for a front end that shows it before anything is written.

use super::plan::Planned;
use super::{BuildJob, BuildOutput};
use crate::context::Context;
use crate::error::Result;
use crate::job::Session;
use crate::job::picture_job::Turn;
use crate::raster::Raster;

pub struct TopView {
    /// It lists no files.
    pub output: BuildOutput,
    /// What the map will show.
    pub rgba: Vec<u8>,
    /// The ids of the blocks. The first is air.
    pub palette: Vec<String>,
    /// For each pixel, the block that shows as an index into `palette`, and its layer from 0.
    pub tops: Vec<[u16; 2]>,
}

/// Plans the job's build, and writes none of its files.
pub fn plan(job: &BuildJob, session: &Session, cx: &Context) -> Result<TopView> {
    let Planned { build, output, .. } = job.plan(&session.begin(cx), Turn::default())?;
    let mut tops = Vec::new();
    // The north row has no pixels.
    for row in build.rows(build.whole(), cx).skip(1) {
        tops.extend(row?.iter().map(|stack| [stack.block, stack.top]));
    }
    Ok(TopView {
        output,
        palette: build.palette.iter().map(|state| state.name().to_owned()).collect(),
        rgba: Raster::Map(build.picture).into_rgba(cx)?.into_raw(),
        tops,
    })
}
