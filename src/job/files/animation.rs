//! An animated GIF, PNG or WebP as a source of frames.

use std::path::{Path, PathBuf};

use image::RgbaImage;

use super::{of_reading, open};
use crate::context::Context;
use crate::error::Result;
use crate::picture::FrameDecoder;

pub(crate) struct Animation {
    path: PathBuf,
    /// How long each frame shows.
    pub seconds: Vec<f64>,
    frames: FrameDecoder,
    next_frame: u32,
}

impl Animation {
    /// `None` unless the file is an animation of several frames.
    pub fn open(path: &Path, cx: &Context) -> Result<Option<Self>> {
        let frames = of_reading(path, FrameDecoder::open(open(path)?, cx), cx)?;
        Ok(frames.map(|frames| Self {
            path: path.to_owned(),
            seconds: frames.seconds.clone(),
            frames,
            next_frame: 0,
        }))
    }

    /// Frames must be asked for in rising order, since each builds on those before.
    pub fn frame(&mut self, number: u32, cx: &Context) -> Result<RgbaImage> {
        let skipped = number - self.next_frame;
        self.next_frame = number + 1;
        of_reading(&self.path, self.frames.after(skipped, cx), cx)
    }
}
