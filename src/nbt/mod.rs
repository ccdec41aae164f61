//! NBT, the game's binary format, read safely: sizes are capped and the structure is checked
//! before fastnbt sees it.

mod file;
mod guard;
pub(crate) mod value;

pub(crate) use file::{
    NbtError, gzip, parse, parse_packed, parse_stream, read_capped, read_file, to_gzip,
};
pub(crate) use guard::{Cursor, Malformed};
