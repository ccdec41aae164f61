//! What the recorder says in chat, and the buttons that it offers.

use serde_json::{Value, json};

use super::{TRIGGER, VARIABLES};
use crate::version::GameVersion;

/// The first snapshot of 1.21.5, the release that renamed the fields of a click.
const SNAKE_CASE_EVENTS: GameVersion = GameVersion(4298);

/// What a player can ask for. Its number is what `/trigger ... set` takes.
#[derive(Clone, Copy)]
pub(super) enum Control {
    View = 2,
    Record,
    Stop,
    Delete,
}

impl Control {
    pub const ALL: [Self; 4] = [Self::View, Self::Record, Self::Stop, Self::Delete];

    pub fn function(self) -> &'static str {
        match self {
            Self::View => "view",
            Self::Record => "record",
            Self::Stop => "stop",
            Self::Delete => "delete",
        }
    }

    pub fn button(self, version: GameVersion) -> Value {
        let (label, color) = match self {
            Self::View => ("Keep this view", "aqua"),
            Self::Record => ("Record a flight", "green"),
            Self::Stop => ("Stop", "gold"),
            Self::Delete => ("Delete the last take", "red"),
        };
        let (event, field) = if version < SNAKE_CASE_EVENTS {
            ("clickEvent", "value")
        } else {
            ("click_event", "command")
        };
        let command = format!("/trigger {TRIGGER} set {}", self as i32);
        json!({"text": format!(" [{label}]"), "color": color, event: {"action": "run_command", field: command}})
    }
}

pub(super) fn text(text: impl AsRef<str>) -> Value {
    json!({"text": text.as_ref()})
}

pub(super) fn variable(name: &str) -> Value {
    json!({"score": {"name": name, "objective": VARIABLES}})
}

pub(super) fn own_name() -> Value {
    json!({"selector": "@s"})
}

/// From 1.21.5 the game reads this as SNBT, of which a list of plain JSON objects is a case.
pub(super) fn tell(parts: impl IntoIterator<Item = Value>) -> String {
    format!("tellraw @s {}", Value::from_iter(parts))
}
