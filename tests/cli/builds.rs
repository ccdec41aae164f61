//! Schematics, their lists and guides, and the commands that check them.

mod survival;
mod verifying;

use std::collections::BTreeMap;

use fastnbt::Value;
use image::imageops;

use crate::mapart::with_photo;
use crate::sandbox::{Sandbox, field, map_rgba};
use crate::support::world::World;

type Blocks = BTreeMap<[i32; 3], String>;

fn items(list: &Value) -> &[Value] {
    let Value::List(items) = list else { panic!("not a list") };
    items
}

/// Reads a structure file without the program's own reader.
fn blocks_of(sandbox: &Sandbox, name: &str) -> Blocks {
    let root = sandbox.nbt(name);
    let int = |value: &Value| value.as_i64().unwrap() as i32;
    let text = |entry: &Value| {
        let Value::Compound(fields) = entry else { panic!("not a block state") };
        let name = fields["Name"].as_str().unwrap();
        let Some(Value::Compound(properties)) = fields.get("Properties") else {
            return name.into();
        };
        let pairs =
            properties.iter().map(|(key, value)| format!("{key}={}", value.as_str().unwrap()));
        format!("{name}[{}]", pairs.collect::<Vec<_>>().join(","))
    };
    let states: Vec<String> = items(field(&root, "palette")).iter().map(text).collect();
    let block = |block: &Value| {
        let at = [0, 1, 2].map(|axis| int(&items(field(block, "pos"))[axis]));
        (at, states[int(field(block, "state")) as usize].clone())
    };
    items(field(&root, "blocks")).iter().map(block).collect()
}

fn paste(world: &mut World, blocks: &Blocks, corner: [i32; 3]) {
    for (at, state) in blocks {
        world.set([0, 1, 2].map(|axis| corner[axis] + at[axis]), state);
    }
}

fn counts_of(blocks: &Blocks) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for state in blocks.values() {
        *counts.entry(state.split('[').next().unwrap().to_owned()).or_default() += 1;
    }
    counts
}

#[test]
fn every_format_paints_as_its_preview_and_keeps_its_height() {
    let sandbox = with_photo(128, 128);
    for (file, stairs) in [("a.litematic", "valley"), ("b.schem", "classic"), ("c.nbt", "flat")] {
        let options = format!("--stairs {stairs} --max-height 12 --water --preview preview.png");
        let made = sandbox.json(&format!("schematic photo.png -o {file} {options}"));
        sandbox.run(&format!("paint {file} -o painted.png"));
        assert!(sandbox.image("painted.png") == sandbox.image("preview.png"), "{file}");
        let read = sandbox.json(&format!("info {file}"));
        assert_eq!((&read["size"], &read["materials"]), (&made["size"], &made["materials"]));
        assert!(read["size"][1].as_u64() <= Some(12) && read["size"][2] == 129);
    }
}

#[test]
fn a_classic_shot_keeps_its_pixels() {
    let mut world = World::default();
    world.fill([-20, 60, -20], [20, 60, 20], "grass_block");
    world.fill([2, 61, 5], [4, 64, 8], "bricks");
    let sandbox = Sandbox::with(&world);
    sandbox.run("schematic save --pos 0,61,0 -o art.schem");
    sandbox.run("paint art.schem -o painted.png");
    assert!(sandbox.image("painted.png") == sandbox.render("save --pos 0,61,0"));
}

#[test]
fn parts_stand_alone_and_join_without_a_seam() {
    let sandbox = with_photo(256, 256);
    let made =
        sandbox.json("schematic photo.png --maps 2x2 --split 1x1 -o art.nbt --preview all.png");
    let (all, mut world) = (sandbox.image("all.png"), World::default());
    for part in made["parts"].as_array().unwrap() {
        let path = part["path"].as_str().unwrap();
        let [left, top] = ["col", "row"].map(|key| part[key].as_u64().unwrap() as u32 * 128);
        sandbox.run(&format!("paint {path} -o part.png"));
        assert!(
            sandbox.image("part.png") == imageops::crop_imm(&all, left, top, 128, 128).to_image()
        );
        let [x, z] = ["x", "z"].map(|key| part["corner"][key].as_i64().unwrap() as i32);
        paste(&mut world, &blocks_of(&sandbox, path), [x, -30, z]);
    }
    world.save(&sandbox.path("save"));
    sandbox.run("paint save --center 10,-10 --maps 2x2 -o painted.png");
    assert!(sandbox.image("painted.png") == all);
}

#[test]
fn the_list_and_the_guide_count_the_schematic() {
    let sandbox = with_photo(64, 64);
    sandbox.write("a&lt.png", sandbox.read("photo.png"));
    let options = "--size 140x20 --supports all --water --materials list.csv --guide guide.html";
    sandbox.run(&format!("schematic a&lt.png -o art.nbt {options}"));
    let blocks = blocks_of(&sandbox, "art.nbt");

    let list = String::from_utf8(sandbox.read("list.csv")).unwrap();
    assert!(list.starts_with("block,count,stacks,shulker_boxes,map_0_0,map_1_0,most_in_one_map\n"));
    let row = |line: &str| {
        let (block, numbers) = line.split_once(',').unwrap();
        let numbers: Vec<usize> = numbers.split(',').map(|cell| cell.parse().unwrap()).collect();
        assert_eq!((numbers[3] + numbers[4], numbers[0].div_ceil(64)), (numbers[0], numbers[1]));
        assert_eq!(numbers[5], numbers[3].max(numbers[4]));
        (block.to_owned(), numbers[0])
    };
    assert_eq!(list.lines().skip(1).map(row).collect::<BTreeMap<_, _>>(), counts_of(&blocks));

    let guide = String::from_utf8(sandbox.read("guide.html")).unwrap();
    assert!(guide.contains("<h1>a&amp;lt</h1>") && !guide.contains("http"));
    assert!(guide.contains(&format!("Materials: {} blocks", blocks.len())));
    let column = guide.split("<h3>Column 139 ").nth(1).unwrap();
    for (&[_, y, _], state) in blocks.iter().filter(|(at, _)| at[0] == 139) {
        let name = state.trim_start_matches("minecraft:").replace('_', " ");
        let is_plain = !name.contains('[') && name != "cobblestone";
        assert!(!is_plain || column.contains(&format!("{name} <b>{y}*</b>")), "{name} at {y}");
    }
}

