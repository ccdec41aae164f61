//! Backups in `.zip`, `.tar.gz` and `.tar` form.
//!
//! An archive is mirrored in a scratch folder. Small files are unpacked at once. A region starts as
//! its header alone and is completed when a chunk of it is wanted, so a huge backup takes little disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;

use super::region::{SECTOR_BYTES, region_named};
use crate::atomic::ScratchFolder;
use crate::error::{Error, Result};

/// The most that one entry may hold. The largest region that the format allows is 1 GiB.
const MAX_ENTRY_BYTES: u64 = 2 << 30;

/// The most that the files other than regions may hold together.
const MAX_SMALL_FILES_BYTES: u64 = 4 << 30;

/// A tar can only be read from its start, so this much of its regions is kept on the first pass.
const EAGER_TAR_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Zip,
    Tar,
    TarGz,
}

impl Format {
    /// Told by content.
    pub fn of(path: &Path) -> io::Result<Option<Self>> {
        fn head(reader: impl Read) -> io::Result<Vec<u8>> {
            let mut bytes = Vec::new();
            reader.take(512).read_to_end(&mut bytes).map(|_| bytes)
        }
        let is_tar = |head: &[u8]| head.get(257..262) == Some(b"ustar");
        let start = head(File::open(path)?)?;
        Ok(if start.starts_with(b"PK") {
            Some(Self::Zip)
        } else if start.starts_with(&[0x1f, 0x8b]) {
            is_tar(&head(gunzip(File::open(path)?))?).then_some(Self::TarGz)
        } else {
            is_tar(&start).then_some(Self::Tar)
        })
    }
}

pub(crate) struct Archive {
    path: PathBuf,
    format: Format,
    mirror: ScratchFolder,
    /// The mirrored files that are still incomplete, with their place in the archive.
    pending: Mutex<BTreeMap<PathBuf, usize>>,
    /// Why unpacking failed, which trying again for every chunk would not mend.
    failure: OnceLock<String>,
}

impl Archive {
    pub(super) fn open(path: &Path, format: Format) -> Result<Self> {
        let mirror = ScratchFolder::new()?;
        let mut archive = Self {
            path: path.to_owned(),
            format,
            mirror,
            pending: Mutex::default(),
            failure: OnceLock::new(),
        };
        archive.pending =
            Mutex::new(archive.mirror_entries().map_err(|cause| Error::reading(path, cause))?);
        Ok(archive)
    }

    pub(super) fn root(&self) -> &Path {
        self.mirror.path()
    }

    pub(super) fn shown(&self, mirrored: &Path) -> PathBuf {
        match mirrored.strip_prefix(self.root()) {
            Ok(entry) => self.path.iter().chain(entry).collect(),
            Err(_) => mirrored.to_owned(),
        }
    }

    /// Completes a mirrored file.
    pub(super) fn unpack(&self, wanted: &Path) -> io::Result<()> {
        let mut pending = self.pending.lock().unwrap_or_else(PoisonError::into_inner);
        if !pending.contains_key(wanted) {
            return Ok(());
        }
        if let Some(failure) = self.failure.get() {
            return Err(io::Error::other(failure.clone()));
        }
        let batch: BTreeMap<usize, PathBuf> = pending
            .iter()
            .filter(|(path, _)| {
                *path == wanted || self.format != Format::Zip && is_near(path, wanted)
            })
            .map(|(path, &index)| (index, path.clone()))
            .collect();
        let last = batch.keys().next_back().copied().unwrap_or(0);
        let unpacked = self.visit(
            |index, _| batch.get(&index).cloned(),
            |index, target, entry| {
                copy_whole(entry, &target, MAX_ENTRY_BYTES)?;
                pending.remove(&target);
                Ok(index < last)
            },
        );
        unpacked.inspect_err(|cause| drop(self.failure.set(cause.to_string())))
    }

