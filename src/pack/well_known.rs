//! What the renderer asks the packs for by name, beyond what block states lead to.
//!
//! The rest of that list is data: `textures/skins.tsv` has the textures of chests and their kin,
//! and every file under `data/*/worldgen/biome/` may be read.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::builtin;
use super::files::Kind;
use crate::block::BlockState;
use crate::table;

/// Stands in for a texture or a block that no pack has. Only the built-in assets have it.
pub(crate) const UNKNOWN: &str = "minecraft:block/unknown";

pub(crate) const GRASS_COLORMAP: &str = "minecraft:colormap/grass";
pub(crate) const FOLIAGE_COLORMAP: &str = "minecraft:colormap/foliage";
pub(crate) const DRY_FOLIAGE_COLORMAP: &str = "minecraft:colormap/dry_foliage";

/// The still and the flowing texture.
pub(crate) const WATER: [&str; 2] = ["minecraft:block/water_still", "minecraft:block/water_flow"];
pub(crate) const LAVA: [&str; 2] = ["minecraft:block/lava_still", "minecraft:block/lava_flow"];

/// From 1.21.11, and before.
pub(crate) const SUN: [&str; 2] =
    ["minecraft:environment/celestial/sun", "minecraft:environment/sun"];
pub(crate) const FULL_MOON: &str = "minecraft:environment/celestial/moon/full_moon";
/// Before 1.21.11: four phases across and two down, the full one first.
pub(crate) const MOON_PHASES: &str = "minecraft:environment/moon_phases";
pub(crate) const CLOUDS: &str = "minecraft:environment/clouds";
pub(crate) const END_SKY: &str = "minecraft:environment/end_sky";

/// From 26.1, and before.
pub(crate) const BEAM: [&str; 2] =
    ["minecraft:entity/beacon/beacon_beam", "minecraft:entity/beacon_beam"];

/// What follows a texture's id in those of its LabPBR maps: its material, and its normals.
pub(crate) const MAP_SUFFIXES: [&str; 2] = ["_s", "_n"];

/// The models of a plain and of a glowing frame, each without a map and with one.
pub(crate) const ITEM_FRAMES: [[&str; 2]; 2] = [
    ["minecraft:block/item_frame", "minecraft:block/item_frame_map"],
    ["minecraft:block/glow_item_frame", "minecraft:block/glow_item_frame_map"],
];

/// Blocks that the game renamed, so that a pack may know them by the other name.
static RENAMED: LazyLock<Vec<[&str; 2]>> = LazyLock::new(|| {
    let renamed = table::rows(include_str!("../../palettes/renamed_blocks.tsv"));
    // An old name that went to another block, as `stone_slab` did, is no way to spell this one.
    let is_retired = |&[old, _]: &[&str; 2]| BlockState::new(old, []).facts().is_none();
    let retired = renamed.map(|[old, _until, new]| [old, new]).filter(is_retired);
    retired.chain(table::rows(include_str!("../../palettes/block_aliases.tsv"))).collect()
});

/// Whether the renderer may ask for the file at this path, whatever blocks a world has.
pub(crate) fn is_always_needed(path: &str) -> bool {
    static SKINS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
        let rows = table::rows(include_str!("../../textures/skins.tsv"));
        rows.flat_map(|[_block, _shape, skins]| skins.split(' ')).collect()
    });
    match Kind::of_path(path) {
        Some((Kind::Biome | Kind::Atlas | Kind::Dimension | Kind::DimensionType, _)) => true,
        Some((Kind::Texture, id)) => {
            let name = id.strip_prefix("minecraft:").unwrap_or("");
            let is_of_the_land_or_sky =
                name.starts_with("colormap/") || name.starts_with("environment/");
            is_of_the_land_or_sky
                || SKINS.contains(name)
                || [WATER, LAVA, BEAM].as_flattened().contains(&id.as_str())
        }
        _ => false,
    }
}

/// The paths that the LabPBR maps of the texture at this path would have.
pub(crate) fn maps_of(path: &str) -> impl Iterator<Item = String> {
    let texture = Kind::of_path(path).filter(|(kind, _)| *kind == Kind::Texture);
    texture
        .into_iter()
        .flat_map(|(kind, id)| MAP_SUFFIXES.map(|it| kind.path_of(&(id.clone() + it))))
}

