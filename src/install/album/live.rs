//! Pictures that change while the game runs.
//!
//! The game keeps every map that it has read, and every miss. So each change is a new generation of
//! files under ids that were never used, and even an undo installs the old pixels anew.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::catalog::{self, Entry, FORMAT, Lineage};
use super::editor::{Editor, Moved, bears_mark};
use super::step::{MapChange, Side, Sides};
use super::tile_set::TileSet;
use crate::datapack::swap::Score;
use crate::error::{Error, Result};
use crate::fs::atomic;
use crate::install::reserved;
use crate::install::transaction::Transaction;

/// More maps than players make between two installs.
const COUNTER_MARGIN: u32 = 1_000_000;

/// `blockcam/live.json`: the last live id that was handed out. It outlasts that id's file.
pub(super) struct LiveIds {
    path: PathBuf,
    /// Known once one has been asked for.
    next: Option<u32>,
    is_raised: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    last_id: u32,
}

/// What a running game must be told, so that it shows what the album now has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Announcement {
    /// Whether the pack has changed in more than its ids. Reading it again also raises every score.
    pub needs_reload: bool,
    /// Of the live pictures that were installed, by name.
    pub stills: BTreeMap<String, Score>,
    /// Their functions hold ids, so a score alone does not change them.
    pub films: BTreeMap<String, Score>,
}

impl Announcement {
    pub(super) fn add(&mut self, before: Option<&Entry>, after: Option<&Entry>) {
        let (Some(before), Some(after)) = (before, after) else {
            self.needs_reload = true;
            return;
        };
        let is_live_still = |entry: &Entry| entry.live.is_some() && entry.ticks.is_none();
        let is_swap = is_live_still(before) && is_live_still(after) && have_one_size(before, after);
        self.needs_reload |= !is_swap && before.wall() != after.wall();
        if after.live.is_some() {
            let scores = if after.ticks.is_some() { &mut self.films } else { &mut self.stills };
            scores.insert(after.name.clone(), Score::of(&after.wall()));
        }
    }
}

impl LiveIds {
    pub fn new(home: &Path) -> Self {
        Self { path: home.join(super::FOLDER).join("live.json"), next: None, is_raised: false }
    }

    /// Call this before any map is written.
    pub fn write(&mut self, transaction: &mut Transaction) -> Result<()> {
        let Some(next) = self.next.filter(|_| std::mem::take(&mut self.is_raised)) else {
            return Ok(());
        };
        let stored = Stored { format: FORMAT, last_id: next - 1 };
        transaction.write(self.path.clone(), serde_json::to_vec(&stored).expect("plain data"))
    }

    fn last_stored(&self) -> Result<Option<u32>> {
        let Some(json) = atomic::read_if_any(&self.path)? else { return Ok(None) };
        catalog::check_format(&self.path, &json)?;
        let advice = "move it away to go on from the highest map file";
        let stored: Stored = serde_json::from_slice(&json)
            .map_err(|cause| Error::reading(&self.path, format!("{cause}; {advice}")))?;
        Ok(Some(stored.last_id))
    }
}

