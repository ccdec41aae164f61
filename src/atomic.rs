//! Files that appear whole or not at all: write beside the target, then rename.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{PathPersistError, TempPath};

use crate::error::{Error, Result};

/// How the name of an unfinished file starts.
pub(crate) const DRAFT_PREFIX: &str = ".blockcam-draft-";

/// Every unfinished file, so that an interrupt can sweep them up.
static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn drafts() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes every unfinished file, then calls `exit` while no new one can be started.
pub(crate) fn abandon_drafts(exit: impl FnOnce()) {
    let drafts = drafts();
    for path in drafts.iter() {
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    exit();
}

/// A file being written. Dropping it leaves the target as it was.
///
/// Make every draft of a command before committing the first, and a failure leaves no part behind.
pub(crate) struct Draft {
    target: PathBuf,
    file: BufWriter<File>,
    temporary: Registered,
}

struct Registered(Option<TempPath>, PathBuf);

impl Drop for Registered {
    fn drop(&mut self) {
        drop(self.0.take());
        drafts().remove(&self.1);
    }
}

impl Draft {
    pub fn new(target: &Path) -> Result<Self> {
        let start = || {
            if target.is_dir() {
                return Err(io::Error::other("it is a folder"));
            }
            // Renaming over a link would cut it; write to what it points at.
            let target = if target.is_symlink() { target.canonicalize()? } else { target.into() };
            let folder = folder_of(&target);
            fs::create_dir_all(folder)?;
            let mut drafts = drafts();
            let create =
                |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
            let (file, path) =
                tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, create)?.into_parts();
            if let Ok(replaced) = fs::metadata(&target) {
                take_after(&path, &replaced);
            }
            let name = path.to_path_buf();
            drafts.insert(name.clone());
            Ok(Self {
                target,
                file: BufWriter::with_capacity(64 << 10, file),
                temporary: Registered(Some(path), name),
            })
        };
        start().map_err(|cause| Error::writing(target, cause))
    }

    pub fn holding(target: &Path, bytes: &[u8]) -> Result<Self> {
        let mut draft = Self::new(target)?;
        draft
            .write_all(bytes)
            .and_then(|()| draft.flush())
            .map_err(|cause| Error::writing(target, cause))?;
        Ok(draft)
    }

    /// Sets aside room for a file of a known size, where the system can. It then writes faster.
    pub fn reserve(&self, bytes: u64) {
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fallocate(
            self.file.get_ref(),
            rustix::fs::FallocateFlags::KEEP_SIZE,
            0,
            bytes,
        );
        #[cfg(not(target_os = "linux"))]
        let _ = bytes;
    }

    /// Where the unfinished file lies, for a writer that opens it by name.
    pub fn temporary_path(&self) -> &Path {
        &self.temporary.1
    }

    /// Makes sure that all of it is on the disk, and closes it. What goes into a save needs this.
    pub fn seal(self) -> Result<Sealed> {
        self.close_after(File::sync_all)
    }

    /// Puts the file in place, replacing any other. It does not wait for the disk, which can take longer
    /// than making a picture again after a power cut.
    pub fn commit(self) -> Result<()> {
        self.close()?.commit()
    }

    /// Like [`Self::seal`], without waiting for the disk.
    pub fn close(self) -> Result<Sealed> {
        self.close_after(|_| Ok(()))
    }

    fn close_after(self, last_step: fn(&File) -> io::Result<()>) -> Result<Sealed> {
        let Self { target, file, temporary } = self;
        let closed = file
            .into_inner()
            .map_err(io::IntoInnerError::into_error)
            .and_then(|file| last_step(&file));
        closed.map_err(|cause| Error::writing(&target, cause))?;
        Ok(Sealed { target, temporary })
    }
}

/// A whole file that only waits for its name. It holds no handle, so thousands can wait at once.
pub(crate) struct Sealed {
    target: PathBuf,
    temporary: Registered,
}

impl Sealed {
    /// See [`take_after`].
    pub fn take_after(&self, model: &fs::Metadata) {
        take_after(&self.temporary.1, model);
    }

    /// Puts the file in place, replacing any other.
    pub fn commit(self) -> Result<()> {
        self.rename(|temporary, target| temporary.persist(target))
    }

    /// Puts the file in place, unless one is there already.
    pub fn commit_new(self) -> Result<()> {
        self.rename(|temporary, target| temporary.persist_noclobber(target))
    }

    fn rename(mut self, rename: fn(TempPath, &Path) -> Result<(), PathPersistError>) -> Result<()> {
        let renamed = self.temporary.0.take().map_or(Ok(()), |path| rename(path, &self.target));
        renamed.map_err(|cause| Error::writing(&self.target, cause.error))
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl io::Seek for Draft {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// A temporary folder that goes when it is dropped, or on an interrupt.
pub(crate) struct ScratchFolder {
    path: PathBuf,
}

impl ScratchFolder {
    pub fn new() -> Result<Self> {
        let mut drafts = drafts();
        let make = || tempfile::Builder::new().prefix("blockcam-").tempdir()?.keep().canonicalize();
        let path = make().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        drafts.insert(path.clone());
        Ok(Self { path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
        drafts().remove(&self.path);
    }
}

/// Gives a new file or folder the owner and mode of `model`, as far as we may. A server must still
/// be able to change what root's nightly job put into its world.
pub(crate) fn take_after(path: &Path, model: &fs::Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
        let _ = chown(path, Some(model.uid()), Some(model.gid()))
            .or_else(|_| chown(path, None, Some(model.gid())));
        let mask = if path.is_dir() { 0o7777 } else { 0o666 };
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(model.mode() & mask));
    }
    #[cfg(not(unix))]
    let _ = (path, model);
}

/// The folder that holds `path`, which is `.` for a bare file name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_draft_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        Draft::holding(&path, b"old").unwrap().commit().unwrap();
        drop(Draft::holding(&path, b"new").unwrap());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_new_file_never_replaces_another() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("deep/kept");
        Draft::holding(&path, b"old").unwrap().commit().unwrap();
        let error =
            Draft::holding(&path, b"new").unwrap().seal().unwrap().commit_new().unwrap_err();
        assert!(error.to_string().contains("kept"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }
}
