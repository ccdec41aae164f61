//! Small files that would take gigabytes once parsed are refused, and large real ones are not.

use std::io::Write;

use fastnbt::{Value, nbt};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::sandbox::Sandbox;
use crate::scenes::{VIEW, meadow};
use crate::support::world::{write_nbt, write_regions};

/// A gzipped document with a list of `count` compounds, which lies inside the compounds `above`.
fn flood(above: &[&str], list: &str, compound: &[u8], count: u32) -> Vec<u8> {
    let field = |tag: u8, name: &str| [&[tag, 0, name.len() as u8], name.as_bytes()].concat();
    let mut file = GzEncoder::new(Vec::new(), Compression::default());
    let mut head: Vec<u8> = [""].iter().chain(above).flat_map(|name| field(10, name)).collect();
    head.extend(field(9, list).iter().chain(&[10]).chain(&count.to_be_bytes()));
    for part in [head, compound.repeat(count as usize), vec![0; above.len() + 1]] {
        file.write_all(&part).unwrap();
    }
    file.finish().unwrap()
}

#[test]
fn a_flood_of_compounds_is_refused_in_every_file() {
    for (compound, count) in [(&b"\0"[..], 3_000_000), (b"\x01\0\x01a\x01\0", 400_000)] {
        for (name, above, command) in [
            ("save/level.dat", &["Data", "Player"][..], "info save"),
            ("save/playerdata/0-0-0-0-1.dat", &[], "info save"),
            (
                "save/data/command_storage_blockcam_recorder.dat",
                &["data", "contents", "private"],
                "recorder list save",
            ),
            ("art.nbt", &[], "info art.nbt"),
        ] {
            let sandbox = Sandbox::with(&meadow(3955));
            sandbox.write(name, flood(above, "palette", compound, count));
            let said = sandbox.attempt(command).stderr;
            assert!(said.contains("more than the limit"), "{name}: {said}");
        }
    }
}

#[test]
fn a_flood_of_entities_costs_its_chunk() {
    let sandbox = Sandbox::with(&meadow(3955));
    let entities = vec![nbt!({}); 1_000_001];
    write_regions(&sandbox.path("save/entities"), [([0, 0], nbt!({"Entities": entities}))]);
    let said = sandbox.run("select save @e").stderr;
    assert!(said.contains("r.0.0.mca") && said.contains("more than the limit"), "{said}");
}

#[test]
fn a_flood_of_json_is_skipped_by_name() {
    let sandbox = Sandbox::with(&meadow(3955));
    let objects = vec![r#"{"a":0}"#; 300_000].join(",");
    sandbox.write("save/usercache.json", format!("[{objects}]"));
    assert!(sandbox.run("select save @a").stderr.contains("more than the limit"));
    sandbox.write(
        "pack/assets/minecraft/blockstates/glass.json",
        format!(r#"{{"multipart":[{objects}]}}"#),
    );
    let said = sandbox
        .run(&format!("render save {VIEW} --look game --size 64x64 --assets pack -o out.png"))
        .stderr;
    assert!(said.contains("glass.json") && said.contains("more than the limit"), "{said}");
}

#[test]
fn a_scoreboard_far_past_the_limit_for_one_tree_opens() {
    let sandbox = Sandbox::with(&meadow(3955));
    let own = sandbox.json("select save @a")["entities"][0]["name"].as_str().unwrap().to_owned();
    let score = |name: &str, score: i32| nbt!({"Name": name, "Objective": "coins", "Score": score});
    let mut scores: Vec<Value> = vec![score("other", 1); 400_000];
    scores.push(score(&own, 7));
    write_nbt(&sandbox.path("save/data/scoreboard.dat"), &nbt!({"data": {"PlayerScores": scores}}));
    assert_eq!(sandbox.json("select save @a[scores={coins=7}]")["entities"][0]["name"], own);
}
