//! Words, ranges and SNBT.

use fastnbt::{IntArray, Value};

/// Splits at `separator`, except within brackets and quotes.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let is_break = |c| {
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '[' | '{' if !is_quoted => depth += 1,
            ']' | '}' if !is_quoted => depth -= 1,
            _ => return c == separator && depth == 0 && !is_quoted,
        }
        false
    };
    if text.is_empty() { Vec::new() } else { text.split(is_break).collect() }
}

/// The ends of `1..2`, `1..`, `..2` or `1`.
pub fn range(text: &str) -> [f64; 2] {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    [(low, f64::MIN), (high, f64::MAX)]
        .map(|(end, open)| if end.is_empty() { open } else { end.parse().unwrap() })
}

pub fn in_range(value: f64, text: &str) -> bool {
    let [low, high] = range(text);
    (low..=high).contains(&value)
}

pub fn snbt(text: &str) -> Value {
    let inside = |open: char, close: char| text.strip_prefix(open)?.strip_suffix(close);
    if let Some(fields) = inside('{', '}') {
        let field = |field| {
            let key = split(field, ':')[0];
            (key.trim_matches('"').to_owned(), snbt(&field[key.len() + 1..]))
        };
        Value::Compound(split(fields, ',').into_iter().map(field).collect())
    } else if let Some(ints) = inside('[', ']').and_then(|items| items.strip_prefix("I;")) {
        Value::IntArray(IntArray::new(ints.split(',').map(|int| int.parse().unwrap()).collect()))
    } else if let Some(items) = inside('[', ']') {
        Value::List(split(items, ',').into_iter().map(snbt).collect())
    } else if let Some(string) = inside('"', '"') {
        Value::String(string.to_owned())
    } else if let Some(byte) = text.strip_suffix('b') {
        Value::Byte(byte.parse().unwrap())
    } else if let Some(float) = text.strip_suffix('f') {
        Value::Float(float.parse().unwrap())
    } else if let Some(double) = text.strip_suffix('d') {
        Value::Double(double.parse().unwrap())
    } else {
        Value::Int(text.parse().unwrap_or_else(|_| panic!("unknown SNBT {text}")))
    }
}
