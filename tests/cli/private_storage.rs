//! Runs the pack's private storage, and reads it back.

use std::collections::{BTreeMap, BTreeSet};

use fastnbt::{Value, nbt};
use serde_json::json;

use crate::interpreter::{Game, snbt};
use crate::recorder::installed;
use crate::support::world::{write_nbt, write_regions};

pub const STORAGE: &str = "blockcam_recorder:private";
pub const SLOT: &str = "_[-4][-4][-4][-4][-4][-4][-4][-4]";
const IDS: &str = "blockcam.id";

fn spawn(game: &mut Game) -> usize {
    game.spawn("pig", [0.0; 3], [0.0; 2])
}

/// Returns the entity's id, which is 0 if it got none.
fn open(game: &mut Game, entity: usize) -> i32 {
    game.run_as(entity, "function blockcam_recorder:storage/open");
    game.score(&game.entities[entity].holder, IDS).unwrap_or(0)
}

fn open_new(game: &mut Game) -> i32 {
    let entity = spawn(game);
    open(game, entity)
}

fn slot(game: &Game) -> &Value {
    game.stored(STORAGE, SLOT)[0]
}

fn ring(game: &Game) -> Vec<i32> {
    game.stored(STORAGE, "ring[]").iter().map(|id| id.as_i64().unwrap() as i32).collect()
}

/// Gives these ids to holders that stand for entities in unloaded chunks.
fn occupy(game: &mut Game, ids: impl DoubleEndedIterator<Item = i32> + Clone) {
    let operator = spawn(game);
    ids.clone().for_each(|id| {
        game.run_as(operator, &format!("scoreboard players set far{id} {IDS} {id}"))
    });
    game.store(
        STORAGE,
        "ring",
        Value::List([0].into_iter().chain(ids.rev()).map(Value::Int).collect()),
    );
}

#[test]
fn ids_halve_the_gaps() {
    let (_sandbox, mut game) = installed(3955);
    assert_eq!([(); 5].map(|()| open_new(&mut game)), [32768, 49152, 16384, 57344, 40960]);
    assert_eq!(open(&mut game, 0), 32768);
}

#[test]
fn an_id_s_digits_are_its_path_and_only_its_padding_changes_the_cost() {
    let (_sandbox, mut game) = installed(3955);
    let mut costs = BTreeSet::new();
    for (id, path) in [
        (9999, "[0][2][1][3][0][0][3][3]"),
        (65535, "[3][3][3][3][3][3][3][3]"),
        (1, "[0][0][0][0][0][0][0][1]"),
    ] {
        let pig = spawn(&mut game);
        game.run_as(pig, &format!("scoreboard players set @s {IDS} {id}"));
        // The first call also grows the tree.
        (0..2).for_each(|_| _ = open(&mut game, pig));
        let padding: u32 = path.chars().filter_map(|digit| digit.to_digit(4)).sum();
        costs.insert(game.chain - padding);
        game.store(STORAGE, &format!("{SLOT}.id"), nbt!(id));
        assert_eq!(game.stored(STORAGE, &format!("_{path}.id")), [&nbt!(id)]);
    }
    assert_eq!(costs.len(), 1);
    // Only the last call's padding is left.
    assert_eq!([game.stored(STORAGE, "_[]").len(), game.stored(STORAGE, "_[3][]").len()], [4, 4]);
}

