//! Films: GIF, APNG, numbered pictures and raw frames. Each frame is written as it arrives, so memory
//! does not grow with a film's length.

mod apng;
mod changes;
mod gif;
mod palette;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use super::still;
use crate::error::{Error, Result};
use crate::fs::atomic::{self, Draft, Sealed};
use crate::raster::Raster;

/// Stands for the frame's number in a path.
pub(crate) const FRAME_PLACEHOLDER: &str = "{frame}";

/// All the frames of a film have one size, and are all in map colours or all in full colour.
pub(crate) struct Frame {
    /// Its place in the whole film, from 0.
    pub number: u32,
    pub raster: Raster,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Gif,
    Apng,
    /// A still picture for each frame.
    Numbered,
    /// RGBA bytes on standard output.
    Raw,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match crate::fs::extension(path).as_str() {
            _ if path == Path::new("-") => Ok(Self::Raw),
            _ if path.to_string_lossy().contains(FRAME_PLACEHOLDER) => {
                still::Format::of(path).map(|_| Self::Numbered)
            }
            _ if ["%04d", "%03d", "%05d", "%d"]
                .iter()
                .any(|mark| path.to_string_lossy().contains(mark)) =>
            {
                Err(Error::usage(format!(
                    "put {FRAME_PLACEHOLDER} in the output's name for the frame's number"
                )))
            }
            "gif" => Ok(Self::Gif),
            "apng" | "png" => Ok(Self::Apng),
            _ => Err(Error::usage(format!(
                "cannot tell which kind of film {} should be; write a .gif, an .apng, numbered pictures such as \
                 'frames/{FRAME_PLACEHOLDER}.png', or - to pipe raw frames to ffmpeg",
                path.display()
            ))),
        }
    }
}

/// Writes a GIF or an APNG, which appears whole or not at all.
pub(crate) fn write_file(
    path: &Path,
    format: Format,
    frames: impl Iterator<Item = Result<Frame>>,
) -> Result<()> {
    let mut draft = Draft::new(path)?;
    let (sender, receiver) = mpsc::sync_channel(1);
    // Encoding is serial, so it runs beside the threads that make the next frame.
    let (made, written) = thread::scope(|scope| {
        let (out, received) = (&mut draft, receiver.into_iter());
        let encoder = scope.spawn(move || {
            if format == Format::Gif {
                gif::write(out, received)
            } else {
                apng::write(out, received)
            }
        });
        // Sending fails only once the encoder has, and its error is the one to show.
        let made = frames
            .map_while(|frame| frame.map(|frame| sender.send(frame).ok()).transpose())
            .collect::<Result<()>>();
        drop(sender);
        (made, encoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    made?;
    written.map_err(|cause| Error::writing(path, cause))?;
    draft.commit()
}

/// Writes each frame under its number, padded so that the names of a film of `total` frames sort.
/// They all appear together, or none does.
pub(crate) fn write_numbered(
    template: &Path,
    frames: impl Iterator<Item = Result<Frame>>,
    total: u32,
) -> Result<Vec<PathBuf>> {
    let digits = total.saturating_sub(1).to_string().len().max(4);
    let mut paths = Vec::new();
    let mut files = Vec::new();
    for frame in frames {
        let Frame { number, raster, .. } = frame?;
        let number = format!("{number:0digits$}");
        let path = PathBuf::from(template.to_string_lossy().replace(FRAME_PLACEHOLDER, &number));
        files.push(still::draft(&path, &raster, None)?.close()?);
        paths.push(path);
    }
    atomic::commit_all(files, Sealed::commit).map(|()| paths)
}

pub(crate) fn write_raw(out: &mut impl Write, frame: &Frame) -> Result<()> {
    let written = out.write_all(&frame.raster.to_rgba()).and_then(|()| out.flush());
    written.map_err(|cause| Error::writing(Path::new("standard output"), cause))
}

/// Counts whole units of time, carrying what is rounded off to the next frame.
#[derive(Default)]
struct Clock {
    owed_seconds: f64,
}

impl Clock {
    fn delay(&mut self, seconds: f64, units_per_second: f64, least: u16) -> u16 {
        self.owed_seconds += seconds;
        let delay = ((self.owed_seconds * units_per_second).round() as u16).max(least);
        self.owed_seconds = (self.owed_seconds - f64::from(delay) / units_per_second).max(-seconds);
        delay
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_does_not_add_up() {
        let mut clock = Clock::default();
        assert_eq!((0..30).map(|_| clock.delay(1.0 / 30.0, 100.0, 2)).sum::<u16>(), 100);
    }
}
