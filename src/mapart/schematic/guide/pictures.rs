//! The guide's pictures, which the page itself holds.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::png::PngEncoder;

use crate::cancel;
use crate::context::Context;
use crate::map_color::{MAP_SIZE, MapImage};
use crate::mapart::build::Area;

/// Blocks between the numbers along a grid.
const NUMBER_EVERY: usize = 8;
/// Blocks between a grid's bold lines, which are the borders of chunks.
const CHUNK: usize = 16;

/// As a data URL.
pub(super) fn whole(picture: &MapImage, cx: &Context) -> io::Result<String> {
    let picture = picture.clone();
    cancel::detached(picture.pixels.len() as u64, cx, move || data_url(&picture))?
}

/// One map's share of the picture, with a cell for each block, and its columns and rows numbered.
pub(super) fn grid(picture: &MapImage, area: &Area, page: &mut impl Write) -> io::Result<()> {
    // The north row is not drawn.
    let (left, top) = (area.columns.start, area.rows.start.max(1));
    let (width, height) = (area.columns.end - left, area.rows.end - top);
    let tile = picture.tile(left / MAP_SIZE, top / MAP_SIZE);
    writeln!(
        page,
        "<svg role=\"img\" aria-label=\"The map, with a cell for each block\" viewBox=\"-8 -4 {} {}\">\n\
         <image width=\"{MAP_SIZE}\" height=\"{MAP_SIZE}\" href=\"{}\"/>",
        MAP_SIZE + 9,
        height + 5,
        data_url(&tile)?
    )?;
    for spacing in [1, CHUNK] {
        let down = (0..=width).step_by(spacing).map(|x| format!("M{x} 0v{height}"));
        let across = (0..=height).step_by(spacing).map(|z| format!("M0 {z}h{width}"));
        writeln!(page, "<path d=\"{}\"/>", down.chain(across).collect::<String>())?;
    }
    for x in (0..width).step_by(NUMBER_EVERY) {
        write!(page, "<text x=\"{x}.5\" y=\"-1\" text-anchor=\"middle\">{}</text>", left + x)?;
    }
    for z in (0..height).step_by(NUMBER_EVERY) {
        write!(page, "<text x=\"-1\" y=\"{}.3\" text-anchor=\"end\">{}</text>", z + 1, top + z)?;
    }
    writeln!(page, "</svg>")
}

fn data_url(picture: &MapImage) -> io::Result<String> {
    let mut png = Vec::new();
    picture.to_rgba().write_with_encoder(PngEncoder::new(&mut png)).map_err(io::Error::other)?;
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)))
}
