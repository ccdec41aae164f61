//! Reduces a full-colour frame to 255 colours of its own.

use color_quant::NeuQuant;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::changes::Rect;

const COLORS: usize = 255;

/// About this many pixels train a palette.
const TRAINING_PIXELS: usize = 40_000;

/// A faint ordered pattern hides the bands in a sky. It is tied to the picture, so it stands still.
const BAYER: [[i8; 4]; 4] = [[-4, 0, -3, 1], [2, -2, 3, -1], [-2, 2, -3, 1], [4, 0, 3, -1]];

/// The index of each pixel of `rect`, and the palette as RGB bytes. Index 0 is for the pixels that
/// are less than half opaque.
pub(super) fn reduce(pixels: &[[u8; 4]], rect: Rect) -> (Vec<u8>, Vec<u8>) {
    exact(pixels).unwrap_or_else(|| approximate(pixels, rect))
}

fn is_drawn(pixel: &[u8; 4]) -> bool {
    pixel[3] >= 128
}

/// `None` if there are too many colours.
fn exact(pixels: &[[u8; 4]]) -> Option<(Vec<u8>, Vec<u8>)> {
    let (mut known, mut colors) = (FxHashMap::default(), vec![0; 3]);
    let mut index_of = |pixel: &[u8; 4]| {
        let index = *known.entry([pixel[0], pixel[1], pixel[2]]).or_insert_with(|| {
            colors.extend(&pixel[..3]);
            colors.len() / 3 - 1
        });
        u8::try_from(index).ok()
    };
    let indices = pixels
        .iter()
        .map(|pixel| if is_drawn(pixel) { index_of(pixel) } else { Some(0) })
        .collect::<Option<_>>()?;
    Some((indices, colors))
}

fn approximate(pixels: &[[u8; 4]], rect: Rect) -> (Vec<u8>, Vec<u8>) {
    let drawn: Vec<[u8; 4]> =
        pixels.iter().filter(|pixel| is_drawn(pixel)).map(|&[r, g, b, _]| [r, g, b, 255]).collect();
    // The network learns badly from few pixels, so those are shown to it several times.
    let training = drawn.repeat(TRAINING_PIXELS.div_ceil(drawn.len()));
    let network = NeuQuant::new(
        (training.len() / TRAINING_PIXELS).min(30) as i32,
        COLORS,
        training.as_flattened(),
    );
    let index_of = |(at, pixel): (usize, &[u8; 4])| {
        let nudge = BAYER[(rect.top + at / rect.width) % 4][(rect.left + at % rect.width) % 4];
        let [r, g, b, _] = pixel.map(|channel| channel.saturating_add_signed(nudge));
        if is_drawn(pixel) { network.index_of(&[r, g, b, 255]) as u8 + 1 } else { 0 }
    };
    (
        pixels.par_iter().enumerate().map(index_of).collect(),
        [vec![0; 3], network.color_map_rgb()].concat(),
    )
}
