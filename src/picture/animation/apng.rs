//! Animated PNG. Each frame replaces the rectangle that changed.

use std::io::{self, Seek, SeekFrom, Write};

use super::changes::Rect;
use super::{Clock, Frame};
use crate::picture::still;

/// Where the `acTL` chunk's type lies: after the signature, `IHDR` and its own length.
const CONTROL_OFFSET: u64 = 8 + 25 + 4;

pub(super) fn write(
    out: &mut (impl Write + Seek),
    frames: impl Iterator<Item = Frame>,
) -> io::Result<()> {
    let mut frames = frames.peekable();
    let Some(first) = frames.peek() else { return Ok(()) };
    let mut encoder = still::png_encoder(&mut *out, &first.raster, true);
    // The count comes first in the file, but a timelapse may yet skip frames.
    encoder.set_animated(i32::MAX as u32, 0)?;
    let mut writer = encoder.write_header()?;

    let mut before = None;
    let mut clock = Clock::default();
    let mut count = 0_u32;
    for frame in frames {
        let rect = Rect::changed(before.as_ref(), &frame.raster);
        writer.reset_frame_position()?;
        writer.set_frame_dimension(rect.width as u32, rect.height as u32)?;
        writer.set_frame_position(rect.left as u32, rect.top as u32)?;
        writer.set_frame_delay(clock.delay(frame.seconds, 1000.0, 1), 1000)?;
        writer.write_image_data(&rect.crop(&frame.raster))?;
        before = Some(frame.raster);
        count += 1;
    }
    writer.finish()?;

    let control = [*b"acTL", count.to_be_bytes(), [0; 4]].concat();
    out.seek(SeekFrom::Start(CONTROL_OFFSET))?;
    out.write_all(&control)?;
    out.write_all(&crc32fast::hash(&control).to_be_bytes())
}
