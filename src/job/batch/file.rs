//! Reads a shot file into keys and values that remember their lines.

use std::path::{Path, PathBuf};

use strum::VariantArray;
use toml::de::{DeTable, DeValue};

use super::kind::Kind;
use crate::error::{Error, Result};
use crate::fs::text_file;
use crate::setting::Setting;
use crate::spelling;

/// The newest version of the file's format, which `format = N` may state.
pub(super) const FORMAT: u32 = 1;

pub(super) enum Value {
    Switch(bool),
    /// A single value, or the items of an array.
    Words(Vec<String>),
}

pub(super) struct Entry {
    pub setting: Setting,
    pub value: Value,
    pub line: usize,
}

pub(super) struct ShotTable {
    pub line: usize,
    pub entries: Vec<Entry>,
}

pub(super) struct ShotFile {
    /// What the file's paths are relative to.
    pub folder: PathBuf,
    pub defaults: Vec<Entry>,
    pub shots: Vec<ShotTable>,
}

struct Reader<'a> {
    path: &'a Path,
    text: &'a str,
    /// Where each line ends.
    line_ends: Vec<usize>,
}

impl ShotFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text = text_file::read(path)?;
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        let reader = Reader { path, text: &text, line_ends };
        let mut root =
            DeTable::parse(&text).map_err(|error| reader.syntax_error(&error))?.into_inner();
        if let Some(format) = root.remove("format")
            && format
                .get_ref()
                .as_integer()
                .is_none_or(|number| number.as_str() != FORMAT.to_string())
        {
            return Err(reader.error(
                format.span().start,
                format_args!("this blockcam reads format {FORMAT} only; upgrade it"),
            ));
        }
        let shots = match root.remove("shot") {
            Some(shots) => reader.shots(shots.get_ref(), shots.span().start)?,
            None => Vec::new(),
        };
        let defaults = reader.entries(&root)?;
        if shots.is_empty() {
            return Err(Error::reading(
                path,
                "it has no shot; start each with a line that reads [[shot]]",
            ));
        }
        let folder = path.parent().map(Path::to_owned).unwrap_or_default();
        Ok(Self { folder, defaults, shots })
    }
}

impl Reader<'_> {
    fn shots(&self, shots: &DeValue, at: usize) -> Result<Vec<ShotTable>> {
        let not_tables = || self.error(at, "start each shot with [[shot]], in double brackets");
        let shot = |item: &toml::Spanned<DeValue>| {
            let entries = self.entries(item.get_ref().as_table().ok_or_else(not_tables)?)?;
            Ok(ShotTable { line: self.line(item.span().start), entries })
        };
        shots.as_array().ok_or_else(not_tables)?.iter().map(shot).collect()
    }

    fn entries(&self, table: &DeTable) -> Result<Vec<Entry>> {
        let mut entries: Vec<Entry> = Vec::new();
        for (key, value) in table {
            let typed = key.get_ref();
            let at = key.span().start;
            let key = typed.trim_start_matches('-').to_lowercase().replace('_', "-");
            let Some(setting) = known_keys().find(|setting| setting.name() == key) else {
                return Err(
                    self.error(at, format_args!("unknown key `{typed}`{}", self.suggestion(&key)))
                );
            };
            if entries.iter().any(|entry| entry.setting == setting) {
                return Err(self.error(at, format_args!("`{key}` is given twice")));
            }
            let value = value_of(value.get_ref()).ok_or_else(|| {
                self.error(
                    at,
                    format_args!("`{typed}` takes text, a number, true or false, or a list"),
                )
            })?;
            if let Value::Words(words) = &value
                && setting != Setting::Tp
                && words.iter().any(|word| word.contains(char::is_control))
            {
                return Err(self.error(
                    at,
                    format_args!("`{typed}` holds an escape such as \\n or \\t; {WINDOWS_PATHS}"),
                ));
            }
            entries.push(Entry { setting, value, line: self.line(at) });
        }
        entries.sort_by_key(|entry| entry.line);
        Ok(entries)
    }

    fn suggestion(&self, key: &str) -> String {
        if matches!(key, "threads" | "json" | "quiet") {
            return format!("; give --{key} to `blockcam batch` itself");
        }
        match spelling::nearest(key, known_keys().map(Setting::name).chain(["shot"])) {
            Some("shot") => "; did you mean `[[shot]]`?".to_owned(),
            Some(known) => format!("; did you mean `{known}`?"),
            None => {
                "; the keys are the names of the options, with `source` and `output`".to_owned()
            }
        }
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let at = error.span().map_or(0, |span| span.start);
        let line = self.text.lines().nth(self.line(at) - 1).unwrap_or("").trim();
        let hint = match line {
            _ if line.contains('\\') => format!("; {WINDOWS_PATHS}"),
            _ if line.contains(['“', '”', '‘', '’']) => {
                "; use straight quotes, not curly ones".to_owned()
            }
            _ if line.contains('=') && !line.contains(['"', '\'', '[']) => {
                "; put the value in quotes".to_owned()
            }
            _ => String::new(),
        };
        self.error(at, format_args!("{} in `{line}`{hint}", error.message().trim()))
    }

    fn error(&self, at: usize, message: impl std::fmt::Display) -> Error {
        Error::failure(format!("{}, line {}: {message}", self.path.display(), self.line(at)))
    }

    fn line(&self, at: usize) -> usize {
        self.line_ends.partition_point(|&end| end < at) + 1
    }
}

fn known_keys() -> impl Iterator<Item = Setting> {
    let is_known = |&setting: &Setting| Kind::VARIANTS.iter().any(|kind| kind.takes(setting));
    Setting::VARIANTS.iter().copied().filter(is_known)
}

const WINDOWS_PATHS: &str = "put a Windows path in 'single quotes', or write it with /";

fn value_of(value: &DeValue) -> Option<Value> {
    let word = |value: &DeValue| match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(number) => Some(number.to_string()),
        DeValue::Float(number) => Some(number.to_string()),
        DeValue::Datetime(date) => Some(date.to_string()),
        DeValue::Boolean(_) | DeValue::Array(_) | DeValue::Table(_) => None,
    };
    match value {
        DeValue::Boolean(switch) => Some(Value::Switch(*switch)),
        DeValue::Array(items) => {
            items.iter().map(|item| word(item.get_ref())).collect::<Option<_>>().map(Value::Words)
        }
        value => word(value).map(|word| Value::Words(vec![word])),
    }
}
