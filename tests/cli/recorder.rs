//! Runs the recorder's pack, and takes what it kept the whole way to pictures.

use std::path::Path;

use fastnbt::nbt;
use serde_json::{Value, json};

use crate::films::frames_of;
use crate::interpreter::Game;
use crate::private_storage::{SLOT, STORAGE};
use crate::sandbox::{Sandbox, files_under};
use crate::support::world::{World, write_nbt};

const TRIGGER: &str = "trigger blockcam.rec";

/// A chequered floor with the recorder installed, and the game that has loaded it.
pub fn installed(data_version: i32) -> (Sandbox, Game) {
    let mut world = World::default();
    world.data_version = data_version;
    for (x, z) in (0..16).flat_map(|x| (0..16).map(move |z| (x, z))) {
        world.set([x, 4, z], ["stone", "sand", "red_wool"][(x + 2 * z) as usize % 3]);
    }
    let sandbox = Sandbox::with(&world);
    sandbox.run("recorder install save");
    let game = Game::load(&sandbox.path("save"), data_version);
    (sandbox, game)
}

fn join(game: &mut Game, name: &str) -> usize {
    let player = game.spawn("player", [2.0, 6.0, 1.0], [0.0, 30.0]);
    game.entities[player].holder = name.to_owned();
    game.tick();
    player
}

fn last_parts(game: &Game) -> Vec<Value> {
    serde_json::from_str(game.chat.last().unwrap()).unwrap()
}

fn last_said(game: &Game) -> String {
    last_parts(game).iter().map(|part| part["text"].as_str().unwrap()).collect()
}

/// Opens the controls and clicks one, as a player without operator rights.
fn click(game: &mut Game, player: usize, label: &str, [event, field]: [&str; 2]) {
    game.run_as(player, TRIGGER);
    game.tick();
    let parts = last_parts(game);
    let click =
        &parts.iter().find(|part| part["text"].as_str().unwrap().contains(label)).unwrap()[event];
    assert_eq!(click["action"], "run_command");
    let command = click[field].as_str().unwrap().strip_prefix('/').unwrap();
    assert!(command.starts_with(TRIGGER));
    game.run_as(player, command);
    game.tick();
}

fn call(game: &mut Game, entity: usize, function: &str) {
    game.run_as(entity, &format!("function blockcam_recorder:{function}"));
}

/// Each take's name, kind and length.
fn listed(sandbox: &Sandbox, game: &Game) -> Vec<String> {
    game.save(&sandbox.path("save"), false);
    let line = |take: &Value| {
        format!("{} {} {:.1}", take["name"], take["kind"], take["seconds"].as_f64().unwrap())
    };
    takes(sandbox).iter().map(|take| line(take).replace('"', "")).collect()
}

fn takes(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.json("recorder list save")["takes"].as_array().unwrap().clone()
}

#[test]
fn a_clicked_flight_becomes_a_gif_in_real_time_in_every_version() {
    let (old, new) = (["clickEvent", "value"], ["click_event", "command"]);
    for (version, spelling) in [(2566, old), (3955, old), (4189, old), (4325, new), (5023, new)] {
        let (sandbox, mut game) = installed(version);
        let alex = join(&mut game, "Alex");
        click(&mut game, alex, "Keep this view", spelling);
        assert!(last_said(&game).ends_with("blockcam render SAVE --take Alex:1"));
        click(&mut game, alex, "Record", spelling);
        for _ in 0..20 {
            game.entities[alex].pos.x += 0.5;
            game.entities[alex].rotation[0] += 2.0;
            game.tick();
        }
        game.run_as(alex, &format!("{TRIGGER} set 4"));
        game.tick();
        assert!(last_said(&game).ends_with("blockcam animate SAVE --take Alex:2"));
        game.save(&sandbox.path("save"), version >= 4772);

        sandbox.run("animate save --take alex -o flight.gif");
        let frames = frames_of(&sandbox, "flight.gif");
        assert!(frames.len() == 11 && frames.iter().all(|(_, milliseconds)| *milliseconds == 100));
        for (frame, pose) in [
            (0, "--take Alex:1"),
            (3, "--pos 5,6,1 --yaw 12 --pitch 30"),
            (10, "--pos 12,6,1 --yaw 40 --pitch 30"),
        ] {
            assert!(
                frames[frame].0 == sandbox.render(&format!("save {pose}")),
                "{version}: {pose}"
            );
        }
        assert!(frames[0].0 != frames[3].0);
    }
}

