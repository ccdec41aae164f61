//! Keeps the game, and other copies of blockcam, out of a world while we write to it.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::atomic;
use crate::error::{Error, ErrorKind, Result};

/// Held until dropped. Nothing else in this process may open `session.lock` meanwhile: closing any
/// handle to it releases the lock.
pub(crate) struct WorldLock {
    // Fields drop in order, so the next blockcam in the queue finds the session free.
    _session: File,
    _queue: Option<File>,
}

impl WorldLock {
    pub fn take(world: &Path) -> Result<Self> {
        let queue = wait_for_other_copies(world);
        let path = world.join("session.lock");
        let is_new = !path.exists();
        // Never truncated or written: before 1.16 the game stops saving if the contents change.
        let session = File::options().write(true).create(true).truncate(false).open(&path);
        let session = session.map_err(|cause| Error::writing(&path, cause))?;
        if let (true, Ok(model)) = (is_new, fs::metadata(world.join("level.dat"))) {
            atomic::take_after(&path, &model);
        }
        match try_lock(&session) {
            Ok(true) => Ok(Self { _session: session, _queue: queue }),
            Ok(false) => Err(open_in_the_game(world)),
            Err(cause) => Err(Error::writing(&path, cause)),
        }
    }

    /// Fails if the game has the world open. It changes no file.
    pub fn check_free(world: &Path) -> Result<()> {
        let _queue = wait_for_other_copies(world);
        let session = File::options().write(true).open(world.join("session.lock"));
        let is_held = matches!(session.and_then(|session| try_lock(&session)), Ok(false));
        if is_held { Err(open_in_the_game(world)) } else { Ok(()) }
    }
}

/// Copies of blockcam queue on the world's folder, where the system can lock one.
fn wait_for_other_copies(world: &Path) -> Option<File> {
    File::open(world).ok().filter(|folder| folder.lock().is_ok())
}

fn open_in_the_game(world: &Path) -> Error {
    let advice = "leave the world or stop the server, then run this again";
    let message = format!(
        "{} is open in the game, which would overwrite our files; {advice}",
        world.display()
    );
    Error::new(ErrorKind::WorldOpen, message)
}

/// Java locks with `fcntl`, which `flock`, and so the standard library, does not see.
#[cfg(unix)]
fn try_lock(file: &File) -> io::Result<bool> {
    use rustix::fs::{FlockOperation, fcntl_lock};
    use rustix::io::Errno;
    match fcntl_lock(file, FlockOperation::NonBlockingLockExclusive) {
        Ok(()) => Ok(true),
        Err(Errno::AGAIN | Errno::ACCESS) => Ok(false),
        Err(cause) => Err(cause.into()),
    }
}

#[cfg(not(unix))]
fn try_lock(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(fs::TryLockError::WouldBlock) => Ok(false),
        Err(fs::TryLockError::Error(cause)) => Err(cause),
    }
}
