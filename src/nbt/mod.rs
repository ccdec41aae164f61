//! NBT, the game's binary format, read safely: sizes are capped and the structure is checked
//! before fastnbt sees it.

mod file;
mod guard;
mod part;
mod sieve;
pub(crate) mod snbt;
pub(crate) mod syntax;
pub(crate) mod value;
mod weight;

pub(crate) use file::{
    Document, GZIP_SIGNATURE, MAX_FILE_BYTES, NbtError, parse, parse_stream, read_capped, to_gzip,
};
pub(crate) use guard::{Cursor, Malformed};
pub(crate) use part::{Part, ROOT_HEADER};
pub(crate) use sieve::{Fate, Sieve};
pub(crate) use weight::check_json;

/// The contents of a byte array, which NBT calls signed.
pub(crate) fn unsigned(array: &[i8]) -> Vec<u8> {
    array.iter().map(|&byte| byte as u8).collect()
}
