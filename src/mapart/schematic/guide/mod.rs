//! A printable page for building without a schematic mod. It has no scripts and loads nothing.

mod columns;
mod pictures;
mod text;

use std::io::{self, BufWriter, Write};

use self::text::{escape, label, swatch, words};
use super::{materials, recipes};
use crate::block::BlockState;
use crate::cancel::Cancellable;
use crate::context::Context;
use crate::map_color::MAP_SIZE;
use crate::mapart::build::lists::STACK;
use crate::mapart::build::{Build, flammable_blocks};

/// `corner` is the x and z of the build's north-west corner.
pub(crate) fn write(
    build: &Build,
    title: &str,
    corner: [i32; 2],
    page: impl Write,
    cx: &Context,
) -> io::Result<()> {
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
    introduction(build, corner, &mut page, cx)?;
    let maps = build.pieces(1, 1);
    material_lists(build, maps.len() > 1, &mut page, cx)?;
    let labels: Vec<String> = build.palette.iter().map(label).collect();
    if maps.len() > 1 {
        let link = |((col, row), _): &_| format!("<a href=\"#map-{col}-{row}\">{col},{row}</a> ");
        writeln!(page, "<nav><h2>Maps</h2>{}</nav>", maps.iter().map(link).collect::<String>())?;
    }
    for ((col, row), area) in maps {
        let [x, z] = [corner[0] + area.columns.start as i32, corner[1] + area.rows.start as i32];
        writeln!(
            page,
            "<h2 class=\"map\" id=\"map-{col}-{row}\">Map {col},{row} \
             <small>column {} is at x = {x}, row {} at z = {z}</small></h2>",
            area.columns.start, area.rows.start
        )?;
        pictures::grid(&build.picture, &area, &mut page)?;
        columns::write(build, &labels, (col, row), area, corner[0], &mut page)?;
    }
    page.flush()
}

fn introduction(
    build: &Build,
    [x, z]: [i32; 2],
    page: &mut impl Write,
    cx: &Context,
) -> io::Result<()> {
    let [width, height, length] = build.size(build.whole(), cx)?;
    let version = build.version;
    let support = label(&build.palette[usize::from(build.support)]);
    writeln!(
        page,
        "<header><img alt=\"What the map will show\" src=\"{}\">\n<div><ol>\n\
         <li>The build is <b>{width}</b> blocks from west to east, <b>{length}</b> from north to \
         south and <b>{height}</b> high, for Java Edition {version}. Nothing may hang above it, \
         and no snow may settle on it: snow falls in cold biomes, and high up in cool ones.\n\
         <li>Put its north-west corner at <b>x = {x}, z = {z}</b>, or any multiple of {MAP_SIZE} \
         blocks from there. Columns count east from that corner, rows south and heights up, all \
         from 0.\n\
         <li>Build a column at a time, in the order of its lines. Each gives the row, the block and \
         its <b>height</b>. Row 0 is not on the map: it only shades row 1.",
        pictures::whole(&build.picture, cx)?
    )?;
    if build.is_placeable {
        writeln!(
            page,
            "<li>Start on a level floor, with height 0 resting on it. Every block then goes against \
             the floor or an earlier block. A row marked ↑ had to wait for the one south of it."
        )?;
    }
    if build.has_supports(cx)? {
        writeln!(page, "<li>A height marked * has {support} beneath it.")?;
        if build.is_placeable {
            writeln!(
                page,
                "*<sup>3</sup> means three of them. Start with the lowest block, or at the height after “from”."
            )?;
        }
    }
    if build.palette.iter().any(BlockState::is_waterlogged) {
        writeln!(page, "<li>Fill wet leaves from a bucket. A range of heights is a pillar.")?;
    }
    if let flammable @ 1.. = flammable_blocks(build, cx)? {
        writeln!(
            page,
            "<li>Keep fire, lava and lightning away: {flammable} of the blocks can burn."
        )?;
    }
    writeln!(page, "</ol></div></header>")
}

fn material_lists(
    build: &Build,
    has_several_maps: bool,
    page: &mut impl Write,
    cx: &Context,
) -> io::Result<()> {
    let needs = materials::needs(build, cx)?;
    let total: u64 = needs.iter().map(|need| need.count).sum();
    let legend =
        if has_several_maps { " <small>in brackets, the most for one map</small>" } else { "" };
    writeln!(page, "<h2>Materials: {total} blocks{legend}</h2>\n<div class=\"materials\">")?;
    for need in &needs {
        let (name, color) = (words(need.block.short_name()), swatch(need.block));
        write!(page, "<p><i style=\"background: {color}\"></i>{name} {}", amount(need.count))?;
        if has_several_maps {
            write!(page, " <small>({})</small>", need.most_in_one_map())?;
        }
        writeln!(page)?;
    }
    writeln!(page, "</div>\n<h2>Raw materials <small>to make them from</small></h2>")?;
    writeln!(page, "<div class=\"materials\">")?;
    for (item, count) in recipes::raw_totals(&needs) {
        writeln!(page, "<p>{} {}", words(&item), amount(count))?;
    }
    writeln!(page, "</div>")
}

/// A count, and the stacks that it fills.
fn amount(count: u64) -> String {
    let stacks = match (count / STACK, count % STACK) {
        (0, _) => String::new(),
        (stacks, rest) => format!("{stacks} × {STACK} + {rest}"),
    };
    format!("<b>{count}</b> <span>{stacks}</span>")
}
