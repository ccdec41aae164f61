//! Fonts, items and the textures of entities, from packs, libraries and baked files.

use std::io::{Cursor, Write};

use fastnbt::nbt;
use image::{ImageFormat, Rgba, RgbaImage};

use super::{HEAD_ON, extent, room};
use crate::sandbox::{LAUNCHERS, Sandbox};
use crate::support::world::World;

const PINK: [u8; 4] = [255, 0, 255, 255];

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(width, height, Rgba(PINK))
        .write_to(&mut bytes, ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

fn zipped(name: &str, text: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(text.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

/// Five things in a row, each of which the folder `pack` turns pink.
fn gallery() -> Sandbox {
    let mut world = room(4325);
    let custom = |id| nbt!({"item": {"id": id, "components": {"minecraft:custom_model_data": {"floats": [7_f32]}}}});
    world.summon("item_display", [4.5, 8.5, 8.5], 0.0, custom("stick"));
    world.summon("item_display", [6.5, 8.5, 8.5], 0.0, custom("t:wand"));
    let large = nbt!({"scale": [8_f32, 8_f32, 8_f32]});
    world.summon(
        "text_display",
        [8.5, 7.5, 8.5],
        0.0,
        nbt!({"text": {"translate": "t.title"}, "transformation": large}),
    );
    world.summon(
        "painting",
        [10.5, 8.5, 8.0],
        0.0,
        nbt!({"block_pos": [I; 10, 8, 8], "variant": "t:view"}),
    );
    world.summon("creeper", [12.5, 7.5, 8.5], 0.0, nbt!({}));
    let sandbox = Sandbox::with(&world);
    let flat = r#"{"parent": "item/generated", "textures": {"layer0": "t:item/pink"}}"#;
    let choice = r#"{"model": {"type": "range_dispatch", "property": "custom_model_data", "entries": [{"threshold": 5, "model": {"type": "model", "model": "t:custom/pink"}}]}}"#;
    for (path, bytes) in [
        ("assets/minecraft/items/stick.json", choice.into()),
        ("assets/t/models/item/wand.json", r#"{"overrides": [{"predicate": {"custom_model_data": 7}, "model": "t:custom/pink"}]}"#.into()),
        ("assets/t/models/custom/pink.json", flat.into()),
        ("assets/t/textures/item/pink.png", png(16, 16)),
        ("assets/t/lang/en_us.json", r#"{"t.title": "\ue000"}"#.into()),
        ("assets/minecraft/font/default.json", r#"{"providers": [{"type": "reference", "id": "t:icons"}]}"#.into()),
        ("assets/t/font/icons.json", r#"{"providers": [{"type": "bitmap", "file": "t:icon.png", "ascent": 7, "chars": ["\ue000"]}]}"#.into()),
        ("assets/t/textures/icon.png", png(16, 16)),
        ("data/t/painting_variant/view.json", r#"{"asset_id": "t:hills", "width": 1, "height": 1}"#.into()),
        ("assets/t/textures/painting/hills.png", png(16, 16)),
        ("assets/minecraft/textures/entity/creeper/creeper.png", png(64, 32)),
        ("assets/minecraft/textures/entity/ghast/ghast.png", png(64, 32)),
    ] {
        sandbox.write(&format!("pack/{path}"), bytes);
    }
    sandbox
}

fn shown_with(sandbox: &Sandbox, assets: &str) -> RgbaImage {
    sandbox.render(&format!("save {HEAD_ON} --fov 10 --assets {assets}"))
}

fn pink_places(picture: &RgbaImage) -> [bool; 5] {
    [6, 19, 32, 45, 57].map(|x| matches!(picture[(x, 31)].0, [100..=255, 0..20, 100..=255, 255]))
}

#[test]
fn a_pack_a_library_and_a_baked_file_dress_things_alike() {
    let sandbox = gallery();
    assert_eq!(pink_places(&shown_with(&sandbox, "builtin")), [false; 5]);
    let expected = shown_with(&sandbox, "pack");
    assert_eq!(pink_places(&expected), [true; 5]);

    sandbox.run("assets import lib.db pack");
    assert_eq!(sandbox.json("assets prune lib.db")["files"], serde_json::json!([]));
    sandbox.run("assets bake lib.db -o all.baked");
    sandbox.run("assets bake lib.db --keep-for save -o some.baked");
    let pruned = sandbox.json("assets prune lib.db --keep-for save")["files"].clone();
    assert_eq!(pruned, serde_json::json!(["assets/minecraft/textures/entity/ghast/ghast.png"]));
    for assets in ["lib.db", "all.baked", "some.baked"] {
        assert!(shown_with(&sandbox, assets) == expected, "{assets}");
    }
}

fn fixture(name: &str) -> String {
    format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn format_2_dresses_things_and_format_1_says_what_it_lacks() {
    let sandbox = gallery();
    for (name, is_old) in [
        ("library-1.db", true),
        ("assets-1.baked", true),
        ("library-2.db", false),
        ("assets-2.baked", false),
    ] {
        sandbox.write(name, std::fs::read(fixture(name)).unwrap());
        let run =
            sandbox.run(&format!("render save {HEAD_ON} --fov 10 --assets {name} -o out.png"));
        assert_eq!(run.stderr.contains("lacks fonts"), is_old, "{name}: {}", run.stderr);
        assert_eq!(pink_places(&sandbox.image("out.png")), [!is_old; 5], "{name}");
    }
    sandbox.run("assets import library-1.db pack");
    let run =
        sandbox.run(&format!("render save {HEAD_ON} --fov 10 --assets library-1.db -o out.png"));
    assert_eq!((pink_places(&sandbox.image("out.png")), run.stderr.as_str()), ([true; 5], ""));
}

#[test]
fn the_launchers_own_fonts_write_other_scripts() {
    let mut world: World = room(3955);
    world.summon("text_display", [8.5; 3], 0.0, nbt!({"text": r#""漢""#, "background": 0}));
    let sandbox = Sandbox::with(&world);
    let game = LAUNCHERS[0];
    let default = r#"{"providers": [{"type": "reference", "id": "minecraft:include/unifont"}]}"#;
    sandbox.write(
        &format!("{game}/versions/1.21.1/1.21.1.jar"),
        zipped("assets/minecraft/font/default.json", default),
    );
    let ink = || {
        extent(&sandbox.render(&format!("save {HEAD_ON} --fov 0.8")))
            .map(|[l, t, r, b]| [r - l, b - t])
    };
    assert_eq!(ink(), Some([10, 14]));

    let index = r#"{"objects": {"minecraft/font/include/unifont.json": {"hash": "aa11"}, "minecraft/font/unifont.zip": {"hash": "bb22"}}}"#;
    sandbox.write(&format!("{game}/assets/indexes/17.json"), index);
    let unifont =
        r#"{"providers": [{"type": "unihex", "hex_file": "minecraft:font/unifont.zip"}]}"#;
    sandbox.write(&format!("{game}/assets/objects/aa/aa11"), unifont);
    sandbox.write(
        &format!("{game}/assets/objects/bb/bb22"),
        zipped("all.hex", &format!("6F22:{}\n", "7FFE".repeat(16))),
    );
    assert_eq!(ink(), Some([14, 16]));
}
