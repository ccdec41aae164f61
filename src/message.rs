//! Text for people in which settings stay data, so that each front end can name them in its own way.

use std::fmt;

use crate::setting::Setting;

/// What an error or a warning says. As plain text, it has its settings' names in backticks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Part {
    Text(String),
    Setting(Setting),
}

/// Joins text and settings: `message!["lower ", Setting::Fps]`.
macro_rules! message {
    ($($part:expr),+ $(,)?) => {
        $crate::message::Message::default()$(.and($part))+
    };
}
pub(crate) use message;

impl Message {
    /// The settings that it speaks of, in order.
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        self.0.iter().filter_map(|part| match part {
            Part::Setting(setting) => Some(*setting),
            Part::Text(_) => None,
        })
    }

    /// The text, with each setting called what `name` calls it.
    pub fn spelled(&self, name: impl Fn(Setting) -> String) -> String {
        let spell = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Setting(setting) => name(*setting),
        };
        self.0.iter().map(spell).collect()
    }

    pub(crate) fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(|setting| format!("`{}`", setting.name())))
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Part::Setting(setting)])
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<fmt::Arguments<'_>> for Message {
    fn from(text: fmt::Arguments<'_>) -> Self {
        text.to_string().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_settings_are_spelled_anew() {
        let message = message!["a file named `fps`; lower ", Setting::FineStep];
        assert_eq!(message.to_string(), "a file named `fps`; lower `fine-step`");
        let as_option = message.spelled(|setting| format!("--{}", setting.name()));
        assert_eq!(as_option, "a file named `fps`; lower --fine-step");
        assert_eq!(Vec::from_iter(message.settings()), [Setting::FineStep]);
    }
}
