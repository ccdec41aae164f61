//! Everything that changes a save: maps, the album and our data packs.

pub(crate) mod album;
pub(crate) mod bundle;
mod lock;
pub(crate) mod map_dat;
mod pack_files;
mod queue;
pub(crate) mod recorder;
pub(crate) mod reserved;
mod transaction;

pub(crate) use self::lock::WorldLock;
pub(crate) use self::transaction::Access;
