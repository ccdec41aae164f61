//! Runs the data pack that gives, hangs and plays pictures.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3};

use crate::game::{Entity, Game};
use crate::kit::{Sandbox, field};
use crate::maps::{furnished, map_image};

/// A player at the middle of a stone room.
fn in_a_room(sandbox: &Sandbox, folder: &str, rotation: [f64; 2]) -> (Game, usize) {
    let mut game = Game::load(&sandbox.path("save"), folder);
    let cells = (0..15 * 15 * 15).map(|at| [at % 15 - 7, at / 15 % 15 - 7, at / 225 - 7]);
    game.blocks = cells.filter(|cell: &[i32; 3]| cell.iter().any(|n| n.abs() == 7)).collect();
    let player = game.spawn("player", [0.4, -1.0, 0.3], rotation);
    (game, player)
}

fn frames(game: &Game) -> Vec<&Entity> {
    game.living().filter(|entity| entity.kind != "player").collect()
}

fn map_id(frame: &Entity, path: &str) -> i64 {
    field(&frame.nbt, path).as_i64().unwrap()
}

const COMPONENT: &str = "Item.components.minecraft:map_id";

/// Which way a frame looks, and where its picture's right and top lie, as the game draws it.
fn orientation(frame: &Entity) -> [IVec3; 3] {
    let [facing, mut right, mut top] = match field(&frame.nbt, "Facing").as_i64().unwrap() {
        0 => [IVec3::NEG_Y, IVec3::X, IVec3::Z],
        1 => [IVec3::Y, IVec3::X, IVec3::NEG_Z],
        2 => [IVec3::NEG_Z, IVec3::NEG_X, IVec3::Y],
        3 => [IVec3::Z, IVec3::X, IVec3::Y],
        4 => [IVec3::NEG_X, IVec3::Z, IVec3::Y],
        _ => [IVec3::X, IVec3::NEG_Z, IVec3::Y],
    };
    for _ in 0..field(&frame.nbt, "ItemRotation").as_i64().unwrap() {
        (right, top) = (-top, right);
    }
    [facing, right, top]
}

#[test]
fn a_picture_hangs_upright_on_whatever_the_player_faces() {
    let sandbox = furnished(3955);
    sandbox.run("map a.png --maps 3x2 --into save --name hall");
    for (yaw, pitch) in [0.0, 100.0, -170.0, 265.0]
        .into_iter()
        .flat_map(|yaw: f64| [-75.0, 8.0, 60.0].map(|pitch: f64| (yaw, pitch)))
    {
        let (mut game, player) = in_a_room(&sandbox, "function", [yaw, pitch]);
        game.run_as(player, "function blockcam:hang/hall");
        let hung: BTreeMap<_, _> = frames(&game)
            .into_iter()
            .map(|frame| (map_id(frame, COMPONENT) as i32, frame))
            .collect();
        assert_eq!((hung.len(), frames(&game).len()), (6, 6));

        let (turn, tilt) = (yaw.to_radians(), pitch.to_radians());
        let ahead = DVec3::new(-turn.sin() * tilt.cos(), -tilt.sin(), turn.cos() * tilt.cos());
        let viewers_right = DVec3::new(-turn.cos(), 0.0, -turn.sin());
        let corner = hung[&3].pos.floor().as_ivec3();
        assert!(
            (hung[&3].pos - DVec3::new(0.4, 0.62, 0.3)).reject_from(ahead).length() < 0.9,
            "it starts where they look"
        );
        for (id, frame) in hung {
            let [facing, right, top] = orientation(frame);
            assert!(
                right.as_dvec3().dot(viewers_right) > 0.9
                    && top.as_dvec3().dot(viewers_right.cross(ahead)) > 0.7
            );
            let block = frame.pos.floor().as_ivec3();
            assert_eq!(block, corner + right * (id % 3) + top * (1 - id / 3), "{yaw} {pitch}");
            assert!(
                game.blocks.contains(&(block - facing).to_array())
                    && !game.blocks.contains(&block.to_array())
            );
        }
    }
}

