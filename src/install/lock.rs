//! Keeps the game, and other copies of blockcam, out of a world while we write to it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::queue::wait_for_turn;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::fs::{atomic, quirks};
use crate::message::message;
use crate::setting::Setting;

/// Held until dropped. Nothing else in this process may open `session.lock` meanwhile: closing any
/// handle to it releases the lock.
pub(crate) struct WorldLock {
    world: PathBuf,
    /// Whether the game may have the world meanwhile.
    is_shared: bool,
    // Fields drop in order, so the next blockcam in the queue finds the session free.
    session: Option<File>,
    _queue: Option<File>,
}

impl WorldLock {
    /// Leaves no file. A world without `session.lock` is not open, but only [`Self::keep_game_out`]
    /// keeps it so.
    pub fn take(world: &Path, cx: &Context) -> Result<Self> {
        let mut lock = Self { is_shared: false, ..Self::beside_the_game(world, cx)? };
        if world.join("session.lock").exists() {
            lock.keep_game_out(cx)?;
        }
        Ok(lock)
    }

    /// Keeps out only other copies of blockcam.
    pub fn beside_the_game(world: &Path, cx: &Context) -> Result<Self> {
        let queue = wait_for_turn(world, cx)?;
        Ok(Self { world: world.to_owned(), is_shared: true, session: None, _queue: queue })
    }

    pub fn keep_game_out(&mut self, cx: &Context) -> Result<()> {
        if self.is_shared || self.session.is_some() {
            return Ok(());
        }
        let path = self.world.join("session.lock");
        let is_new = !path.exists();
        // Never truncated or written: before 1.16 the game stops saving if the contents change.
        let session = File::options().write(true).create(true).truncate(false).open(&path);
        let session = session.map_err(|cause| Error::writing(&path, cause))?;
        if let (true, Ok(model)) = (is_new, fs::metadata(self.world.join("level.dat"))) {
            atomic::take_after(&path, &model);
        }
        match try_lock(&session) {
            Ok(true) => {}
            Ok(false) => return Err(open_in_the_game(&self.world)),
            Err(cause) if quirks::is_unsupported(&cause) => cx.warn(format_args!(
                "the drive that holds {} has no locks, so blockcam cannot tell whether the world is \
                 open; if it is, the game will ignore or overwrite these changes",
                self.world.display()
            )),
            Err(cause) => return Err(Error::writing(&path, cause)),
        }
        self.session = Some(session);
        Ok(())
    }

    /// Fails if the game has the world open. It changes no file.
    pub fn check_free(world: &Path, cx: &Context) -> Result<()> {
        if Self::is_open(world, cx)? { Err(open_in_the_game(world)) } else { Ok(()) }
    }

    pub fn is_open(world: &Path, cx: &Context) -> Result<bool> {
        let _queue = wait_for_turn(world, cx)?;
        let session = File::options().write(true).open(world.join("session.lock"));
        Ok(matches!(session.and_then(|session| try_lock(&session)), Ok(false)))
    }
}

fn open_in_the_game(world: &Path) -> Error {
    let cause = format!(
        "{} is open in the game, which would overwrite our files; leave the world or stop the \
         server, then run this again",
        world.display()
    );
    let other_way = message![". Pictures can also go into an open world, with ", Setting::Live];
    Error::new(ErrorKind::WorldOpen, message![cause, other_way])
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
