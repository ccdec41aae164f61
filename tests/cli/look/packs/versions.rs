//! A pack is read as the game of the save's version reads it, from a library and a baked file too.

use serde_json::{Value, json};

use super::*;

const V1_12: i32 = 1343;
const V1_20: i32 = 3465;
const V1_21: i32 = 3955;
const V26_1: i32 = 4786;

const GOLD_MODEL: &str = "assets/minecraft/models/block/gold.json";

fn sandbox_at(data_version: i32, state: &str) -> Sandbox {
    let mut world = World::default();
    world.data_version = data_version;
    world.set([8, 8, 8], state);
    Sandbox::with(&world)
}

fn text(json: Value) -> Vec<u8> {
    json.to_string().into_bytes()
}

/// A pack in which a gold block is this model, with a blue and a red texture to choose from.
fn gold(model: impl ToString) -> Files {
    vec![
        (
            "assets/minecraft/blockstates/gold_block.json",
            text(json!({"variants": {"": {"model": "block/gold"}}})),
        ),
        (GOLD_MODEL, model.to_string().into()),
        ("assets/minecraft/textures/block/blue.png", plain(BLUE)),
        ("assets/minecraft/textures/block/red.png", plain(RED)),
    ]
}

fn cube(texture: &str) -> Value {
    json!({"parent": "block/cube_all", "textures": {"all": texture}})
}

/// The hue that these packs give, once a pruned library of them and its baked file have drawn the same.
fn hue_of(sandbox: &Sandbox, packs: &[Files], import_options: &str) -> Option<[u8; 4]> {
    let _ = std::fs::remove_file(sandbox.path("all.db"));
    let mut names = Vec::new();
    for (number, files) in packs.iter().enumerate() {
        names.push(format!("{number}.zip"));
        sandbox.write(&names[number], zipped(files));
    }
    sandbox.run(&format!("assets import all.db {} {import_options}", names.join(" ")));
    sandbox.run("assets prune all.db");
    sandbox.run("assets bake all.db -o all.baked");
    let [stacked, library, baked] = [&names.join(" --assets "), "all.db", "all.baked"]
        .map(|assets| sandbox.render(&format!("{AT_BLOCK} --look game --assets {assets}")));
    assert!(stacked == library && stacked == baked);
    hue(&stacked[(3, 3)])
}

#[test]
fn a_z_turn_counts_from_the_version_that_reads_it() {
    let faces = json!({"south": {"texture": "#a"}});
    let mut files = gold(
        json!({"textures": {"a": "block/blue"}, "elements": [{"from": [0, 4, 0], "to": [16, 16, 16], "faces": faces}]}),
    );
    let turned = |z| text(json!({"variants": {"": {"model": "block/gold", "z": z}}}));
    let mut picture = |version, z| {
        files[0].1 = turned(z);
        let sandbox = sandbox_at(version, "gold_block");
        write_folder(&sandbox, "pack", &files);
        sandbox.render("save --size 16x16 --fov 40 --eye 0 --pos 8.5,8.5,11 --yaw 180 --look game --assets pack")
    };
    assert!(picture(V1_21, 90) == picture(V1_21, 0));
    assert!(picture(V26_1, 90) != picture(V26_1, 0));
}

#[test]
fn overlays_are_those_of_the_saves_version() {
    let entries =
        json!([{"directory": "new", "formats": [32, 46]}, {"directory": "..", "formats": 34}]);
    let mut files = stone(RED);
    files.push(("pack.mcmeta", text(json!({"overlays": {"entries": entries}}))));
    files.push(("new/assets/minecraft/textures/block/stone.png", plain(BLUE)));
    let packs = [files];
    assert_eq!(hue_of(&sandbox_at(V1_21, "stone"), &packs, "--game-version 1.21.1"), Some(BLUE));
    let old = sandbox_at(V1_20, "stone");
    assert_eq!(hue_of(&old, &packs, "--game-version 1.20.1"), Some(RED));
    assert!(old.run("assets import other.db 0.zip").stderr.contains("--game-version"));
}

#[test]
fn a_filter_hides_the_files_beneath_it() {
    let filter =
        vec![("pack.mcmeta", text(json!({"filter": {"block": [{"path": "block/st.ne"}]}})))];
    let sandbox = sandbox_with("stone");
    let mut beneath = stone(RED);
    beneath.push(("assets/minecraft/textures/block/dirt.png", plain(RED)));
    assert_eq!(hue_of(&sandbox, &[beneath.clone(), filter.clone()], ""), None);
    assert_eq!(hue_of(&sandbox, &[filter, beneath], ""), Some(RED));
}

