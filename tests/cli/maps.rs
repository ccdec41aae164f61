//! Installing maps, and the album.

use std::fs;

use fastnbt::{Value, nbt};
use image::{Rgba, RgbaImage, imageops};
use serde_json::json;

use crate::sandbox::{Sandbox, field, map_rgba};
use crate::scenes::{meadow, write_gradient};
use crate::support::world::write_nbt;

/// A save with the pictures `a.png` and `b.png` beside it.
pub fn furnished(data_version: i32) -> Sandbox {
    let sandbox = Sandbox::with(&meadow(data_version));
    write_gradient(&sandbox, "a.png", 0);
    write_gradient(&sandbox, "b.png", 255);
    sandbox
}

pub fn map_image(sandbox: &Sandbox, name: &str) -> RgbaImage {
    let root = sandbox.nbt(name);
    let Value::ByteArray(colors) = field(&root, "data.colors") else {
        panic!("colors must be a byte array")
    };
    RgbaImage::from_fn(128, 128, |x, y| Rgba(map_rgba(colors[(y * 128 + x) as usize] as u8)))
}

pub fn install(sandbox: &Sandbox, source_and_options: &str) -> Vec<u64> {
    let result = sandbox.json(&format!("map {source_and_options} --into save"));
    result["maps"].as_array().unwrap().iter().map(|map| map["id"].as_u64().unwrap()).collect()
}

#[test]
fn maps_show_the_preview_row_by_row_and_nothing_else_changes() {
    let sandbox = furnished(3955);
    let (before, preview) = (sandbox.snapshot("save"), sandbox.render("save --maps 3x2"));
    assert_eq!(install(&sandbox, "save --maps 3x2"), [0, 1, 2, 3, 4, 5]);
    for id in 0..6 {
        let tile = imageops::crop_imm(&preview, id % 3 * 128, id / 3 * 128, 128, 128).to_image();
        assert_eq!(map_image(&sandbox, &format!("save/data/map_{id}.dat")), tile);
    }
    let after = sandbox.snapshot("save");
    assert!(before.iter().all(|(name, bytes)| after[name] == *bytes));
    assert_eq!(sandbox.render("save/data/map_0.dat"), map_image(&sandbox, "save/data/map_0.dat"));
}

#[test]
fn each_version_gets_its_own_form() {
    let overworld = || Value::String("minecraft:overworld".into());
    let (old, new) = (
        ["data/map_0.dat", "data/idcounts.dat"],
        ["data/minecraft/maps/0.dat", "data/minecraft/maps/last_id.dat"],
    );
    for (version, [map, counter], dimension, count, last_color, give) in [
        (1343, old, Value::Byte(0), ("map", Value::Short(0)), 51, "filled_map 1 0"),
        (1631, old, Value::Int(0), ("map", Value::Int(0)), 51, "filled_map{map:0}"),
        (1976, old, Value::Int(0), ("data.map", Value::Int(0)), 51, "filled_map{map:0}"),
        (2586, old, overworld(), ("data.map", Value::Int(0)), 58, "filled_map{map:0}"),
        (3837, old, overworld(), ("data.map", Value::Int(0)), 61, "filled_map[minecraft:map_id=0]"),
        (4786, new, overworld(), ("data.map", Value::Int(0)), 61, "filled_map[minecraft:map_id=0]"),
    ] {
        let sandbox = furnished(version);
        let run = sandbox.run("map a.png --into save");
        assert!(run.stdout.contains(&format!("/give @p minecraft:{give}")));
        assert_eq!(run.stderr.contains("does not lock"), version < 2566);
        let root = sandbox.nbt(&format!("save/{map}"));
        assert_eq!(
            (field(&root, "data.dimension"), field(&root, "data.trackingPosition")),
            (&dimension, &Value::Byte(0))
        );
        assert!(version < 1952 || *field(&root, "data.locked") == Value::Byte(1));
        assert!(
            matches!(field(&root, "data.colors"), Value::ByteArray(colors) if colors.iter().all(|&c| c as u8 / 4 <= last_color))
        );
        assert_eq!(*field(&sandbox.nbt(&format!("save/{counter}")), count.0), count.1);
        assert_eq!(
            sandbox.read(&format!("save/{counter}"))[0] == 0x1f,
            version >= 1952,
            "gzip came with 1.14"
        );
    }
}

