//! Single pictures: PNG, JPEG, WebP and BMP.

use std::io::{self, BufRead, BufWriter, Seek, Write};

use fearless_simd::{Level, dispatch};
use image::codecs::bmp::BmpEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder, RgbaImage};
use serde_json::Value;

use super::{bmp, deflate};
use crate::cancel::{self, Cancellable};
use crate::context::Context;
use crate::error::Result;
use crate::map_color::{PIXEL_RGB, rgba_of_pixels};
use crate::raster::Raster;

/// The keyword of the PNG text chunk that says how a picture was taken.
const RECORD_KEYWORD: &str = "blockcam";

const JPEG_QUALITY: u8 = 92;

/// How hard a PNG is compressed. Higher levels take several times as long for a few percent.
const INDEXED_LEVEL: u32 = 3;
const COLOR_LEVEL: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Png,
    Jpeg,
    WebP,
    Bmp,
}

/// A picture that is about to be encoded.
pub(crate) struct Still<'a> {
    picture: &'a Raster,
    format: Format,
    is_opaque: bool,
    cx: &'a Context,
}

impl<'a> Still<'a> {
    pub fn new(picture: &'a Raster, format: Format, cx: &'a Context) -> Result<Self> {
        Ok(Self { picture, format, is_opaque: picture.is_opaque(cx)?, cx })
    }

    /// The file's length, where that is known beforehand.
    pub fn known_bytes(&self) -> Option<u64> {
        let is_known = self.format == Format::Bmp && self.is_opaque;
        is_known.then(|| bmp::Layout::of(self.picture).file_bytes.into())
    }

    /// Only a PNG keeps the `record` of how it was taken.
    pub fn write(&self, out: impl Write + Send, record: Option<&Value>) -> io::Result<()> {
        // Some encoders write a byte at a time, which is too often to ask about cancellation.
        let mut out = BufWriter::new(Cancellable::new(out, self.cx));
        match self.format {
            Format::Png => self.write_png(&mut out, record),
            Format::Jpeg => self.write_jpeg(&mut out),
            Format::WebP => self.write_webp(&mut out),
            Format::Bmp if self.is_opaque => bmp::write_opaque(&mut out, self.picture),
            Format::Bmp => self.write_bmp_with_alpha(&mut out),
        }?;
        out.flush()
    }

    fn write_png(&self, out: impl Write, record: Option<&Value>) -> io::Result<()> {
        let mut encoder = png_encoder(out, self.picture, !self.is_opaque);
        if let Some(record) = record {
            encoder.add_itxt_chunk(RECORD_KEYWORD.to_owned(), record.to_string())?;
        }
        let [width, height] = self.picture.size().map(|side| side as usize);
        // A row starts with the number of its filter, which is none at 0.
        let pieces = match self.picture {
            Raster::Map(image) => {
                deflate::rows(height, 1 + width, INDEXED_LEVEL, self.cx, |y, row| {
                    row[1..].copy_from_slice(&image.pixels[y * width..][..width])
                })
            }
            Raster::Color(image) if self.is_opaque => {
                deflate::rows(height, 1 + 3 * width, COLOR_LEVEL, self.cx, |y, row| {
                    filter::<3>(image, y, row)
                })
            }
            Raster::Color(image) => {
                deflate::rows(height, 1 + 4 * width, COLOR_LEVEL, self.cx, |y, row| {
                    filter::<4>(image, y, row)
                })
            }
        }?;
        let mut writer = encoder.write_header()?;
        for piece in &pieces {
            writer.write_chunk(png::chunk::IDAT, piece)?;
        }
        Ok(writer.finish()?)
    }

    fn write_jpeg(&self, out: impl Write) -> io::Result<()> {
        let colors = match self.picture {
            Raster::Map(image) => {
                let rgba = rgba_of_pixels();
                cancel::map(&image.pixels, self.cx, |pixel| over_white(&rgba(pixel)))
            }
            Raster::Color(image) => cancel::map(image.as_chunks().0, self.cx, over_white),
        }?;
        let [width, height] = self.picture.size();
        JpegEncoder::new_with_quality(out, JPEG_QUALITY)
            .write_image(colors.as_flattened(), width, height, ExtendedColorType::Rgb8)
            .map_err(io::Error::other)
    }

