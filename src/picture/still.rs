//! Single pictures: PNG, JPEG, WebP and BMP.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use image::codecs::bmp::BmpEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder, RgbaImage};

use super::deflate;
use crate::error::{Error, Result};
use crate::fs::atomic::Draft;
use crate::map_color::PIXEL_RGB;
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

impl Format {
    /// Told by the file's ending.
    pub fn of(path: &Path) -> Result<Self> {
        match crate::fs::extension(path).as_str() {
            "png" => Ok(Self::Png),
            "jpg" | "jpeg" => Ok(Self::Jpeg),
            "webp" => Ok(Self::WebP),
            "bmp" => Ok(Self::Bmp),
            _ => Err(Error::usage(format!(
                "cannot tell which format {} should have; end its name in .png, .jpg, .webp or .bmp",
                path.display()
            ))),
        }
    }
}

/// Encodes a picture, ready to be committed. Only a PNG keeps the `record` of how it was taken.
pub(crate) fn draft(
    path: &Path,
    picture: &Raster,
    record: Option<&serde_json::Value>,
) -> Result<Draft> {
    let format = Format::of(path)?;
    let mut draft = Draft::new(path)?;
    let encoded = match format {
        Format::Png => write_png(&mut draft, picture, record),
        _ => write_other(&mut draft, picture, format).map_err(io::Error::other),
    };
    encoded.and_then(|()| draft.flush()).map_err(|cause| Error::writing(path, cause))?;
    Ok(draft)
}

/// How a PNG of ours was taken.
pub(crate) fn read_record(path: &Path) -> Option<serde_json::Value> {
    let reader = png::Decoder::new(BufReader::new(File::open(path).ok()?)).read_info().ok()?;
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

fn write_png(
    out: &mut Draft,
    picture: &Raster,
    record: Option<&serde_json::Value>,
) -> io::Result<()> {
    let alpha = !picture.is_opaque();
    let mut encoder = png_encoder(out, picture, alpha);
    if let Some(record) = record {
        encoder.add_itxt_chunk(RECORD_KEYWORD.to_owned(), record.to_string())?;
    }
    let [width, height] = picture.size().map(|side| side as usize);
    // A row starts with the number of its filter, which is none at 0.
    let pieces = match picture {
        Raster::Map(image) => deflate::rows(height, 1 + width, INDEXED_LEVEL, |y, row| {
            row[1..].copy_from_slice(&image.pixels[y * width..][..width])
        }),
        Raster::Color(image) if alpha => {
            deflate::rows(height, 1 + 4 * width, COLOR_LEVEL, |y, row| {
                filter_up::<4>(image, y, row)
            })
        }
        Raster::Color(image) => deflate::rows(height, 1 + 3 * width, COLOR_LEVEL, |y, row| {
            filter_up::<3>(image, y, row)
        }),
    };
    let mut writer = encoder.write_header()?;
    pieces?.iter().try_for_each(|piece| writer.write_chunk(png::chunk::IDAT, piece))?;
    Ok(writer.finish()?)
}

/// Writes the first channels of a row as their differences from the row above.
fn filter_up<const CHANNELS: usize>(image: &RgbaImage, y: usize, row: &mut [u8]) {
    let (pixels, width) = (image.as_raw().as_chunks::<4>().0, image.width() as usize);
    let (line, above) =
        (&pixels[y * width..][..width], &pixels[y.saturating_sub(1) * width..][..width]);
    let (filter, weight) = if y == 0 { (0, 0) } else { (2, 1) };
    row[0] = filter;
    for ((to, pixel), above) in
        row[1..].as_chunks_mut::<CHANNELS>().0.iter_mut().zip(line).zip(above)
    {
        *to = std::array::from_fn(|channel| pixel[channel].wrapping_sub(above[channel] * weight));
    }
}

fn write_other(out: &mut Draft, picture: &Raster, format: Format) -> image::ImageResult<()> {
    let [width, height] = picture.size();
    let is_opaque = picture.is_opaque();
    if format == Format::Bmp && is_opaque {
        return Ok(super::bmp::write_opaque(out, picture)?);
    }
    let rgba = picture.to_rgba();
    match format {
        Format::Jpeg => {
            let rgb = if is_opaque { without_alpha(&rgba) } else { over_white(&rgba) };
            JpegEncoder::new_with_quality(out, JPEG_QUALITY).write_image(
                &rgb,
                width,
                height,
                ExtendedColorType::Rgb8,
            )
        }
        Format::WebP => WebPEncoder::new_lossless(out).write_image(
            &rgba,
            width,
            height,
            ExtendedColorType::Rgba8,
        ),
        _ => BmpEncoder::new(out).write_image(&rgba, width, height, ExtendedColorType::Rgba8),
    }
}

fn without_alpha(image: &RgbaImage) -> Vec<u8> {
    let pixels: Vec<[u8; 3]> =
        image.as_raw().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    pixels.into_flattened()
}

fn over_white(image: &RgbaImage) -> Vec<u8> {
    let blend =
        |channel: u8, alpha: u8| 255 - (u16::from(255 - channel) * u16::from(alpha) / 255) as u8;
    image
        .as_raw()
        .as_chunks()
        .0
        .iter()
        .flat_map(|&[r, g, b, a]| [r, g, b].map(|c| blend(c, a)))
        .collect()
}
