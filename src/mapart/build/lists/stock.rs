//! How many of each block a player owns.

use std::collections::BTreeMap;

use super::count::{self, is_amount, is_bulk_unit, unit_size};
use super::csv::{Row, SEPARATORS};
use super::list::{COUNT_HEADINGS, Header, List, Unread};
use crate::error::{Error, Result};
use crate::mapart::build::naming::{block_named, is_block, is_container, shown};

/// These head the counts only if nothing plainer does: they may as well be a need, or a row's number.
const VAGUE_COUNT_HEADINGS: &[&str] = &["total", "number"];
const UNIT_HEADINGS: &[&str] = &["unit", "units"];

/// Counts by block name. A block that is not listed is unlimited.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stock {
    counts: BTreeMap<String, u64>,
    pub(in crate::mapart::build) unread: Unread,
}

/// What one row says.
struct Holding {
    name: String,
    count: u64,
    is_count_first: bool,
}

/// Where a row has its parts.
#[derive(Clone, Copy)]
struct Columns {
    block: usize,
    count: usize,
    unit: Option<usize>,
    /// Whether the column after the count is known to hold numbers of its own.
    is_followed_by_numbers: bool,
}

struct Reader<'a> {
    separator: Option<char>,
    header: Option<&'a Header>,
    /// As the header has them.
    columns: Option<Columns>,
    unread: Unread,
}

impl Stock {
    /// Warnings will call the list `name`.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self> {
        List::parse(bytes, name).and_then(Self::from_list).map_err(Error::failure)
    }

    pub fn of(&self, name: &str) -> Option<u64> {
        self.counts.get(name).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.counts.keys().map(String::as_str)
    }

    /// Rows for one block add up, as chests do.
    fn from_list(list: List) -> Result<Self, String> {
        let List { separator, titles, header, rows, mut unread } = list;
        titles.iter().try_for_each(check_title)?;
        let columns = header.as_ref().map(|header| Columns::headed(header, &rows)).transpose()?;
        if let Some((header, columns)) = header.as_ref().zip(columns) {
            unread.add_columns(header, |column| columns.includes(column));
        }
        let mut reader = Reader { separator, header: header.as_ref(), columns, unread };
        let holdings =
            rows.iter().map(|row| reader.holding(row).map_err(|problem| row.about(problem)));
        let holdings = holdings.collect::<Result<Vec<_>, _>>()?;

        let is_row_number =
            |(holding, number): (&Holding, u64)| holding.is_count_first && holding.count == number;
        if holdings.is_empty() {
            return Err("it lists no blocks; write lines such as red_wool,500".into());
        } else if holdings.len() > 1 && holdings.iter().zip(1..).all(is_row_number) {
            return Err(
                rows[0].about("the rows seem to be numbered; put each count after its block")
            );
        }
        let mut counts = BTreeMap::<_, u64>::new();
        for Holding { name, count, .. } in holdings {
            let total = counts.entry(name).or_default();
            *total = total.saturating_add(count);
        }
        Ok(Self { counts, unread: reader.unread })
    }
}

impl Columns {
    fn headed(header: &Header, rows: &[Row]) -> Result<Self, String> {
        let only = |names| match header.columns(names)[..] {
            [first, second, ..] => Err(header.row.about(format_args!(
                "either {} or {} may be meant; rename or remove one of the columns",
                shown(header.row.cell(first)),
                shown(header.row.cell(second))
            ))),
            ref columns => Ok(columns.first().copied()),
        };
        let count = match only(COUNT_HEADINGS)? {
            Some(column) => column,
            None => only(VAGUE_COUNT_HEADINGS)?
                .ok_or_else(|| header.row.about("no column is headed `count`"))?,
        };
        let is_own_number = |cell: &str| is_amount(cell) && !starts_with_thousands(cell);
        Ok(Self {
            block: header.block_column,
            count,
            unit: only(UNIT_HEADINGS)?,
            is_followed_by_numbers: header.is_of_materials()
                || rows.iter().any(|row| is_own_number(row.cell(count + 1))),
        })
    }

    /// Without headings, the count is the row's first number, and the block its first other cell.
    fn found_in(row: &Row) -> Self {
        let first = |is_count: bool| row.filled().find(|(_, cell)| is_amount(cell) == is_count);
        let block = first(false).map_or(row.cells.len(), |(column, _)| column);
        let count = first(true).map_or(block + 1, |(column, _)| column);
        Self { block, count, unit: None, is_followed_by_numbers: false }
    }

    fn includes(self, column: usize) -> bool {
        column == self.block || column == self.count || Some(column) == self.unit
    }
}

