//! The asset library and baked files.

use std::fs::{self, File};
use std::io::{Cursor, Write};

use image::{ImageFormat, Rgba, RgbaImage};

use crate::sandbox::Sandbox;
use crate::support::world::World;

const BRICK: &str = "assets/t/textures/block/brick.png";

/// Stripes of `color` and grey, in frames of 16 x 16 that each differ.
fn texture(color: [u8; 3], frames: u32) -> Vec<u8> {
    let [r, g, b] = color;
    let image = RgbaImage::from_fn(16, 16 * frames, |x, y| {
        Rgba(if (x + y / 16) % 4 < 2 { [r, g, b, 255] } else { [90, 90, 90, 255] })
    });
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).unwrap();
    png.into_inner()
}

fn write_jar(sandbox: &Sandbox, name: &str, files: &[(&str, Vec<u8>)]) {
    fs::create_dir_all(sandbox.path(name).parent().unwrap()).unwrap();
    let mut jar = zip::ZipWriter::new(File::create(sandbox.path(name)).unwrap());
    for (path, bytes) in files {
        jar.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(bytes).unwrap();
    }
    jar.finish().unwrap();
}

/// A save with a mod's blocks, the mod in `mods/a.jar`, and the pack `restyle`.
fn modded() -> Sandbox {
    let mut world = World::default();
    world.fill([0, 0, 0], [7, 0, 7], "grass_block[snowy=false]");
    world.fill([1, 1, 5], [3, 2, 5], "t:brick");
    world.fill([4, 1, 4], [6, 1, 4], "t:post[lit=true]");
    world.set([5, 0, 2], "water[level=0]");
    world.player = Some([4.0, 2.0, 0.0, 5.0, 30.0]);
    let sandbox = Sandbox::with(&world);
    let post = r##"{"textures": {"side": "t:block/glow"}, "elements": [{"from": [4, 0, 4], "to": [12, 20, 12],
        "rotation": {"origin": [8, 8, 8], "axis": "y", "angle": 22.5},
        "faces": {"north": {"texture": "#side"}, "up": {"texture": "#top", "rotation": 90}}}]}"##;
    let files = [
        ("assets/t/blockstates/brick.json", r#"{"variants": {"": [{"model": "t:block/brick"}, {"model": "t:block/brick", "x": 90}]}}"#.into()),
        ("assets/t/blockstates/post.json", r#"{"multipart": [{"when": {"OR": [{"lit": "true"}]}, "apply": {"model": "t:block/post"}}]}"#.into()),
        ("assets/t/blockstates/rare.json", r#"{"variants": {"": {"model": "t:block/gone"}}}"#.into()),
        ("assets/t/models/block/brick.json", r#"{"parent": "block/cube_all", "textures": {"all": "t:block/brick"}}"#.into()),
        ("assets/t/models/block/post.json", r#"{"parent": "t:block/pole", "textures": {"top": "t:block/brick"}}"#.into()),
        ("assets/t/models/block/pole.json", post.into()),
        (BRICK, texture([200, 40, 40], 2)),
        ("assets/t/textures/block/brick.png.mcmeta", r#"{"animation": {"frames": [1, 0]}}"#.into()),
        ("assets/t/textures/block/glow.png", texture([250, 220, 0], 1)),
        ("assets/t/textures/item/stick.png", texture([1, 2, 3], 1)),
        ("assets/minecraft/textures/block/water_still.png", texture([255, 255, 255], 1)),
        ("data/minecraft/worldgen/biome/plains.json", r##"{"effects": {"grass_color": "#8040c0"}}"##.into()),
        ("t/Mod.class", "code".into()),
    ];
    write_jar(&sandbox, "mods/a.jar", &files);
    sandbox.write(&format!("restyle/{BRICK}"), texture([30, 60, 220], 1));
    sandbox.write("restyle/assets/t/textures/block/glow.png", "not a picture");
    sandbox
}

/// The save in both looks.
fn pictures(sandbox: &Sandbox, assets: &[&str]) -> [RgbaImage; 2] {
    let assets: String = assets.iter().map(|path| format!(" --assets {path}")).collect();
    ["classic", "game"]
        .map(|look| sandbox.render(&format!("save --look {look} --size 96x64{assets}")))
}

fn files(sandbox: &Sandbox, command: &str) -> Vec<String> {
    let files: Vec<String> =
        serde_json::from_value(sandbox.json(&format!("assets {command}"))["files"].take()).unwrap();
    files.iter().map(|path| path.rsplit('/').next().unwrap().to_owned()).collect()
}

#[test]
fn packs_library_and_baked_file_give_one_picture() {
    let sandbox = modded();
    let (plain, restyled) =
        (pictures(&sandbox, &["mods"]), pictures(&sandbox, &["mods", "restyle"]));
    assert!(plain != restyled && plain != pictures(&sandbox, &["builtin"]));

    sandbox.run("assets import lib.db mods");
    sandbox.run("assets bake lib.db -o game.baked");
    for form in ["lib.db", "game.baked"] {
        assert!(
            pictures(&sandbox, &[form]) == plain && pictures(&sandbox, &["restyle", form]) == plain,
            "{form}"
        );
        assert!(pictures(&sandbox, &[form, "restyle"]) == restyled, "{form}");
    }
    assert!(sandbox.run("assets import lib.db restyle").stderr.contains("glow.png"));
    sandbox.run("assets bake lib.db --keep-for save -o game.baked");
    assert!(
        pictures(&sandbox, &["lib.db"]) == restyled
            && pictures(&sandbox, &["game.baked"]) == restyled
    );
    assert!(
        !String::from_utf8_lossy(&sandbox.read("game.baked")).contains("brick"),
        "it holds no names"
    );
}

#[test]
fn export_gives_back_the_bytes_and_stays_in_its_folder() {
    let sandbox = modded();
    write_jar(
        &sandbox,
        "mods/b.jar",
        &[("assets/t/textures/../../../../out.png", texture([0; 3], 1))],
    );
    assert!(sandbox.run("assets import lib.db mods").stderr.contains("leads out"));
    sandbox.run(&format!("assets export lib.db {BRICK} -o one.png"));
    assert_eq!(sandbox.read("one.png"), texture([200, 40, 40], 2));
    assert_eq!(files(&sandbox, "export lib.db / -o pack").len(), 12);
    assert!(pictures(&sandbox, &["pack"]) == pictures(&sandbox, &["mods"]));

    let database = rusqlite::Connection::open(sandbox.path("lib.db")).unwrap();
    database.execute("UPDATE files SET path = 'z/../../out.png' WHERE path = ?", [BRICK]).unwrap();
    sandbox.refuses("assets export lib.db / -o again", "damaged");
}

#[test]
fn links_are_followed_and_survive_moves() {
    let sandbox = modded();
    sandbox.run("assets import lib.db mods");
    let before = pictures(&sandbox, &["lib.db"]);
    sandbox.run("assets move lib.db assets/t/textures art");
    sandbox.run("assets move lib.db art/block/glow.png art/item/");
    assert_eq!(
        files(&sandbox, "uses lib.db t:post"),
        ["brick.png", "brick.png.mcmeta", "glow.png", "pole.json", "post.json"]
    );
    assert_eq!(files(&sandbox, "used-by lib.db art/item/glow.png --direct"), ["pole.json"]);
    assert!(pictures(&sandbox, &["lib.db"]) == before);
    sandbox.refuses("assets move lib.db art/item/glow.png art/item/stick.png", "taken");
    sandbox.refuses("assets move lib.db art ../art", "inside the library");
    sandbox.refuses("assets move lib.db art art/deeper", "inside the library");

    // A newer pack replaces a file where it now lies.
    sandbox.run("assets import lib.db restyle");
    let entry = &sandbox.json("assets list lib.db art/block")["entries"][0];
    assert!(
        entry["path"] == "art/block/brick.png"
            && entry["pack"].as_str().unwrap().ends_with("restyle")
    );
}

#[test]
fn a_file_in_use_goes_only_by_force_and_then_dangles() {
    let sandbox = modded();
    sandbox.run("assets import lib.db mods");
    assert!(sandbox.run("assets check lib.db").stderr.contains(
        "a.jar: assets/t/blockstates/rare.json refers to assets/t/models/block/gone.json"
    ));
    sandbox.refuses(&format!("assets remove lib.db {BRICK}"), "assets/t/models/block/post.json");
    assert_eq!(files(&sandbox, "remove lib.db assets/t/textures/item"), ["stick.png"]);
    sandbox.run(&format!("assets remove lib.db {BRICK} --force"));
    assert!(sandbox.run("assets check lib.db").stderr.contains(&format!("refers to {BRICK}")));
    sandbox.run("assets import lib.db restyle");
    assert_eq!(
        files(&sandbox, &format!("used-by lib.db {BRICK} --direct")),
        ["brick.json", "post.json"]
    );
}

#[test]
fn pruning_keeps_the_picture_and_compacting_gives_back_the_space() {
    let sandbox = modded();
    let mut rng = fastrand::Rng::with_seed(9);
    let noise = RgbaImage::from_fn(128, 128, |_, _| Rgba(rng.u32(..).to_le_bytes()));
    fs::create_dir_all(sandbox.path("mods/big/assets/t/textures/gui")).unwrap();
    noise.save(sandbox.path("mods/big/assets/t/textures/gui/noise.png")).unwrap();
    sandbox.run("assets import lib.db mods");
    let (before, size) = (pictures(&sandbox, &["lib.db"]), sandbox.read("lib.db").len());
    assert_eq!(files(&sandbox, "prune lib.db --dry-run"), ["noise.png"]);
    assert_eq!(
        files(&sandbox, "prune lib.db --keep-for save"),
        ["rare.json", "noise.png", "stick.png"]
    );
    World::default().save(&sandbox.path("empty"));
    sandbox.refuses("assets prune lib.db --keep-for empty", "no finished chunk");
    sandbox.refuses("assets bake lib.db -o mods/a.jar", "not a baked file");
    sandbox.run("assets compact lib.db");
    assert!(
        pictures(&sandbox, &["lib.db"]) == before && sandbox.read("lib.db").len() < size - 60_000
    );
}

#[test]
fn an_import_that_fails_changes_nothing() {
    let sandbox = modded();
    sandbox.write("mods/z.jar", "not a jar");
    sandbox.refuses("assets import lib.db mods", "z.jar");
    sandbox.run("assets import lib.db restyle");
    // The disk fills up, as it were, after most of the jar has gone in.
    let trigger = "CREATE TRIGGER full BEFORE INSERT ON files WHEN new.type = 'biome' BEGIN SELECT RAISE(FAIL, 'disk full'); END";
    rusqlite::Connection::open(sandbox.path("lib.db")).unwrap().execute_batch(trigger).unwrap();
    sandbox.refuses("assets import lib.db mods/a.jar", "disk full");
    sandbox.refuses("assets import mods/a.jar lib.db", "lib.db");
    sandbox.refuses("assets import mods/a.jar restyle", "not an asset library");
}

#[test]
fn damage_is_found() {
    let sandbox = modded();
    sandbox.run("assets import lib.db mods");
    sandbox.run("assets bake lib.db -o game.baked");
    let (library, baked) = (sandbox.read("lib.db"), sandbox.read("game.baked"));
    for at in [9, 12, 16, 24, baked.len() / 2, baked.len() - 1] {
        let mut altered = baked.clone();
        altered[at] ^= 1;
        for bytes in [&altered, &baked[..at.max(3)]] {
            sandbox.write("bad.baked", bytes);
            sandbox.refuses("render save --assets bad.baked -o out.png", "bake again");
        }
    }
    sandbox.write("cut.db", &library[..library.len() / 2]);
    sandbox.refuses("assets check cut.db", "damaged");
    rusqlite::Connection::open(sandbox.path("lib.db"))
        .unwrap()
        .execute("UPDATE files SET crc32 = 1 WHERE path = ?", [BRICK])
        .unwrap();
    sandbox.refuses("assets check lib.db", BRICK);
    sandbox.refuses("assets bake lib.db -o game.baked", BRICK);
}

#[test]
fn format_1_still_opens_and_a_newer_one_is_refused() {
    let sandbox = modded();
    let expected = pictures(&sandbox, &["mods"]);
    // Where each keeps the low byte of its format's number.
    for (name, format_at) in [("library-1.db", 63), ("assets-1.baked", 8)] {
        let mut bytes =
            fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        sandbox.write(name, &bytes);
        assert!(pictures(&sandbox, &[name]) == expected, "{name}");
        bytes[format_at] = 3;
        sandbox.write(name, &bytes);
        sandbox.refuses(&format!("render save --assets {name} -o out.png"), "newer blockcam");
    }
}

#[cfg(unix)]
#[test]
fn a_folder_may_hold_more_jars_than_can_be_open() {
    let sandbox = modded();
    let expected = pictures(&sandbox, &["mods"]);
    for number in 0..100 {
        let name = format!("assets/m{number}/blockstates/a.json");
        write_jar(&sandbox, &format!("mods/m{number}.jar"), &[(&name, "{}".into())]);
    }
    for line in ["assets import lib.db mods", "render save --size 96x64 --assets mods -o out.png"] {
        let mut limited = std::process::Command::new("sh");
        limited.args([
            "-c",
            r#"ulimit -n 32 && exec "$0" --threads 2 "$@""#,
            env!("CARGO_BIN_EXE_blockcam"),
        ]);
        let run = limited.args(line.split(' ')).current_dir(sandbox.path("")).output().unwrap();
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    }
    assert!(sandbox.image("out.png") == expected[0] && pictures(&sandbox, &["lib.db"]) == expected);
}

#[test]
fn an_export_that_fails_changes_no_file() {
    let sandbox = Sandbox::default();
    // A jar can hold a file and a folder of one name, which shows only when the file is put in place.
    let names = ["a.json", "b.json", "c.json", "c.json/d.json"]
        .map(|name| format!("assets/t/models/{name}"));
    write_jar(&sandbox, "a.jar", &names.each_ref().map(|name| (name.as_str(), "{}".into())));
    sandbox.run("assets import lib.db a.jar");
    sandbox.write("out/assets/t/models/a.json", "mine");
    sandbox.refuses("assets export lib.db / -o out", "c.json");

    sandbox.run("assets move lib.db assets/t/models/a.json lib.db");
    sandbox.refuses("assets export lib.db lib.db -o .", "the library itself");
}

#[test]
fn a_jar_may_be_packed_with_deflate64() {
    let sandbox = Sandbox::default();
    sandbox.write("a.jar", include_bytes!("../fixtures/deflate64.jar"));
    sandbox.run("assets import lib.db a.jar");
    sandbox.run("assets export lib.db assets/t/models/a.json -o a.json");
    assert_eq!(sandbox.read("a.json"), format!("{{{}}}", " ".repeat(70_000)).as_bytes());
}
