//! Runs the data pack that gives, hangs and plays pictures.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, IVec3};
use serde_json::json;

use crate::interpreter::{Entity, Game, MAX_CHAIN, snbt};
use crate::maps::{furnished, map_image};
use crate::sandbox::{Sandbox, field};

const EYE: DVec3 = DVec3::new(0.0, 1.62, 0.0);

/// A player at the middle of a stone room.
pub fn in_a_room(sandbox: &Sandbox, data_version: i32, rotation: [f64; 2]) -> (Game, usize) {
    let mut game = Game::load(&sandbox.path("save"), data_version);
    let cells = (0..15 * 15 * 15).map(|at| [at % 15 - 7, at / 15 % 15 - 7, at / 225 - 7]);
    let walls = cells.filter(|cell: &[i32; 3]| cell.iter().any(|n| n.abs() == 7));
    game.blocks = walls.map(|[x, y, z]| ([x, y + 64, z], "stone")).collect();
    let player = game.spawn("player", [0.4, 63.0, 0.3], rotation);
    (game, player)
}

/// Any marker that was left behind counts too.
pub fn frames(game: &Game) -> Vec<&Entity> {
    game.living().filter(|entity| entity.kind != "player").collect()
}

fn heading([yaw, pitch]: [f64; 2]) -> DVec3 {
    let (turn, tilt) = (yaw.to_radians(), pitch.to_radians());
    DVec3::new(-turn.sin() * tilt.cos(), -tilt.sin(), turn.cos() * tilt.cos())
}

/// A face of a block.
#[derive(Debug, PartialEq)]
struct Hit {
    block: IVec3,
    normal: IVec3,
}

/// Hangs the picture `hall`, which is one map, and takes it down again.
fn hang_from(game: &mut Game, eye: DVec3, rotation: [f64; 2]) -> Option<Hit> {
    game.entities.clear();
    let player = game.spawn("player", (eye - EYE).into(), rotation);
    game.run_as(player, "function blockcam:hang/hall");
    assert!(frames(game).len() <= 1);
    frames(game).first().map(|frame| {
        let [normal, ..] = orientation(frame);
        Hit { block: frame.pos.floor().as_ivec3() - normal, normal }
    })
}

/// Intersects the ray with the box of every block, and keeps the nearest within reach.
fn cast(solids: &[IVec3], eye: DVec3, heading: DVec3) -> Option<Hit> {
    let entry = |&block: &IVec3| {
        let [low, high] = [block, block + 1].map(|corner| (corner.as_dvec3() - eye) / heading);
        let (near, far) = (low.min(high), low.max(high).min_element());
        let axis = IVec3::AXES[near.max_position()];
        let hit = Hit { block, normal: -axis * heading.signum().as_ivec3() };
        (0.0..far.min(16.0)).contains(&near.max_element()).then_some((near.max_element(), hit))
    };
    solids.iter().filter_map(entry).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hit)| hit)
}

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
        let (mut game, player) = in_a_room(&sandbox, 3955, [yaw, pitch]);
        game.run_as(player, "function blockcam:hang/hall");
        let hung: BTreeMap<_, _> =
            frames(&game).into_iter().map(|frame| (game.map_in(frame) as i32, frame)).collect();
        assert_eq!((hung.len(), frames(&game).len()), (6, 6));

        let ahead = heading([yaw, pitch]);
        let viewers_right = heading([yaw + 90.0, 0.0]);
        let corner = hung[&3].pos.floor().as_ivec3();
        assert!(
            (hung[&3].pos + 0.5 - DVec3::new(0.4, 64.62, 0.3)).reject_from(ahead).length() < 0.9,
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
                game.blocks.contains_key(&(block - facing).to_array())
                    && !game.blocks.contains_key(&block.to_array())
            );
        }
    }
}

