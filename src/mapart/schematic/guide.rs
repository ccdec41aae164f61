//! A printable page for building without a schematic mod. It has no scripts and loads nothing.

use std::io::{self, BufWriter, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::png::PngEncoder;

use super::materials;
use crate::block::BlockState;
use crate::cancel::{self, Cancellable};
use crate::context::Context;
use crate::map_color::MAP_SIZE;
use crate::mapart::build::lists::STACK;
use crate::mapart::build::{Area, Build, Stack};
use crate::mapart::survey::MapBlock;

pub(crate) fn write(build: &Build, title: &str, page: impl Write, cx: &Context) -> io::Result<()> {
    let mut page = BufWriter::new(Cancellable::new(page, cx));
    let title = escape(title);
    writeln!(page, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
    writeln!(page, "<meta name=\"viewport\" content=\"width=device-width\">")?;
    writeln!(page, "<title>{title}: building guide</title>")?;
    write!(page, "<style>\n{}", include_str!("guide.css"))?;
    for (index, state) in build.palette.iter().enumerate() {
        writeln!(page, ".b{index} {{ background: {}; }}", swatch(state))?;
    }
    writeln!(page, "</style>\n<h1>{title}</h1>")?;
    introduction(build, &mut page, cx)?;
    material_list(build, &mut page, cx)?;
    let labels: Vec<String> = build.palette.iter().map(label).collect();
    let maps = build.pieces(1, 1);
    if maps.len() > 1 {
        let link = |((col, row), _): &_| format!("<a href=\"#map-{col}-{row}\">{col},{row}</a> ");
        writeln!(page, "<nav><h2>Maps</h2>{}</nav>", maps.iter().map(link).collect::<String>())?;
    }
    for (place, area) in maps {
        map(build, &labels, place, area, &mut page)?;
    }
    page.flush()
}

fn picture_as_base64_png(build: &Build, cx: &Context) -> io::Result<String> {
    let picture = build.picture.clone();
    cancel::detached(picture.pixels.len() as u64, cx, move || {
        let mut png = Vec::new();
        picture
            .to_rgba()
            .write_with_encoder(PngEncoder::new(&mut png))
            .map_err(io::Error::other)?;
        Ok(BASE64_STANDARD.encode(png))
    })?
}

fn introduction(build: &Build, page: &mut impl Write, cx: &Context) -> io::Result<()> {
    let [width, height, length] = build.size(build.whole(), cx)?;
    let version = build.version;
    let support = label(&build.palette[usize::from(build.support)]);
    writeln!(
        page,
        "<header><img alt=\"What the map will show\" src=\"data:image/png;base64,{}\">\n<div><ol>\n\
         <li>The build is <b>{width}</b> blocks from west to east, <b>{length}</b> from north to \
         south and <b>{height}</b> high, for Java Edition {version}. Nothing may hang above it, \
         and no snow may settle on it: snow falls in cold biomes, and high up in cool ones.\n\
         <li>Put its north-west corner at <b>x = -64, z = -65</b>, or any multiple of {MAP_SIZE} \
         blocks from there. Columns count east from that corner, rows south and heights up, all \
         from 0.\n\
         <li>Build a column at a time, from north to south. Each line gives the row, the block and \
         its <b>height</b>. Row 0 is not on the map: it only shades row 1.",
        picture_as_base64_png(build, cx)?
    )?;
    if build.has_supports(cx)? {
        writeln!(page, "<li>A height marked * has {support} beneath it.")?;
    }
    if build.palette.iter().any(BlockState::is_waterlogged) {
        writeln!(page, "<li>Fill wet leaves from a bucket. A range of heights is a pillar.")?;
    }
    writeln!(page, "</ol></div></header>")
}

fn material_list(build: &Build, page: &mut impl Write, cx: &Context) -> io::Result<()> {
    let needs = materials::needs(build, cx)?;
    let total: u64 = needs.iter().map(|need| need.count).sum();
    writeln!(page, "<h2>Materials: {total} blocks</h2>\n<div class=\"materials\">")?;
    for need in needs {
        let name = words(need.block);
        let color = swatch(need.block);
        let count = need.count;
        let stacks = match (count / STACK, count % STACK) {
            (0, _) => String::new(),
            (stacks, rest) => format!("{stacks} × {STACK} + {rest}"),
        };
        writeln!(
            page,
            "<p><i style=\"background: {color}\"></i>{name} <b>{count}</b> \
             <span>{stacks}</span>"
        )?;
    }
    writeln!(page, "</div>")
}

fn map(
    build: &Build,
    labels: &[String],
    (col, row): (u32, u32),
    area: Area,
    page: &mut impl Write,
) -> io::Result<()> {
    writeln!(page, "<h2 class=\"map\" id=\"map-{col}-{row}\">Map {col},{row}</h2>\n<nav>Column ")?;
    for x in area.columns.clone().step_by(8) {
        writeln!(page, "<a href=\"#column-{x}-{row}\">{x}</a>")?;
    }
    writeln!(page, "</nav>")?;
    for x in area.columns {
        writeln!(page, "<section id=\"column-{x}-{row}\">")?;
        writeln!(page, "<h3>Column {x} <small>map {col},{row}</small></h3><div>")?;
        let stacks: Vec<Stack> = area.rows.clone().map(|z| build.stack(x, z)).collect();
        let mut z = area.rows.start as usize;
        for run in stacks.chunk_by(PartialEq::eq) {
            line(run[0], range(z, z + run.len() - 1), labels, page)?;
            z += run.len();
        }
        writeln!(page, "</div></section>")?;
    }
    Ok(())
}

fn line(stack: Stack, rows: String, labels: &[String], page: &mut impl Write) -> io::Result<()> {
    let top = usize::from(stack.top);
    let heights = range(top + 1 - usize::from(stack.depth.max(1)), top);
    let block = usize::from(stack.block);
    let mark = if stack.supported { "*" } else { "" };
    let name = &labels[block];
    writeln!(page, "<p><span>{rows}</span> <i class=b{block}></i>{name} <b>{heights}{mark}</b>")
}

fn range(first: usize, last: usize) -> String {
    if first == last { first.to_string() } else { format!("{first}–{last}") }
}

fn words(state: &BlockState) -> String {
    escape(&state.short_name().replace('_', " "))
}

/// The name, with any state that a builder has to bring about.
fn label(state: &BlockState) -> String {
    let wet = if state.is_waterlogged() { "wet " } else { "" };
    let chosen =
        state.properties().filter(|(key, _)| !matches!(*key, "persistent" | "waterlogged"));
    let notes: String = chosen.map(|(key, value)| format!(" ({key}={value})")).collect();
    format!("{wet}{}{}", words(state), escape(&notes))
}

fn swatch(state: &BlockState) -> String {
    match MapBlock::of(state).color.rgb() {
        [0, 0, 0] => "none".into(),
        [r, g, b] => format!("#{r:02x}{g:02x}{b:02x}"),
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
