//! Puts the recorder's data pack into a save, and takes it out.

use std::collections::BTreeSet;

use super::pack_files;
use super::transaction::{Access, Transaction};
use crate::datapack::recorder::{self, NAMESPACE};
use crate::error::{Error, Result};
use crate::message::message;
use crate::setting::Setting;
use crate::version::GameVersion;
use crate::world::{DimensionId, Save};

/// Writes the pack for the save's version, over an older one if there is any.
pub(crate) fn install(save: &Save, dry_run: bool) -> Result<()> {
    if save.version() < GameVersion::V1_16 {
        return Err(Error::failure(message![
            format!(
                "the recorder needs Minecraft 1.16 or later, and {} is from {}; F3+C with ",
                save.path().display(),
                save.version()
            ),
            Setting::Tp,
            " or ",
            Setting::Path,
            " works in any version"
        ]));
    }
    let usual = [DimensionId::overworld(), DimensionId::nether(), DimensionId::end()];
    let own = save.dimensions().iter().map(|dimension| &dimension.id);
    let dimensions: BTreeSet<_> = usual.iter().chain(own).map(DimensionId::as_str).collect();
    let pack = recorder::pack(save.version(), &Vec::from_iter(dimensions));
    let mut transaction = Transaction::begin(save, Access::closed(dry_run))?;
    pack_files::put(&mut transaction, NAMESPACE, Some(&pack))?;
    transaction.commit()
}

/// The takes stay, as they lie in the game's own files. Says whether there was a pack.
pub(crate) fn remove(save: &Save, dry_run: bool) -> Result<bool> {
    let mut transaction = Transaction::begin(save, Access::closed(dry_run))?;
    let was_installed = save.has_pack(NAMESPACE);
    pack_files::put(&mut transaction, NAMESPACE, None)?;
    transaction.commit().map(|()| was_installed)
}
