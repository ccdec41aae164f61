//! JPEG, decoded strictly. `image` would fill in whatever is missing with grey, and has no CMYK.

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, RgbImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::profile::{InkProfile, Profile};
use super::scans::{END_MARKER, Scans};
use super::{PictureError, Rendition, check_size};

/// 0 if the headers are damaged.
pub(super) fn pixel_count(bytes: &[u8]) -> u64 {
    let info = read_headers(bytes).ok().and_then(|decoder| decoder.info());
    info.map_or(0, |info| u64::from(info.width) * u64::from(info.height))
}

pub(super) fn decode(mut bytes: Vec<u8>) -> Result<(DynamicImage, Rendition), PictureError> {
    let file_bytes = bytes.len();
    // Some cameras leave out the end marker. After another one, it is never read.
    bytes.extend(END_MARKER);
    let decoder = read_headers(&bytes)?;
    let info = decoder.info().ok_or(PictureError::Empty)?;
    let (width, height) = (info.width.into(), info.height.into());
    check_size(width, height)?;

    let icc = decoder.icc_profile().unwrap_or_default();
    let inks = InkProfile::of_icc(&icc).filter(|_| info.components == 4);
    let space = match (&inks, info.components) {
        (Some(_), _) => ColorSpace::CMYK,
        (_, 1) => ColorSpace::Luma,
        _ => ColorSpace::RGB,
    };
    let mut samples = if info.sof.is_progressive() {
        let scans = Scans::of(&bytes[..file_bytes]);
        if !scans.has_end_marker && scans.finished_components() < info.components.into() {
            return Err(PictureError::damaged("its last scans are missing"));
        }
        // Even when strict, the decoder makes up what a progressive scan lacks. Bytes added after a
        // whole scan are never read, so they change the picture only if something is lacking.
        let (plain, padded) = rayon::join(
            || read_samples(&bytes, space),
            || read_samples(&scans.padded(&bytes), space),
        );
        let plain = plain?;
        padded
            .ok()
            .filter(|padded| *padded == plain)
            .ok_or_else(|| PictureError::damaged("a scan ends early"))?
    } else {
        read_samples(&bytes, space)?
    };
    let image = match inks {
        Some(inks) => {
            // Adobe stores 0 for full cover, and everyone else follows.
            samples.iter_mut().for_each(|sample| *sample = !*sample);
            inks.to_srgb(&samples, width, height).map(DynamicImage::from)
        }
        None if space == ColorSpace::Luma => {
            GrayImage::from_raw(width, height, samples).map(From::from)
        }
        None => RgbImage::from_raw(width, height, samples).map(From::from),
    };
    let rendition = Rendition {
        profile: Profile::of_icc(&icc, space != ColorSpace::Luma),
        orientation: decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif)),
    };
    Ok((image.ok_or(PictureError::Empty)?, rendition))
}

/// Stray bytes between the headers are common and harmless, so these are not read strictly.
fn read_headers(bytes: &[u8]) -> Result<JpegDecoder<ZCursor<&[u8]>>, PictureError> {
    let lenient = DecoderOptions::default().set_strict_mode(false);
    let lenient = lenient.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), lenient);
    decoder.decode_headers().map_err(PictureError::damaged)?;
    Ok(decoder)
}

fn read_samples(bytes: &[u8], space: ColorSpace) -> Result<Vec<u8>, PictureError> {
    let mut decoder = read_headers(bytes)?;
    decoder.set_options(decoder.options().set_strict_mode(true).jpeg_set_out_colorspace(space));
    decoder.decode().map_err(PictureError::damaged)
}
