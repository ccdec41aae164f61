//! Today's ids for the items and entities of old saves.

use crate::block::namespaced;
use crate::dye::Dye;
use crate::table;

/// For an item from before 1.13, or a block that is named as its item was.
pub(crate) fn item(id: &str, damage: i64) -> String {
    let name = id.strip_prefix("minecraft:").unwrap_or(id);
    if let Some(title) = name.strip_prefix("record_") {
        return format!("minecraft:music_disc_{title}");
    }
    let mut rows = table::rows(include_str!("../../palettes/legacy_items.tsv"));
    let Some([_, names]) = rows.find(|[old, _]| *old == name) else { return namespaced(id) };
    let own = usize::try_from(damage).ok().and_then(|index| names.split(' ').nth(index));
    let dye = Dye::numbered(damage).map_or("white", |dye| dye.name);
    namespaced(&own.or(names.split(' ').next()).unwrap_or(name).replace('*', dye))
}

/// With its namespace.
pub(crate) fn entity(id: &str) -> String {
    static RENAMED: std::sync::LazyLock<Vec<[&str; 2]>> = std::sync::LazyLock::new(|| {
        table::rows(include_str!("../../palettes/renamed_entities.tsv")).collect()
    });
    let name = id.strip_prefix("minecraft:").unwrap_or(id);
    namespaced(RENAMED.iter().find(|[old, _]| *old == name).map_or(id, |[_, new]| new))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_tells_which_item_it_was() {
        let old = [("wool", 14), ("dye", 4), ("stone", 99), ("iron_sword", 40), ("record_cat", 0)];
        let new = ["red_wool", "lapis_lazuli", "stone", "iron_sword", "music_disc_cat"];
        assert_eq!(old.map(|(id, damage)| item(id, damage)), new.map(namespaced));
    }
}
