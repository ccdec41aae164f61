//! The entries of a tar.
//!
//! The `tar` crate is handed one entry at a time. That lets us return to an entry by its offset, and
//! bound the names and other headers, which the crate would hold in memory whatever their size.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::PathBuf;

use tar::EntryType;

use super::entry::{Check, Checked, Contents, Entries, Entry, Kind, Place, Visitor};
use super::entry::{cut_short, decode_name, in_entry};
use super::format::Compression;
use super::sparse::PaxSparse;

pub(super) const BLOCK_BYTES: u64 = 512;

/// Room for a name, extended attributes and a map of 40,000 holes. libarchive has the same limit.
pub(super) const MAX_HEADER_BYTES: u64 = 1 << 20;

type Block = [u8; BLOCK_BYTES as usize];

pub(super) struct Tarball {
    pub path: PathBuf,
    pub compression: Option<Compression>,
}

/// The oldest tars have no signature, but every header has a checksum.
pub(super) fn is_header(block: &[u8]) -> bool {
    let mut archive = tar::Archive::new(block);
    archive.entries().is_ok_and(|entries| matches!(entries.raw(true).next(), Some(Ok(_))))
}

impl Tarball {
    fn stream<'a>(&self, check: Check<'a>) -> io::Result<Stream<'a>> {
        let file = File::open(&self.path)?;
        let source = match self.compression {
            Some(compression) => Source::Inflated(compression.inflate(file)?),
            None => Source::Plain(BufReader::new(file)),
        };
        Ok(Stream { source, position: 0, check })
    }

    /// bsdtar fills its last record with zeros even after compressing, if it writes to a pipe.
    fn is_padded(&self) -> io::Result<bool> {
        let mut file = File::open(&self.path)?;
        let mut tail = [0; 8];
        file.seek(SeekFrom::End(-8))?;
        file.read_exact(&mut tail).map(|()| self.compression.is_some() && tail == [0; 8])
    }
}

impl Entries for Tarball {
    fn is_solid(&self) -> bool {
        self.compression.is_some()
    }

    /// It reads on past the zeros that end a tar: another may follow, and a compressor's checksum does.
    fn visit_all(&mut self, check: Check, visit: Visitor) -> io::Result<()> {
        let mut stream = self.stream(check)?;
        let mut is_after_end = false;
        loop {
            match stream.block() {
                Ok(None) => return Ok(()),
                Ok(Some(block)) => {
                    is_after_end = block.iter().all(|&byte| byte == 0);
                    if !is_after_end {
                        stream.visit_entry(&block, visit)?;
                    }
                }
                Err(_) if is_after_end && self.is_padded()? => return check(),
                Err(cause) => return Err(cause),
            }
        }
    }

    fn visit_at(&mut self, places: &[Place], check: Check, visit: Visitor) -> io::Result<()> {
        let mut stream = self.stream(check)?;
        places.iter().try_for_each(|&place| {
            stream.skip_to(place)?;
            let header = stream.block()?.ok_or_else(cut_short)?;
            stream.visit_entry(&header, visit)
        })
    }
}

enum Source {
    Plain(BufReader<File>),
    Inflated(Box<dyn Read>),
}

