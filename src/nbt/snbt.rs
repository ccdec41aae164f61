//! NBT as text: the game's SNBT in and out, and JSON out.

use std::collections::{BTreeMap, HashMap};

use fastnbt::{ByteArray, IntArray, LongArray, Value};
use serde_json::json;
use winnow::combinator::{opt, terminated};
use winnow::prelude::*;
use winnow::token::one_of;

use super::syntax::{Parsed, SyntaxError, expect, has, items_until, space, string, word};
use super::value::items;

const MAX_DEPTH: usize = 128;

/// Reads `{...}` from the start of the input.
pub(crate) fn compound(input: &mut &str) -> Parsed<Value> {
    expect(input, '{')?;
    fields(input, 0)
}

fn fields(input: &mut &str, depth: usize) -> Parsed<Value> {
    let field = |input: &mut &str| {
        let start = *input;
        let key = string(input)?;
        if start == *input {
            return Err(SyntaxError::at(start, "expected a key"));
        }
        expect(input, ':')?;
        Ok((key, value(input, depth + 1)?))
    };
    Ok(Value::Compound(items_until(input, '}', field)?.into_iter().collect()))
}

fn value(input: &mut &str, depth: usize) -> Parsed<Value> {
    if depth > MAX_DEPTH {
        Err(SyntaxError::at(input, format_args!("this is nested more than {MAX_DEPTH} deep")))
    } else if has(input, '{')? {
        fields(input, depth)
    } else if has(input, '[')? {
        list(input, depth)
    } else if input.starts_with(['"', '\'']) {
        string(input).map(Value::String)
    } else {
        match word(input)? {
            "" => Err(SyntaxError::at(input, "expected a value")),
            word => Ok(number(word).unwrap_or_else(|| Value::String(word.to_owned()))),
        }
    }
}

fn list(input: &mut &str, depth: usize) -> Parsed<Value> {
    let start = *input;
    let kind = opt(terminated(one_of(['B', 'I', 'L']), (space, ';', space))).parse_next(input)?;
    let items = items_until(input, ']', |input| value(input, depth + 1))?;
    let list = match kind {
        None => Some(Value::List(items)),
        Some('B') => integers(&items).map(ByteArray::new).map(Value::ByteArray),
        Some('I') => integers(&items).map(IntArray::new).map(Value::IntArray),
        Some(_) => integers(&items).map(LongArray::new).map(Value::LongArray),
    };
    list.ok_or_else(|| SyntaxError::at(start, "an array holds whole numbers of its own size"))
}

fn integers<T: TryFrom<i64>>(items: &[Value]) -> Option<Vec<T>> {
    let integer = |item: &Value| match item {
        Value::Float(_) | Value::Double(_) => None,
        item => item.as_i64()?.try_into().ok(),
    };
    items.iter().map(integer).collect()
}

/// `None` for any other word, which is a string.
fn number(word: &str) -> Option<Value> {
    let word = word.to_ascii_lowercase();
    match word.as_str() {
        "true" => return Some(Value::Byte(1)),
        "false" => return Some(Value::Byte(0)),
        word if !word.trim_start_matches(['+', '-', '.']).starts_with(char::is_numeric) => {
            return None;
        }
        _ => {}
    }
    let word = word.replace('_', "");
    if let Some(hex) = word.strip_prefix("0x") {
        return u32::from_str_radix(hex, 16).ok().map(|bits| Value::Int(bits as i32));
    }
    let (digits, suffix) = word.split_at_checked(word.len() - 1)?;
    match suffix {
        "b" => digits.parse().ok().map(Value::Byte),
        "s" => digits.parse().ok().map(Value::Short),
        "i" => digits.parse().ok().map(Value::Int),
        "l" => digits.parse().ok().map(Value::Long),
        "f" => digits.parse().ok().map(Value::Float),
        "d" => digits.parse().ok().map(Value::Double),
        _ if word.contains(['.', 'e']) => word.parse().ok().map(Value::Double),
        _ => word.parse().ok().map(Value::Int),
    }
}

fn sorted(fields: &HashMap<String, Value>) -> BTreeMap<&String, &Value> {
    fields.iter().collect()
}

