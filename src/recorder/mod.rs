//! The recorder from the outside: its pack goes into a save, and its takes come back out.

mod playback;
mod private;
mod take;

use std::collections::BTreeSet;
use std::path::PathBuf;

pub(crate) use self::private::{PrivateStorage, Scheme};
pub(crate) use self::take::{Take, Takes};
use crate::datapack::recorder::{self, NAMESPACE};
use crate::error::{Error, Result};
use crate::export::pack_files;
use crate::export::transaction::Transaction;
use crate::version::GameVersion;
use crate::world::{DimensionId, Save};

pub(crate) fn folder(save: &Save) -> PathBuf {
    save.data_home().join("datapacks").join(NAMESPACE)
}

pub(crate) fn is_installed(save: &Save) -> bool {
    // The pack's description outlasts it if someone has added files of their own.
    let folder = folder(save);
    let functions = folder.join("data").join(NAMESPACE);
    folder.join("pack.mcmeta").exists()
        && ["function", "functions"]
            .iter()
            .any(|name| functions.join(name).join("internal").exists())
}

/// Writes the pack for the save's version, over an older one if there is any.
pub(crate) fn install(save: &Save, dry_run: bool) -> Result<()> {
    if save.version() < GameVersion::V1_16 {
        return Err(Error::failure(format!(
            "the recorder needs Minecraft 1.16 or later, and {} is from {}; F3+C with --tp \
             or --path works in any version",
            save.path().display(),
            save.version()
        )));
    }
    let usual = [DimensionId::overworld(), DimensionId::nether(), DimensionId::end()];
    let own = save.dimensions().iter().map(|dimension| &dimension.id);
    let dimensions: BTreeSet<_> = usual.iter().chain(own).map(DimensionId::as_str).collect();
    let pack = recorder::pack(save.version(), &Vec::from_iter(dimensions));
    let mut transaction = Transaction::begin(save, dry_run)?;
    pack_files::put(&mut transaction, NAMESPACE, Some(&pack))?;
    transaction.commit()
}

/// The takes stay, as they lie in the game's own files. Says whether there was a pack.
pub(crate) fn remove(save: &Save, dry_run: bool) -> Result<bool> {
    let mut transaction = Transaction::begin(save, dry_run)?;
    let was_installed = is_installed(save);
    pack_files::put(&mut transaction, NAMESPACE, None)?;
    transaction.commit().map(|()| was_installed)
}
