//! Changes to a world, made so that it is sound whenever they stop.
//!
//! First every new file is written and synced under a temporary name, so a full disk changes nothing.
//! Then the files are renamed into place in the order given. If one fails, those before it are put
//! back; a kill leaves a prefix of the changes.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use super::WorldLock;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::{self, DRAFT_PREFIX, Draft, Sealed};
use crate::fs::quirks;
use crate::message::message;
use crate::setting::Setting;
use crate::version::GameVersion;
use crate::world::Save;

struct Change {
    path: PathBuf,
    /// `None` where there is no file.
    old: Option<Vec<u8>>,
    new: Option<Vec<u8>>,
}

/// What is still to be committed.
#[derive(Default)]
struct Plan {
    changes: Vec<Change>,
    last_rename: Option<[PathBuf; 2]>,
    litter: Vec<PathBuf>,
}

/// How a change goes about a world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Access {
    pub dry_run: bool,
    /// The game may have the world open, so nothing that it holds is changed.
    pub live: bool,
}

impl Access {
    /// For a world that must be closed.
    pub fn closed(dry_run: bool) -> Self {
        Self { dry_run, live: false }
    }

    /// Fails if this cannot be had of a save of that version.
    pub fn check(self, version: GameVersion) -> Result<()> {
        if self.live && version < GameVersion::V1_16 {
            let cause = format!(" needs Minecraft 1.16 or later, and the save is from {version}");
            return Err(Error::failure(message![Setting::Live, cause]));
        }
        Ok(())
    }
}

pub(crate) struct Transaction {
    /// The world whose `data` and `datapacks` the game uses.
    home: PathBuf,
    plan: Plan,
    /// `None` in a dry run.
    lock: Option<WorldLock>,
    cx: Context,
}

impl Transaction {
    /// Locks the world. Read what the changes depend on only after this.
    pub fn begin(save: &Save, access: Access) -> Result<Self> {
        let home = save.writable_home()?;
        access.check(save.version())?;
        let cx = save.context().clone();
        let take = if access.live { WorldLock::beside_the_game } else { WorldLock::take };
        let lock = if access.dry_run { None } else { Some(take(&home, &cx)?) };
        if access.dry_run
            && !access.live
            && let Err(refusal) = WorldLock::check_free(&home, &cx)
        {
            cx.warn(refusal);
        }
        if save.version() < GameVersion::V1_16 {
            cx.warn(format_args!(
                "Minecraft {} does not lock its worlds, so blockcam cannot tell whether this one is open; if it is, \
                 the game will ignore or overwrite these changes",
                save.version()
            ));
        }
        Ok(Self { home, plan: Plan::default(), lock, cx })
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn is_dry_run(&self) -> bool {
        self.lock.is_none()
    }

    /// Gives a file these bytes, or with `None` deletes it. Where there is no file now, one that
    /// appears meanwhile is never replaced.
    pub fn set(&mut self, path: PathBuf, new: Option<Vec<u8>>) -> Result<()> {
        self.cx.check_cancelled()?;
        let old = atomic::read_if_any(&path)?;
        if old != new {
            self.plan.changes.push(Change { path, old, new });
        }
        Ok(())
    }

    pub fn write(&mut self, path: PathBuf, bytes: Vec<u8>) -> Result<()> {
        self.set(path, Some(bytes))
    }

    pub fn remove(&mut self, path: PathBuf) -> Result<()> {
        self.set(path, None)
    }

    /// Renames a file after all other changes, so that its name tells whether they were all made.
    pub fn end_with_rename(&mut self, from: PathBuf, to: PathBuf) {
        self.plan.last_rename = Some([from, to]);
    }

    /// Deletes a file once the changes are made. It does no harm if that fails.
    pub fn discard(&mut self, path: PathBuf) {
        self.plan.litter.push(path);
    }

    /// Makes the changes given so far, unless this is a dry run. The world stays locked.
    pub fn commit(&mut self) -> Result<()> {
        let plan = std::mem::take(&mut self.plan);
        let Some(lock) = &mut self.lock else { return Ok(()) };
        let mut folders = Folders { home: &self.home, models: BTreeMap::new(), made: Vec::new() };
        let made = plan.stage(&mut folders, &self.cx).and_then(|staged| {
            self.cx.check_cancelled()?;
            lock.keep_game_out(&self.cx)?;
            atomic::uninterrupted(|| plan.apply(staged))
        });
        made.inspect_err(|_| folders.remove_made())?;
        plan.tidy(&self.home);
        Ok(())
    }
}

impl Plan {
    /// The new file of each change that has one.
    fn stage(&self, folders: &mut Folders, cx: &Context) -> Result<Vec<Option<Sealed>>> {
        let mut staged = Vec::new();
        for Change { path, old, new } in &self.changes {
            cx.check_cancelled()?;
            let Some(bytes) = new else {
                staged.push(None);
                continue;
            };
            let model = folders.prepare(path).map_err(|cause| Error::writing(path, cause))?;
            let file = sealed(path, bytes)?;
            if old.is_none() {
                file.take_after(model);
            }
            staged.push(Some(file));
            cx.progress("Writing", staged.len() as u64, self.changes.len() as u64);
        }
        Ok(staged)
    }