impl Reader<'_> {
    fn holding(&mut self, row: &Row) -> Result<Holding, String> {
        if let [(_, line)] = row.filled().take(2).collect::<Vec<_>>()[..] {
            let [block, count] = split_words(line);
            return self.holding_of(block, count, line.starts_with(count));
        }
        let columns = self.columns.unwrap_or_else(|| Columns::found_in(row));
        let (count, next) = (row.cell(columns.count), row.cell(columns.count + 1));
        if self.separator == Some(',')
            && !columns.is_followed_by_numbers
            && ends_with_thousands(count)
            && starts_with_thousands(next)
        {
            return Err(format!(
                "{} is two cells; write the count without a comma, or move the other number",
                shown(&format!("{count},{next}"))
            ));
        }
        let count = with_unit(count, columns.unit.map_or("", |column| row.cell(column)))?;
        let holding =
            self.holding_of(row.cell(columns.block), &count, columns.count < columns.block)?;
        for (column, cell) in row.filled().filter(|&(column, _)| !columns.includes(column)) {
            match self.header.filter(|header| column < header.row.cells.len()) {
                Some(header) if header.is_of_materials() => {}
                Some(header) => self.check_headed(cell, header.row.cell(column), holding.count)?,
                None => {
                    check_unheaded(cell)?;
                    self.unread.add_note(row, cell);
                }
            }
        }
        Ok(holding)
    }

    fn holding_of(
        &self,
        block: &str,
        count: &str,
        is_count_first: bool,
    ) -> Result<Holding, String> {
        let name = block_named(block)?.short_name().to_owned();
        if count.is_empty() {
            return Err(format!("{name} has no count; write {name},500"));
        }
        Ok(Holding { name, count: count::parse(count, self.separator)?, is_count_first })
    }

    /// Under another heading, stacks and boxes may only restate the count.
    fn check_headed(&self, cell: &str, heading: &str, count: u64) -> Result<(), String> {
        let agrees = if let Some(size) = unit_size(heading).filter(|&size| size > 1) {
            let stated = cell.replace(',', ".").parse::<f64>();
            !is_amount(cell)
                || stated.is_ok_and(|stated| (stated - count as f64 / size as f64).abs() < 1.0)
        } else if is_amount(cell) {
            !speaks_of_bulk(cell) || count::parse(cell, self.separator) == Ok(count)
        } else {
            is_container(cell) || !is_bulk_unit(cell)
        };
        if agrees {
            return Ok(());
        }
        Err(format!(
            "{} under {} may change the count of {count}; write the whole count in one cell, as \
             in `2 stacks + 5`, or head a column `unit`",
            shown(cell),
            shown(heading)
        ))
    }
}

/// A cell without a heading passes as a note only if it cannot be a count, a unit or another block.
fn check_unheaded(cell: &str) -> Result<(), String> {
    let remedy = if is_amount(cell) {
        "is a second number; keep one, or head the columns, as in `row,block,count`"
    } else if speaks_of_bulk(cell) {
        "may be a unit; write it with its number, as in `2 stacks`, or head its column `unit` or `where`"
    } else if names_material(cell) {
        "is a second block; give it a line of its own"
    } else {
        return Ok(());
    };
    Err(format!("{} {remedy}", shown(cell)))
}

fn check_title(title: &Row) -> Result<(), String> {
    match title.filled().find(|(_, cell)| speaks_of_bulk(cell) || names_material(cell)) {
        Some((_, cell)) => Err(title.about(format_args!(
            "{} is above the headings and may change the counts; move it, or put # before it",
            shown(cell)
        ))),
        None => Ok(()),
    }
}

fn speaks_of_bulk(text: &str) -> bool {
    let is_bulk = |word: &str| is_bulk_unit(word) && !is_container(word) || word == "boxes";
    let without_number = text.trim_start_matches(|c: char| !c.is_alphabetic());
    is_bulk_unit(without_number) || text.split(|c: char| !c.is_alphabetic()).any(is_bulk)
}

/// `blue wool 6` does, and `chest 6` does not.
fn names_material(cell: &str) -> bool {
    let [block, _] = split_words(cell);
    is_block(block) && !is_container(block)
}

fn with_unit(count: &str, unit: &str) -> Result<String, String> {
    match unit_size(unit) {
        Some(1) => Ok(count.to_owned()),
        Some(_) if count.is_empty() => Ok(String::new()),
        Some(_) if !count.contains('+') => Ok(format!("{count} {unit}")),
        Some(_) => Err(format!("{} is a sum; write its units within it", shown(count))),
        None => {
            Err(format!("{} is not a unit; write blocks, stacks or shulker boxes", shown(unit)))
        }
    }
}

/// Whether a comma after this might have marked thousands.
fn ends_with_thousands(cell: &str) -> bool {
    (1..=3).contains(&cell.bytes().rev().take_while(u8::is_ascii_digit).count())
}

/// Whether a comma before this might have marked thousands.
fn starts_with_thousands(cell: &str) -> bool {
    cell.bytes().take_while(u8::is_ascii_digit).count() == 3 && is_amount(cell)
}

/// Splits `red wool 500`, `red_wool: 500` or `500 red wool` into the block and the count.
fn split_words(line: &str) -> [&str; 2] {
    let is_gap = |c: char| " :=|".contains(c) || SEPARATORS.contains(&c);
    if line.starts_with(|c: char| c.is_ascii_digit()) {
        return line.split_once(is_gap).map_or(["", line], |(count, block)| [block, count]);
    }
    let after_state = line.find(']').unwrap_or(0);
    let Some(digit) = line[after_state..].find(|c: char| c.is_ascii_digit()) else {
        return [line, ""];
    };
    let before = &line[..after_state + digit];
    let (block, count) = line.split_at(before.strip_suffix('-').unwrap_or(before).len());
    let block = block.trim_end_matches(is_gap);
    [block.strip_suffix(" x").unwrap_or(block), count]
}

#[cfg(test)]
mod tests;
