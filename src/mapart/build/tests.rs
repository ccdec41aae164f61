//! Plans are checked by painting their blocks as the game would.

mod placing;
mod sparing;

use image::{Rgba, RgbaImage};

use super::lists::{BlockList, Stock};
use super::*;
use crate::block::BlockState;
use crate::map_color::BaseColor;
use crate::mapart::dither::tests::{METHODS, blurred_error, cancelling_at_progress, gradient};
use crate::mapart::dither::{Dither, Stairs};
use crate::mapart::survey::{self, ColumnScan, MapBlock};
use crate::version::GameVersion;

fn planned(image: &RgbaImage, rules: &BuildRules) -> Result<Build> {
    plan(Subject::Image(image, &[]), rules, &Context::new())
}

fn painted(build: &Build) -> MapImage {
    let map_blocks: Vec<_> = build.palette.iter().map(MapBlock::of).collect();
    let scan = |&stack| {
        let mut scan = ColumnScan::EMPTY;
        for (y, block) in build.blocks(stack) {
            scan.add(y.into(), map_blocks[usize::from(block)]);
        }
        scan
    };
    let cx = Context::new();
    let stacks = build.rows(build.whole(), &cx).flat_map(Result::unwrap);
    survey::paint(&Vec::from_iter(stacks.map(scan)), build.picture.width, &cx).unwrap()
}

fn count(build: &Build, name: &str) -> u64 {
    let counts = build.palette.iter().zip(build.counts(build.whole(), &Context::new()).unwrap());
    counts.filter(|(state, _)| state.short_name() == name).map(|(_, count)| count).sum()
}

fn stock(text: &str) -> Stock {
    Stock::parse(text.as_bytes(), "").unwrap()
}

/// Bands of colours that force long runs, with water and holes.
fn awkward_picture(random: &mut fastrand::Rng) -> RgbaImage {
    let colors = [[255; 4], [0, 0, 0, 255], [45, 45, 180, 255], [55, 55, 220, 255], [0; 4]];
    let mut image = gradient(random.u32(1..12), random.u32(1..60));
    let mut band = None;
    for pixel in image.pixels_mut() {
        if random.u8(..40) == 0 {
            band = colors.get(random.usize(..7));
        }
        *pixel = band.map_or(*pixel, |&color| Rgba(color));
    }
    image
}

#[test]
fn any_rules_give_a_build_that_shows_its_picture_within_its_height() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..300 {
        let image = awkward_picture(&mut random);
        let supports = [Supports::None, Supports::Needed, Supports::All, Supports::Placeable]
            [random.usize(..4)];
        let preset = lists::PRESETS[random.usize(..lists::PRESETS.len())];
        let least = 1 + u32::from(supports == Supports::All || preset == "carpet");
        let rules = BuildRules {
            mixing: METHODS[random.usize(..4)].into(),
            stairs: [Stairs::Valley, Stairs::Classic, Stairs::Flat][random.usize(..3)],
            max_height: Some(random.u32(least..14)),
            blocks: BlockList::preset(preset),
            stock: if round % 9 == 0 {
                stock("white_wool,9\nsnow_block,3")
            } else {
                Stock::default()
            },
            water: random.bool(),
            supports,
            ..BuildRules::default()
        };
        let build = planned(&image, &rules).unwrap();
        assert_eq!(painted(&build), build.picture, "round {round}");
        assert!(
            Some(build.size(build.whole(), &Context::new()).unwrap()[1]) <= rules.max_height,
            "round {round}"
        );
        for name in ["white_wool", "snow_block"] {
            assert!(rules.stock.of(name).is_none_or(|owned| count(&build, name) <= owned));
        }
    }
}

#[test]
fn a_low_ceiling_costs_little() {
    let image = gradient(64, 64);
    let error = |max_height| {
        let build = planned(&image, &BuildRules { max_height, ..BuildRules::default() }).unwrap();
        blurred_error(&image, &build.picture)
    };
    assert!(error(Some(4)) < 1.25 * error(None));
}

#[test]
fn white_stays_white_and_unstriped_under_a_ceiling() {
    let white = RgbaImage::from_pixel(64, 128, Rgba([255; 4]));
    let rules = |max_height| BuildRules { max_height, ..BuildRules::default() };
    let bright =
        |pixels: &[u8]| pixels.iter().filter(|&&p| Shade::of_pixel(p) == Shade::Bright).count();
    let capped = planned(&white, &rules(Some(16))).unwrap().picture.pixels;
    assert!(bright(&capped) > capped.len() * 9 / 10);
    assert!(capped.chunks(64).all(|row| bright(row) > 40));
    assert_eq!(bright(&planned(&white, &rules(None)).unwrap().picture.pixels), 64 * 128);
}