#[test]
fn ids_start_above_the_counter_and_above_every_file() {
    let sandbox = furnished(3955);
    write_nbt(&sandbox.path("save/data/idcounts.dat"), &nbt!({"data": {"map": 7}}));
    assert_eq!(install(&sandbox, "a.png"), [8]);
    sandbox.write("save/data/map_40.dat", "someone else's");
    assert_eq!(install(&sandbox, "a.png"), [41]);
    assert_eq!(*field(&sandbox.nbt("save/data/idcounts.dat"), "data.map"), Value::Int(41));

    write_nbt(&sandbox.path("save/data/idcounts.dat"), &nbt!({"data": {"map": i32::MAX}}));
    sandbox.refuses("map a.png --into save", "free map ids");
    sandbox.write("save/data/idcounts.dat", "damaged");
    sandbox.refuses("map a.png --into save", "idcounts.dat");
}

#[test]
fn a_server_keeps_maps_in_its_main_world() {
    let sandbox = furnished(3955);
    for world in ["main", "main_nether", "creative"] {
        sandbox.write(&format!("server/{world}/level.dat"), sandbox.read("save/level.dat"));
        sandbox.write(&format!("server/{world}/uid.dat"), world);
    }
    fs::create_dir(sandbox.path("server/main_nether/DIM-1")).unwrap();
    sandbox.write("server/server.properties", "motd=hi\r\nlevel-name=main\r\n");
    for (id, target) in ["server", "server/main_nether", "server/creative"].into_iter().enumerate()
    {
        sandbox.run(&format!("map a.png --into {target}"));
        assert!(sandbox.path(&format!("server/main/data/map_{id}.dat")).exists(), "{target}");
    }
    sandbox.write("server/creative/uid.dat", "main");
    sandbox.run("map a.png --into server/creative");
    assert!(
        sandbox.path("server/creative/data/map_0.dat").exists(),
        "a copy of the main world is not that world"
    );
}

#[test]
fn loose_maps_need_an_id_and_replace_nothing() {
    let sandbox = furnished(3955);
    sandbox.refuses("map a.png -o out", "--first-id");
    assert!(sandbox.run("map a.png -o out --first-id 7").stderr.contains("idcounts.dat"));
    assert_eq!(map_image(&sandbox, "out/map_7.dat"), sandbox.render("a.png"));
    sandbox.refuses("map b.png --maps 2x1 -o out --first-id 6", "map_7.dat");
}

#[test]
fn a_dry_run_writes_nothing() {
    let sandbox = furnished(3955);
    let before = sandbox.snapshot("");
    assert_eq!(install(&sandbox, "a.png --maps 2x1 --dry-run"), [0, 1]);
    sandbox.run("map a.png -o out --first-id 0 --dry-run");
    assert_eq!(sandbox.snapshot(""), before);
}

#[test]
fn an_open_world_is_read_but_not_written() {
    let sandbox = furnished(3955);
    let _game = sandbox.open_in_the_game();
    sandbox.run("render save -o out.png");
    for command in ["map a.png --into save", "album undo save"] {
        let run = sandbox.attempt(command);
        assert!(run.code == 3 && run.stderr.contains("stop the server"), "{}", run.stderr);
        assert!(run.stderr.contains("--live"));
    }
    assert!(!sandbox.path("save/data").exists());
}

#[test]
fn copies_that_run_at_once_take_turns() {
    let sandbox = furnished(3955);
    let children: Vec<_> = (0..4)
        .map(|_| sandbox.command("map a.png --maps 2x1 --into save -q").spawn().unwrap())
        .collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    assert_eq!(sandbox.json("album list save")["pictures"].as_array().unwrap().len(), 4);
    assert_eq!(sandbox.json("info save")["maps"].as_array().unwrap().len(), 8);
}

#[cfg(unix)]
#[test]
fn new_files_take_after_their_neighbours() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let sandbox = furnished(3955);
    for (name, mode) in [("save", 0o770), ("save/level.dat", 0o660)] {
        fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(mode)).unwrap();
        // Only root may give a file away; for anyone else the owner stays the same throughout.
        let _ = chown(sandbox.path(name), Some(4321), Some(4321));
    }
    for source in ["a.png", "b.png"] {
        install(&sandbox, &format!("{source} --name hall"));
    }
    let stamp = |name: &str| {
        fs::metadata(sandbox.path(name)).map(|file| (file.mode(), file.uid(), file.gid())).unwrap()
    };
    for name in sandbox.snapshot("save").keys().filter(|name| !name.starts_with("region")) {
        assert_eq!(stamp(&format!("save/{name}")), stamp("save/level.dat"), "{name}");
    }
    assert_eq!(stamp("save/datapacks/blockcam/data"), stamp("save"));
}

