//! The files of a save, which lie in a folder or come out of an archive.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::archive::Archive;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::io::read_capped;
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

    /// For as long as the result is kept, cancelling `cx` can stop an archive's unpacking.
    pub fn add_reader(&self, cx: &Context) -> Option<Arc<Context>> {
        match self {
            Self::OnDisk => None,
            Self::Archived(archive) => Some(archive.add_reader(cx)),
        }
    }

    /// A folder's entries in order. One that is not there has none; one that cannot be read has none
    /// and a warning.
    pub fn list(&self, folder: &Path, cx: &Context) -> Vec<PathBuf> {
        try_list(folder).unwrap_or_else(|cause| {
            if cause.kind() != io::ErrorKind::NotFound {
                cx.warn(Error::reading(&self.shown(folder), cause));
            }
            Vec::new()
        })
    }

    /// Whether `path` is among these files. An archive ends at its root.
    pub fn holds(&self, path: &Path) -> bool {
        match self {
            Self::OnDisk => true,
            Self::Archived(archive) => path.starts_with(archive.root()),
        }
    }

    /// A canonical path without the `\\?\` that Windows starts it with. An archive's root has that too.
    pub fn plain(&self, path: &Path) -> PathBuf {
        match self {
            Self::OnDisk => dunce::simplified(path).to_owned(),
            Self::Archived(_) => path.to_owned(),
        }
    }

    /// The path to put in a message: for an archive, its own path and then the entry's.
    pub fn shown(&self, path: &Path) -> PathBuf {
        match self {
            Self::OnDisk => self.plain(path),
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
            let bytes = read_capped(file, MAX_JSON_BYTES)?;
            nbt::check_json(&bytes)?;
            Ok(serde_json::from_slice(&bytes).map_err(io::Error::from)?)
        })
    }
}

/// A folder's entries in order.
pub(crate) fn try_list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// For a search, which passes over the folders that it cannot read.
pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    try_list(folder).unwrap_or_default()
}

pub(crate) fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    list(folder).into_iter().filter(|path| path.is_dir())
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