/// Whether some entity, sign or banner may ask for the file at this path.
pub(crate) fn may_dress_entities(path: &str) -> bool {
    let Some((kind, id)) = Kind::of_path(path) else { return false };
    let folder = id.split([':', '/']).nth(1).unwrap_or("");
    match kind {
        Kind::Item | Kind::Font | Kind::Language | Kind::Painting => true,
        Kind::Model => folder == "item" || ITEM_FRAMES.as_flattened().contains(&id.as_str()),
        Kind::Texture => ["entity", "item", "painting", "font", "models"].contains(&folder),
        _ => false,
    }
}

/// The paths from which drawing a block starts: its block state files, or if `exists` knows of none,
/// the textures that dress its built-in shape.
pub(crate) fn starting_paths(state: &BlockState, exists: impl Fn(&str) -> bool) -> Vec<String> {
    let paths = spellings(state).map(|state| Kind::BlockState.path_of(state.name()));
    let mut paths: Vec<_> = paths.filter(|path| exists(path)).collect();
    if paths.is_empty() {
        let quads = spellings(state).find_map(|state| builtin::quads(&state)).unwrap_or_default();
        paths.extend(quads.iter().map(|quad| Kind::Texture.path_of(&quad.texture)));
        paths.extend(builtin::outfit_textures(state).map(|id| Kind::Texture.path_of(&id)));
    }
    paths
}

/// The game's block that a mod's probably looks like, going by its name, in the same state.
pub(crate) fn lookalike(state: &BlockState) -> Option<BlockState> {
    let name = state.name().rsplit([':', '/']).next()?;
    let is_seen = |name: &&str| {
        builtin::quads(&BlockState::new(name, []).with_defaults()).is_some_and(|it| !it.is_empty())
    };
    let endings = name.match_indices('_').map(|(at, _)| &name[at + 1..]);
    let by_word = || {
        let rows = Vec::from_iter(table::rows(include_str!("../../palettes/lookalikes.tsv")));
        let of_word = |word| rows.iter().find(|[words, _]| words.split(' ').any(|it| it == word));
        let words =
            name.rsplit('_').map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()));
        words.filter_map(of_word).map(|&[_, block]| block).next()
    };
    let block = [name].into_iter().chain(endings).find(is_seen).or_else(by_word)?;
    Some(BlockState::new(block, state.properties()).with_defaults())
}

/// The state itself, then the same state under the name that other game versions give it.
pub(super) fn spellings(state: &BlockState) -> impl Iterator<Item = BlockState> {
    let name = state.short_name();
    let others = RENAMED.iter().filter_map(move |&[old, new]| match name {
        _ if name == old => Some(new),
        _ if name == new => Some(old),
        _ => None,
    });
    std::iter::once(state.clone())
        .chain(others.map(|name| BlockState::new(name, state.properties())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mods_block_is_guessed_from_its_name() {
        let guess =
            |state| lookalike(&BlockState::parse(state)).map(|it| it.short_name().to_owned());
        let names =
            ["m:fir_leaves", "m:fir_log", "m:old_mossy_cobblestone", "m:leaves2", "m:log_fir"];
        let blocks = ["oak_leaves", "oak_log", "mossy_cobblestone", "oak_leaves", "oak_log"];
        assert_eq!(names.map(|name| guess(name).unwrap()), blocks);
        assert_eq!(["m:thing", "m:thin_air"].map(guess), [None, None]);
        for [_, block] in table::rows(include_str!("../../palettes/lookalikes.tsv")) {
            assert!(BlockState::parse(block).facts().is_some(), "{block}");
        }
    }

    #[test]
    fn a_block_goes_by_its_other_name_unless_that_is_in_use() {
        let count = |name| spellings(&BlockState::parse(name)).count();
        for name in ["grass", "dirt_path", "chain", "oak_sign", "wall_sign", "water_cauldron"] {
            assert_eq!(count(name), 2, "{name}");
        }
        assert_eq!(["stone_slab", "smooth_stone_slab"].map(count), [1, 1]);
    }
}
