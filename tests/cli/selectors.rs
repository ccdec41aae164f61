//! `select`, `--as`, `--facing` and `--each`.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use fastnbt::{Value, nbt};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::interpreter::snbt;
use crate::sandbox::Sandbox;
use crate::support::world::{World, write_nbt, write_regions};

fn uuid(number: u32) -> String {
    format!("00000000-0000-0000-0000-{number:012x}")
}

/// It stands at z = 0.5 on a floor at y = 5.
fn entity(number: u32, name: &str, kind: &str, x: f64, extra: &str) -> String {
    format!(
        r#"{{UUID:[I;0,0,0,{number}],id:"minecraft:{kind}",CustomName:"{name}",Pos:[{x}d,5d,0.5d],Rotation:[-30f,20f]{extra}}}"#
    )
}

fn write_entities(sandbox: &Sandbox, folder: &str, chunks: &[([i32; 2], Vec<String>)]) {
    let chunk = |(pos, entities): &([i32; 2], Vec<String>)| {
        (*pos, snbt(&format!("{{DataVersion:3955,Entities:[{}]}}", entities.join(","))))
    };
    write_regions(&sandbox.path(folder), chunks.iter().map(chunk));
}

/// A server with two players, one of them dead, and entities in a row along x.
fn server() -> Sandbox {
    let mut world = World::default();
    for (x, z) in (0..16).flat_map(|x| (0..16).map(move |z| (x, z))) {
        world.set([x, 4, z], ["stone", "sand", "red_wool"][(x + 2 * z) as usize % 3]);
    }
    let sandbox = Sandbox::with(&world);
    let rider = entity(15, "rider", "zombie", 12.5, ",Health:20f");
    let row = vec![
        entity(11, "near", "armor_stand", 1.9, r#",Tags:["cam","a"]"#),
        entity(12, "edge", "armor_stand", 2.1, r#",Tags:["cam"]"#),
        entity(13, "dot", "marker", 8.5, ""),
        entity(14, "pig", "pig", 12.5, &format!(",Saddle:1b,Passengers:[{rider}]")),
        entity(16, "slain", "cow", 3.0, ",Health:0f"),
    ];
    let next = vec![entity(17, "wide", "ghast", 17.5, "")];
    let far = vec![entity(18, "far", "cow", 600.0, "")];
    write_entities(&sandbox, "save/entities", &[([0, 0], row), ([1, 0], next), ([37, 0], far)]);
    write_regions(&sandbox.path("save/DIM-1/region"), world.chunks());
    let below = vec![entity(19, "below", "blaze", 0.5, "")];
    write_entities(&sandbox, "save/DIM-1/entities", &[([0, 0], below)]);

    let boat = entity(20, "boat", "boat", 4.5, "");
    let alex =
        format!("Pos:[4.5d,5d,0.5d],Rotation:[530f,10f],XpLevel:30,RootVehicle:{{Entity:{boat}}}");
    let steve = "Pos:[6.5d,5d,0.5d],Rotation:[-170f,-40f],Health:0f,playerGameType:1".to_owned();
    for (number, own) in [(1, alex), (2, steve)] {
        let held =
            format!(r#"SelectedItemSlot:1,Inventory:[{{Slot:{number}b,id:"minecraft:map"}}]"#);
        let path = sandbox.path(&format!("save/playerdata/{}.dat", uuid(number)));
        write_nbt(&path, &snbt(&format!("{{{own},{held}}}")));
    }
    sandbox.write(&format!("save/playerdata/{}.dat_old", uuid(3)), "stray");
    let names =
        serde_json::json!([{"name": "Alex", "uuid": uuid(1)}, {"name": "Steve", "uuid": uuid(2)}]);
    sandbox.write("usercache.json", names.to_string());
    let scoreboard = nbt!({"data": {
        "Teams": [{"Name": "red", "Players": ["Alex", uuid(14)]}],
        "PlayerScores": [
            {"Name": "Alex", "Objective": "kills", "Score": 7},
            {"Name": uuid(13), "Objective": "kills"},
        ],
    }});
    write_nbt(&sandbox.path("save/data/scoreboard.dat"), &scoreboard);
    sandbox.write(
        &format!("save/advancements/{}.json", uuid(1)),
        r#"{"minecraft:story/root": {"criteria": {"table": "2026"}, "done": true}, "DataVersion": 3955}"#,
    );
    sandbox.write(
        "save/datapacks/own/data/own/tags/entity_type/scary.json",
        r##"{"values": ["#undead", "#own:scary", {"id": "ghast"}]}"##,
    );
    sandbox
}

fn names(sandbox: &Sandbox, selector_and_options: &str) -> String {
    let found = sandbox.json(&format!("select save {selector_and_options}"));
    let names = found["entities"].as_array().unwrap().iter();
    names.map(|entity| entity["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn selectors_choose_as_the_game_does() {
    let sandbox = server();
    for (selector, expected) in [
        ("@a", "Alex Steve"),
        ("@e", "Alex boat near edge dot pig rider wide far below"),
        ("@p", "Alex"),
        ("@n", "below"),
        ("@n[distance=0..]", "near"),
        ("@n[x=590]", "far"),
        ("steve", "Steve"),
        ("0-0-0-0-f", "rider"),
        ("@e[tag=cam,tag=!a]", "edge"),
        ("@e[tag=!]", "near edge"),
        ("@e[tag=,distance=..5]", "Alex boat"),
        ("@e[name=!near,type=armor_stand]", "edge"),
        ("@e[type=#own:scary]", "rider wide"),
        ("@e[dx=0.8]", "near"),
        ("@e[x=9,y=4.5,dx=-1,z=0]", "dot"),
        ("@e[x=8.5,y=4.5,dx=1,z=0]", ""),
        ("@e[x=14.6,dx=0]", "wide"),
        ("@e[sort=furthest,limit=2,type=!cow,type=!pig]", "wide rider"),
        ("@e[sort=nearest,limit=1,tag=cam,tag=!a]", "edge"),
        ("@a[gamemode=!survival]", "Steve"),
        ("@e[level=10..]", "Alex"),
        ("@a[y_rotation=160..-175]", "Alex"),
        ("@a[x_rotation=-90..0]", "Steve"),
        ("@e[team=red]", "Alex pig"),
        ("@a[team=]", "Steve"),
        ("@e[scores={kills=..5}]", "dot"),
        ("@a[advancements={story/root=false}]", "Steve"),
        ("@a[advancements={story/root={table=true,other=false}}]", "Alex"),
        ("@e[nbt={Saddle:true,Passengers:[{Health:20f}]}]", "pig"),
        ("@e[nbt={Saddle:1}]", ""),
        ("@e[nbt={Tags:[a,cam]}]", "near"),
        ("@e[nbt={Tags:[]}]", ""),
        (r#"@a[nbt={SelectedItem:{id:"minecraft:map"}}]"#, "Alex"),
    ] {
        assert_eq!(names(&sandbox, &format!("{selector} --pos 0,5,0.5")), expected, "{selector}");
    }
    assert_eq!(names(&sandbox, "@e[distance=..99] --pos 0,0,0 --dimension nether"), "below");
    assert_eq!(names(&sandbox, "@s[tag=a] --as @e[name=near]"), "near");
    assert_eq!(names(&sandbox, "@e[distance=..1] --as @e[name=rider]"), "pig rider");
    sandbox.refuses("select save @s", "--as");
    sandbox.refuses("select save @e[type=#own:other]", "#own:other");
    assert!(sandbox.run("select save @e[type=armour_stand]").stderr.contains("armor_stand"));
}

#[test]
fn a_backup_and_a_zipped_data_pack_are_searched_too() {
    let sandbox = server();
    let zip = |files: BTreeMap<String, Vec<u8>>| {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(&bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    };
    sandbox.write("backup.zip", zip(sandbox.snapshot("")));
    sandbox.write("save/datapacks/own.zip", zip(sandbox.snapshot("save/datapacks/own")));
    std::fs::remove_dir_all(sandbox.path("save/datapacks/own")).unwrap();
    for selector in ["@e[type=#own:scary]", "@e[team=red]", "@a[advancements={story/root=true}]"] {
        let [live, backup] = ["save", "backup.zip"]
            .map(|save| sandbox.run(&format!("select {save} {selector}")).stdout);
        assert!(!live.is_empty() && live == backup, "{selector}");
    }
}

#[test]
fn a_seed_repeats_a_random_choice() {
    let sandbox = server();
    let orders = [1, 1, 2].map(|seed| names(&sandbox, &format!("@e[sort=random] --seed {seed}")));
    assert!(orders[0] == orders[1] && orders[1] != orders[2]);
}

#[test]
fn a_search_opens_only_the_chunks_that_it_needs() {
    let sandbox = server();
    // Every chunk of this region is listed and damaged, so each that is opened gives a warning.
    sandbox.write("save/entities/r.-1.0.mca", [0, 0, 9, 1].repeat(1024));
    let opened = |selector: &str| {
        let found = sandbox.json(&format!("select save {selector} --pos -24,5,24"));
        found["warnings"].as_array().unwrap().len()
    };
    assert_eq!(opened("@e"), 1024);
    assert_eq!(
        ["@a", "Alex", "@e[type=player]", "@e[level=1..]", "@e[limit=1]"].map(opened),
        [0; 5]
    );
    assert_eq!(
        ["@e[distance=..7]", "@e[distance=..9]", "@e[dx=1]", "@e[dx=-20]"].map(opened),
        [1, 5, 1, 2]
    );
    assert_eq!(opened("@n[x=600]"), 0);
}

#[test]
fn old_chunks_keep_their_entities_with_their_blocks() {
    let mut world = World::default();
    world.data_version = 2586;
    world.set([0, 0, 0], "stone");
    let sandbox = Sandbox::with(&world);
    let (pos, mut chunk) = world.chunks().next().unwrap();
    let Value::Compound(root) = &mut chunk else { unreachable!() };
    let Some(Value::Compound(level)) = root.get_mut("Level") else { unreachable!() };
    level.insert("Entities".into(), snbt(r#"[{id:"minecraft:chest_minecart",Pos:[1d,2d,3d]}]"#));
    write_regions(&sandbox.path("save/region"), [(pos, chunk)]);
    assert_eq!(names(&sandbox, "@e"), "Minecart with Chest");
}

#[test]
fn a_selector_places_and_aims_the_camera() {
    let sandbox = server();
    for (selected, typed) in [
        ("--as Alex --yaw 0 --eye 1", "--pos 4.5,5,0.5 --pitch 10 --eye 1"),
        ("--as @e[tag=a]", "--pos 1.9,5,0.5 --yaw -30 --pitch 20 --eye 1.7775"),
        ("--pos 9,8,9 --facing @n[tag=cam]", "--pos 9,8,9 --facing 2.1,6.7775,0.5"),
    ] {
        let [selected, typed] =
            [selected, typed].map(|pose| sandbox.render(&format!("save {pose}")));
        assert!(
            selected == typed && selected.pixels().any(|pixel| pixel != selected.get_pixel(0, 0))
        );
    }
    assert!(sandbox.refuses("render save --as @a -o x.png", "limit=1").stderr.contains("Steve"));
    sandbox.refuses("render save --as Alec -o x.png", "Alex, Steve");
    sandbox.refuses("render save --as Alex --facing @e[type=blaze] -o x.png", "the_nether");
    sandbox.refuses("render save --facing 1,2 -o x.png", "three numbers");
}

fn files(sandbox: &Sandbox, folder: &str) -> String {
    sandbox.snapshot(folder).into_keys().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_command_repeats_for_each_match() {
    let sandbox = server();
    let each = |command: &str| sandbox.json(&format!("{command} save --each @e[tag=cam]"));
    each("render -o a/{index}-{name}.png");
    assert_eq!(files(&sandbox, "a"), "1-near.png 2-edge.png");
    assert!(sandbox.image("a/2-edge.png") == sandbox.render("save --as @e[name=edge]"));
    each("schematic -o b/{name}.schem --materials b/{index}.csv");
    assert_eq!(files(&sandbox, "b"), "1.csv 2.csv edge.schem near.schem");
    each("animate --orbit 8,5,8 --frames 2 -o c/{name}.gif");
    assert_eq!(files(&sandbox, "c"), "edge.gif near.gif");
    each("map -o d/{name} --first-id 7");
    assert_eq!(files(&sandbox, "d"), "edge/map_8.dat near/map_7.dat");
    assert_eq!(each("map --into save --name cam_{name}")["maps"].as_array().unwrap().len(), 2);
    assert_eq!(sandbox.json("album list save")["pictures"][0]["name"], "cam_edge");
    assert_eq!(sandbox.json("album undo save")["names"].as_array().unwrap().len(), 2);

    let shots = "source = 'save'\neach = '@a'\n[[shot]]\noutput = 'e/{name}.png'\n\
                 [[shot]]\npos = [1, 9, 1]\noutput = 'e/own.png'";
    sandbox.write("shots.toml", shots);
    sandbox.run("batch shots.toml");
    assert_eq!(files(&sandbox, "e"), "Alex.png Steve.png own.png");

    sandbox.refuses("render save --each @a -o one.png", "{name} or {index}");
    sandbox.refuses("schematic save --each @a -o {name}.nbt --preview one.png", "one.png");
    sandbox.refuses("map save --each @a --into save --name one", "{name} or {index}");
    sandbox.refuses("render save -o {name}.png", "need --each");
    sandbox.refuses("render save --each @e[tag=none] -o {name}.png", "finds no entity");
}

#[test]
fn names_stay_in_their_folder_and_apart() {
    let sandbox = server();
    let named = [(5, "Cam"), (4, "cam"), (6, "cam-2"), (7, "../up"), (8, "{index}")];
    let row = named.map(|(number, name)| entity(number, name, "marker", 1.0, ""));
    write_entities(&sandbox, "save/entities", &[([0, 0], row.to_vec())]);
    sandbox.run("render save --each @e[type=marker] -o out/{name}.png");
    assert_eq!(files(&sandbox, "out"), "Cam-3.png ___up.png _index_.png cam-2.png cam.png");
}

#[test]
fn one_failed_view_does_not_stop_the_others() {
    let sandbox = server();
    sandbox.write("out/Alex.png/in-the-way", "");
    sandbox
        .write("shots.toml", "[[shot]]\nsource = 'save'\neach = '@a'\noutput = 'out/{name}.png'");
    let run = sandbox.attempt("batch shots.toml");
    assert!(run.code == 1 && run.stderr.contains("1 of 2 views failed"), "{}", run.stderr);
    assert!(sandbox.path("out/Steve.png").is_file());
}
