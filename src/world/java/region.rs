//! A folder of Anvil region files, holding terrain or entities.
//!
//! Only the wanted chunk is read and nothing is cached, so the cost does not depend on the size of
//! the save, and a header that a running game has since rewritten is never trusted.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::compression::{self, MAX_CHUNK_BYTES};
use super::files::{self, Files};
use crate::context::Context;
use crate::error::Error;
use crate::geom::{ChunkPos, RegionPos};
use crate::nbt::{self, Malformed, NbtError};

pub(crate) const SECTOR_BYTES: u64 = 4096;

/// Set in the compression id when the payload lies in a `.mcc` file of its own.
const EXTERNAL: u8 = 128;

/// Why a chunk that is listed cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Damage {
    #[error("the region's header points outside the file")]
    Location,
    #[error("its compression, type {0}, is not one of the game's")]
    Compression(u8),
    #[error("its compressed data is cut short or corrupt")]
    Stream,
    #[error("its file {0} is missing")]
    NoExternalFile(String),
    #[error("a section's data does not fit its palette")]
    Palette,
    #[error(transparent)]
    Nbt(#[from] NbtError),
    /// The fault is the system's, and the chunk may well be sound.
    #[error(transparent)]
    Unreadable(io::Error),
}

impl From<io::Error> for Damage {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::UnexpectedEof => Self::Location,
            _ => Self::Unreadable(cause),
        }
    }
}

impl From<Malformed> for Damage {
    fn from(cause: Malformed) -> Self {
        Self::Nbt(cause.into())
    }
}

#[derive(Clone)]
pub(crate) struct RegionFolder {
    files: Arc<Files>,
    path: PathBuf,
}

impl RegionFolder {
    pub(crate) fn new(files: Arc<Files>, path: PathBuf) -> Self {
        Self { files, path }
    }

    /// Hands a chunk's inflated NBT to `parse`. `None` if the chunk was never saved.
    pub fn read<T>(
        &self,
        pos: ChunkPos,
        parse: impl Fn(&[u8]) -> Result<T, Damage>,
    ) -> Result<Option<T>, Damage> {
        let attempt = || match self.payload(pos)? {
            Some((scheme, payload)) => compression::inflate(scheme, &payload, &parse).map(Some),
            None => Ok(None),
        };
        attempt().or_else(|damage| match damage {
            // A running game may have moved the chunk between our reading the header and the data.
            Damage::Location | Damage::Compression(_) | Damage::Stream => attempt(),
            _ => Err(damage),
        })
    }

    /// Damage costs the chunk and a warning. A file that cannot be read at all would blank the whole
    /// picture, so it is a failure, which [`Context::check`] returns.
    pub fn report(&self, pos: ChunkPos, damage: &Damage, cx: &Context) {
        match damage {
            Damage::Unreadable(cause) => {
                cx.fail(Error::reading(&self.shown(pos), cause.to_string()))
            }
            _ => cx.warn(self.describe(pos, damage)),
        }
    }

    /// A warning that names the chunk and its file.
    pub fn describe(&self, pos: ChunkPos, damage: &Damage) -> String {
        format!(
            "{}: chunk {},{} is damaged and left out: {damage}",
            self.shown(pos).display(),
            pos.x,
            pos.z
        )
    }

    fn shown(&self, pos: ChunkPos) -> PathBuf {
        self.files.shown(&self.file_of(pos.region()))
    }

    /// Fails if the folder or one of its regions may not be read.
    pub fn check_access(&self) -> Result<(), Error> {
        let unreadable = |path: &Path, cause| Error::reading(&self.files.shown(path), cause);
        self.path.read_dir().map_err(|cause| unreadable(&self.path, cause))?;
        let paths = self.regions().into_iter().map(|region| self.file_of(region));
        paths.into_iter().try_for_each(|path| {
            // A folder in a region's place opens, and fails only when it is read.
            File::open(&path)
                .and_then(|mut file| file.read(&mut [0]))
                .map(drop)
                .map_err(|cause| unreadable(&path, cause))
        })
    }