#[test]
fn a_name_updates_its_maps_in_place_and_undo_restores_them() {
    let sandbox = furnished(3955);
    assert_eq!(install(&sandbox, "a.png --maps 2x1 --name hall"), [0, 1]);
    let first = sandbox.snapshot("save/data");
    assert_eq!(install(&sandbox, "b.png --maps 2x1 --name hall"), [0, 1]);
    sandbox.run("album show save hall -o shown.png");
    assert_eq!(sandbox.image("shown.png"), sandbox.render("b.png --maps 2x1"));

    sandbox.run("album undo save");
    assert_eq!(sandbox.snapshot("save/data"), first);
    assert_eq!(sandbox.json("album list save")["pictures"][0]["source"], "a.png");
    assert!(sandbox.run("album undo save").stdout.contains("install of \"hall\""));
    sandbox.refuses("album undo save", "no install to undo");
    sandbox.run("album redo save");
    assert_eq!(sandbox.snapshot("save/data"), first);
    sandbox.run("album redo save");
    sandbox.refuses("album redo save", "nothing to redo");
}

#[test]
fn a_removal_can_be_undone() {
    let sandbox = furnished(3955);
    install(&sandbox, "a.png --name hall");
    let before = [sandbox.snapshot("save/data"), sandbox.snapshot("save/datapacks")];
    sandbox.run("album remove save hall --delete-maps");
    assert!(sandbox.run("album undo save").stdout.contains("removal of \"hall\""));
    assert!([sandbox.snapshot("save/data"), sandbox.snapshot("save/datapacks")] == before);
}

#[test]
fn a_refusal_leaves_not_even_a_lock_file() {
    furnished(3955).refuses("album undo save", "no install to undo");
}

