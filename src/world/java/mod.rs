//! Java Edition's files: their folders, containers and NBT, in every version's form.

pub(super) mod archive;
pub(super) mod chunk;
mod compression;
pub(super) mod files;
pub(super) mod legacy;
mod legacy_details;
pub(super) mod level;
mod linear;
pub(super) mod locate;
pub(super) mod occupants;
pub(super) mod packed;
pub(super) mod player;
pub(super) mod region;
pub(super) mod scoreboard;
pub(super) mod section;
pub(super) mod server;
pub(super) mod traces;
