//! Opaque BMP files. This is the format to pick when encoding should cost nothing, and the image
//! crate's encoder, which writes a pixel at a time, takes longer than tracing the picture.

use std::io::{self, Write};

use crate::fs::atomic::Draft;
use crate::map_color::PIXEL_RGB;
use crate::raster::Raster;

const FILE_HEADER_BYTES: u32 = 14;
const INFO_HEADER_BYTES: u32 = 40;
const BAND_BYTES: usize = 256 << 10;

pub(super) fn write_opaque(out: &mut Draft, picture: &Raster) -> io::Result<()> {
    let [width, height] = picture.size();
    let (pixel_bytes, palette) = match picture {
        Raster::Map(_) => (1, PIXEL_RGB.map(|[r, g, b]| [b, g, r, 0]).to_vec()),
        Raster::Color(_) => (3, Vec::new()),
    };
    let line_bytes = (width * pixel_bytes).next_multiple_of(4);
    let colors = palette.len() as u32;
    let start = FILE_HEADER_BYTES + INFO_HEADER_BYTES + 4 * colors;
    let planes_and_bits = 1 | (8 * pixel_bytes) << 16;
    let file_header = [start + line_bytes * height, 0, start];
    let info_header = [
        INFO_HEADER_BYTES,
        width,
        height,
        planes_and_bits,
        0,
        line_bytes * height,
        0,
        0,
        colors,
        0,
    ];
    out.reserve((start + line_bytes * height).into());
    out.write_all(b"BM")?;
    file_header
        .iter()
        .chain(&info_header)
        .try_for_each(|word| out.write_all(&word.to_le_bytes()))?;
    out.write_all(palette.as_flattened())?;

    // Rows run from the bottom up. One band is converted while the one before it is written.
    let (rows, line_bytes): (Vec<usize>, _) =
        ((0..height as usize).rev().collect(), line_bytes as usize);
    let (mut ready, mut next) = (Vec::new(), Vec::new());
    for band in rows.chunks(BAND_BYTES.div_ceil(line_bytes)) {
        let convert = || {
            next.resize(band.len() * line_bytes, 0);
            next.chunks_mut(line_bytes)
                .zip(band)
                .for_each(|(line, &row)| convert_row(picture, row, line));
        };
        rayon::join(|| out.write_all(&ready), convert).0?;
        std::mem::swap(&mut ready, &mut next);
    }
    out.write_all(&ready)
}

fn convert_row(picture: &Raster, row: usize, line: &mut [u8]) {
    let width = picture.size()[0] as usize;
    match picture {
        Raster::Map(image) => line[..width].copy_from_slice(&image.pixels[row * width..][..width]),
        Raster::Color(image) => {
            let pixels = &image.as_raw().as_chunks().0[row * width..][..width];
            line.as_chunks_mut()
                .0
                .iter_mut()
                .zip(pixels)
                .for_each(|(to, &[r, g, b, _])| *to = [b, g, r]);
        }
    }
}
