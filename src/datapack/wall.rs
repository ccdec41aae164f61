//! The pack that hands out and hangs a save's pictures.

use super::mount::Mount;
use super::{DataPack, aim, film, function_id, item};
use crate::version::GameVersion;

/// The pack's folder under `datapacks`, and its namespace.
pub(crate) const PACK_NAME: &str = "blockcam";

/// 1.21.5, which replaced an item frame's `TileX`, `TileY` and `TileZ` by `block_pos`.
const BLOCK_POS: GameVersion = GameVersion(4325);

/// A picture or a film, as the pack sees it.
#[derive(PartialEq)]
pub(crate) struct Wall<'a> {
    /// Lower-case letters, digits, `_` and `-` only: it goes into paths and commands as it is.
    pub key: &'a str,
    pub columns: u32,
    /// The map ids of each frame, row by row. A still picture has one frame.
    pub frames: &'a [Vec<u32>],
    /// How long each frame of a film shows.
    pub ticks: Option<u32>,
}

impl Wall<'_> {
    /// The ids of the functions that players run, with what each does.
    pub fn functions(&self, version: GameVersion) -> Vec<(String, &'static str)> {
        if version < GameVersion::V1_13 {
            return Vec::new();
        }
        let mut verbs = vec![
            ("give", "gives you its maps"),
            ("hang", "hangs it where you look, from its bottom left corner"),
        ];
        if self.ticks.is_some() {
            verbs.push(("play", "plays it, after one slow round that loads its maps"));
            verbs.push(("stop", "stops it"));
        }
        let id = |verb| function_id(PACK_NAME, &self.function_path(verb));
        verbs.into_iter().map(|(verb, effect)| (id(verb), effect)).collect()
    }

    /// Where the function that does `verb` to it lies in the pack.
    pub(super) fn function_path(&self, verb: &str) -> String {
        format!("{verb}/{}", self.key)
    }

    /// The tag of the item frames that show one tile.
    pub(super) fn tile_tag(&self, tile: usize) -> String {
        format!("blockcam.tile.{}.{tile}", self.key)
    }
}

/// `None` if there is nothing to hang, or if the version has no data packs.
pub(crate) fn pack(version: GameVersion, walls: &[Wall]) -> Option<DataPack> {
    if walls.is_empty() || version < GameVersion::V1_13 {
        return None;
    }
    let mut pack = DataPack::new(version, PACK_NAME, "Gives and hangs blockcam's pictures");
    aim::add(&mut pack);
    for wall in walls {
        pack.function(
            &wall.function_path("give"),
            wall.frames[0].iter().map(|&id| item::give(id, version)),
        );
        let frames = Mount::all().flat_map(|mount| {
            (0..wall.frames[0].len()).map(move |tile| summon(wall, tile, mount, version))
        });
        let commands = [call(aim::FUNCTION)].into_iter().chain(frames).chain([aim::clear()]);
        pack.function(&wall.function_path("hang"), commands);
        if let Some(ticks) = wall.ticks {
            film::add(&mut pack, wall, ticks);
        }
    }
    Some(pack)
}

/// The command that runs one of this pack's functions.
pub(super) fn call(path: &str) -> String {
    super::call(PACK_NAME, path)
}

/// The marker stands where the picture's bottom left corner goes.
fn summon(wall: &Wall, tile: usize, mount: Mount, version: GameVersion) -> String {
    let ids = &wall.frames[0];
    let columns = wall.columns as usize;
    let rows_below = ids.len() / columns - 1 - tile / columns;
    let offset = mount.right * (tile % columns) as i32 + mount.top * rows_below as i32;
    // A glowing frame shows its map's true colours in any light.
    let entity = if version < GameVersion::V1_17 { "item_frame" } else { "glow_item_frame" };
    let fixed = if version < GameVersion::V1_16 { "" } else { "Fixed:1b," };
    // `summon` loads an entity at the origin and then moves it, block and all. So the frame's block is
    // the origin too: the game logs an error for one that is missing, or 16 blocks from the frame.
    let block = if version < BLOCK_POS { "TileX:0,TileY:0,TileZ:0" } else { "block_pos:[I;0,0,0]" };
    format!(
        r#"execute at {} run summon minecraft:{entity} {} {{{block},Facing:{}b,ItemRotation:{}b,{fixed}Silent:1b,Tags:["blockcam.wall.{}","{}"],{}}}"#,
        aim::spot_for(mount),
        aim::relative(offset),
        mount.facing as u8,
        mount.turns,
        wall.key,
        wall.tile_tag(tile),
        item::in_frame(ids[tile], version),
    )
}
