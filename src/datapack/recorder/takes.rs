//! The functions that keep views and record flights in an entity's private storage.
//!
//! A slot holds `{format, takes: [{dimension, ahead?, samples: [{pos, rot, glides?}]}]}`.

use super::chat::{Control, own_name, tell, text, variable};
use super::storage::{ID_OBJECTIVE, slot};
use super::{NAMESPACE, VARIABLES, call, set};
use crate::datapack::DataPack;

/// The version of a slot's layout, which fixes the pace of the samples too.
pub(crate) const FORMAT: i32 = 1;
pub(crate) const TICKS_PER_SAMPLE: i32 = 2;

/// Anyone may record, so these bound what one player can add to the save.
#[doc(hidden)]
pub const MAX_MINUTES: i32 = 5;
#[doc(hidden)]
pub const MAX_TAKES: i32 = 30;

const RECORDING_TAG: &str = "blockcam.recording";
const SOUGHT_TAG: &str = "blockcam.sought";
/// How long an entity has been recording.
const TICKS: &str = "blockcam.ticks";

/// Their saved angle is across the track.
const MINECARTS: [&str; 7] =
    ["", "chest_", "command_block_", "furnace_", "hopper_", "spawner_", "tnt_"];

fn work(path: &str) -> String {
    format!("storage {NAMESPACE}:work {path}")
}

fn takes() -> String {
    format!("{}.takes", slot())
}

fn when(variable: &str, range: &str, command: String) -> String {
    format!("execute if score {variable} {VARIABLES} matches {range} run {command}")
}

pub(super) fn on_load() -> String {
    format!("scoreboard objectives add {TICKS} dummy")
}

pub(super) fn on_tick() -> String {
    format!("execute as @e[tag={RECORDING_TAG}] run {}", call("internal/roll"))
}

pub(super) fn on_erase() -> Vec<String> {
    vec![format!("tag @e remove {RECORDING_TAG}"), format!("scoreboard objectives remove {TICKS}")]
}

pub(super) fn add(pack: &mut DataPack, dimensions: &[&str]) {
    add_controls(pack);
    let count = format!("execute store result score #takes {VARIABLES} if data {}[]", takes());
    pack.function("internal/count", [call("storage/open"), set("#takes", 0), count]);
    pack.function("internal/begin", begin(pack));
    pack.function("internal/new_take", new_take());
    pack.function("internal/look", look());
    pack.function("internal/find_dimension", find_dimension(dimensions));
    pack.function("internal/roll", roll());
    pack.function("internal/sample", sample());
    pack.function(
        "internal/finish",
        [
            format!("tag @s remove {RECORDING_TAG}"),
            format!("scoreboard players reset @s {TICKS}"),
            call("internal/count"),
            when("#takes", "1..", kept("flight", "animate")),
        ],
    );
}

fn add_controls(pack: &mut DataPack) {
    let once_begun = |command| when("#begun", "1", command);
    let recording = text(format!("Recording, for {MAX_MINUTES} minutes at most."));
    pack.function("view", [call("internal/begin"), once_begun(kept("view", "render"))]);
    pack.function(
        "record",
        [
            call("internal/begin"),
            once_begun(format!("tag @s add {RECORDING_TAG}")),
            once_begun(format!("scoreboard players set @s {TICKS} 0")),
            once_begun(tell([recording, Control::Stop.button(pack.version)])),
        ],
    );
    let idle = tell([text("Nothing is being recorded.")]);
    pack.function(
        "stop",
        [format!("execute unless entity @s[tag={RECORDING_TAG}] run {idle}"), finish()],
    );
    pack.function(
        "delete",
        [
            format!("tag @s remove {RECORDING_TAG}"),
            call("internal/count"),
            format!("data remove {}[-1]", takes()),
            when("#takes", "0", tell([text("You have no takes.")])),
            when("#takes", "1..", tell([text("Deleted take "), variable("#takes"), text(".")])),
        ],
    );
}

fn kept(kind: &str, command: &str) -> String {
    let intro =
        format!("Kept this {kind}. Once the world is saved: blockcam {command} SAVE --take ");
    tell([text(intro), own_name(), text(":"), variable("#takes")])
}

