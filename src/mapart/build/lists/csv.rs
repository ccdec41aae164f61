//! Parts the text of a list into rows of cells.
//!
//! The `csv` crate does the parting. Before and after it come the habits of typed lists that CSV lacks:
//! comments at a line's end, curly quotes, a space before a quote, and commas within a block state.

use std::fmt::Display;

use crate::mapart::build::naming::is_block;

/// Where two are as common, the first is the file's separator, as a count may hold a comma.
pub(super) const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// A line that holds something.
#[derive(Debug, PartialEq)]
pub(super) struct Row {
    pub line: usize,
    /// Trimmed, and without empty cells at the end.
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The cells that hold something, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// A message about this row.
    pub fn about(&self, message: impl Display) -> String {
        format!("line {}: {message}", self.line)
    }
}

/// A list as plain CSV, line for line.
#[derive(Default)]
pub(super) struct Csv {
    text: String,
    /// How many lines have each of [`SEPARATORS`] outside quotes and comments.
    lines_with: [usize; 3],
    /// The lines of comments such as `#3,red_wool,50`, which may have been meant as rows.
    pub doubtful_comments: Vec<usize>,
}

#[derive(Clone, Copy)]
enum Quoting {
    /// Where a quote would open: at a cell's start, or after a quote that may be the first of a pair.
    Start,
    Unquoted,
    Quoted {
        since_line: usize,
        is_curly: bool,
    },
}

impl Csv {
    pub fn new(typed: &str) -> Result<Self, String> {
        let mut csv = Self::default();
        let mut quoting = Quoting::Start;
        for (line, text) in (1..).zip(typed.lines()) {
            quoting = csv.add_line(line, text, quoting);
        }
        match quoting {
            Quoting::Quoted { since_line, .. } => {
                Err(format!("line {since_line}: a quote is never closed; close it or remove it"))
            }
            _ => Ok(csv),
        }
    }

    fn add_line(&mut self, line: usize, text: &str, mut quoting: Quoting) -> Quoting {
        // Excel may name its separator on a line of its own.
        let text = if text.trim().trim_end_matches(SEPARATORS) == "sep=" { "" } else { text };
        let last_separator = text.rfind(SEPARATORS);
        let mut unquoted = String::new();
        for (at, mut letter) in text.char_indices() {
            match (quoting, letter) {
                (Quoting::Quoted { is_curly: true, .. }, '“' | '”')
                | (Quoting::Quoted { .. }, '"') => {
                    letter = '"';
                    quoting = Quoting::Start;
                }
                (Quoting::Quoted { .. }, _) => {}
                (_, '#') => {
                    let rest = &text[at + 1..];
                    let has_cells = last_separator > Some(at);
                    // In `chest #3,50` it is a number sign, which spreadsheets do not quote.
                    if has_cells && !unquoted.is_empty() && rest.starts_with(char::is_numeric) {
                        quoting = Quoting::Unquoted;
                    } else {
                        self.doubtful_comments
                            .extend((has_cells && may_be_cell(rest)).then_some(line));
                        break;
                    }
                }
                (Quoting::Start, ' ') => continue,
                (Quoting::Start, '"' | '“' | '”') => {
                    quoting = Quoting::Quoted { since_line: line, is_curly: letter != '"' };
                    letter = '"';
                }
                _ if SEPARATORS.contains(&letter) => quoting = Quoting::Start,
                _ => quoting = Quoting::Unquoted,
            }
            self.text.push(letter);
            if !matches!(quoting, Quoting::Quoted { .. }) {
                unquoted.push(letter);
            }
        }
        self.text.push('\n');
        for (lines, separator) in self.lines_with.iter_mut().zip(SEPARATORS) {
            *lines += usize::from(unquoted.trim().contains(separator));
        }
        if matches!(quoting, Quoting::Quoted { .. }) { quoting } else { Quoting::Start }
    }

