//! Where a film goes: one file, a file for each frame, or standard output.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::video::{self, Codec};
use super::{check_still_name, draft_still, of_writing};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::{self, Draft, Sealed};
use crate::picture::animation::{self, Encoder, Format, Frame};
use crate::setting::Setting;

/// Stands for the frame's number in a path.
pub(crate) const FRAME_PLACEHOLDER: &str = "{frame}";

/// What those who know ffmpeg would write in its place.
const PRINTF_PLACEHOLDERS: [&str; 4] = ["%04d", "%03d", "%05d", "%d"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FilmFormat {
    Animation(Format),
    Video(Codec),
    /// A still picture for each frame.
    Numbered,
    /// RGBA bytes on standard output.
    Raw,
}

impl FilmFormat {
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.to_string_lossy();
        let refusal = match crate::fs::extension(path).as_str() {
            _ if path == Path::new("-") => return Ok(Self::Raw),
            _ if name.contains(FRAME_PLACEHOLDER) => {
                return check_still_name(path).map(|()| Self::Numbered);
            }
            _ if PRINTF_PLACEHOLDERS.iter().any(|mark| name.contains(mark)) => {
                format!("put {FRAME_PLACEHOLDER} in the output's name for the frame's number")
            }
            "gif" => return Ok(Self::Animation(Format::Gif)),
            "apng" | "png" => return Ok(Self::Animation(Format::Apng)),
            "webp" => return Ok(Self::Animation(Format::WebP)),
            "mp4" => return Ok(Self::Video(Codec::Mp4)),
            "webm" => return Ok(Self::Video(Codec::WebM)),
            _ => format!(
                "cannot tell which kind of film {name} should be; write an .mp4, a .webm, a .gif, a \
                 .webp, an .apng, numbered pictures such as 'frames/{FRAME_PLACEHOLDER}.png', or - to \
                 pipe raw frames to ffmpeg"
            ),
        };
        Err(Error::usage(refusal).about(Setting::Output))
    }
}

/// A film on its way into files.
pub(crate) struct Reel<'a> {
    pub path: &'a Path,
    pub format: FilmFormat,
    pub size: [u32; 2],
    /// `None` if its frames differ in length.
    pub fps: Option<f64>,
    /// How many frames the whole film has.
    pub total: u32,
}

impl Reel<'_> {
    /// Returns the files, which all appear whole or not at all.
    pub fn write(
        &self,
        mut frames: impl Iterator<Item = Result<Frame>>,
        cx: &Context,
    ) -> Result<Vec<PathBuf>> {
        let Self { path, size, fps, total, .. } = *self;
        match self.format {
            FilmFormat::Animation(format) => encode(path, format, frames, cx)?.commit()?,
            FilmFormat::Video(codec) => video::write(path, codec, size, fps, frames, cx)?,
            FilmFormat::Numbered => return write_numbered(path, frames, total, cx),
            FilmFormat::Raw => {
                frames.try_for_each(|frame| write_raw(&mut io::stdout().lock(), &frame?, cx))?;
                return Ok(Vec::new());
            }
        }
        Ok(vec![path.to_owned()])
    }
}

pub(super) fn encode(
    path: &Path,
    format: Format,
    frames: impl Iterator<Item = Result<Frame>>,
    cx: &Context,
) -> Result<Draft> {
    let encoder = Encoder::new(Draft::new(path)?, format, cx);
    for frame in frames {
        if !encoder.add(frame?) {
            break;
        }
    }
    of_writing(path, encoder.finish().and_then(|mut draft| draft.flush().map(|()| draft)), cx)
}

/// Writes each frame under its number, padded so that the names of a film of `total` frames sort.
/// They all appear together, or none does.
pub(super) fn write_numbered(
    template: &Path,
    frames: impl Iterator<Item = Result<Frame>>,
    total: u32,
    cx: &Context,
) -> Result<Vec<PathBuf>> {
    let digits = total.saturating_sub(1).to_string().len().max(4);
    let mut paths = Vec::new();
    let mut files = Vec::new();
    for frame in frames {
        let Frame { number, raster, .. } = frame?;
        let number = format!("{number:0digits$}");
        let path = PathBuf::from(template.to_string_lossy().replace(FRAME_PLACEHOLDER, &number));
        files.push(draft_still(&path, &raster, None, cx)?);
        paths.push(path);
    }
    cx.check_cancelled()?;
    atomic::commit_all(files, Sealed::commit).map(|()| paths)
}

pub(super) fn write_raw(out: &mut impl Write, frame: &Frame, cx: &Context) -> Result<()> {
    of_writing(Path::new("standard output"), animation::write_raw(out, &frame.raster, cx), cx)
}
