//! `--live` and `--every`, against the interpreter and a stand-in for RCON.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::interpreter::Game;
use crate::maps::{furnished, install, map_image};
use crate::sandbox::Sandbox;
use crate::scenes::{meadow, write_gradient};
use crate::support::rcon::{PASSWORD, Reply, StandIn};
use crate::walls::{frames, in_a_room};

const FIRST: i64 = 400_000_000;
const WALL: &str = "--into save --name wall --maps 2x1 --live";

/// The maps in all loaded frames a second from now, counted from the first live id.
fn soon_shown(game: &mut Game) -> Vec<i64> {
    (0..21).for_each(|_| game.tick());
    frames(game).iter().map(|frame| game.map_in(frame) - FIRST).collect()
}

/// Runs the program, and types into the console the one command that it asks for.
fn run_and_type(sandbox: &Sandbox, line: &str, game: &mut Game) -> String {
    let updates = sandbox.json(line)["updates"].take();
    let [update] = &updates.as_array().unwrap()[..] else { panic!("one command, not {updates}") };
    let command = update["command"].as_str().unwrap().strip_prefix('/').unwrap();
    if command == "reload" {
        game.reload(&sandbox.path("save"))
    } else {
        game.run_in_console(command)
    }
    command.split(' ').next().unwrap().to_owned()
}

/// Makes the sandbox a server's folder.
fn serve(
    sandbox: &Sandbox,
    password: &str,
    answer: impl FnMut(&str) -> Reply + Send + 'static,
) -> StandIn {
    let server = StandIn::start(answer);
    let rcon = format!("enable-rcon=true\r\nrcon.port={}\r\nrcon.password={password}", server.port);
    sandbox.write("server.properties", format!("level-name=save\r\nserver-ip=\r\n{rcon}\r\n"));
    server
}

/// What an unmodified server says.
fn vanilla(command: &str) -> Reply {
    let words: Vec<_> = command.split(' ').collect();
    Reply::Text(match words[..] {
        ["save-all", "flush"] => "Saving the game (this may take a moment!)Saved the game".into(),
        ["reload"] => "Reloading!".into(),
        ["scoreboard", "players", "get", holder, objective] => {
            format!("{holder} has 1 [{objective}]")
        }
        ["scoreboard", "players", "set", holder, objective, to] => {
            format!("Set [{objective}] for {holder} to {to}")
        }
        ["data", "get", "entity", "Alex", path] => {
            let data = match path {
                "Pos" => "[20.5d, 12.0d, -2.5E1d]",
                "Rotation" => "[35.0f, 22.5f]",
                _ => "\"minecraft:overworld\"",
            };
            format!("Alex has the following entity data: {data}")
        }
        ["data", ..] => "No entity was found".into(),
        _ => format!("Unknown or incomplete command, see below for error{command}<--[HERE]"),
    })
}

#[test]
fn a_wall_follows_one_command_through_late_chunks_and_a_restart() {
    for version in [2586, 3700, 3955, 5023] {
        let sandbox = furnished(version);
        let (mut game, player) = in_a_room(&sandbox, version, [0.0, 0.0]);
        let _open = sandbox.open_in_the_game();
        assert_eq!(run_and_type(&sandbox, &format!("map a.png {WALL}"), &mut game), "reload");
        (0..2).for_each(|_| game.run_as(player, "function blockcam:hang/wall"));
        assert_eq!(soon_shown(&mut game), [0, 1, 0, 1]);

        let far = game.entities.iter().rposition(|entity| entity.is_frame()).unwrap();
        game.entities[far].is_alive = false;
        assert_eq!(run_and_type(&sandbox, &format!("map b.png {WALL}"), &mut game), "scoreboard");
        assert_eq!(soon_shown(&mut game), [2, 3, 2]);
        sandbox.run("album show save wall -o second.png");
        game.entities[far].is_alive = true;
        assert_eq!(soon_shown(&mut game), [2, 3, 2, 3]);

        // The pack that the game has read is still the first.
        game.run_as(player, "function blockcam:hang/wall");
        assert_eq!(game.map_in(frames(&game)[5]), FIRST + 3);
        game.run_in_console("function blockcam:internal/load");
        assert_eq!(soon_shown(&mut game), [2, 3].repeat(3));

        // Nobody types this one's command, and a chunk is not loaded at the restart.
        sandbox.run(&format!("map save {WALL}"));
        game.entities[far].is_alive = false;
        game.reload(&sandbox.path("save"));
        assert_eq!(soon_shown(&mut game), [4, 5, 4, 4, 5]);
        game.entities[far].is_alive = true;
        assert_eq!(run_and_type(&sandbox, "album undo save --live", &mut game), "scoreboard");
        assert_eq!(soon_shown(&mut game), [6, 7].repeat(3));
        sandbox.run("album show save wall -o undone.png");
        assert_eq!(sandbox.image("undone.png"), sandbox.image("second.png"));
    }
}