#[test]
fn an_atlas_makes_sprites_of_other_textures() {
    let halves = RgbaImage::from_fn(32, 16, |x, _| if x < 16 { RED } else { BLUE }.into());
    let region = json!({"sprite": "t:made", "x": 1, "y": 0, "width": 1, "height": 1});
    let sources = [
        (json!({"type": "single", "resource": "block/blue", "sprite": "t:made"}), "t:made"),
        (json!({"type": "directory", "source": "block", "prefix": "other/"}), "other/blue"),
        (
            json!({"type": "minecraft:unstitch", "resource": "t:halves", "divisor_x": 2, "regions": [region]}),
            "t:made",
        ),
        (
            json!({"type": "paletted_permutations", "textures": ["block/red"], "palette_key": "block/red", "permutations": {"cold": "block/blue"}}),
            "block/red_cold",
        ),
    ];
    let atlas = |sources: Value| {
        ("assets/minecraft/atlases/blocks.json", text(json!({"sources": sources})))
    };
    let sandbox = sandbox_with("gold_block");
    for (source, sprite) in sources {
        let mut files = gold(cube(sprite));
        files.extend([atlas(json!([source])), ("assets/t/textures/halves.png", png(&halves))]);
        let later = vec![atlas(json!([{"type": "single", "resource": "t:other"}]))];
        assert_eq!(hue_of(&sandbox, &[files, later], ""), Some(BLUE), "{sprite}");
    }
}

#[test]
fn a_texture_goes_by_the_name_of_the_saves_version() {
    let both = [vec![
        ("assets/minecraft/textures/block/grass_path_side.png", plain(RED)),
        ("assets/minecraft/textures/block/dirt_path_side.png", plain(BLUE)),
    ]];
    assert_eq!(hue_of(&sandbox_at(2586, "grass_path"), &both, "--game-version 1.16.5"), Some(RED));
    assert_eq!(hue_of(&sandbox_with("dirt_path"), &both, ""), Some(BLUE));

    let vintage = [vec![
        ("assets/minecraft/textures/blocks/planks_big_oak.png", plain(BLUE)),
        (
            "assets/minecraft/blockstates/dark_oak_planks.json",
            text(json!({"variants": {"normal": {"model": "gone"}}})),
        ),
    ]];
    assert_eq!(hue_of(&sandbox_at(V1_12, "5:5"), &vintage, ""), Some(BLUE));
}

#[test]
fn a_mod_from_before_1_13_is_read_in_both_its_forms() {
    let forge = json!({"forge_marker": 1, "defaults": {"model": "cube_all"}, "variants": {"kind": {"a": {"textures": {"all": "mod:blocks/a"}}}}});
    for states in [json!({"variants": {"normal": {"model": "mod:thing"}}}), forge] {
        let files = vec![
            ("assets/mod/blockstates/thing.json", text(states)),
            ("assets/mod/models/block/thing.json", text(cube("mod:blocks/a"))),
            ("assets/mod/textures/blocks/a.png", plain(BLUE)),
        ];
        assert_eq!(hue_of(&sandbox_with("mod:thing"), &[files], ""), Some(BLUE));
    }
}

#[test]
fn what_the_game_accepts_is_accepted() {
    let sandbox = sandbox_with("gold_block");
    for model in [
        r#"{"parent": "block/cube_all", "textures": {"all": "block/blue"}, "elements": []}"#,
        r#"{"parent": "block/cube_all", "textures": {"all": "block/red"}, "textures": {"all": "block/blue"}}"#,
        r##"{"parent": "", "textures": {"a": "block/blue"}, "elements": [{"from": [0, 0, 0], "to": [16, 16, 16],
            "faces": {"south": {"texture": "#a", "tintindex": -1.0}}}]}"##,
    ] {
        assert_eq!(hue_of(&sandbox, &[gold(model)], ""), Some(BLUE), "{model}");
    }
}