#[test]
fn no_build_is_taller_than_its_world() {
    let white = RgbaImage::from_pixel(1, 900, Rgba([255; 4]));
    for (version, layers) in [("1.17.1", 256), ("1.18", 384)] {
        let version = version.parse().unwrap();
        let rules = BuildRules { version, mixing: Dither::None.into(), ..BuildRules::default() };
        let build = planned(&white, &rules).unwrap();
        assert_eq!(build.size(build.whole(), &Context::new()).unwrap()[1], layers);
    }
}

#[test]
fn map_colours_are_kept_and_water_keeps_its_shade() {
    let mut random = fastrand::Rng::with_seed(2);
    let pixels = (0..900).map(|_| random.u8(1..62) * 4 + random.u8(..3)).collect();
    let shot = MapImage { width: 30, height: 30, pixels };
    let build = plan(Subject::Map(&shot), &BuildRules::default(), &Context::new()).unwrap();
    for (&before, &after) in shot.pixels.iter().zip(&build.picture.pixels) {
        assert_eq!(before == after, BaseColor::of_pixel(before) != BaseColor::WATER);
        assert_eq!(Shade::of_pixel(before), Shade::of_pixel(after));
    }
}

#[test]
fn a_scarce_block_is_spread_over_the_whole_picture() {
    let brick = RgbaImage::from_pixel(64, 64, Rgba([150, 70, 55, 255]));
    let wool = BuildRules { blocks: BlockList::preset("wool"), ..BuildRules::default() };
    assert!(count(&planned(&brick, &wool).unwrap(), "red_wool") > 2000);
    for dither in [Dither::Diffusion, Dither::Best] {
        let rules =
            BuildRules { stock: stock("red_wool,800"), mixing: dither.into(), ..wool.clone() };
        for quarter in planned(&brick, &rules).unwrap().picture.pixels.chunks(64 * 16) {
            let red = quarter.iter().filter(|&&pixel| pixel / 4 == 28).count();
            assert!((100..300).contains(&red), "{dither:?}: {red}");
        }
    }
}

#[test]
fn owned_blocks_are_used_before_their_substitutes() {
    let red = RgbaImage::from_pixel(10, 10, Rgba([132, 44, 44, 255]));
    let rules = BuildRules { stock: stock("red_wool,30"), ..BuildRules::default() };
    let build = planned(&red, &rules).unwrap();
    assert_eq!([count(&build, "red_wool"), count(&build, "red_concrete")], [30, 70]);
}

#[test]
fn an_excluded_block_is_not_even_a_support() {
    let exclude = vec![BlockState::parse("cobblestone")];
    let rules = BuildRules { exclude, supports: Supports::All, ..BuildRules::default() };
    let build = planned(&gradient(20, 20), &rules).unwrap();
    assert_eq!(count(&build, "cobblestone"), 0);
    assert!(count(&build, "netherrack") >= 20 * 21);
}

#[test]
fn what_cannot_exist_is_refused_with_the_setting_to_change() {
    let usual = BuildRules::default;
    let only_stone = BlockList::parse(b"stone", "").unwrap();
    for (rules, words, setting) in [
        (
            BuildRules { blocks: BlockList::preset("carpet"), max_height: Some(1), ..usual() },
            "`max-height` 2",
            Setting::MaxHeight,
        ),
        (
            BuildRules { supports: Supports::All, max_height: Some(1), ..usual() },
            "`supports` all",
            Setting::MaxHeight,
        ),
        (
            BuildRules { water: true, version: GameVersion::V1_18, ..usual() },
            "`water`",
            Setting::Water,
        ),
        (
            BuildRules { blocks: only_stone, stock: stock("stone,60"), ..usual() },
            "4 pixels left",
            Setting::Stock,
        ),
    ] {
        let error = planned(&gradient(8, 8), &rules).err().unwrap();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(error.setting(), Some(setting));
    }
}

#[test]
fn the_pricing_of_a_stock_can_be_cancelled() {
    let (cx, heard) = cancelling_at_progress();
    let blocks = BlockList::preset("wool");
    let rules = BuildRules { blocks, stock: stock("red_wool,5"), ..BuildRules::default() };
    let error = plan(Subject::Image(&gradient(300, 300), &[]), &rules, &cx).err().unwrap();
    assert_eq!((error.kind(), heard.lock().len()), (crate::ErrorKind::Cancelled, 1));
}
