//! The frames of an animated GIF, PNG or WebP.

use std::io::{BufRead, Read, Seek};

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, ImageDecoder, ImageFormat, ImageReader, Limits, RgbaImage};

use super::apng::{self, Apng};
use super::webp;
use super::{PictureError, Rendition};

/// Browsers show a frame with no delay for a tenth of a second.
const DEFAULT_SECONDS: f64 = 0.1;

type DecodeNext = Box<dyn FnMut() -> Result<RgbaImage, PictureError>>;

/// Each frame whole, in sRGB.
pub(crate) struct Frames {
    /// How long each shows.
    pub seconds: Vec<f64>,
    decode_next: DecodeNext,
    rendition: Rendition,
}

impl Frames {
    /// `None` unless the file is an animation of several frames.
    pub fn open(mut file: impl BufRead + Seek + 'static) -> Result<Option<Self>, PictureError> {
        let format = ImageReader::new(&mut file).with_guessed_format()?.format();
        // The delays are read from the headers alone.
        let delays = match format {
            Some(ImageFormat::Gif) => gif_delays(&mut file)?,
            Some(ImageFormat::Png) => apng::delays(&mut file).map_err(PictureError::damaged)?,
            Some(ImageFormat::WebP) => webp::delays(&mut file).map_err(PictureError::damaged)?,
            _ => Vec::new(),
        };
        let Some(format) = format.filter(|_| delays.len() > 1) else { return Ok(None) };
        file.rewind()?;
        let rendition = Rendition::open(&mut file, format)?.1;
        file.rewind()?;
        let decode_next = match format {
            ImageFormat::Png => {
                let mut apng = Apng::open(file).map_err(PictureError::damaged)?;
                Box::new(move || apng.next_frame().map_err(PictureError::damaged))
            }
            ImageFormat::Gif => {
                let mut decoder = GifDecoder::new(file)?;
                decoder.set_limits(Limits::default())?;
                one_by_one(decoder.into_frames())
            }
            _ => one_by_one(WebPDecoder::new(file)?.into_frames()),
        };
        let shown = |seconds| if seconds > 0.0 { seconds } else { DEFAULT_SECONDS };
        Ok(Some(Self { seconds: delays.into_iter().map(shown).collect(), decode_next, rendition }))
    }

    /// The frame after the next `skipped`, which are decoded too, since each builds on those before.
    pub fn after(&mut self, skipped: u32) -> Result<RgbaImage, PictureError> {
        (0..skipped).try_for_each(|_| (self.decode_next)().map(drop))?;
        Ok(self.rendition.apply((self.decode_next)()?.into()))
    }
}

fn one_by_one(mut frames: image::Frames<'static>) -> DecodeNext {
    Box::new(move || {
        let frame = frames.next().ok_or_else(|| PictureError::damaged("frames are missing"))?;
        Ok(frame?.into_buffer())
    })
}

fn gif_delays(file: impl Read) -> Result<Vec<f64>, PictureError> {
    /// Some encoders leave it out. After another one, it is never read.
    const TRAILER: &[u8] = b";";
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut headers = options.read_info(file.chain(TRAILER)).map_err(PictureError::damaged)?;
    let mut delays = Vec::new();
    while let Some(frame) = headers.read_next_frame().map_err(PictureError::damaged)? {
        // In a GIF, browsers take a hundredth of a second for no delay too.
        delays.push(if frame.delay < 2 { 0.0 } else { f64::from(frame.delay) / 100.0 });
    }
    Ok(delays)
}
