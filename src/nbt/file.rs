//! Whole NBT documents, gzipped or not.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::guard::{self, Cursor, Malformed};
use super::part::Part;
use super::weight::{self, BASE_WEIGHT};
use crate::io::ReadError;

/// The most that a large file, such as a scoreboard, may hold once inflated.
const MAX_LARGE_FILE_BYTES: usize = 256 << 20;

/// The same for a level, a player or a map. The largest modded ones hold a few MiB.
pub(crate) const MAX_FILE_BYTES: usize = 64 << 20;

/// From RFC 1952.
pub(crate) const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];

#[derive(Debug, thiserror::Error)]
pub(crate) enum NbtError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("{}", ReadError::TooLarge(*.0))]
    TooLarge(usize),
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error("its fields are not the expected ones ({0})")]
    Shape(#[from] fastnbt::error::Error),
}

impl From<ReadError> for NbtError {
    fn from(cause: ReadError) -> Self {
        match cause {
            ReadError::Io(cause) => Self::Io(cause),
            ReadError::TooLarge(limit) => Self::TooLarge(limit),
        }
    }
}

/// [`crate::io::read_capped`], for a reader whose other failures are NBT's.
pub(crate) fn read_capped(reader: impl Read, limit: usize) -> Result<Vec<u8>, NbtError> {
    Ok(crate::io::read_capped(reader, limit)?)
}

/// Parses an uncompressed document.
pub(crate) fn parse<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, NbtError> {
    parse_within(bytes, BASE_WEIGHT)
}

pub(super) fn parse_within<'a, T: Deserialize<'a>>(
    bytes: &'a [u8],
    max_weight: usize,
) -> Result<T, NbtError> {
    guard::check(bytes, max_weight)?;
    Ok(fastnbt::from_bytes(bytes)?)
}

/// A file's contents, inflated if they were gzipped.
pub(crate) struct Document {
    bytes: Vec<u8>,
    max_weight: usize,
}

impl Document {
    pub fn read_large(file: impl Read) -> Result<Self, NbtError> {
        Self::read(file, MAX_LARGE_FILE_BYTES)
    }

    pub fn read(file: impl Read, max_bytes: usize) -> Result<Self, NbtError> {
        let stored = read_capped(file, max_bytes)?;
        let max_weight = weight::allowed_for(stored.len());
        let is_gzip = stored.starts_with(&GZIP_SIGNATURE);
        let bytes = if is_gzip { gunzip(&stored, max_bytes)? } else { stored };
        Ok(Self { bytes, max_weight })
    }

    /// For a reader that parses only some of it.
    pub fn root(&self) -> Result<Part<'_>, Malformed> {
        let payload = &self.bytes[Cursor::at_root(&self.bytes)?.offset()..];
        Ok(Part { tag: fastnbt::Tag::Compound, payload, max_weight: self.max_weight })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, NbtError> {
        parse_within(&self.bytes, self.max_weight)
    }
}

/// A small file is inflated at one go, into the size that its end claims. That is twice as quick.
fn gunzip(stored: &[u8], max_bytes: usize) -> Result<Vec<u8>, NbtError> {
    const SMALL_BYTES: usize = 1 << 20;
    let claimed = stored.last_chunk().map_or(0, |&size| u32::from_le_bytes(size) as usize);
    if claimed <= SMALL_BYTES.min(max_bytes) {
        let mut bytes = vec![0; claimed];
        if libdeflater::Decompressor::new().gzip_decompress(stored, &mut bytes) == Ok(claimed) {
            return Ok(bytes);
        }
    }
    read_capped(GzDecoder::new(stored), max_bytes)
}

/// Parses a level, a player or a map, gzipped or not.
pub(crate) fn parse_stream<T: DeserializeOwned>(file: impl Read) -> Result<T, NbtError> {
    Document::read(file, MAX_FILE_BYTES)?.parse()
}

/// Serialises and gzips a document. Pass structs and `BTreeMap`s: a `fastnbt::Value` orders its keys
/// differently on each run.
pub(crate) fn to_gzip(document: &impl Serialize) -> Vec<u8> {
    gzip(&fastnbt::to_bytes(document).expect("our documents are compounds"))
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn gzip_is_optional() {
        let document = BTreeMap::from([("map".to_owned(), 7)]);
        for bytes in [to_gzip(&document), fastnbt::to_bytes(&document).unwrap()] {
            assert_eq!(parse_stream::<BTreeMap<String, i32>>(&*bytes).unwrap(), document);
        }
    }
}