#[test]
fn a_wall_that_hung_before_follows_and_one_of_another_size_stays() {
    let sandbox = furnished(3955);
    sandbox.run("map a.png --into save --name wall --maps 1x1");
    let (mut game, player) = in_a_room(&sandbox, 3955, [0.0, 0.0]);
    game.run_as(player, "function blockcam:hang/wall");
    sandbox.run("map a.png --into save --name wall --maps 2x1");
    game.reload(&sandbox.path("save"));
    game.run_as(player, "function blockcam:hang/wall");
    // As the first releases hung them.
    game.entities.iter_mut().for_each(|entity| entity.tags.retain(|tag| !tag.contains(".size.")));

    assert_eq!(run_and_type(&sandbox, &format!("map b.png {WALL}"), &mut game), "reload");
    assert_eq!(soon_shown(&mut game), [-FIRST, 0, 1]);
    for source in ["a.png", "b.png", "save"] {
        let resized = format!("map {source} --into save --name wall --maps 1x2 --live");
        run_and_type(&sandbox, &resized, &mut game);
        assert_eq!(soon_shown(&mut game), [-FIRST, 0, 1]);
    }
    assert!(sandbox.path("save/data/map_400000001.dat").exists());
}

#[test]
fn a_live_film_plays_and_changes_with_a_reload() {
    let sandbox = furnished(3955);
    let (mut game, player) = in_a_room(&sandbox, 3955, [0.0, 0.0]);
    let _open = sandbox.open_in_the_game();
    let film = |sources| format!("animate {sources} --into save --name film --fps 2 --live");
    run_and_type(&sandbox, &film("a.png b.png"), &mut game);
    game.run_as(player, "function blockcam:hang/film");
    game.run_as(player, "function blockcam:play/film");
    let round = |game: &mut Game| {
        std::collections::BTreeSet::from_iter((0..12).flat_map(|_| {
            (0..5).for_each(|_| game.tick());
            frames(game).into_iter().map(|frame| game.map_in(frame) - FIRST).collect::<Vec<_>>()
        }))
    };
    assert_eq!(round(&mut game), [0, 1].into());
    assert_eq!(run_and_type(&sandbox, &film("b.png a.png"), &mut game), "reload");
    assert_eq!(round(&mut game), [2, 3].into());
}

#[test]
fn only_our_own_files_change_and_ordinary_ids_go_on() {
    let sandbox = furnished(3955);
    install(&sandbox, "a.png --name old");
    let before = sandbox.snapshot("save");
    assert_eq!(install(&sandbox, "b.png --name old --live"), [FIRST as u64]);
    let after = sandbox.snapshot("save");
    let is_ours =
        |name: &str| name.starts_with("blockcam/") || name.starts_with("datapacks/blockcam/");
    let changed =
        after.iter().filter(|&(name, bytes)| !is_ours(name) && before.get(name) != Some(bytes));
    assert_eq!(Vec::from_iter(changed.map(|(name, _)| name)), ["data/map_400000000.dat"]);

    let same = sandbox.json("map b.png --into save --name old --live");
    assert_eq!((&same["changed"], &same["new_ids"]), (&json!(false), &json!(0)));
    assert!(sandbox.snapshot("save") == after);
    assert_eq!(install(&sandbox, "a.png --name old"), [FIRST as u64 + 1]);
    assert_eq!(sandbox.json("info save")["next_map_id"], 1);
    assert_eq!(install(&sandbox, "a.png --name new"), [1]);

    furnished(2230).refuses("map a.png --into save --live", "1.16");
    sandbox.refuses("map a.png -o maps --first-id 5 --live", "--live");
    sandbox.refuses("map a.png --into save --live --every 10m", "--name");
    assert!(
        !sandbox
            .refuses("map a.png --into save --live --rcon secret@x", "never a password")
            .stderr
            .contains("secret")
    );
}

#[test]
fn the_server_saves_first_and_is_told_afterwards() {
    let sandbox = furnished(3955);
    let world = sandbox.path("save");
    let server = serve(&sandbox, PASSWORD, move |command| {
        if command.starts_with("save-all") {
            let mut built = meadow(3955);
            built.fill([0, 4, -14], [6, 9, -14], "gold_block");
            built.save(&world);
        }
        vanilla(command)
    });
    let unsaved = sandbox.render("save");
    let _open = sandbox.open_in_the_game();
    let result = sandbox.json("map . --into . --name wall --live");
    assert_eq!(server.commands(), ["save-all flush", "minecraft:reload", "reload"]);
    assert_eq!(result["updates"], json!([{"command": "/reload", "sent": true}]));
    let shown = map_image(&sandbox, "save/data/map_400000000.dat");
    assert!(shown == sandbox.render("save") && shown != unsaved);

    let trial = sandbox.json("map a.png --into save --name wall --live --dry-run");
    assert!(server.commands().is_empty() && trial["updates"] == json!([]));
    sandbox.write("shots.toml", "source = 'save'\ninto = 'save'\nshot = [{output = 'x.png'}, {name = 'wall', fov = 50}, {name = 'wall', fov = 60}]");
    sandbox.run("batch shots.toml --live --dry-run");
    sandbox.run("batch shots.toml --live");
    let score = |verb, id| format!("scoreboard players {verb} #wall.1x1 blockcam.map{id}");
    assert_eq!(
        server.commands(),
        ["save-all flush".into(), score("get", ""), score("set", " 400000002")]
    );
}

