//! Syncing and renaming that also work on network shares, on memory sticks and beside a virus scanner.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

/// How long a rename waits for another program to let go of a file.
const PATIENCE: Duration = Duration::from_secs(2);

/// Whether the file system lacks what was asked of it, as opposed to having failed at it.
pub(crate) fn is_unsupported(cause: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = {
        use rustix::io::Errno;
        [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::NOTTY, Errno::INVAL]
            .map(Errno::raw_os_error)
    };
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(windows)]
    let codes = [1, 50];
    cause.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Whether Windows may have refused only because another program has the file open.
pub(crate) fn may_be_in_use(cause: &io::Error) -> bool {
    is_in_use(cause) || cfg!(windows) && cause.kind() == ErrorKind::PermissionDenied
}

pub(crate) fn is_in_use(cause: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// Gets a file as near to the disk as its file system allows.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // On macOS that asks for F_FULLFSYNC, which an SMB share refuses although it has `fsync`.
    #[cfg(target_os = "macos")]
    let synced = match synced {
        Err(cause) if is_unsupported(&cause) => rustix::fs::fsync(file).map_err(io::Error::from),
        synced => synced,
    };
    synced.or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })
}

/// Replaces any file at `to`.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

/// For where the system cannot refuse a taken name in the same step as it renames.
pub(super) fn rename_if_free(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| match to.symlink_metadata() {
        Ok(_) => Err(ErrorKind::AlreadyExists.into()),
        Err(_) => fs::rename(from, to),
    })
}

pub(crate) fn remove(file: &Path) -> io::Result<()> {
    patiently(|| fs::remove_file(file))
}

/// On Windows, scanners and indexers open each new file for a moment, and it cannot be moved meanwhile.
fn patiently(attempt: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let began = Instant::now();
    loop {
        match attempt() {
            Err(cause) if may_be_in_use(&cause) && began.elapsed() < PATIENCE => {
                thread::sleep(Duration::from_millis(10));
            }
            Err(cause) if may_be_in_use(&cause) => {
                let advice = format!("{cause}; is it open in another program?");
                return Err(io::Error::new(cause.kind(), advice));
            }
            result => return result,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_file_that_cannot_be_synced_is_no_failure() {
        let (_reader, writer) = io::pipe().unwrap();
        let pipe = File::from(std::os::fd::OwnedFd::from(writer));
        assert!(pipe.sync_all().is_err() && sync(&pipe).is_ok());
        assert!(!is_unsupported(&rustix::io::Errno::IO.into()));
        assert!(!is_unsupported(&rustix::io::Errno::NOSPC.into()));
    }

    #[test]
    fn a_taken_name_stays_taken() {
        let folder = tempfile::tempdir().unwrap();
        let [new, old, free] = ["new", "old", "free"].map(|name| folder.path().join(name));
        fs::write(&new, "new").unwrap();
        fs::write(&old, "old").unwrap();
        assert_eq!(rename_if_free(&new, &old).unwrap_err().kind(), ErrorKind::AlreadyExists);
        rename_if_free(&new, &free).unwrap();
        assert_eq!([old, free].map(|path| fs::read_to_string(path).unwrap()), ["old", "new"]);
    }

    #[cfg(windows)]
    #[test]
    fn a_rename_waits_for_a_file_that_is_open_but_not_for_ever() {
        use std::os::windows::fs::OpenOptionsExt;
        let folder = tempfile::tempdir().unwrap();
        let [new, old] = ["new", "old"].map(|name| folder.path().join(name));
        fs::write(&new, "new").unwrap();
        let held = File::options().write(true).create_new(true).share_mode(0).open(&old).unwrap();
        assert!(rename(&new, &old).unwrap_err().to_string().contains("another program"));
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(100));
            drop(held);
        });
        rename(&new, &old).unwrap();
        assert_eq!(fs::read(old).unwrap(), b"new");
    }
}
