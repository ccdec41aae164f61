//! An album that is open for changes. Installing, removing, undoing and redoing all end here, so
//! there is one order of writing, and one way back from an interruption.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;

use super::catalog::{Catalog, Entry};
use super::history::{History, Interrupted};
use super::live::{Announcement, LiveIds};
use super::step::{MapChange, Side, Sides, Step};
use crate::error::{Error, ErrorKind, Result};
use crate::install::transaction::{Access, Transaction};
use crate::install::{map_dat, reserved};
use crate::mapart::map_file;
use crate::message::message;
use crate::nbt;
use crate::setting::Setting;
use crate::world::Save;
use crate::world::map_item::{MapFolder, MapItem};

/// What an undo or a redo did.
#[doc(hidden)]
pub struct Moved {
    /// The pictures of the step.
    pub names: Vec<String>,
    /// Whether the step removed them. Otherwise it installed them.
    pub is_removal: bool,
    /// Set if the step was never finished, so that there is nothing to redo.
    pub was_interrupted: bool,
    pub restored: Vec<u32>,
    pub deleted: Vec<u32>,
    /// How many steps can be undone and redone from here.
    pub undo_steps: usize,
    pub redo_steps: usize,
}

/// A result, with what a running game must be told of it.
pub(crate) type Announced<T> = (T, Announcement);

pub(super) struct Editor<'a> {
    pub save: &'a Save,
    pub folder: MapFolder,
    pub catalog: Catalog,
    pub access: Access,
    pub live_ids: LiveIds,
    pub announcement: Announcement,
    transaction: Transaction,
    history: History,
    /// The map files as they will be; `None` deletes one.
    pub staged: BTreeMap<u32, Option<Vec<u8>>>,
    /// The changes made through [`Self::set_map`] and [`Self::set_entry`].
    step: Step,
    /// The install or removal that had to be rolled back first, if any.
    rolled_back: Option<Moved>,
}

/// What is to become of a map that holds the pixels of neither side of a step.
#[derive(Clone, Copy)]
enum Edits {
    /// The step is stored again, so it can keep them.
    KeepInStep,
    LeaveInPlace,
}

impl<'a> Editor<'a> {
    /// Locks the world, and rolls back a change that was interrupted.
    pub fn open(save: &'a Save, access: Access) -> Result<Self> {
        let transaction = Transaction::begin(save, access)?;
        let home = transaction.home().to_owned();
        let mut editor = Self {
            save,
            folder: save.maps(),
            catalog: Catalog::read(&home)?,
            access,
            live_ids: LiveIds::new(&home),
            announcement: Announcement::default(),
            transaction,
            history: History::read(&home)?,
            staged: BTreeMap::new(),
            step: Step::default(),
            rolled_back: None,
        };
        if let Some(interrupted) = Interrupted::find(&home)? {
            editor.roll_back(interrupted)?;
        }
        Ok(editor)
    }

    fn roll_back(&mut self, Interrupted { mut step, toward, files }: Interrupted) -> Result<()> {
        let moved = self.show_side(&mut step, toward.other(), Edits::LeaveInPlace)?;
        self.write_maps_and_album()?;
        files.into_iter().try_for_each(|path| self.transaction.remove(path))?;
        self.transaction.commit()?;
        let verb = if self.transaction.is_dry_run() { "would be" } else { "was" };
        self.save.context().warn(format_args!(
            "a change to {} was interrupted, and {verb} rolled back",
            super::listed(&moved.names)
        ));
        if toward == Side::After {
            self.rolled_back = Some(Moved { was_interrupted: true, ..moved });
        }
        Ok(())
    }

    /// A map's file, if it has one. One that cannot be read is an error, as it may be anybody's.
    pub fn map_file(&self, id: u32) -> Result<Option<Vec<u8>>> {
        self.save.context().check_cancelled()?;
        if let Some(file) = self.staged.get(&id) {
            return Ok(file.clone());
        }
        let path = self.folder.map_path(id);
        match File::open(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            file => {
                let read = || nbt::read_capped(file?, super::MAX_MAP_FILE_BYTES);
                read().map(Some).map_err(|cause| Error::reading(&path, cause))
            }
        }
    }

    /// Whether an id, which now has this file, is free or still the picture's own. Warns if not.
    pub fn may_change(&self, id: u32, file: Option<&[u8]>, owner: &str) -> bool {
        // A power cut can leave a file empty.
        let Some(file) = file.filter(|file| !file.is_empty()) else { return true };
        let is_ours = bears_mark(file, owner);
        if !is_ours {
            self.save.context().warn(format_args!(
                "{} is no longer a map of \"{owner}\", so it is left alone",
                self.folder.map_path(id).display()
            ));
        }
        is_ours
    }

