//! MP4 and WebM, which the user's own ffmpeg encodes.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::Duration;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::fs::atomic::Draft;
use crate::picture::animation::{Clock, Frame};
use crate::raster::Raster;

/// Players stumble over slower videos, so their frames are repeated.
const LEAST_FPS: f64 = 10.0;

/// For frames of unequal lengths, which are mostly a GIF's hundredths of a second.
const UNEVEN_FPS: f64 = 50.0;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Phones play only even sides and 4:2:0, and take untagged colours for what they like.
const FOR_PHONES: &str = "-vf scale=ceil(iw/2)*2:ceil(ih/2)*2:flags=neighbor,format=rgb24,\
    scale=out_color_matrix=bt709:out_range=tv,format=yuv420p -colorspace bt709 -color_primaries bt709 \
    -color_trc iec61966-2-1 -color_range tv -fflags +bitexact";

const HOW_TO_GET: &str = if cfg!(windows) {
    "run `winget install ffmpeg` in a terminal, or put ffmpeg.exe from ffmpeg.org beside blockcam"
} else if cfg!(target_os = "macos") {
    "run `brew install ffmpeg` in a terminal"
} else {
    "install your system's package, as with `sudo apt install ffmpeg`"
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Codec {
    Mp4,
    WebM,
}

/// Dropping it stops ffmpeg.
struct Ffmpeg {
    child: Child,
    /// In a pipe that nobody reads, its complaints could block it.
    complaints: File,
}

impl Codec {
    fn options(self) -> &'static str {
        match self {
            Self::Mp4 => "-c:v libx264 -profile:v high -crf 18 -movflags +faststart -f mp4",
            Self::WebM => "-c:v libvpx-vp9 -crf 28 -b:v 0 -row-mt 1 -cpu-used 4 -f webm",
        }
    }
}

/// The file appears whole or not at all. `fps` is `None` if the frames differ in length.
pub(super) fn write(
    path: &Path,
    codec: Codec,
    size: [u32; 2],
    fps: Option<f64>,
    frames: impl Iterator<Item = Result<Frame>>,
    cx: &Context,
) -> Result<()> {
    let fps = fps.map_or(UNEVEN_FPS, |fps| fps * (LEAST_FPS / fps).ceil());
    let draft = Draft::new(path)?;
    let unwritable = |cause| Error::writing(path, cause);
    let mut ffmpeg = Ffmpeg::start(draft.temporary_path(), codec, size, fps).map_err(unwritable)?;
    let mut input = ffmpeg.child.stdin.take().expect("it was piped");
    let mut clock = Clock::default();
    let mut is_whole = true;
    for frame in frames {
        let frame = frame?;
        let pixels = on_black(&frame.raster);
        let mut repeats = 0..clock.delay(frame.seconds, fps, 1);
        is_whole = repeats.all(|_| !cx.is_cancelled() && input.write_all(&pixels).is_ok());
        if !is_whole {
            break;
        }
    }
    drop(input);
    match super::of_writing(path, ffmpeg.wait(cx), cx)? {
        status if status.success() && is_whole => draft.commit(),
        status => Err(unwritable(ffmpeg.complaint(status))),
    }
}

impl Ffmpeg {
    fn start(output: &Path, codec: Codec, [width, height]: [u32; 2], fps: f64) -> io::Result<Self> {
        let input = format!(
            "-hide_banner -loglevel error -y -f rawvideo -pix_fmt rgb24 -s {width}x{height} \
             -framerate {fps} -i pipe:0"
        );
        // With the prefix, no name can pass for an option or an address.
        let mut target = OsString::from("file:");
        target.push(output);
        let complaints = tempfile::tempfile()?;
        let started = Command::new("ffmpeg")
            .args([&input, FOR_PHONES, codec.options()].iter().flat_map(|it| it.split(' ')))
            .arg(target)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(complaints.try_clone()?)
            .spawn();
        let child = started.map_err(|cause| {
            io::Error::other(match cause.kind() {
                io::ErrorKind::NotFound => format!(
                    "videos need ffmpeg, which is not installed; {HOW_TO_GET}, and start blockcam \
                     again. A .gif or a .webp needs nothing"
                ),
                _ => format!("ffmpeg does not start: {cause}"),
            })
        })?;
        Ok(Self { child, complaints })
    }

    fn wait(&mut self, cx: &Context) -> io::Result<ExitStatus> {
        loop {
            cx.check_cancelled()?;
            match self.child.try_wait()? {
                Some(status) => return Ok(status),
                None => thread::sleep(POLL_INTERVAL),
            }
        }
    }

    /// Its first lines name the cause, and the later ones only what followed.
    fn complaint(&mut self, status: ExitStatus) -> io::Error {
        let mut said = Vec::new();
        let _ = self.complaints.rewind().and((&self.complaints).take(1000).read_to_end(&mut said));
        let said = String::from_utf8_lossy(&said);
        let said = Vec::from_iter(said.lines().take(2)).join("; ");
        io::Error::other(format!("ffmpeg failed ({status}): {said}"))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// As RGB, since a video has no transparency.
fn on_black(frame: &Raster) -> Vec<u8> {
    let shaded = |&[r, g, b, alpha]: &[u8; 4]| {
        [r, g, b].map(|channel| (u16::from(channel) * u16::from(alpha) / 255) as u8)
    };
    frame.to_rgba().as_chunks().0.iter().flat_map(shaded).collect()
}
