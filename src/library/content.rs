//! A file's bytes, as the library keeps them.

use std::io::Write;

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;
use rusqlite::Row;

use crate::nbt;
use crate::pack::MAX_FILE_BYTES;

pub(super) struct Content {
    pub size: u32,
    pub crc32: u32,
    pub deflated: Vec<u8>,
}

/// Keeps its buffers from file to file; making them takes longer than packing a small one.
pub(super) struct Packer(DeflateEncoder<Vec<u8>>);

impl Packer {
    pub fn new() -> Self {
        Self(DeflateEncoder::new(Vec::new(), Compression::default()))
    }

    pub fn pack(&mut self, bytes: &[u8]) -> Content {
        let deflated = self
            .0
            .write_all(bytes)
            .and_then(|()| self.0.reset(Vec::new()))
            .expect("writing to memory");
        Content { size: bytes.len() as u32, crc32: crc32fast::hash(bytes), deflated }
    }
}

impl Content {
    /// From a row that has these columns.
    pub fn of_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self { size: row.get("size")?, crc32: row.get("crc32")?, deflated: row.get("content")? })
    }

    /// `None` if they are not the bytes that were imported.
    pub fn unpack(&self) -> Option<Vec<u8>> {
        let bytes =
            nbt::read_capped(DeflateDecoder::new(&self.deflated[..]), MAX_FILE_BYTES as usize)
                .ok()?;
        (bytes.len() == self.size as usize && crc32fast::hash(&bytes) == self.crc32)
            .then_some(bytes)
    }
}
