//! Text components, as the runs of equally styled text that they come down to.

use std::ops::Range;
use std::sync::Arc;

use fastnbt::Value;
use serde_json::{Map, Value as Json};

use crate::block::namespaced;
use crate::color::parse_hex;
use crate::nbt::snbt;
use crate::version::GameVersion;

/// From here on a component is NBT, and a string is just text.
const NBT_COMPONENTS: GameVersion = GameVersion(4290);

/// The versions that saved a name as a string of JSON.
const JSON_NAMES: Range<GameVersion> = GameVersion::V1_13..NBT_COMPONENTS;

/// A translation may use its arguments many times over, so the text is bounded as it grows. The game's
/// strings end at this length too.
const MAX_BYTES: usize = 1 << 16;
const MAX_COMPONENTS: usize = 1 << 15;

/// In the order of their codes, `§0` to `§f`.
const COLORS: [(&str, u32); 16] = [
    ("black", 0x000000),
    ("dark_blue", 0x0000aa),
    ("dark_green", 0x00aa00),
    ("dark_aqua", 0x00aaaa),
    ("dark_red", 0xaa0000),
    ("dark_purple", 0xaa00aa),
    ("gold", 0xffaa00),
    ("gray", 0xaaaaaa),
    ("dark_gray", 0x555555),
    ("blue", 0x5555ff),
    ("green", 0x55ff55),
    ("aqua", 0x55ffff),
    ("red", 0xff5555),
    ("light_purple", 0xff55ff),
    ("yellow", 0xffff55),
    ("white", 0xffffff),
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    /// `None` leaves it to the sign or display.
    pub color: Option<[u8; 3]>,
    /// `None` is the default font.
    pub font: Option<Arc<str>>,
    pub bold: bool,
    pub italic: bool,
    pub underlined: bool,
    pub strikethrough: bool,
    pub obfuscated: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Run {
    pub text: String,
    pub style: Style,
}

/// Looks up the text for a translation key.
pub(crate) type Language<'a> = &'a dyn Fn(&str) -> Option<String>;

pub(crate) struct Component(Json);

impl Component {
    /// A sign's line or a display's text.
    pub fn of_text(saved: &Value, version: GameVersion) -> Self {
        Self::read(saved, version < NBT_COMPONENTS)
    }

    pub fn of_name(saved: &Value, version: GameVersion) -> Self {
        Self::read(saved, JSON_NAMES.contains(&version))
    }

    pub fn literal(text: &str) -> Self {
        Self(text.into())
    }

    /// Where `language` does not know a key, its fallback or the key itself stands in, as in the game.
    pub fn runs(&self, language: Language) -> Vec<Run> {
        let mut reader = Reader { language, runs: Vec::new(), bytes: 0, components: 0 };
        reader.add(&self.0, &Style::default());
        reader.runs
    }

    /// Without styles or translations. Codes such as `§4` stay, since selectors compare them too.
    pub fn plain(&self) -> String {
        self.runs(&|_| None).into_iter().map(|run| run.text).collect()
    }

    fn read(saved: &Value, is_json: bool) -> Self {
        let json = saved.as_str().filter(|_| is_json);
        let parsed = json.and_then(|json| serde_json::from_str(json).ok());
        Self(parsed.unwrap_or_else(|| snbt::to_json(saved)))
    }
}

impl Run {
    /// Its characters, each in the style that the `§` codes before it give.
    pub fn letters(&self) -> impl Iterator<Item = (char, Style)> {
        let mut style = self.style.clone();
        let mut letters = self.text.chars();
        std::iter::from_fn(move || {
            loop {
                match letters.next()? {
                    '§' => style.apply_code(letters.next()?.to_ascii_lowercase(), &self.style),
                    letter => return Some((letter, style.clone())),
                }
            }
        })
    }
}

impl Style {
    fn apply_code(&mut self, code: char, first: &Self) {
        match (code, code.to_digit(16)) {
            (_, Some(index)) => {
                let color = Some(rgb(COLORS[index as usize].1));
                *self = Self { color, font: self.font.take(), ..Self::default() };
            }
            ('k', _) => self.obfuscated = true,
            ('l', _) => self.bold = true,
            ('m', _) => self.strikethrough = true,
            ('n', _) => self.underlined = true,
            ('o', _) => self.italic = true,
            ('r', _) => *self = first.clone(),
            _ => {}
        }
    }

    fn under(&self, fields: &Map<String, Json>) -> Self {
        let flag = |key, inherited| match fields.get(key) {
            Some(Json::Bool(flag)) => *flag,
            Some(Json::Number(number)) => number.as_f64() != Some(0.0),
            Some(Json::String(word)) => word.eq_ignore_ascii_case("true"),
            _ => inherited,
        };
        let text = |key| fields.get(key).and_then(Json::as_str);
        Self {
            color: text("color").and_then(color_named).or(self.color),
            font: text("font").map(|id| namespaced(id).into()).or_else(|| self.font.clone()),
            bold: flag("bold", self.bold),
            italic: flag("italic", self.italic),
            underlined: flag("underlined", self.underlined),
            strikethrough: flag("strikethrough", self.strikethrough),
            obfuscated: flag("obfuscated", self.obfuscated),
        }
    }
}

fn rgb(color: u32) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}

fn color_named(name: &str) -> Option<[u8; 3]> {
    match name.strip_prefix('#') {
        Some(hex) => parse_hex(hex),
        None => COLORS.iter().find(|(own, _)| *own == name).map(|&(_, color)| rgb(color)),
    }
}

