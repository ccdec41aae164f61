//! Decoding image files, whose kind is told by content and never by name.

mod apng;
mod frames;
mod jpeg;
mod profile;
mod scans;
mod webp;

use std::io::{self, BufRead, BufReader, Read, Seek};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbaImage};
use png::CodingIndependentCodePoints as CodePoints;

pub(crate) use self::frames::FrameDecoder;
use self::profile::Profile;
use crate::cancel::{self, Cancellable};
use crate::context::Context;
use crate::error::Error;

/// Enough for a 108-megapixel phone camera.
const MAX_MEGAPIXELS: u64 = 120;
/// The most that a JPEG or a GIF can have.
const MAX_SIDE: u32 = 65_535;

/// The numbers of PQ and HLG among the transfer functions of ITU-T H.273.
const HDR_TRANSFERS: [u8; 2] = [16, 18];

#[derive(Debug, thiserror::Error)]
pub(crate) enum PictureError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is not a PNG, JPEG, WebP, GIF, BMP or SVG picture; save it as one of those")]
    OtherFormat,
    #[error(
        "it is {0}x{1} pixels, and the limit is {MAX_MEGAPIXELS} megapixels and {MAX_SIDE} a side; \
         shrink it first"
    )]
    TooLarge(u32, u32),
    #[error("it has no pixels")]
    Empty,
    #[error("it is an HDR picture; export it as an ordinary one")]
    Hdr,
    #[error("the picture is damaged or cut short ({})", .0.to_string().trim())]
    Damaged(#[source] Cause),
    #[error(transparent)]
    Cancelled(#[from] Error),
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

impl PictureError {
    pub(super) fn damaged(cause: impl Into<Cause>) -> Self {
        Self::Damaged(cause.into())
    }
}

impl From<ImageError> for PictureError {
    fn from(cause: ImageError) -> Self {
        Self::damaged(cause)
    }
}

/// Whether a file that starts with these bytes is a picture, if only one that [`decode`] will ask to
/// have converted. Sixteen bytes are enough.
pub(crate) fn is_image(head: &[u8]) -> bool {
    let is_heif = head.get(4..8) == Some(b"ftyp");
    is_heif
        || image::guess_format(head).is_ok_and(|format| {
            format.reading_enabled() || matches!(format, ImageFormat::Tiff | ImageFormat::OpenExr)
        })
}

/// Reads a picture as 8-bit sRGB, turned as its EXIF data says. An animation gives its first frame.
pub(crate) fn decode(
    file: impl Read + Seek + Send + 'static,
    cx: &Context,
) -> Result<RgbaImage, PictureError> {
    let mut file = buffered(file, cx);
    let format = ImageReader::new(&mut file).with_guessed_format()?.format();
    if matches!(format, Some(ImageFormat::Hdr | ImageFormat::OpenExr)) {
        return Err(PictureError::Hdr);
    }
    let format = format.filter(ImageFormat::reading_enabled).ok_or(PictureError::OtherFormat)?;
    if format == ImageFormat::Jpeg {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        return cancel::detached(jpeg::pixel_count(&bytes), cx, move || {
            let (image, rendition) = jpeg::decode(bytes)?;
            Ok(rendition.apply(image))
        })?;
    }
    if format == ImageFormat::WebP {
        webp::delays(&mut file).map_err(PictureError::damaged)?;
        file.rewind()?;
    }
    let (width, height) = ImageReader::with_format(&mut file, format).into_dimensions()?;
    file.rewind()?;
    cancel::detached(u64::from(width) * u64::from(height), cx, move || {
        let (decoder, rendition) = Rendition::open(file, format)?;
        Ok(rendition.apply(DynamicImage::from_decoder(decoder)?))
    })?
}

/// A decoder that is no longer waited for gets nothing more from this, and so soon ends.
fn buffered<R: Read + Seek>(file: R, cx: &Context) -> BufReader<Cancellable<R>> {
    BufReader::with_capacity(1 << 16, Cancellable::new(file, cx))
}

fn check_size(width: u32, height: u32) -> Result<(), PictureError> {
    match u64::from(width) * u64::from(height) {
        0 => Err(PictureError::Empty),
        pixels if pixels > MAX_MEGAPIXELS * 1_000_000 || width.max(height) > MAX_SIDE => {
            Err(PictureError::TooLarge(width, height))
        }
        _ => Ok(()),
    }
}

/// How a file's pixels are meant to be shown.
struct Rendition {
    profile: Option<Profile>,
    orientation: Option<Orientation>,
}

impl Rendition {
    /// Reads a file's headers, and checks its size.
    fn open<'a>(
        mut file: impl BufRead + Seek + 'a,
        format: ImageFormat,
    ) -> Result<(impl ImageDecoder + 'a, Self), PictureError> {
        let code_points = if format == ImageFormat::Png { code_points(&mut file)? } else { None };
        let mut reader = ImageReader::with_format(file, format);
        reader.limits(Limits::default());
        let mut decoder = reader.into_decoder()?;
        let (width, height) = decoder.dimensions();
        check_size(width, height)?;
        let icc = decoder.icc_profile().ok().flatten();
        let is_hdr = |points: &CodePoints| HDR_TRANSFERS.contains(&points.transfer_function);
        // The code points outrank a profile, but beside HDR ones a profile is there to tone it down.
        let profile = match (code_points, icc) {
            (Some(points), _) if !is_hdr(&points) => Profile::of_code_points(points),
            (_, Some(icc)) => Profile::of_icc(&icc, decoder.color_type().has_color()),
            (Some(_), None) => return Err(PictureError::Hdr),
            (None, None) => None,
        };
        let orientation = decoder.orientation().ok();
        Ok((decoder, Self { profile, orientation }))
    }

    fn apply(&self, mut image: DynamicImage) -> RgbaImage {
        image.apply_orientation(self.orientation.unwrap_or(Orientation::NoTransforms));
        let converted = self.profile.as_ref().and_then(|profile| profile.to_srgb(&image));
        converted.unwrap_or_else(|| match image {
            DynamicImage::ImageRgb8(rgb) => with_alpha(&rgb),
            other => other.into_rgba8(),
        })
    }
}

/// A PNG's `cICP` chunk, which `image` does not pass on.
fn code_points(mut file: impl BufRead + Seek) -> io::Result<Option<CodePoints>> {
    let headers = png::Decoder::new(&mut file).read_info().ok();
    let points = headers.and_then(|headers| headers.info().coding_independent_code_points);
    file.rewind().map(|()| points)
}

/// The usual case, which the general conversion does several times slower.
fn with_alpha(rgb: &image::RgbImage) -> RgbaImage {
    let mut rgba = RgbaImage::new(rgb.width(), rgb.height());
    for (to, &[r, g, b]) in rgba.as_chunks_mut().0.iter_mut().zip(rgb.as_chunks().0) {
        *to = [r, g, b, 255];
    }
    rgba
}

#[cfg(test)]
mod tests;
