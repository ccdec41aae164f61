//! The letters that need no pack: X11's public-domain 6x10, trimmed, under those of `textures/glyphs.txt`.

use embedded_graphics::geometry::{OriginDimensions, Point};
use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::mapping::{self, StrGlyphMapping};
use embedded_graphics::mono_font::{self as fonts, MonoFont};
use image::{Rgba, RgbaImage, imageops};

use super::{Glyph, inked_columns};

/// Western, Central European, Cyrillic, Greek, Turkish and Baltic.
const ALPHABETS: [(&StrGlyphMapping, &MonoFont); 7] = [
    (&mapping::ISO_8859_1, &fonts::iso_8859_1::FONT_6X10),
    (&mapping::ISO_8859_2, &fonts::iso_8859_2::FONT_6X10),
    (&mapping::ISO_8859_5, &fonts::iso_8859_5::FONT_6X10),
    (&mapping::ISO_8859_7, &fonts::iso_8859_7::FONT_6X10),
    (&mapping::ISO_8859_9, &fonts::iso_8859_9::FONT_6X10),
    (&mapping::ISO_8859_13, &fonts::iso_8859_13::FONT_6X10),
    (&mapping::ISO_8859_16, &fonts::iso_8859_16::FONT_6X10),
];

/// The game's widths for ASCII, where they are not 6. With them, lines break where they do in the game.
const ADVANCES: [(&str, f32); 5] =
    [("!',.:;i|", 2.0), ("l`", 3.0), (" \"()*I[]t{}", 4.0), ("<>fk", 5.0), ("@~", 7.0)];

/// Stands for a letter that no font has.
const MISSING: char = '□';

/// A Latin letter in another guise, such as a small capital, is drawn as the plain one.
pub(super) fn glyph(letter: char) -> Glyph {
    let own = |letter| drawn(letter).or_else(|| borrowed(letter));
    let plain = || {
        let mut letters = any_ascii::any_ascii_char(letter).chars();
        own(letters.next().filter(|_| letters.next().is_none())?)
    };
    let mut glyph = own(letter).or_else(plain).or_else(|| drawn(MISSING)).expect("it is built in");
    if letter.is_ascii() {
        let listed = ADVANCES.iter().find(|(letters, _)| letters.contains(letter));
        glyph.advance = listed.map_or(6.0, |&(_, advance)| advance);
    }
    glyph
}

fn drawn(letter: char) -> Option<Glyph> {
    let (_, rows) = include_str!("../../../textures/glyphs.txt")
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .find(|(letters, _)| letters.contains(letter))?;
    let rows: Vec<_> = rows.split(' ').map(str::as_bytes).collect();
    let image = RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        ink(rows[y as usize].get(x as usize) == Some(&b'#'))
    });
    Some(Glyph { advance: image.width() as f32 + 1.0, image, texel: 1.0, top: 0.0 })
}

fn borrowed(letter: char) -> Option<Glyph> {
    let (_, font) = ALPHABETS.iter().find(|(letters, _)| letters.contains(letter))?;
    let (width, height) = (font.character_size.width, font.character_size.height);
    let (index, columns) =
        (font.glyph_mapping.index(letter) as u32, font.image.size().width / width);
    let cell = RgbaImage::from_fn(width, height, |x, y| {
        let at =
            Point::new((index % columns * width + x) as i32, (index / columns * height + y) as i32);
        ink(font.image.pixel(at).is_some_and(|pixel| pixel.is_on()))
    });
    let inked = inked_columns(&cell);
    let image =
        imageops::crop_imm(&cell, inked.start, 0, inked.end - inked.start, height).to_image();
    let advance = if inked.is_empty() { 4.0 } else { image.width() as f32 + 1.0 };
    // Its capitals start a row down.
    Some(Glyph { image, texel: 1.0, top: -1.0, advance })
}

fn ink(is_set: bool) -> Rgba<u8> {
    Rgba([if is_set { 255 } else { 0 }; 4])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_ascii_letter_touches_the_next() {
        for letter in '!'..='~' {
            let Glyph { image, advance, .. } = glyph(letter);
            assert!((1..advance as u32).contains(&image.width()), "{letter}");
        }
    }

    #[test]
    fn other_alphabets_have_letters_and_the_rest_a_box() {
        let missing = glyph(MISSING).image;
        assert!("éłЖΩğ❤ᴀ".chars().all(|letter| glyph(letter).image != missing));
        assert_eq!(glyph('漢').image, missing);
    }
}