    /// This encoder writes nothing until it has done all of its work.
    fn write_webp(&self, mut out: impl Write) -> io::Result<()> {
        let image = self.picture.copy_rgba(self.cx)?;
        let encoded = cancel::detached(self.picture.pixel_count(), self.cx, move || {
            let mut bytes = Vec::new();
            image.write_with_encoder(WebPEncoder::new_lossless(&mut bytes)).map(|()| bytes)
        })?;
        out.write_all(&encoded.map_err(io::Error::other)?)
    }

    fn write_bmp_with_alpha(&self, out: &mut impl Write) -> io::Result<()> {
        let image = match self.picture {
            Raster::Map(_) => &self.picture.copy_rgba(self.cx)?,
            Raster::Color(image) => image,
        };
        image.write_with_encoder(BmpEncoder::new(out)).map_err(io::Error::other)
    }
}

/// How a PNG of ours was taken.
pub(crate) fn read_record(png: impl BufRead + Seek) -> Option<Value> {
    let reader = png::Decoder::new(png).read_info().ok()?;
    let chunk = reader
        .info()
        .utf8_text
        .iter()
        .find(|chunk| chunk.keyword == RECORD_KEYWORD && !chunk.compressed)?;
    serde_json::from_str(&chunk.get_text().ok()?).ok()
}

/// Sets up a PNG for pictures like this one. Map colours are stored as indices.
pub(super) fn png_encoder<W: Write>(
    out: W,
    picture: &Raster,
    alpha: bool,
) -> png::Encoder<'static, W> {
    let [width, height] = picture.size();
    let mut encoder = png::Encoder::new(out, width, height);
    if let Raster::Map(_) = picture {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(PIXEL_RGB.as_flattened());
        if alpha {
            encoder.set_trns(&[0; 4][..]);
        }
        // Differences between indices mean nothing, so filters only hurt.
        encoder.set_deflate_compression(png::DeflateCompression::Level(INDEXED_LEVEL as u8));
        encoder.set_filter(png::Filter::NoFilter);
    } else {
        encoder.set_color(if alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
        encoder.set_deflate_compression(png::DeflateCompression::Level(COLOR_LEVEL as u8));
        encoder.set_filter(png::Filter::Up);
    }
    encoder
}

/// Writes the first channels of a row as their differences from Paeth's guess.
fn filter<const CHANNELS: usize>(image: &RgbaImage, y: usize, row: &mut [u8]) {
    const PAETH: u8 = 4;
    let len = 4 * image.width() as usize;
    let line = &image.as_raw()[y * len..][..len];
    let nothing = vec![0; if y == 0 { len } else { 0 }];
    let above = y.checked_sub(1).map_or(&nothing[..], |y| &image.as_raw()[y * len..][..len]);
    let mut differences = line.to_vec();
    let (first, rest) = differences.split_at_mut(4);
    first.iter_mut().zip(above).for_each(|(byte, &above)| *byte = byte.wrapping_sub(above));
    row[0] = PAETH;
    dispatch!(Level::new(), _ => {
        for (((byte, &left), &above), &corner) in rest.iter_mut().zip(line).zip(&above[4..]).zip(above) {
            *byte = byte.wrapping_sub(paeth(left, above, corner));
        }
    });
    // Whole pixels are quicker to move, and each covers what the one before wrote too much.
    let (last, others) = differences.as_chunks::<4>().0.split_last().expect("a row has pixels");
    for (x, pixel) in others.iter().enumerate() {
        row[1 + x * CHANNELS..][..4].copy_from_slice(pixel);
    }
    row[1 + others.len() * CHANNELS..].copy_from_slice(&last[..CHANNELS]);
}

/// The neighbour that is nearest to `left + above - corner`.
#[inline(always)]
fn paeth(left: u8, above: u8, corner: u8) -> u8 {
    let [from_left, from_above] = [above.abs_diff(corner), left.abs_diff(corner)];
    let from_corner =
        if (left < corner) == (above < corner) { u8::MAX } else { from_left.abs_diff(from_above) };
    let other = if from_above <= from_corner { above } else { corner };
    if from_left <= from_above.min(from_corner) { left } else { other }
}

fn over_white(&[r, g, b, alpha]: &[u8; 4]) -> [u8; 3] {
    if alpha == u8::MAX {
        return [r, g, b];
    }
    [r, g, b].map(|channel| 255 - (u16::from(255 - channel) * u16::from(alpha) / 255) as u8)
}