struct Reader<'a> {
    language: Language<'a>,
    runs: Vec<Run>,
    bytes: usize,
    components: usize,
}

impl Reader<'_> {
    /// Returns the style that the component's children take.
    fn add(&mut self, component: &Json, inherited: &Style) -> Style {
        self.components += 1;
        match component {
            _ if self.components > MAX_COMPONENTS => {}
            Json::Null => {}
            Json::String(text) => self.push(text, inherited),
            Json::Bool(_) | Json::Number(_) => self.push(&component.to_string(), inherited),
            Json::Array(parts) => {
                let [first, rest @ ..] = parts.as_slice() else { return inherited.clone() };
                let style = self.add(first, inherited);
                self.add_all(rest, &style);
                return style;
            }
            Json::Object(fields) => {
                let style = inherited.under(fields);
                self.add_content(fields, &style);
                self.add_all(list(fields, "extra"), &style);
                return style;
            }
        }
        inherited.clone()
    }

    fn add_all(&mut self, components: &[Json], style: &Style) {
        for component in components.iter().take(MAX_COMPONENTS.saturating_sub(self.components)) {
            self.add(component, style);
        }
    }

    fn add_content(&mut self, fields: &Map<String, Json>, style: &Style) {
        let text = |key| fields.get(key).and_then(Json::as_str);
        if let Some(own) = fields.get("text") {
            self.add(own, style);
        } else if let Some(key) = text("translate") {
            let translated = (self.language)(key);
            let pattern = translated.as_deref().or(text("fallback")).unwrap_or(key);
            self.add_pattern(pattern, list(fields, "with"), style);
        } else if let Some(name) = text("keybind").or(text("selector")) {
            self.push(name, style);
        }
    }

    /// Fills in `%s` and `%2$s`.
    fn add_pattern(&mut self, mut pattern: &str, arguments: &[Json], style: &Style) {
        let mut next = 0;
        while let Some((before, after)) = pattern.split_once('%') {
            if self.components > MAX_COMPONENTS {
                return;
            }
            self.push(before, style);
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            let (number, tail) = after.split_at(digits);
            let index;
            (index, pattern) = match (number.parse::<usize>(), tail.strip_prefix("$s")) {
                (Ok(place), Some(rest)) => (place.checked_sub(1), rest),
                _ if let Some(rest) = after.strip_prefix('s') => {
                    next += 1;
                    (Some(next - 1), rest)
                }
                _ => {
                    self.push("%", style);
                    (None, after.strip_prefix('%').unwrap_or(after))
                }
            };
            self.add(index.and_then(|index| arguments.get(index)).unwrap_or(&Json::Null), style);
        }
        self.push(pattern, style);
    }

    fn push(&mut self, text: &str, style: &Style) {
        let text = &text[..text.floor_char_boundary(MAX_BYTES - self.bytes)];
        if !text.is_empty() {
            self.bytes += text.len();
            self.runs.push(Run { text: text.to_owned(), style: style.clone() });
        }
    }
}

fn list<'a>(fields: &'a Map<String, Json>, key: &str) -> &'a [Json] {
    fields.get(key).and_then(Json::as_array).map_or(&[], Vec::as_slice)
}

#[cfg(test)]
mod tests {
    use fastnbt::nbt;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_name_is_plain_text_in_every_version() {
        for (version, name, plain) in [
            (1343, nbt!("[1]"), "[1]"),
            (3955, nbt!(r#"{"text":"a","color":"red","extra":["b",{"text":"c"}]}"#), "abc"),
            (3955, nbt!(r#""quoted""#), "quoted"),
            (3955, nbt!("not JSON"), "not JSON"),
            (4325, nbt!(r#""quoted""#), r#""quoted""#),
            (4325, nbt!({"text": "a", "extra": [{"": "b"}, {"text": "c"}]}), "abc"),
        ] {
            assert_eq!(Component::of_name(&name, GameVersion(version)).plain(), plain);
        }
    }

    #[test]
    fn children_and_the_rest_of_a_list_inherit_a_style() {
        let text = json!([{"text": "a", "color": "gold", "bold": 1}, "b", {"text": "c", "bold": false,
            "extra": [{"text": "d", "color": "#010203"}]}]);
        let runs = Component(text).runs(&|_| None);
        let styles: Vec<_> = runs.iter().map(|run| (run.style.color, run.style.bold)).collect();
        let gold = Some([255, 170, 0]);
        assert_eq!(styles, [(gold, true), (gold, true), (gold, false), (Some([1, 2, 3]), false)]);
    }

    #[test]
    fn a_colour_code_ends_the_codes_before_it() {
        let run = &Component::literal("§la§4b§rc§").runs(&|_| None)[0];
        let letters: Vec<_> =
            run.letters().map(|(it, style)| (it, style.color, style.bold)).collect();
        assert_eq!(
            letters,
            [('a', None, true), ('b', Some([170, 0, 0]), false), ('c', None, false)]
        );
    }

    #[test]
    fn a_translation_takes_its_arguments() {
        let text =
            Component(json!({"translate": "key", "fallback": "%2$s, %s: 5%%", "with": ["a", 7]}));
        assert_eq!(text.plain(), "7, a: 5%");
        assert_eq!(text.runs(&|key| Some(format!("<{key}>")))[0].text, "<key>");
    }

    #[test]
    fn translations_that_multiply_stay_short() {
        let repeat = |inner| json!({"translate": "%1$s".repeat(50), "with": [inner]});
        let text = (0..20).fold(json!("boom"), |inner, _| repeat(inner));
        assert!((4..=MAX_BYTES).contains(&Component(text).plain().len()));
    }
}
