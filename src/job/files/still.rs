//! Files of single pictures.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde_json::Value;

use super::{draft, of_reading, open, unknown_ending};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::Sealed;
use crate::mapart::convert::Original;
use crate::picture;
use crate::picture::still::{self, Format, Still};
use crate::picture::svg::{self, Svg};
use crate::raster::Raster;
use crate::setting::Setting;

/// Enough for the signature of any image format.
pub(crate) const HEAD_BYTES: usize = 64;

pub(crate) fn read_picture(path: &Path, cx: &Context) -> Result<Original> {
    let mut file = BufReader::new(open(path)?);
    let head = of_reading(path, file.fill_buf(), cx)?;
    if svg::is_markup(&head[..head.len().min(HEAD_BYTES)]) {
        return of_reading(path, Svg::read(file, cx), cx).map(Original::Svg);
    }
    let image = of_reading(path, picture::decode(file, cx), cx)?;
    Ok(Original::Raster(Raster::Color(image)))
}

/// How a PNG of ours was taken.
pub(crate) fn read_record(path: &Path) -> Option<Value> {
    still::read_record(BufReader::new(File::open(path).ok()?))
}

/// Fails unless the name's ending is that of a still picture.
pub(crate) fn check_still_name(path: &Path) -> Result<()> {
    format_of(path).map(|_| ())
}

/// Encodes a picture, ready to be committed. Only a PNG keeps the `record` of how it was taken.
pub(crate) fn draft_still(
    path: &Path,
    picture: &Raster,
    record: Option<&Value>,
    cx: &Context,
) -> Result<Sealed> {
    let still = Still::new(picture, format_of(path)?, cx)?;
    draft(path, cx, |file| {
        if let Some(bytes) = still.known_bytes() {
            file.reserve(bytes);
        }
        still.write(file, record)
    })
}

fn format_of(path: &Path) -> Result<Format> {
    match crate::fs::extension(path).as_str() {
        "png" => Ok(Format::Png),
        "jpg" | "jpeg" => Ok(Format::Jpeg),
        "webp" => Ok(Format::WebP),
        "bmp" => Ok(Format::Bmp),
        "exr" => Err(Error::usage(format!(
            "only `render` writes an .exr; end the name of {} in .png, .jpg, .webp or .bmp",
            path.display()
        ))
        .about(Setting::Output)),
        _ => Err(unknown_ending(path, ".png, .jpg, .webp or .bmp")),
    }
}
