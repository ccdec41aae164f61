//! The pictures that were installed in a save: putting them in, and taking them back.

mod catalog;
mod install;
mod journal;
#[cfg(test)]
mod tests;

pub(crate) use catalog::{Catalog, Entry, check_name};
pub(crate) use install::{Installed, Label, Reel, install};

use self::journal::Journal;
use crate::error::{Error, Result};
use crate::export::map_dat;
use crate::export::transaction::Transaction;
use crate::map_color::{MAP_SIZE, MapImage};
use crate::world::Save;
use crate::world::map_item::{MapFolder, MapItem};

/// The folder inside a world that holds the album.
const FOLDER: &str = "blockcam";

/// What [`undo`] did.
pub(crate) struct Undone {
    pub name: String,
    pub restored: Vec<u32>,
    pub deleted: Vec<u32>,
}

/// Takes back the last install. The counter stays, so its ids are not handed out again.
pub(crate) fn undo(save: &Save, dry_run: bool) -> Result<Undone> {
    let mut transaction = Transaction::begin(save, dry_run)?;
    let undone = plan_undo(save, &mut transaction)?;
    transaction.commit().map(|()| undone)
}

fn plan_undo(save: &Save, transaction: &mut Transaction) -> Result<Undone> {
    let (home, folder) = (transaction.home().to_owned(), save.maps());
    let mut catalog = Catalog::read(&home)?;
    let journal = Journal::read(&home)?.ok_or_else(|| {
        Error::failure(format!("there is no install to undo in {}", save.path().display()))
    })?;
    let name = journal.name;

    let mut restored = Vec::new();
    for (id, bytes) in
        journal.replaced.into_iter().filter(|&(id, _)| may_change(save, &folder, id, &name))
    {
        transaction.write(folder.map_path(id), bytes);
        restored.push(id);
    }
    catalog.set(&name, journal.previous);
    catalog.write(transaction, save.version());
    let deleted = delete_maps(save, transaction, journal.created, &name);
    transaction.remove(Journal::path(&home));
    Ok(Undone { name, restored, deleted })
}

/// Forgets a picture and its functions. Returns the ids of the map files that were deleted.
pub(crate) fn remove(save: &Save, name: &str, with_maps: bool, dry_run: bool) -> Result<Vec<u32>> {
    let mut transaction = Transaction::begin(save, dry_run)?;
    let home = transaction.home().to_owned();
    let mut catalog = Catalog::read(&home)?;
    let entry = catalog.find(name)?.clone();
    if Journal::read(&home)
        .is_ok_and(|journal| journal.is_some_and(|journal| journal.name == entry.name))
    {
        transaction.remove(Journal::path(&home));
    }
    let ids = if with_maps { entry.owned_ids() } else { Vec::new() };
    let deleted = delete_maps(save, &mut transaction, ids, &entry.name);
    catalog.set(&entry.name, None);
    catalog.write(&mut transaction, save.version());
    transaction.commit().map(|()| deleted)
}

/// A picture as its map files now hold it; for a film, its first frame.
pub(crate) fn show(save: &Save, entry: &Entry) -> Result<MapImage> {
    let mut image = MapImage::blank(entry.columns * MAP_SIZE, entry.rows * MAP_SIZE);
    for (tile, &id) in (0..).zip(&entry.frames[0]) {
        image.set_tile(tile % entry.columns, tile / entry.columns, &save.read_map(id)?.image);
    }
    Ok(image)
}

fn delete_maps(
    save: &Save,
    transaction: &mut Transaction,
    mut ids: Vec<u32>,
    name: &str,
) -> Vec<u32> {
    let folder = save.maps();
    ids.retain(|&id| folder.map_path(id).exists() && may_change(save, &folder, id, name));
    ids.iter().for_each(|&id| transaction.remove(folder.map_path(id)));
    ids
}

/// Whether an id is free or still the picture's own. Warns if not.
fn may_change(save: &Save, folder: &MapFolder, id: u32, name: &str) -> bool {
    let path = folder.map_path(id);
    let is_ours = !std::fs::metadata(&path).is_ok_and(|file| file.len() > 0)
        || MapItem::read(&path)
            .is_ok_and(|map| map.center == map_dat::center_for(name).map(i64::from));
    if !is_ours {
        save.report().warn(format_args!(
            "{} is no longer a map of \"{name}\", so it is left alone",
            path.display()
        ));
    }
    is_ours
}