#[test]
fn a_player_is_seen_where_they_are_now() {
    let sandbox = furnished(3955);
    sandbox.write(
        "usercache.json",
        r#"[{"name": "Alex", "uuid": "00000000-0000-0000-0000-000000000001"}]"#,
    );
    let _open = sandbox.open_in_the_game();
    let present = sandbox.render("save --pos 20.5,12,-25 --yaw 35 --pitch 22.5");
    let away = |command: &str| vanilla(&command.replace("Alex", "Nobody"));
    for (id, answer, expected) in
        [(0, vanilla as fn(&str) -> Reply, present), (1, away, sandbox.render("save"))]
    {
        serve(&sandbox, PASSWORD, answer);
        assert!(sandbox.run("map save --as Alex --into save --name view --live").stderr.is_empty());
        assert!(map_image(&sandbox, &format!("save/data/map_{}.dat", FIRST + id)) == expected);
        assert!(sandbox.render("save --as Alex --live") == expected);
    }
}

#[test]
fn a_server_that_missed_its_reload_gets_it_later() {
    let sandbox = furnished(3955);
    sandbox.run(&format!("map a.png {WALL}"));
    let server = serve(&sandbox, PASSWORD, |command| match command.starts_with("scoreboard") {
        true => Reply::Text("Unknown scoreboard objective 'blockcam.map'".into()),
        false => Reply::Text("Reloading!".into()),
    });
    let _open = sandbox.open_in_the_game();
    sandbox.run(&format!("map b.png {WALL}"));
    assert_eq!(server.commands()[1..], ["minecraft:reload"]);
}

#[test]
fn a_console_that_fails_costs_only_typing() {
    let hang_up: fn(&str) -> Reply = |_| Reply::HangUp;
    for (password, answer, cause) in [
        ("wrong sesame", vanilla as _, "refused the password"),
        (PASSWORD, hang_up, "closed the connection"),
    ] {
        let sandbox = furnished(3955);
        serve(&sandbox, password, answer);
        let _open = sandbox.open_in_the_game();
        let run = sandbox.run(&format!("map save {WALL}"));
        for expected in [cause, "type /save-all flush", "type /reload"] {
            assert!(run.stderr.contains(expected), "{}", run.stderr);
        }
        assert!(run.stdout.contains("/reload") && !(run.stdout + &run.stderr).contains("sesame"));
        assert!(sandbox.path("save/data/map_400000001.dat").exists());
    }
}

#[test]
fn only_the_server_of_this_world_or_a_given_one_is_told() {
    let sandbox = furnished(3955);
    let own = serve(&sandbox, PASSWORD, vanilla);
    // Nothing has it open, so this may be a copy of the server's folder.
    sandbox.run(&format!("map save {WALL}"));
    let other = StandIn::start(vanilla);
    std::fs::remove_file(sandbox.path("server.properties")).unwrap();
    let line = format!("map a.png {WALL} --rcon 127.0.0.1:{}", other.port);
    assert!(sandbox.run(&line).stderr.contains("BLOCKCAM_RCON_PASSWORD"));
    assert!(other.commands().is_empty());
    assert!(
        sandbox
            .command(&line)
            .env("BLOCKCAM_RCON_PASSWORD", PASSWORD)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(other.commands()[1].ends_with("400000002") && own.commands().is_empty());
}

#[test]
fn a_webcam_skips_what_has_not_changed_and_clears_old_maps() {
    let sandbox = furnished(3955);
    let _server = serve(&sandbox, PASSWORD, vanilla);
    let _open = sandbox.open_in_the_game();
    let mut webcam = sandbox.command(&format!("map a.png {WALL} --every 1s --json"));
    let mut webcam = webcam.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(webcam.stdout.take().unwrap()).lines();
    let mut has_changed = || {
        let round: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        round["changed"] == true
    };
    assert_eq!([has_changed(), has_changed()], [true, false]);
    for blue in [100, 200] {
        write_gradient(&sandbox, "next.png", blue);
        std::fs::rename(sandbox.path("next.png"), sandbox.path("a.png")).unwrap();
        while !has_changed() {}
    }
    webcam.kill().unwrap();
    let said = String::from_utf8(webcam.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("2700 MiB or more a day"), "{said}");
    let kept = (2..6).map(|id| format!("map_{}.dat", FIRST + id));
    assert!(sandbox.snapshot("save/data").into_keys().eq(kept));
}
