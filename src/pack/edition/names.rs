//! The names that the game's textures have had, from `palettes/renamed_textures.tsv`.
//!
//! A name here is a path under `assets/minecraft/textures`, without its ending.

use std::sync::LazyLock;

use crate::table;
use crate::version::GameVersion;

struct Renaming {
    today: &'static str,
    until: GameVersion,
    old: &'static str,
}

/// Today's folders, and those before 1.13.
const FOLDERS: [[&str; 2]; 2] = [["block/", "blocks/"], ["item/", "items/"]];

/// Those of 1.13, and the later ones.
static RENAMINGS: LazyLock<(Vec<Renaming>, Vec<Renaming>)> = LazyLock::new(|| {
    table::rows(include_str!("../../../palettes/renamed_textures.tsv"))
        .map(|[today, until, old]| Renaming {
            today,
            until: GameVersion(until.parse().expect("a data version")),
            old,
        })
        .partition(|row| row.until == GameVersion::FLATTENING)
});

fn later_renaming(name: &str) -> Option<&'static Renaming> {
    RENAMINGS.1.iter().find(|row| row.today == name || row.old == name)
}

/// Every name that the texture has had since 1.13, that of `version` first.
pub(super) fn since_flattening(name: &str, version: GameVersion) -> Vec<String> {
    match later_renaming(name) {
        Some(row) if version < row.until => vec![row.old.into(), row.today.into()],
        Some(row) => vec![row.today.into(), row.old.into()],
        None => vec![name.into()],
    }
}

pub(super) fn before_flattening(name: &str) -> Option<String> {
    let name = later_renaming(name).map_or(name, |row| row.today);
    let listed = RENAMINGS.0.iter().find(|row| row.today == name).map(|row| row.old.into());
    let moved = |[new, old]: &[&str; 2]| Some([*old, name.strip_prefix(new)?].concat());
    listed.or_else(|| FOLDERS.iter().find_map(moved))
}

/// Today's name for one from before 1.13.
pub(super) fn flattened(name: &str) -> Option<String> {
    let listed = RENAMINGS.0.iter().find(|row| row.old == name).map(|row| row.today.into());
    let moved = |[new, old]: &[&str; 2]| Some([*new, name.strip_prefix(old)?].concat());
    listed.or_else(|| FOLDERS.iter().find_map(moved))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_old_name_leads_back_to_its_texture() {
        for Renaming { today, old, .. } in &RENAMINGS.0 {
            assert_eq!(before_flattening(today).as_deref(), Some(*old));
            assert_eq!(flattened(old).as_deref(), Some(*today));
        }
        assert_eq!(before_flattening("block/grass").unwrap(), "blocks/tallgrass");
        assert_eq!(flattened("blocks/dirt").unwrap(), "block/dirt");
    }
}
