//! The baked form of a set of packs: resolved geometry and decoded texels behind a table of keys.
//!
//! ```text
//! header   "BLKCBAKE", format: u32, records: u32, length of the file: u64,
//!          CRC-32 of the records, the table and the count of records: u32
//! records  one after another, as `records` lays them out
//! table    for each record in order of key: key: u64, offset: u64, length: u32
//! ```
//!
//! Numbers are little-endian. A key is a hash of a thing's kind and id. Format 2 adds files that are kept
//! as they are, deflated, under a hash of their path: what items, fonts, paintings and dimensions need. It
//! also has the files of animated textures, and triangles.

mod records;
mod write;

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use borsh::{BorshDeserialize, BorshSerialize};
use crc32fast::Hasher;
use image::RgbaImage;
use rayon::prelude::*;
pub use write::Baking;
pub(crate) use write::bake;

use self::records::{StoredFile, StoredModel, StoredTexture};
use super::biome::Facts;
use super::blockstate::Definition;
use super::files::Kind;
use super::model::Model;
use super::quad::Quad;
use crate::block::namespaced;
use crate::cache::{Log, Memo};
use crate::context::Context;
use crate::error::{Error, Result};

const MAGIC: [u8; 8] = *b"BLKCBAKE";
const FORMAT: u32 = 2;
const HEADER_BYTES: usize = 28;
const ROW_BYTES: usize = 20;

/// How much of the file one thread checks at a time.
const PIECE_BYTES: usize = 1 << 20;

/// Starts an id that stands for a key. No real id can hold it.
const KEY_MARK: char = '\0';

#[derive(BorshSerialize, BorshDeserialize)]
struct Header {
    magic: [u8; 8],
    format: u32,
    records: u32,
    length: u64,
    checksum: u32,
}

/// The value that fills `bytes` exactly, if it is sound.
fn unpack<T: BorshDeserialize>(bytes: &[u8]) -> Option<T> {
    borsh::from_slice(bytes).ok()
}

/// FNV-1a. It is part of the format, so it can never change.
fn hash(parts: [&[u8]; 2]) -> u64 {
    parts.into_iter().fold(0xcbf2_9ce4_8422_2325, extended)
}

/// The hash of the same bytes with more after them.
fn extended(hash: u64, more: &[u8]) -> u64 {
    more.iter().fold(hash, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

pub(super) fn key_of(kind: Kind, id: &str) -> u64 {
    key_in(id).unwrap_or_else(|| hash([kind.name().as_bytes(), namespaced(id).as_bytes()]))
}

/// The key, if the id is one that a baked record gave in place of a name. A suffix such as `_s` leads
/// where it would after the name, so that a texture's LabPBR maps can be found.
pub(super) fn key_in(id: &str) -> Option<u64> {
    let id = id.strip_prefix(KEY_MARK)?;
    let (digits, suffix) = id.split_at(id.find('_').unwrap_or(id.len()));
    Some(extended(u64::from_str_radix(digits, 16).ok()?, suffix.as_bytes()))
}

fn key_of_file(path: &str) -> u64 {
    hash([b"file", path.as_bytes()])
}

fn key_of_animation(id: &str) -> u64 {
    hash([b"frames", &key_of(Kind::Texture, id).to_le_bytes()])
}

fn id_of(key: u64) -> String {
    format!("{KEY_MARK}{key:x}")
}

pub(super) struct Baked {
    path: PathBuf,
    format: u32,
    file: File,
    /// The quads that many models share, by key.
    shapes: Memo<u64, Option<Vec<Quad>>>,
    table: Vec<u8>,
    /// Where the records end.
    table_offset: u64,
}

#[derive(Debug, thiserror::Error)]
enum BakedError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error(
        "a newer blockcam baked it, in format {0}; upgrade this one, or bake again with \
         `blockcam assets bake`"
    )]
    Newer(u32),
    #[error("it is cut short or was altered; bake again with `blockcam assets bake`")]
    Damaged,
}