#[test]
fn facing_nothing_hangs_nothing_and_says_so() {
    let sandbox = furnished(3955);
    sandbox.run("map a.png --into save --name hall");
    let (mut game, player) = in_a_room(&sandbox, 3955, [0.0, 0.0]);
    game.blocks.clear();
    game.run_as(player, "function blockcam:hang/hall");
    assert!(frames(&game).is_empty() && game.chat[0].contains("Look at a wall"));
}

#[test]
fn the_block_under_the_crosshair_is_picked_past_plants_and_lights() {
    let solid = ["stone", "glass", "barrier", "oak_leaves", "crimson_stem", "grass_block"];
    for (version, middle, open) in [
        (1519, [0, 64, 0], ["grass", "wall_sign", "torch", "water", "snow"]),
        (2567, [-500, 30, 77], ["grass", "oak_sign", "soul_torch", "vine", "red_carpet"]),
        (3465, [9, -30, -9], ["grass", "light", "wall_torch", "tall_grass", "rail"]),
        (5023, [29_000_000, 200, -29_000_000], ["short_grass", "light", "poppy", "lava", "bush"]),
    ] {
        let sandbox = furnished(version);
        sandbox.run("map a.png --into save --name hall");
        let mut game = Game::load(&sandbox.path("save"), version);
        let mut random = fastrand::Rng::with_seed(version as u64);
        let mut solids = Vec::new();
        for at in 0..31 * 31 * 31 {
            let offset = IVec3::new(at % 31, at / 31 % 31, at / (31 * 31)) - 15;
            let block = IVec3::from(middle) + offset;
            if offset.y == -4 || offset.abs().max_element() > 1 && random.u8(..16) == 0 {
                game.blocks.insert(block.into(), solid[random.usize(..solid.len())]);
                solids.push(block);
            } else if random.bool() {
                game.blocks.insert(block.into(), open[random.usize(..open.len())]);
            }
        }
        let mut normals = BTreeSet::new();
        for _ in 0..500 {
            let eye = IVec3::from(middle).as_dvec3() + DVec3::from([(); 3].map(|()| random.f64()));
            let rotation = [random.f64() * 720.0 - 360.0, random.f64() * 180.0 - 90.0];
            let hit = hang_from(&mut game, eye, rotation);
            assert_eq!(hit, cast(&solids, eye, heading(rotation)), "{eye} {rotation:?}");
            normals.insert(hit.map(|hit| hit.normal.to_array()));
        }
        assert_eq!(normals.len(), 7, "the aims should meet all six faces, and sometimes nothing");
    }
}

#[test]
fn edges_and_the_top_of_the_world_are_no_obstacle() {
    let sandbox = furnished(3955);
    sandbox.run("map a.png --into save --name hall");
    let (mut game, _) = in_a_room(&sandbox, 3955, [0.0; 2]);
    let hit = |block: [i32; 3], normal| Some(Hit { block: block.into(), normal });
    // Along the edges of blocks, and through them into the corner of the room.
    let on_an_edge = DVec3::new(0.0, 64.5, 0.0);
    assert_eq!(hang_from(&mut game, on_an_edge, [0.0, 0.0]), hit([0, 64, 7], IVec3::NEG_Z));
    let cornered = hang_from(&mut game, on_an_edge + 0.5, [-45.0, -1.0]);
    assert!([hit([6, 65, 7], IVec3::NEG_Z), hit([7, 65, 6], IVec3::NEG_X)].contains(&cornered));

    assert_eq!(hang_from(&mut game, DVec3::new(7.5, 64.5, 0.5), [0.0, 0.0]), None, "in a wall");
    game.blocks.insert([0, 319, 0], "stone");
    let above = DVec3::new(0.5, 325.0, 0.5);
    assert_eq!(hang_from(&mut game, above, [45.0, 90.0]), hit([0, 319, 0], IVec3::Y));
}