    /// The regions that have a file, in order.
    pub fn regions(&self) -> Vec<RegionPos> {
        let mut regions: Vec<_> =
            files::list(&self.path).iter().filter_map(|path| region_named(path)).collect();
        regions.sort();
        regions
    }

    /// The chunks that a region's header lists, finished or not.
    pub fn chunks_in(&self, region: RegionPos) -> Vec<ChunkPos> {
        let mut header = Vec::new();
        // An archive's header is at hand before the rest of the file is unpacked.
        let _ = File::open(self.file_of(region))
            .and_then(|file| file.take(SECTOR_BYTES).read_to_end(&mut header));
        let listed = (0..).zip(header.chunks_exact(4)).filter(|(_, location)| *location != [0; 4]);
        listed
            .map(|(slot, _)| ChunkPos {
                x: region.x * 32 + slot % 32,
                z: region.z * 32 + slot / 32,
            })
            .collect()
    }

    fn file_of(&self, region: RegionPos) -> PathBuf {
        self.path.join(format!("r.{}.{}.mca", region.x, region.z))
    }

    fn payload(&self, pos: ChunkPos) -> Result<Option<(u8, Vec<u8>)>, Damage> {
        let record = match self.files.open(&self.file_of(pos.region())) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            file => read_record(&mut file?, pos)?,
        };
        match record {
            Some((scheme, _)) if scheme & EXTERNAL != 0 => {
                let name = format!("c.{}.{}.mcc", pos.x, pos.z);
                let read =
                    || nbt::read_capped(self.files.open(&self.path.join(&name))?, MAX_CHUNK_BYTES);
                match read() {
                    Ok(payload) => Ok(Some((scheme & !EXTERNAL, payload))),
                    Err(NbtError::Io(cause)) if cause.kind() == io::ErrorKind::NotFound => {
                        Err(Damage::NoExternalFile(name))
                    }
                    Err(NbtError::Io(cause)) => Err(Damage::Unreadable(cause)),
                    Err(other) => Err(other.into()),
                }
            }
            record => Ok(record),
        }
    }
}

/// The compression id and payload of one chunk.
pub(crate) fn read_record(
    file: &mut (impl Read + Seek),
    pos: ChunkPos,
) -> Result<Option<(u8, Vec<u8>)>, Damage> {
    let slot = (pos.x & 31) + 32 * (pos.z & 31);
    let mut location = [0; 4];
    file.seek(SeekFrom::Start(4 * slot as u64))?;
    if let Err(cause) = file.read_exact(&mut location) {
        // The game leaves empty files behind.
        return if file.seek(SeekFrom::End(0))? == 0 { Ok(None) } else { Err(cause.into()) };
    }
    let sector = match u32::from_be_bytes(location) {
        0 => return Ok(None),
        location if location >> 8 < 2 => return Err(Damage::Location),
        location => u64::from(location >> 8),
    };

    let mut header = [0; 5];
    file.seek(SeekFrom::Start(sector * SECTOR_BYTES))?;
    file.read_exact(&mut header)?;
    let [length @ .., scheme] = header;
    // The length counts the id's byte, but some tools forget that, so take one more than it says.
    // Every scheme finds its own end.
    let length = u32::from_be_bytes(length) as usize;
    if length > MAX_CHUNK_BYTES {
        return Err(NbtError::TooLarge(MAX_CHUNK_BYTES).into());
    }
    let mut payload = Vec::with_capacity(length.min(1 << 20));
    file.take(length as u64).read_to_end(&mut payload)?;
    Ok(Some((scheme, payload)))
}

/// The region that a file named `r.X.Z.mca` holds.
pub(crate) fn region_named(path: &Path) -> Option<RegionPos> {
    let numbers = path.file_name()?.to_str()?.strip_prefix("r.")?.strip_suffix(".mca")?;
    let (x, z) = numbers.split_once('.')?;
    // Beyond this, block positions no longer fit 32 bits.
    let parse = |text: &str| text.parse().ok().filter(|n: &i32| n.unsigned_abs() < 1 << 21);
    Some(RegionPos { x: parse(x)?, z: parse(z)? })
}
