//! A list of blocks that was typed or saved from a spreadsheet: its headings, its rows, and what in it
//! goes unread.

use super::csv::{Csv, Row, SEPARATORS};
use crate::context::Context;
use crate::io::decode_text;
use crate::mapart::build::naming::{is_block, is_container, shown};

/// How the header of a build's list of materials begins. Such a list also serves as a stock.
pub(crate) const MATERIAL_HEADINGS: [&str; 4] = ["block", "count", "stacks", "shulker_boxes"];

pub(crate) const MAX_BYTES: u64 = 1 << 20;
const MAX_TITLE_ROWS: usize = 10;
/// The most warnings about one list.
const MAX_WARNINGS: usize = 5;

/// What the column of blocks may be called, best first.
const BLOCK_HEADINGS: &[&str] =
    &["block", "blocks", "item", "items", "material", "materials", "name", "id", "block id"];
pub(super) const COUNT_HEADINGS: &[&str] =
    &["count", "amount", "quantity", "qty", "available", "stock", "owned"];
/// Columns that are plainly for people, so that passing over them needs no warning.
const NOTE_HEADINGS: &[&str] = &["note", "notes", "comment", "where", "location", "chest"];

pub(super) struct List {
    pub separator: Option<char>,
    /// The rows above the header.
    pub titles: Vec<Row>,
    pub header: Option<Header>,
    pub rows: Vec<Row>,
    pub unread: Unread,
}

pub(super) struct Header {
    pub row: Row,
    pub block_column: usize,
}

/// Warnings about the parts of a list that were passed over.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::mapart::build) struct Unread {
    file: String,
    warnings: Vec<String>,
    count: usize,
}

impl List {
    /// Warnings will call it `name`.
    pub fn parse(bytes: &[u8], name: &str) -> Result<Self, String> {
        let csv = Csv::new(&decode(bytes)?)?;
        let mut rows = csv.rows()?;
        rows.iter().try_for_each(check_hides_no_row)?;
        rows.pop_if(|last| is_total(last));

        let mut unread = Unread { file: name.to_owned(), ..Unread::default() };
        for line in &csv.doubtful_comments {
            unread.add(|| {
                format!("line {line}: # begins a comment; quote its cell if it should not")
            });
        }
        let mut titles: Vec<Row> = rows.drain(..header_end(&rows)).collect();
        let header = titles.pop().map(Header::new).transpose()?;
        for title in &titles {
            unread.add(|| title.about("this is taken as a title, and not read"));
        }
        Ok(Self { separator: csv.separator(), titles, header, rows, unread })
    }
}

impl Header {
    fn new(row: Row) -> Result<Self, String> {
        let mut candidates = BLOCK_HEADINGS.iter().map(|name| columns_headed(&row, &[name]));
        match candidates.find(|columns| !columns.is_empty()).as_deref() {
            Some(&[block_column]) => Ok(Self { row, block_column }),
            _ => Err(row.about("several columns hold blocks; put them one below the other")),
        }
    }

    pub fn columns(&self, names: &[&str]) -> Vec<usize> {
        columns_headed(&self.row, names)
    }

    /// Whether it is that of a build's materials, so that its other columns only restate the count.
    pub fn is_of_materials(&self) -> bool {
        self.row.cells.iter().take(MATERIAL_HEADINGS.len()).eq(MATERIAL_HEADINGS)
    }
}

impl Unread {
    pub fn add(&mut self, warning: impl FnOnce() -> String) {
        self.count += 1;
        if self.count <= MAX_WARNINGS {
            self.warnings.push(warning());
        }
    }

    /// Warns of the columns other than the blocks' and those that `is_read` accepts.
    pub(super) fn add_columns(&mut self, header: &Header, is_read: impl Fn(usize) -> bool) {
        for (column, heading) in header.row.filled().filter(|_| !header.is_of_materials()) {
            if column != header.block_column
                && !is_read(column)
                && !is_one_of(heading, NOTE_HEADINGS)
            {
                self.add(|| format!("the column {} is not read", shown(heading)));
            }
        }
    }

    pub(super) fn add_note(&mut self, row: &Row, cell: &str) {
        self.add(|| row.about(format_args!("{} is taken as a note, and not read", shown(cell))));
    }

    pub fn warn(&self, cx: &Context) {
        let file = &self.file;
        for warning in &self.warnings {
            cx.warn(format_args!("{file}: {warning}"));
        }
        if self.count > MAX_WARNINGS {
            cx.warn(format_args!("{file}: {} more are not read", self.count - MAX_WARNINGS));
        }
    }
}

pub(super) fn is_one_of(cell: &str, names: &[&str]) -> bool {
    names.iter().any(|name| cell.eq_ignore_ascii_case(name))
}

fn columns_headed(header: &Row, names: &[&str]) -> Vec<usize> {
    header.filled().filter(|(_, cell)| is_one_of(cell, names)).map(|(column, _)| column).collect()
}

/// A chest beside other cells is a place, but at the row's start it is the row's block.
fn names_block(row: &Row) -> bool {
    row.filled()
        .enumerate()
        .any(|(nth, (_, cell))| is_block(cell) && (nth == 0 || !is_container(cell)))
}

fn is_total(row: &Row) -> bool {
    let label = row.filled().find(|(_, cell)| cell.starts_with(char::is_alphabetic));
    label.is_some_and(|(_, cell)| is_one_of(cell, &["total", "sum"])) && !names_block(row)
}

/// How many rows the titles and the header take; 0 if there is no header.
fn header_end(rows: &[Row]) -> usize {
    let top = (1..).zip(rows).take(MAX_TITLE_ROWS).take_while(|(_, row)| !names_block(row));
    let headers = top.filter(|(_, row)| !columns_headed(row, BLOCK_HEADINGS).is_empty());
    // A lone `Materials` is a title if a wider header follows.
    headers.min_by_key(|(_, row)| row.filled().count() == 1).map_or(0, |(end, _)| end)
}

/// Two stray quotes, such as ditto marks, make one cell of all the rows between them.
fn check_hides_no_row(row: &Row) -> Result<(), String> {
    let mut later_lines = row.cells.iter().flat_map(|cell| cell.lines().skip(1));
    let is_row = |line: &str| line.contains(SEPARATORS) && line.split(SEPARATORS).any(is_block);
    match later_lines.find(|line| is_row(line)) {
        Some(line) => Err(row.about(format_args!(
            "a quote makes {} part of this row; close the quote or remove it",
            shown(line)
        ))),
        None => Ok(()),
    }
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    // A zip, as .xlsx and .ods are, or the compound file of the older .xls.
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("it is a spreadsheet's own file; save it as CSV".into());
    }
    if bytes.len() as u64 > MAX_BYTES {
        return Err("it is over 1 MiB, too long for a list of blocks".into());
    }
    decode_text(bytes).ok_or_else(|| "it is not text; save it as CSV in UTF-8".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workbook_is_named_as_such() {
        assert!(List::parse(b"PK\x03\x04....", "").err().unwrap().contains("save it as CSV"));
    }

    #[test]
    fn a_flood_of_warnings_is_cut_short() {
        let list = List::parse("#1,stone\n".repeat(50).as_bytes(), "").unwrap();
        let cx = Context::new();
        list.unread.warn(&cx);
        assert_eq!(cx.warnings().len(), MAX_WARNINGS + 1);
        assert!(cx.warnings()[0].to_string().contains("45 more"));
    }
}
