//! The part of a frame that differs from the one before.

use crate::raster::Raster;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rect {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

/// A frame's bytes, and how many of them make a pixel.
fn samples(raster: &Raster) -> (&[u8], usize) {
    match raster {
        Raster::Map(image) => (&image.pixels, 1),
        Raster::Color(image) => (image, 4),
    }
}

impl Rect {
    /// Bounds the pixels that differ: all of them in a first frame, and one if none does, since a
    /// frame cannot be empty.
    pub fn changed(before: Option<&Raster>, now: &Raster) -> Self {
        let [width, height] = now.size().map(|side| side as usize);
        let Some(before) = before else { return Self { left: 0, top: 0, width, height } };
        let (before, _) = samples(before);
        let (now, pixel_bytes) = samples(now);
        let lines = before.chunks(width * pixel_bytes).zip(now.chunks(width * pixel_bytes));
        let mut bounds: Option<[usize; 4]> = None;
        for (y, (before, now)) in lines.enumerate().filter(|(_, (before, now))| before != now) {
            let differs = || before.iter().zip(now).map(|(a, b)| a != b);
            let first = differs().position(|differs| differs).unwrap_or(0) / pixel_bytes;
            let last = differs().rposition(|differs| differs).unwrap_or(0) / pixel_bytes;
            let [left, top, right, _] = bounds.unwrap_or([first, y, last, y]);
            bounds = Some([left.min(first), top, right.max(last), y]);
        }
        let [left, top, right, bottom] = bounds.unwrap_or_default();
        Self { left, top, width: right - left + 1, height: bottom - top + 1 }
    }

    /// The bytes of a frame within it, row by row.
    pub fn crop(self, raster: &Raster) -> Vec<u8> {
        let (bytes, pixel_bytes) = samples(raster);
        let lines =
            bytes.chunks(raster.size()[0] as usize * pixel_bytes).skip(self.top).take(self.height);
        lines
            .map(|line| &line[self.left * pixel_bytes..][..self.width * pixel_bytes])
            .collect::<Vec<_>>()
            .concat()
    }
}