#[test]
fn two_players_record_at_once() {
    let (sandbox, mut game) = installed(3955);
    let players @ [alex, steve] = ["Alex", "Steve"].map(|name| join(&mut game, name));
    let fly = |game: &mut Game, ticks| {
        for _ in 0..ticks {
            game.entities[alex].pos.x += 0.25;
            game.entities[steve].pos.z += 0.125;
            game.tick();
        }
    };
    players.into_iter().for_each(|player| game.run_as(player, &format!("{TRIGGER} set 3")));
    game.tick();
    fly(&mut game, 8);
    call(&mut game, alex, "stop");
    fly(&mut game, 32);
    assert_eq!(listed(&sandbox, &game), ["Alex:1 flight 0.4", "Steve:1 flight 2.0"]);
    for (name, fps, frames, end) in [("Alex", 10, 5, "4,6,1"), ("Steve", 25, 51, "2,6,6")] {
        let film = sandbox
            .json(&format!("animate save --take {name} --fps {fps} --pitch 40 -o film.apng"));
        assert_eq!(film["frames"], frames);
        let last = frames_of(&sandbox, "film.apng").pop().unwrap().0;
        assert!(last == sandbox.render(&format!("save --pos {end} --pitch 40")));
    }
}

#[test]
fn a_minecart_records_its_dimension_and_looks_along_the_track() {
    let (sandbox, mut game) = installed(2586);
    let cart = game.spawn("minecart", [1.0, 5.0, 1.0], [0.0, 0.0]);
    game.entities[cart].dimension = 1;
    call(&mut game, cart, "record");
    for tick in 0..20 {
        game.entities[cart].pos.x -= 0.4;
        // A take ends at a portal.
        game.entities[cart].dimension = usize::from(tick < 10);
        game.tick();
    }
    assert!(game.entities[cart].tags.is_empty());
    assert_eq!(listed(&sandbox, &game), ["00000000-0000-0000-0000-000000000001:1 flight 0.5"]);
    let take = &takes(&sandbox)[0];
    assert_eq!((&take["dimension"], &take["yaw"]), (&json!("minecraft:the_nether"), &json!(90.0)));
    sandbox.run("render save --take 0-0-0-0-1:1 --dimension overworld -o cart.png");
}

#[test]
fn a_glider_s_eye_is_low() {
    let (sandbox, mut game) = installed(3955);
    let alex = join(&mut game, "Alex");
    game.entities[alex].nbt = nbt!({"FallFlying": 1_i8});
    call(&mut game, alex, "view");
    game.save(&sandbox.path("save"), false);
    assert_eq!(takes(&sandbox)[0]["pos"], json!([2.0, 6.0 - 1.22, 1.0]));
}

#[test]
fn takes_are_limited_in_length_and_number() {
    let (sandbox, mut game) = installed(3955);
    let alex = join(&mut game, "Alex");
    call(&mut game, alex, "record");
    (0..6100).for_each(|_| game.tick());
    (0..30).for_each(|_| call(&mut game, alex, "view"));
    assert!(last_said(&game).starts_with("You have 30 takes"));
    call(&mut game, alex, "record");
    game.tick();
    game.tick();
    let all = listed(&sandbox, &game);
    assert_eq!((all.len(), &*all[0], &*all[29]), (30, "Alex:1 flight 300.0", "Alex:30 view 0.0"));

    call(&mut game, alex, "delete");
    assert_eq!((last_said(&game), listed(&sandbox, &game).len()), ("Deleted take 30.".into(), 29));
    call(&mut game, alex, "erase");
    game.tick();
    assert!(listed(&sandbox, &game).is_empty() && game.score("Alex", "blockcam.rec").is_none());
}

#[test]
fn the_trigger_works_again_after_any_number() {
    let (_sandbox, mut game) = installed(3955);
    let alex = join(&mut game, "Alex");
    for (number, reply) in
        [(0, ""), (-7, "blockcam:"), (4, "Nothing is"), (5, "You have no"), (99, "blockcam:")]
    {
        game.chat.clear();
        game.run_as(alex, &format!("{TRIGGER} set {number}"));
        game.tick();
        game.tick();
        assert_eq!(game.chat.len(), usize::from(number != 0));
        assert!(number == 0 || last_said(&game).starts_with(reply));
    }
}

