//! Puts pictures and films into a save.

use std::collections::BTreeSet;

use super::catalog::Entry;
use super::editor::{Announced, Editor, decode};
use super::key::Keys;
use super::tile_set::TileSet;
use crate::error::{Error, Result};
use crate::install::{Access, map_dat, reserved};
use crate::world::Save;
use crate::world::map_item::MapFolder;

/// A picture that waits to be installed.
pub(crate) struct Install {
    pub tiles: TileSet,
    /// `None` names it after its first id.
    pub name: Option<String>,
    /// The file or folder name of what it shows.
    pub source: String,
    pub settings: serde_json::Value,
}

pub(crate) struct Installed {
    pub entry: Entry,
    /// How many of its maps have ids that are new to the save.
    pub new_ids: usize,
    /// The picture of that name before, if any: whether it looked just the same.
    pub was_the_same: Option<bool>,
}

/// Installs pictures as one step of the history. One that cannot be planned fails alone, and a failure
/// to write fails them all.
pub(crate) fn install(
    save: &Save,
    pictures: Vec<Install>,
    access: Access,
) -> Result<Announced<Vec<Result<Installed>>>> {
    let editor = Editor::open(save, access)?;
    let counter = super::counter(&editor.folder)?;
    let mut installer = Installer {
        next_id: editor.catalog.next_free_id(&editor.folder.ids()?, counter),
        keys: Keys::beside(editor.catalog.pictures().map(|entry| entry.key.clone())),
        editor,
    };
    let installed: Vec<_> = pictures.into_iter().map(|picture| installer.add(picture)).collect();
    save.context().check_cancelled()?;
    let Installer { editor, .. } = installer;
    let is_needed = installed.iter().any(Result::is_ok);
    Ok((installed, if is_needed { editor.commit()? } else { editor.announcement }))
}

struct Installer<'a> {
    editor: Editor<'a>,
    keys: Keys,
    next_id: u64,
}

/// A map id, with the file that it has now.
type Slot = (u32, Option<Vec<u8>>);

