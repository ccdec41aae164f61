//! Tells an archive's format by its content.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use super::entry::Entries;
use super::tarball::{self, Tarball};
use super::zipped::Zipped;
use crate::context::Context;

/// `xz -9` needs 65 MiB.
const MAX_XZ_KIB: u32 = 1 << 20;

/// The window of `zstd --long=31`, the largest that there is.
const MAX_ZSTD_WINDOW_LOG: u32 = 31;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::world) enum Format {
    Zip,
    Tar(Option<Compression>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::world) enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Format {
    pub fn of(path: &Path) -> io::Result<Option<Self>> {
        let start = first_block(File::open(path)?)?;
        // A tar starts with a file's name, which could pass for any of the other signatures.
        if tarball::is_header(&start) {
            return Ok(Some(Self::Tar(None)));
        }
        let compression = match start.as_slice() {
            [b'P', b'K', ..] => return Ok(Some(Self::Zip)),
            [0x1f, 0x8b, ..] => Compression::Gzip,
            [b'B', b'Z', b'h', ..] => Compression::Bzip2,
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Compression::Xz,
            // The second is a skippable frame, which pzstd starts with.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Compression::Zstd,
            _ => return Ok(None),
        };
        let start = first_block(compression.inflate(File::open(path)?)?)?;
        Ok(tarball::is_header(&start).then_some(Self::Tar(Some(compression))))
    }

    pub(super) fn open(self, path: &Path, cx: &Context) -> io::Result<Box<dyn Entries>> {
        Ok(match self {
            Self::Zip => Box::new(Zipped::open(path, cx)?),
            Self::Tar(compression) => Box::new(Tarball { path: path.to_owned(), compression }),
        })
    }
}

impl Compression {
    /// Parallel compressors write many streams one after another, so each decoder reads on.
    pub(crate) fn inflate(self, file: File) -> io::Result<Box<dyn Read>> {
        let file = BufReader::with_capacity(1 << 16, file);
        Ok(match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
            Self::Xz => Box::new(lzma_rust2::XzReader::new_mem_limit(file, true, MAX_XZ_KIB)),
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(file)?;
                decoder.window_log_max(MAX_ZSTD_WINDOW_LOG)?;
                Box::new(decoder)
            }
        })
    }
}

fn first_block(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(tarball::BLOCK_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}
