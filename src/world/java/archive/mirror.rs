//! Unpacks an archive's files into a folder, each as late as pays.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::entry::{Check, Contents, Entries, Entry, Kind, Place, cut_short, in_entry};
use super::listing::{Listing, NeededFiles};
use super::needed;
use crate::fs::atomic::folder_of;
use crate::fs::{quirks, windows_names};
use crate::world::java::region::{SECTOR_BYTES, region_named};

/// The most that one entry may hold. The largest region that the format allows is 1 GiB.
const MAX_ENTRY_BYTES: u64 = 2 << 30;

/// The most that the files other than regions may hold together.
const MAX_SMALL_FILES_BYTES: u64 = 4 << 30;

/// So much of a compressed tar's regions is kept while it is listed, which spares most a second pass.
pub(super) const EAGER_BYTES: u64 = 256 << 20;

/// How many regions a view is taken to reach to each side: 1,024 blocks or more.
const NEAR_REGIONS: i32 = 2;

pub(super) struct Mirror {
    pub root: PathBuf,
    entries: Box<dyn Entries>,
    /// Where each mirrored file comes from, or why it is empty.
    origins: BTreeMap<PathBuf, Result<Place, String>>,
    /// The entries of which only the start is there, each with one of its names.
    pending: BTreeMap<Place, PathBuf>,
    has_unpacked_a_view: bool,
    /// Why a pass over a compressed tar failed, which trying again for every chunk would not mend.
    failure: Option<String>,
}

impl Mirror {
    pub fn new(
        mut entries: Box<dyn Entries>,
        scratch: &Path,
        eager_bytes: u64,
        check: Check,
    ) -> io::Result<Self> {
        let mut stage = Stage {
            folder: scratch.to_owned(),
            staged: BTreeMap::new(),
            eager_bytes: if entries.is_solid() { eager_bytes } else { 0 },
            room_bytes: MAX_SMALL_FILES_BYTES,
        };
        let mut listing = Listing::default();
        entries.visit_all(check, &mut |entry| {
            listing.add(&entry)?;
            if needed::is_needed(&entry.name) {
                let is_bulky = needed::is_bulky(&entry.name);
                stage.add(entry, is_bulky)?;
            }
            Ok(())
        })?;
        let files = listing.needed_files(check)?;
        stage.add_linked(&files, entries.as_mut(), check)?;

        let mut mirror = Self {
            root: scratch.join("mirror"),
            entries,
            origins: BTreeMap::new(),
            pending: BTreeMap::new(),
            has_unpacked_a_view: false,
            failure: None,
        };
        fs::create_dir(&mirror.root)?;
        for (name, origin) in files {
            check()?;
            let named = mirror.add(&name, origin, &mut stage);
            named.map_err(|cause| in_entry(&name, explained(cause)))?;
        }
        Ok(mirror)
    }

    /// Gives a staged entry one of its names.
    fn add(
        &mut self,
        name: &str,
        origin: Result<Place, String>,
        stage: &mut Stage,
    ) -> io::Result<()> {
        let name = if cfg!(windows) { windows_names::escaped(name) } else { name.into() };
        let path: PathBuf = self.root.iter().chain(Path::new(&*name)).collect();
        fs::create_dir_all(folder_of(&path))?;
        match origin.as_ref().ok().and_then(|place| Some((*place, stage.staged.get_mut(place)?))) {
            None => fs::write(&path, [])?,
            // Completing one name then completes them all.
            Some((_, staged)) if staged.path.starts_with(&self.root) => {
                fs::hard_link(&staged.path, &path)?
            }
            Some((place, staged)) => {
                quirks::rename(&staged.path, &path)?;
                staged.path = path.clone();
                self.pending.extend((!staged.is_whole).then(|| (place, path.clone())));
            }
        }
        self.origins.insert(path, origin);
        Ok(())
    }

    pub fn complete(&mut self, wanted: &Path, check: Check) -> io::Result<()> {
        let place = match self.origins.get(wanted) {
            Some(Ok(place)) if self.pending.contains_key(place) => *place,
            Some(Err(reason)) => return Err(io::Error::other(reason.clone())),
            _ => return Ok(()),
        };
        if let Some(failure) = &self.failure {
            return Err(io::Error::other(failure.clone()));
        }
        let places = Vec::from_iter(self.batch_for(place, wanted));
        let pending = &mut self.pending;
        let unpacked = self.entries.visit_at(&places, check, &mut |entry| {
            let path = pending.get(&entry.place).ok_or_else(cut_short)?;
            let copied = contents_of(entry.kind).and_then(|contents| copy_whole(contents, path));
            copied.map_err(|cause| in_entry(&entry.name, cause))?;
            pending.remove(&entry.place);
            Ok(())
        });
        if let Err(cause) = &unpacked {
            // Cancellation is no fault of the archive, and a later job may try again.
            check()?;
            self.failure = Some(cause.to_string());
        }
        unpacked
    }

