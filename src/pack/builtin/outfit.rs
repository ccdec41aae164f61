//! Second shapes for the blocks whose built-in ones do not take the game's textures: `outfits.tsv`.

use std::sync::LazyLock;

use super::script::wildcard;
use super::{BLOCKS, paint, shape};
use crate::block::BlockState;
use crate::pack::quad::Quad;
use crate::table;

/// The blocks, the condition, the shape and the textures.
static OUTFITS: LazyLock<Vec<[&str; 4]>> =
    LazyLock::new(|| table::rows(include_str!("../../../textures/outfits.tsv")).collect());

/// The shape, and the names of its textures.
fn outfit(state: &BlockState) -> Option<(&'static str, Vec<String>)> {
    let name = state.facts()?.name;
    let name = name.strip_prefix("waxed_").unwrap_or(name);
    OUTFITS.iter().find_map(|[blocks, when, shape, textures]| {
        let stem = blocks.split(' ').find_map(|pattern| wildcard(pattern, name))?;
        let mut textures = shape::holds(when, state).then(|| textures.replace('*', stem))?;
        for (key, value) in state.properties().filter(|(_, value)| !value.contains(' ')) {
            textures = textures.replace(&format!("{{{key}}}"), value);
        }
        Some((*shape, textures.split(' ').map(str::to_owned).collect()))
    })
}

/// The ids of the textures that [`dressed`] asks for.
pub(in crate::pack) fn outfit_textures(state: &BlockState) -> impl Iterator<Item = String> {
    outfit(state).into_iter().flat_map(|(_, names)| names).map(|name| id_of(&name))
}

/// The block in its second shape, if the packs have a texture that only that one shows. The block's own
/// paints fill the places for which they have none.
pub(in crate::pack) fn dressed(
    state: &BlockState,
    exists: impl Fn(&str) -> bool,
) -> Option<Vec<Quad>> {
    let (shape, names) = outfit(state)?;
    let own = Vec::from_iter(BLOCKS.get(state.short_name())?[1].split(' '));
    names.iter().find(|name| !paint::exists(name) && exists(&id_of(name)))?;
    let paints = names.iter().enumerate().map(|(place, name)| {
        if paint::exists(name) || exists(&id_of(name)) {
            name.as_str()
        } else {
            own[place.min(own.len() - 1)]
        }
    });
    shape::build(shape, state, &Vec::from_iter(paints))
}

fn id_of(name: &str) -> String {
    [paint::FOLDER, name].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::block::Facts;

    #[test]
    fn every_outfit_shows_a_packs_textures_and_fills_its_gaps_with_paints() {
        for facts in Facts::all() {
            let state = BlockState::parse(facts.name).with_defaults();
            assert!(dressed(&state, |_| false).is_none(), "{state}");
            let ids = Vec::from_iter(outfit_textures(&state));
            assert!(!ids.concat().contains(['{', '*']), "{state}");
            let mut whole = dressed(&state, |_| true).into_iter().flatten();
            let shows_one = whole.any(|quad| ids.iter().any(|id| **id == *quad.texture));
            assert_eq!(shows_one, !ids.is_empty(), "{state}");
            for only in &ids {
                for Quad { texture, .. } in dressed(&state, |id| id == only).into_iter().flatten() {
                    assert!(
                        *texture == **only || super::super::texture(&texture).is_some(),
                        "{state}"
                    );
                }
            }
        }
    }

    #[test]
    fn every_row_dresses_a_block_of_the_game() {
        for pattern in OUTFITS.iter().flat_map(|[blocks, ..]| blocks.split(' ')) {
            assert!(
                Facts::all().iter().any(|it| wildcard(pattern, it.name).is_some()),
                "{pattern}"
            );
        }
    }
}
