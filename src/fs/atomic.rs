//! Files that appear whole or not at all: write beside the target, then rename.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use parking_lot::{Mutex, RwLock};
use tempfile::TempPath;

use super::{quirks, windows_names};
use crate::error::{Error, Result};

/// How the name of an unfinished file starts.
pub(crate) const DRAFT_PREFIX: &str = ".blockcam-draft-";

/// What an interrupt must sweep up.
struct Unfinished {
    drafts: BTreeSet<PathBuf>,
    /// The folders that were made for drafts, and hold nothing finished yet.
    folders: BTreeSet<PathBuf>,
}

static UNFINISHED: Mutex<Unfinished> =
    Mutex::new(Unfinished { drafts: BTreeSet::new(), folders: BTreeSet::new() });

/// Shared by whatever is renaming files that belong together.
static RENAMING: RwLock<()> = RwLock::new(());

impl Unfinished {
    fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        let is_absent = |above: &&Path| !above.as_os_str().is_empty() && !above.exists();
        self.folders.extend(folder.ancestors().take_while(is_absent).map(Path::to_owned));
        fs::create_dir_all(folder).inspect_err(|_| self.remove_empty_folders(folder))
    }

    /// Of `folder` and those above it.
    fn remove_empty_folders(&mut self, folder: &Path) {
        for folder in folder.ancestors() {
            if self.folders.contains(folder) && fs::remove_dir(folder).is_ok() {
                self.folders.remove(folder);
            }
        }
    }
}

/// Deletes every unfinished file, then calls `exit` while no new one can be started.
pub fn abandon_drafts(exit: impl FnOnce()) {
    let _no_renaming = RENAMING.write();
    let unfinished = UNFINISHED.lock();
    for path in &unfinished.drafts {
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
    for folder in unfinished.folders.iter().rev() {
        let _ = fs::remove_dir(folder);
    }
    exit();
}

/// Makes [`abandon_drafts`] wait until `work` is done.
pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _renaming = RENAMING.read();
    work()
}

/// A file being written. Dropping it leaves the target as it was.
pub(crate) struct Draft {
    target: PathBuf,
    file: BufWriter<File>,
    temporary: Registered,
}

/// A temporary file that an interrupt knows of.
struct Registered {
    /// `None` once it has been renamed.
    file: Option<TempPath>,
    path: PathBuf,
}

impl Registered {
    /// Has `make` create a file under a free name in `folder`.
    fn new<T>(folder: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, Self)> {
        let mut unfinished = UNFINISHED.lock();
        unfinished.make_folder(folder)?;
        let made = tempfile::Builder::new().prefix(DRAFT_PREFIX).make_in(folder, make);
        let (made, file) =
            made.inspect_err(|_| unfinished.remove_empty_folders(folder))?.into_parts();
        let path = folder.join(file.file_name().unwrap_or_default());
        unfinished.drafts.insert(path.clone());
        Ok((made, Self { file: Some(file), path }))
    }
}

impl Drop for Registered {
    fn drop(&mut self) {
        let mut unfinished = UNFINISHED.lock();
        unfinished.drafts.remove(&self.path);
        if let Some(file) = self.file.take() {
            let _ = file.close();
            unfinished.remove_empty_folders(folder_of(&self.path));
        } else {
            for folder in self.path.ancestors() {
                unfinished.folders.remove(folder);
            }
        }
    }
}

