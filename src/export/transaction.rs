//! Changes to a world, made so that it is sound whenever they stop.
//!
//! First every new file is written and synced under a temporary name, so a full disk changes nothing.
//! Then the files are renamed into place in the order given, so a kill leaves a prefix of the changes.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use crate::atomic::{self, DRAFT_PREFIX, Draft, Sealed};
use crate::error::{Error, Result};
use crate::report::Report;
use crate::version::GameVersion;
use crate::world::{Save, WorldLock};

enum Change {
    Create(Vec<u8>),
    Replace(Vec<u8>),
    Remove,
}

pub(crate) struct Transaction {
    /// The world whose `data` and `datapacks` the game uses.
    home: PathBuf,
    changes: Vec<(PathBuf, Change)>,
    /// `None` in a dry run.
    lock: Option<WorldLock>,
    report: Report,
}

impl Transaction {
    /// Locks the world. Read what the changes depend on only after this.
    pub fn begin(save: &Save, dry_run: bool) -> Result<Self> {
        let (home, report) = (save.writable_home()?, save.report().clone());
        let lock = if dry_run { None } else { Some(WorldLock::take(&home)?) };
        if dry_run && let Err(refusal) = WorldLock::check_free(&home) {
            report.warn(refusal);
        }
        if save.version() < GameVersion::V1_16 {
            report.warn(format_args!(
                "Minecraft {} does not lock its worlds, so blockcam cannot tell whether this one is open; if it is, \
                 the game will ignore or overwrite these changes",
                save.version()
            ));
        }
        Ok(Self { home, changes: Vec::new(), lock, report })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Adds a file. It is an error if one of that name appears meanwhile.
    pub fn create(&mut self, path: PathBuf, bytes: Vec<u8>) {
        self.changes.push((path, Change::Create(bytes)));
    }

    /// Adds or replaces a file, unless it holds these bytes already.
    pub fn write(&mut self, path: PathBuf, bytes: Vec<u8>) {
        if !fs::read(&path).is_ok_and(|old| old == bytes) {
            self.changes.push((path, Change::Replace(bytes)));
        }
    }

    /// Deletes a file if there is one, and the folders that this empties.
    pub fn remove(&mut self, path: PathBuf) {
        self.changes.push((path, Change::Remove));
    }

    /// Makes the changes, unless this is a dry run.
    pub fn commit(self) -> Result<()> {
        self.commit_with(|| Ok(()))
    }

    /// `before_step` is called before each write, rename and removal, and can make it fail.
    pub fn commit_with(self, mut before_step: impl FnMut() -> io::Result<()>) -> Result<()> {
        if self.lock.is_none() {
            return Ok(());
        }
        let mut step = |path: &Path| before_step().map_err(|cause| Error::writing(path, cause));
        let mut folders = Folders { home: &self.home, models: BTreeMap::new(), made: Vec::new() };
        let staged = self.stage(&mut folders, &mut step).inspect_err(|_| folders.remove_made())?;

        let mut changes = self.changes.iter().zip(staged).peekable();
        let mut is_first = true;
        while let Some(((path, change), file)) = changes.next() {
            step(path)?;
            match (change, file) {
                (Change::Create(_), Some(file)) => file.commit_new()?,
                (_, Some(file)) => file.commit()?,
                (_, None) => self.delete(path)?,
            }
            // Syncing keeps the order through a power cut: the first change before all others, and
            // each folder's before the next folder's.
            if is_first
                || changes.peek().is_none_or(|((next, _), _)| next.parent() != path.parent())
            {
                let _ = File::open(atomic::folder_of(path)).and_then(|folder| folder.sync_all());
            }
            is_first = false;
        }
        Ok(())
    }

    fn stage(
        &self,
        folders: &mut Folders,
        step: &mut impl FnMut(&Path) -> Result<()>,
    ) -> Result<Vec<Option<Sealed>>> {
        let stage = |(done, (path, change)): (u64, &(PathBuf, Change))| {
            let (Change::Create(bytes) | Change::Replace(bytes)) = change else { return Ok(None) };
            step(path)?;
            let model = folders.prepare(path).map_err(|cause| Error::writing(path, cause))?;
            let file = Draft::holding(path, bytes)?.seal()?;
            if !path.exists() {
                file.take_after(model);
            }
            self.report.progress("Writing", done, self.changes.len() as u64);
            Ok(Some(file))
        };
        (1..).zip(&self.changes).map(stage).collect()
    }

    fn delete(&self, path: &Path) -> Result<()> {
        match fs::remove_file(path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(Error::writing(path, cause));
            }
            _ => {}
        }
        // The world's own folders stay, even when empty.
        let inner = path
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.parent() != Some(&self.home) && *folder != self.home);
        let _ = inner.into_iter().try_for_each(fs::remove_dir);
        Ok(())
    }
}

/// The folders that are written to.
struct Folders<'a> {
    home: &'a Path,
    /// For each, the file that new ones take their owner and mode from.
    models: BTreeMap<PathBuf, Metadata>,
    made: Vec<PathBuf>,
}

impl Folders<'_> {
    fn prepare(&mut self, file: &Path) -> io::Result<&Metadata> {
        let folder = atomic::folder_of(file);
        if !self.models.contains_key(folder) {
            self.make(folder)?;
            let mut files: Vec<_> =
                fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
            // With the lock held, any draft is a leftover of a run that was killed.
            let is_draft = |path: &PathBuf| {
                path.file_name()
                    .is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX))
            };
            files.retain(|path| !is_draft(path) || fs::remove_file(path).is_err());
            // A stray backup may have any owner and mode.
            files.retain(|path| path.extension() == file.extension());
            files.sort();
            let levels = ["level.dat", "level.dat_old"].map(|name| self.home.join(name));
            let model = files
                .iter()
                .chain(&levels)
                .find_map(|path| fs::metadata(path).ok().filter(Metadata::is_file));
            self.models.insert(folder.to_owned(), model.ok_or(io::ErrorKind::NotFound)?);
        }
        Ok(&self.models[folder])
    }

    fn make(&mut self, folder: &Path) -> io::Result<()> {
        if !folder.is_dir() {
            let parent = atomic::folder_of(folder);
            self.make(parent)?;
            fs::create_dir(folder)?;
            atomic::take_after(folder, &fs::metadata(parent)?);
            self.made.push(folder.to_owned());
        }
        Ok(())
    }

    fn remove_made(&self) {
        self.made.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}
