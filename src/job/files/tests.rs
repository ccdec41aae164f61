//! Cancelled work leaves nothing behind, and refusals name their setting.

use std::io::{Cursor, Read, Seek, SeekFrom};

use image::{ImageFormat, Rgba, RgbaImage};

use super::*;
use crate::ErrorKind;
use crate::picture::animation::Frame;
use crate::picture::still::{Format, Still};
use crate::picture::{self, FrameDecoder};
use crate::raster::Raster;

/// Large enough to be detached, and too noisy to compress.
fn noise() -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbaImage::from_fn(600, 600, |_, _| Rgba([random.u8(..), random.u8(..), random.u8(..), 255]))
}

/// A file in memory that cancels the job once it is used beyond `fuse`.
struct Fused {
    file: Cursor<Vec<u8>>,
    fuse: u64,
    cx: Context,
}

impl Fused {
    fn burn(&mut self) -> &mut Cursor<Vec<u8>> {
        if self.file.position() >= self.fuse {
            self.cx.cancel();
        }
        &mut self.file
    }
}

impl Read for Fused {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(4096);
        self.burn().read(&mut buffer[..len])
    }
}

impl Write for Fused {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.burn().write(&bytes[..bytes.len().min(4096)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Fused {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

#[test]
fn a_picture_that_is_cancelled_halfway_is_not_called_damaged() {
    use ImageFormat::{Bmp, Jpeg, Png, WebP};
    let image = image::DynamicImage::from(noise()).into_rgb8();
    for format in [Png, Jpeg, WebP, Bmp] {
        let mut file = Cursor::new(Vec::new());
        image.write_to(&mut file, format).unwrap();
        file.rewind().unwrap();
        let cx = Context::new();
        let decoded = picture::decode(Fused { file, fuse: 20_000, cx: cx.clone() }, &cx);
        assert!(decoded.is_err(), "{format:?}");
        assert_eq!(
            of_reading(Path::new("a"), decoded, &cx).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
    }
}

#[test]
fn every_encoder_stops_writing_when_cancelled() {
    let picture = Raster::Color(noise());
    for format in [Format::Png, Format::Jpeg, Format::WebP, Format::Bmp] {
        let cx = Context::new();
        let mut out = Fused { file: Cursor::default(), fuse: 20_000, cx: cx.clone() };
        assert!(Still::new(&picture, format, &cx).unwrap().write(&mut out, None).is_err());
        assert!(out.file.position() < 30_000, "{format:?}");
    }
}

#[test]
fn a_cancelled_film_leaves_no_file_and_no_folder() {
    let folder = tempfile::tempdir().unwrap();
    let raster = Raster::Color(noise());
    for name in ["new/a.gif", "new/a.apng", "new/a.webp", "new/{frame}.png"] {
        let path = folder.path().join(name);
        let cx = Context::new();
        let frames = (0..3).map(|number| {
            if number == 2 {
                cx.cancel();
            }
            Ok(Frame { number, raster: raster.clone(), seconds: 0.1 })
        });
        let format = FilmFormat::of(&path).unwrap();
        let reel = Reel { path: &path, format, size: raster.size(), fps: None, total: 3 };
        let error = reel.write(frames, &cx).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{name}");
    }
}

#[test]
fn an_animation_gives_no_frame_after_cancellation() {
    let cx = Context::new();
    let file = Cursor::new(include_bytes!("../../../tests/fixtures/images/bars.gif"));
    let mut frames = FrameDecoder::open(file, &cx).unwrap().unwrap();
    frames.after(0, &cx).unwrap();
    cx.cancel();
    assert!(frames.after(0, &cx).is_err());
}

#[test]
fn a_refusal_names_its_setting() {
    let cx = Context::new();
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&list, "kelp").unwrap();
    let odd = Path::new("a.odd");
    let of_kelp = read_blocks(list.path(), &cx).unwrap_err();
    assert_eq!(Vec::from_iter(of_kelp.message().settings()), [Setting::Water]);
    for (error, setting) in [
        (check_still_name(odd).unwrap_err(), Setting::Output),
        (FilmFormat::of(odd).unwrap_err(), Setting::Output),
        (schematic_format(odd).unwrap_err(), Setting::Output),
        (read_blocks(odd, &cx).unwrap_err(), Setting::Blocks),
        (of_kelp, Setting::Blocks),
        (read_stock(odd, &cx).unwrap_err(), Setting::Stock),
    ] {
        assert_eq!(error.setting(), Some(setting), "{error}");
    }
}

#[test]
fn a_damaged_picture_keeps_its_decoder_s_error_as_a_source() {
    use std::error::Error as _;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"\x89PNG\r\n\x1a\n").unwrap();
    let error = read_picture(file.path(), &Context::new()).map(drop).unwrap_err();
    assert!(error.source().unwrap().source().unwrap().is::<image::ImageError>());
}
