//! Makes a hanging wall follow a score, which holds the id of its first map.
//!
//! The game never reads a map's file twice, so a running one can show a new picture only under new ids.
//! Each frame remembers the score that it was last set from, and once a second those that differ are
//! set again. That also reaches the frames of chunks that load later.

use super::wall::{Ids, Wall};
use super::{DataPack, item};

const WATCH: &str = "internal/watch";
const STALE: &str = "blockcam.stale";

/// A score of the game's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Score {
    /// The holder and the objective.
    name: String,
    pub first_id: u32,
}

impl Score {
    /// The size is in its name, so a pack that is out of date never applies it to another.
    pub fn of(wall: &Wall) -> Self {
        let name = format!("#{}.{} {}", wall.key, wall.size(), objective(wall));
        Self { name, first_id: wall.frames[0][0] }
    }

    pub fn get(&self) -> String {
        format!("scoreboard players get {}", self.name)
    }

    /// The one command that changes the wall.
    pub fn set(&self) -> String {
        format!("scoreboard players set {} {}", self.name, self.first_id)
    }
}

fn objective(wall: &Wall) -> &'static str {
    if wall.ids == Ids::Bundled { "blockcam.zip.map" } else { "blockcam.map" }
}

/// The function that brings a wall's loaded frames up to date.
pub(super) fn function_path(wall: &Wall) -> String {
    wall.function_path("internal/swap")
}

/// The walls are all of one pack, and their ids are not fixed.
pub(super) fn add(pack: &mut DataPack, walls: &[&Wall]) {
    let Some(first) = walls.first() else { return };
    let mut load = vec![format!("scoreboard objectives add {} dummy", objective(first))];
    let mut watch = vec![format!("schedule {} 20t", pack.call(WATCH))];
    for wall in walls {
        let score = Score::of(wall);
        load.push(match wall.ids {
            Ids::Bundled => score.set(),
            // The score may be newer than the pack that the game has read.
            _ => format!(
                "execute unless score {} matches {}.. run {}",
                score.name,
                score.first_id,
                score.set()
            ),
        });
        // Scheduled, it runs once however many frames ask for it.
        let swap = pack.call(&function_path(wall));
        watch.push(format!("{} run schedule {swap} 1t", as_stale_frames(wall)));
        pack.function(&function_path(wall), swap_commands(wall, pack));
    }
    load.push(pack.call(WATCH));
    pack.function(WATCH, watch);
    pack.event("load", load);
}

fn as_stale_frames(wall: &Wall) -> String {
    let (own, score) = (objective(wall), Score::of(wall).name);
    format!("execute as @e[tag={}] unless score @s {own} = {score}", wall.tag())
}

fn swap_commands(wall: &Wall, pack: &DataPack) -> Vec<String> {
    let Score { name: score, first_id } = Score::of(wall);
    let (own, size, path) = (objective(wall), wall.size_tag(), item::id_path(pack.version));
    let mut commands = vec![
        format!("{} if score {score} matches 1.. run tag @s add {STALE}", as_stale_frames(wall)),
        format!("scoreboard players operation @e[tag={STALE}] {own} = {score}"),
    ];
    let former_ids = if let Ids::Live { former_ids } = wall.ids { former_ids } else { &[] };
    for (tile, &id) in wall.frames[0].iter().enumerate() {
        let frames = format!("tag={STALE},tag={}", wall.tile_tag(tile));
        // Frames that an earlier blockcam hung have no size, so they are known by their maps.
        commands.extend(former_ids.get(tile).map(|&former| {
            format!("tag @e[{frames},nbt={{{}}}] add {size}", item::in_frame(former, pack.version))
        }));
        commands.extend([
            format!("scoreboard players set #id {own} {}", id - first_id),
            format!("scoreboard players operation #id {own} += {score}"),
            format!(
                "execute as @e[{frames},tag={size}] store result entity @s {path} int 1 run \
                 scoreboard players get #id {own}"
            ),
        ]);
    }
    commands.push(format!("tag @e[tag={STALE}] remove {STALE}"));
    commands
}
