//! How much memory a document would take once parsed, told before any is spent.
//!
//! A tag can be one byte in its file, far less when compressed, and hundreds in a tree of values. The
//! unit of weight is what a plain tag takes there: about 128 bytes, with its container's spare room.

use super::guard::Malformed;

/// What any document may weigh, however small its file.
pub(super) const BASE_WEIGHT: usize = 1_000_000;

/// Real files weigh about one for each of their compressed bytes.
const WEIGHT_PER_STORED_BYTE: usize = 4;

/// What a compound with any fields adds, as its hash table has four slots at least.
pub(super) const TABLE_WEIGHT: usize = 2;

/// A JSON object is a B-tree, whose smallest node takes 630 bytes.
const JSON_OBJECT_WEIGHT: usize = 4;

pub(super) fn allowed_for(stored_bytes: usize) -> usize {
    BASE_WEIGHT + WEIGHT_PER_STORED_BYTE * stored_bytes
}

/// Refuses JSON of too many values. Punctuation within strings counts too, which errs on the safe side.
pub(crate) fn check_json(json: &[u8]) -> Result<(), Malformed> {
    let weight = |byte: &u8| match byte {
        b'{' => JSON_OBJECT_WEIGHT,
        b'[' | b',' => 1,
        _ => 0,
    };
    let is_light = json.iter().map(weight).sum::<usize>() <= BASE_WEIGHT;
    if is_light { Ok(()) } else { Err(Malformed::TooHeavy(BASE_WEIGHT)) }
}