    fn apply(&self, staged: Vec<Option<Sealed>>) -> Result<()> {
        let mut made = Vec::new();
        let result = self.rename_all(staged, &mut made);
        if result.is_err() {
            // Stopping at the first that cannot be put back leaves a prefix, as a kill would.
            let _ = made.into_iter().rev().try_for_each(|(change, model)| change.revert(model));
        }
        result
    }

    /// Lists in `made` each change that was made, with the owner and mode of its old file.
    fn rename_all<'a>(
        &'a self,
        staged: Vec<Option<Sealed>>,
        made: &mut Vec<(&'a Change, Option<Metadata>)>,
    ) -> Result<()> {
        for (at, (change, file)) in self.changes.iter().zip(staged).enumerate() {
            let model = fs::metadata(&change.path).ok();
            change.make(file)?;
            made.push((change, model));
            // Syncing keeps the order through a power cut: each folder's changes before the next's.
            let next = self.changes.get(at + 1);
            if next.is_none_or(|next| next.path.parent() != change.path.parent()) {
                sync_folder_of(&change.path);
            }
        }
        if let Some([from, to]) = &self.last_rename {
            faults::next()
                .and_then(|()| quirks::rename(from, to))
                .map_err(|cause| Error::writing(to, cause))?;
            sync_folder_of(to);
        }
        Ok(())
    }

    /// Deletes the litter, and the folders that the changes emptied.
    fn tidy(&self, home: &Path) {
        for path in &self.litter {
            let _ = delete(path);
        }
        let deleted = self.changes.iter().filter(|change| change.new.is_none());
        for path in deleted.map(|change| &change.path).chain(&self.litter) {
            // The world's own folders stay, even when empty.
            let is_inner = |folder: &&Path| folder.parent() != Some(home) && *folder != home;
            let _ = path.ancestors().skip(1).take_while(is_inner).try_for_each(fs::remove_dir);
        }
    }
}

impl Change {
    fn make(&self, file: Option<Sealed>) -> Result<()> {
        let Some(file) = file else { return delete(&self.path) };
        faults::next().map_err(|cause| Error::writing(&self.path, cause))?;
        if self.old.is_some() { file.commit() } else { file.commit_new() }
    }

    fn revert(&self, model: Option<Metadata>) -> Result<()> {
        let Some(old) = &self.old else { return delete(&self.path) };
        let file = sealed(&self.path, old)?;
        if let Some(model) = model {
            file.take_after(&model);
        }
        file.commit()
    }
}

fn sealed(path: &Path, bytes: &[u8]) -> Result<Sealed> {
    faults::next().map_err(|cause| Error::writing(path, cause))?;
    Draft::holding(path, bytes)?.seal()
}

fn delete(path: &Path) -> Result<()> {
    match faults::next().and_then(|()| quirks::remove(path)) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::writing(path, cause)),
        _ => Ok(()),
    }
}

/// Not every system can.
fn sync_folder_of(path: &Path) {
    let _ = File::open(atomic::folder_of(path)).and_then(|folder| quirks::sync(&folder));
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
        for folder in self.made.iter().rev() {
            // One that somebody has put a file into stays.
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Called before each write, rename and removal, so that a test can make any of them fail.
pub(crate) mod faults {
    #[cfg(not(test))]
    pub(super) fn next() -> std::io::Result<()> {
        Ok(())
    }

    #[cfg(test)]
    pub(crate) use injected::{next, with_failing};

    #[cfg(test)]
    mod injected {
        use std::cell::{Cell, RefCell};
        use std::io;
        use std::ops::Range;

        thread_local! {
            static FAILING: RefCell<Range<usize>> = const { RefCell::new(0..0) };
            static COUNT: Cell<usize> = const { Cell::new(0) };
        }

        pub(crate) fn next() -> io::Result<()> {
            let number = COUNT.replace(COUNT.get() + 1);
            let fails = FAILING.with_borrow(|failing| failing.contains(&number));
            if fails { Err(io::Error::other("an injected fault")) } else { Ok(()) }
        }

        /// Runs `work` while the operations with these numbers fail. Also says whether any did.
        pub(crate) fn with_failing<T>(
            failing: Range<usize>,
            work: impl FnOnce() -> T,
        ) -> (T, bool) {
            COUNT.set(0);
            FAILING.set(failing);
            let result = work();
            (result, COUNT.get() > FAILING.take().start)
        }
    }
}
