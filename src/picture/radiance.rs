//! Pictures in linear light, with the primaries of sRGB: OpenEXR and Radiance files.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};

use exr::meta::{BlockDescription, MetaData};
use exr::prelude::{
    Encoding, Image, ReadChannels, ReadLayers, SpecificChannels, Vec2, WritableImage,
};
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgb32FImage, Rgba32FImage};

use super::decode::{self, PictureError};
use crate::cancel::{self, Cancellable};
use crate::color::to_linear;
use crate::context::Context;

/// Enough for 8192 x 4096, which takes 400 MB.
const MAX_PIXELS: u64 = 34_000_000;
const MAX_SIDE: u64 = 65_535;

/// Of all the channels of an OpenEXR layer together, since a block of them is unpacked whole.
const MAX_SAMPLES: u64 = 8 * MAX_PIXELS;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RadianceError {
    #[error(
        "it is not an .hdr, an .exr, or a PNG, JPEG, WebP, GIF or BMP; save it as one of those"
    )]
    OtherFormat,
    #[error("it is {0}x{1} pixels, and a sky may have 34 million; shrink it to 8192x4096 or less")]
    TooLarge(u64, u64),
    #[error("it has more than colours in it; save it with the channels R, G and B alone")]
    TooManyChannels,
    #[error("it has no channels named R, G and B; save it as a plain colour picture")]
    NoColors,
    #[error("blockcam cannot read its {0}; save it with ZIP or PIZ compression")]
    Unsupported(String),
    #[error(transparent)]
    Picture(#[from] PictureError),
}

impl From<exr::error::Error> for RadianceError {
    fn from(cause: exr::error::Error) -> Self {
        match cause {
            exr::error::Error::NotSupported(what) => Self::Unsupported(what.into()),
            cause => PictureError::damaged(cause).into(),
        }
    }
}

/// An ordinary picture's white is 1. Alpha is left out.
pub(crate) fn decode(
    file: impl Read + Seek + Send + 'static,
    cx: &Context,
) -> Result<Rgb32FImage, RadianceError> {
    let mut file = BufReader::new(Cancellable::new(file, cx));
    let head = file.fill_buf().map_err(PictureError::from)?;
    // Radiance files name the program that wrote them after these two bytes.
    let format = head.starts_with(b"#?").then_some(ImageFormat::Hdr);
    match format.or(image::guess_format(head).ok()) {
        Some(ImageFormat::OpenExr) => decode_exr(file, cx),
        Some(ImageFormat::Hdr) => {
            let decoder = HdrDecoder::new_nonstrict(file).map_err(PictureError::from)?;
            let (width, height) = decoder.dimensions();
            check_size(width.into(), height.into())?;
            Ok(DynamicImage::from_decoder(decoder).map_err(PictureError::from)?.into_rgb32f())
        }
        Some(format) if format.reading_enabled() => {
            // The decoder has more to say of a damaged header.
            if let Ok(size) = ImageReader::with_format(&mut file, format).into_dimensions() {
                check_size(size.0.into(), size.1.into())?;
            }
            file.rewind().map_err(PictureError::from)?;
            let image = decode::decode(file, cx)?;
            Ok(Rgb32FImage::from_fn(image.width(), image.height(), |x, y| {
                let [red, green, blue, _] = image[(x, y)].0;
                to_linear([red, green, blue]).to_array().into()
            }))
        }
        _ => Err(RadianceError::OtherFormat),
    }
}

fn decode_exr(
    mut file: impl Read + Seek + Send + 'static,
    cx: &Context,
) -> Result<Rgb32FImage, RadianceError> {
    let mut pixels = 0;
    let mut has_colors = false;
    for header in MetaData::read_from_buffered(&mut file, false)?.headers {
        let tile = match header.blocks {
            BlockDescription::Tiles(tiles) => tiles.tile_size,
            BlockDescription::ScanLines => header.layer_size,
        };
        for Vec2(width, height) in [header.layer_size, tile] {
            pixels = pixels.max(check_size(width as u64, height as u64)?);
        }
        let channels = &header.channels.list;
        if pixels * channels.len() as u64 > MAX_SAMPLES {
            return Err(RadianceError::TooManyChannels);
        }
        has_colors |= ["R", "G", "B"].iter().all(|&it| channels.iter().any(|own| own.name == *it));
    }
    if !has_colors {
        return Err(RadianceError::NoColors);
    }
    file.rewind().map_err(PictureError::from)?;
    let read = move || {
        let layers = exr::prelude::read().no_deep_data().largest_resolution_level().rgb_channels(
            |size, _| Rgb32FImage::new(size.width() as u32, size.height() as u32),
            |image, Vec2(x, y), (red, green, blue): (f32, f32, f32)| {
                if let Some(pixel) = image.get_pixel_mut_checked(x as u32, y as u32) {
                    pixel.0 = [red, green, blue];
                }
            },
        );
        let image = layers.first_valid_layer().all_attributes().non_parallel().from_buffered(file);
        image.map(|image| image.layer_data.channel_data.pixels)
    };
    Ok(cancel::detached(pixels, cx, read).map_err(PictureError::from)??)
}

/// Returns the number of pixels.
fn check_size(width: u64, height: u64) -> Result<u64, RadianceError> {
    match width.saturating_mul(height) {
        0 => Err(PictureError::Empty.into()),
        pixels if pixels > MAX_PIXELS || width.max(height) > MAX_SIDE => {
            Err(RadianceError::TooLarge(width, height))
        }
        pixels => Ok(pixels),
    }
}

/// An OpenEXR file of 32-bit floats. It is not compressed, since the grain of traced light hardly packs.
pub(crate) fn encode_exr(
    image: &Rgba32FImage,
    has_alpha: bool,
    file: impl Write + Seek,
) -> io::Result<()> {
    let size = (image.width() as usize, image.height() as usize);
    let pixel = |Vec2(x, y): Vec2<usize>| image[(x as u32, y as u32)].0;
    let written = if has_alpha {
        let channels = SpecificChannels::rgba(|at| <(f32, f32, f32, f32)>::from(pixel(at)));
        let image = Image::from_encoded_channels(size, Encoding::UNCOMPRESSED, channels);
        image.write().non_parallel().to_buffered(file)
    } else {
        let channels = SpecificChannels::rgb(|at| {
            let [red, green, blue, _] = pixel(at);
            (red, green, blue)
        });
        let image = Image::from_encoded_channels(size, Encoding::UNCOMPRESSED, channels);
        image.write().non_parallel().to_buffered(file)
    };
    written.map_err(|cause| match cause {
        exr::error::Error::Io(cause) => cause,
        cause => io::Error::other(cause),
    })
}
