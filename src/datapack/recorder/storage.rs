//! A compound of command storage for each entity, after the scheme of Ai-Akaishi's OhMyDat.
//!
//! An entity's id is a score. The id's base-4 digits are a path down a tree of lists, and padding
//! each list with as many items as its digit brings the entity's leaf to one fixed path.

use super::{NAMESPACE, VARIABLES, call, set};
use crate::datapack::DataPack;

/// The path of the storage in the pack's namespace.
pub(crate) const STORAGE_PATH: &str = "private";
pub(crate) const ID_OBJECTIVE: &str = "blockcam.id";

/// The levels of the tree, each of which takes two bits of the id.
pub(crate) const DEPTH: usize = 8;
const ID_COUNT: i32 = 1 << (2 * DEPTH);

/// The game drops the rest of a chain after 65,536 commands, which between the two shifts of
/// `collect` would ruin every id. These keep one allocation below a fifth of that.
const MAX_TRIES: i32 = 256;
const MAX_DROPS: i32 = 64;

/// `path` in the storage, as commands name it.
fn stored(path: &str) -> String {
    format!("storage {NAMESPACE}:{STORAGE_PATH} {path}")
}

/// The list that the last call chose at a level. Below the last level lies the compound.
fn chosen(level: usize) -> String {
    stored(&format!("_{}", "[-4]".repeat(level)))
}

/// The compound of the entity that last ran `storage/open`.
pub(super) fn slot() -> String {
    chosen(DEPTH)
}

pub(super) fn on_load() -> Vec<String> {
    let is_new = format!("execute unless data {}", stored("ring[0]"));
    vec![
        format!("scoreboard objectives add {ID_OBJECTIVE} dummy"),
        // Ids that have outlived their ring would be handed out a second time.
        format!("{is_new} run scoreboard players reset * {ID_OBJECTIVE}"),
        format!("{is_new} run data remove {}", stored("_")),
        format!("{is_new} run data modify {} set value [0]", stored("ring")),
    ]
}

pub(super) fn on_erase() -> Vec<String> {
    vec![
        format!("scoreboard objectives remove {ID_OBJECTIVE}"),
        format!("data remove {}", stored("_")),
        format!("data remove {}", stored("ring")),
    ]
}

pub(super) fn add(pack: &mut DataPack) {
    let has_id = format!("score @s {ID_OBJECTIVE} matches 1..");
    let clear = format!("data modify {} set value {{}}", slot());
    let point_at_own = [
        set("#id", 0),
        format!(
            "execute if {has_id} run scoreboard players operation #id {VARIABLES} = @s {ID_OBJECTIVE}"
        ),
        call("internal/point"),
    ];
    let allocate = format!("execute unless {has_id} run {}", call("internal/allocate"));
    // Slot 0 is nobody's, so whoever got no id writes there and harms no one.
    let spare = format!("execute unless {has_id} run {clear}");
    pack.function("storage/open", [allocate].iter().chain(&point_at_own).chain([&spare]));
    // The id stays in the ring until it is collected, like a dead entity's.
    let forget = format!("scoreboard players reset @s {ID_OBJECTIVE}");
    pack.function("storage/release", point_at_own.iter().chain([&clear, &forget]));

    pack.function("internal/point", point());
    pack.function("internal/allocate", allocate_id());
    pack.function("internal/try_id", try_id());
    pack.function("internal/take_id", take_id());
    pack.function("internal/collect", collect());
    pack.function("internal/drop_id", drop_id(clear));
}

fn operation(target: &str, sign: &str, source: &str) -> String {
    format!("scoreboard players operation {target} {VARIABLES} {sign} {source} {VARIABLES}")
}

fn read_ring(variable: &str, index: i32) -> String {
    let item = stored(&format!("ring[{index}]"));
    format!("execute store result score {variable} {VARIABLES} run data get {item}")
}

