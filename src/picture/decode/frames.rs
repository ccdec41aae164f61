//! The frames of an animated GIF, PNG or WebP.

use std::io::{BufRead, Read, Seek};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, ImageDecoder, ImageFormat, ImageReader, Limits, RgbaImage};

use super::apng::{self, Apng};
use super::webp;
use super::{PictureError, Rendition, buffered};
use crate::cancel;
use crate::context::Context;

/// Browsers show a frame with no delay for a tenth of a second.
const DEFAULT_SECONDS: f64 = 0.1;

type DecodeNext = Box<dyn FnMut() -> Result<RgbaImage, PictureError>>;

/// Gives each frame whole, in sRGB.
///
/// The decoders can be neither interrupted nor moved, so one lives on a thread of its own, which the
/// job can stop waiting for. That works only when it is asked to, and ends when this is dropped.
pub(crate) struct FrameDecoder {
    /// How long each frame shows.
    pub seconds: Vec<f64>,
    requests: Sender<()>,
    replies: Receiver<Result<RgbaImage, PictureError>>,
    rendition: Arc<Rendition>,
}

impl FrameDecoder {
    /// `None` unless the file is an animation of several frames.
    pub fn open(
        file: impl Read + Seek + Send + 'static,
        cx: &Context,
    ) -> Result<Option<Self>, PictureError> {
        let mut file = buffered(file, cx);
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
        let rendition = Arc::new(Rendition::open(&mut file, format)?.1);
        file.rewind()?;

        let (requests, requested) = mpsc::channel();
        let (reply, replies) = mpsc::channel();
        thread::spawn(move || {
            requested.recv().ok()?;
            let mut decode_next = match open_decoder(file, format) {
                Ok(decode_next) => decode_next,
                Err(cause) => return reply.send(Err(cause)).ok(),
            };
            loop {
                reply.send(decode_next()).ok()?;
                requested.recv().ok()?;
            }
        });
        let shown = |seconds| if seconds > 0.0 { seconds } else { DEFAULT_SECONDS };
        let seconds = delays.into_iter().map(shown).collect();
        Ok(Some(Self { seconds, requests, replies, rendition }))
    }

    /// The frame after the next `skipped`, which are decoded too, since each builds on those before.
    pub fn after(&mut self, skipped: u32, cx: &Context) -> Result<RgbaImage, PictureError> {
        for _ in 0..skipped {
            self.next(cx)?;
        }
        let frame = self.next(cx)?;
        let rendition = self.rendition.clone();
        let pixels = u64::from(frame.width()) * u64::from(frame.height());
        Ok(cancel::detached(pixels, cx, move || rendition.apply(frame.into()))?)
    }

    fn next(&mut self, cx: &Context) -> Result<RgbaImage, PictureError> {
        let stopped = || PictureError::damaged("its decoder has stopped");
        self.requests.send(()).map_err(|_| stopped())?;
        cancel::receive(&self.replies, cx)?.ok_or_else(stopped)?
    }
}

fn open_decoder(
    file: impl BufRead + Seek + 'static,
    format: ImageFormat,
) -> Result<DecodeNext, PictureError> {
    Ok(match format {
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
    })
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
