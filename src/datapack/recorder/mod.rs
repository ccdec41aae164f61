//! The recorder's pack, with which players keep views and record flights in the unmodified game.
//!
//! It uses only commands that 1.16 has. The game allowed 16 letters in an objective's name then.

mod chat;
pub(crate) mod storage;
pub(crate) mod takes;

use self::chat::Control;
use super::DataPack;
use crate::version::GameVersion;

/// Also the name of the pack's folder.
#[doc(hidden)]
pub const NAMESPACE: &str = "blockcam_recorder";

/// The objective of `/trigger`.
#[doc(hidden)]
pub const TRIGGER: &str = "blockcam.rec";

/// The objective whose `#` holders are the pack's variables.
const VARIABLES: &str = "blockcam.var";

/// `dimensions` are the ids of those in which entities other than players can be found.
pub(crate) fn pack(version: GameVersion, dimensions: &[&str]) -> DataPack {
    let mut pack =
        DataPack::new(version, NAMESPACE, &format!("blockcam recorder: /trigger {TRIGGER}"));
    storage::add(&mut pack);
    let dimensions: Vec<_> = dimensions.iter().copied().filter(|id| is_id(id)).collect();
    takes::add(&mut pack, &dimensions);
    add_trigger(&mut pack);

    let objectives = [(TRIGGER, "trigger"), (VARIABLES, "dummy")];
    let add = objectives.map(|(name, kind)| format!("scoreboard objectives add {name} {kind}"));
    pack.event("load", add.into_iter().chain([takes::on_load()]).chain(storage::on_load()));
    pack.event(
        "tick",
        [
            takes::on_tick(),
            // Each use locks the trigger again. This also gives a new player a score of 0.
            format!("scoreboard players enable @a {TRIGGER}"),
            format!(
                "execute as @a unless score @s {TRIGGER} matches 0 run {}",
                call("internal/trigger")
            ),
        ],
    );
    let remove = objectives.map(|(name, _)| format!("scoreboard objectives remove {name}"));
    pack.function("erase", remove.into_iter().chain(takes::on_erase()).chain(storage::on_erase()));
    pack
}

/// A bare `/trigger`, or any number that is not a control's, shows the controls.
fn add_trigger(pack: &mut DataPack) {
    let buttons = Control::ALL.map(|control| control.button(pack.version));
    let menu = chat::tell([chat::text("blockcam:")].into_iter().chain(buttons));
    let controls = Control::ALL.map(|control| {
        format!(
            "execute if score @s {TRIGGER} matches {} run {}",
            control as i32,
            call(control.function())
        )
    });
    let (first, last) = (Control::View as i32, Control::Delete as i32);
    let rest = [
        format!("execute unless score @s {TRIGGER} matches {first}..{last} run {menu}"),
        format!("scoreboard players set @s {TRIGGER} 0"),
    ];
    pack.function("internal/trigger", controls.into_iter().chain(rest));
}

fn call(function: &str) -> String {
    super::call(NAMESPACE, function)
}

fn set(variable: &str, value: i32) -> String {
    format!("scoreboard players set {variable} {VARIABLES} {value}")
}

/// A dimension's id comes from its folder's name, which could be anything.
fn is_id(id: &str) -> bool {
    let is_made_of = |text: &str, signs: &str| {
        text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || signs.contains(c))
    };
    id.split_once(':')
        .is_some_and(|(space, path)| is_made_of(space, "_-.") && is_made_of(path, "_-./"))
}
