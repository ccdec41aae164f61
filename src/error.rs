//! The one error type that leaves the crate. Each area keeps its own enum and converts into it.

use std::fmt::Display;
use std::io;
use std::path::Path;

/// What a caller can do about an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read, understood or written.
    Failure,
    /// A setting is out of range or contradicts another.
    Usage,
    /// The game, or another blockcam, has the world open.
    WorldOpen,
}

/// A failure whose message names the file or setting at fault.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The result of everything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub(crate) fn failure(message: impl Display) -> Self {
        Self::new(ErrorKind::Failure, message)
    }

    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn reading(path: &Path, cause: impl Display) -> Self {
        Self::failure(format!("cannot read {}: {}", path.display(), plain(cause)))
    }

    pub(crate) fn writing(path: &Path, cause: io::Error) -> Self {
        Self::failure(format!("cannot write {}: {}", path.display(), plain(cause)))
    }

    /// Says where the failure arose, as in "shots.toml, line 3".
    pub(crate) fn within(self, place: impl Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message))
    }
}

/// Drops the "(os error 2)" that follows a system message.
fn plain(cause: impl Display) -> String {
    let mut text = cause.to_string();
    text.truncate(text.find(" (os error").unwrap_or(text.len()));
    text
}
