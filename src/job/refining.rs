//! A picture that is shown while it gets better.

use std::cell::RefCell;
use std::path::Path;

use super::Session;
use super::photo::Photo;
use super::settings::PictureSettings;
use super::settings::plan::Purpose;
use super::source::Source;
use super::stamps::Stamps;
use crate::context::Context;
use crate::error::Result;
use crate::raster::Raster;

/// A photo so far, in the colours and with the caption of the finished one.
pub struct Glimpse {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
    /// For each pixel.
    pub paths: u32,
}

/// As [`Session::photograph`]. The photo look calls `show` now and then, and the others never do.
pub fn photograph(
    source: &Path,
    settings: &PictureSettings,
    session: &Session,
    cx: &Context,
    show: impl Fn(Glimpse),
) -> Result<Photo> {
    let run = session.begin(cx);
    let plan = run.plan(source, settings, Purpose::Still)?;
    let world = plan.camera.look.photo().map(|_| run.source(source)).transpose()?;
    let Some(Source::World(world)) = world else { return session.photograph(source, settings, cx) };
    let how = plan.quantizing(world.version());
    let stamps = RefCell::new(Stamps::new(&run, &plan, None)?);
    let finished = |view| {
        let artwork = stamps.borrow_mut().apply(plan.fit_view(view, &how, cx)?, source, &how)?;
        plan.finish(artwork, &how, cx)?.into_rgba(cx)
    };
    // Whatever fails here fails again for the finished picture, which tells of it.
    let onlooker = |view: Raster, paths| {
        if let Ok(image) = finished(view) {
            show(Glimpse { size: plan.size(), rgba: image.into_raw(), paths });
        }
    };
    let watched = session.begin(cx).watched(&onlooker);
    let mut capture = watched.capture_world(&world, &plan, None)?;
    capture.artwork = stamps.borrow_mut().apply(capture.artwork, source, &how)?;
    Photo::develop(capture, &plan, cx)
}