    /// The one that most lines have, if any has one.
    pub fn separator(&self) -> Option<char> {
        let used = SEPARATORS.into_iter().zip(self.lines_with).filter(|&(_, lines)| lines > 0);
        used.rev().max_by_key(|&(_, lines)| lines).map(|(separator, _)| separator)
    }

    pub fn rows(&self) -> Result<Vec<Row>, String> {
        let separator = self.separator().unwrap_or(',');
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator as u8)
            .from_reader(self.text.as_bytes());
        let mut rows = Vec::new();
        // `records()` would copy the buffers of the widest row so far for every row.
        let mut record = csv::StringRecord::new();
        while reader.read_record(&mut record).map_err(|error| error.to_string())? {
            // A record's position lies before the blank lines that were skipped to reach it.
            let line = record.position().map_or(0, |position| {
                let ahead = self.text.as_bytes().iter().skip(position.byte() as usize);
                position.line() as usize + ahead.take_while(|&&byte| byte == b'\n').count()
            });
            let cells = cells_of(&record, separator);
            if !cells.is_empty() {
                rows.push(Row { line, cells });
            }
        }
        Ok(rows)
    }
}

/// What follows a `#` is surely a comment if it starts with a space, or is a row that was struck out.
fn may_be_cell(comment: &str) -> bool {
    !comment.starts_with([' ', '#']) && !comment.split(SEPARATORS).next().is_some_and(is_block)
}

/// Joins what was parted within the brackets of a block state.
fn cells_of(record: &csv::StringRecord, separator: char) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    let mut is_in_state = false;
    for field in record {
        let field = unwrapped(field);
        let continues_state = is_in_state && field.contains('=');
        match cells.last_mut() {
            Some(state) if continues_state => {
                state.extend([separator].into_iter().chain(field.chars()))
            }
            _ => cells.push(field.to_owned()),
        }
        is_in_state = (continues_state || field.contains('[')) && !field.contains(']');
    }
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

/// Without spaces and quotes around it. Double quotes are still there after an indenting tab.
fn unwrapped(field: &str) -> &str {
    let field = field.trim_matches(|c: char| c.is_whitespace() && c != '\n' || "'‘’".contains(c));
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(field)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Vec<Row> {
        Csv::new(text).unwrap().rows().unwrap()
    }

    #[test]
    fn the_usual_ways_of_saving_read_alike() {
        for text in [
            "a,1\nb,2\n",
            "sep=;\n\"a\";\"1\";;\n;;\nb ; 2",
            "# mine; \"all, of it\na,1 # enough; for now\n\nb,2#x",
            "  a\t1\t\n\nb\t2",
            "\t“a”, \"1\"\n\t'b',2",
        ] {
            let cells: Vec<_> = rows(text).into_iter().map(|row| row.cells).collect();
            assert_eq!(cells, [["a", "1"], ["b", "2"]], "{text}");
        }
    }

    #[test]
    fn quotes_and_brackets_keep_a_cell_whole() {
        for (text, cells) in [
            (r#"slab[a=b,c=d,e=f],"1,200""#, ["slab[a=b,c=d,e=f]", "1,200"]),
            (r##""#3; ""top"" # left",5"##, [r#"#3; "top" # left"#, "5"]),
            ("chest #3,5", ["chest #3", "5"]),
            ("6\" tall [old,5", ["6\" tall [old", "5"]),
            ("a;1,200", ["a", "1,200"]),
        ] {
            assert_eq!(rows(text)[0].cells, cells);
        }
    }

    #[test]
    fn rows_know_their_lines() {
        let text = "\n# why\na,\"two\nlines\"\n\n\nb,1\n,\nc,2";
        assert_eq!(rows(text).iter().map(|row| row.line).collect::<Vec<_>>(), [3, 7, 9]);
        assert!(Csv::new("a,1\nb,\"2\nc,3").err().unwrap().starts_with("line 2: a quote"));
    }
}
