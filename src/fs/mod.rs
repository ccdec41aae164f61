//! Files and folders, apart from what is in them.

pub(crate) mod atomic;
pub(crate) mod launcher;
pub(crate) mod pattern;
pub(crate) mod text_file;

use std::path::Path;

use crate::error::{Error, Result};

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
