//! The rows of `palettes/blocks.tsv`: one for each of the game's own blocks.

use std::sync::LazyLock;

use super::BlockState;
use crate::map_color::BaseColor;
use crate::table;
use crate::version::GameVersion;

/// Cells stay text until they are asked for, since a picture needs few of the rows.
pub(crate) struct Facts {
    /// The id, without `minecraft:`.
    pub name: &'static str,
    /// Whether the classic camera's rays go through it.
    pub passes_rays: bool,
    pub(super) default_state: &'static str,
    color: &'static str,
    since: &'static str,
}

static BLOCKS: LazyLock<Vec<Facts>> = LazyLock::new(|| {
    table::rows(include_str!("../../palettes/blocks.tsv"))
        .map(|[name, color, rays, since, default_state]| Facts {
            name,
            passes_rays: rays == "pass",
            default_state,
            color,
            since,
        })
        .collect()
});

impl Facts {
    /// Every block, sorted by name.
    pub fn all() -> &'static [Self] {
        &BLOCKS
    }

    pub fn of(short_name: &str) -> Option<&'static Self> {
        BLOCKS.binary_search_by_key(&short_name, |facts| facts.name).ok().map(|at| &BLOCKS[at])
    }

    /// A release from which the block surely exists under this name, without experiments.
    pub fn since(&self) -> GameVersion {
        self.since.parse().expect("blocks.tsv holds releases")
    }

    /// The cell reads `15`, or `15 axis=x|z:11` where the state matters.
    pub(super) fn map_color(&self, state: &BlockState) -> BaseColor {
        let (usual, exception) = self.color.split_once(' ').unwrap_or((self.color, ""));
        let special = || {
            let (key, rest) = exception.split_once('=')?;
            let (values, id) = rest.split_once(':')?;
            values.split('|').any(|value| state.property(key) == Some(value)).then_some(id)
        };
        BaseColor(special().unwrap_or(usual).parse().expect("blocks.tsv holds colour ids"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted_and_every_row_reads() {
        assert!(BLOCKS.is_sorted_by(|a, b| a.name < b.name));
        for facts in Facts::all() {
            assert!(facts.since() >= GameVersion::V1_13);
            assert!(BlockState::parse(facts.name).map_color().exists_in(GameVersion::newest()));
        }
    }
}