impl Draft {
    pub fn new(target: &Path) -> Result<Self> {
        let start = || {
            if cfg!(windows) {
                windows_names::check(target)?;
            }
            if target.is_dir() {
                return Err(io::Error::other("it is a folder"));
            }
            // Renaming over a link would cut it; write to what it points at.
            let target = if target.is_symlink() { target.canonicalize()? } else { target.into() };
            let create =
                |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
            let (file, temporary) = Registered::new(folder_of(&target), create)?;
            if let Ok(replaced) = fs::metadata(&target) {
                take_after(&temporary.path, &replaced);
            }
            Ok(Self { target, file: BufWriter::with_capacity(64 << 10, file), temporary })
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
        &self.temporary.path
    }

    /// Makes sure that all of it is on the disk, and closes it. What goes into a save needs this.
    pub fn seal(self) -> Result<Sealed> {
        self.close_after(quirks::sync)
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
        take_after(&self.temporary.path, model);
    }

    /// Puts the file in place, replacing any other.
    pub fn commit(self) -> Result<()> {
        self.rename(|temporary, target| rename_with(quirks::rename, temporary, target))
    }

    /// Puts the file in place, unless one is there already.
    pub fn commit_new(self) -> Result<()> {
        self.rename(|temporary, target| {
            let Err(refusal) = temporary.persist_noclobber(target) else { return Ok(()) };
            // On Windows it neither takes long paths nor waits for a file that is in use.
            if cfg!(windows) || quirks::is_unsupported(&refusal.error) {
                return rename_with(quirks::rename_if_free, refusal.path, target);
            }
            Err(refusal.error)
        })
    }

    fn rename(mut self, rename: fn(TempPath, &Path) -> io::Result<()>) -> Result<()> {
        let renamed = self.temporary.file.take().map_or(Ok(()), |path| rename(path, &self.target));
        renamed.map_err(|cause| Error::writing(&self.target, cause))
    }
}

/// The temporary file is deleted only if `rename` fails.
fn rename_with(
    rename: fn(&Path, &Path) -> io::Result<()>,
    mut temporary: TempPath,
    target: &Path,
) -> io::Result<()> {
    rename(&temporary, target).map(|()| temporary.disable_cleanup(true))
}

/// Puts the files of one job in place with `commit`. If one fails, those before it are taken back.
pub(crate) fn commit_all(files: Vec<Sealed>, commit: fn(Sealed) -> Result<()>) -> Result<()> {
    uninterrupted(|| {
        let mut done = Vec::new();
        for file in files {
            let former = Former::of(&file.target);
            if let Err(error) = commit(file) {
                done.into_iter().rev().for_each(Former::restore);
                return Err(error);
            }
            done.push(former);
        }
        Ok(())
    })
}

/// What lay at a path before a new file took it.
enum Former {
    Nothing(PathBuf),
    File(Sealed),
    /// On a file system without hard links.
    NotKept,
}

impl Former {
    fn of(target: &Path) -> Self {
        if !target.exists() {
            return Self::Nothing(target.to_owned());
        }
        match Registered::new(folder_of(target), |link| fs::hard_link(target, link)) {
            Ok(((), temporary)) => Self::File(Sealed { target: target.to_owned(), temporary }),
            Err(_) => Self::NotKept,
        }
    }

    fn restore(self) {
        // The failure that led here is the one to tell of.
        match self {
            Self::Nothing(path) => _ = fs::remove_file(path),
            Self::File(file) => _ = file.commit(),
            Self::NotKept => {}
        }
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
        let mut unfinished = UNFINISHED.lock();
        let make = || tempfile::Builder::new().prefix("blockcam-").tempdir()?.keep().canonicalize();
        let path = make().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
        unfinished.drafts.insert(path.clone());
        Ok(Self { path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.path);
        UNFINISHED.lock().drafts.remove(&self.path);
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

/// A file's bytes, or `None` if there is no such file. Any other failure is an error.
pub(crate) fn read_if_any(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|cause| Error::reading(path, cause)),
    }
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
    fn dropped_drafts_take_their_folders_along() {
        let folder = tempfile::tempdir().unwrap();
        let drafts =
            ["a/b/one", "a/b/two", "a/three"].map(|name| Draft::new(&folder.path().join(name)));
        drop(drafts);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn files_that_belong_together_are_all_committed_or_none() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["replaced", "added", "blocked"].map(|name| folder.path().join(name));
        fs::write(&paths[0], b"old").unwrap();
        let files = paths.iter().map(|path| Draft::holding(path, b"new")?.close());
        let files = files.collect::<Result<_>>().unwrap();
        fs::create_dir(&paths[2]).unwrap();
        assert!(commit_all(files, Sealed::commit).unwrap_err().to_string().contains("blocked"));
        assert_eq!(fs::read(&paths[0]).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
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