#[test]
fn a_picture_of_2500_maps_hangs_within_one_chain() {
    for version in [3465, 3955] {
        // A diagonal crosses the most blocks.
        let cost = |maps: u32| {
            let sandbox = furnished(version);
            sandbox.run(&format!("map a.png --maps {maps}x1 --into save --name hall"));
            let mut game = Game::load(&sandbox.path("save"), version);
            game.blocks.insert([10, 74, 10], "stone");
            let player = game.spawn("player", [0.9, 63.27, 0.88], [-45.0, -35.26]);
            game.run_as(player, "function blockcam:hang/hall");
            assert_eq!(frames(&game).len(), maps as usize);
            game.chain
        };
        let (first, each) = (cost(1), cost(2) - cost(1));
        assert!(first + 2499 * each < MAX_CHAIN, "{first} and {each} a map");
    }
}

#[test]
fn stages_count_towards_the_chain_from_1_20_3() {
    for (version, cost) in [(3578, 3), (3698, 8)] {
        let sandbox = Sandbox::default();
        sandbox.write("save/datapacks/p/pack.mcmeta", "{}");
        sandbox.write(
            "save/datapacks/p/data/p/functions/f.mcfunction",
            "execute as @e at @s run tag @s add a\nexecute if entity @e[tag=b] as @e at @s run kill @s",
        );
        let mut game = Game::load(&sandbox.path("save"), version);
        let [pig, _] = [(); 2].map(|()| game.spawn("pig", [0.0; 3], [0.0; 2]));
        game.run_as(pig, "function p:f");
        assert_eq!(game.chain, cost);
    }
}

#[test]
fn each_version_gets_its_own_pack() {
    let tagged =
        r#"{map:1,display:{Name:"{\"italic\":false,\"text\":\"hall (row 1, column 2)\"}"}}"#;
    let with_json =
        r#"[minecraft:map_id=1,minecraft:item_name="{\"text\":\"hall (row 1, column 2)\"}"]"#;
    let with_component = r#"[minecraft:map_id=1,minecraft:item_name="hall (row 1, column 2)"]"#;
    for (version, format, kind, item) in [
        (1631, ("pack_format", 4), "item_frame", tagged),
        (3700, ("pack_format", 26), "glow_item_frame", tagged),
        (3837, ("pack_format", 41), "glow_item_frame", with_json),
        (4189, ("pack_format", 61), "glow_item_frame", with_json),
        (4325, ("pack_format", 71), "glow_item_frame", with_component),
        (5023, ("min_format", 121), "glow_item_frame", with_component),
    ] {
        let sandbox = furnished(version);
        sandbox.run("map a.png --maps 2x1 --into save --name hall");
        let meta: serde_json::Value =
            serde_json::from_slice(&sandbox.read("save/datapacks/blockcam/pack.mcmeta")).unwrap();
        assert_eq!(meta["pack"][format.0], format.1);
        let (mut game, player) = in_a_room(&sandbox, version, [0.0, 0.0]);
        game.run_as(player, "function blockcam:give/hall");
        game.run_as(player, "function blockcam:hang/hall");
        assert_eq!(
            (game.given[1].as_str(), frames(&game)[1].kind.as_str(), game.map_in(frames(&game)[1])),
            (&*format!("minecraft:filled_map{item}"), kind, 1)
        );
    }
}

