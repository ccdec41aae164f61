//! The pictures that were installed in a save, with a history to go back and forth in.

mod catalog;
mod editor;
mod format_1;
mod history;
mod install;
pub(super) mod key;
mod live;
mod step;
#[cfg(test)]
mod tests;
mod tile_set;

pub(crate) use catalog::{Catalog, Entry, check_name};
pub use editor::Moved;
pub(crate) use install::{Install, install};
pub(crate) use live::Announcement;
pub(crate) use tile_set::TileSet;

use self::editor::{Announced, Editor};
use self::history::Interrupted;
use self::step::Side;
use super::Access;
use crate::error::{Error, Result};
use crate::map_color::{MAP_SIZE, MapImage};
use crate::message::message;
use crate::setting::Setting;
use crate::world::Save;
use crate::world::map_item::MapFolder;

/// The folder inside a world that holds the album.
const FOLDER: &str = "blockcam";

/// A map's pixels take 16 KiB, and its banners and frames little more.
const MAX_MAP_FILE_BYTES: usize = 16 << 20;

/// The album, once a change that was interrupted has been rolled back.
pub(crate) fn read(save: &Save) -> Result<Catalog> {
    if Interrupted::is_in(&save.data_home())
        && let Err(cause) = Editor::open(save, Access::default())
    {
        save.context().warn(format_args!(
            "a change to the album was interrupted, and cannot be rolled back now: {cause}"
        ));
    }
    Catalog::of(save)
}

/// Takes back the newest step. The counter stays, so its ids are not handed out again.
pub(crate) fn undo(save: &Save, access: Access) -> Result<Announced<Moved>> {
    Editor::open(save, access)?.move_toward(Side::Before)?.ok_or_else(|| {
        Error::failure(format!("there is no install to undo in {}", save.path().display()))
    })
}

/// Makes the step that was undone last again.
pub(crate) fn redo(save: &Save, access: Access) -> Result<Announced<Moved>> {
    Editor::open(save, access)?.move_toward(Side::After)?.ok_or_else(|| {
        Error::failure(format!("there is nothing to redo in {}", save.path().display()))
    })
}

/// Forgets a picture and its functions. Returns the ids of the map files that were deleted.
pub(crate) fn remove(
    save: &Save,
    name: &str,
    with_maps: bool,
    access: Access,
) -> Result<Announced<Vec<u32>>> {
    let mut editor = Editor::open(save, access)?;
    let entry = editor.catalog.find(name)?.clone();
    if with_maps && access.live && entry.live.is_none() {
        let cause =
            format!("the game holds the maps of \"{name}\", so they cannot be deleted with ");
        return Err(Error::usage(message![cause, Setting::Live]));
    }
    if entry.live.is_some() {
        editor.remember(&entry)?;
    }
    let mut deleted = Vec::new();
    for id in if with_maps { entry.owned_ids() } else { Vec::new() } {
        let file = editor.map_file(id)?;
        if file.is_some() && editor.may_change(id, file.as_deref(), &entry.name) {
            editor.set_map(id, &entry.name, file, None);
            deleted.push(id);
        }
    }
    if with_maps {
        deleted.extend(editor.clear_generations(&entry, u32::MAX)?);
    }
    editor.set_entry(&entry.name, None);
    Ok((deleted, editor.commit()?))
}

/// One frame of a picture, as its map files now hold it.
pub(crate) fn show(save: &Save, entry: &Entry, frame: usize) -> Result<MapImage> {
    let mut image = MapImage::blank(entry.columns * MAP_SIZE, entry.rows * MAP_SIZE);
    for (tile, &id) in (0..).zip(&entry.frames[frame]) {
        image.set_tile(tile % entry.columns, tile / entry.columns, &save.read_map(id)?.image);
    }
    Ok(image)
}

/// `"cat"`, `"cat", "dog"`, or the first few and how many more.
pub fn listed(names: &[String]) -> String {
    const NAMED: usize = 5;
    let quoted: Vec<_> = names.iter().take(NAMED).map(|name| format!("\"{name}\"")).collect();
    match names.len() {
        ..=NAMED => quoted.join(", "),
        count => format!("{} and {} more", quoted.join(", "), count - NAMED),
    }
}

fn counter(folder: &MapFolder) -> Result<Option<u32>> {
    folder.counter().map_err(|error| {
        Error::failure(format!(
            "{error}; restore it from a backup, or delete it to go on from the highest map file"
        ))
    })
}
