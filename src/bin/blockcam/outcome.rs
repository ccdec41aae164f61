//! What a command has to say when it is done, for people and for programs.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::Path;

use blockcam::{Error, ErrorKind};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::text::{path_text, spelled};

struct Line {
    text: String,
    /// What was asked for is printed even with `--quiet`.
    is_answer: bool,
}

#[derive(Default)]
pub struct Outcome {
    lines: Vec<Line>,
    /// The keys of the JSON object that speak of one result.
    keys: Map<String, Value>,
    /// Those that gather the items of several.
    lists: BTreeMap<&'static str, Vec<Value>>,
    /// Those that hold each id once, in order.
    sets: BTreeMap<&'static str, BTreeSet<String>>,
    exit_code: u8,
    error: Option<String>,
}

impl Outcome {
    /// Adds a line that tells what was done.
    pub fn summary(mut self, text: impl Display) -> Self {
        self.lines.push(Line { text: text.to_string(), is_answer: false });
        self
    }

    /// Adds a line of what the command exists to print.
    pub fn answer(mut self, text: impl Display) -> Self {
        self.lines.push(Line { text: text.to_string(), is_answer: true });
        self
    }

    /// Adds a row of a two-column answer.
    pub fn fact(self, label: &str, value: impl Display) -> Self {
        self.answer(format_args!("{label:<12}{value}"))
    }

    /// Sets a key of the JSON object. Paths go in as [`path_text`].
    pub fn key(mut self, key: &str, value: impl Serialize) -> Self {
        self.keys.insert(key.to_owned(), json!(value));
        self
    }

    /// Adds to a list of the JSON object, which is there from now on even if it is empty.
    pub fn list(
        mut self,
        key: &'static str,
        items: impl IntoIterator<Item = impl Serialize>,
    ) -> Self {
        self.lists.entry(key).or_default().extend(items.into_iter().map(|item| json!(item)));
        self
    }

    /// Lists a file that was written.
    pub fn file(self, path: &Path) -> Self {
        self.list("files", [path_text(path)])
    }

    /// Like [`Self::list`], for ids that stand once each.
    pub fn set(mut self, key: &'static str, ids: impl IntoIterator<Item = String>) -> Self {
        self.sets.entry(key).or_default().extend(ids);
        self
    }

    /// Takes over the lines and lists of one of several results, but not its other keys.
    pub fn gather(mut self, other: Self) -> Self {
        self.lines.extend(other.lines);
        for (key, items) in other.lists {
            self.lists.entry(key).or_default().extend(items);
        }
        other.sets.into_iter().fold(self, |all, (key, ids)| all.set(key, ids))
    }

    /// Tells what was done in this one line, ahead of the answers.
    pub fn with_summary(mut self, text: impl Display) -> Self {
        self.lines.retain(|line| line.is_answer);
        self.lines.insert(0, Line { text: text.to_string(), is_answer: false });
        self
    }

    /// Makes the exit code 1, though there is only a result to print.
    pub fn failed(self) -> Self {
        Self { exit_code: 1, ..self }
    }

    /// Adds an error to show after the result.
    pub fn failed_with(self, error: &Error) -> Self {
        let exit_code = match error.kind() {
            ErrorKind::Usage => 2,
            ErrorKind::WorldOpen => 3,
            _ => 1,
        };
        self.failed_as(exit_code, spelled(error.message()))
    }

    pub fn failed_as(self, exit_code: u8, error: String) -> Self {
        Self { exit_code, error: Some(error), ..self }
    }

    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    pub fn exit_code(&self) -> u8 {
        self.exit_code
    }

    pub fn lines(&self, quiet: bool) -> impl Iterator<Item = &str> {
        self.lines
            .iter()
            .filter(move |line| line.is_answer || !quiet)
            .map(|line| line.text.as_str())
    }

    pub fn into_json(self) -> Value {
        let mut object = self.keys;
        object.extend(self.lists.into_iter().map(|(key, items)| (key.to_owned(), items.into())));
        object.extend(self.sets.into_iter().map(|(key, ids)| (key.to_owned(), json!(ids))));
        object.extend(self.error.map(|error| ("error".to_owned(), error.into())));
        object.into()
    }
}