#[test]
fn files_of_the_user_in_our_packs_are_kept() {
    let sandbox = furnished(3955);
    install(&sandbox, "a.png --name a");
    sandbox.run("recorder install save");
    let tick = r#"{"values": ["blockcam_recorder:internal/tick", "mine:tick"]}"#;
    let theirs = [
        ("blockcam/data/minecraft/tags/block/mine.json", r#"{"values": []}"#),
        ("blockcam/data/minecraft/tags/function/load.json", r#"{"values": ["mine:load"]}"#),
        ("blockcam/data/blockcam/function/hang/b.mcfunction", "say mine"),
        ("blockcam_recorder/data/minecraft/tags/function/tick.json", tick),
    ]
    .map(|(name, text)| (format!("save/datapacks/{name}"), text));
    theirs.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox.refuses("map b.png --into save --name b", "b.mcfunction");
    for command in [
        "map b.png --into save --name a",
        "album remove save a",
        "recorder install save",
        "recorder remove save",
    ] {
        sandbox.run(command);
        assert!(
            theirs.iter().all(|(name, text)| sandbox.read(name) == text.as_bytes()),
            "{command}"
        );
    }
    assert!(sandbox.path("save/datapacks/blockcam/pack.mcmeta").exists());
    assert_eq!(sandbox.json("recorder list save")["installed"], false);
}

#[test]
fn a_server_is_never_guessed_at() {
    let sandbox = furnished(3955);
    for world in ["world", "main"] {
        meadow(3955).save(&sandbox.path(&format!("server/{world}")));
    }
    sandbox.write("server/server.properties", "level-name=gone");
    sandbox.refuses("map a.png --into server", "level-name \"gone\"");
    sandbox.write("server/server.properties", "level-name = main");
    assert!(sandbox.run("map a.png --into server").stderr.contains("and not world"));
    assert!(!sandbox.path("server/world/data").exists());
    assert!(sandbox.run("map a.png --into server/world").stderr.contains("will not see"));
    sandbox.write("server/server.properties", "level-name=../save");
    sandbox.run("map a.png --into server");
    assert!(sandbox.path("save/data/map_0.dat").exists());

    sandbox.write("server/server.properties", "level-name=main");
    for nether in ["main/DIM-1", "main_nether/DIM-1"] {
        meadow(3955).save(&sandbox.path(&format!("server/{nether}")));
        fs::remove_file(sandbox.path(&format!("server/{nether}/level.dat"))).unwrap();
    }
    let said = sandbox.run("render server --dimension nether -o a.bmp").stderr.replace('\\', "/");
    assert!(said.contains("main_nether/DIM-1/region, and not from server/main/DIM-1"), "{said}");
}

#[test]
fn ids_are_never_handed_out_twice() {
    let sandbox = furnished(3955);
    install(&sandbox, "a.png --name hall");
    let first = sandbox.read("save/data/map_0.dat");
    assert_eq!(install(&sandbox, "b.png --maps 2x1 --name hall"), [1, 2]);
    assert_eq!(sandbox.read("save/data/map_0.dat"), first);
    assert_eq!(sandbox.json("album undo save")["deleted"], json!([1, 2]));

    sandbox.run("album remove save hall");
    assert!(
        sandbox.path("save/data/map_0.dat").exists()
            && sandbox.snapshot("save/datapacks").is_empty()
    );
    assert_eq!(install(&sandbox, "a.png --name hall"), [3]);
    sandbox.run("album remove save hall --delete-maps");
    assert!(!sandbox.path("save/data/map_3.dat").exists());
    assert_eq!(install(&sandbox, "a.png --name hall"), [4]);
    sandbox.refuses("album remove save lobby", "it has hall");
}

#[test]
fn an_id_that_someone_else_now_has_is_left_alone() {
    let sandbox = furnished(3955);
    let theirs = nbt!({"data": {"colors": fastnbt::ByteArray::new(vec![9; 16384]), "xCenter": 0, "zCenter": 0}});
    for (id, command) in [
        "album undo save",
        "album remove save hall --delete-maps",
        "map b.png --into save --name hall",
    ]
    .iter()
    .enumerate()
    {
        install(&sandbox, "a.png --name hall");
        let name = format!("save/data/map_{id}.dat");
        write_nbt(&sandbox.path(&name), &theirs);
        assert!(sandbox.run(command).stderr.contains("left alone"), "{command}");
        assert_eq!(sandbox.nbt(&name), theirs);
    }
}

/// A save with one of the albums under `tests/fixtures`.
fn with_album(fixture: &str) -> Sandbox {
    let sandbox = furnished(3955);
    let fixture =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture);
    for file in crate::sandbox::files_under(&fixture) {
        sandbox.write(
            &format!("save/{}", file.strip_prefix(&fixture).unwrap().display()),
            fs::read(&file).unwrap(),
        );
    }
    sandbox
}

/// The `--fov` with which the album's first picture was taken.
fn first_fov(sandbox: &Sandbox) -> serde_json::Value {
    sandbox.json("album list save")["pictures"][0]["settings"]["fov"].clone()
}

#[test]
fn the_undo_record_of_format_1_is_the_oldest_step() {
    let sandbox = with_album("album-1");
    let installed = sandbox.read("save/data/map_0.dat");
    install(&sandbox, "a.png --name 'Front Hall'");
    sandbox.run("album undo save");
    assert!(sandbox.run("album undo save").stderr.is_empty());
    assert_eq!(first_fov(&sandbox), 90.0);
    sandbox.refuses("album undo save", "no install to undo");
    sandbox.run("album redo save");
    assert!(sandbox.read("save/data/map_0.dat") == installed && first_fov(&sandbox) == 50.0);
}

#[test]
fn an_interrupted_install_of_format_1_is_rolled_back() {
    let sandbox = with_album("album-1");
    sandbox.write("save/blockcam/unfinished", "");
    assert_eq!(first_fov(&sandbox), 90.0);
    assert_eq!(Vec::from_iter(sandbox.snapshot("save/blockcam").into_keys()), ["album.json"]);
}

#[test]
fn an_album_of_format_3_still_opens() {
    let sandbox = with_album("album-3");
    assert_eq!(first_fov(&sandbox), 50.0);
    assert_eq!(sandbox.json("album undo save --live")["restored"], json!([400_000_002]));
    assert_eq!(first_fov(&sandbox), 90.0);
    assert_eq!(install(&sandbox, "a.png --name 'Front Hall'"), [400_000_003]);
}

#[test]
fn an_album_of_format_2_still_opens() {
    let sandbox = with_album("album-2");
    let mut seen = vec![first_fov(&sandbox)];
    for command in ["undo", "redo", "redo"] {
        assert_eq!(sandbox.json(&format!("album {command} save"))["restored"], json!([0]));
        seen.push(first_fov(&sandbox));
    }
    assert_eq!(seen, [50.0, 90.0, 50.0, 30.0]);
}

#[test]
fn an_album_of_format_1_still_opens() {
    let sandbox = with_album("album-1");
    let picture = &sandbox.json("album list save")["pictures"][0];
    assert_eq!(
        (&picture["name"], &picture["settings"]["fov"]),
        (&json!("Front Hall"), &json!(50.0))
    );
    assert_eq!(sandbox.json("album undo save")["restored"], json!([0]));
    assert_eq!(sandbox.json("album list save")["pictures"][0]["settings"]["fov"], 90.0);
    assert_eq!(install(&sandbox, "a.png --name 'Front Hall'"), [0]);

    let album = String::from_utf8(sandbox.read("save/blockcam/album.json")).unwrap();
    sandbox.write("save/blockcam/album.json", album.replace("front_hall", "../../x"));
    sandbox.refuses("map a.png --into save", "album.json");
    sandbox.write("save/blockcam/album.json", r#"{"format": 4}"#);
    sandbox.refuses("map a.png --into save", "newer blockcam");
}