impl Installer<'_> {
    /// Changes nothing if it fails.
    fn add(&mut self, Install { tiles, name, source, settings }: Install) -> Result<Installed> {
        self.editor.save.context().check_cancelled()?;
        let name = name.map_or_else(|| self.unused_name(), Ok)?;
        let previous = self.editor.catalog.get(&name).cloned();
        let same_size = previous.as_ref().filter(|entry| self.has_size_of(entry, &tiles));
        let was_the_same = previous.as_ref().map(|entry| self.shows(entry, &tiles)).transpose()?;
        let entry = Entry {
            key: previous.as_ref().map_or_else(|| self.keys.take(&name), |entry| entry.key.clone()),
            name,
            columns: tiles.columns,
            rows: tiles.rows,
            frames: Vec::new(),
            ticks: tiles.ticks,
            spare_ids: Vec::new(),
            source,
            settings,
            live: None,
        };
        let is_live =
            self.editor.access.live || previous.as_ref().is_some_and(|it| it.live.is_some());
        let (entry, new_ids) = match same_size {
            // It keeps its ids, which spares the server's memory.
            Some(same) if is_live && was_the_same == Some(true) => {
                (Entry { source: entry.source, settings: entry.settings, ..same.clone() }, 0)
            }
            _ if is_live => (self.editor.add_generation(entry, &tiles)?, tiles.tiles.len()),
            _ => self.replace_maps(entry, &tiles, same_size)?,
        };
        self.editor.set_entry(&entry.name, Some(entry.clone()));
        Ok(Installed { entry, new_ids, was_the_same })
    }

    /// Fills in the entry's ids, which are those of `same_size` as far as they go. Also counts the new ones.
    fn replace_maps(
        &mut self,
        entry: Entry,
        tiles: &TileSet,
        same_size: Option<&Entry>,
    ) -> Result<(Entry, usize)> {
        let mut slots = same_size.map_or(Ok(Vec::new()), |entry| self.own_slots(entry))?;
        let spare_slots = slots.split_off(slots.len().min(tiles.tiles.len()));
        let new_ids = tiles.tiles.len() - slots.len();
        let first = reserved::clear_of(self.next_id, new_ids as u64);
        slots.extend(fresh_ids(&self.editor.folder, first, new_ids)?.map(|id| (id, None)));
        self.next_id = first + new_ids as u64;

        let entry = Entry {
            frames: tiles.ids(|place| slots[place].0),
            spare_ids: spare_slots.into_iter().map(|(id, _)| id).collect(),
            ..entry
        };
        if let Some(previous) = same_size {
            self.warn_of_stale_wall(previous, &entry);
        }

        let cx = self.editor.save.context();
        let files = tiles.files(&entry.name, self.editor.folder.version, cx)?;
        for ((id, old), new) in slots.into_iter().zip(files) {
            self.editor.set_map(id, &entry.name, old, Some(new));
        }
        Ok((entry, new_ids))
    }

    /// Whether a picture's maps hold just these tiles.
    fn shows(&self, entry: &Entry, tiles: &TileSet) -> Result<bool> {
        let shape = (entry.columns, entry.rows, entry.ticks, entry.frames.len());
        if shape != (tiles.columns, tiles.rows, tiles.ticks, tiles.frames.len()) {
            return Ok(false);
        }
        let pairs = entry.frames.iter().flatten().zip(tiles.frames.iter().flatten());
        for (&id, &place) in BTreeSet::from_iter(pairs) {
            let map = self.editor.map_file(id)?.and_then(|file| decode(&file));
            if map.is_none_or(|map| map.image != tiles.tiles[place]) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn unused_name(&mut self) -> Result<String> {
        let is_live = self.editor.access.live;
        let id = if is_live { self.editor.next_live_id()?.into() } else { self.next_id };
        let mut name = format!("map_{id}");
        while self.editor.catalog.get(&name).is_some() {
            name.push('_');
        }
        Ok(name)
    }

    /// Says so if it has not.
    fn has_size_of(&self, Entry { name, columns, rows, .. }: &Entry, tiles: &TileSet) -> bool {
        let is_same = [*columns, *rows] == [tiles.columns, tiles.rows];
        if !is_same {
            self.editor.save.context().note(format_args!(
                "\"{name}\" was {columns}x{rows} maps, so it takes new ids; the old maps stay"
            ));
        }
        is_same
    }

    /// All of a picture's ids, or none if somebody else now has one of them.
    fn own_slots(&self, entry: &Entry) -> Result<Vec<Slot>> {
        let mut slots = Vec::new();
        for id in entry.owned_ids() {
            let file = self.editor.map_file(id)?;
            if !self.editor.may_change(id, file.as_deref(), &entry.name) {
                return Ok(Vec::new());
            }
            slots.push((id, file));
        }
        Ok(slots)
    }

    /// A film's functions put the right maps into its frames, but nothing does so for a still.
    fn warn_of_stale_wall(&self, old: &Entry, new: &Entry) {
        if new.ticks.is_none() && old.frames.iter().any(|ids| *ids != new.frames[0]) {
            self.editor.save.context().warn(format_args!(
                "a wall of \"{}\" that hangs already may show other maps; hang it again",
                new.name
            ));
        }
    }
}

fn fresh_ids(
    folder: &MapFolder,
    first: u64,
    count: usize,
) -> Result<impl Iterator<Item = u32> + use<>> {
    let end = first + count as u64;
    let limit = map_dat::last_possible_id(folder.version);
    if count > 0 && end > u64::from(limit) + 1 {
        return Err(Error::failure(format!(
            "{} has no {count} free map ids: the next is {first}, and Minecraft {} counts \
             up to {limit}",
            folder.path.display(),
            folder.version
        )));
    }
    Ok((first..end).map(|id| id as u32))
}
