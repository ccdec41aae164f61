//! `verify` finds a build, and what is amiss in it.

use serde_json::{Value, json};

use super::{blocks_of, paste};
use crate::mapart::with_photo;
use crate::sandbox::{Sandbox, map_rgba};
use crate::support::world::World;

#[test]
fn verify_names_each_fault_and_only_those() {
    let sandbox = with_photo(16, 16);
    sandbox.run(
        "schematic photo.png --size 20x20 --blocks wool --stairs flat --supports all -o art.nbt",
    );
    let mut world = World::default();
    paste(&mut world, &blocks_of(&sandbox, "art.nbt"), [-10, 70, -10]);
    world.set([0, 69, 0], "dirt");
    world.set([0, 75, 0], "glass");
    world.save(&sandbox.path("save"));
    let verify = "verify art.nbt --in save --at -10,70,-10";
    assert_eq!(sandbox.run(verify).stdout, "All 840 blocks are right\n");

    world.set([-3, 70, 4], "dirt");
    world.set([5, 70, -7], "air");
    world.set([1, 90, 2], "stone");
    world.save(&sandbox.path("save"));
    let run = sandbox.attempt(verify);
    assert_eq!(run.code, 1);
    assert_eq!(
        run.stdout,
        "Map            wrong  missing    extra\n0,0                1        1        0\n\n\
         Block          wrong  missing    extra\ncobblestone        1        1        0\n\n\
         wrong   -3,70,4  dirt should be cobblestone\nmissing 5,70,-7  cobblestone\n\
         838 of 840 blocks are right: 1 wrong, 1 missing, 0 extra\n"
    );
    assert!(run.stderr.contains("1,90,2"));
}

#[test]
fn verify_finds_scaffolding_left_on_a_staircase() {
    let sandbox = Sandbox::default();
    image::RgbaImage::from_pixel(1, 4, map_rgba(34).into())
        .save(sandbox.path("white.png"))
        .unwrap();
    sandbox.run("schematic white.png --size 1x4 -o art.nbt");
    let mut world = World::default();
    paste(&mut world, &blocks_of(&sandbox, "art.nbt"), [0; 3]);
    world.set([0, 3, 1], "dirt");
    world.set([0, 0, 3], "dirt");
    world.save(&sandbox.path("save"));
    let run = sandbox.attempt("verify art.nbt --in save --at 0,0,0");
    assert!(
        run.stdout.contains("\nextra   0,3,1  dirt covers the build\n5 of 5"),
        "{}",
        run.stdout
    );
}

fn verdict(sandbox: &Sandbox, options: &str) -> Value {
    let run = sandbox.attempt(&format!("verify art.nbt --in save {options} --json"));
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn an_unfinished_build_under_snow_is_found_and_summed_up_by_map_and_block() {
    let sandbox = with_photo(150, 40);
    sandbox.run("schematic photo.png --size 150x40 --blocks wool --max-height 9 -o art.nbt");
    let mut built = blocks_of(&sandbox, "art.nbt");
    built.retain(|&[x, ..], _| x < 140);
    let mut world = World::default();
    world.fill([-40, 69, -40], [40, 69, 40], "white_wool");
    world.fill([1003, 80, -517], [1100, 80, -480], "snow");
    paste(&mut world, &built, [1003, 70, -517]);
    let [x, y, z] = *built.keys().nth(500).unwrap();
    world.set([1003 + x, 70 + y, z - 517], "dirt");
    world.save(&sandbox.path("save"));

    for options in ["", "--at 1003,70,-517", "--at 1003,70,-516", "--at 990,3,-510"] {
        let found = verdict(&sandbox, options);
        assert_eq!(found["at"], json!([1003, 70, -517]), "{options}");
        assert_eq!(
            found["by_map"],
            json!([
                {"col": 0, "row": 0, "wrong": 1, "missing": 0, "extra": 0},
                {"col": 1, "row": 0, "wrong": 0, "missing": 410, "extra": 0},
            ])
        );
        let by_block = found["by_block"].as_array().unwrap().iter();
        assert_eq!(by_block.map(|block| block["missing"].as_u64().unwrap()).sum::<u64>(), 410);
        let is_moved = found["warnings"].to_string().contains("stands at 1003,70,-517");
        assert_eq!(is_moved, options.ends_with("516") || options.ends_with("510"), "{options}");
    }
}

#[test]
fn a_plain_build_is_found_by_its_edges_but_not_taken_for_its_neighbour() {
    let sandbox = Sandbox::default();
    image::RgbaImage::from_pixel(8, 8, map_rgba(28 * 4 + 1).into())
        .save(sandbox.path("red.png"))
        .unwrap();
    sandbox
        .run("schematic red.png --size 64x64 --blocks wool --stairs flat --dither none -o art.nbt");
    let mut world = World::default();
    paste(&mut world, &blocks_of(&sandbox, "art.nbt"), [-7, 5, 21]);
    world.save(&sandbox.path("save"));
    let run = sandbox.run("verify art.nbt --in save");
    assert_eq!(run.stdout, "Found the build at -7,5,21\nAll 4160 blocks are right\n");
    assert_eq!(verdict(&sandbox, "--at -6,5,21")["at"], json!([-7, 5, 21]));
    assert_eq!(verdict(&sandbox, "--at 57,5,21")["counts"]["missing"], 4160);
}

#[test]
fn ground_of_a_builds_blocks_is_not_taken_for_it() {
    let sandbox = with_photo(40, 40);
    sandbox.run("schematic photo.png --size 40x40 --blocks wool --stairs flat -o art.nbt");
    let mut world = World::default();
    world.fill([-30, 4, -30], [70, 4, 70], "white_wool");
    world.save(&sandbox.path("save"));
    sandbox.refuses("verify art.nbt --in save", "no build of it was found");
    assert_eq!(verdict(&sandbox, "--at 0,5,0")["at"], json!([0, 5, 0]));
}
