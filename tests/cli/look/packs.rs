//! Resource packs, mod jars and the installed game's jar.

mod of_saves;
mod versions;

use std::io::{Cursor, Write};

use image::{ImageFormat, RgbaImage};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::sandbox::{LAUNCHERS, Sandbox};
use crate::support::world::World;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A narrow view of the south side of the block at (8, 8, 8).
const AT_BLOCK: &str = "save --size 8x8 --fov 10 --eye 0 --pos 8.5,8.5,11 --yaw 180";

type Files = Vec<(&'static str, Vec<u8>)>;

fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn plain(color: [u8; 4]) -> Vec<u8> {
    png(&RgbaImage::from_pixel(16, 16, color.into()))
}

fn zipped(files: &Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn stone(color: [u8; 4]) -> Files {
    vec![("assets/minecraft/textures/block/stone.png", plain(color))]
}

/// A mod whose `mod:thing` is a red cube. It relies on one of the game's templates.
fn red_thing() -> Files {
    vec![
        (
            "assets/mod/blockstates/thing.json",
            br#"{"variants": {"": {"model": "mod:block/thing"}}}"#.into(),
        ),
        (
            "assets/mod/models/block/thing.json",
            br#"{"parent": "block/cube_all", "textures": {"all": "mod:block/thing"}}"#.into(),
        ),
        ("assets/mod/textures/block/thing.png", plain(RED)),
    ]
}

fn sandbox_with(state: &str) -> Sandbox {
    let mut world = World::default();
    world.set([8, 8, 8], state);
    Sandbox::with(&world)
}

fn write_folder(sandbox: &Sandbox, folder: &str, files: &Files) {
    files.iter().for_each(|(name, contents)| sandbox.write(&format!("{folder}/{name}"), contents));
}

/// The one of red, green and blue that stands out in a pixel.
fn hue(pixel: &image::Rgba<u8>) -> Option<[u8; 4]> {
    let stands_out = |channel: usize| {
        (0..3).all(|other| other == channel || pixel[channel] > pixel[other].saturating_add(60))
    };
    (0..3).find(|&channel| stands_out(channel)).map(|channel| [RED, GREEN, BLUE][channel])
}

fn hue_seen(sandbox: &Sandbox, options: &str) -> Option<[u8; 4]> {
    hue(&sandbox.render(&format!("{AT_BLOCK} {options}"))[(4, 4)])
}

#[test]
fn the_later_pack_wins_in_both_looks() {
    let sandbox = sandbox_with("stone");
    write_folder(&sandbox, "red", &stone(RED));
    sandbox.write("blue.zip", zipped(&stone(BLUE)));
    for look in ["classic", "game"] {
        assert_eq!(
            hue_seen(&sandbox, &format!("--look {look} --assets red --assets blue.zip")),
            Some(BLUE)
        );
        assert_eq!(
            hue_seen(
                &sandbox,
                &format!("--look {look} --assets blue.zip --assets red --assets builtin")
            ),
            Some(RED)
        );
    }
}

#[test]
fn a_folder_of_mods_needs_no_game_jar() {
    let sandbox = sandbox_with("mod:thing");
    sandbox.write("mods/thing.jar", zipped(&red_thing()));
    sandbox.write("mods/library.jar", zipped(&vec![("META-INF/MANIFEST.MF", Vec::new())]));
    let run = sandbox.run(&format!("render {AT_BLOCK} --look game --assets mods -o shot.png"));
    assert_eq!((hue(&sandbox.image("shot.png")[(4, 4)]), run.stderr.as_str()), (Some(RED), ""));
}

#[test]
fn an_animation_shows_the_frame_that_it_lists_first() {
    let sandbox = sandbox_with("stone");
    let strip = RgbaImage::from_fn(16, 32, |_, y| if y < 16 { RED } else { GREEN }.into());
    let sidecar = br#"{"animation": {"frames": [1, 0]}}"#.into();
    let files = vec![
        ("assets/minecraft/textures/block/stone.png", png(&strip)),
        ("assets/minecraft/textures/block/stone.png.mcmeta", sidecar),
    ];
    write_folder(&sandbox, "pack", &files);
    assert_eq!(hue_seen(&sandbox, "--look game --assets pack"), Some(GREEN));
}

#[test]
fn weights_choose_models_by_position() {
    let mut world = World::default();
    world.fill([0, 0, 0], [31, 0, 31], "mod:thing");
    let sandbox = Sandbox::with(&world);
    write_folder(&sandbox, "pack", &red_thing());
    sandbox.write("pack/assets/mod/textures/block/rare.png", plain(GREEN));
    sandbox.write(
        "pack/assets/mod/models/block/rare.json",
        r#"{"parent": "mod:block/thing", "textures": {"all": "mod:block/rare"}}"#,
    );
    let choices = r#"{"variants": {"": [{"model": "mod:block/thing", "weight": 4}, {"model": "mod:block/rare"}]}}"#;
    sandbox.write("pack/assets/mod/blockstates/thing.json", choices);
    let plan = sandbox.render("save --look game --assets pack --projection orthographic --fov 32 --size 32x32 --pos 16,9,16 --pitch 90");
    let rare = plan.pixels().filter(|pixel| hue(pixel) == Some(GREEN)).count();
    assert!(rare.abs_diff(1024 / 5) < 40, "{rare}");
}

#[test]
fn a_packs_biome_and_entity_textures_are_used() {
    let sandbox = sandbox_with("oak_leaves");
    let files = vec![
        (
            "data/minecraft/worldgen/biome/plains.json",
            br##"{"effects": {"foliage_color": "#ff0000"}}"##.into(),
        ),
        ("assets/minecraft/textures/block/oak_leaves.png", plain([255; 4])),
        ("assets/minecraft/textures/entity/shulker/shulker.png", plain(GREEN)),
    ];
    write_folder(&sandbox, "pack", &files);
    assert_eq!(hue_seen(&sandbox, "--look game --assets pack"), Some(RED));
    let sandbox = sandbox_with("shulker_box");
    write_folder(&sandbox, "pack", &files);
    assert_eq!(hue_seen(&sandbox, "--look game --assets pack"), Some(GREEN));
}

#[test]
fn a_broken_file_is_named_and_the_pack_beneath_is_used() {
    let sandbox = sandbox_with("mod:thing");
    write_folder(&sandbox, "good", &red_thing());
    let huge_picture = {
        let mut bytes = Vec::new();
        let mut writer = png::Encoder::new(&mut bytes, 60_000, 60_000).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
        drop(writer);
        bytes
    };
    let far_element = br#"{"elements": [{"from": [0, 0, 0], "to": [1e30, 1, 1]}]}"#;
    for (name, contents, cause) in [
        ("assets/mod/blockstates/thing.json", b"{\n\"variants\": ".to_vec(), "line 2"),
        ("assets/mod/blockstates/thing.json", vec![b' '; 33 << 20], "over 32 MB"),
        ("assets/mod/models/block/thing.json", far_element.to_vec(), "outside -16 to 32"),
        ("assets/mod/textures/block/thing.png", b"not a picture".to_vec(), "signature"),
        ("assets/mod/textures/block/thing.png", huge_picture, "limit"),
    ] {
        sandbox.write("bad.zip", zipped(&vec![(name, contents)]));
        let run = sandbox.run(&format!(
            "render {AT_BLOCK} --look game --assets good --assets bad.zip -o shot.png"
        ));
        assert!(
            [name, "bad.zip", cause].iter().all(|word| run.stderr.contains(word)),
            "{}",
            run.stderr
        );
        assert_eq!(hue(&sandbox.image("shot.png")[(4, 4)]), Some(RED));
    }
}

#[test]
fn a_model_that_is_its_own_parent_is_refused() {
    let sandbox = sandbox_with("mod:thing");
    write_folder(&sandbox, "pack", &red_thing());
    sandbox.write("pack/assets/mod/models/block/thing.json", r#"{"parent": "mod:block/thing"}"#);
    let run =
        sandbox.run(&format!("render {AT_BLOCK} --look game --assets pack -o shot.png --json"));
    assert!(
        run.stderr.contains("models/block/thing.json: its parents form a loop"),
        "{}",
        run.stderr
    );
    assert!(run.stdout.contains("mod:thing"));
}

#[test]
fn a_texture_name_cannot_leave_its_pack() {
    let sandbox = sandbox_with("mod:thing");
    write_folder(&sandbox, "pack", &red_thing());
    sandbox.write("outside.png", plain(GREEN));
    let model = r#"{"parent": "block/cube_all", "textures": {"all": "mod:../../../../outside"}}"#;
    sandbox.write("pack/assets/mod/models/block/thing.json", model);
    assert_eq!(hue_seen(&sandbox, "--look game --assets pack"), None);
}

#[test]
fn what_is_not_a_pack_is_refused() {
    let sandbox = sandbox_with("stone");
    sandbox.write("notes.zip", "words");
    for (path, cause) in
        [("absent", "absent"), ("notes.zip", "not a jar"), ("save", "not a resource pack")]
    {
        sandbox.refuses(&format!("render {AT_BLOCK} --assets {path} -o out.png"), cause);
    }
    sandbox.write("nested.zip", zipped(&vec![("My Pack/pack.mcmeta", Vec::new())]));
    let run = sandbox.run(&format!("render {AT_BLOCK} --assets nested.zip -o out.png"));
    assert!(run.stderr.contains("inside `My Pack`"), "{}", run.stderr);
}

#[test]
fn the_installed_jar_nearest_to_the_save_is_used_and_named() {
    let sandbox = sandbox_with("stone");
    let said = || sandbox.run(&format!("render {AT_BLOCK} --look game -o shot.png")).stderr;
    assert!(said().contains("built-in"));

    let mut snapshot = stone(GREEN);
    snapshot.push(("version.json", br#"{"world_version": 4500}"#.into()));
    let [official, data] = LAUNCHERS;
    let prism = "PrismLauncher/libraries/com/mojang/minecraft/1.21.1/minecraft-1.21.1-client.jar";
    // The save is of 1.21.1, and each of these suits it better than the one before.
    for (folder, jar, files, color) in [
        (official, "versions/1.20.6/1.20.6.jar", stone(RED), RED),
        (official, "versions/25w31a/25w31a.jar", snapshot, GREEN),
        (data, prism, stone(BLUE), BLUE),
    ] {
        sandbox.write(&format!("{folder}/{jar}"), zipped(&files));
        let damaged = format!("{official}/versions/1.21.1/1.21.1.jar");
        sandbox.write(&damaged, "a download that was cut off");
        assert!(said().replace('\\', "/").contains(jar));
        assert_eq!(hue(&sandbox.image("shot.png")[(4, 4)]), Some(color));
    }
}

#[test]
fn a_save_is_drawn_with_its_instances_mods_wherever_the_launcher_lies() {
    let mut world = World::default();
    world.set([8, 8, 8], "mod:thing");
    world.set([4, 8, 8], "stone");
    let sandbox = Sandbox::default();
    let [modded, plain] = ["modded", "plain"].map(|name| format!("stick/instances/{name}"));
    for game in [&modded, &plain] {
        world.save(&sandbox.path(&format!("{game}/saves/save")));
    }
    let jar = "stick/libraries/net/minecraft/client/1.21.1/client-1.21.1.jar";
    sandbox.write(jar, zipped(&stone(BLUE)));
    sandbox.write(&format!("{modded}/mods/thing.jar"), zipped(&red_thing()));
    sandbox.write(&format!("{modded}/mods/green.jar.disabled"), zipped(&stone(GREEN)));
    sandbox.write(&format!("{modded}/mods/broken.jar"), "a download that was cut off");

    let view = |game: &str, x: &str| {
        format!("{game}/saves/{} --look game", AT_BLOCK.replacen("8.5", x, 1))
    };
    let seen = |game, x| hue(&sandbox.render(&view(game, x))[(4, 4)]);
    assert_eq!([seen(&modded, "8.5"), seen(&modded, "4.5")], [Some(RED), Some(BLUE)]);
    let result = |game| sandbox.json(&format!("render {} -o shot.png", view(game, "8.5")));
    assert!(result(&modded)["warnings"][0].as_str().unwrap().contains("broken.jar"));
    assert_eq!(result(&plain)["missing"][0], "mod:thing");
}
