//! An animated GIF, PNG or WebP as a source of frames.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use image::RgbaImage;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::picture::Frames;

pub(crate) struct Animation {
    path: PathBuf,
    /// How long each frame shows.
    pub seconds: Vec<f64>,
    frames: Frames,
    next_frame: u32,
}

impl Animation {
    /// `None` unless the file is an animation of several frames.
    pub fn open(path: &Path, cx: &Context) -> Result<Option<Self>> {
        cx.check_cancelled()?;
        let open = || Frames::open(BufReader::new(File::open(path)?));
        let frames = open().map_err(|cause| Error::reading(path, cause))?;
        Ok(frames.map(|frames| Self {
            path: path.to_owned(),
            seconds: frames.seconds.clone(),
            frames,
            next_frame: 0,
        }))
    }

    /// Frames must be asked for in rising order, since each builds on those before.
    pub fn frame(&mut self, number: u32, cx: &Context) -> Result<RgbaImage> {
        cx.check_cancelled()?;
        let skipped = number - std::mem::replace(&mut self.next_frame, number + 1);
        self.frames.after(skipped).map_err(|cause| Error::reading(&self.path, cause))
    }
}
