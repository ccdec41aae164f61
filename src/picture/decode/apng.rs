//! Animated PNG. `image` has no 16-bit frames, and brings back pixels that an earlier frame cleared.

use std::io::{BufRead, Seek};

use image::{Pixel, Rgba, RgbaImage, imageops};
use png::{BlendOp, DecodingError, DisposeOp, FrameControl, Transformations};

/// How many seconds each frame shows. A still picture has none.
pub(super) fn delays(file: impl BufRead + Seek) -> Result<Vec<f64>, DecodingError> {
    let seconds = |control: &FrameControl| match control.delay_den {
        0 => f64::from(control.delay_num) / 100.0,
        denominator => f64::from(control.delay_num) / f64::from(denominator),
    };
    let mut reader = png::Decoder::new(file).read_info()?;
    let count = reader.info().animation_control.map_or(0, |control| control.num_frames as usize);
    let mut delays = Vec::from_iter(reader.info().frame_control.as_ref().map(seconds));
    while delays.len() < count {
        delays.push(seconds(reader.next_frame_info()?));
    }
    Ok(delays)
}

pub(super) struct Apng<R: BufRead + Seek> {
    reader: png::Reader<R>,
    /// What the next frame is drawn over.
    canvas: RgbaImage,
}

impl<R: BufRead + Seek> Apng<R> {
    /// The picture's size must have been checked.
    pub fn open(file: R) -> Result<Self, DecodingError> {
        let mut decoder = png::Decoder::new(file);
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        let mut reader = decoder.read_info()?;
        // Without a header of its own, the first picture is only a stand-in for the animation.
        if reader.info().frame_control.is_none() {
            reader.next_frame_info()?;
        }
        let canvas = RgbaImage::new(reader.info().width, reader.info().height);
        Ok(Self { reader, canvas })
    }

    pub fn next_frame(&mut self) -> Result<RgbaImage, DecodingError> {
        let mut samples = vec![0; self.canvas.len()];
        let layout = self.reader.next_frame(&mut samples)?;
        let control = self.reader.info().frame_control.unwrap_or_default();
        let (left, top) = (control.x_offset, control.y_offset);

        let mut frame = self.canvas.clone();
        let patch = samples.chunks(layout.line_size).zip(top..top + layout.height);
        for (line, y) in patch {
            for (pixel, x) in line.chunks(layout.color_type.samples()).zip(left..) {
                let color = match *pixel {
                    [grey, alpha] => Rgba([grey, grey, grey, alpha]),
                    [red, green, blue, alpha] => Rgba([red, green, blue, alpha]),
                    _ => continue,
                };
                match (frame.get_pixel_mut_checked(x, y), control.blend_op) {
                    (Some(below), BlendOp::Over) => below.blend(&color),
                    (Some(below), BlendOp::Source) => *below = color,
                    (None, _) => {}
                }
            }
        }
        if control.dispose_op != DisposeOp::Previous {
            self.canvas.clone_from(&frame);
        }
        if control.dispose_op == DisposeOp::Background {
            let blank = RgbaImage::new(layout.width, layout.height);
            imageops::replace(&mut self.canvas, &blank, left.into(), top.into());
        }
        Ok(frame)
    }
}