    /// What to unpack along with one file. A compressed tar is inflated from its start each time, so
    /// it gets two more passes at most: one for what a single view needs, and one for all the rest.
    fn batch_for(&mut self, place: Place, wanted: &Path) -> BTreeSet<Place> {
        let mut batch = BTreeSet::from([place]);
        if self.entries.is_solid() {
            let takes_all = std::mem::replace(&mut self.has_unpacked_a_view, true);
            let along = self.origins.iter().filter(|(path, _)| takes_all || is_near(path, wanted));
            let places = along.filter_map(|(_, origin)| origin.as_ref().ok());
            batch.extend(places.filter(|place| self.pending.contains_key(place)));
        }
        batch
    }
}

/// Holds entries under their places until the whole listing tells which names they have.
struct Stage {
    folder: PathBuf,
    staged: BTreeMap<Place, Staged>,
    /// What is left of [`EAGER_BYTES`] and of [`MAX_SMALL_FILES_BYTES`].
    eager_bytes: u64,
    room_bytes: u64,
}

struct Staged {
    path: PathBuf,
    is_whole: bool,
}

impl Stage {
    fn add(&mut self, entry: Entry, is_bulky: bool) -> io::Result<()> {
        let Kind::File(contents) = entry.kind else { return Ok(()) };
        let path = self.folder.join(entry.place.to_string());
        let is_whole = !is_bulky || contents.size <= self.eager_bytes.max(SECTOR_BYTES);
        let copied = if !is_whole {
            copy(&mut contents.bytes.take(SECTOR_BYTES), &path).map(|_| ())
        } else if is_bulky {
            self.eager_bytes = self.eager_bytes.saturating_sub(contents.size);
            copy_whole(contents, &path)
        } else if let Some(room_bytes) = self.room_bytes.checked_sub(contents.size) {
            self.room_bytes = room_bytes;
            copy_whole(contents, &path)
        } else {
            Err(too_large())
        };
        self.staged.insert(entry.place, Staged { path, is_whole });
        copied.map_err(|cause| in_entry(&entry.name, cause))
    }

    /// Fetches what was passed over because only a link gives it a needed name.
    fn add_linked(
        &mut self,
        files: &NeededFiles,
        entries: &mut dyn Entries,
        check: Check,
    ) -> io::Result<()> {
        let origins =
            files.iter().filter_map(|(name, origin)| Some((*origin.as_ref().ok()?, name)));
        let missed: BTreeMap<_, _> =
            origins.filter(|(place, _)| !self.staged.contains_key(place)).collect();
        entries.visit_at(&Vec::from_iter(missed.keys().copied()), check, &mut |entry| {
            let is_bulky = missed.get(&entry.place).is_some_and(|name| needed::is_bulky(name));
            let contents = contents_of(entry.kind).map_err(|cause| in_entry(&entry.name, cause))?;
            self.add(Entry { kind: Kind::File(contents), ..entry }, is_bulky)
        })
    }
}

/// Whether a view that needs `wanted` is likely to need `other` too, for its terrain or its entities.
fn is_near(other: &Path, wanted: &Path) -> bool {
    folder_of(other).parent() == folder_of(wanted).parent()
        && match (region_named(other), region_named(wanted)) {
            (Some(a), Some(b)) => (a.x - b.x).abs().max((a.z - b.z).abs()) <= NEAR_REGIONS,
            (other, _) => other.is_none(),
        }
}

fn contents_of(kind: Kind) -> io::Result<Contents> {
    match kind {
        Kind::File(contents) => Ok(contents),
        Kind::Unreadable(reason) => Err(io::Error::other(reason)),
        _ => Err(io::Error::other("the backup has changed since it was opened")),
    }
}

fn copy_whole(contents: Contents, target: &Path) -> io::Result<()> {
    if contents.size > MAX_ENTRY_BYTES {
        return Err(too_large());
    }
    // Asking for one byte more makes a zip's reader reach the end, where it tests the checksum.
    match copy(&mut contents.bytes.take(contents.size + 1), target)? {
        size if size == contents.size => Ok(()),
        size if size < contents.size => Err(cut_short()),
        _ => Err(io::Error::other("it is longer than its header says")),
    }
}

fn copy(bytes: &mut dyn Read, target: &Path) -> io::Result<u64> {
    // Another thread may be reading the header that is there, so it is overwritten and not cut.
    let file = File::options().write(true).create(true).truncate(false).open(target);
    file.and_then(|mut file| io::copy(bytes, &mut file)).map_err(explained)
}

fn too_large() -> io::Error {
    io::Error::other("it unpacks to more than a save can hold")
}

fn explained(cause: io::Error) -> io::Error {
    match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            io::Error::other(format!(
                "there is no room to unpack it in {}; set {} to another folder",
                std::env::temp_dir().display(),
                if cfg!(windows) { "TMP" } else { "TMPDIR" }
            ))
        }
        _ => cause,
    }
}
