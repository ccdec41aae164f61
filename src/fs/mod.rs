//! Files and folders, apart from what is in them.

pub(crate) mod atomic;
pub(crate) mod launcher;
pub(crate) mod pattern;
pub(crate) mod quirks;
pub(crate) mod text_file;
pub(crate) mod windows_names;

use std::fs::File;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::nbt::Document;

/// A file name's ending in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses to write over the very file that is being read.
pub(crate) fn check_distinct(input: &Path, output: &Path) -> Result<()> {
    match (input.canonicalize(), output.canonicalize()) {
        (Ok(read), Ok(written)) if read == written => Err(Error::usage(format!(
            "{} is one of the inputs; write to another name",
            output.display()
        ))),
        _ => Ok(()),
    }
}

/// Parses an NBT file, gzipped or not.
pub(crate) fn read_nbt<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || Document::read_large(File::open(path)?)?.parse();
    read().map_err(|cause| Error::reading(path, cause))
}
