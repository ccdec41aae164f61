//! Whole NBT documents, gzipped or not.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::guard::{self, Malformed};
use crate::error::{Error, Result};

/// The most that one `.dat` file or schematic may hold once inflated.
const MAX_FILE_BYTES: usize = 256 << 20;

/// The most tags in one of a save's files, and in any other document, such as a structure.
const MAX_FILE_TAGS: usize = 8_000_000;
const MAX_TAGS: usize = 32_000_000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum NbtError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it holds more than the limit of {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error("its fields are not the expected ones ({0})")]
    Shape(#[from] fastnbt::error::Error),
}

/// Reads to the end, or fails once there are more than `limit` bytes.
pub(crate) fn read_capped(reader: impl Read, limit: usize) -> Result<Vec<u8>, NbtError> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(NbtError::TooLarge(limit)) } else { Ok(bytes) }
}

/// Parses an uncompressed document.
pub(crate) fn parse<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, NbtError> {
    parse_within(bytes, MAX_TAGS)
}

fn parse_within<'a, T: Deserialize<'a>>(bytes: &'a [u8], max_tags: usize) -> Result<T, NbtError> {
    guard::check(bytes, max_tags)?;
    Ok(fastnbt::from_bytes(bytes)?)
}

/// Parses a file's contents, gzipped or not.
pub(crate) fn parse_packed<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, NbtError> {
    if bytes.starts_with(&[0x1f, 0x8b]) {
        parse_within(&read_capped(GzDecoder::new(bytes), MAX_FILE_BYTES)?, MAX_FILE_TAGS)
    } else {
        parse_within(bytes, MAX_FILE_TAGS)
    }
}

pub(crate) fn parse_stream<T: DeserializeOwned>(file: impl Read) -> Result<T, NbtError> {
    parse_packed(&read_capped(file, MAX_FILE_BYTES)?)
}

pub(crate) fn read_file<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || parse_stream(File::open(path)?);
    read().map_err(|cause| Error::reading(path, cause))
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
            assert_eq!(parse_packed::<BTreeMap<String, i32>>(&bytes).unwrap(), document);
        }
    }

    #[test]
    fn an_endless_stream_stops_at_the_limit() {
        assert!(matches!(read_capped(io::repeat(0), 1000), Err(NbtError::TooLarge(1000))));
    }
}
