//! What a command has to say when it is done, for people and for programs.

use std::fmt::Display;
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::error::{Error, ErrorKind};

struct Line {
    text: String,
    /// What was asked for is printed even with `--quiet`.
    is_answer: bool,
}

#[derive(Default)]
pub(super) struct Outcome {
    lines: Vec<Line>,
    json: Map<String, Value>,
    failed: bool,
    error: Option<Error>,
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
        self.json.insert(key.to_owned(), serde_json::to_value(value).unwrap_or_default());
        self
    }

    /// Lists a file that was written under the key `files`.
    pub fn file(self, path: &Path) -> Self {
        self.and(Self::default().key("files", [path_text(path)]))
    }

    /// Makes the exit code 1, though there is a result to print.
    pub fn failed(self) -> Self {
        Self { failed: true, ..self }
    }

    /// Like [`Self::failed`], with an error to show after the result.
    pub fn failed_with(self, error: Error) -> Self {
        Self { error: Some(error.clone()), ..self.key("error", error.to_string()) }
    }

    /// Drops the keys that could not be joined with those of other outcomes.
    pub fn only_lists(mut self) -> Self {
        self.json.retain(|_, value| {
            value.as_array().is_some_and(|items| !items.iter().any(Value::is_number))
        });
        self
    }

    /// Appends another outcome. Lists under one key are joined; any other value is replaced.
    pub fn and(mut self, other: Self) -> Self {
        self.lines.extend(other.lines);
        self.failed |= other.failed;
        for (key, value) in other.json {
            match (self.json.get_mut(&key), value) {
                (Some(Value::Array(ours)), Value::Array(theirs)) if key == "missing" => {
                    ours.extend(theirs);
                    ours.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
                    ours.dedup();
                }
                (Some(Value::Array(ours)), Value::Array(theirs))
                    if theirs.iter().all(|item| !item.is_number()) =>
                {
                    ours.extend(theirs);
                }
                (_, value) => drop(self.json.insert(key, value)),
            }
        }
        self
    }

    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    pub fn take_error(&mut self) -> Option<Error> {
        self.error.take()
    }

    pub fn exit_code(&self) -> u8 {
        match self.error.as_ref().map(Error::kind) {
            None => self.failed.into(),
            Some(ErrorKind::Failure) => 1,
            Some(ErrorKind::Usage) => 2,
            Some(ErrorKind::WorldOpen) => 3,
        }
    }

    pub fn lines(&self, quiet: bool) -> impl Iterator<Item = &str> {
        self.lines
            .iter()
            .filter(move |line| line.is_answer || !quiet)
            .map(|line| line.text.as_str())
    }

    pub fn into_json(self) -> Value {
        Value::Object(self.json)
    }
}

pub(super) fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// `1 map`, `2 maps`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
