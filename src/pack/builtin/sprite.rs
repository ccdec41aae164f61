//! The built-in pictures of items: small grids, which get their relief and outline here.

use std::sync::LazyLock;

use image::RgbaImage;

use super::color::{self, shaded};
use super::{Catalog, Index, paint, sections};

const SIZE: u32 = 16;
/// In hundredths: the brightness of the edges that face the light, of the others, and of the outline.
const LIT: u32 = 118;
const UNLIT: u32 = 84;
const OUTLINE: u32 = 48;

static SPRITES: LazyLock<Catalog> =
    LazyLock::new(|| Catalog::new(include_str!("../../../textures/sprites.tsv")));
static GRIDS: LazyLock<Index> =
    LazyLock::new(|| sections(include_str!("../../../textures/sprites.txt")));

/// `name` is an item's, such as `iron_sword`.
pub(super) fn draw(name: &str) -> Option<RgbaImage> {
    let layers = SPRITES.find(name)?;
    let mut image = RgbaImage::new(SIZE, SIZE);
    for layer in layers.trim_end_matches(" bare").split(" + ") {
        let mut words = layer.split(' ');
        let first = words.next()?;
        let (name, shift) = first.split_once('@').unwrap_or((first, "0"));
        let grid = grid(name, &words.map(color::parse).collect::<Option<Vec<_>>>()?)?;
        let left = (SIZE - grid.width()) / 2;
        let top = ((SIZE - grid.height()) / 2).checked_add_signed(shift.parse().ok()?)?;
        for (x, y, texel) in grid.enumerate_pixels().filter(|(_, _, texel)| texel[3] > 0) {
            *image.get_pixel_mut_checked(left + x, top + y)? = *texel;
        }
    }
    Some(if layers.ends_with(" bare") { image } else { in_relief(&image) })
}

/// A grid of `sprites.txt` in these colours. The last one fills any further places.
pub(super) fn grid(name: &str, colors: &[[u8; 4]]) -> Option<RgbaImage> {
    let lines = GRIDS.get(name)?.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let lines: Vec<_> = lines.collect();
    let width = lines.iter().map(|line| line.len()).max()?;
    let mut image = RgbaImage::new(width as u32, lines.len() as u32);
    for (x, y, texel) in image.enumerate_pixels_mut() {
        let mark = lines[y as usize].as_bytes().get(x as usize);
        if let Some((place, percent)) = mark.copied().and_then(paint::decode_mark) {
            texel.0 = shaded(*colors.get(place).or(colors.last())?, percent);
        }
    }
    Some(image)
}

/// Lit from the top left.
fn in_relief(flat: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(SIZE, SIZE, |x, y| {
        let [here, above, left, below, right] =
            [(0, 0), (0, -1), (-1, 0), (0, 1), (1, 0)].map(|(dx, dy)| {
                let texel =
                    flat.get_pixel_checked(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                texel.map(|texel| texel.0).filter(|texel| texel[3] > 0)
            });
        let texel = match (here, above.and(left), below.and(right)) {
            (Some(color), None, Some(_)) => shaded(color, LIT),
            (Some(color), Some(_), None) => shaded(color, UNLIT),
            (Some(color), ..) => color,
            (None, ..) => above.or(left).or(below).or(right).map_or([0; 4], |c| shaded(c, OUTLINE)),
        };
        texel.into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_draws_something() {
        SPRITES.assert_all_drawn(&["copper", "skull"], draw);
    }

    #[test]
    fn every_grid_leaves_room_for_its_outline() {
        for name in GRIDS.keys() {
            let (width, height) = grid(name, &[[255; 4]]).unwrap().dimensions();
            assert!(width.max(height) <= SIZE - 2, "{name}");
        }
    }

    #[test]
    fn what_waits_for_a_tint_is_grey() {
        for name in ["leather_helmet", "leather_boots", "potion_overlay"] {
            assert!(draw(name).unwrap().pixels().all(|t| t[0] == t[1] && t[1] == t[2]), "{name}");
        }
    }
}
