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
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::SystemTime;

use lru::LruCache;
use parking_lot::Mutex;

pub(in crate::world) use self::format::Format;
use self::mirror::{EAGER_BYTES, Mirror};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::ScratchFolder;

/// Enough for a batch that goes back and forth. Each takes room on disk.
const BACKUPS_KEPT: NonZero<usize> = NonZero::new(2).unwrap();

/// The backups that were opened last, by path, length and time of change.
pub(crate) struct Backups(Mutex<LruCache<(PathBuf, u64, SystemTime), Arc<Archive>>>);

impl Default for Backups {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(BACKUPS_KEPT)))
    }
}

impl Backups {
    pub(in crate::world) fn open(
        &self,
        path: &Path,
        format: Format,
        cx: &Context,
    ) -> Result<Arc<Archive>> {
        let stamp = path.metadata().and_then(|file| Ok((file.len(), file.modified()?)));
        let (length, changed) = stamp.map_err(|cause| Error::reading(path, cause))?;
        let key = (path.to_owned(), length, changed);
        if let Some(archive) = self.0.lock().get(&key) {
            return Ok(archive.clone());
        }
        let archive = Arc::new(Archive::open(path, format, cx)?);
        self.0.lock().put(key, archive.clone());
        Ok(archive)
    }
}

pub(crate) struct Archive {
    path: PathBuf,
    root: PathBuf,
    mirror: Mutex<Mirror>,
    /// The jobs that have it open.
    readers: Mutex<Vec<Weak<Context>>>,
    _scratch: ScratchFolder,
}

impl Archive {
    fn open(path: &Path, format: Format, cx: &Context) -> Result<Self> {
        let scratch = ScratchFolder::new()?;
        let check = || Ok(cx.check_cancelled()?);
        let mirror = format
            .open(path, cx)
            .and_then(|entries| Mirror::new(entries, scratch.path(), EAGER_BYTES, &check));
        cx.check_cancelled()?;
        let mirror = mirror.map_err(|cause| Error::reading(path, cause))?;
        Ok(Self {
            path: path.to_owned(),
            root: mirror.root.clone(),
            mirror: Mutex::new(mirror),
            readers: Mutex::default(),
            _scratch: scratch,
        })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn shown(&self, mirrored: &Path) -> PathBuf {
        match mirrored.strip_prefix(self.root()) {
            Ok(entry) => self.path.iter().chain(entry).collect(),
            Err(_) => mirrored.to_owned(),
        }
    }

    /// Counts a job among its readers, for as long as the result is kept.
    pub(in crate::world) fn add_reader(&self, cx: &Context) -> Arc<Context> {
        let reader = Arc::new(cx.clone());
        let mut readers = self.readers.lock();
        readers.retain(|reader| reader.strong_count() > 0);
        readers.push(Arc::downgrade(&reader));
        reader
    }

    /// Completes a mirrored file. Jobs share the chunks that they load, so this stops only when all of
    /// its readers are cancelled.
    pub(crate) fn unpack(&self, wanted: &Path) -> io::Result<()> {
        self.mirror.lock().complete(wanted, &|| {
            let readers = self.readers.lock();
            let mut readers = readers.iter().filter_map(Weak::upgrade).peekable();
            let is_unwanted = readers.peek().is_some() && readers.all(|cx| cx.is_cancelled());
            if is_unwanted { Err(Error::cancelled().into()) } else { Ok(()) }
        })
    }
}
