//! The facts about an entity that change its looks, read as `traits.tsv` says.

use std::fmt;
use std::sync::LazyLock;

use fastnbt::Value;

use super::equipped;
use crate::nbt::value::{at, items, numbers};
use crate::pack::builtin::script::{self, wildcard};
use crate::table;

pub(super) static TRAITS: LazyLock<Vec<Trait>> = LazyLock::new(|| {
    let read = |[name, sources, values]: [&'static str; 3]| Trait {
        name,
        sources: sources.split(' ').map(Source::parse).collect(),
        range: Range::parse(values).expect("traits.tsv is well formed"),
    };
    table::rows(include_str!("../../../textures/figures/traits.tsv")).map(read).collect()
});

pub(super) struct Trait {
    pub name: &'static str,
    sources: Vec<Source>,
    range: Range,
}

/// A trait's value. No saved text gets into one, so none can get into a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reading {
    Word(&'static str),
    Number(i16),
    /// In tenths of a degree.
    Angles([i16; 3]),
    Color(u32),
}

/// One place where some version saves a trait.
struct Source {
    path: Vec<&'static str>,
    filter: Filter,
}

enum Filter {
    Whole,
    IsNegative,
    /// Counted from the lowest.
    Byte(u8),
    Matches(&'static str),
}

/// A saved tag, reduced to what a range looks at.
enum Found<'a> {
    Number(f64),
    Text(&'a str),
    Other(&'a Value),
}

enum Range {
    Flag,
    /// What is saved, and the word for it. The first is the default.
    Words(Vec<(&'static str, &'static str)>),
    /// The least, the most and the step.
    Number([f32; 3]),
    Angles([f32; 3]),
    Color(u32),
}

impl Trait {
    pub fn read(&self, nbt: &Value) -> Reading {
        let read = |source: &Source| self.range.reading(source.find(nbt, &source.path)?);
        self.sources.iter().find_map(read).unwrap_or_else(|| self.default())
    }

    pub fn default(&self) -> Reading {
        match self.range {
            Range::Flag => Reading::Word("no"),
            Range::Words(ref words) => Reading::Word(words[0].1),
            Range::Number([least, most, _]) => Reading::Number(0_f32.clamp(least, most) as i16),
            Range::Angles(degrees) => Reading::of_angles(degrees.map(f64::from)),
            Range::Color(color) => Reading::Color(color),
        }
    }

    /// Every word that it can be, or else its default.
    #[cfg(test)]
    pub fn readings(&self) -> Vec<Reading> {
        match &self.range {
            Range::Flag => vec![Reading::Word("no"), Reading::Word("yes")],
            Range::Words(words) => words.iter().map(|&(_, word)| Reading::Word(word)).collect(),
            _ => vec![self.default()],
        }
    }
}

impl Source {
    fn parse(text: &'static str) -> Self {
        let (path, filter) = if let Some(path) = text.strip_suffix("<0") {
            (path, Filter::IsNegative)
        } else if let Some((path, byte)) = text.split_once('#') {
            (path, Filter::Byte(byte.parse().expect("a byte has a number")))
        } else if let Some((path, pattern)) = text.split_once('=') {
            (path, Filter::Matches(pattern))
        } else {
            (text, Filter::Whole)
        };
        Self { path: path.split('.').collect(), filter }
    }

    fn find<'a>(&self, tag: &'a Value, path: &[&str]) -> Option<Found<'a>> {
        let [step, rest @ ..] = path else { return self.filter.apply(tag) };
        let next = match step.as_bytes() {
            b"*" => return items(tag).find_map(|item| self.find(item, rest)),
            [b'@', ..] => equipped(tag, &step[1..]),
            [digit @ b'0'..=b'9'] => items(tag).nth(usize::from(digit - b'0')),
            _ => at(tag, &[step]),
        };
        self.find(next?, rest)
    }
}

impl Filter {
    fn apply<'a>(&self, tag: &'a Value) -> Option<Found<'a>> {
        let text = tag.as_str().map(|text| text.strip_prefix("minecraft:").unwrap_or(text));
        let number = tag.as_f64().filter(|number| number.is_finite());
        Some(match (self, text) {
            (Self::Whole, Some(text)) => Found::Text(text),
            (Self::Whole, None) => number.map_or(Found::Other(tag), Found::Number),
            (Self::IsNegative, _) => Found::Number(number.filter(|&number| number < 0.0)?),
            (Self::Byte(byte), _) => Found::Number((tag.as_i64()? >> (8 * byte) & 0xff) as f64),
            (Self::Matches(pattern), Some(text)) => Found::Text(wildcard(pattern, text)?),
            (Self::Matches(pattern), None) => {
                Found::Number(number.filter(|&number| pattern.parse() == Ok(number))?)
            }
        })
    }
}

impl Range {
    fn parse(text: &'static str) -> Option<Self> {
        Some(match text.split_once('=') {
            Some(("number", limits)) => Self::Number(script::numbers(limits)?),
            Some(("angles", default)) => Self::Angles(script::numbers(default)?),
            Some(("color", default)) => Self::Color(u32::from_str_radix(default, 16).ok()?),
            _ if text == "flag" => Self::Flag,
            _ => Self::Words(
                text.split(' ').map(|word| word.split_once(':').unwrap_or((word, word))).collect(),
            ),
        })
    }

    /// None where the next source should be tried.
    fn reading(&self, found: Found) -> Option<Reading> {
        Some(match (self, found) {
            (Self::Flag, Found::Number(0.0) | Found::Text("")) => return None,
            (Self::Flag, _) => Reading::Word("yes"),
            (Self::Words(words), Found::Text(text)) => {
                Reading::Word(words.iter().find(|(saved, _)| *saved == text)?.1)
            }
            (Self::Words(words), Found::Number(number)) => {
                let listed = || words.iter().find(|(saved, _)| saved.parse() == Ok(number));
                Reading::Word(listed().or(words.get(number as usize))?.1)
            }
            (Self::Number(limits), Found::Number(number)) => {
                let [least, most, step] = *limits;
                Reading::Number(((number as f32 / step).round() * step).clamp(least, most) as i16)
            }
            (Self::Angles(_), Found::Other(list)) => Reading::of_angles(numbers(list)?),
            (Self::Color(_), Found::Number(rgb)) => Reading::Color(rgb as i64 as u32 & 0xff_ffff),
            _ => return None,
        })
    }
}

impl Reading {
    fn of_angles(degrees: [f64; 3]) -> Self {
        Self::Angles(degrees.map(|angle| (angle % 360.0 * 10.0).round() as i16))
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Number(number) => write!(f, "{number}"),
            Self::Angles(tenths) => {
                let [x, y, z] = tenths.map(|tenths| f32::from(tenths) / 10.0);
                write!(f, "{x},{y},{z}")
            }
            Self::Color(rgb) => write!(f, "{rgb:06x}"),
        }
    }
}
