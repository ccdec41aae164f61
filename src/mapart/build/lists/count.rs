//! Numbers of blocks, as people write them.

use crate::mapart::build::naming::shown;

pub(crate) const STACK: u64 = 64;
pub(crate) const SHULKER_BOX: u64 = 27 * STACK;

/// What may stand between the thousands of a number.
const GROUP_MARKS: [char; 7] = [',', '.', ' ', '\u{202f}', '\'', '’', '_'];

/// How many blocks a unit holds. No unit at all means single blocks.
pub(super) fn unit_size(unit: &str) -> Option<u64> {
    match unit.trim().to_lowercase().replace('_', " ").as_str() {
        "" | "x" | "block" | "blocks" | "item" | "items" | "piece" | "pieces" | "pcs" | "each" => {
            Some(1)
        }
        "stack" | "stacks" | "st" => Some(STACK),
        "shulker" | "shulkers" | "shulker box" | "shulker boxes" | "sb" => Some(SHULKER_BOX),
        _ => None,
    }
}

/// Whether the text is a unit of many blocks.
pub(super) fn is_bulk_unit(text: &str) -> bool {
    unit_size(text) > Some(1)
}

/// Whether the text has the shape of a count, be it a valid one or not: `-5`, `1.5 stacks`, `x64`.
pub(super) fn is_amount(text: &str) -> bool {
    let is_term = |term: &str| {
        let (number, unit) = split_unit(term);
        let is_numeric = |c: char| c.is_ascii_digit() || GROUP_MARKS.contains(&c);
        number.chars().all(is_numeric) && unit_size(unit).is_some()
    };
    text.contains(|c: char| c.is_ascii_digit())
        && text.trim_start_matches(['-', 'x', '×', '*']).split('+').all(is_term)
}

/// Reads `1200`, `1,200`, `1.200`, `1 200`, `1200.00` or `3 stacks + 20`. The file's `separator` tells
/// how it would write decimals.
pub(super) fn parse(text: &str, separator: Option<char>) -> Result<u64, String> {
    let invalid =
        || format!("{} is not a count; write 500, `8 stacks` or `2 shulker boxes`", shown(text));
    text.split('+').try_fold(0_u64, |sum, term| {
        let (number, unit) = split_unit(term);
        let (value, size) = whole_number(number).zip(unit_size(unit)).ok_or_else(invalid)?;
        if may_have_decimals(number, size, separator) {
            return Err(format!(
                "{} may be in thousands or have decimals; write a whole number without a mark",
                shown(term)
            ));
        }
        value.checked_mul(size).and_then(|blocks| blocks.checked_add(sum)).ok_or_else(invalid)
    })
}

fn split_unit(term: &str) -> (&str, &str) {
    let (number, unit) = term.split_at(term.find(char::is_alphabetic).unwrap_or(term.len()));
    (number.trim(), unit)
}

fn whole_number(text: &str) -> Option<u64> {
    let text =
        [".0", ".00", ",0", ",00"].iter().find_map(|end| text.strip_suffix(end)).unwrap_or(text);
    let Some(mark) = text.chars().find(|c| GROUP_MARKS.contains(c)) else {
        return text.parse().ok();
    };
    let (first, rest) = text.split_once(mark)?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3);
    text.replace(mark, "").parse().ok().filter(|_| is_grouped)
}

/// `1.500` blocks can only be 1500, as there are no half blocks. But `1.500 stacks` may be a stack and
/// a half, and `2.000` may be 2 in a file whose decimals follow a point.
fn may_have_decimals(number: &str, unit_size: u64, separator: Option<char>) -> bool {
    let Some((whole, decimals)) = number.split_once(['.', ',']) else { return false };
    let decimal_mark = match separator {
        Some(',') => ".",
        Some(';') => ",",
        _ => "",
    };
    let is_round = number[whole.len()..].strip_suffix("000") == Some(decimal_mark);
    decimals.len() == 3 && (unit_size > 1 || is_round)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_may_be_marked_in_any_usual_way() {
        for text in ["1200", "1,200", "1.200", "1 200", "1’200", "1.200,00", "18 stacks + 48"] {
            assert_eq!(parse(text, Some(',')), Ok(1200), "{text}");
        }
        assert_eq!([parse("2,000", Some(',')), parse("2.000", Some(';'))], [Ok(2000), Ok(2000)]);
    }

    #[test]
    fn what_may_be_a_fraction_is_refused() {
        for text in ["1.5", "0.500", "1234.567", "1,200.000", "1.500 stacks", "2.000", "-5", "5+"] {
            assert!(is_amount(text) && parse(text, Some(',')).is_err(), "{text}");
        }
        assert!(parse("2,000", Some(';')).unwrap_err().contains("decimals"));
    }
}