fn finish() -> String {
    format!("execute if entity @s[tag={RECORDING_TAG}] run {}", call("internal/finish"))
}

/// Starts a take with one sample, and says in `#begun` whether there was room.
fn begin(pack: &DataPack) -> Vec<String> {
    let full = text(format!("You have {MAX_TAKES} takes, which is the most."));
    vec![
        finish(),
        call("internal/count"),
        set("#begun", 0),
        when(
            "#takes",
            &format!("{MAX_TAKES}.."),
            tell([full, Control::Delete.button(pack.version)]),
        ),
        format!(
            "execute if score @s {ID_OBJECTIVE} matches 1.. if score #takes {VARIABLES} \
             matches ..{} run {}",
            MAX_TAKES - 1,
            call("internal/new_take")
        ),
    ]
}

fn new_take() -> Vec<String> {
    let takes = takes();
    let mut commands = vec![
        call("internal/look"),
        format!("data modify {}.format set value {FORMAT}", slot()),
        format!("data modify {takes} append value {{samples:[]}}"),
        format!("data modify {takes}[-1].dimension set from {}", work("dimension")),
        append_sample(),
        format!("scoreboard players add #takes {VARIABLES} 1"),
        set("#begun", 1),
    ];
    commands.extend(MINECARTS.map(|kind| {
        format!(
            "execute if entity @s[type=minecraft:{kind}minecart] run data modify \
             {takes}[-1].ahead set value 1b"
        )
    }));
    commands
}

fn append_sample() -> String {
    format!("data modify {}[-1].samples append from {}", takes(), work("sample"))
}

/// Fills in `sample` and `dimension`. Each read of an entity saves all of it, so there is only one.
fn look() -> Vec<String> {
    let copy = |to: &str, from: &str| format!("data modify {} set from {}", work(to), work(from));
    vec![
        format!("data modify {} set from entity @s", work("entity")),
        format!("data modify {} set value {{}}", work("sample")),
        copy("sample.pos", "entity.Pos"),
        copy("sample.rot", "entity.Rotation"),
        format!(
            "execute if data {} run data modify {} set value 1b",
            work("entity{FallFlying:1b}"),
            work("sample.glides")
        ),
        format!(r#"data modify {} set value """#, work("dimension")),
        copy("dimension", "entity.Dimension"),
        format!(
            "execute unless entity @s[type=minecraft:player] run {}",
            call("internal/find_dimension")
        ),
        format!("data remove {}", work("entity")),
    ]
}

/// Only players save their dimension, and `@s` finds its entity in any, so it is sought by a tag.
fn find_dimension(dimensions: &[&str]) -> Vec<String> {
    let probes = dimensions.iter().map(|id| {
        format!(
            r#"execute in {id} positioned as @s if entity @e[tag={SOUGHT_TAG},distance=..1] run data modify {} set value "{id}""#,
            work("dimension")
        )
    });
    let [add, remove] = ["add", "remove"].map(|verb| format!("tag @s {verb} {SOUGHT_TAG}"));
    [add].into_iter().chain(probes).chain([remove]).collect()
}

/// One tick of a recording.
fn roll() -> Vec<String> {
    vec![
        format!("scoreboard players add @s {TICKS} 1"),
        format!("scoreboard players operation #phase {VARIABLES} = @s {TICKS}"),
        set("#factor", TICKS_PER_SAMPLE),
        format!("scoreboard players operation #phase {VARIABLES} %= #factor {VARIABLES}"),
        when("#phase", "0", call("internal/sample")),
        format!(
            "execute if score @s {TICKS} matches {}.. run {}",
            MAX_MINUTES * 60 * 20,
            call("internal/finish")
        ),
    ]
}

/// A take ends where its entity leaves the dimension.
fn sample() -> Vec<String> {
    let began_in = format!("{}[-1].dimension", takes());
    vec![
        call("internal/look"),
        call("storage/open"),
        set("#left", 1),
        // Setting a tag succeeds only if that changes it.
        format!(
            "execute if data {began_in} store success score #left {VARIABLES} run data \
             modify {} set from {began_in}",
            work("dimension")
        ),
        when("#left", "0", append_sample()),
        when("#left", "0", format!("title @s actionbar {}", text("Recording"))),
        when("#left", "1", call("internal/finish")),
    ]
}
