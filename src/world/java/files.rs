//! The files of a save, which lie in a folder or come out of an archive.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::archive::Archive;
use crate::error::{Error, Result};
use crate::nbt::{self, NbtError};

pub(crate) enum Files {
    OnDisk,
    /// Mirrored in a scratch folder, so paths work as they do on disk.
    Archived(Arc<Archive>),
}

impl Files {
    pub fn open(&self, path: &Path) -> io::Result<File> {
        if let Self::Archived(archive) = self {
            archive.unpack(path)?;
        }
        File::open(path)
    }

    /// Whether `path` is among these files. An archive ends at its root.
    pub fn holds(&self, path: &Path) -> bool {
        match self {
            Self::OnDisk => true,
            Self::Archived(archive) => path.starts_with(archive.root()),
        }
    }

    /// The path to put in a message: for an archive, its own path and then the entry's.
    pub fn shown(&self, path: &Path) -> PathBuf {
        match self {
            Self::OnDisk => path.to_owned(),
            Self::Archived(archive) => archive.shown(path),
        }
    }

    /// Hands a file to `parse`, and names it in a failure.
    pub fn read<T>(
        &self,
        path: &Path,
        parse: impl FnOnce(File) -> Result<T, NbtError>,
    ) -> Result<T> {
        let read = || parse(self.open(path)?);
        read().map_err(|cause| Error::reading(&self.shown(path), cause))
    }

    pub fn read_nbt<T: DeserializeOwned>(&self, path: &Path) -> Result<T> {
        self.read(path, nbt::parse_stream)
    }

    pub fn read_json<T: DeserializeOwned>(&self, path: &Path) -> Result<T> {
        const MAX_JSON_BYTES: usize = 64 << 20;
        self.read(path, |file| {
            let bytes = nbt::read_capped(file, MAX_JSON_BYTES)?;
            nbt::check_json(&bytes)?;
            Ok(serde_json::from_slice(&bytes).map_err(io::Error::from)?)
        })
    }
}

/// A folder's entries in order; none if it cannot be read.
pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(crate) fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    list(folder).into_iter().filter(|path| path.is_dir())
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
