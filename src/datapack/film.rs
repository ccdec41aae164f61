//! Plays a film by swapping the maps in a wall's item frames.

use super::wall::{Ids, Wall};
use super::{DataPack, item};

/// An item frame sends its map's pixels to players only on every tenth tick. So the first round of a
/// film holds each frame this long, after which the players' games know every map.
const SENDING_TICKS: u32 = 10;

pub(super) fn add(pack: &mut DataPack, wall: &Wall, ticks: u32) {
    let key = wall.key;
    let count = wall.frames.len();
    let path = |name: &str| format!("internal/film/{key}/{name}");
    // The number of the next frame, and the round: 0 while preloading, then 1; none when stopped.
    let objective = if wall.ids == Ids::Bundled { "blockcam.zip" } else { "blockcam" };
    let frame = format!("#frame.{key} {objective}");
    let round = format!("#round.{key} {objective}");
    let namespace = pack.namespace.clone();
    let call = |path: &str| super::call(&namespace, path);
    let next = call(&path("next"));

    pack.function(
        &wall.function_path("play"),
        [
            format!("scoreboard objectives add {objective} dummy"),
            format!("scoreboard players set {frame} 0"),
            format!("scoreboard players set {round} 0"),
            next.clone(),
        ],
    );
    pack.function(&wall.function_path("stop"), [format!("scoreboard players reset {round}")]);
    pack.function(
        &path("next"),
        [format!("execute if score {round} matches 0.. run {}", call(&path("show")))],
    );

    let shows = (0..count).map(|at| {
        format!("execute if score {frame} matches {at} run {}", call(&path(&at.to_string())))
    });
    let hold = |when: String, ticks: i64| {
        format!("execute if score {round} matches {when} run schedule {next} {ticks}t")
    };
    let onward = [
        hold("0".to_owned(), ticks.max(SENDING_TICKS).into()),
        hold(format!("1 unless score {frame} matches {}", count - 1), ticks.into()),
        hold(format!("1 if score {frame} matches {}", count - 1), last_frame_ticks(count, ticks)),
        format!("scoreboard players add {frame} 1"),
        format!("execute if score {frame} matches {count}.. run scoreboard players set {round} 1"),
        format!("execute if score {frame} matches {count}.. run scoreboard players set {frame} 0"),
    ];
    pack.function(&path("show"), shows.chain(onward));

    let version = pack.version;
    // Frames that an earlier blockcam hung have no size, and only a swap gives them one.
    let of_size =
        if wall.ids == Ids::Fixed { String::new() } else { format!(",tag={}", wall.size_tag()) };
    let moves = |tile: usize| wall.frames.iter().any(|ids| ids[tile] != wall.frames[0][tile]);
    let moving: Vec<bool> = (0..wall.frames[0].len()).map(moves).collect();
    for (at, ids) in wall.frames.iter().enumerate() {
        // The first frame sets every tile, so that a wall catches up with a film that was shot again.
        let swaps = ids.iter().enumerate().filter(|&(tile, _)| at == 0 || moving[tile]).map(
            |(tile, &id)| {
                format!(
                    "execute as @e[tag={}{of_size}] run data merge entity @s {{{}}}",
                    wall.tile_tag(tile),
                    item::in_frame(id, version)
                )
            },
        );
        pack.function(&path(&at.to_string()), swaps);
    }
}

/// How long the last frame shows, so that a round's length shares no factor with [`SENDING_TICKS`].
/// The sending then falls on other frames each round, and a player who joins later has every map
/// within ten rounds.
fn last_frame_ticks(count: usize, ticks: u32) -> i64 {
    let ticks = i64::from(ticks);
    let is_coprime = |round: i64| round % 2 != 0 && round % 5 != 0;
    let fits = |&last: &i64| last > 0 && is_coprime((count as i64 - 1) * ticks + last);
    let nearest_first = [0, 1, -1, 2, 3].map(|change| ticks + change);
    nearest_first.into_iter().find(fits).expect("one of any four numbers in a row is coprime to 10")
}
