//! A folder of region files, holding terrain or entities.
//!
//! Only the wanted chunk is read and nothing is cached, so the cost does not depend on the size of
//! the save, and a header that a running game has since rewritten is never trusted. Only [`Linear`]
//! files must be read whole, and are kept.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::{self, Read, Seek, SeekFrom};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use lru::LruCache;
use parking_lot::Mutex;

use super::compression::{self, MAX_CHUNK_BYTES};
use super::files::Files;
use super::linear::Linear;
use crate::cache::{Log, Stamp};
use crate::error::Error;
use crate::geom::{ChunkPos, RegionPos};
use crate::nbt::{self, Malformed, NbtError};

pub(crate) const SECTOR_BYTES: u64 = 4096;

/// Set in the compression id when the payload lies in a `.mcc` file of its own.
const EXTERNAL: u8 = 128;

const UNCOMPRESSED: u8 = 3;

/// Enough for a view of the usual distance, and its neighbours in a film.
const LINEAR_KEPT: NonZero<usize> = NonZero::new(16).unwrap();

/// The endings of the region files that are not read, and what to say of each.
pub(super) const FOREIGN_FORMATS: [(&str, &str); 5] = [
    ("mcr", "McRegion, from before 1.2; open the world once in a game from 1.2 to 1.12"),
    ("b_linear", "Buffered Linear; have the server convert them to Anvil (.mca)"),
    ("3dr", "that of Cubic Chunks; convert the world with that mod's converter"),
    ("mcapm", "PocketMine's, for Bedrock Edition; convert the world to Java Edition"),
    ("sf", "SectorFile; have the server convert them to Anvil (.mca)"),
];

/// Why a chunk that is listed cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Damage {
    #[error("the region's header points outside the file")]
    Location,
    #[error("its header is all zeros, so its chunks cannot be found and are left out")]
    ZeroedHeader,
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
    opened: Instant,
    met: Arc<Mutex<BTreeMap<RegionPos, Met>>>,
    linear: Arc<Mutex<LinearRegions>>,
}

type LinearRegions = LruCache<(RegionPos, Stamp), Arc<KeptLinear>>;

/// Or why the file is damaged.
type KeptLinear = OnceLock<Result<Arc<Linear>, String>>;

/// What reading a region has shown, and its file's stamp does not.
#[derive(Default)]
struct Met {
    external_files: BTreeSet<PathBuf>,
    failures: u64,
}

impl RegionFolder {
    pub(crate) fn new(files: Arc<Files>, path: PathBuf) -> Self {
        let linear = Arc::new(Mutex::new(LruCache::new(LINEAR_KEPT)));
        Self { files, path, opened: Instant::now(), met: Arc::default(), linear }
    }

