//! Short lists that people type or save from a spreadsheet: any usual encoding, line ending and
//! separator, with `#` comments.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::material::block_named;
use crate::error::{Error, Result};
use crate::text_file;

const MAX_BYTES: u64 = 1 << 20;
const MAX_TITLE_ROWS: usize = 10;

/// A line that holds something.
#[derive(Debug, PartialEq)]
pub(super) struct Row {
    pub line: usize,
    /// Trimmed, and without empty cells at the end.
    pub cells: Vec<String>,
}

impl Row {
    pub fn error(&self, problem: impl Display) -> String {
        format!("line {}: {problem}", self.line)
    }

    /// Which cell is a heading with one of these names.
    pub fn heading(&self, names: &[&str]) -> Option<usize> {
        self.cells.iter().position(|cell| names.iter().any(|name| cell.eq_ignore_ascii_case(name)))
    }
}

/// What the column of blocks may be called.
pub(super) const BLOCK_HEADINGS: &[&str] =
    &["block", "blocks", "item", "items", "material", "materials", "name", "id", "block id"];

/// Reads a file and hands its rows to `understand`, whose complaint is given the file's name.
pub(super) fn read<T>(
    path: &Path,
    understand: impl FnOnce(Vec<Row>) -> Result<T, String>,
) -> Result<T> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::reading(path, cause))?;
    parse(&bytes).and_then(understand).map_err(|cause| Error::reading(path, cause))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Vec<Row>, String> {
    let text = decode(bytes)?;
    let lines = text.lines().zip(1..);
    let rows = lines.map(|(text, line)| Row { line, cells: cells(text) });
    // Excel may name its separator on the first line.
    let mut rows: Vec<Row> =
        rows.filter(|row| row.cells.first().is_some_and(|first| first != "sep=")).collect();
    let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
    let margin = rows.iter().map(indent).min().unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.cells.drain(..margin)));
    Ok(rows)
}

/// Parts the row that heads the column of blocks, if there is one, from the rows of blocks. A title
/// above that row and a total below are dropped.
pub(super) fn split_header(mut rows: Vec<Row>) -> (Option<Row>, Vec<Row>) {
    let names_block = |row: &Row| row.cells.iter().any(|cell| block_named(cell).is_ok());
    let mut top = rows.iter().take(MAX_TITLE_ROWS).take_while(|row| !names_block(row));
    let header = top.position(|row| row.heading(BLOCK_HEADINGS).is_some());
    let header = header.and_then(|at| rows.drain(..=at).next_back());
    rows.pop_if(|last| last.heading(&["total", "sum"]).is_some());
    (header, rows)
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err("it is a spreadsheet's own file; save it as CSV".into());
    }
    if bytes.len() as u64 > MAX_BYTES {
        return Err("it is over 1 MiB, too long for a list of blocks".into());
    }
    text_file::decode(bytes).ok_or_else(|| "it is not text; save it as CSV or plain text".into())
}

/// Splits a line at its tabs, else its semicolons, else its commas. Quotes keep a cell whole, and so
/// do the brackets of a block state.
fn cells(line: &str) -> Vec<String> {
    let line = line.split_once('#').map_or(line, |(kept, _)| kept);
    let separator = ['\t', ';'].into_iter().find(|&c| line.trim().contains(c)).unwrap_or(',');
    let (mut quoted, mut bracketed) = (false, false);
    let is_break = |c| {
        match c {
            '"' | '“' | '”' => quoted = !quoted,
            '[' | ']' => bracketed = c == '[',
            _ => {}
        }
        c == separator && !quoted && !bracketed
    };
    let is_wrapping = |c: char| c.is_whitespace() || "\"“”'‘’".contains(c);
    let mut cells: Vec<String> =
        line.split(is_break).map(|cell| cell.trim_matches(is_wrapping).to_owned()).collect();
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_ways_of_saving_read_alike() {
        let utf16: Vec<u8> =
            "\u{feff}a\t1\r\nb\t2".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let variants: [&[u8]; 6] = [
            b"a,1\nb,2\n",
            b"\xef\xbb\xbfsep=;\r\n\"a\";\"1\";;\r\n;;\r\nb ; 2",
            b"# mine, f\xfcr later\ra,1 # enough\r\rb,2\r",
            b"  a\t1\t\n\nb\t2",
            b"a,1\xa0\nb,2",
            &utf16,
        ];
        for bytes in variants {
            let cells: Vec<_> = parse(bytes).unwrap().into_iter().map(|row| row.cells).collect();
            assert_eq!(cells, [["a", "1"], ["b", "2"]]);
        }
    }

    #[test]
    fn quotes_and_brackets_protect_commas() {
        assert_eq!(cells(r#"slab[a=b,c=d],"1,200""#), ["slab[a=b,c=d]", "1,200"]);
    }

    #[test]
    fn a_workbook_is_named_as_such() {
        assert!(parse(b"PK\x03\x04....").unwrap_err().contains("save it as CSV"));
    }
}
