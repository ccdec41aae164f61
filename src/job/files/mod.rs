//! Joins the codecs, which work on bytes, to files.

mod animation;

use std::io::{self, Write};
use std::path::Path;

use image::RgbaImage;
use serde_json::Value;

pub(crate) use self::animation::Animation;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::{Draft, Sealed};
use crate::mapart::build::{BlockList, Stock};
use crate::mapart::schematic::Schematic;
pub(crate) use crate::picture::animation::{
    FRAME_PLACEHOLDER, Format as FilmFormat, write_file as write_film, write_numbered, write_raw,
};
pub(crate) use crate::picture::still::read_record;
use crate::picture::{self, still};
use crate::raster::Raster;

pub(crate) fn read_picture(path: &Path, cx: &Context) -> Result<RgbaImage> {
    cx.check_cancelled()?;
    picture::load(path)
}

/// Fails unless the name's ending is that of a still picture.
pub(crate) fn check_still_name(path: &Path) -> Result<()> {
    still::Format::of(path).map(drop)
}

/// Encodes a picture, ready to be committed. Only a PNG keeps the `record` of how it was taken.
pub(crate) fn draft_still(
    path: &Path,
    picture: &Raster,
    record: Option<&Value>,
    cx: &Context,
) -> Result<Sealed> {
    let draft = still::draft(path, picture, record)?.close()?;
    cx.check_cancelled().map(|()| draft)
}

pub(crate) fn draft(
    path: &Path,
    cx: &Context,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<Sealed> {
    let mut draft = Draft::new(path)?;
    write(&mut draft).and_then(|()| draft.flush()).map_err(|cause| Error::writing(path, cause))?;
    cx.check_cancelled()?;
    draft.close()
}

/// `None` for any other kind of file.
pub(crate) fn read_schematic(path: &Path, cx: &Context) -> Result<Option<Schematic>> {
    cx.check_cancelled()?;
    Schematic::read(path)
}

/// Presets by their names, or a file of blocks.
pub(crate) fn read_blocks(name_or_path: &Path) -> Result<BlockList> {
    BlockList::open(name_or_path)
}

pub(crate) fn read_stock(path: &Path) -> Result<Stock> {
    Stock::read(path)
}
