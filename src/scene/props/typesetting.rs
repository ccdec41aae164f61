//! Finds each letter's glyph, and breaks text into lines as the game does.

use std::sync::Arc;

use crate::cache::Log;
use crate::pack::{Assets, Glyph};
use crate::world::text::{Run, Style};

pub(super) struct Letter {
    character: char,
    pub glyph: Arc<Glyph>,
    pub style: Style,
}

impl Letter {
    pub fn advance(&self) -> f32 {
        self.glyph.advance + f32::from(self.style.bold)
    }
}

pub(super) fn letters(runs: &[Run], assets: &Assets, log: &Log) -> Vec<Letter> {
    let mut letters = Vec::new();
    for run in runs {
        let font = assets.font(run.style.font.as_deref(), log);
        for (character, style) in run.letters() {
            let is_scrambled = style.obfuscated && !character.is_whitespace();
            let shown = if is_scrambled { scrambled(character, letters.len()) } else { character };
            letters.push(Letter { character, glyph: assets.glyph(&font, shown, log), style });
        }
    }
    letters
}

/// The game picks anew in every frame. Here the same text always looks the same.
fn scrambled(character: char, place: usize) -> char {
    const SIGNS: &[u8] = b"#$%&?QZ4x8Ww/7=+3";
    SIGNS[(character as usize * 7 + place * 11) % SIGNS.len()].into()
}

pub(super) fn width_of(line: &[Letter]) -> f32 {
    line.iter().map(Letter::advance).sum::<f32>().ceil()
}

/// A line ends at a line break, or at the last space that fits, or else in the middle of a word.
pub(super) fn lines(letters: &[Letter], width: f32) -> impl Iterator<Item = &[Letter]> {
    let mut rest = Some(letters);
    std::iter::from_fn(move || {
        let letters = rest.take()?;
        let (mut filled, mut last_space) = (0.0, None);
        for (at, letter) in letters.iter().enumerate() {
            last_space = (letter.character == ' ').then_some(at).or(last_space);
            filled += letter.advance();
            let (end, next) = match last_space {
                _ if letter.character == '\n' => (at, at + 1),
                _ if filled <= width || at == 0 => continue,
                Some(space) => (space, space + 1),
                None => (at, at),
            };
            rest =
                Some(&letters[next..]).filter(|rest| !rest.is_empty() || letter.character == '\n');
            return Some(&letters[..end]);
        }
        Some(letters)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_before_they_break_words() {
        let assets = Assets::open(&[]).unwrap();
        let broken = |text: &str, width| {
            let letters = letters(
                &[Run { text: text.into(), style: Style::default() }],
                &assets,
                &Log::new(),
            );
            let spelled = |line: &[Letter]| line.iter().map(|it| it.character).collect::<String>();
            lines(&letters, width).map(spelled).collect::<Vec<_>>()
        };
        assert_eq!(broken("aa bb cc", 28.0), ["aa bb", "cc"]);
        assert_eq!(broken("aa bb cc", 27.0), ["aa", "bb", "cc"]);
        assert_eq!(broken("aaaaa", 12.0), ["aa", "aa", "a"]);
        assert_eq!(broken("a\n\nb\n", 99.0), ["a", "", "b", ""]);
        assert_eq!(broken("ab", 0.0), ["a", "b"]);
    }
}