    fn mirror_entries(&self) -> io::Result<BTreeMap<PathBuf, usize>> {
        let mut pending = BTreeMap::new();
        let mut eager = if self.format == Format::Zip { 0 } else { EAGER_TAR_BYTES };
        let mut room = MAX_SMALL_FILES_BYTES;
        self.visit(
            |_, name| Some(self.root().join(needed_path(name)?)),
            |index, target, entry| {
                if !matches!(extension(&target), "mca" | "mcc") {
                    room -= copy_whole(entry, &target, room.min(MAX_ENTRY_BYTES))?;
                } else if eager > 0 {
                    eager = eager.saturating_sub(copy_whole(entry, &target, MAX_ENTRY_BYTES)?);
                } else {
                    copy(&mut entry.take(SECTOR_BYTES), &target)?;
                    pending.insert(target, index);
                }
                Ok(true)
            },
        )?;
        Ok(pending)
    }

    /// Calls `take` on each plain file for which `target` gives a path, until it returns false.
    fn visit(
        &self,
        target: impl Fn(usize, &str) -> Option<PathBuf>,
        mut take: impl FnMut(usize, PathBuf, &mut dyn Read) -> io::Result<bool>,
    ) -> io::Result<()> {
        let file = File::open(&self.path)?;
        if self.format == Format::Zip {
            let mut zip = ZipArchive::new(BufReader::new(file))?;
            for index in 0..zip.len() {
                let name = zip.name_for_index(index).and_then(|name| name.ok());
                if let Some(path) = name.and_then(|name| target(index, &name))
                    && !take(index, path, &mut zip.by_index(index)?)?
                {
                    break;
                }
            }
            return Ok(());
        }
        let stream: Box<dyn Read> = if self.format == Format::TarGz {
            Box::new(gunzip(file))
        } else {
            Box::new(BufReader::new(file))
        };
        for (index, entry) in tar::Archive::new(stream).entries()?.enumerate() {
            let mut entry = entry?;
            let path = target(index, &String::from_utf8_lossy(&entry.path_bytes()));
            if let Some(path) = path.filter(|_| entry.header().entry_type().is_file())
                && !take(index, path, &mut entry)?
            {
                break;
            }
        }
        Ok(())
    }
}

fn gunzip(file: File) -> impl Read {
    MultiGzDecoder::new(BufReader::new(file))
}

fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or("")
}

/// The entry's relative path, if a save needs it and it cannot leave the mirror.
fn needed_path(name: &str) -> Option<PathBuf> {
    // Windows tools write backslashes.
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let path: PathBuf = parts.collect();
    let is_needed = matches!(extension(&path), "mca" | "mcc" | "dat" | "dat_old" | "json")
        || ["server.properties", "levelname.txt"].iter().any(|name| path.ends_with(name));
    let is_plain = |part: Component| match part {
        Component::Normal(part) => {
            !["__MACOSX", "poi", "stats", "plugins"].iter().any(|skip| part == *skip)
        }
        _ => false,
    };
    (is_needed && path.components().all(is_plain)).then_some(path)
}

/// Whether a view that needs `wanted` is likely to need `other` too.
fn is_near(other: &Path, wanted: &Path) -> bool {
    other.parent() == wanted.parent()
        && match (region_named(other), region_named(wanted)) {
            (Some(a), Some(b)) => (a.x - b.x).abs() <= 2 && (a.z - b.z).abs() <= 2,
            (other, _) => other.is_none(),
        }
}

fn copy(entry: &mut dyn Read, target: &Path) -> io::Result<u64> {
    let mut copy = || {
        fs::create_dir_all(crate::atomic::folder_of(target))?;
        io::copy(entry, &mut File::create(target)?)
    };
    copy().map_err(|cause| match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            io::Error::other(format!(
                "there is no room to unpack it in {}; set TMPDIR to another folder",
                std::env::temp_dir().display()
            ))
        }
        // To a region's reader, this kind would mean a region that is cut short.
        ErrorKind::UnexpectedEof => io::Error::other("the archive is cut short"),
        _ => cause,
    })
}

fn copy_whole(entry: &mut dyn Read, target: &Path, limit: u64) -> io::Result<u64> {
    match copy(&mut entry.take(limit + 1), target)? {
        size if size > limit => Err(io::Error::other("it unpacks to more than a save can hold")),
        size => Ok(size),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_entry_leaves_the_mirror() {
        assert_eq!(needed_path("../level.dat"), None);
        assert_eq!(needed_path("a\\..\\..\\level.dat"), None);
        assert_eq!(needed_path("/./w\\region/r.0.0.mca"), Some("w/region/r.0.0.mca".into()));
        assert_eq!(needed_path("w/icon.png"), None);
    }
}
