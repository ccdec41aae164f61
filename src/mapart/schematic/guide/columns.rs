//! The guide's lists of what to place, a column at a time.

use std::io::{self, Write};

use crate::mapart::build::{Area, Build, Step};

/// The columns of one map. `corner_x` is where the build's first column lies in the world.
pub(super) fn write(
    build: &Build,
    labels: &[String],
    (col, row): (u32, u32),
    area: Area,
    corner_x: i32,
    page: &mut impl Write,
) -> io::Result<()> {
    writeln!(page, "<nav>Column ")?;
    for x in area.columns.clone().step_by(8) {
        writeln!(page, "<a href=\"#column-{x}-{row}\">{x}</a>")?;
    }
    writeln!(page, "</nav>")?;
    for x in area.columns {
        let place = format!("map {col},{row}, x = {}", corner_x + x as i32);
        writeln!(page, "<section id=\"column-{x}-{row}\">")?;
        writeln!(page, "<h3>Column {x} <small>{place}</small></h3><div>")?;
        let steps = build.steps(x, area.rows.clone());
        let mut furthest = 0;
        for run in steps.chunk_by(|&step, &next| next == Step { row: step.row + 1, ..step }) {
            let (first, last) = (run[0].row, run[run.len() - 1].row);
            let back = if first < furthest { "↑" } else { "" };
            line(run[0], &format!("{back}{}", range(first, last)), labels, page)?;
            furthest = furthest.max(last);
        }
        writeln!(page, "</div></section>")?;
    }
    Ok(())
}

fn line(
    Step { stack, first, .. }: Step,
    rows: &str,
    labels: &[String],
    page: &mut impl Write,
) -> io::Result<()> {
    let heights = range((stack.bottom() + stack.supports).into(), stack.top.into());
    let block = usize::from(stack.block);
    let mark = match stack.supports {
        0 => String::new(),
        1 => "*".into(),
        several => format!("*<sup>{several}</sup>"),
    };
    let name = &labels[block];
    write!(page, "<p><span>{rows}</span> <i class=b{block}></i>{name} <b>{heights}{mark}</b>")?;
    if first != stack.bottom() {
        write!(page, " <em>from {first}</em>")?;
    }
    writeln!(page)
}

fn range(first: u32, last: u32) -> String {
    if first == last { first.to_string() } else { format!("{first}–{last}") }
}
