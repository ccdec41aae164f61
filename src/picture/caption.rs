//! A line of text for a picture's bottom left corner, in the same pixels on every system.

use embedded_graphics::mono_font::mapping::{self, StrGlyphMapping};
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::mono_font::{iso_8859_1, iso_8859_2, iso_8859_5, iso_8859_7};
use embedded_graphics::mono_font::{iso_8859_9, iso_8859_13, iso_8859_15};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};
use glam::{IVec2, UVec2};
use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::canvas::{Canvas, Color};

/// Maps have just this black, so it needs no dithering.
const BACKING: Color = [25; 3];

const PADDING: u32 = 2;

/// From this shorter side on, a picture gets the large letters. They double at twice and at three times it.
const LARGE_FROM: u32 = 320;

/// The small and the large letters of each script.
const SCRIPTS: [(&StrGlyphMapping, [&MonoFont; 2]); 7] = [
    (&mapping::ISO_8859_1, [&iso_8859_1::FONT_6X10, &iso_8859_1::FONT_9X18_BOLD]),
    (&mapping::ISO_8859_2, [&iso_8859_2::FONT_6X10, &iso_8859_2::FONT_9X18_BOLD]),
    (&mapping::ISO_8859_5, [&iso_8859_5::FONT_6X10, &iso_8859_5::FONT_9X18_BOLD]),
    (&mapping::ISO_8859_7, [&iso_8859_7::FONT_6X10, &iso_8859_7::FONT_9X18_BOLD]),
    (&mapping::ISO_8859_9, [&iso_8859_9::FONT_6X10, &iso_8859_9::FONT_9X18_BOLD]),
    (&mapping::ISO_8859_13, [&iso_8859_13::FONT_6X10, &iso_8859_13::FONT_9X18_BOLD]),
    (&mapping::ISO_8859_15, [&iso_8859_15::FONT_6X10, &iso_8859_15::FONT_9X18_BOLD]),
];

/// Whether it is drawn as it is, or as a sign that means the same.
pub(crate) fn has_letter(letter: char) -> bool {
    fonts_with(letter).is_some() || !letter.is_alphanumeric()
}

/// The text on a transparent sheet of `size`, in as many lines as it needs. `None` if it does not fit.
pub(crate) fn draw(text: &str, size: [u32; 2]) -> Option<RgbaImage> {
    let size = UVec2::from(size);
    let scale = (size.min_element() / LARGE_FROM).max(1);
    let face = usize::from(size.min_element() >= LARGE_FROM);
    let cell = UVec2::from(<[u32; 2]>::from(SCRIPTS[0].1[face].character_size));
    let margin = scale * cell.x / 2;
    let room = size.saturating_sub(UVec2::splat(2 * (margin + scale * PADDING))) / (scale * cell);
    let lines = wrapped(&spelled(text), room.x.max(1) as usize);
    let longest = lines.iter().map(Vec::len).max().unwrap_or(0);
    let extent = UVec2::new(longest as u32, lines.len() as u32);
    if extent.cmpgt(room).any() {
        return None;
    }

    let mut sheet = RgbaImage::new(size.x, size.y);
    if lines.is_empty() {
        return Some(sheet);
    }
    let mut label = Canvas::new((extent * cell + 2 * PADDING).as_ivec2(), BACKING);
    for (row, line) in (0..).zip(&lines) {
        for (column, &letter) in (0..).zip(line) {
            let IVec2 { x, y } = (UVec2::new(column, row) * cell + PADDING).as_ivec2();
            let style = MonoTextStyle::new(fonts_with(letter)?[face], Rgb888::WHITE);
            let letter = letter.to_string();
            let Ok(_) = Text::with_baseline(&letter, Point::new(x, y), style, Baseline::Top)
                .draw(&mut label);
        }
    }
    let [width, height] = [label.0.width(), label.0.height()].map(|side| side * scale);
    let label = imageops::resize(&label.0, width, height, FilterType::Nearest);
    imageops::replace(&mut sheet, &label, margin.into(), (size.y - margin - height).into());
    Some(sheet)
}

fn fonts_with(letter: char) -> Option<[&'static MonoFont<'static>; 2]> {
    SCRIPTS.iter().find(|(letters, _)| letters.contains(letter)).map(|&(_, fonts)| fonts)
}

/// With Latin letters for those that no font has.
fn spelled(text: &str) -> String {
    let spell = |letter: char| match letter {
        _ if letter.is_control() => " ".to_owned(),
        _ if fonts_with(letter).is_some() => letter.to_string(),
        _ => any_ascii::any_ascii_char(letter).to_owned(),
    };
    text.chars().map(spell).collect()
}

/// It breaks between words, and within one that fills a line.
fn wrapped(text: &str, width: usize) -> Vec<Vec<char>> {
    let mut lines: Vec<Vec<char>> = Vec::new();
    for word in text.split_whitespace() {
        for piece in Vec::from_iter(word.chars()).chunks(width) {
            match lines.last_mut().filter(|line| line.len() + 1 + piece.len() <= width) {
                Some(line) => line.extend([' '].iter().chain(piece)),
                None => lines.push(piece.to_vec()),
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_fits_or_is_refused_at_any_size() {
        let mut random = fastrand::Rng::with_seed(1);
        let letters: Vec<char> = "aW ßЖłΩ城🎂\n\u{200b}–".chars().collect();
        let mut fitted = 0;
        for _ in 0..200 {
            let text: String =
                (0..random.usize(..60)).map(|_| letters[random.usize(..letters.len())]).collect();
            let size = [(); 2].map(|()| random.u32(1..30).pow(2));
            if let Some(sheet) = draw(&text, size) {
                assert_eq!(<[u32; 2]>::from(sheet.dimensions()), size);
                fitted += 1;
            }
        }
        assert!((50..190).contains(&fitted), "{fitted}");
    }

    #[test]
    fn cyrillic_has_letters_of_its_own() {
        assert_ne!(draw("Ж", [128; 2]), draw("Zh", [128; 2]));
        assert_ne!(draw("Ж", [128; 2]), draw("?", [128; 2]));
        assert!(has_letter('Ж') && has_letter('–') && !has_letter('城'));
    }
}
