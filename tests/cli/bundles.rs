//! `--bundle`.

use std::fs::File;

use serde_json::Value;
use zip::ZipArchive;

use crate::maps::{furnished, install, map_image};
use crate::sandbox::Sandbox;
use crate::walls::{frames, in_a_room};

/// Makes `upload.zip`, unpacks it in the save, and returns its report.
fn upload(sandbox: &Sandbox, line: &str) -> Value {
    let report = sandbox.json(&format!("{line} --bundle upload.zip"));
    let mut zip = ZipArchive::new(File::open(sandbox.path("upload.zip")).unwrap()).unwrap();
    zip.extract(sandbox.path("save")).unwrap();
    report
}

fn ids(report: &Value) -> Vec<i64> {
    report["maps"].as_array().unwrap().iter().map(|map| map["id"].as_i64().unwrap()).collect()
}

#[test]
fn bundles_hang_and_change_beside_each_other_and_the_album() {
    for (version, release) in [(1976, "1.14.4"), (3955, "1.21.1"), (5023, "26.3")] {
        let sandbox = furnished(version);
        install(&sandbox, "a.png --name cat");
        let before = sandbox.snapshot("save");
        let bundle = |source, name| {
            upload(
                &sandbox,
                &format!("map {source} --name {name} --maps 2x1 --game-version {release}"),
            )
        };
        let [cat, dog] = [bundle("a.png", "cat"), bundle("a.png", "dog")];
        assert!(before.iter().all(|(name, bytes)| sandbox.read(&format!("save/{name}")) == *bytes));
        let (mut game, player) = in_a_room(&sandbox, version, [0.0, 0.0]);
        for pack in ["blockcam:hang/cat", "blockcam_cat:hang/cat", "blockcam_dog:hang/dog"] {
            game.run_as(player, &format!("function {pack}"));
        }
        let shown = |game: &_| Vec::from_iter(frames(game).iter().map(|frame| game.map_in(frame)));
        assert_eq!(shown(&game), [vec![0], ids(&cat), ids(&dog)].concat());

        let newer = bundle("b.png", "cat");
        game.reload(&sandbox.path("save"));
        game.tick();
        assert_eq!(shown(&game), [vec![0], ids(&newer), ids(&dog)].concat());
        let left =
            map_image(&sandbox, &format!("save/{}", newer["maps"][0]["path"].as_str().unwrap()));
        let whole = sandbox.render(&format!("b.png --maps 2x1 --game-version {release}"));
        assert_eq!(left, image::imageops::crop_imm(&whole, 0, 0, 128, 128).to_image());

        let note = String::from_utf8(sandbox.read("save/blockcam-bundle-cat.txt")).unwrap();
        assert!(note.contains("/function blockcam_cat:hang/cat") && note.contains(release));
        assert_eq!(install(&sandbox, "a.png --name later"), [1]);
    }
}

#[test]
fn a_film_in_a_bundle_plays() {
    let sandbox = furnished(3955);
    let film = upload(&sandbox, "animate a.png b.png");
    assert!(film["warnings"][0].as_str().unwrap().contains("--game-version"));
    let (mut game, player) = in_a_room(&sandbox, 3955, [0.0, 0.0]);
    game.run_as(player, "function blockcam_upload:hang/upload");
    game.run_as(player, "function blockcam_upload:play/upload");
    (0..10).for_each(|_| game.tick());
    assert_eq!(game.map_in(frames(&game)[0]), ids(&film)[1]);
    assert_eq!(install(&sandbox, "a.png --live"), [400_000_000]);
}

#[test]
fn names_that_are_spelled_alike_get_packs_of_their_own() {
    let sandbox = furnished(3955);
    let pack =
        |name| upload(&sandbox, &format!("map a.png --name '{name}'"))["loot_tables"][0].take();
    assert_eq!(pack("My Kot"), "blockcam_my_kot:my_kot");
    assert!(pack("My Кот") != pack("My Kot") && pack("???") != pack("!!!"));
    sandbox.refuses("map a.png --bundle cat.rar", ".zip");
    sandbox.refuses("map a.png --bundle cat.zip --game-version 1.12.2", "1.14");
    sandbox.run("map a.png --bundle dry.zip --dry-run");
    assert!(!sandbox.path("dry.zip").exists());
}