impl Editor<'_> {
    pub fn next_live_id(&mut self) -> Result<u32> {
        if let Some(next) = self.live_ids.next {
            return Ok(next);
        }
        let near = reserved::LIVE.start - COUNTER_MARGIN..reserved::LIVE.end;
        if let Some(counter) = super::counter(&self.folder)?.filter(|it| near.contains(it)) {
            return Err(Error::failure(format!(
                "the game's map counter stands at {counter}, so it would overwrite live maps, which \
                 start at {}; install under a new name while the world is closed",
                reserved::LIVE.start
            )));
        }
        let own = self.catalog.pictures().flat_map(Entry::owned_ids);
        let used = own.chain(self.folder.ids()?).chain(self.live_ids.last_stored()?);
        let last = used.filter(|id| reserved::LIVE.contains(id)).max();
        Ok(*self.live_ids.next.insert(last.map_or(reserved::LIVE.start, |last| last + 1)))
    }

    /// Stages the tiles as a picture's next generation, and fills in the entry's ids.
    pub fn add_generation(&mut self, entry: Entry, tiles: &TileSet) -> Result<Entry> {
        let files = tiles.files(&entry.name, self.folder.version, self.save.context())?;
        if let Some(previous) = self.catalog.get(&entry.name).cloned() {
            self.remember(&previous)?;
        }
        let places = tiles.ids(|place| place as u32);
        let entry = self.renumbered(Entry { frames: places, ..entry }, files.len())?;
        for (id, file) in (entry.frames[0][0]..).zip(files) {
            self.set_map(id, &entry.name, None, Some(file));
        }
        Ok(entry)
    }

    /// Stages one side of a live picture's step. The step stays as it is, as a store of pixels.
    pub fn reinstall(
        &mut self,
        name: &str,
        entries: &Sides<Entry>,
        maps: &BTreeMap<u32, MapChange>,
        side: Side,
        moved: &mut Moved,
    ) -> Result<()> {
        let now = self.catalog.get(name).cloned();
        let entry = match (&entries[side], &now) {
            (wanted, now) if wanted == now => return Ok(()),
            (Some(wanted), _) => {
                let (entry, files) = self.with_files(wanted, maps, side)?;
                let entry = self.renumbered(entry, files.len())?;
                for (id, file) in (entry.frames[0][0]..).zip(files) {
                    self.staged.insert(id, Some(file));
                    moved.restored.push(id);
                }
                Some(entry)
            }
            (None, now) => {
                let first_map = entries[side.other()].as_ref().map(|entry| entry.frames[0][0]);
                let first_map = first_map.and_then(|id| maps.get(&id));
                let had_no_maps = first_map.is_some_and(|map| map.file[side].is_none());
                if let Some(now) = now.as_ref().filter(|_| had_no_maps) {
                    moved.deleted.extend(self.clear_generations(now, u32::MAX)?);
                }
                None
            }
        };
        self.announcement.add(now.as_ref(), entry.as_ref());
        self.catalog.set(name, entry);
        Ok(())
    }

    /// Stages the deletion of a live picture's files below an id, and returns their ids. The game may
    /// have written some again since they were last deleted.
    pub fn clear_generations(&mut self, entry: &Entry, below: u32) -> Result<Vec<u32>> {
        let Some(Lineage { since, .. }) = entry.live else { return Ok(Vec::new()) };
        // Two names may share a mark.
        let others = self.catalog.pictures().filter(|other| other.name != entry.name);
        let spared: BTreeSet<_> = others.flat_map(Entry::owned_ids).collect();
        let span = since.max(reserved::LIVE.start)..below.min(reserved::LIVE.end);
        let mut cleared = Vec::new();
        for id in self.folder.ids()? {
            if span.contains(&id)
                && !spared.contains(&id)
                && self.map_file(id)?.is_some_and(|file| bears_mark(&file, &entry.name))
            {
                cleared.push(id);
            }
        }
        self.staged.extend(cleared.iter().map(|&id| (id, None)));
        Ok(cleared)
    }

    /// The files that a picture had on one side of a step, and its entry with their places for ids.
    fn with_files(
        &self,
        entry: &Entry,
        maps: &BTreeMap<u32, MapChange>,
        side: Side,
    ) -> Result<(Entry, Vec<Vec<u8>>)> {
        let mut entry = entry.clone();
        let mut places = BTreeMap::new();
        let mut files = Vec::new();
        for id in entry.frames.iter_mut().flatten() {
            if !places.contains_key(id) {
                let file = match maps.get(id).and_then(|map| map.file[side].clone()) {
                    Some(file) => Some(file),
                    None => self.map_file(*id)?,
                };
                let lost = || Error::reading(&self.folder.map_path(*id), "it is gone");
                places.insert(*id, files.len() as u32);
                files.push(file.ok_or_else(lost)?);
            }
            *id = places[id];
        }
        Ok((entry, files))
    }

    /// Turns the places in an entry's frames into `count` fresh ids. Of the generations before, only
    /// the last stays, for the frames that have yet to change.
    fn renumbered(&mut self, mut entry: Entry, count: usize) -> Result<Entry> {
        let first = self.next_live_id()?;
        if count > (reserved::LIVE.end - first) as usize {
            return Err(Error::failure(format!(
                "{} has used up its {} live map ids",
                self.folder.path.display(),
                reserved::LIVE.len()
            )));
        }
        let previous =
            self.catalog.get(&entry.name).filter(|it| have_one_size(it, &entry)).cloned();
        if let Some(previous) = &previous {
            self.clear_generations(previous, previous.frames[0][0])?;
        }
        entry.live = Some(match previous {
            Some(Entry { live: Some(lineage), .. }) => lineage,
            Some(fixed) => Lineage { since: first, former_ids: fixed.frames[0].clone() },
            None => Lineage { since: first, former_ids: Vec::new() },
        });
        entry.frames.iter_mut().flatten().for_each(|place| *place += first);
        entry.spare_ids.clear();
        self.live_ids.next = Some(first + count as u32);
        self.live_ids.is_raised = true;
        Ok(entry)
    }
}

fn have_one_size(a: &Entry, b: &Entry) -> bool {
    [a.columns, a.rows] == [b.columns, b.rows]
}
