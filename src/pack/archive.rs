//! The files of one pack, whether it is a folder, a zip or a jar.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;
use zip::read::ZipReadOptions;

use super::files::stays_inside;
use super::reopened::Reopened;
use super::watch::Watch;
use crate::cache::Log;
use crate::context::Context;
use crate::error::{Error, Result};

/// No block state, model or block texture comes near this size.
pub(crate) const MAX_FILE_BYTES: u64 = 32 << 20;

pub(crate) struct Archive {
    path: PathBuf,
    store: Store,
}

enum Store {
    /// Each file that is asked for is watched from then on.
    Folder(Watch),
    /// Each read works on a clone, which shares the index and opens the file.
    Zip(ZipArchive<Reopened>),
}

impl Archive {
    /// The pack at `path`, or the packs inside a folder such as `mods`, in order of name.
    pub fn open_all(path: &Path, watch: &Watch, log: &Log, cx: &Context) -> Result<Vec<Self>> {
        cx.check_cancelled()?;
        watch.add_exactly(path);
        if !fs::metadata(path).map_err(|cause| Error::reading(path, cause))?.is_dir() {
            let archive = Self::open_zip(path)?;
            if let Some(folder) = archive.wrapping_folder() {
                let path = path.display();
                log.warn(format!(
                    "{path} has no effect, as its pack lies inside `{folder}`; unzip it and \
                     give that folder"
                ));
            }
            return Ok(vec![archive]);
        }
        if is_pack_folder(path) {
            return Ok(vec![Self { path: path.to_owned(), store: Store::Folder(watch.clone()) }]);
        }
        let entries = fs::read_dir(path).map_err(|cause| Error::reading(path, cause))?;
        let mut inner: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        inner.retain(|path| is_pack_folder(path) || (path.is_file() && has_zip_extension(path)));
        inner.sort();
        if inner.is_empty() {
            let fix = "give the folder that holds `assets`, or a folder of jars or zipped packs";
            return Err(Error::reading(path, format!("it is not a resource pack; {fix}")));
        }
        let opened: Result<Vec<_>> =
            inner.iter().map(|path| Self::open_all(path, watch, log, cx)).collect();
        Ok(opened?.into_iter().flatten().collect())
    }

    pub fn open_zip(path: &Path) -> Result<Self> {
        let file = Reopened::open(path).map_err(|cause| Error::reading(path, cause))?;
        let zip = ZipArchive::new(file).map_err(|cause| {
            Error::reading(path, format!("it is not a jar or a zipped resource pack ({cause})"))
        })?;
        Ok(Self { path: path.to_owned(), store: Store::Zip(zip.clone()) })
    }

    /// The folder that a pack was zipped with by mistake, which hides it from the game too.
    fn wrapping_folder(&self) -> Option<String> {
        let Store::Zip(zip) = &self.store else { return None };
        let folder = zip.name_for_index(0)?.ok()?.split_once('/')?.0.to_owned();
        zip.index_for_name(&format!("{folder}/pack.mcmeta")).map(|_| folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The paths of the files in a folder, which ends in a slash.
    pub fn names_under(&self, folder: &str) -> Vec<String> {
        match &self.store {
            Store::Zip(zip) => {
                names_in(zip).filter(|name| name.starts_with(folder)).map(Cow::into_owned).collect()
            }
            Store::Folder(watch) => files_under(&self.path, folder, watch),
        }
    }

    /// Whether some namespace under `root` has the folder. Both end in a slash.
    pub fn has_folder(&self, root: &str, folder: &str) -> bool {
        match &self.store {
            Store::Zip(zip) => names_in(zip).any(|name| {
                let inner = name.strip_prefix(root).and_then(|rest| rest.split_once('/'));
                inner.is_some_and(|(_, inner)| inner.starts_with(folder))
            }),
            Store::Folder(watch) => {
                watch.add(&self.path.join(root));
                fs::read_dir(self.path.join(root)).into_iter().flatten().flatten().any(
                    |namespace| {
                        let path = namespace.path().join(folder);
                        watch.add(&path);
                        path.is_dir()
                    },
                )
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        match &self.store {
            Store::Zip(zip) => zip.index_for_name(name).is_some(),
            Store::Folder(_) if !stays_inside(name) => false,
            Store::Folder(watch) => {
                let path = self.path.join(name);
                watch.add(&path);
                path.is_file()
            }
        }
    }

    /// `None` if the pack has no such file.
    pub fn read(&self, name: &str) -> Option<io::Result<Vec<u8>>> {
        let Store::Zip(zip) = &self.store else {
            return self.has(name).then(|| read_capped(File::open(self.path.join(name))?, 0));
        };
        let index = zip.index_for_name(name)?;
        // The game tests no checksum, and some packs are saved with wrong ones to keep other tools out.
        let options = ZipReadOptions::new().ignore_crc32(true);
        Some(zip.clone().by_index_with_options(index, options).map_err(io::Error::from).and_then(
            |entry| {
                let size = entry.size();
                read_capped(entry, size)
            },
        ))
    }
}

fn names_in(zip: &ZipArchive<Reopened>) -> impl Iterator<Item = Cow<'_, str>> {
    (0..zip.len()).filter_map(|index| zip.name_for_index(index)?.ok())
}

fn is_pack_folder(path: &Path) -> bool {
    path.join("assets").is_dir() || path.join("pack.mcmeta").is_file()
}

fn has_zip_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("jar") || extension.eq_ignore_ascii_case("zip")
}

/// The names of the files under `pack/top`. Links to folders could loop, so they are not followed.
fn files_under(pack: &Path, top: &str, watch: &Watch) -> Vec<String> {
    let mut names = Vec::new();
    for entry in WalkDir::new(pack.join(top)).into_iter().flatten() {
        if entry.file_type().is_dir() || entry.depth() == 0 {
            watch.add(entry.path());
        } else if let Ok(inner) = entry.path().strip_prefix(pack) {
            names.push(Vec::from_iter(inner.iter().map(|part| part.to_string_lossy())).join("/"));
        }
    }
    names
}

fn read_capped(file: impl Read, claimed_size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is over {} MB", MAX_FILE_BYTES >> 20));
    if claimed_size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(claimed_size as usize);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}