#[test]
fn block_and_stock_files_are_obeyed() {
    let sandbox = with_photo(40, 40);
    sandbox.write("blocks.txt", include_str!("../fixtures/blocks.txt"));
    sandbox.write("stock.csv", include_str!("../fixtures/stock.csv"));
    let options = "--blocks blocks.txt --stock stock.csv --exclude cobblestone,lime_wool";
    sandbox.run(&format!("schematic photo.png --size 40x40 -o art.nbt {options}"));
    let counts = counts_of(&blocks_of(&sandbox, "art.nbt"));
    let names = counts.keys().map(|name| name.trim_start_matches("minecraft:"));
    assert!(names.eq(["black_wool", "oak_leaves", "red_wool", "white_wool"]));
    assert!((80..=100).contains(&counts["minecraft:red_wool"]), "{counts:?}");
    assert!(counts["minecraft:black_wool"] <= 128);
}

#[test]
fn what_a_list_holds_in_vain_gets_a_warning() {
    let sandbox = with_photo(16, 16);
    sandbox.write("blocks.csv", "block,use\noak_log,yes\noak_log[axis=x],no\n");
    sandbox.write("stock.csv", "stone,2,Stapel\n");
    let options = "--size 4x4 --blocks blocks.csv --stock stock.csv";
    let warnings = sandbox.run(&format!("schematic photo.png -o art.nbt {options}")).stderr;
    for warning in ["blocks.csv: the column `use`", "stock.csv: line 1: `Stapel`", "several states"]
    {
        assert!(warnings.contains(warning), "{warnings}");
    }
}

#[test]
fn mistakes_are_named_and_leave_no_file() {
    let sandbox = with_photo(16, 16);
    sandbox.write("stock.csv", "red_wool,5\nblue_wol,7\n");
    sandbox.write("logs.txt", "stone\noak_log[axis=q]\n");
    for (options, cause) in [
        ("-o art.schematic", ".litematic, .schem or .nbt"),
        ("-o art.nbt --blocks carpet --max-height 1", "--max-height 2"),
        ("-o art.nbt --blocks wol", "neither a file nor a preset"),
        ("-o art.nbt --stock stock.csv", "stock.csv: line 2"),
        ("-o art.nbt --exclude cobbelstone", "did you mean cobblestone?"),
        ("-o art.nbt --blocks logs.txt", "logs.txt: line 2: oak_log has no state `axis=q`"),
        ("-o art.nbt --support-block oak_log[axis=q]", "axis may be x, y, z"),
        ("-o art.nbt --exclude oak_slab[type=middle]", "type may be top, bottom, double"),
        ("-o art.nbt --water --game-version 1.18.2", "1.19"),
        ("-o art.nbt --only-stock", "--stock"),
        ("-o art.nbt --min-count 20000", "--min-count is more than the picture's 16384 pixels"),
        ("-o art.nbt --near 4e7,0", "--near"),
        ("--max-height 4", "--output"),
        ("-o art.nbt --shades 4", "--shades"),
        ("-o art.nbt --preview photo.png", "photo.png"),
        ("-o art.nbt --guide same --materials same", "named twice"),
        ("-o art.nbt --materials list.csv --guide photo.png/guide.html", "guide.html"),
    ] {
        sandbox.refuses(&format!("schematic photo.png {options}"), cause);
    }
    sandbox.refuses("paint photo.png -o out.png", "not a schematic or a save");
}

#[test]
fn no_litematic_is_too_new_for_the_mod_of_1_20_4() {
    let sandbox = with_photo(16, 16);
    for (release, version) in [("1.13.2", 5), ("1.20.4", 6), ("1.21.1", 6), ("26.3", 6)] {
        sandbox.run(&format!(
            "schematic photo.png --size 4x4 --game-version {release} -o {release}.litematic"
        ));
        let root = sandbox.nbt(&format!("{release}.litematic"));
        assert_eq!(field(&root, "Version").as_i64(), Some(version), "{release}");
    }
}

#[test]
fn the_void_is_painted_as_stone_on_the_floor_of_the_world() {
    let [stone_dark, stone_level, sand_level, sand_bright, transparent] = [44, 45, 9, 10, 0];
    for (data_version, floor) in [(2586, 0), (3955, -64)] {
        let mut world = World::default();
        world.data_version = data_version;
        world.set([0, floor + 5, 2], "sand");
        world.set([0, floor + 9, 5], "glass");
        world.set([0, floor + 9, 6], "cave_air");
        world.set([0, floor, 7], "sand");
        let sandbox = Sandbox::with(&world);
        sandbox.run("paint save --center 0,0 -o painted.png");
        let painted = sandbox.image("painted.png");
        for (z, pixel) in [
            (1, stone_level),
            (2, sand_bright),
            (3, stone_dark),
            (5, transparent),
            (6, stone_level),
            (7, sand_level),
            (16, transparent),
        ] {
            assert_eq!(painted.get_pixel(64, 64 + z).0, map_rgba(pixel), "{data_version}, z {z}");
        }
    }
}
