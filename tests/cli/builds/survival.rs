//! What a survival player needs: a build that can be placed and afforded, and where it goes.

use std::collections::BTreeSet;

use serde_json::json;

use super::{blocks_of, counts_of};
use crate::mapart::with_photo;

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    text.split_once(start)?.1.split(end).next()
}

fn range(text: &str) -> [i32; 2] {
    let (first, last) = text.split_once('–').unwrap_or((text, text));
    [first, last].map(|number| number.parse().unwrap())
}

/// Every block that a guide names, in the order in which it says to place them.
fn blocks_in_order(guide: &str) -> Vec<[i32; 3]> {
    let mut blocks = Vec::new();
    for section in guide.split("<h3>Column ").skip(1) {
        let x = section.split(' ').next().unwrap().parse().unwrap();
        for line in section.lines().filter(|line| line.starts_with("<p>")) {
            let rows = range(between(line, "<span>", "<").unwrap().trim_start_matches('↑'));
            let height = between(line, "<b>", "</b>").unwrap();
            let (height, supports) = height.split_once('*').unwrap_or((height, "0"));
            let [low, top] = range(height);
            let bottom =
                low - between(supports, "<sup>", "<").unwrap_or(supports).parse().unwrap_or(1);
            let first = between(line, "from ", "<").map_or(bottom, |from| from.parse().unwrap());
            for z in rows[0]..=rows[1] {
                blocks.extend((first..=top).chain((bottom..first).rev()).map(|y| [x, y, z]));
            }
        }
    }
    blocks
}

#[test]
fn a_builder_who_follows_the_guide_always_has_a_block_to_build_against() {
    let sandbox = with_photo(132, 132);
    let options = "--size 132x132 --max-height 12 --water --supports placeable --guide guide.html";
    sandbox.run(&format!("schematic photo.png -o art.nbt {options}"));
    let guide = String::from_utf8(sandbox.read("guide.html")).unwrap();
    assert_eq!(guide.matches("<svg").count(), 4);
    let mut placed = BTreeSet::new();
    for [x, y, z] in blocks_in_order(&guide) {
        let beside = |step| [[x + step, y, z], [x, y + step, z], [x, y, z + step]];
        let touches = [-1, 1].into_iter().flat_map(beside).any(|at| placed.contains(&at));
        assert!((y == 0 || touches) && placed.insert([x, y, z]), "{x},{y},{z}");
    }
    assert!(placed.iter().eq(blocks_of(&sandbox, "art.nbt").keys()));
}

#[test]
fn a_place_gives_the_corner_of_its_map_everywhere() {
    let sandbox = with_photo(16, 16);
    let command = "schematic photo.png --size 130x4 --split 1x1 -o art.nbt --guide guide.html";
    let made = sandbox.json(&format!("{command} --near 1000,-300"));
    assert_eq!(made["corner"], json!({"x": 960, "z": -321}));
    assert_eq!(made["parts"][1]["corner"], json!({"x": 1088, "z": -321}));
    let guide = String::from_utf8(sandbox.read("guide.html")).unwrap();
    assert!(guide.contains("x = 960, z = -321") && guide.contains("map 1,0, x = 1089"));
    let summary = sandbox.run(&format!("{command} --near -64.5,63.9")).stdout;
    assert!(summary.contains("corner at x -192, z -65"), "{summary}");
}

#[test]
fn a_preview_needs_no_schematic() {
    let sandbox = with_photo(16, 16);
    let made = sandbox.json("schematic photo.png --size 8x8 --preview alone.png");
    assert_eq!((&made["files"], &made["parts"]), (&json!(["alone.png"]), &json!([])));
    assert_eq!(sandbox.snapshot("").len(), 2);
    sandbox.run("schematic photo.png --size 8x8 --preview beside.png -o art.nbt");
    assert!(sandbox.image("alone.png") == sandbox.image("beside.png"));
}

#[test]
fn a_list_of_materials_is_stock_enough_for_its_own_build() {
    let sandbox = with_photo(40, 40);
    // Not with placeable supports, whose number changes with any pixel that is dithered otherwise.
    for options in ["--blocks carpet --stairs flat", "--supports needed", "--supports all"] {
        let command = format!("schematic photo.png --size 40x40 -o art.nbt {options}");
        sandbox.run(&format!("{command} --materials list.csv"));
        let listed = counts_of(&blocks_of(&sandbox, "art.nbt"));
        let run = sandbox.run(&format!("{command} --stock list.csv --only-stock"));
        assert!(
            !run.stderr.contains("list.csv") && !run.stderr.contains("gather"),
            "{}",
            run.stderr
        );
        let used = counts_of(&blocks_of(&sandbox, "art.nbt"));
        assert!(used.iter().all(|(block, count)| Some(count) <= listed.get(block)), "{options}");
    }
}

#[test]
fn what_the_stock_lacks_is_noted_with_its_raw_materials() {
    let sandbox = with_photo(16, 16);
    sandbox.write("blocks.txt", "red_wool\n");
    sandbox.write("stock.csv", "cobblestone,64\n");
    let command = "schematic photo.png --size 8x8 --blocks blocks.txt --support-block cobblestone \
                   --stock stock.csv -o art.nbt";
    let run = sandbox.run(command);
    assert!(run.stderr.contains("beyond the stock: 64 red_wool;"), "{}", run.stderr);
    assert!(
        run.stdout.contains("64 white_wool, 8 cobblestone, 64 dye in 1 colour"),
        "{}",
        run.stdout
    );
    let made = sandbox.json(command);
    assert_eq!(made["to_gather"], json!([{"block": "minecraft:red_wool", "count": 64}]));
    assert_eq!(made["raw_materials"][0], json!({"item": "minecraft:red_dye", "count": 64}));
}

#[test]
fn hazards_and_hints_come_only_where_they_apply() {
    let sandbox = with_photo(16, 16);
    image::RgbaImage::from_pixel(1, 120, [255; 4].into()).save(sandbox.path("white.png")).unwrap();
    let said = |options| sandbox.run(&format!("schematic {options} -o art.schem")).stderr;
    for (options, words, calm) in [
        (
            "photo.png --size 9x9 --blocks wool",
            "can burn",
            "photo.png --size 9x9 --blocks concrete",
        ),
        ("white.png --size 1x120", "snow", "white.png --size 1x120 --max-height 60"),
        (
            "photo.png --size 9x9 --blocks carpet",
            "--stairs flat",
            "photo.png --size 9x9 --blocks carpet --stairs flat",
        ),
    ] {
        assert!(said(options).contains(words) && !said(calm).contains(words), "{options}");
    }
}

#[test]
fn a_shot_file_takes_the_same_settings() {
    let sandbox = with_photo(32, 32);
    sandbox.write("stock.csv", "red_wool,900\nblue_wool,900\nlime_wool,5\ncobblestone,900\n");
    sandbox.write(
        "shots.toml",
        "[[shot]]\nsource = 'photo.png'\noutput = 'shot.nbt'\nsize = '32x32'\nstock = 'stock.csv'\n\
         only-stock = true\nmin-count = 30\nsupports = 'placeable'\nblocks = 'cheap'\nnear = [200, 0]\n",
    );
    assert_eq!(sandbox.json("batch shots.toml")["parts"][0]["corner"], json!({"x": 192, "z": -65}));
    let counts = counts_of(&blocks_of(&sandbox, "shot.nbt"));
    assert!(
        counts.contains_key("minecraft:red_wool") && !counts.contains_key("minecraft:lime_wool")
    );
    assert!(counts.len() <= 3 && counts.values().sum::<usize>() > 32 * 33, "{counts:?}");
}
