//! What zips and tars have in common.

use std::io::{self, ErrorKind, Read};

/// Linux's `PATH_MAX`, which binds a link's target too.
pub(super) const MAX_NAME_BYTES: usize = 4096;

/// Where an entry lies: its index in a zip, or its offset in a tar.
pub(super) type Place = u64;

pub(super) struct Entry<'a> {
    pub place: Place,
    pub name: String,
    pub kind: Kind<'a>,
}

pub(super) enum Kind<'a> {
    File(Contents<'a>),
    Folder,
    /// Another name for an earlier entry.
    HardLink(String),
    Symlink(String),
    /// It comes with the reason.
    Unreadable(String),
}

pub(super) struct Contents<'a> {
    pub size: u64,
    pub bytes: &'a mut dyn Read,
}

pub(super) type Visitor<'a> = &'a mut dyn FnMut(Entry) -> io::Result<()>;

/// Fails once the work is no longer wanted. It is asked before each read.
pub(super) type Check<'a> = &'a dyn Fn() -> io::Result<()>;

/// The entries of one archive.
pub(super) trait Entries: Send {
    /// Whether reaching an entry means inflating all those before it.
    fn is_solid(&self) -> bool;

    fn visit_all(&mut self, check: Check, visit: Visitor) -> io::Result<()>;

    /// `places` must rise.
    fn visit_at(&mut self, places: &[Place], check: Check, visit: Visitor) -> io::Result<()>;
}

pub(super) struct Checked<'a, R> {
    pub bytes: R,
    pub check: Check<'a>,
}

impl<R: Read> Read for Checked<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.check)()?;
        self.bytes.read(buffer)
    }
}

/// A name in an unknown code page is read as Latin-1, which keeps different names apart.
pub(super) fn decode_name(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec())
        .unwrap_or_else(|_| encoding_rs::mem::decode_latin1(bytes).into_owned())
}

pub(super) fn cut_short() -> io::Error {
    io::Error::other("the archive is cut short")
}

/// Says which entry a failure arose in.
pub(super) fn in_entry(name: &str, cause: io::Error) -> io::Error {
    // To a region's reader, this kind would mean a region that is cut short.
    let cause = if cause.kind() == ErrorKind::UnexpectedEof { cut_short() } else { cause };
    io::Error::other(format!("{name}: {cause}"))
}
