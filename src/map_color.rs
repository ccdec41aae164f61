//! The colours that a map item can show, and pictures made of them.
//!
//! A map pixel is one byte, `4 * base colour + shade`. Base colour 0 is transparent.

use std::sync::LazyLock;

use image::RgbaImage;

use crate::version::GameVersion;
use crate::{color, table};

/// The width and height of one map, in pixels.
pub(crate) const MAP_SIZE: u32 = 128;

/// One of the 62 colours that blocks have, before shading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BaseColor(pub u8);

/// How terrain is lit on a map, by its height against the block to its north.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Shade {
    /// Lower than the block to the north.
    Dark,
    /// Level with it.
    Normal,
    /// Higher than it.
    Bright,
    /// No terrain gives this shade; only a written file does.
    Darkest,
}

struct Row {
    rgb: [u8; 3],
    since: GameVersion,
}

static BASES: LazyLock<Vec<Row>> = LazyLock::new(|| {
    table::rows(include_str!("../palettes/map_colors.tsv"))
        .map(|[_id, _name, rgb, since]| Row {
            rgb: color::parse_hex(rgb).expect("map_colors.tsv holds colours"),
            since: since.parse().expect("map_colors.tsv holds releases"),
        })
        .collect()
});

/// The sRGB colour of every pixel byte. Transparent and unassigned bytes are black.
pub(crate) static PIXEL_RGB: LazyLock<[[u8; 3]; 256]> = LazyLock::new(|| {
    std::array::from_fn(|pixel| {
        let brightness = [180, 220, 255, 135][pixel & 3];
        BaseColor(pixel as u8 >> 2).rgb().map(|c| (u32::from(c) * brightness / 255) as u8)
    })
});

impl BaseColor {
    pub const NONE: Self = Self(0);
    pub const STONE: Self = Self(11);
    pub const WATER: Self = Self(12);
    pub const LIGHT_BLUE: Self = Self(17);

    /// The opaque colours that `version` knows, in id order.
    pub fn all_in(version: GameVersion) -> impl Iterator<Item = Self> {
        (1..BASES.len() as u8).map(Self).filter(move |base| base.exists_in(version))
    }

    pub fn of_pixel(pixel: u8) -> Self {
        Self(pixel >> 2)
    }

    pub fn exists_in(self, version: GameVersion) -> bool {
        self.row().is_some_and(|row| row.since <= version.max(GameVersion::UNNUMBERED))
    }

    /// Its sRGB value at the bright shade.
    pub fn rgb(self) -> [u8; 3] {
        self.row().map_or([0; 3], |row| row.rgb)
    }

    /// The map pixel of this colour in `shade`.
    pub const fn shaded(self, shade: Shade) -> u8 {
        self.0 << 2 | shade as u8
    }

    fn row(self) -> Option<&'static Row> {
        BASES.get(usize::from(self.0))
    }
}

impl Shade {
    pub const ALL: [Self; 4] = [Self::Dark, Self::Normal, Self::Bright, Self::Darkest];

    pub fn of_pixel(pixel: u8) -> Self {
        Self::ALL[usize::from(pixel & 3)]
    }
}

/// Turns a map pixel into its colour, with an alpha of 0 or 255.
pub(crate) fn rgba_of_pixels() -> impl Fn(&u8) -> [u8; 4] {
    let table = &*PIXEL_RGB;
    |&pixel| {
        let [r, g, b] = table[usize::from(pixel)];
        [r, g, b, if pixel < FIRST_OPAQUE_PIXEL { 0 } else { 255 }]
    }
}

/// The four shades of [`BaseColor::NONE`] come before it.
pub(crate) const FIRST_OPAQUE_PIXEL: u8 = 4;

/// A picture of map pixels, row by row from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MapImage {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<u8>,
}

impl MapImage {
    /// A transparent picture.
    pub fn blank(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![0; width as usize * height as usize] }
    }

    /// Whether `version` can show it with the first `shades` shades.
    pub fn fits(&self, version: GameVersion, shades: u8) -> bool {
        let most = |(pixel, shade): (u8, u8), &next: &u8| (pixel.max(next), shade.max(next & 3));
        let (pixel, shade) = self.pixels.iter().fold((0, 0), most);
        // Each version only added colours at the end.
        BaseColor::of_pixel(pixel).exists_in(version) && shade < shades
    }

    /// How many maps it takes, across and down.
    pub fn grid(&self) -> (u32, u32) {
        (self.width.div_ceil(MAP_SIZE), self.height.div_ceil(MAP_SIZE))
    }

    /// Every map's worth, row by row.
    pub fn tiles(&self) -> Vec<Self> {
        let (columns, rows) = self.grid();
        (0..columns * rows).map(|tile| self.tile(tile % columns, tile / columns)).collect()
    }

    /// One map's worth. What lies beyond the picture is transparent.
    pub fn tile(&self, col: u32, row: u32) -> Self {
        let mut tile = Self::blank(MAP_SIZE, MAP_SIZE);
        let left = (col * MAP_SIZE) as usize;
        let lines = self.pixels.chunks(self.width as usize).skip((row * MAP_SIZE) as usize);
        for (target, line) in tile.pixels.chunks_mut(MAP_SIZE as usize).zip(lines) {
            let part = &line[left..line.len().min(left + target.len())];
            target[..part.len()].copy_from_slice(part);
        }
        tile
    }

    /// Copies one map into its place, the reverse of [`Self::tile`].
    pub fn set_tile(&mut self, col: u32, row: u32, tile: &Self) {
        let left = (col * MAP_SIZE) as usize;
        let lines = self.pixels.chunks_mut(self.width as usize).skip((row * MAP_SIZE) as usize);
        for (line, source) in lines.zip(tile.pixels.chunks(MAP_SIZE as usize)) {
            line[left..].iter_mut().zip(source).for_each(|(to, from)| *to = *from);
        }
    }

    pub fn to_rgba(&self) -> RgbaImage {
        let colors: Vec<_> = self.pixels.iter().map(rgba_of_pixels()).collect();
        RgbaImage::from_raw(self.width, self.height, colors.into_flattened())
            .expect("one colour a pixel")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shades_round_down_as_in_the_game() {
        let grass = BaseColor(1);
        assert_eq!(PIXEL_RGB[usize::from(grass.shaded(Shade::Dark))], [89, 125, 39]);
        assert_eq!(PIXEL_RGB[usize::from(grass.shaded(Shade::Bright))], [127, 178, 56]);
    }

    #[test]
    fn each_version_has_its_own_colours() {
        let count = |name: &str| BaseColor::all_in(name.parse().unwrap()).count();
        assert_eq!(["1.11", "1.14.4", "1.16.5", "26.1"].map(count), [35, 51, 58, 61]);
    }

    #[test]
    fn tiles_are_padded_and_go_back_together() {
        let pixels = (0..200 * 130).map(|i| (4 + i % 241) as u8).collect();
        let picture = MapImage { width: 200, height: 130, pixels };
        assert_eq!(picture.grid(), (2, 2));
        assert_eq!(picture.tile(1, 1).pixels.iter().filter(|&&p| p != 0).count(), 72 * 2);
        let mut joined = MapImage::blank(200, 130);
        for (col, row) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            joined.set_tile(col, row, &picture.tile(col, row));
        }
        assert_eq!(joined, picture);
    }
}