impl Baked {
    /// Whether a file that starts so is a baked one, though perhaps cut short.
    pub fn starts(head: &[u8]) -> bool {
        !head.is_empty() && head.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic)
    }

    pub fn open(path: &Path, cx: &Context) -> Result<Self> {
        let open = || {
            let file = File::open(path)?;
            let (format, table_offset, table) = read_table(&file, cx)?;
            Ok(Self {
                path: path.to_owned(),
                format,
                file,
                shapes: Memo::default(),
                table,
                table_offset,
            })
        };
        let opened = open().map_err(|cause: BakedError| Error::reading(path, cause));
        cx.check_cancelled().and(opened)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is from before entities were drawn.
    pub fn is_outdated(&self) -> bool {
        self.format == 1
    }

    pub fn file(&self, path: &str, log: &Log) -> Option<Vec<u8>> {
        self.record(key_of_file(path), log).map(|StoredFile(bytes)| bytes)
    }

    pub fn definition(&self, block: &str, log: &Log) -> Option<Definition> {
        self.record(key_of(Kind::BlockState, block), log)
    }

    pub fn model(&self, id: &str, log: &Log) -> Option<Model> {
        let model: StoredModel = self.record(key_of(Kind::Model, id), log)?;
        model.resolve(|key| self.shapes.get(&key, log, |log| self.record(key, log)))
    }

    pub fn texture(&self, id: &str, log: &Log) -> Option<RgbaImage> {
        self.record(key_of(Kind::Texture, id), log).map(|StoredTexture(image)| image)
    }

    /// The PNG and the sidecar of a texture that moves.
    pub fn animation(&self, id: &str, log: &Log) -> Option<[Vec<u8>; 2]> {
        self.record(key_of_animation(id), log).map(|files: [StoredFile; 2]| files.map(|it| it.0))
    }

    pub fn biome(&self, id: &str, log: &Log) -> Option<Facts> {
        self.record(key_of(Kind::Biome, id), log)
    }

    fn record<T: BorshDeserialize>(&self, key: u64, log: &Log) -> Option<T> {
        let rows = self.table.as_chunks::<ROW_BYTES>().0;
        let row = rows.binary_search_by_key(&Some(key), |row| unpack(&row[..8])).ok()?;
        let read = || {
            let (offset, length): (u64, u32) = unpack(&rows[row][8..])?;
            if offset.checked_add(length.into())? > self.table_offset {
                return None;
            }
            let mut bytes = vec![0; length as usize];
            read_at(&self.file, offset, &mut bytes).ok()?;
            unpack(&bytes)
        };
        read().or_else(|| {
            log.warn(Error::reading(&self.path, BakedError::Damaged));
            None
        })
    }
}

/// Checks the whole file, which takes far less time than parsing any of it, and returns its format, and
/// the table with its offset.
fn read_table(file: &File, cx: &Context) -> Result<(u32, u64, Vec<u8>), BakedError> {
    let mut header = [0; HEADER_BYTES];
    read_at(file, 0, &mut header).map_err(|_| BakedError::Damaged)?;
    let Header { magic, format, records, length, checksum } =
        unpack(&header).ok_or(BakedError::Damaged)?;
    if format > FORMAT {
        return Err(BakedError::Newer(format));
    }
    let table_bytes = u64::from(records) * ROW_BYTES as u64;
    let is_sound = magic == MAGIC && format > 0 && length == file.metadata()?.len();
    let body_bytes = length
        .checked_sub(table_bytes + HEADER_BYTES as u64)
        .filter(|_| is_sound)
        .ok_or(BakedError::Damaged)?;

    let table_offset = HEADER_BYTES as u64 + body_bytes;
    let starts: Vec<u64> = (HEADER_BYTES as u64..table_offset).step_by(PIECE_BYTES).collect();
    let pieces = starts.par_iter().map(|&start| {
        cx.check_cancelled().map_err(io::Error::other)?;
        checksum_of(file, start..table_offset.min(start + PIECE_BYTES as u64))
    });
    let mut hasher = Hasher::new();
    pieces.collect::<io::Result<Vec<_>>>()?.iter().for_each(|piece| hasher.combine(piece));
    let mut table = vec![0; table_bytes as usize];
    read_at(file, table_offset, &mut table)?;
    hasher.update(&table);
    hasher.update(&records.to_le_bytes());
    if hasher.finalize() == checksum {
        Ok((format, table_offset, table))
    } else {
        Err(BakedError::Damaged)
    }
}

fn checksum_of(file: &File, range: Range<u64>) -> io::Result<Hasher> {
    let mut hasher = Hasher::new();
    let mut buffer = [0; 64 << 10];
    for start in range.clone().step_by(buffer.len()) {
        let length = buffer.len().min((range.end - start) as usize);
        read_at(file, start, &mut buffer[..length])?;
        hasher.update(&buffer[..length]);
    }
    Ok(hasher)
}

/// Reads without a shared position, so that threads need not take turns.
fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    #[cfg(unix)]
    let count = std::os::unix::fs::FileExt::read_at(file, bytes, offset)?;
    #[cfg(windows)]
    let count = std::os::windows::fs::FileExt::seek_read(file, bytes, offset)?;
    match count {
        _ if count == bytes.len() => Ok(()),
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ => read_at(file, offset + count as u64, &mut bytes[count..]),
    }
}
