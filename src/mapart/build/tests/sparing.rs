//! Builds that do without rare blocks, or without any that are not in stock.

use std::collections::BTreeMap;

use super::*;

fn used(build: &Build) -> BTreeMap<&str, u64> {
    let names = build.palette.iter().map(BlockState::short_name);
    names.map(|name| (name, count(build, name))).filter(|&(_, count)| count > 0).collect()
}

fn only(text: &str) -> BuildRules {
    BuildRules { stock: stock(text), only_stock: true, ..BuildRules::default() }
}

#[test]
fn no_block_is_rarer_than_the_minimum_and_the_picture_barely_suffers() {
    let image = gradient(48, 48);
    let plain = planned(&image, &BuildRules::default()).unwrap();
    assert!(used(&plain).values().any(|&count| count < 20));
    for min_count in [20, 100, 48 * 48] {
        let rules = BuildRules { min_count, stock: stock("red_wool,3"), ..BuildRules::default() };
        let build = planned(&image, &rules).unwrap();
        assert!(
            used(&build).values().all(|&count| count >= min_count.into()),
            "{:?}",
            used(&build)
        );
        assert_eq!(painted(&build), build.picture);
        let error = |build: &Build| blurred_error(&image, &build.picture);
        assert!(min_count > 20 || error(&build) < 1.5 * error(&plain));
    }
}

#[test]
fn only_the_stock_is_used_for_any_purpose() {
    let mut random = fastrand::Rng::with_seed(3);
    let lists = [
        "oak_log,900\nblack_wool,3000\nobsidian,40\npoppy,5\nbirch_leaves,60",
        "white_carpet,700\nblue_carpet,700\ncobblestone,2500\nglass,30\noak_leaves,400",
    ];
    for round in 0..60 {
        let image = awkward_picture(&mut random);
        let supports = [Supports::Needed, Supports::All, Supports::Placeable][round % 3];
        let rules = BuildRules {
            supports,
            water: random.bool(),
            max_height: Some(12),
            ..only(lists[round % 2])
        };
        let build = planned(&image, &rules).unwrap();
        assert_eq!(painted(&build), build.picture, "round {round}");
        for (name, count) in used(&build) {
            assert!(Some(count) <= rules.stock.of(name), "round {round}: {count} {name}");
        }
    }
}

#[test]
fn stock_joins_all_but_not_a_narrower_list() {
    let black = RgbaImage::from_pixel(8, 8, Rgba([20, 20, 20, 255]));
    let rules = only("obsidian,100\nred_wool,100");
    assert!(count(&planned(&black, &rules).unwrap(), "obsidian") > 50);
    let wool = BuildRules { blocks: BlockList::preset("wool"), ..rules };
    assert!(count(&planned(&black, &wool).unwrap(), "red_wool") >= 64);
}

#[test]
fn a_stock_without_a_block_for_supports_is_refused() {
    let error = planned(&gradient(8, 8), &only("red_carpet,500\ndirt,9")).err().unwrap();
    assert!(error.to_string().contains("no solid block"), "{error}");
}
