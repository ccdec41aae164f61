//! Puts a picture or a film into a save.

use std::collections::{HashMap, HashSet};
use std::fs;

use rayon::prelude::*;

use super::catalog::{Catalog, Entry};
use super::journal::Journal;
use crate::error::{Error, Result};
use crate::export::map_dat;
use crate::export::transaction::Transaction;
use crate::map_color::MapImage;
use crate::world::Save;
use crate::world::map_item::MapFolder;

/// The most maps in one install. The record for undoing it must still fit in one file.
const MAX_MAPS: usize = 10_000;

/// Frames cut into tiles.
#[derive(Default)]
pub(crate) struct Reel {
    columns: u32,
    rows: u32,
    tiles: Vec<MapImage>,
    /// For each frame, its tiles' places in `tiles`.
    frames: Vec<Vec<usize>>,
    ticks: Option<u32>,
    /// The places of the tiles with each checksum.
    by_checksum: HashMap<u32, Vec<usize>>,
}

impl Reel {
    /// Every tile has a map of its own, so that a later picture can take their ids one for one.
    pub fn still(image: &MapImage) -> Self {
        let ((columns, rows), tiles) = (image.grid(), image.tiles());
        Self { columns, rows, frames: vec![(0..tiles.len()).collect()], tiles, ..Self::default() }
    }

    /// An empty film whose frames show for `ticks` each.
    pub fn film(ticks: u32) -> Self {
        Self { ticks: Some(ticks), ..Self::default() }
    }

    /// Adds a frame to a film. Equal tiles share a map.
    pub fn push(&mut self, frame: &MapImage) -> Result<()> {
        (self.columns, self.rows) = frame.grid();
        let place_of = |tile: MapImage| {
            let places = self.by_checksum.entry(crc32fast::hash(&tile.pixels)).or_default();
            places.iter().copied().find(|&place| self.tiles[place] == tile).unwrap_or_else(|| {
                places.push(self.tiles.len());
                self.tiles.push(tile);
                self.tiles.len() - 1
            })
        };
        let places = frame.tiles().into_iter().map(place_of).collect();
        self.frames.push(places);
        if self.tiles.len() > MAX_MAPS {
            return Err(Error::usage(format!(
                "the film needs more than {MAX_MAPS} maps; lower --frames or --maps"
            )));
        }
        Ok(())
    }
}

pub(crate) struct Installed {
    pub entry: Entry,
    /// How many of its maps have ids that are new to the save.
    pub new_ids: usize,
    /// The size that its name had before, if it could not keep those ids.
    pub former_size: Option<[u32; 2]>,
}

/// What the album says of a picture beside its maps.
pub(crate) struct Label {
    /// `None` names it after its first id.
    pub name: Option<String>,
    pub source: String,
    pub settings: serde_json::Value,
}

pub(crate) fn install(save: &Save, reel: &Reel, label: Label, dry_run: bool) -> Result<Installed> {
    let mut transaction = Transaction::begin(save, dry_run)?;
    let installed = plan(save, reel, label, &mut transaction)?;
    transaction.commit().map(|()| installed)
}

