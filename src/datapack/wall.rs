//! The pack that hands out and hangs a save's pictures.

use super::mount::Mount;
use super::{DataPack, aim, film, function_id, item, swap};
use crate::version::GameVersion;

/// The pack's folder under `datapacks`, and its namespace.
pub(crate) const PACK_NAME: &str = "blockcam";

/// 1.21.5, which replaced an item frame's `TileX`, `TileY` and `TileZ` by `block_pos`.
const BLOCK_POS: GameVersion = GameVersion(4325);

/// A picture or a film, as the pack sees it.
#[derive(PartialEq)]
pub(crate) struct Wall<'a> {
    /// Any one line of text.
    pub name: &'a str,
    /// Lower-case letters, digits, `_` and `-` only: it goes into paths and commands as it is.
    pub key: &'a str,
    pub columns: u32,
    /// The map ids of each frame, row by row. A still picture has one frame.
    pub frames: &'a [Vec<u32>],
    /// How long each frame of a film shows.
    pub ticks: Option<u32>,
    pub ids: Ids<'a>,
}

/// How a wall that hangs comes to show a new picture.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ids<'a> {
    /// Its maps are replaced while the world is closed.
    Fixed,
    /// It takes higher ids each time. `former_ids` are those that it had while they were fixed.
    Live { former_ids: &'a [u32] },
    /// It has a pack to itself, and takes any other ids with the next one.
    Bundled,
}

impl Wall<'_> {
    /// The namespace of its pack, and the pack's folder under `datapacks`.
    pub fn pack_name(&self) -> String {
        match self.ids {
            Ids::Bundled => format!("{PACK_NAME}_{}", self.key),
            _ => PACK_NAME.to_owned(),
        }
    }

    /// The id of the loot table that drops its maps.
    pub fn loot_table(&self, version: GameVersion) -> Option<String> {
        (version >= GameVersion::V1_14).then(|| format!("{}:{}", self.pack_name(), self.key))
    }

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
        let id = |verb| function_id(&self.pack_name(), &self.function_path(verb));
        verbs.into_iter().map(|(verb, effect)| (id(verb), effect)).collect()
    }

    /// Where the function that does `verb` to it lies in the pack.
    pub(super) fn function_path(&self, verb: &str) -> String {
        format!("{verb}/{}", self.key)
    }

    /// The tag of the item frames that show one tile.
    pub(super) fn tile_tag(&self, tile: usize) -> String {
        format!("{}.tile.{}.{tile}", self.tag_prefix(), self.key)
    }

    /// The tag of all its item frames.
    pub fn tag(&self) -> String {
        format!("{}.wall.{}", self.tag_prefix(), self.key)
    }

    /// The tag of the frames that were hung while it had this size.
    pub(super) fn size_tag(&self) -> String {
        format!("blockcam.size.{}", self.size())
    }

    pub(super) fn size(&self) -> String {
        format!("{}x{}", self.columns, self.frames[0].len() / self.columns as usize)
    }

    /// A bundle may have the name of one of the album's pictures.
    fn tag_prefix(&self) -> &'static str {
        if self.ids == Ids::Bundled { "blockcam.zip" } else { "blockcam" }
    }

    /// The id of each map of the first frame, with what its item is called.
    fn items(&self) -> impl Iterator<Item = (u32, String)> {
        (0..).zip(&self.frames[0]).map(|(tile, &id)| {
            let [row, column] = [tile / self.columns + 1, tile % self.columns + 1];
            match self.frames[0].len() {
                1 => (id, self.name.to_owned()),
                _ => (id, format!("{} (row {row}, column {column})", self.name)),
            }
        })
    }
}

/// The album's walls, or one of a bundle. `None` if there is nothing to hang, or if the version has no data packs.
pub(crate) fn pack(version: GameVersion, walls: &[Wall]) -> Option<DataPack> {
    if walls.is_empty() || version < GameVersion::V1_13 {
        return None;
    }
    let mut pack =
        DataPack::new(version, &walls[0].pack_name(), "Gives and hangs blockcam's pictures");
    aim::add(&mut pack);
    for wall in walls {
        pack.function(
            &wall.function_path("give"),
            wall.items().map(|(id, name)| item::give_named(id, &name, version)),
        );
        if wall.loot_table(version).is_some() {
            let entries = wall.items().map(|(id, name)| item::loot_entry(id, &name, version));
            pack.loot_table(wall.key, entries);
        }
        let frames = Mount::all().flat_map(|mount| {
            (0..wall.frames[0].len()).map(move |tile| summon(wall, tile, mount, version))
        });
        let commands = [pack.call(aim::FUNCTION)].into_iter().chain(frames).chain([aim::clear()]);
        // The picture may have changed since the game read this pack.
        let catch_up = (wall.ids != Ids::Fixed).then(|| pack.call(&swap::function_path(wall)));
        pack.function(&wall.function_path("hang"), commands.chain(catch_up));
        if let Some(ticks) = wall.ticks {
            film::add(&mut pack, wall, ticks);
        }
    }
    swap::add(&mut pack, &Vec::from_iter(walls.iter().filter(|wall| wall.ids != Ids::Fixed)));
    Some(pack)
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
        r#"execute at {} run summon minecraft:{entity} {} {{{block},Facing:{}b,ItemRotation:{}b,{fixed}Silent:1b,Tags:["{}","{}","{}"],{}}}"#,
        aim::spot_for(mount),
        aim::relative(offset),
        mount.facing as u8,
        mount.turns,
        wall.tag(),
        wall.tile_tag(tile),
        wall.size_tag(),
        item::in_frame(ids[tile], version),
    )
}
