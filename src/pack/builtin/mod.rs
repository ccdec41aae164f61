//! The assets that ship inside the program. `textures/README.md` describes their files.

pub(super) mod color;
mod drawing;
mod outfit;
mod paint;
pub(super) mod script;
mod shape;
mod sprite;
mod stroke;

use std::sync::LazyLock;

use image::RgbaImage;
use rustc_hash::FxHashMap;

pub(super) use self::outfit::{dressed, outfit_textures};
use super::quad::Quad;
use crate::block::{BlockState, namespaced};
use crate::table;

type Index<T = &'static str> = FxHashMap<&'static str, T>;

/// The shape and the textures of each block.
static BLOCKS: LazyLock<Index<[&str; 2]>> =
    LazyLock::new(|| rows(include_str!("../../../textures/blocks.tsv")));
static SKINS: LazyLock<Index<[&str; 2]>> =
    LazyLock::new(|| rows(include_str!("../../../textures/skins.tsv")));

/// A shape that the game builds in code and dresses in an entity's texture.
pub(super) struct Skinned {
    pub quads: Vec<Quad>,
    /// It is drawn with the pack's model, as a bell is with its stand.
    pub joins_model: bool,
}

pub(super) fn quads(state: &BlockState) -> Option<Vec<Quad>> {
    let [shape, paints] = *BLOCKS.get(state.short_name())?;
    let paints = if paints.is_empty() { paint::UNKNOWN } else { paints };
    shape::build(shape, state, &paints.split(' ').collect::<Vec<_>>())
}

/// The block's shape from `skins.tsv`, if the packs have all the textures of one of its alternatives.
pub(super) fn skinned(state: &BlockState, exists: impl Fn(&str) -> bool) -> Option<Skinned> {
    let [shape, skins] = *SKINS.get(state.short_name())?;
    let (shape, joins_model) = shape.strip_prefix('+').map_or((shape, false), |rest| (rest, true));
    let mut alternatives = skins.split(" | ").map(|skins| skins.split(' ').collect::<Vec<_>>());
    let skins = alternatives.find(|skins| skins.iter().all(|skin| exists(&namespaced(skin))))?;
    let mut quads = shape::build(shape, state, &skins)?;
    quads.iter_mut().for_each(|quad| quad.ambient_occlusion = false);
    Some(Skinned { quads, joins_model })
}

/// One of the game's templates, such as `block/cube_all`, for packs that come without the game.
pub(super) fn parent_model(id: &str) -> Option<Vec<Quad>> {
    let name = id.strip_prefix("minecraft:").filter(|name| name.starts_with("block/"))?;
    shape::build(name, &BlockState::air(), &[paint::UNKNOWN])
}

pub(super) fn texture(id: &str) -> Option<RgbaImage> {
    let path = id.strip_prefix("minecraft:")?;
    match path.split_once('/')? {
        ("block", name) => paint::draw(name).or_else(|| drawing::draw(path)),
        ("item", name) => sprite::draw(name),
        _ => drawing::draw(path),
    }
}

/// A table of names and recipes, in which a row with `*` stands for a family.
struct Catalog(Vec<[&'static str; 2]>);

impl Catalog {
    fn new(text: &'static str) -> Self {
        Self(table::rows(text).collect())
    }

    /// The recipe of the first row that matches.
    fn find(&self, name: &str) -> Option<String> {
        // A name may come from a save, and must not add words to a recipe.
        let is_word = |stem: &&str| stem.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
        self.0.iter().find_map(|[pattern, recipe]| match script::wildcard(pattern, name)? {
            _ if !pattern.contains('*') => Some(recipe.to_string()),
            stem => Some(stem).filter(is_word).map(|stem| recipe.replace('*', stem)),
        })
    }

    /// Checks that each row draws something; a family, for one of these words.
    #[cfg(test)]
    fn assert_all_drawn(&self, words: &[&str], draw: fn(&str) -> Option<RgbaImage>) {
        let is_inked = |image: RgbaImage| image.pixels().any(|texel| texel[3] > 0);
        for [name, _] in &self.0 {
            let mut members = words.iter().map(|word| name.replace('*', word));
            assert!(members.any(|member| draw(&member).is_some_and(is_inked)), "{name}");
        }
    }
}

/// A table's rows by their first cell.
fn rows(text: &'static str) -> Index<[&'static str; 2]> {
    table::rows(text).map(|[name, second, third]| (name, [second, third])).collect()
}

/// The paragraphs of a file that each start with `[name]`.
fn sections(text: &'static str) -> Index {
    text.split('[').skip(1).filter_map(|section| section.split_once(']')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::block::Facts;
    use crate::cache::Log;
    use crate::pack::Assets;

    const INVISIBLE: [&str; 7] =
        ["air", "barrier", "cave_air", "light", "moving_piston", "structure_void", "void_air"];

    #[test]
    fn every_block_of_the_game_has_a_shape_and_its_paints() {
        assert_eq!(BLOCKS.len(), Facts::all().len());
        for facts in Facts::all() {
            let state = BlockState::parse(facts.name).with_defaults();
            let quads = quads(&state).unwrap_or_else(|| panic!("{state} has no shape"));
            assert_eq!(quads.is_empty(), INVISIBLE.contains(&facts.name), "{state}");
            for quad in quads {
                assert!(texture(&quad.texture).is_some(), "{state} lacks {}", quad.texture);
            }
        }
    }

    #[test]
    fn built_in_skins_leave_blocks_as_they_are() {
        let skull = BlockState::parse("skeleton_skull").with_defaults();
        assert!(skinned(&skull, |id| texture(id).is_some()).is_some());
        let appearance = Assets::open(&[]).unwrap().appearance(&skull, &Log::new()).unwrap();
        let quads = &appearance.parts[0][0].quads;
        assert!(quads.iter().all(|quad| quad.texture.starts_with(paint::FOLDER)));
    }

    #[test]
    fn a_family_takes_only_its_own_members() {
        assert!(texture("minecraft:item/iron_sword") != texture("minecraft:item/golden_sword"));
        for stranger in ["item/sea_lantern", "item/raw_iron_block", "item/red + ball red_dye"] {
            assert!(texture(&namespaced(stranger)).is_none(), "{stranger}");
        }
        assert!(texture("mod:item/apple").is_none());
    }

    #[test]
    fn every_skin_dresses_a_block_of_the_game() {
        for name in SKINS.keys() {
            let state = BlockState::new(name, [("has_book", "true")]).with_defaults();
            assert!(state.facts().is_some(), "{name}");
            assert!(skinned(&state, |_| true).is_some_and(|skin| !skin.quads.is_empty()), "{name}");
        }
    }
}
