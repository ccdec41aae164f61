//! The game look from the command line: its options, its light and its golden pictures.

mod packs;

use image::RgbaImage;

use crate::golden::assert_golden;
use crate::sandbox::Sandbox;
use crate::support::world::{World, write_regions};

/// Looks north at the three blocks from (7, 1, 8) to (9, 1, 8).
const STAGE: &str = "save --look game --assets builtin --pos 9.6,1.6,12 --facing 8.5,1.6,8.5 --fov 42 --size 96x64 --samples 2";

/// A floor with a row of up to three columns on it, each a list of states from the bottom up.
fn stage(columns: &[&[&str]]) -> World {
    let mut world = World::default();
    world.fill([0, 0, 0], [15, 0, 15], "grass_block");
    for (x, column) in (7..).zip(columns) {
        for (y, state) in (1..).zip(*column) {
            world.set([x, y, 8], state);
        }
    }
    world
}

fn brightness(picture: &RgbaImage) -> f64 {
    let sum: f64 =
        picture.pixels().flat_map(|pixel| &pixel.0[..3]).map(|&channel| f64::from(channel)).sum();
    sum / f64::from(3 * picture.width() * picture.height())
}

#[test]
fn blocks_match_their_golden_pictures() {
    let scenes: [(&str, &[&[&str]], &str); 10] = [
        (
            "stairs",
            &[
                &["oak_stairs[facing=east]"],
                &["stone_brick_stairs[shape=outer_left]"],
                &["brick_slab"],
            ],
            "",
        ),
        (
            "fences",
            &[
                &["oak_fence[east=true]"],
                &["oak_fence_gate[open=true]"],
                &["cobblestone_wall[west=low]"],
            ],
            "",
        ),
        (
            "door",
            &[
                &["oak_trapdoor[open=true]"],
                &["spruce_door", "spruce_door[half=upper]"],
                &["ladder[facing=south]"],
            ],
            "",
        ),
        ("plants", &[&["poppy"], &["tall_grass", "tall_grass[half=upper]"], &["oak_leaves"]], ""),
        (
            "furniture",
            &[&["chest[facing=south]"], &["red_banner[rotation=0]"], &["oak_sign[rotation=1]"]],
            "",
        ),
        (
            "glass",
            &[&["red_stained_glass"], &["glass", "glass"], &["glass_pane[west=true,east=true]"]],
            "",
        ),
        ("fluids", &[&["lava[level=3]"], &["oak_slab[waterlogged=true]"], &["water[level=4]"]], ""),
        ("torchlight", &[&["cobblestone", "cobblestone"], &["torch"]], "--time midnight"),
        ("shadows", &[&[], &[], &["oak_log", "oak_leaves"]], "--time 3000 --shadows"),
        ("unknown", &[&[], &["mod:thing"]], ""),
    ];
    for (name, columns, options) in scenes {
        assert_golden(name, &Sandbox::with(&stage(columns)).render(&format!("{STAGE} {options}")));
    }
}

#[test]
fn skies_match_their_golden_pictures() {
    let mut world = stage(&[&["glowstone"]]);
    let sandbox = Sandbox::with(&world);
    for (folder, biome, floor) in
        [("DIM-1", "crimson_forest", "netherrack"), ("DIM1", "the_end", "end_stone")]
    {
        world.biome = biome;
        world.fill([0, 0, 0], [15, 0, 15], floor);
        write_regions(&sandbox.path(&format!("save/{folder}/region")), world.chunks());
    }
    let skies = [
        ("sunset", "--time sunset"),
        ("moonset", "--time 22400"),
        ("nether", "--dimension nether"),
        ("end", "--dimension end"),
        ("panorama", "--projection panorama"),
    ];
    for (name, options) in skies {
        let pose = "--pos 13,1,8 --yaw 90 --pitch -8 --size 96x64 --samples 2";
        assert_golden(
            name,
            &sandbox.render(&format!("save --look game --assets builtin {pose} {options}")),
        );
    }
}

#[test]
fn the_view_from_under_water_matches_its_golden_picture() {
    let mut world = stage(&[]);
    world.fill([0, 1, 0], [15, 4, 15], "water");
    world.fill([8, 1, 8], [8, 3, 8], "kelp_plant");
    assert_golden("underwater", &Sandbox::with(&world).render(STAGE));
}

#[test]
fn the_sides_of_a_cube_have_the_games_brightness() {
    let mut world = World::default();
    world.set([8, 8, 8], "white_concrete");
    let sandbox = Sandbox::with(&world);
    let red_from = |eye: &str| {
        let options =
            format!("save --look game --size 1x1 --fov 1 --eye 0 --pos {eye} --facing 8.5,8.5,8.5");
        f64::from(sandbox.render(&options)[(0, 0)][0])
    };
    let top = red_from("8.5,10,8.5");
    assert_eq!(
        ["8.5,8.5,10", "10,8.5,8.5"].map(|eye| (10.0 * red_from(eye) / top).round()),
        [8.0, 6.0]
    );
}

#[test]
fn night_is_darker_than_dusk_and_dusk_than_noon() {
    let sandbox = Sandbox::with(&stage(&[]));
    let [night, dusk, noon] = ["midnight", "12500", "noon"]
        .map(|time| brightness(&sandbox.render(&format!("{STAGE} --time {time}"))));
    assert!(5.0 < night && night < 0.6 * dusk && dusk < 0.9 * noon, "{night} {dusk} {noon}");
}

#[test]
fn only_unknown_blocks_that_are_seen_are_listed() {
    let mut world = stage(&[&["mod:seen"], &["barrier"]]);
    world.set([8, 1, 15], "mod:behind_the_camera");
    let result = Sandbox::with(&world).json(&format!("render {STAGE} -o out.png"));
    assert_eq!(result["missing"], serde_json::json!(["mod:seen"]));
}

#[test]
fn the_thread_count_changes_no_pixel() {
    let sandbox = Sandbox::default();
    let shot = format!(
        "'{}/samples/world' --look game --size 160x90 --shadows --time 2000",
        env!("CARGO_MANIFEST_DIR")
    );
    assert!(
        sandbox.render(&format!("{shot} --threads 1"))
            == sandbox.render(&format!("{shot} --threads 3"))
    );
}

#[test]
fn an_orthographic_view_a_million_blocks_wide_shows_its_middle() {
    let sandbox = Sandbox::with(&stage(&[]));
    let options = "save --look game --assets builtin --projection orthographic --fov 2048 --distance 8 \
                   --pos 8.5,2,8.5 --pitch 90";
    let wide = sandbox.render(&format!("{options} --size 601x1"));
    let ground = sandbox.render(&format!("{options} --size 1x1"))[(0, 0)];
    let on_ground = wide.enumerate_pixels().filter(|(.., pixel)| **pixel == ground);
    assert_eq!(Vec::from_iter(on_ground.map(|(x, ..)| x)), [300]);
}

#[test]
fn bad_settings_are_refused() {
    let sandbox = Sandbox::with(&stage(&[]));
    for (options, cause) in [
        ("--look game --samples 0", "--samples must be from 1 to 16"),
        ("--look game --time teatime", "midnight"),
        ("--look game --projection fisheye", "panorama"),
        ("--shadows", "--look game"),
    ] {
        assert_eq!(sandbox.refuses(&format!("render save {options} -o out.png"), cause).code, 2);
    }
}