#[test]
fn facing_nothing_hangs_nothing_and_says_so() {
    let sandbox = furnished(3955);
    sandbox.run("map a.png --into save --name hall");
    let (mut game, player) = in_a_room(&sandbox, "function", [0.0, 0.0]);
    game.blocks.clear();
    game.run_as(player, "function blockcam:hang/hall");
    assert!(frames(&game).is_empty() && game.chat[0].contains("Look at a wall"));
}

#[test]
fn each_version_gets_its_own_pack() {
    for (version, folder, format, kind, id_path, item) in [
        (
            1631,
            "functions",
            ("pack_format", 4),
            "item_frame",
            "Item.tag.map",
            "minecraft:filled_map{map:1}",
        ),
        (
            3700,
            "functions",
            ("pack_format", 26),
            "glow_item_frame",
            "Item.tag.map",
            "minecraft:filled_map{map:1}",
        ),
        (
            3837,
            "functions",
            ("pack_format", 41),
            "glow_item_frame",
            COMPONENT,
            "minecraft:filled_map[minecraft:map_id=1]",
        ),
        (
            5023,
            "function",
            ("min_format", 121),
            "glow_item_frame",
            COMPONENT,
            "minecraft:filled_map[minecraft:map_id=1]",
        ),
    ] {
        let sandbox = furnished(version);
        sandbox.run("map a.png --maps 2x1 --into save --name hall");
        let meta: serde_json::Value =
            serde_json::from_slice(&sandbox.read("save/datapacks/blockcam/pack.mcmeta")).unwrap();
        assert_eq!(meta["pack"][format.0], format.1);
        let (mut game, player) = in_a_room(&sandbox, folder, [0.0, 0.0]);
        game.run_as(player, "function blockcam:give/hall");
        game.run_as(player, "function blockcam:hang/hall");
        assert_eq!(
            (
                game.given[1].as_str(),
                frames(&game)[1].kind.as_str(),
                map_id(frames(&game)[1], id_path)
            ),
            (item, kind, 1)
        );
    }
}

#[test]
fn a_name_is_only_text() {
    let sandbox = furnished(3955);
    for (name, key) in [
        ("../../Op \"]} run kill @a", "op_run_kill_a"),
        ("世界", "shijie"),
        ("世界!", "shijie_2"),
        ("CON", "con_map"),
    ] {
        let result = sandbox.json(&format!("map a.png --into save --name '{name}'"));
        assert_eq!(
            (result["name"].as_str(), result["functions"][1].as_str()),
            (Some(name), Some(&*format!("blockcam:hang/{key}")))
        );
        let (mut game, player) = in_a_room(&sandbox, "function", [0.0, 0.0]);
        game.run_as(player, &format!("function blockcam:hang/{key}"));
        assert_eq!(game.living().count(), 2);
    }
    sandbox.refuses("map a.png --into save --name 'a\nop me'", "one line");
}

#[test]
fn a_film_preloads_plays_in_order_and_stops() {
    let sandbox = furnished(3955);
    let film = "animate save --orbit 4,5,-5 --frames 3 --fps 5";
    sandbox.run(&format!("{film} --into save --name tour"));
    sandbox.run(&format!("{film} -o {{frame}}.png"));
    let (mut game, player) = in_a_room(&sandbox, "function", [0.0, 0.0]);
    game.run_as(player, "function blockcam:hang/tour");
    assert_eq!(field(&frames(&game)[0].nbt, "Silent").as_i64(), Some(1));

    let watch = |game: &mut Game, ticks| {
        let shown: Vec<_> =
            (0..ticks).map(|_| (map_id(frames(game)[0], COMPONENT), game.tick()).0).collect();
        shown.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect::<Vec<_>>()
    };
    // Starting it twice must not make it run twice as fast.
    (0..2).for_each(|_| game.run_as(player, "function blockcam:play/tour"));
    assert_eq!(
        watch(&mut game, 47),
        [(0, 10), (1, 10), (2, 10), (0, 4), (1, 4), (2, 4), (0, 4), (1, 1)]
    );
    game.run_as(player, "function blockcam:stop/tour");
    assert_eq!(watch(&mut game, 30), [(1, 30)]);
    for id in 0..3 {
        assert_eq!(
            map_image(&sandbox, &format!("save/data/map_{id}.dat")),
            sandbox.image(&format!("000{id}.png"))
        );
    }
}
