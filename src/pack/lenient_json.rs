//! JSON as loosely as the game has read it, since packs that people typed rely on that.

use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, Error};
use serde_json::Value;

use crate::nbt;

/// Overlooks a byte order mark, comments, and anything after the first value. Of a key that is given twice
/// the last counts, and `1.0` will do for `1`.
pub(super) fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    nbt::check_json(bytes).map_err(Error::custom)?;
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let parse = |bytes: &[u8]| T::deserialize(&mut serde_json::Deserializer::from_slice(bytes));
    parse(bytes).or_else(|_| {
        let text = String::from_utf8_lossy(&without_comments(bytes)).into_owned();
        // The first fault is the one that knows its line.
        parse(text.as_bytes()).or_else(|fault| {
            let tree = Value::deserialize(&mut serde_json::Deserializer::from_str(&text))?;
            from_tree(tree).map_err(|_| fault)
        })
    })
}

pub(super) fn from_tree<T: DeserializeOwned>(mut tree: Value) -> serde_json::Result<T> {
    make_whole(&mut tree);
    T::deserialize(tree)
}

fn make_whole(json: &mut Value) {
    match json {
        Value::Array(list) => list.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        _ => {
            if let Some(whole) = json.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 1e15) {
                *json = (whole as i64).into();
            }
        }
    }
}

/// Reads `true` or `"true"`.
pub(super) fn flag<'de, D: Deserializer<'de>>(json: D) -> Result<Option<bool>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected true or false")]
    enum Flag {
        Bare(bool),
        Quoted(String),
    }
    Ok(Option::deserialize(json)?.map(|flag| match flag {
        Flag::Bare(value) => value,
        Flag::Quoted(text) => text.eq_ignore_ascii_case("true"),
    }))
}

/// Comments become blanks, so that an error keeps its line and column. `json-strip-comments` would also take
/// trailing commas, and so draw models that the game refuses.
fn without_comments(json: &[u8]) -> Vec<u8> {
    let mut bytes = json.to_vec();
    let mut at = 0;
    let mut is_in_string = false;
    while at < bytes.len() {
        let ending: &[u8] = match (is_in_string, &bytes[at..]) {
            (false, [b'/', b'/', ..]) => b"\n",
            (false, [b'/', b'*', ..]) => b"*/",
            (_, rest) => {
                is_in_string ^= rest[0] == b'"';
                at += if rest[0] == b'\\' { 2 } else { 1 };
                continue;
            }
        };
        let length = bytes[at + 2..].windows(ending.len()).position(|window| window == ending);
        let end = length.map_or(bytes.len(), |length| at + 2 + length + ending.len());
        bytes[at..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        at = end;
    }
    bytes
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn comments_are_skipped_but_not_within_strings() {
        let text =
            b"\xef\xbb\xbf{ // one\n \"a\": /* two */ \"x\\\"//y\", \"b\": \"\xe9\" } trailing";
        assert_eq!(parse_json::<Value>(text).unwrap(), json!({"a": "x\"//y", "b": "\u{fffd}"}));
        assert_eq!(parse_json::<Value>(b"/* a\nb */ {\n!").unwrap_err().line(), 3);
    }
}
