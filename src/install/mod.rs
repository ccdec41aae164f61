//! Everything that changes a save: maps, the album and our data packs.

pub(crate) mod album;
mod lock;
pub(crate) mod map_dat;
mod pack_files;
mod queue;
pub(crate) mod recorder;
mod transaction;

pub(crate) use self::lock::WorldLock;