    /// `old` is the file that the id has now.
    pub fn set_map(&mut self, id: u32, owner: &str, old: Option<Vec<u8>>, new: Option<Vec<u8>>) {
        let first_change =
            || MapChange { owner: owner.to_owned(), file: Sides { before: old, after: None } };
        self.step.maps.entry(id).or_insert_with(first_change).file.after = new.clone();
        self.staged.insert(id, new);
    }

    /// Puts a picture's maps into the step as they are. Their files may be cleared away before it is undone.
    pub fn remember(&mut self, entry: &Entry) -> Result<()> {
        for id in entry.owned_ids() {
            let file = self.map_file(id)?;
            let file = Sides { before: file.clone(), after: file };
            self.step.maps.entry(id).or_insert(MapChange { owner: entry.name.clone(), file });
        }
        Ok(())
    }

    pub fn set_entry(&mut self, name: &str, entry: Option<Entry>) {
        let before = self.catalog.set(name, entry.clone());
        self.announcement.add(before.as_ref(), entry.as_ref());
        let sides = self.step.pictures.entry(name.to_owned());
        sides.or_insert(Sides { before, after: None }).after = entry;
    }

    /// Writes the changes. They are one step of the history, unless nothing would look different.
    pub fn commit(mut self) -> Result<Announcement> {
        if is_visible(&self.step) {
            let number = self.history.add();
            self.history.store(number, &self.step, Side::After, &mut self.transaction)?;
        }
        self.write_maps_and_album()?;
        self.transaction.commit().map(|()| self.announcement)
    }

    /// Undoes the newest step, or redoes the one that was undone last. `None` if there is none.
    pub fn move_toward(mut self, side: Side) -> Result<Option<Announced<Moved>>> {
        // Whoever undoes an interrupted install does not mean the one before it too.
        if side == Side::Before && self.rolled_back.is_some() {
            return Ok(self.rolled_back.map(|moved| (moved, self.announcement)));
        }
        let Some(number) = self.history.next_toward(side) else { return Ok(None) };
        let mut step = self.history.load(number)?;
        let moved = self.show_side(&mut step, side, Edits::KeepInStep)?;
        self.history.store(number, &step, side, &mut self.transaction)?;
        self.write_maps_and_album()?;
        self.transaction.commit()?;
        let [undo_steps, redo_steps] = [Side::After, Side::Before].map(|it| self.history.count(it));
        Ok(Some((Moved { undo_steps, redo_steps, ..moved }, self.announcement)))
    }

    /// Stages one side of a step. The other side takes what the save holds now.
    fn show_side(&mut self, step: &mut Step, side: Side, edits: Edits) -> Result<Moved> {
        let mut moved = Moved {
            names: step.pictures.keys().cloned().collect(),
            is_removal: !step.lacks_after && step.pictures.values().all(|it| it.after.is_none()),
            was_interrupted: false,
            restored: Vec::new(),
            deleted: Vec::new(),
            undo_steps: self.history.count(Side::After),
            redo_steps: self.history.count(Side::Before),
        };
        let live_ids = step.live_ids();
        for (&id, map) in &mut step.maps {
            let is_only_remembered = !step.lacks_after && map.file.before == map.file.after;
            let is_of_live_step = step.pictures.get(&map.owner).is_some_and(Sides::is_live);
            if live_ids.contains(&id) || is_of_live_step && is_only_remembered {
                continue;
            }
            if self.access.live {
                return Err(needs_closed_world(&moved.names));
            }
            let now = self.map_file(id)?;
            if !self.may_change(id, now.as_deref(), &map.owner) {
                continue;
            }
            match (&map.file[side], &now) {
                (None, None) => continue,
                _ if step.lacks_after => map.file[side.other()] = now,
                _ if is_edited(map, now.as_deref()) => {
                    self.warn_of_edit(id, side, edits);
                    match edits {
                        Edits::KeepInStep => map.file[side.other()] = now,
                        Edits::LeaveInPlace => continue,
                    }
                }
                _ => {}
            }
            let ids =
                if map.file[side].is_some() { &mut moved.restored } else { &mut moved.deleted };
            ids.push(id);
            self.staged.insert(id, map.file[side].clone());
        }
        for (name, entry) in &mut step.pictures {
            let is_live_now = self.catalog.get(name).is_some_and(|now| now.live.is_some());
            if is_live_now || entry.is_live() {
                self.reinstall(name, entry, &step.maps, side, &mut moved)?;
                continue;
            }
            let now = self.catalog.set(name, entry[side].clone());
            self.announcement.add(now.as_ref(), entry[side].as_ref());
            // An album that was lost does not cost the step its entry.
            entry[side.other()] = now.or(entry[side.other()].take());
        }
        Ok(moved)
    }

