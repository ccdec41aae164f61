//! `scout`, and the other ways to a picture without a guessed coordinate.

use std::collections::{BTreeSet, HashMap};

use fastnbt::{LongArray, Value, nbt};

use crate::sandbox::Sandbox;
use crate::scenes::{coverage, meadow};
use crate::support::world::{World, write_regions};

/// A plain of 12 x 12 chunks, with a tower of red wool and planks at x 100, z 60.
fn plain() -> World {
    let mut world = World::default();
    world.spawn = [20, 4, 150];
    world.fill([0, 0, 0], [191, 3, 191], "grass_block");
    world.fill([96, 4, 56], [104, 9, 64], "oak_planks");
    world.fill([96, 10, 56], [104, 18, 64], "red_wool");
    world
}

fn red_share(sandbox: &Sandbox, options: &str) -> f64 {
    let picture =
        sandbox.render(&format!("save --no-textures --size 96x54 --fov 70 --eye 1.62 {options}"));
    let red = picture.pixels().filter(|pixel| u32::from(pixel[0]) > 2 * u32::from(pixel[1]));
    red.count() as f64 / picture.pixels().len() as f64
}

#[test]
fn a_build_comes_first_and_its_view_shows_it() {
    let sandbox = Sandbox::with(&plain());
    let found = sandbox.json("scout save --count 4 -o sheet.png --overview map.png");
    let best = &found["places"][0];
    assert_eq!(
        (&best["kind"], &best["pos"][0], &best["pos"][2]),
        (&"build".into(), &100.into(), &60.into())
    );
    assert!(found["places"].as_array().unwrap().iter().any(|place| place["kind"] == "spawn"));

    let lines: Vec<_> = found["views"]
        .as_array()
        .unwrap()
        .iter()
        .map(|view| view["tp"].as_str().unwrap())
        .collect();
    assert_eq!(BTreeSet::from_iter(&lines).len(), 4);
    assert!(red_share(&sandbox, &format!("--tp '{}'", lines[0])) > 0.03);
    assert!(sandbox.run("scout save --count 4 --threads 1").stdout.contains(lines[3]));

    // The sheet's first picture is what that line gives.
    let alone =
        sandbox.render(&format!("save --look game --size 512x288 --samples 2 --tp '{}'", lines[0]));
    assert!(
        image::imageops::crop_imm(&sandbox.image("sheet.png"), 12, 12, 512, 288).to_image()
            == alone
    );
    assert!(sandbox.image("map.png").width() > 192 * 5);
}

#[test]
fn a_structure_is_named_and_a_buried_base_is_found() {
    let mut world = plain();
    world.fill([32, -32, 32], [47, -1, 47], "stone");
    world.fill([34, -20, 34], [45, -16, 45], "air");
    world.fill([36, -20, 40], [43, -20, 40], "furnace");
    let sandbox = Sandbox::with(&world);
    let chunks = world.chunks().map(|(pos, mut chunk)| {
        let Value::Compound(fields) = &mut chunk else { panic!() };
        if pos == [6, 3] {
            let ids = [(
                "minecraft:village_plains".to_owned(),
                Value::LongArray(LongArray::new(vec![1])),
            )];
            fields.insert(
                "structures".into(),
                nbt!({"References": Value::Compound(HashMap::from(ids))}),
            );
        } else if pos == [2, 2] {
            let furnaces = (36..44).map(|x| nbt!({"x": x, "y": -20, "z": 40}));
            fields.insert("block_entities".into(), Value::List(furnaces.collect()));
        }
        (pos, chunk)
    });
    write_regions(&sandbox.path("save/region"), chunks);
    let found = sandbox.json("scout save --count 12");
    assert_eq!(found["places"][0]["name"], "Village");
    let views = found["views"].as_array().unwrap();
    let base =
        views.iter().find(|view| view["name"] == "Underground base").expect("a view of the base");
    let y: f64 = base["tp"].as_str().unwrap().split(' ').nth(7).unwrap().parse().unwrap();
    assert!((-22.0..-16.0).contains(&y), "{base}");
}

/// Floor, a gap from y 40 to 70, and rock up to a roof of bedrock.
fn nether() -> World {
    let mut world = World::default();
    world.fill([0, 0, 0], [79, 126, 79], "netherrack");
    world.fill([0, 127, 0], [79, 127, 79], "bedrock");
    world.fill([4, 40, 4], [75, 70, 75], "air");
    world.fill([4, 100, 4], [75, 102, 75], "air");
    world.fill([30, 39, 30], [50, 39, 50], "lava");
    world
}

#[test]
fn under_a_roof_the_views_and_the_ground_are_inside() {
    let sandbox = Sandbox::with(&meadow(3955));
    write_regions(&sandbox.path("save/DIM-1/region"), nether().chunks());
    assert!(sandbox.run("scout save").stderr.contains("minecraft:the_nether"));
    for view in sandbox.json("scout save --dimension nether")["views"].as_array().unwrap() {
        let words: Vec<_> = view["tp"].as_str().unwrap().split(' ').collect();
        assert!(
            words[2] == "minecraft:the_nether"
                && (38.0..70.0).contains(&words[7].parse::<f64>().unwrap()),
            "{view}"
        );
    }
    sandbox.render("save --dimension nether --pos 10,~,10");
    assert_eq!(sandbox.json("info shot.png")["settings"]["pos"][1], 40.0);
}

