//! The built-in textures: grids from `patterns.txt`, coloured by a row of `paints.tsv`.

use std::sync::LazyLock;

use image::RgbaImage;

use super::color::{self, shaded};
use super::{Index, rows, sections};

/// A paint has the id of the game's texture of the same name, so that a pack can replace it.
pub(super) const FOLDER: &str = "minecraft:block/";
pub(super) const UNKNOWN: &str = "unknown";

const SIZE: u32 = 16;
/// The brightness of a colour's five shades, in hundredths.
const SHADES: [u32; 5] = [68, 87, 100, 108, 120];

/// The layers and the tint of each paint.
static PAINTS: LazyLock<Index<[&str; 2]>> =
    LazyLock::new(|| rows(include_str!("../../../textures/paints.tsv")));
static PATTERNS: LazyLock<Index> =
    LazyLock::new(|| sections(include_str!("../../../textures/patterns.txt")));

/// Whether the paint is pale and waits for its block's tint.
pub(super) fn is_tinted(name: &str) -> bool {
    PAINTS.get(name).is_some_and(|&[_, tint]| tint == "tinted")
}

pub(super) fn exists(name: &str) -> bool {
    PAINTS.contains_key(name)
}

pub(super) fn draw(name: &str) -> Option<RgbaImage> {
    let [layers, _] = PAINTS.get(name)?;
    let mut image = RgbaImage::new(SIZE, SIZE);
    for layer in layers.split(" + ") {
        let mut words = layer.split(' ');
        let pattern = PATTERNS.get(words.next()?)?;
        let colors: Vec<_> = words.map(color::parse).collect::<Option<_>>()?;
        let marks = pattern.bytes().filter(|mark| !mark.is_ascii_whitespace());
        for (texel, mark) in image.pixels_mut().zip(marks) {
            if let Some((place, percent)) = decode_mark(mark) {
                texel.0 = shaded(*colors.get(place)?, percent);
            }
        }
    }
    Some(image)
}

/// Which of the layer's colours a mark stands for, and how bright. A dot stands for none.
pub(super) fn decode_mark(mark: u8) -> Option<(usize, u32)> {
    let (color, darkest) = match mark {
        b'1'..=b'5' => (0, b'1'),
        b'a'..=b'e' => (1, b'a'),
        b'A'..=b'E' => (2, b'A'),
        b'v'..=b'z' => (3, b'v'),
        _ => return None,
    };
    Some((color, SHADES[usize::from(mark - darkest)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_is_a_full_grid_of_known_marks() {
        for (name, grid) in PATTERNS.iter() {
            let lines: Vec<_> = grid.split_whitespace().collect();
            assert!(lines.len() == 16 && lines.iter().all(|line| line.len() == 16), "{name}");
            assert!(
                lines.concat().bytes().all(|m| m == b'.' || decode_mark(m).is_some()),
                "{name}"
            );
        }
    }

    #[test]
    fn every_paint_draws_something() {
        for name in PAINTS.keys() {
            assert!(draw(name).is_some_and(|image| image.pixels().any(|p| p[3] > 0)), "{name}");
        }
    }
}