/// On one line, with the keys in order.
pub(crate) fn to_text(value: &Value) -> String {
    fn joined(parts: impl Iterator<Item = String>) -> String {
        parts.collect::<Vec<_>>().join(", ")
    }
    let field = |(key, value): (&String, &Value)| {
        let is_word = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        format!(
            "{}: {}",
            if is_word { key.clone() } else { json!(key).to_string() },
            to_text(value)
        )
    };
    match value {
        Value::Byte(n) => format!("{n}b"),
        Value::Short(n) => format!("{n}s"),
        Value::Int(n) => n.to_string(),
        Value::Long(n) => format!("{n}L"),
        Value::Float(n) => format!("{n:?}f"),
        Value::Double(n) => format!("{n:?}d"),
        Value::String(text) => json!(text).to_string(),
        Value::ByteArray(array) => {
            format!("[B; {}]", joined(array.iter().map(|n| format!("{n}b"))))
        }
        Value::IntArray(array) => format!("[I; {}]", joined(array.iter().map(i32::to_string))),
        Value::LongArray(array) => {
            format!("[L; {}]", joined(array.iter().map(|n| format!("{n}L"))))
        }
        Value::List(_) => format!("[{}]", joined(items(value).map(to_text))),
        Value::Compound(fields) => format!("{{{}}}", joined(sorted(fields).into_iter().map(field))),
    }
}

/// Numbers lose their types, and arrays become lists.
pub(crate) fn to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Byte(_) | Value::Short(_) | Value::Int(_) | Value::Long(_) => json!(value.as_i64()),
        // By way of its text, so that 0.1f does not become 0.10000000149.
        Value::Float(n) => json!(n.to_string().parse::<f64>().ok()),
        Value::Double(n) => json!(n),
        Value::String(text) => json!(text),
        Value::ByteArray(array) => json!(array[..]),
        Value::IntArray(array) => json!(array[..]),
        Value::LongArray(array) => json!(array[..]),
        Value::List(_) => items(value).map(to_json).collect(),
        Value::Compound(fields) => {
            sorted(fields).into_iter().map(|(key, value)| (key, to_json(value))).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;

    use super::*;

    fn parse(mut text: &str) -> Result<Value, String> {
        let whole = text;
        compound(&mut text).map_err(|error| error.within(whole).to_string())
    }

    #[test]
    fn every_type_is_read_and_written_back() {
        let text = r#"{ a: 1b, 'b c' : [1s, 2S,], d: [I; -1, 0x10], e: [L;3l], f: [B;true], g: .5f,
            h: 1e3, i: 1_000, j: "x\"\n\u00e9", k: 1x, l: 300b, m: {n: [{}]}, o: 7L, p: 2d, q: [B]}"#;
        let expected = nbt!({
            "a": 1_i8, "b c": [1_i16, 2_i16], "d": [I; -1, 16], "e": [L; 3], "f": [B; 1], "g": 0.5_f32,
            "h": 1000.0, "i": 1000, "j": "x\"\né", "k": "1x", "l": "300b", "m": {"n": [{}]}, "o": 7_i64,
            "p": 2.0, "q": ["B"],
        });
        assert_eq!(parse(text), Ok(expected.clone()));
        assert_eq!(parse(&to_text(&expected)), Ok(expected));
    }

    #[test]
    fn a_fault_has_a_column() {
        let deep = format!("{{a:{}", "[".repeat(100_000));
        for (text, message) in [
            ("{a 1}", "column 4: expected `:`"),
            ("{a:}", "column 4: expected a value"),
            ("{é:'x}", "column 4: this quote"),
            (r"{a:'\q'}", "column 6: this cannot follow"),
            ("{a:[I;1.5]}", "column 5: an array"),
            ("{a:1", "column 5: expected `,` or `}`"),
            (&deep, "nested more than"),
        ] {
            assert!(parse(text).is_err_and(|error| error.contains(message)), "{message}");
        }
    }

    #[test]
    fn json_has_plain_numbers() {
        let value = nbt!({"a": 0.1_f32, "b": [I; 1], "c": [{"": 1_i8}, {"": "x"}]});
        assert_eq!(to_json(&value), json!({"a": 0.1, "b": [1], "c": [1, "x"]}));
    }
}
