//! Backups: zips, and tars that may be compressed.
//!
//! An archive is mirrored in a scratch folder. Small files are unpacked at once. A region starts as
//! its header alone and is completed when a chunk of it is wanted, so a huge backup takes little disk.

mod entry;
mod format;
mod listing;
mod mirror;
mod needed;
mod sparse;
mod tarball;
#[cfg(test)]
mod tests;
mod zipped;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub(super) use self::format::Format;
use self::mirror::{EAGER_BYTES, Mirror};
use crate::atomic::ScratchFolder;
use crate::error::{Error, Result};

pub(crate) struct Archive {
    path: PathBuf,
    root: PathBuf,
    mirror: Mutex<Mirror>,
    _scratch: ScratchFolder,
}

impl Archive {
    pub(super) fn open(path: &Path, format: Format) -> Result<Self> {
        let scratch = ScratchFolder::new()?;
        let mirror =
            format.open(path).and_then(|entries| Mirror::new(entries, scratch.path(), EAGER_BYTES));
        let mirror = mirror.map_err(|cause| Error::reading(path, cause))?;
        Ok(Self {
            path: path.to_owned(),
            root: mirror.root.clone(),
            mirror: Mutex::new(mirror),
            _scratch: scratch,
        })
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn shown(&self, mirrored: &Path) -> PathBuf {
        match mirrored.strip_prefix(self.root()) {
            Ok(entry) => self.path.iter().chain(entry).collect(),
            Err(_) => mirrored.to_owned(),
        }
    }

    /// Completes a mirrored file.
    pub(super) fn unpack(&self, wanted: &Path) -> io::Result<()> {
        self.mirror.lock().unwrap_or_else(PoisonError::into_inner).complete(wanted)
    }
}