#[test]
fn no_slot_is_shared_and_no_dead_data_is_inherited() {
    let (sandbox, mut game) = installed(3955);
    let mut rng = fastrand::Rng::with_seed(8);
    // What each living entity has written, and who last had each id.
    let (mut living, mut owners, mut reuses) = (Vec::<(usize, Value)>::new(), BTreeMap::new(), 0);
    for step in 0..6000 {
        let at = rng.usize(..living.len().max(1));
        match rng.u8(..10) {
            _ if step % 1500 == 1000 => living.drain(3..).for_each(|(entity, _)| game.kill(entity)),
            0..2 if !living.is_empty() => game.kill(living.swap_remove(at).0),
            2 if !living.is_empty() => {
                game.run_as(living[at].0, "function blockcam_recorder:storage/release");
                living[at].1 = nbt!({});
            }
            choice => {
                let at = if choice < 6 || living.is_empty() {
                    living.push((spawn(&mut game), nbt!({})));
                    living.len() - 1
                } else {
                    at
                };
                let (entity, written) = &mut living[at];
                let id = open(&mut game, *entity);
                assert!((1..=65535).contains(&id) && slot(&game) == written, "step {step}");
                reuses +=
                    usize::from(owners.insert(id, *entity).is_some_and(|last| last != *entity));
                game.store(STORAGE, &format!("{SLOT}.step"), nbt!(step));
                *written = nbt!({"step": step});
            }
        }
    }
    assert!(reuses > 100, "only {reuses} ids were used again");
    let ring = ring(&game);
    assert_eq!(BTreeSet::from_iter(&ring).len(), ring.len());

    // The reader finds the same data in the save.
    let saved = |(entity, _): &(usize, Value)| {
        format!(r#"{{id:"minecraft:pig",UUID:[I;0,0,0,{}],Pos:[0d,0d,0d]}}"#, entity + 1)
    };
    let chunk =
        format!("{{Entities:[{}]}}", living.iter().map(saved).collect::<Vec<_>>().join(","));
    write_regions(&sandbox.path("save/entities"), [([0, 0], snbt(&chunk))]);
    game.save(&sandbox.path("save"), false);
    let found = sandbox.json("select save @e --storage blockcam_recorder");
    let read = found["entities"].as_array().unwrap().iter().map(|entity| entity["storage"].clone());
    let written = living
        .iter()
        .map(|(_, written)| if *written == nbt!({}) { json!(null) } else { json!(written) });
    assert!(living.len() > 20 && read.eq(written));
}

#[test]
fn a_full_table_is_reported_and_left_as_it_is() {
    let (_sandbox, mut game) = installed(3955);
    game.spawn("player", [0.0; 3], [0.0; 2]);
    occupy(&mut game, 1..=65535);
    let (owner, late) = (spawn(&mut game), spawn(&mut game));
    game.run_as(owner, &format!("scoreboard players reset far65200 {IDS}"));
    game.run_as(owner, &format!("scoreboard players set @s {IDS} 65200"));
    open(&mut game, owner);
    game.store(STORAGE, &format!("{SLOT}.mine"), nbt!(1));

    assert_eq!((open(&mut game, late), slot(&game)), (0, &nbt!({})));
    assert!(game.chat[0].contains("full") && game.chain < 65_536 / 5 && ring(&game).len() == 65536);
    game.store(STORAGE, &format!("{SLOT}.mine"), nbt!(2));
    assert_eq!((open(&mut game, owner), slot(&game)), (65200, &nbt!({"mine": 1})));

    game.kill(owner);
    assert_eq!((open(&mut game, late), slot(&game)), (65200, &nbt!({})));
}

#[test]
fn a_mass_death_is_collected_a_little_at_a_time() {
    let (_sandbox, mut game) = installed(3955);
    occupy(&mut game, 1..=65535);
    game.run_as(0, &format!("scoreboard players reset * {IDS}"));
    assert!(open_new(&mut game) > 0 && game.chain < 65_536 / 5 && ring(&game).len() < 65536);
}

#[test]
fn oh_my_dat_is_read_by_id_in_both_layouts() {
    let (sandbox, _) = installed(3955);
    // Id 9999 among padding, and something in slot 0, which belongs to nobody.
    let nested = |digits: [usize; 7], leaf: &str| {
        digits.iter().rev().fold(leaf.to_owned(), |inner, &digit| {
            let mut items = [if inner == leaf { "{}" } else { "[]" }; 6];
            items[digit] = &inner;
            format!("[{}]", items.join(","))
        })
    };
    let tree =
        snbt(&format!("[{},[],[],[],[]]", nested([2, 1, 3, 0, 0, 3, 3], r#"{Home:"north"}"#)));
    let mut game = Game::default();
    game.store("oh_my_dat:", "_", tree);
    game.store("oh_my_dat:", "_[0][0]", snbt("[[[[[[{Stray:1}]]]]]]"));
    let operator = spawn(&mut game);
    game.run_as(operator, "scoreboard objectives add OhMyDatID dummy");
    for (number, name, id) in [(1, "Alex", 9999), (2, "Steve", 0), (3, "Sunny", 65536 + 9999)] {
        game.run_as(operator, &format!("scoreboard players set {name} OhMyDatID {id}"));
        let player = nbt!({"Pos": [0.0, 0.0, 0.0], "bukkit": {"lastKnownName": name}});
        write_nbt(&sandbox.path(&format!("save/playerdata/0-0-0-0-{number}.dat")), &player);
    }
    assert!(sandbox.run("select save @a --storage oh_my_dat").stderr.contains("no saved storage"));
    for is_namespaced in [false, true] {
        game.save(&sandbox.path("save"), is_namespaced);
        let text = sandbox.run("select save @a --storage oh_my_dat").stdout;
        let stored: Vec<_> =
            text.lines().filter_map(|line| line.strip_prefix("  storage: ")).collect();
        assert_eq!(stored, [r#"{Home: "north"}"#, "none", "none"]);
        std::fs::remove_dir_all(sandbox.path("save/data")).unwrap();
    }
}

#[test]
#[should_panic = "unknown command"]
fn the_interpreter_fails_on_what_it_does_not_know() {
    let mut game = Game::default();
    let pig = spawn(&mut game);
    game.run_as(pig, "execute as @s run return 1");
}