    /// Where it really lies. Each opening of a backup has a place of its own.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn opened(&self) -> Instant {
        self.opened
    }

    /// Changes whenever a chunk that this folder has read from the region might now read otherwise. A
    /// failure changes it too, so that nothing which was made without the chunk outlives its frame.
    pub fn stamp(&self, region: RegionPos) -> Stamp {
        let of_file = |path: &PathBuf| match &*self.files {
            Files::OnDisk => Stamp::of_file(path),
            // A backup's files grow as they are unpacked, and stay the same files.
            Files::Archived(_) if path.exists() => Stamp::of(()),
            Files::Archived(_) => Stamp::ABSENT,
        };
        let own = of_file(&self.file_of(region));
        match self.met.lock().get(&region) {
            Some(met) if own != Stamp::ABSENT => {
                let external: Vec<_> = met.external_files.iter().map(of_file).collect();
                Stamp::of((own, external, met.failures))
            }
            _ => own,
        }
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
    /// picture, so it is a failure.
    pub fn log(&self, pos: ChunkPos, damage: Damage, log: &Log) {
        let file = self.shown(pos.region());
        match damage {
            Damage::Unreadable(cause) => {
                self.met.lock().entry(pos.region()).or_default().failures += 1;
                log.fail(Error::reading(&file, cause));
            }
            Damage::ZeroedHeader => log.warn(format_args!("{}: {damage}", file.display())),
            damage => log.warn(format_args!(
                "{}: chunk {},{} is damaged and left out: {damage}",
                file.display(),
                pos.x,
                pos.z
            )),
        }
    }

    /// The regions that have a file, in order. A folder that is not there has none.
    pub fn regions(&self) -> Result<Vec<RegionPos>, Error> {
        let list = || self.path.read_dir()?.map(|entry| Ok(entry?.path())).collect();
        let paths: Vec<PathBuf> = or_empty_if_absent(list())
            .map_err(|cause| Error::reading(&self.files.shown(&self.path), cause))?;
        let mut regions: Vec<_> = paths.iter().filter_map(|path| region_named(path)).collect();
        regions.sort();
        regions.dedup();
        Ok(regions)
    }

    /// Refuses a folder that would pass for empty, since all its regions are in a format that is not read.
    pub fn check_format(&self) -> Result<(), Error> {
        let mut foreign = None;
        for folder in [self.path.clone(), self.path.with_file_name("region3d")] {
            for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
            {
                if region_named(&path).is_some() {
                    return Ok(());
                }
                let ending = path.extension().unwrap_or_default();
                foreign = foreign.or(FOREIGN_FORMATS.iter().find(|(own, _)| ending == *own));
            }
        }
        foreign.map_or(Ok(()), |(ending, advice)| {
            let cause = format!("its regions are .{ending} files, which blockcam does not read. Their format is {advice}");
            Err(Error::reading(&self.files.shown(&self.path), cause))
        })
    }

    /// Warns if the region lists no chunk because its header is lost.
    pub fn check_header(&self, region: RegionPos, log: &Log) {
        let path = self.file_of(region);
        if !is_linear(&path)
            && self.files.open(&path).is_ok_and(|mut file| self.is_zeroed(&mut file))
        {
            self.log(ChunkPos { x: region.x * 32, z: region.z * 32 }, Damage::ZeroedHeader, log);
        }
    }

    /// The game itself empties a header of entities, as they die or wander off, and leaves the rest.
    fn is_zeroed(&self, file: &mut File) -> bool {
        let mut header = [0; SECTOR_BYTES as usize];
        !self.path.ends_with("entities")
            && file.rewind().and_then(|()| file.read_exact(&mut header)).is_ok()
            && header == [0; SECTOR_BYTES as usize]
            && file.metadata().is_ok_and(|file| file.len() > 2 * SECTOR_BYTES)
    }

    /// The chunks that a region's header lists, finished or not.
    pub fn chunks_in(&self, region: RegionPos) -> Result<Vec<ChunkPos>, Error> {
        let mut header = Vec::new();
        let path = self.file_of(region);
        let position =
            |slot| ChunkPos { x: region.x * 32 + slot % 32, z: region.z * 32 + slot / 32 };
        if is_linear(&path) {
            let linear = self
                .linear(region, &path)
                .map_err(|cause| Error::reading(&self.shown(region), cause))?;
            return Ok(linear.slots().map(|slot| position(slot as i32)).collect());
        }
        let mut read = || {
            // An archive's header is at hand before the rest of the file is unpacked. An entry that cannot
            // be read is mirrored as an empty file, and opening it in earnest tells why.
            if File::open(&path)?.take(SECTOR_BYTES).read_to_end(&mut header)? == 0 {
                self.files.open(&path)?;
            }
            Ok(())
        };
        or_empty_if_absent(read()).map_err(|cause| Error::reading(&self.shown(region), cause))?;
        let listed = (0..).zip(header.chunks_exact(4)).filter(|(_, location)| *location != [0; 4]);
        Ok(listed.map(|(slot, _)| position(slot)).collect())
    }

    fn shown(&self, region: RegionPos) -> PathBuf {
        self.files.shown(&self.file_of(region))
    }

    /// Of a world that was converted and has both, the one that was written last.
    fn file_of(&self, region: RegionPos) -> PathBuf {
        let [anvil, linear] =
            ["mca", "linear"].map(|it| self.path.join(format!("r.{}.{}.{it}", region.x, region.z)));
        let written = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        match (written(&linear), &*self.files) {
            (Some(time), Files::OnDisk) if Some(time) < written(&anvil) => anvil,
            (Some(_), _) => linear,
            (None, _) => anvil,
        }
    }

    fn linear(&self, region: RegionPos, path: &Path) -> io::Result<Arc<Linear>> {
        let file = self.files.open(path)?;
        let kept =
            self.linear.lock().get_or_insert((region, Stamp::of_file(path)), Arc::default).clone();
        let read = || {
            Linear::read(file).map(Arc::new).map_err(|cause| match cause.kind() {
                io::ErrorKind::UnexpectedEof => "the Linear region is cut short".to_owned(),
                _ => cause.to_string(),
            })
        };
        kept.get_or_init(read).clone().map_err(io::Error::other)
    }

    fn payload(&self, pos: ChunkPos) -> Result<Option<(u8, Vec<u8>)>, Damage> {
        let path = self.file_of(pos.region());
        if is_linear(&path) {
            let nbt = self.linear(pos.region(), &path)?.chunk(slot_of(pos))?;
            return Ok(nbt.map(|nbt| (UNCOMPRESSED, nbt)));
        }
        let mut file = match self.files.open(&path) {
            Err(cause) if cause.kind() == NotFound => return Ok(None),
            file => file?,
        };
        let record = read_record(&mut file, pos)?;
        match record {
            None if self.is_zeroed(&mut file) => Err(Damage::ZeroedHeader),
            Some((scheme, _)) if scheme & EXTERNAL != 0 => {
                let name = format!("c.{}.{}.mcc", pos.x, pos.z);
                let path = self.path.join(&name);
                self.met
                    .lock()
                    .entry(pos.region())
                    .or_default()
                    .external_files
                    .insert(path.clone());
                let read = || nbt::read_capped(self.files.open(&path)?, MAX_CHUNK_BYTES);
                match read() {
                    Ok(payload) => Ok(Some((scheme & !EXTERNAL, payload))),
                    Err(NbtError::Io(cause)) if cause.kind() == NotFound => {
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

fn is_linear(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "linear")
}

fn slot_of(pos: ChunkPos) -> usize {
    ((pos.x & 31) + 32 * (pos.z & 31)) as usize
}

fn or_empty_if_absent<T: Default>(read: io::Result<T>) -> io::Result<T> {
    match read {
        Err(cause) if matches!(cause.kind(), NotFound | NotADirectory) => Ok(T::default()),
        read => read,
    }
}

/// The compression id and payload of one chunk.
pub(crate) fn read_record(
    file: &mut (impl Read + Seek),
    pos: ChunkPos,
) -> Result<Option<(u8, Vec<u8>)>, Damage> {
    let mut location = [0; 4];
    file.seek(SeekFrom::Start(4 * slot_of(pos) as u64))?;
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

/// The region that a file named `r.X.Z.mca` or `r.X.Z.linear` holds.
pub(crate) fn region_named(path: &Path) -> Option<RegionPos> {
    let name = path.file_name()?.to_str()?.strip_prefix("r.")?;
    let numbers = name.strip_suffix(".mca").or_else(|| name.strip_suffix(".linear"))?;
    let (x, z) = numbers.split_once('.')?;
    // Beyond this, block positions no longer fit 32 bits.
    let parse = |text: &str| text.parse().ok().filter(|n: &i32| n.unsigned_abs() < 1 << 21);
    Some(RegionPos { x: parse(x)?, z: parse(z)? })
}
