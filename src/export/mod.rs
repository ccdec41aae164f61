//! Everything that is written: pictures, films, map files and schematics.

mod bmp;
mod deflate;
pub(crate) mod film;
pub(crate) mod map_dat;
pub(crate) mod pack_files;
pub(crate) mod schematic;
pub(crate) mod still;
pub(crate) mod transaction;

use std::path::Path;

/// A file name's ending in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
