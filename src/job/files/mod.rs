//! Joins the codecs, which work on bytes, to files: names' endings, drafts, and errors with a path.

mod animation;
mod build;
pub(crate) mod capped_gif;
mod film;
mod radiance;
mod still;
#[cfg(test)]
mod tests;
mod video;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(crate) use self::animation::Animation;
pub(crate) use self::build::{read_blocks, read_schematic, read_stock, schematic_format};
pub(crate) use self::film::{FRAME_PLACEHOLDER, FilmFormat, Reel};
pub(crate) use self::radiance::{draft_exr, is_exr_name, read_radiance};
pub(crate) use self::still::{
    HEAD_BYTES, check_still_name, draft_still, read_picture, read_record,
};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::{Draft, Sealed};
use crate::setting::Setting;

/// A path, with the file's length and time of change.
pub(crate) type FileStamp = (PathBuf, u64, SystemTime);

pub(crate) fn stamp(path: &Path) -> Result<FileStamp> {
    let stamp =
        path.metadata().and_then(|file| Ok((path.to_owned(), file.len(), file.modified()?)));
    stamp.map_err(|cause| Error::reading(path, cause))
}

/// Has `write` fill a file, ready to be committed.
pub(crate) fn draft(
    path: &Path,
    cx: &Context,
    write: impl FnOnce(&mut Draft) -> io::Result<()>,
) -> Result<Sealed> {
    let mut draft = Draft::new(path)?;
    let written = write(&mut draft).and_then(|()| draft.flush());
    of_writing(path, written, cx)?;
    draft.close()
}

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| Error::reading(path, cause))
}

/// Cancellation comes first: a codec whose reader it cut off speaks of damage.
fn of_reading<T, E>(path: &Path, read: Result<T, E>, cx: &Context) -> Result<T>
where
    E: std::error::Error + Send + Sync + 'static,
{
    cx.check_cancelled()?;
    read.map_err(|cause| Error::reading(path, cause))
}

fn of_writing<T>(path: &Path, written: io::Result<T>, cx: &Context) -> Result<T> {
    cx.check_cancelled()?;
    written.map_err(|cause| Error::writing(path, cause))
}

fn unknown_ending(path: &Path, endings: &str) -> Error {
    let path = path.display();
    Error::usage(format!("cannot tell which format {path} should have; end its name in {endings}"))
        .about(Setting::Output)
}
