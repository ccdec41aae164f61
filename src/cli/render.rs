//! `blockcam render`.

use std::path::PathBuf;

use clap::Args;

use super::Session;
use super::capture::Purpose;
use super::each::{Parts, Repeatable};
use super::options::PictureArgs;
use super::options::frame::ZoomArg;
use super::outcome::Outcome;
use crate::error::Result;
use crate::export::still;

/// Make a picture of a save, or preview an image in map colours
#[derive(Args, Clone)]
pub(super) struct RenderArgs {
    /// A save (its folder, a backup, or its name in the launcher), an image or a map file
    source: PathBuf,
    /// The picture to write: .png, .jpg, .webp or .bmp
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    zoom: ZoomArg,
    #[command(flatten)]
    picture: PictureArgs,
}

impl Repeatable for RenderArgs {
    fn parts(&mut self) -> Parts<'_> {
        Parts {
            source: &self.source,
            pose: &mut self.picture.pose,
            outputs: vec![&mut self.output],
            name: None,
        }
    }

    fn run_once(self, _turn: u32, session: &mut Session) -> Result<Outcome> {
        still::Format::of(&self.output)?;
        super::check_distinct(&self.source, &self.output)?;
        let zoom = self.zoom.for_size(self.picture.size(Purpose::Still)?)?;
        let capture = self.picture.capture(&self.source, Purpose::Still, session)?;
        let outcome = capture.outcome();
        let picture =
            self.picture.finished(capture.raster, capture.version, Purpose::Still)?.zoomed(zoom);
        still::draft(&self.output, &picture, capture.record.as_ref())?.commit()?;
        let [width, height] = picture.size();
        Ok(outcome
            .file(&self.output)
            .summary(format_args!("Wrote {} ({width} x {height})", self.output.display())))
    }
}
