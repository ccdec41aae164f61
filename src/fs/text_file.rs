//! Files that people type, in whatever encoding their editor saved them.

use std::fs::File;
use std::path::Path;

use crate::error::{Error, Result};
use crate::io::{decode_text, read_capped};

const MAX_BYTES: usize = 16 << 20;

/// The text with `\n` line ends, plain spaces and no byte order mark.
pub(crate) fn read(path: &Path) -> Result<String> {
    decode(path, &read_bytes(path)?)
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let read = || read_capped(File::open(path)?, MAX_BYTES);
    read().map_err(|cause| Error::reading(path, cause))
}

/// `path` only names the file in a failure.
pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    decode_text(bytes).ok_or_else(|| Error::reading(path, "it is not text; save it as UTF-8"))
}