#[test]
fn a_tilde_stands_under_trees_and_on_roofs_and_water() {
    let mut world = meadow(3955);
    world.fill([20, 8, 0], [24, 9, 4], "oak_leaves");
    world.set([22, 4, 2], "short_grass");
    let sandbox = Sandbox::with(&world);
    for (pos, y) in [("22.5,~,2.5", 4.0), ("4 ~ -5", 8.0), ("-3,~,-8", 4.0)] {
        sandbox.render(&format!("save --pos {pos}"));
        assert_eq!(sandbox.json("info shot.png")["settings"]["pos"][1], y, "{pos}");
    }
    sandbox.refuses("render save --pos 900,~,0 -o no.png", "nothing to stand on");
}

#[test]
fn facing_alone_moves_the_camera_only_if_it_must() {
    let mut world = plain();
    world.player = Some([100.5, 4.0, 30.5, 0.0, 0.0]);
    let sandbox = Sandbox::with(&world);
    let z_of_camera = |point: &str| {
        assert!(red_share(&sandbox, &format!("--facing {point}")) > 0.01);
        sandbox.json("info shot.png")["settings"]["pos"][2].as_f64().unwrap()
    };
    assert_eq!(z_of_camera("100.5,14,56"), 30.5);
    assert!(z_of_camera("100.5,14,65") > 63.0);
    assert!(
        sandbox
            .run("render save --facing 100.5,8,60.5 -o out.png")
            .stderr
            .contains("no spot was found")
    );
}

#[test]
fn a_blank_first_picture_gives_way_to_a_scouted_one() {
    for (player, cause) in
        [([100.5, 5.0, 60.5, 0.0, 0.0], "inside a block"), ([9.5, 4.0, 9.5, 0.0, -90.0], "all sky")]
    {
        let mut world = plain();
        world.player = Some(player);
        let sandbox = Sandbox::with(&world);
        let said = sandbox.run("render save --strict -o out.png").stderr;
        assert!(
            said.contains(cause) && said.contains("scout") && !said.contains("warning"),
            "{said}"
        );
        assert!(red_share(&sandbox, "") > 0.03);
    }
}

#[test]
fn a_picture_of_sky_names_its_cause_and_strict_refuses_it() {
    let sandbox = Sandbox::with(&plain());
    for (options, cause) in [
        ("--pos 50,4,50 --pitch -80", "looks up"),
        ("--pos 50,300,50 --pitch 80", "--distance"),
        (
            "--pos 400,300,400 --facing 99,0,99 --look game --projection orthographic --size 32x32",
            "orthographic",
        ),
        ("--pos 100,5,60", "inside a block"),
    ] {
        let line = format!("render save {options} -o out.png");
        assert_eq!(sandbox.refuses(&format!("{line} --strict"), cause).code, 1);
        assert!(sandbox.run(&line).stderr.contains(cause), "{options}");
    }
    sandbox.refuses(
        "animate save --orbit 50,900,50 --pos 60,4,50 --frames 2 --strict -o no.gif",
        "sky",
    );
    assert!(coverage(&sandbox, "save --pos 50,4,50 --strict") > 0.4);
}

#[test]
fn a_batchs_warnings_name_their_shot() {
    let sandbox = Sandbox::with(&meadow(3955));
    let shots = ["3,9,-20", "900,9,0", "900,9,0"]
        .iter()
        .zip(1..)
        .map(|(pos, name)| format!("[[shot]]\npos = '{pos}'\noutput = '{name}.png'\n"));
    sandbox.write("shots.toml", format!("source = 'save'\n{}", shots.collect::<String>()));
    let warnings = sandbox.json("batch shots.toml")["warnings"].clone();
    let starts = warnings
        .as_array()
        .unwrap()
        .iter()
        .map(|text| text.as_str().unwrap().split(" chunk").next().unwrap());
    assert_eq!(
        Vec::from_iter(starts),
        [5, 8].map(|line| format!("shots.toml, the shot at line {line}: no finished"))
    );
}

#[test]
fn islands_are_listed_apart_and_specks_in_the_void_are_found() {
    let mut world = World::default();
    world.fill([0, 60, 0], [6, 62, 6], "dirt");
    world.fill([3, 63, 3], [3, 66, 3], "oak_log");
    world.fill([90_000, 60, 0], [90_020, 60, 3], "stone");
    let sandbox = Sandbox::with(&world);
    let islands = &sandbox.json("info save")["dimensions"][0]["islands"];
    assert_eq!(
        (&islands[0]["extent"]["min_x"], &islands[1]["chunks"]),
        (&90_000.into(), &1.into())
    );
    let found = sandbox.json("scout save --overview map.png");
    assert!(sandbox.image("map.png").width() < 1000);
    assert!(
        coverage(&sandbox, &format!("save --tp '{}'", found["views"][0]["tp"].as_str().unwrap()))
            > 0.1
    );
    Sandbox::with(&World::default()).refuses("scout save -o no.png", "save");
}

#[test]
fn only_a_large_picture_is_told_of_the_game_look() {
    let sandbox = Sandbox::with(&meadow(3955));
    let tells = |options| {
        sandbox.run(&format!("render save {options} -o out.bmp")).stderr.contains("--look game")
    };
    assert_eq!(
        ["--size 640x360", "--size 640x360 --look classic", "--maps 5x3", ""].map(tells),
        [true, false, false, false]
    );
}
