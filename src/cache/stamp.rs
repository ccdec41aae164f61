//! Tells whether a file has changed, without reading it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::path::Path;
use std::time::{Duration, Instant};

/// A file system's clock moves in steps, and a second write within one leaves the same time behind.
const CLOCK_STEP: Duration = Duration::from_millis(20);

/// A digest that changes with a file. It must be taken before the file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stamp(u64);

impl Stamp {
    pub const ABSENT: Self = Self(0);

    /// A folder's changes when an entry comes or goes. That of a file written this instant matches no other.
    pub fn of_file(path: &Path) -> Self {
        let file = match path.metadata() {
            Ok(file) => file,
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Self::ABSENT,
            Err(cause) => return Self::of(cause.kind()),
        };
        if file.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age < CLOCK_STEP)) {
            return Self::of(Instant::now());
        }
        // These also tell of new permissions, and of a copy that kept its original's time.
        #[cfg(unix)]
        let inode = {
            use std::os::unix::fs::MetadataExt;
            (file.ino(), file.ctime(), file.ctime_nsec())
        };
        #[cfg(not(unix))]
        let inode = file.created().ok();
        Self::of((file.len(), file.modified().ok(), inode))
    }

    /// One stamp for several things.
    pub fn of(parts: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        parts.hash(&mut hasher);
        Self(hasher.finish())
    }
}
