//! Sparse files in PAX tars, which the `tar` crate takes for plain ones.
//!
//! Only the extents between the holes are stored. Versions 0.0 and 0.1 list them in the PAX header,
//! and 1.0 in lines of text before the data. The GNU tar manual has them under "Sparse Formats".

use std::collections::VecDeque;
use std::io::{self, Read};
use std::ops::Range;

use super::entry::decode_name;
use super::tarball::{BLOCK_BYTES, MAX_HEADER_BYTES};

#[derive(Default)]
pub(super) struct PaxSparse {
    /// From 0.1, the entry's own name is a made-up one.
    pub name: Option<String>,
    /// With the holes.
    pub size: u64,
    major_version: u64,
    /// The offset and length of each extent, in turn.
    map: Vec<u64>,
}

impl PaxSparse {
    /// `None` for any other entry.
    pub fn of(entry: &mut tar::Entry<impl Read>) -> io::Result<Option<Self>> {
        let mut found: Option<Self> = None;
        // The crate stumbles over binary attributes, which are of no use to us.
        for record in entry.pax_extensions()?.into_iter().flatten().flatten() {
            let Some(key) = record.key_bytes().strip_prefix(b"GNU.sparse.") else { continue };
            let sparse = found.get_or_insert_default();
            let value = record.value_bytes();
            match key {
                b"name" => sparse.name = Some(decode_name(value)),
                b"size" | b"realsize" => sparse.size = number(value)?,
                b"major" => sparse.major_version = number(value)?,
                b"offset" | b"numbytes" | b"map" => {
                    for text in value.split(|&byte| byte == b',') {
                        sparse.map.push(number(text)?);
                    }
                }
                _ => {}
            }
        }
        Ok(found)
    }

    pub fn expand<R: Read>(self, mut stored: R) -> io::Result<Expanded<R>> {
        let map = match self.major_version {
            0 => self.map,
            1 => leading_map(&mut stored)?,
            _ => return Err(io::Error::other("it is a sparse file of an unknown version")),
        };
        let (pairs, []) = map.as_chunks() else { return Err(damaged()) };
        let mut extents = VecDeque::new();
        let mut end = 0;
        for &[offset, length] in pairs {
            if offset < end || offset > self.size || length > self.size - offset {
                return Err(damaged());
            }
            end = offset + length;
            extents.push_back(offset..end);
        }
        Ok(Expanded { stored, extents, position: 0, size: self.size })
    }
}

/// Reads a count and as many pairs, a number to a line, in whole blocks.
fn leading_map(stored: &mut impl Read) -> io::Result<Vec<u64>> {
    let mut numbers = Vec::new();
    let mut line = Vec::new();
    for _ in 0..MAX_HEADER_BYTES / BLOCK_BYTES {
        let mut block = [0; BLOCK_BYTES as usize];
        stored.read_exact(&mut block)?;
        for byte in block {
            if byte != b'\n' {
                line.push(byte);
                continue;
            }
            numbers.push(number(&std::mem::take(&mut line))?);
            if numbers[0].checked_mul(2) == Some(numbers.len() as u64 - 1) {
                return Ok(numbers.split_off(1));
            }
        }
    }
    Err(damaged())
}

fn number(text: &[u8]) -> io::Result<u64> {
    str::from_utf8(text).ok().and_then(|text| text.parse().ok()).ok_or_else(damaged)
}

fn damaged() -> io::Error {
    io::Error::other("a sparse file's map of holes is damaged or too long")
}

/// The whole file, with zeros for its holes.
pub(super) struct Expanded<R> {
    stored: R,
    extents: VecDeque<Range<u64>>,
    position: u64,
    size: u64,
}

impl<R: Read> Read for Expanded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.extents.pop_front_if(|extent| extent.end <= self.position).is_some() {}
        let next = self.extents.front().cloned().unwrap_or(self.size..self.size);
        let count = if self.position < next.start {
            io::repeat(0).take(next.start - self.position).read(buffer)?
        } else {
            (&mut self.stored).take(next.end - self.position).read(buffer)?
        };
        self.position += count as u64;
        Ok(count)
    }
}
