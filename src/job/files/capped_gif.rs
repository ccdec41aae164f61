//! A GIF that must fit an upload limit. Its frames are made once and kept in a temporary file, from
//! which it is encoded until it fits: first with fewer frames, and then with smaller ones.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use bytesize::ByteSize;
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::film::encode;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::map_color::MapImage;
use crate::message::message;
use crate::picture::animation::{Format, Frame};
use crate::raster::Raster;
use crate::setting::Setting;

/// Below this, motion starts to stutter.
const LEAST_FPS: f64 = 10.0;

/// Below this, there is little left to see.
const LEAST_SIDE: u32 = 48;

/// Smaller frames pack worse, so each try aims a little under the limit.
const MARGIN: f64 = 0.96;

/// What a film kept.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Kept {
    pub size: [u32; 2],
    pub frames: usize,
}

struct Spool {
    file: File,
    seconds: Vec<f64>,
    size: [u32; 2],
    is_in_map_colors: bool,
}

pub(crate) fn write(
    path: &Path,
    max_bytes: u64,
    frames: impl Iterator<Item = Result<Frame>>,
    cx: &Context,
) -> Result<Kept> {
    let spool = Spool::of(frames)?;
    let count = spool.seconds.len();
    let fps = count as f64 / spool.seconds.iter().sum::<f64>();
    let longest_stride = ((fps / LEAST_FPS + 1e-6) as usize).clamp(1, (count / 2).max(1));
    let [mut stride, full_side] = [1, spool.size[0].max(spool.size[1]) as usize];
    let mut scale = 1.0;
    let mut full_bytes = None;
    loop {
        let size = spool.size.map(|side| ((f64::from(side) * scale).round() as u32).max(1));
        let draft = encode(path, Format::Gif, spool.replay(stride, size, cx)?, cx)?;
        let bytes = draft.temporary_path().metadata().map_err(|it| Error::writing(path, it))?.len();
        let full_bytes = *full_bytes.get_or_insert(bytes);
        let kept = Kept { size, frames: count.div_ceil(stride) };
        if bytes <= max_bytes {
            if full_bytes > max_bytes {
                warn_of_losses(&spool, kept, [full_bytes, bytes], cx);
            }
            return draft.commit().map(|()| kept);
        }
        let excess = bytes as f64 / max_bytes as f64;
        let least_scale = f64::from(LEAST_SIDE) / full_side as f64;
        if stride < longest_stride {
            stride = ((stride as f64 * excess).ceil() as usize).min(longest_stride);
        } else if scale > least_scale {
            scale = (scale * MARGIN / excess.sqrt()).max(least_scale);
        } else {
            let cause = format!(
                "even at {} x {} the GIF takes {}; make it shorter, or raise ",
                size[0],
                size[1],
                shown(bytes)
            );
            return Err(Error::failure(message![cause, Setting::MaxSize]));
        }
    }
}

fn warn_of_losses(spool: &Spool, kept: Kept, [before, after]: [u64; 2], cx: &Context) {
    let count = spool.seconds.len();
    let mut losses = Vec::new();
    if kept.frames < count {
        losses.push(format!("{} of its {count} frames, each shown longer", kept.frames));
    }
    if kept.size != spool.size {
        let [[width, height], [full_width, full_height]] = [kept.size, spool.size];
        losses.push(format!("{width} x {height} of its {full_width} x {full_height} pixels"));
    }
    let told = format!(
        ", the GIF keeps {}; it takes {} in place of {}",
        losses.join(", and "),
        shown(after),
        shown(before)
    );
    cx.warn(message!["to fit ", Setting::MaxSize, told]);
}

fn shown(bytes: u64) -> String {
    ByteSize(bytes).display().si().to_string()
}

fn of_spool(cause: io::Error) -> Error {
    Error::writing(&std::env::temp_dir(), cause)
}

impl Spool {
    fn of(frames: impl Iterator<Item = Result<Frame>>) -> Result<Self> {
        let file = tempfile::tempfile().map_err(of_spool)?;
        let mut spool = Self { file, seconds: Vec::new(), size: [1; 2], is_in_map_colors: false };
        let mut packed = zstd::Encoder::new(&spool.file, 1).map_err(of_spool)?;
        for frame in frames {
            let Frame { raster, seconds, .. } = frame?;
            spool.seconds.push(seconds);
            spool.size = raster.size();
            spool.is_in_map_colors = matches!(raster, Raster::Map(_));
            let bytes = match &raster {
                Raster::Map(image) => &image.pixels,
                Raster::Color(image) => image.as_raw(),
            };
            packed.write_all(bytes).map_err(of_spool)?;
        }
        packed.finish().map_err(of_spool)?;
        Ok(spool)
    }

    /// One frame for each `stride`, which shows as long as they all did.
    fn replay(
        &self,
        stride: usize,
        size: [u32; 2],
        cx: &Context,
    ) -> Result<impl Iterator<Item = Result<Frame>>> {
        (&self.file).rewind().map_err(of_spool)?;
        let mut packed = zstd::Decoder::new(&self.file).map_err(of_spool)?;
        let [width, height] = self.size;
        let length = width as usize * height as usize * if self.is_in_map_colors { 1 } else { 4 };
        let total = self.seconds.len().div_ceil(stride) as u64;
        Ok((0..).zip(self.seconds.chunks(stride)).map(move |(number, seconds)| {
            cx.progress("Fitting", u64::from(number) + 1, total);
            // The last of each is taken, so that the film ends as it did.
            let mut bytes = vec![0; length];
            seconds.iter().try_for_each(|_| packed.read_exact(&mut bytes)).map_err(of_spool)?;
            Ok(Frame { number, raster: self.shrunk(bytes, size), seconds: seconds.iter().sum() })
        }))
    }

    fn shrunk(&self, bytes: Vec<u8>, [width, height]: [u32; 2]) -> Raster {
        let [full_width, full_height] = self.size;
        if self.is_in_map_colors {
            // Blends would be no map colours.
            let middle = |at: u32, side: u32, full: u32| {
                ((2 * u64::from(at) + 1) * u64::from(full) / (2 * u64::from(side))) as usize
            };
            let rows = (0..height).map(|y| middle(y, height, full_height) * full_width as usize);
            let places =
                rows.flat_map(|row| (0..width).map(move |x| row + middle(x, width, full_width)));
            return Raster::Map(MapImage {
                width,
                height,
                pixels: places.map(|at| bytes[at]).collect(),
            });
        }
        let image = RgbaImage::from_raw(full_width, full_height, bytes).expect("a whole frame");
        Raster::Color(imageops::resize(&image, width, height, FilterType::Triangle))
    }
}
