//! An album that is open for changes. Installing, removing, undoing and redoing all end here, so
//! there is one order of writing, and one way back from an interruption.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;

use super::catalog::{Catalog, Entry};
use super::history::{History, Interrupted};
use super::step::{MapChange, Side, Sides, Step};
use crate::error::{Error, Result};
use crate::install::map_dat;
use crate::install::transaction::Transaction;
use crate::mapart::map_file;
use crate::nbt;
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

pub(super) struct Editor<'a> {
    pub save: &'a Save,
    pub folder: MapFolder,
    pub catalog: Catalog,
    transaction: Transaction,
    history: History,
    /// The map files as they will be; `None` deletes one.
    staged: BTreeMap<u32, Option<Vec<u8>>>,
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
    pub fn open(save: &'a Save, dry_run: bool) -> Result<Self> {
        let transaction = Transaction::begin(save, dry_run)?;
        let home = transaction.home().to_owned();
        let mut editor = Self {
            save,
            folder: save.maps(),
            catalog: Catalog::read(&home)?,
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
        let mark = map_file::center_for(owner).map(i64::from);
        let is_ours = decode(file).is_some_and(|map| map.center == mark);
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

    pub fn set_entry(&mut self, name: &str, entry: Option<Entry>) {
        let before = self.catalog.set(name, entry.clone());
        let sides = self.step.pictures.entry(name.to_owned());
        sides.or_insert(Sides { before, after: None }).after = entry;
    }

    /// Writes the changes. They are one step of the history, unless nothing would look different.
    pub fn commit(mut self) -> Result<()> {
        if is_visible(&self.step) {
            let number = self.history.add();
            self.history.store(number, &self.step, Side::After, &mut self.transaction)?;
        }
        self.write_maps_and_album()?;
        self.transaction.commit()
    }

    /// Undoes the newest step, or redoes the one that was undone last. `None` if there is none.
    pub fn move_toward(mut self, side: Side) -> Result<Option<Moved>> {
        // Whoever undoes an interrupted install does not mean the one before it too.
        if side == Side::Before && self.rolled_back.is_some() {
            return Ok(self.rolled_back);
        }
        let Some(number) = self.history.next_toward(side) else { return Ok(None) };
        let mut step = self.history.load(number)?;
        let moved = self.show_side(&mut step, side, Edits::KeepInStep)?;
        self.history.store(number, &step, side, &mut self.transaction)?;
        self.write_maps_and_album()?;
        self.transaction.commit()?;
        Ok(Some(Moved {
            undo_steps: self.history.count(Side::After),
            redo_steps: self.history.count(Side::Before),
            ..moved
        }))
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
        for (&id, map) in &mut step.maps {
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
            let now = self.catalog.set(name, entry[side].clone());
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

    /// The order keeps the save sound for a game that opens it after a kill: the counter, so that no
    /// map is ever above it; the maps; what refers to them; and last the maps that go.
    fn write_maps_and_album(&mut self) -> Result<()> {
        let (written, deleted): (Vec<_>, Vec<_>) =
            self.staged.iter().partition(|(_, file)| file.is_some());
        if let Some(&(&last, _)) = written.last()
            && Some(last) > super::counter(&self.folder)?
        {
            // The game would overwrite anybody's map that lies above the counter.
            let limit = map_dat::last_possible_id(self.folder.version);
            let highest = self.folder.ids()?.last().map_or(last, |&id| id.min(limit).max(last));
            let counter = map_dat::counter_file(&self.folder, highest);
            self.transaction.write(self.folder.counter_path(), counter)?;
        }
        for (&id, file) in written {
            self.transaction.set(self.folder.map_path(id), file.clone())?;
        }
        self.catalog.write(&mut self.transaction, self.save.version())?;
        for (&id, _) in deleted {
            self.transaction.remove(self.folder.map_path(id))?;
        }
        Ok(())
    }
}

fn decode(file: &[u8]) -> Option<MapItem> {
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
