//! An animated GIF as a source of frames.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, Frames, ImageDecoder, Limits, RgbaImage};

use crate::error::{Error, Result};

pub(crate) struct Animation {
    path: PathBuf,
    /// How long each frame shows.
    pub seconds: Vec<f64>,
    frames: Frames<'static>,
    next_frame: u32,
}

impl Animation {
    /// `None` unless the file is a GIF of several frames.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let open =
            || File::open(path).map(BufReader::new).map_err(|cause| Error::reading(path, cause));
        let mut options = gif::DecodeOptions::new();
        options.skip_frame_decoding(true);
        let Some(mut headers) = open().ok().and_then(|file| options.read_info(file).ok()) else {
            return Ok(None);
        };
        let mut seconds = Vec::new();
        while let Some(frame) =
            headers.read_next_frame().map_err(|cause| Error::reading(path, cause))?
        {
            // Browsers show a frame with next to no delay for a tenth of a second.
            seconds.push(if frame.delay < 2 { 0.1 } else { f64::from(frame.delay) / 100.0 });
        }
        if seconds.len() < 2 {
            return Ok(None);
        }
        let mut decoder = GifDecoder::new(open()?).map_err(|cause| Error::reading(path, cause))?;
        if decoder.total_bytes() == 0 {
            return Err(Error::reading(path, "it has no pixels"));
        }
        decoder.set_limits(Limits::default()).map_err(|cause| Error::reading(path, cause))?;
        Ok(Some(Self {
            path: path.to_owned(),
            seconds,
            frames: decoder.into_frames(),
            next_frame: 0,
        }))
    }

    /// Frames must be asked for in rising order, since each builds on those before.
    pub fn frame(&mut self, number: u32) -> Result<RgbaImage> {
        let skipped = number - std::mem::replace(&mut self.next_frame, number + 1);
        let frame = self
            .frames
            .nth(skipped as usize)
            .ok_or_else(|| Error::reading(&self.path, "it is cut short"))?;
        Ok(frame.map_err(|cause| Error::reading(&self.path, cause))?.into_buffer())
    }
}
