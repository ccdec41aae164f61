//! Copies of blockcam that want the same world take turns. A turn ends with its process, however that ends.

use std::fs::File;
use std::path::Path;
use std::thread;
use std::time::Duration;

use crate::context::Context;
use crate::error::Result;

/// A blocking wait could not be cancelled.
const RETRY_AFTER: Duration = Duration::from_millis(5);

/// The turn lasts until the file is dropped. `None` where the file system can keep no queue.
#[cfg(unix)]
pub(super) fn wait_for_turn(world: &Path, cx: &Context) -> Result<Option<File>> {
    use std::fs::TryLockError;
    let Ok(folder) = File::open(world) else { return Ok(None) };
    loop {
        match folder.try_lock() {
            Ok(()) => return Ok(Some(folder)),
            Err(TryLockError::WouldBlock) => thread::sleep(RETRY_AFTER),
            Err(TryLockError::Error(_)) => return Ok(None),
        }
        cx.check_cancelled()?;
    }
}

/// Windows cannot lock a folder, so the turn is a file that only one can open, and that the system
/// deletes when it is closed.
#[cfg(windows)]
pub(super) fn wait_for_turn(world: &Path, cx: &Context) -> Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    use crate::fs::quirks::{is_in_use, may_be_in_use};

    const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
    /// Access is denied for a moment while the last turn's file goes, and for good in a read-only folder.
    const MAX_DENIALS: u32 = 100;

    let mut turn = File::options();
    turn.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    let mut denials = 0;
    loop {
        match turn.open(world.join(".blockcam-turn")) {
            Ok(file) => return Ok(Some(file)),
            Err(cause) if is_in_use(&cause) => denials = 0,
            Err(cause) if may_be_in_use(&cause) && denials < MAX_DENIALS => denials += 1,
            Err(_) => return Ok(None),
        }
        thread::sleep(RETRY_AFTER);
        cx.check_cancelled()?;
    }
}