struct Stream<'a> {
    source: Source,
    check: Check<'a>,
    position: u64,
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.check)()?;
        let read = match &mut self.source {
            Source::Plain(file) => file.read(buffer),
            Source::Inflated(inflated) => inflated.read(buffer),
        };
        let count = read.map_err(|cause| {
            if cause.kind() == ErrorKind::UnexpectedEof { cut_short() } else { cause }
        })?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Stream<'_> {
    /// `None` at the end.
    fn block(&mut self) -> io::Result<Option<Block>> {
        let start = self.position;
        let mut block = [0; _];
        match self.read_exact(&mut block) {
            Ok(()) => Ok(Some(block)),
            Err(cause) if cause.kind() != ErrorKind::UnexpectedEof => Err(cause),
            Err(_) if self.position == start || block == [0; _] => Ok(None),
            Err(_) => Err(cut_short()),
        }
    }

    fn skip_to(&mut self, position: u64) -> io::Result<()> {
        let mut distance = position.checked_sub(self.position).ok_or_else(cut_short)?;
        if let Source::Plain(file) = &mut self.source {
            // A seek past the end succeeds, so the last byte is read.
            let leap = distance.saturating_sub(1);
            file.seek_relative(leap.try_into().map_err(|_| cut_short())?)?;
            self.position += leap;
            distance -= leap;
        }
        let skipped = io::copy(&mut self.take(distance), &mut io::sink())?;
        if skipped == distance { Ok(()) } else { Err(cut_short()) }
    }

    /// Visits the entry whose first block was just read, and moves past it.
    fn visit_entry(&mut self, first_block: &Block, visit: Visitor) -> io::Result<()> {
        let place = self.position - BLOCK_BYTES;
        let check = self.check;
        let allowance = Cell::new(MAX_HEADER_BYTES);
        let bytes = first_block.chain(&mut *self);
        let mut archive = tar::Archive::new(Rationed { bytes, allowance: &allowance });
        let mut entry = archive.entries()?.next().ok_or_else(cut_short)?.map_err(|cause| {
            io::Error::other(format!("the entry at byte {place} cannot be read: {cause}"))
        })?;
        let start = place + (MAX_HEADER_BYTES - allowance.replace(u64::MAX));
        let stored_bytes = match entry.header().entry_type() {
            EntryType::GNUSparse => entry.header().entry_size()?,
            _ => entry.size(),
        };
        describe(&mut entry, place, check, visit)?;
        let end = start.checked_add(stored_bytes);
        let end = end.and_then(|end| end.checked_next_multiple_of(BLOCK_BYTES));
        self.skip_to(end.ok_or_else(cut_short)?)
    }
}

fn describe(
    entry: &mut tar::Entry<impl Read>,
    place: Place,
    check: Check,
    visit: Visitor,
) -> io::Result<()> {
    let entry_type = entry.header().entry_type();
    // These hold settings for the whole archive, and GNU tar's label for it.
    if entry_type.is_pax_global_extensions() || entry_type.as_byte() == b'V' {
        return Ok(());
    }
    let sparse = PaxSparse::of(entry)?;
    let own_name = sparse.as_ref().and_then(|sparse| sparse.name.clone());
    let name = own_name.unwrap_or_else(|| decode_name(&entry.path_bytes()));
    let target = || decode_name(&entry.link_name_bytes().unwrap_or_default());
    let mut expanded;
    let kind = match entry_type {
        EntryType::Link => Kind::HardLink(target()),
        EntryType::Symlink => Kind::Symlink(target()),
        // Before POSIX a folder was told by its slash. GNU tar's incremental backups use type D.
        _ if entry_type.is_dir() || name.ends_with('/') || entry_type.as_byte() == b'D' => {
            Kind::Folder
        }
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => match sparse {
            Some(sparse) => {
                let size = sparse.size;
                let bytes = sparse.expand(entry).map_err(|cause| in_entry(&name, cause))?;
                // Its holes are made up, and so pass no other check.
                expanded = Checked { bytes, check };
                Kind::File(Contents { size, bytes: &mut expanded })
            }
            None => Kind::File(Contents { size: entry.size(), bytes: entry }),
        },
        other => Kind::Unreadable(format!(
            "it is a tar entry of type `{}`, not a whole file",
            other.as_byte().escape_ascii()
        )),
    };
    visit(Entry { place, name, kind })
}

/// Fails once its allowance is spent, which can be changed while another owns the reader.
struct Rationed<'a, R> {
    bytes: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.allowance.set(self.allowance.get().checked_sub(count as u64).ok_or_else(|| {
            let limit = MAX_HEADER_BYTES >> 20;
            io::Error::other(format!("its name and headers are over the limit of {limit} MiB"))
        })?);
        Ok(count)
    }
}