#[test]
fn a_loot_table_drops_every_map_with_its_name() {
    for (version, folder) in [(2586, "loot_tables"), (3839, "loot_tables"), (5023, "loot_table")] {
        let sandbox = furnished(version);
        let result = sandbox.json("map a.png --maps 1x2 --into save --name 'Clue One'");
        assert_eq!(result["loot_tables"][0], "blockcam:clue_one");
        let path = format!("save/datapacks/blockcam/data/blockcam/{folder}/clue_one.json");
        let table: serde_json::Value = serde_json::from_slice(&sandbox.read(&path)).unwrap();
        let [_, pool] = &table["pools"].as_array().unwrap()[..] else { panic!("two pools") };
        let entry = &pool["entries"][0];
        let name = "Clue One (row 2, column 1)";
        match version {
            2586 => {
                let tag = snbt(entry["functions"][0]["tag"].as_str().unwrap());
                assert_eq!(field(&tag, "map").as_i64(), Some(1));
                assert!(field(&tag, "display.Name").as_str().unwrap().contains(name));
            }
            3839 => assert_eq!(
                entry["functions"][0]["components"],
                json!({"minecraft:map_id": 1, "minecraft:item_name": json!({"text": name}).to_string()})
            ),
            _ => assert_eq!(
                entry["modifier"]["components"],
                json!({"minecraft:map_id": 1, "minecraft:item_name": name})
            ),
        }
        sandbox.run("album remove save 'Clue One'");
        assert!(sandbox.snapshot("save/datapacks").is_empty());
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
        let (mut game, player) = in_a_room(&sandbox, 3955, [0.0, 0.0]);
        game.run_as(player, &format!("function blockcam:hang/{key}"));
        assert_eq!(game.living().count(), 2);
        game.run_as(player, &format!("function blockcam:give/{key}"));
        let quoted = game.given[0].split_once("item_name=").unwrap().1.strip_suffix(']').unwrap();
        let json: String = serde_json::from_str(quoted).unwrap();
        assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["text"], name);
    }
    sandbox.refuses("map a.png --into save --name 'a\nop me'", "one line");
}

#[test]
fn a_film_preloads_plays_in_order_and_stops() {
    let sandbox = furnished(3955);
    let film = "animate save --orbit 4,5,-5 --frames 3 --fps 5";
    sandbox.run(&format!("{film} --into save --name tour"));
    sandbox.run(&format!("{film} -o {{frame}}.png"));
    let (mut game, player) = in_a_room(&sandbox, 3955, [0.0, 0.0]);
    game.run_as(player, "function blockcam:hang/tour");
    assert_eq!(field(&frames(&game)[0].nbt, "Silent").as_i64(), Some(1));

    let watch = |game: &mut Game, ticks| {
        let shown: Vec<_> =
            (0..ticks).map(|_| (game.map_in(frames(game)[0]), game.tick()).0).collect();
        shown.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect::<Vec<_>>()
    };
    // Starting it twice must not make it run twice as fast.
    (0..2).for_each(|_| game.run_as(player, "function blockcam:play/tour"));
    assert_eq!(
        watch(&mut game, 48),
        [(0, 10), (1, 10), (2, 10), (0, 4), (1, 4), (2, 5), (0, 4), (1, 1)]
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

#[test]
fn a_player_who_rejoins_gets_every_frame_within_ten_rounds() {
    for (count, ticks) in [(60, 2), (4, 1), (5, 1), (7, 2), (5, 5), (6, 3), (7, 1), (2, 4)] {
        let sandbox = furnished(3955);
        let fps = 20.0 / f64::from(ticks);
        let film = format!("animate save --orbit 4,5,-5 --frames {count} --fps {fps}");
        let installed = sandbox.json(&format!("{film} --into save --name tour"));
        let maps = installed["maps"].as_array().unwrap().iter();
        let ids: BTreeSet<i64> = maps.map(|map| map["id"].as_i64().unwrap()).collect();
        assert_eq!(ids.len(), count as usize);
        for delay in 0..10 {
            let (mut game, player) = in_a_room(&sandbox, 3955, [0.0, 0.0]);
            let wait = |game: &mut Game, ticks: u32| (0..ticks).for_each(|_| game.tick());
            game.run_as(player, "function blockcam:hang/tour");
            wait(&mut game, delay);
            game.run_as(player, "function blockcam:play/tour");
            wait(&mut game, 10 * count);
            assert_eq!(game.sent_maps, ids, "the first round sends them all");

            game.sent_maps.clear();
            wait(&mut game, 10 * (count * ticks + 3));
            assert_eq!(game.sent_maps, ids, "{count} frames of {ticks} ticks, after {delay}");
        }
    }
}
