//! Opaque BMP files. This is the format to pick when encoding should cost nothing, and the image
//! crate's encoder, which writes a pixel at a time, takes longer than tracing the picture.

use std::io::{self, Write};

use crate::map_color::PIXEL_RGB;
use crate::raster::Raster;

const FILE_HEADER_BYTES: u32 = 14;
const INFO_HEADER_BYTES: u32 = 40;
const BAND_BYTES: usize = 256 << 10;

/// Where the parts of a picture's file lie.
pub(super) struct Layout {
    pixel_bytes: u32,
    palette: Vec<[u8; 4]>,
    line_bytes: u32,
    /// The offset of the first line.
    start: u32,
    pub file_bytes: u32,
}

impl Layout {
    pub fn of(picture: &Raster) -> Self {
        let [width, height] = picture.size();
        let (pixel_bytes, palette) = match picture {
            Raster::Map(_) => (1, PIXEL_RGB.map(|[r, g, b]| [b, g, r, 0]).to_vec()),
            Raster::Color(_) => (3, Vec::new()),
        };
        let line_bytes = (width * pixel_bytes).next_multiple_of(4);
        let start = FILE_HEADER_BYTES + INFO_HEADER_BYTES + 4 * palette.len() as u32;
        Self { pixel_bytes, palette, line_bytes, start, file_bytes: start + line_bytes * height }
    }
}

pub(super) fn write_opaque(out: &mut (impl Write + Send), picture: &Raster) -> io::Result<()> {
    let [width, height] = picture.size();
    let Layout { pixel_bytes, palette, line_bytes, start, file_bytes } = Layout::of(picture);
    let planes_and_bits = 1 | (8 * pixel_bytes) << 16;
    let image_bytes = file_bytes - start;
    let colors = palette.len() as u32;
    // BITMAPFILEHEADER after its signature, then BITMAPINFOHEADER with no compression or resolution.
    let file_header = [file_bytes, 0, start];
    let info_header =
        [INFO_HEADER_BYTES, width, height, planes_and_bits, 0, image_bytes, 0, 0, colors, 0];
    out.write_all(b"BM")?;
    for word in file_header.iter().chain(&info_header) {
        out.write_all(&word.to_le_bytes())?;
    }
    out.write_all(palette.as_flattened())?;

    // Rows run from the bottom up. One band is converted while the one before it is written.
    let rows: Vec<usize> = (0..height as usize).rev().collect();
    let line_bytes = line_bytes as usize;
    let (mut ready, mut next) = (Vec::new(), Vec::new());
    for band in rows.chunks(BAND_BYTES.div_ceil(line_bytes)) {
        let convert = || {
            next.resize(band.len() * line_bytes, 0);
            for (line, &row) in next.chunks_mut(line_bytes).zip(band) {
                convert_row(picture, row, line);
            }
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
