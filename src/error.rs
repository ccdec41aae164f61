//! The one error type that leaves the crate.

use std::fmt::{self, Display};
use std::io;
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::message::{Message, message};
use crate::setting::Setting;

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
    /// The job's context was cancelled.
    Cancelled,
}

type Source = dyn std::error::Error + Send + Sync;

/// A failure. Its text is complete by itself, and names the file or setting at fault.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: Message,
    setting: Option<Setting>,
    path: Option<PathBuf>,
    source: Option<Arc<Source>>,
}

/// The result of everything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Its text, for a front end that has its own names for the settings.
    pub fn message(&self) -> &Message {
        &self.message
    }

    /// The setting to change, if one is at fault.
    pub fn setting(&self) -> Option<Setting> {
        self.setting.or_else(|| self.message.settings().next())
    }

    /// The file that could not be read or written, if that is what happened.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<Message>) -> Self {
        Self { kind, message: message.into(), setting: None, path: None, source: None }
    }

    pub(crate) fn failure(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Failure, message)
    }

    pub(crate) fn usage(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled")
    }

    pub(crate) fn reading(path: &Path, cause: impl Into<Box<Source>>) -> Self {
        Self::of_file("read", path, cause.into())
    }

    pub(crate) fn writing(path: &Path, cause: io::Error) -> Self {
        Self::of_file("write", path, cause.into())
    }

    /// Says where the failure arose, as in "shots.toml, line 3".
    pub(crate) fn within(self, place: impl Display) -> Self {
        Self { message: message![format!("{place}: "), self.message], ..self }
    }

    /// Names the setting at fault, where the message does not start with it.
    pub(crate) fn about(self, setting: Setting) -> Self {
        Self { setting: Some(setting), ..self }
    }

    /// The same error, where it means something else to the caller.
    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    fn of_file(verb: &str, path: &Path, cause: Box<Source>) -> Self {
        // One of our own errors may have come through a reader or a writer.
        let wrapped = cause.downcast_ref::<io::Error>().and_then(io::Error::get_ref);
        let reason = match wrapped.unwrap_or(&*cause).downcast_ref::<Self>() {
            Some(own) if own.kind == ErrorKind::Cancelled => return own.clone(),
            Some(own) => own.message.clone(),
            None => without_code(&cause.to_string()).into(),
        };
        let message = message![format!("cannot {verb} {}: ", path.display()), reason];
        Self { path: Some(path.to_owned()), source: Some(cause.into()), ..Self::failure(message) }
    }
}

/// The standard library ends a system's message with "(os error 2)", which tells a player nothing.
fn without_code(text: &str) -> &str {
    text.split_once(" (os error").map_or(text, |(words, _)| words)
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

// The source is never changed, so a panic cannot leave it half done.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl From<Error> for Message {
    fn from(error: Error) -> Self {
        error.message
    }
}

impl From<&Error> for Message {
    fn from(error: &Error) -> Self {
        error.message.clone()
    }
}

pub(crate) fn check_range(
    what: impl Into<Message>,
    value: f64,
    range: RangeInclusive<f64>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::usage(message![what, format!(" must be from {least} to {most}, not {value}")]))
}