#[test]
fn wrong_checksums_are_overlooked() {
    let mut files = stone(BLUE);
    let picture = &mut files[0].1;
    // That of its header, and then the two that end its texels.
    for at in [30, picture.len() - 14, picture.len() - 18] {
        picture[at] ^= 1;
    }
    let checksum = crc32fast::hash(picture).to_le_bytes();
    let mut zip = zipped(&files);
    while let Some(at) = zip.windows(4).position(|bytes| bytes == checksum) {
        zip[at] ^= 1;
    }
    let sandbox = sandbox_with("stone");
    sandbox.write("pack.zip", zip);
    assert_eq!(hue_seen(&sandbox, "--look game --assets pack.zip"), Some(BLUE));
}

#[test]
fn forges_loaders_are_read() {
    let sandbox = sandbox_with("gold_block");
    let children = json!({"body": cube("#outer"), "cover": cube("block/red")});
    for model in [
        json!({"loader": "neoforge:composite", "textures": {"outer": "block/blue"}, "children": children, "visibility": {"cover": false}}),
        json!({"loader": "forge:multi-layer", "layers": {"solid": cube("block/blue")}}),
        json!({"loader": "forge:separate_transforms", "base": cube("block/blue")}),
        json!({"loader": "forge:obj", "model": "t:models/sheet.obj", "textures": {"paint": "block/blue"}}),
    ] {
        let mut files = gold(&model);
        let sheet = "mtllib sheet.mtl\nusemtl m\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\nf 1 2 3 4\n";
        files.push(("assets/t/models/sheet.obj", sheet.into()));
        files.push(("assets/t/models/sheet.mtl", "newmtl m\nmap_Kd #paint\n".into()));
        assert_eq!(hue_of(&sandbox, &[files], ""), Some(BLUE), "{model}");
    }
}

#[test]
fn a_triangle_is_half_of_its_face() {
    let mut files = gold(json!({"loader": "neoforge:obj", "model": "t:half.obj"}));
    files.push((
        "assets/t/half.obj",
        "mtllib m.mtl\nusemtl m\nv 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\n".into(),
    ));
    files.push(("assets/t/m.mtl", "newmtl m\nmap_Kd block/red\n".into()));
    let sandbox = sandbox_with("gold_block");
    hue_of(&sandbox, &[files], "");
    for look in ["classic", "game"] {
        let picture = sandbox.render(&format!("{AT_BLOCK} --look {look} --assets all.baked"));
        assert_eq!(
            [(1, 6), (6, 1)].map(|at| hue(&picture[at]) == Some(RED)),
            [true, false],
            "{look}"
        );
    }
}

#[test]
fn a_pack_without_the_jar_dresses_blocks_whose_paints_have_other_names() {
    let files = vec![("assets/minecraft/textures/block/hay_block_side.png", plain(BLUE))];
    assert_eq!(hue_of(&sandbox_with("hay_block"), &[files], ""), Some(BLUE));
}

#[test]
fn a_texture_that_no_pack_has_is_named() {
    let sandbox = sandbox_with("gold_block");
    write_folder(&sandbox, "pack", &gold(cube("blocks/ingots")));
    let run = sandbox.run(&format!("render {AT_BLOCK} --look game --assets pack -o shot.png"));
    assert!(run.stderr.contains("textures/blocks/ingots.png"), "{}", run.stderr);
}

#[test]
fn an_animated_texture_moves_in_a_film() {
    let strip = RgbaImage::from_fn(16, 32, |_, y| if y < 16 { RED } else { BLUE }.into());
    let mut files = gold(cube("block/strip"));
    files.push(("assets/minecraft/textures/block/strip.png", png(&strip)));
    files.push((
        "assets/minecraft/textures/block/strip.png.mcmeta",
        text(json!({"animation": {"frametime": 4}})),
    ));
    let sandbox = sandbox_with("gold_block");
    assert_eq!(hue_of(&sandbox, &[files], ""), Some(RED));
    for assets in ["0.zip", "all.db", "all.baked"] {
        let film = "--time 6000..6001 --frames 5 --fps 10";
        sandbox.run(&format!(
            "animate {AT_BLOCK} --look game --assets {assets} {film} -o f{{frame}}.png"
        ));
        let frames = sandbox.snapshot("").into_keys().filter(|name| name.starts_with('f'));
        let hues = Vec::from_iter(frames.filter_map(|name| hue(&sandbox.image(&name)[(4, 4)])));
        assert_eq!(hues, [RED, RED, BLUE, BLUE, RED], "{assets}");
    }
}
