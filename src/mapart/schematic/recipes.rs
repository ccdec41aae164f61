//! What a build's blocks are made from.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::materials::Need;
use crate::table;

/// A row of `palettes/recipes.tsv`, for one item.
struct Recipe {
    makes: u64,
    ingredients: Vec<(String, u64)>,
}

/// The items to gather, without their namespace, from most to least.
pub(crate) fn raw_totals(needs: &[Need]) -> Vec<(String, u64)> {
    taken_apart(needs.iter().map(|need| (need.block.short_name().to_owned(), need.count)).collect())
}

fn taken_apart(mut wanted: BTreeMap<String, u64>) -> Vec<(String, u64)> {
    let mut raw = BTreeMap::<String, u64>::new();
    while !wanted.is_empty() {
        for (item, count) in std::mem::take(&mut wanted) {
            let Some(Recipe { makes, ingredients }) = recipe_for(&item) else {
                *raw.entry(item).or_default() += count;
                continue;
            };
            for (ingredient, each) in ingredients {
                *wanted.entry(ingredient).or_default() += count.div_ceil(makes) * each;
            }
        }
    }
    let mut raw = Vec::from_iter(raw);
    raw.sort_by_key(|&(_, count)| Reverse(count));
    raw
}

fn recipe_for(item: &str) -> Option<Recipe> {
    let mut rows = table::rows(include_str!("../../../palettes/recipes.tsv"));
    let (kind, makes, ingredients) = rows.find_map(|[block, makes, ingredients]| {
        let kind = match block.strip_prefix('*') {
            Some(ending) => item.strip_suffix(ending)?,
            None => (block == item).then_some("")?,
        };
        Some((kind, makes, ingredients))
    })?;
    let number = |text: &str| text.parse().expect("recipes.tsv holds numbers");
    let ingredient = |text: &str| {
        let (count, name) = text.split_once(' ').expect("recipes.tsv holds counted items");
        (name.replace('*', kind), number(count))
    };
    (!ingredients.is_empty()).then(|| Recipe {
        makes: number(makes),
        ingredients: ingredients.split(", ").map(ingredient).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn raw(blocks: &[(&str, u64)]) -> String {
        let totals =
            taken_apart(blocks.iter().map(|&(name, count)| (name.into(), count)).collect());
        Vec::from_iter(totals.iter().map(|(item, count)| format!("{count} {item}"))).join(", ")
    }

    #[test]
    fn blocks_come_apart_into_whole_rounds_of_crafting() {
        assert_eq!(raw(&[("red_carpet", 24), ("red_wool", 5)]), "21 white_wool, 8 red_dye");
        assert_eq!(raw(&[("lime_concrete", 9)]), "8 gravel, 8 sand, 2 lime_dye");
        assert_eq!(raw(&[("dark_oak_planks", 5), ("dirt", 7)]), "7 dirt, 2 dark_oak_log");
        assert_eq!(raw(&[("pale_moss_carpet", 3)]), "2 pale_moss_block");
    }

    #[test]
    fn every_block_ends_in_something_raw() {
        for [block] in table::rows(include_str!("../../../palettes/blocks.tsv")) {
            let totals = raw(&[(block, 1)]);
            assert!(!totals.is_empty() && !totals.contains('*'), "{block}: {totals}");
        }
    }
}