    fn warn_of_edit(&self, id: u32, side: Side, edits: Edits) {
        let outcome = match (edits, side) {
            (Edits::LeaveInPlace, _) => "it is left alone",
            (Edits::KeepInStep, Side::Before) => "`album redo` brings the edited map back",
            (Edits::KeepInStep, Side::After) => "`album undo` brings the edited map back",
        };
        self.save.context().warn(format_args!(
            "{} was edited since blockcam wrote it; {outcome}",
            self.folder.map_path(id).display()
        ));
    }

    /// The order keeps the save sound for a game that opens it after a kill: the counters, so that no
    /// map is ever above its own; the maps; what refers to them; and last the maps that go.
    fn write_maps_and_album(&mut self) -> Result<()> {
        let staged = std::mem::take(&mut self.staged);
        let (written, deleted): (Vec<_>, Vec<_>) =
            staged.iter().partition(|(_, file)| file.is_some());
        let is_counted = |id: &u32| !reserved::ALL.contains(id);
        self.live_ids.write(&mut self.transaction)?;
        if let Some(last) = written.iter().map(|&(&id, _)| id).rfind(is_counted)
            && Some(last) > super::counter(&self.folder)?
        {
            // The game would overwrite anybody's map that lies above the counter.
            let limit = map_dat::last_possible_id(self.folder.version);
            let highest = self.folder.ids()?.into_iter().rfind(is_counted);
            let highest = highest.map_or(last, |id| id.min(limit).max(last));
            let counter = map_dat::counter_file(&self.folder, highest);
            self.transaction.write(self.folder.counter_path(), counter)?;
        }
        for (&id, file) in written {
            self.transaction.set(self.folder.map_path(id), file.clone())?;
        }
        self.catalog.write(&mut self.transaction, self.save.version())?;
        for (&id, _) in deleted {
            let path = self.folder.map_path(id);
            // A running game may be saving it just now, and the next install tries again.
            if self.access.live {
                self.transaction.discard(path);
            } else {
                self.transaction.remove(path)?;
            }
        }
        // A dry run has written none of them, and goes on as if it had.
        if self.transaction.is_dry_run() {
            self.staged = staged;
        }
        Ok(())
    }
}

fn needs_closed_world(names: &[String]) -> Error {
    let cause = format!(
        "the change to {} that has to be undone or redone was made in a closed world, and needs one \
         again; leave the world or stop the server, and run `album` without ",
        super::listed(names)
    );
    Error::new(ErrorKind::WorldOpen, message![cause, Setting::Live])
}

pub(super) fn bears_mark(file: &[u8], owner: &str) -> bool {
    decode(file).is_some_and(|map| map.center == map_file::center_for(owner).map(i64::from))
}

pub(super) fn decode(file: &[u8]) -> Option<MapItem> {
    MapItem::from_nbt(&nbt::parse_stream(file).ok()?)
}

/// The game saves maps again in its own way, so equal pictures need not be equal files.
fn looks_the_same(a: Option<&[u8]>, b: Option<&[u8]>) -> bool {
    let image = |file: Option<&[u8]>| decode(file?).map(|map| map.image);
    a == b || image(a).is_some_and(|a| Some(a) == image(b))
}

fn is_edited(map: &MapChange, now: Option<&[u8]>) -> bool {
    let sides = [map.file.before.as_deref(), map.file.after.as_deref()];
    now.is_some_and(|now| !now.is_empty())
        && !sides.contains(&now)
        && !sides.iter().any(|&side| looks_the_same(side, now))
}

/// Whether a step changes a map or a wall, and not just what the album says of it.
fn is_visible(step: &Step) -> bool {
    let changes_wall = |entry: &Sides<Entry>| {
        entry.before.as_ref().map(Entry::wall) != entry.after.as_ref().map(Entry::wall)
    };
    let changes_map =
        |map: &MapChange| !looks_the_same(map.file.before.as_deref(), map.file.after.as_deref());
    step.pictures.values().any(changes_wall) || step.maps.values().any(changes_map)
}
