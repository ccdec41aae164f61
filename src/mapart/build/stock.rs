//! How many of each block a player owns.

use std::collections::BTreeMap;
use std::path::Path;

use super::material::block_named;
use super::sheet::{self, BLOCK_HEADINGS, Row};
use crate::error::Result;

const COUNT_HEADINGS: &[&str] =
    &["count", "amount", "quantity", "qty", "available", "total", "number", "stock", "owned"];
pub(crate) const STACK: u64 = 64;
pub(crate) const SHULKER_BOX: u64 = 27 * STACK;

/// Counts by block name. A block that is not listed is unlimited.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stock(BTreeMap<String, u64>);

impl Stock {
    pub fn read(path: &Path) -> Result<Self> {
        sheet::read(path, Self::from_rows)
    }

    pub(super) fn of(&self, name: &str) -> Option<u64> {
        self.0.get(name).copied()
    }

    /// Rows for one block add up, as chests do.
    pub(super) fn from_rows(rows: Vec<Row>) -> Result<Self, String> {
        let (header, rows) = sheet::split_header(rows);
        let columns = header.as_ref().map(columns).transpose()?;
        let mut stock = Self::default();
        for row in &rows {
            let (name, count) = entry(row, columns).map_err(|problem| row.error(problem))?;
            let total = stock.0.entry(name).or_default();
            *total = total.saturating_add(count);
        }
        if stock.0.is_empty() {
            return Err("it lists no blocks; write lines such as red_wool,500".into());
        }
        Ok(stock)
    }
}

/// Where the blocks and the counts are.
fn columns(header: &Row) -> Result<(usize, usize), String> {
    let first_of = |names: &[&str]| names.iter().find_map(|name| header.heading(&[name]));
    first_of(BLOCK_HEADINGS)
        .zip(first_of(COUNT_HEADINGS))
        .ok_or_else(|| header.error("no column is headed `count`"))
}

fn entry(row: &Row, columns: Option<(usize, usize)>) -> Result<(String, u64), String> {
    let is_count = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit());
    let cell = |at: usize| row.cells.get(at).map_or("", String::as_str);
    let (block, count) = match (columns, row.cells.as_slice()) {
        (_, [only]) => split_words(only),
        (Some((block, count)), _) => (cell(block), cell(count)),
        (None, [first, second, ..]) if is_count(first) => (second.as_str(), first.as_str()),
        (None, _) => (cell(0), cell(1)),
    };
    let name = block_named(block)?.short_name().to_owned();
    let was_split = |rest: &str| rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
    if columns.is_none_or(|columns| columns == (0, 1)) && row.cells.len() == 3 && was_split(cell(2))
    {
        return Err(format!("`{count},{}` is two cells; write the count without a comma", cell(2)));
    }
    match parse_count(count) {
        Some(count) => Ok((name, count)),
        None if count.is_empty() => Err(format!("{name} has no count; write {name},500")),
        None => Err(format!(
            "`{}` is not a count of {name}; write 500, `8 stacks` or `2 shulker boxes`",
            count.escape_debug()
        )),
    }
}

/// Splits `red wool 500`, `red_wool: 500` or `500 red wool` into the block and the count.
fn split_words(line: &str) -> (&str, &str) {
    let at = line.find(|c: char| c.is_ascii_digit());
    match at.map(|at| at - usize::from(line[..at].ends_with('-'))) {
        Some(0) => line.split_once(' ').map_or((line, ""), |(count, block)| (block, count)),
        Some(at) => {
            let block = line[..at].trim_end_matches([' ', ':', '=', '|']);
            (block.strip_suffix(" x").unwrap_or(block), &line[at..])
        }
        None => (line, ""),
    }
}

/// Reads `1200`, `1,200`, `1.200`, `1 200`, `1200.00` or `3 stacks + 20`.
fn parse_count(text: &str) -> Option<u64> {
    let term = |text: &str| {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let size = match unit.trim().to_lowercase().as_str() {
            "" | "x" | "block" | "blocks" => 1,
            "stack" | "stacks" | "st" => STACK,
            "shulker" | "shulkers" | "shulker box" | "shulker boxes" | "sb" => SHULKER_BOX,
            _ => return None,
        };
        whole_number(number.trim())?.checked_mul(size)
    };
    text.split('+').try_fold(0_u64, |sum, text| sum.checked_add(term(text)?))
}

fn whole_number(text: &str) -> Option<u64> {
    let text =
        [".0", ".00", ",0", ",00"].iter().find_map(|end| text.strip_suffix(end)).unwrap_or(text);
    let mut groups = text.split([',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’', '_']);
    let first = groups.next()?.parse().ok()?;
    groups.try_fold(first, |number: u64, group| {
        number.checked_mul(1000)?.checked_add(group.parse().ok().filter(|_| group.len() == 3)?)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Stock, String> {
        Stock::from_rows(sheet::parse(text.as_bytes())?)
    }

    #[test]
    fn the_usual_layouts_read_alike() {
        for text in [
            "red_wool,1792",
            "Block;Count\nRed Wool;1.792",
            "count\tnote\tblock\n1 792\tchest\tred_wool",
            "\"Item\",\"Total\",\"Available\"\n\"Red Wool\",\"9\",\"1,792\"",
            "minecraft:red_wool: 1792",
            "red wool x 28 stacks",
            "1792x red wool",
            "My chests\n\n,block,count\n,red_wool,1792\n,Total,1792",
            "\tred_wool\t1792",
            "1792.00,red_wool",
            "red_wool = 1 shulker box + 64",
            "red_wool,1000\nred_wool,792",
        ] {
            let stock = read(text).unwrap();
            assert_eq!((stock.of("red_wool"), stock.of("stone")), (Some(1792), None), "{text}");
        }
    }

    #[test]
    fn a_doubtful_count_is_refused_with_its_line() {
        for (line, reason) in [
            ("red_wool,-5", "not a count"),
            ("red_wool -5", "not a count"),
            ("red_wool,1.5", "not a count"),
            ("red_wool,lots", "not a count"),
            ("red_wool,99999999999999999999999", "not a count"),
            ("red_wool,1,200", "without a comma"),
            ("red_wool", "no count"),
            ("red_woool,5", "did you mean"),
        ] {
            let error = read(&format!("block,count\n\n{line}")).unwrap_err();
            assert!(error.starts_with("line 3") && error.contains(reason), "{error}");
        }
    }
}