#[test]
fn the_pack_comes_and_goes_beside_the_album_s() {
    let (sandbox, _) = installed(3955);
    let with_pack = sandbox.snapshot("save");
    sandbox.run("recorder remove save --dry-run");
    sandbox.run("recorder install save");
    assert!(sandbox.snapshot("save") == with_pack);

    sandbox.run("map save --into save --name hall");
    let album = sandbox.snapshot("save/datapacks/blockcam");
    assert_eq!(sandbox.json("recorder remove save")["removed"], true);
    sandbox.run("recorder install save --dry-run");
    assert!(!sandbox.path("save/datapacks/blockcam_recorder").exists());
    assert!(!album.is_empty() && sandbox.snapshot("save/datapacks/blockcam") == album);
    assert_eq!(sandbox.json("recorder remove save")["removed"], false);
    sandbox.refuses("render save --take Alex -o x.png", "recorder install");

    let mut old = World::default();
    old.data_version = 2230;
    Sandbox::with(&old).refuses("recorder install save", "1.16 or later");
}

#[test]
fn an_odd_dimension_folder_stays_out_of_the_commands() {
    let (sandbox, _) = installed(3955);
    for id in ["own/moon", "own/two words"] {
        sandbox.write(&format!("save/dimensions/{id}/region/r.0.0.mca"), "");
    }
    sandbox.run("recorder install save");
    let pack =
        String::from_utf8(sandbox.snapshot("save/datapacks").into_values().flatten().collect())
            .unwrap();
    assert!(pack.contains("execute in own:moon ") && !pack.contains("two words"));
}

#[test]
fn takes_of_format_1_are_read_and_a_wrong_name_is_explained() {
    let (sandbox, _) = installed(3955);
    sandbox.refuses("render save --take Alex -o x.png", "/save-all");
    for file in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/takes-1")) {
        let name = file.file_name().unwrap().to_str().unwrap();
        sandbox.write(&format!("save/data/{name}"), std::fs::read(&file).unwrap());
    }
    let start = "--pos 2.00,6.00,1.00 --yaw 0.0 --pitch 30.0";
    assert_eq!(
        sandbox.run("recorder list save").stdout,
        format!("Alex:1   view            {start}\nAlex:2   flight   1.0 s  {start}\n")
    );
    let player = nbt!({"Pos": [0.0, 0.0, 0.0], "bukkit": {"lastKnownName": "Alex"}});
    write_nbt(&sandbox.path("save/playerdata/0-0-0-0-1.dat"), &player);
    sandbox.run("map save --take @e[type=minecraft:player]:1 --into save");
    // A default angle belongs to the default pose, and not to a shot's own take.
    sandbox.write(
        "shots.toml",
        "yaw = 90\n[[shot]]\nsource = 'save'\ntake = '@p'\noutput = 'take.png'",
    );
    sandbox.run("batch shots.toml");
    assert!(sandbox.image("take.png") == sandbox.render(&format!("save {start}")));
    sandbox.refuses("render save --take Steve -o x.png", "takes by Alex");
    sandbox.refuses("render save --take Alex:3 -o x.png", "the last is Alex:2");
    sandbox.refuses("render save --take Alex:0 -o x.png", "from 1");
    sandbox.refuses("animate save --take Alex:1 -o x.gif", "nothing would move");
}

#[test]
fn a_damaged_or_newer_take_is_named() {
    let (sandbox, mut game) = installed(3955);
    let alex = join(&mut game, "Alex");
    (0..2).for_each(|_| call(&mut game, alex, "view"));
    game.store(STORAGE, &format!("{SLOT}.takes[0].samples[0].pos"), nbt!("gone"));
    assert_eq!(listed(&sandbox, &game), ["Alex:2 view 0.0"]);
    sandbox.refuses("render save --take Alex:1 -o x.png", "Alex:1 is damaged");
    game.store(STORAGE, &format!("{SLOT}.format"), nbt!(2));
    assert!(listed(&sandbox, &game).is_empty());
    sandbox.refuses("render save --take Alex -o x.png", "upgrade");
}