/// Brings the slot of `#id` to the fixed path.
fn point() -> Vec<String> {
    // The deepest padding goes first, as the way to it leads through the rest.
    let unpad =
        |level| (4..7).rev().map(move |index| format!("data remove {}[{index}]", chosen(level)));
    let mut commands: Vec<_> = (0..DEPTH).rev().flat_map(unpad).collect();
    commands.push(set("#factor", ID_COUNT));
    commands.push(operation("#id", "*=", "#factor"));
    commands.push(set("#factor", 4));
    for level in 0..DEPTH {
        let list = chosen(level);
        let empty = if level + 1 < DEPTH { "[]" } else { "{}" };
        let branches = [empty; 4].join(",");
        commands.push(format!(
            "execute unless data {list}[0] run data modify {list} set value [{branches}]"
        ));
        // The digit is the top two bits of a signed number. Is it at least 1, at least 2, and 3?
        for (sense, range) in
            [("unless", "0..1073741823"), ("if", "..-1"), ("if", "-1073741824..-1")]
        {
            commands.push(format!(
                "execute {sense} score #id {VARIABLES} matches {range} run data modify \
                 {list} append value {empty}"
            ));
        }
        commands.push(operation("#id", "*=", "#factor"));
    }
    commands
}

fn allocate_id() -> Vec<String> {
    let report = r#"{"text":"The blockcam recorder's private storage is full, so nothing was stored.","color":"red"}"#;
    vec![
        set("#tries", MAX_TRIES),
        set("#drops", MAX_DROPS),
        call("internal/try_id"),
        format!("execute unless score @s {ID_OBJECTIVE} matches 1.. run tellraw @a {report}"),
    ]
}

/// The ring descends from its head, through 0, and on down from the top. So its last and first items
/// are neighbours, and a new id can go halfway between them.
fn try_id() -> Vec<String> {
    let has_room = format!("score #mean {VARIABLES} > #first {VARIABLES}");
    vec![
        format!("data modify {} append from {}", stored("ring"), stored("ring[0]")),
        format!("data remove {}", stored("ring[0]")),
        call("internal/collect"),
        read_ring("#mean", -1),
        format!("execute if score #mean {VARIABLES} matches 0 run {}", set("#mean", ID_COUNT)),
        operation("#mean", "+=", "#first"),
        set("#factor", 2),
        operation("#mean", "/=", "#factor"),
        format!("scoreboard players remove #tries {VARIABLES} 1"),
        format!("execute if {has_room} run {}", call("internal/take_id")),
        format!(
            "execute unless {has_room} if score #tries {VARIABLES} matches 1.. run {}",
            call("internal/try_id")
        ),
    ]
}

fn take_id() -> Vec<String> {
    vec![
        format!("scoreboard players operation @s {ID_OBJECTIVE} = #mean {VARIABLES}"),
        format!("data modify {} append value 0", stored("ring")),
        format!(
            "execute store result {} int 1 run scoreboard players get #mean {VARIABLES}",
            stored("ring[-1]")
        ),
    ]
}

/// Drops the dead ids at the ring's head, and leaves the new head in `#first`.
fn collect() -> Vec<String> {
    let shift =
        |sign| format!("scoreboard players operation * {ID_OBJECTIVE} {sign} #shift {VARIABLES}");
    vec![
        // Every holder exists before the first shift, or the second would leave it a stray id.
        read_ring("#first", 0),
        format!("scoreboard players set #nobody {ID_OBJECTIVE} 0"),
        set("#living", 0),
        set("#shift", i32::MAX),
        operation("#shift", "-=", "#first"),
        // Ids above the first overflow, so the greatest score is the greatest id that is not above it.
        shift("+="),
        format!("scoreboard players operation #living {VARIABLES} > * {ID_OBJECTIVE}"),
        shift("-="),
        operation("#living", "-=", "#shift"),
        drop_if_dead(),
    ]
}

fn drop_if_dead() -> String {
    format!(
        "execute if score #first {VARIABLES} > #living {VARIABLES} if score #drops \
         {VARIABLES} matches 1.. run {}",
        call("internal/drop_id")
    )
}

fn drop_id(clear: String) -> Vec<String> {
    vec![
        operation("#id", "=", "#first"),
        call("internal/point"),
        clear,
        format!("data remove {}", stored("ring[0]")),
        format!("scoreboard players remove #drops {VARIABLES} 1"),
        read_ring("#first", 0),
        drop_if_dead(),
    ]
}