/// The order is what keeps the save sound: the counter, so that no map is ever above it; the record
/// for undoing; the maps; and last what refers to them.
pub(super) fn plan(
    save: &Save,
    reel: &Reel,
    label: Label,
    transaction: &mut Transaction,
) -> Result<Installed> {
    let (home, folder) = (transaction.home().to_owned(), save.maps());
    let mut catalog = Catalog::read(&home)?;
    let counter = folder.counter().map_err(|error| {
        Error::failure(format!(
            "{error}; restore it from a backup, or delete it to go on from the highest map file"
        ))
    })?;
    let in_album = catalog.pictures.iter().flat_map(Entry::owned_ids);
    let first_new = folder
        .ids()?
        .into_iter()
        .chain(counter)
        .chain(in_album)
        .max()
        .map_or(0, |last| u64::from(last) + 1);

    let name = label.name.unwrap_or_else(|| {
        let mut names = (0..).map(|clash| format!("map_{first_new}{}", "_".repeat(clash)));
        names.find(|name| catalog.get(name).is_none()).unwrap_or_default()
    });
    let previous = catalog.get(&name).cloned();
    let former_size = previous
        .as_ref()
        .map(|entry| [entry.columns, entry.rows])
        .filter(|&size| size != [reel.columns, reel.rows]);
    let mut ids = previous
        .as_ref()
        .filter(|_| former_size.is_none())
        .map(Entry::owned_ids)
        .unwrap_or_default();
    if !ids.iter().all(|&id| super::may_change(save, &folder, id, &name)) {
        ids.clear();
    }
    let spare_ids = ids.split_off(ids.len().min(reel.tiles.len()));
    let new_ids = reel.tiles.len() - ids.len();
    ids.extend(fresh_ids(&folder, first_new, new_ids)?);

    if let Some(&last) = ids.iter().max().filter(|&&last| Some(last) > counter) {
        let highest = last
            .max(first_new.saturating_sub(1).min(map_dat::last_possible_id(folder.version).into())
                as u32);
        transaction.write(folder.counter_path(), map_dat::counter_file(&folder, highest));
    }
    let unfinished = home.join(super::FOLDER).join("unfinished");
    if unfinished.exists() {
        clear_unfinished_install(save, &catalog, transaction);
    }
    let journal = journal_for(&folder, &ids, name.clone(), previous.clone())?;
    transaction.write(Journal::path(&home), journal.to_bytes());
    transaction.write(unfinished.clone(), Vec::new());
    let center = map_dat::center_for(&name);
    let files: Vec<_> =
        reel.tiles.par_iter().map(|tile| map_dat::map_file(tile, folder.version, center)).collect();
    for (&id, file) in ids.iter().zip(files) {
        if u64::from(id) < first_new {
            transaction.write(folder.map_path(id), file);
        } else {
            transaction.create(folder.map_path(id), file);
        }
    }

    let entry = Entry {
        key: previous.as_ref().map_or_else(|| catalog.free_key(&name), |entry| entry.key.clone()),
        name,
        columns: reel.columns,
        rows: reel.rows,
        frames: reel
            .frames
            .iter()
            .map(|places| places.iter().map(|&place| ids[place]).collect())
            .collect(),
        ticks: reel.ticks,
        spare_ids,
        source: label.source,
        settings: label.settings,
    };
    // A film's functions put the right maps into its frames, but nothing does so for a still.
    let shows_others = |old: &Entry| old.frames.iter().any(|ids| *ids != entry.frames[0]);
    if former_size.is_none() && entry.ticks.is_none() && previous.as_ref().is_some_and(shows_others)
    {
        save.report().warn(format_args!(
            "a wall of \"{}\" that hangs already may show other maps; hang it again",
            entry.name
        ));
    }
    catalog.set(&entry.name, Some(entry.clone()));
    catalog.write(transaction, save.version());
    transaction.remove(unfinished);
    Ok(Installed { entry, new_ids, former_size })
}

/// An install that was killed leaves maps whose ids nobody was told, and only its journal knows them.
fn clear_unfinished_install(save: &Save, catalog: &Catalog, transaction: &mut Transaction) {
    let Ok(Some(mut journal)) = Journal::read(transaction.home()) else { return };
    let listed: HashSet<u32> =
        catalog.get(&journal.name).iter().flat_map(|entry| entry.owned_ids()).collect();
    journal.created.retain(|id| !listed.contains(id));
    super::delete_maps(save, transaction, journal.created, &journal.name);
}

fn fresh_ids(
    folder: &MapFolder,
    first: u64,
    count: usize,
) -> Result<impl Iterator<Item = u32> + use<>> {
    let (end, limit) = (first + count as u64, map_dat::last_possible_id(folder.version));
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

fn journal_for(
    folder: &MapFolder,
    ids: &[u32],
    name: String,
    previous: Option<Entry>,
) -> Result<Journal> {
    let (existing, created): (Vec<u32>, _) =
        ids.iter().partition(|&&id| folder.map_path(id).exists());
    let read = |id| {
        let path = folder.map_path(id);
        fs::read(&path).map(|file| (id, file)).map_err(|cause| Error::reading(&path, cause))
    };
    Ok(Journal {
        name,
        previous,
        created,
        replaced: existing.into_iter().map(read).collect::<Result<_>>()?,
    })
}
