//! Every form of a save gives the same picture, and damage costs only what is damaged.

mod foreign;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;

use fastnbt::{Value, nbt};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use image::RgbaImage;

use crate::sandbox::Sandbox;
use crate::scenes::{VIEW, meadow};
use crate::support::chunk::to_bytes;
use crate::support::world::{write_nbt, write_regions};

const MODERN: i32 = 3955;

fn expected() -> RgbaImage {
    Sandbox::with(&meadow(MODERN)).render(&format!("save {VIEW}"))
}

fn compress(scheme: u8, nbt: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    match scheme {
        1 => GzEncoder::new(&mut packed, Compression::fast()).write_all(nbt).unwrap(),
        2 => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(nbt).unwrap(),
        4 => {
            lz4_java_wrc::Lz4BlockOutput::new(&mut packed).write_all(nbt).unwrap();
            packed.extend(b"LZ4Block\x16".iter().chain(&[0; 12]));
        }
        _ => packed.extend(nbt),
    }
    packed
}

/// A chunk as a region holds it: its length, its compression id and its payload.
fn record(scheme: u8, payload: &[u8]) -> Vec<u8> {
    [&(payload.len() as u32 + 1).to_be_bytes()[..], &[scheme], payload].concat()
}

/// The meadow, with each chunk stored as `store` says. The last sector of a region is not padded.
fn stored(store: impl Fn(&Sandbox, [i32; 2], Vec<u8>) -> Option<Vec<u8>>) -> Sandbox {
    let world = meadow(MODERN);
    let sandbox = Sandbox::with(&world);
    let mut regions = BTreeMap::new();
    for (pos @ [x, z], nbt) in world.chunks() {
        let Some(record) = store(&sandbox, pos, to_bytes(&nbt)) else { continue };
        let region: &mut Vec<u8> = regions.entry((x >> 5, z >> 5)).or_insert_with(|| vec![0; 8192]);
        region.resize(region.len().next_multiple_of(4096), 0);
        let location = ((region.len() / 4096) << 8 | record.len().div_ceil(4096).min(255)) as u32;
        region[4 * (x & 31 | (z & 31) << 5) as usize..][..4]
            .copy_from_slice(&location.to_be_bytes());
        region.extend(record);
    }
    regions
        .iter()
        .for_each(|((x, z), region)| sandbox.write(&format!("save/region/r.{x}.{z}.mca"), region));
    sandbox
}

fn assert_shows_meadow(sandbox: &Sandbox, source: &str, expected: &RgbaImage) {
    let run = sandbox.run(&format!("render {source} {VIEW} --game-version 1.21.1 -o out.png"));
    assert!(
        sandbox.image("out.png") == *expected && run.stderr.is_empty(),
        "{source}: {}",
        run.stderr
    );
}

#[test]
fn every_chunk_format() {
    let expected = expected();
    // 1.12.2, 1.13.2, 1.14.4, 1.15.2, 1.16.5, 1.17.1, 1.18.2, 26.1, 26.3 and 26.4.
    for version in [1343, 1631, 1976, 2230, 2586, 2730, 2975, 4786, 5023, 5131] {
        let sandbox = Sandbox::default();
        meadow(version).save(&sandbox.path(&version.to_string()));
        assert_shows_meadow(&sandbox, &version.to_string(), &expected);
    }
}

#[test]
fn each_chunk_is_judged_by_its_own_version() {
    let sandbox = Sandbox::with(&meadow(MODERN));
    let versions = [1343, 1976, 5023].into_iter().enumerate();
    let mixed = versions.flat_map(|(turn, version)| {
        meadow(version).chunks().skip(turn).step_by(3).collect::<Vec<_>>()
    });
    write_regions(&sandbox.path("save/region"), mixed);
    assert_shows_meadow(&sandbox, "save", &expected());
}

#[test]
fn a_newer_version_is_tried_with_a_warning() {
    let sandbox = Sandbox::with(&meadow(9999));
    assert!(sandbox.run("render save -o out.png").stderr.contains("newer than"));
    assert_eq!(sandbox.render(&format!("save {VIEW}")), expected());
}

#[test]
fn only_finished_chunks_show() {
    let with_fields = |fields: Value| {
        let (world, Value::Compound(fields)) = (meadow(5131), fields) else { unreachable!() };
        let chunks = world.chunks().map(|(pos, mut chunk)| {
            if let Value::Compound(chunk) = &mut chunk {
                chunk.extend(fields.clone());
            }
            (pos, chunk)
        });
        let sandbox = Sandbox::default();
        write_regions(&sandbox.path("regions"), chunks);
        sandbox.run(&format!("render regions {VIEW} -o out.png")).stderr
    };
    assert!(with_fields(nbt!({"status": "minecraft:features"})).contains("no finished chunk"));
    for finished in [
        nbt!({"status": "minecraft:spawn"}),
        nbt!({"status": "liquid_carvers", "isLightOn": 1_i8}),
        nbt!({"status": "features", "hasLegacyStructureData": 1_i8}),
    ] {
        assert_eq!(with_fields(finished), "");
    }
    assert_eq!(
        with_fields(
            nbt!({"status": "minecraft:noise_biomes", "retrogen": {"target_status": "minecraft:full"}})
        ),
        ""
    );
}

#[test]
fn a_custom_height() {
    let mut world = crate::support::world::World::default();
    world.data_version = 2730;
    for y in [-2032, 2031] {
        world.fill([-9, y, -9], [9, y, 9], "gold_block");
        let picture = Sandbox::with(&world)
            .render(&format!("save --pos 0,{},0 --pitch 90 --no-textures", y + 1));
        assert_eq!(picture[(9, 9)].0, crate::sandbox::map_rgba(4 * 30 + 2));
    }
}

#[test]
fn every_compression() {
    let expected = expected();
    for scheme in 1..=4 {
        let inside = stored(|_, _, nbt| Some(record(scheme, &compress(scheme, &nbt))));
        let one_byte_short = stored(|_, _, nbt| {
            let payload = compress(scheme, &nbt);
            Some([&(payload.len() as u32).to_be_bytes()[..], &[scheme], &payload].concat())
        });
        let external = stored(|sandbox, [x, z], nbt| {
            sandbox.write(&format!("save/region/c.{x}.{z}.mcc"), compress(scheme, &nbt));
            Some(record(scheme + 128, &[]))
        });
        [inside, one_byte_short, external]
            .iter()
            .for_each(|sandbox| assert_shows_meadow(sandbox, "save", &expected));
    }
}

#[test]
fn an_empty_region_is_no_damage() {
    let sandbox = Sandbox::with(&meadow(MODERN));
    sandbox.write("save/region/r.0.0.mca", []);
    assert_eq!(sandbox.run("render save -o out.png").stderr, "");
}

#[test]
fn a_damaged_chunk_costs_that_chunk_and_one_warning() {
    let with_middle = |middle: &dyn Fn(Vec<u8>) -> Option<Vec<u8>>| {
        stored(|_, pos, nbt| if pos == [0, -1] { middle(nbt) } else { Some(record(3, &nbt)) })
    };
    let without = with_middle(&|_| None).render("save");
    assert_ne!(without, expected());
    let short_data = nbt!({"DataVersion": MODERN, "Status": "full", "sections": [
        {"Y": 0_i8, "block_states": {"palette": [{"Name": "stone"}, {"Name": "dirt"}], "data": [L; 1]}},
        {"Y": 1_i8, "block_states": {"palette": [{"Name": 5}]}},
    ]});
    let damages: [&dyn Fn(Vec<u8>) -> Vec<u8>; 11] = [
        &|nbt| record(3, &nbt[..nbt.len() / 2]),
        &|nbt| record(2, &compress(2, &nbt)[..60]),
        &|nbt| record(4, &compress(4, &nbt)[..60]),
        &|_| record(3, &b"\x0a\0\0".repeat(50_000)),
        &|_| record(3, b"\x0a\0\0\x09\0\x01x\0\0\0\0\x05\0"),
        &|_| record(3, &to_bytes(&short_data)),
        &|_| record(2, &compress(2, &vec![0; 65 << 20])),
        &|_| record(4, b"LZ4Block\x26\x01\0\0\0\xff\xff\xff\x7f\0\0\0\0\0"),
        &|nbt| record(127, &nbt),
        &|_| record(130, &[]),
        &|_| vec![0x7f, 0xff, 0xff, 0xff, 2],
    ];
    for (case, damage) in damages.iter().enumerate() {
        let sandbox = with_middle(&|nbt| Some(damage(nbt)));
        let said = sandbox.run("render save -o out.png").stderr;
        assert!(said.lines().count() == 1 && said.contains("r.0.-1.mca"), "case {case}: {said}");
        assert!(sandbox.image("out.png") == without, "case {case}");
    }
}

#[test]
fn a_damaged_level_file_falls_back_on_its_copy() {
    let sandbox = Sandbox::with(&meadow(MODERN));
    sandbox.write("save/level.dat_old", sandbox.read("save/level.dat"));
    sandbox.write("save/level.dat", "");
    let run = sandbox.run("info save");
    assert!(run.stderr.contains("level.dat") && run.stdout.contains(VIEW));
}

#[test]
fn every_way_to_name_a_save() {
    let (sandbox, expected) = (Sandbox::with(&meadow(MODERN)), expected());
    let mut zip = zip::ZipWriter::new(File::create(sandbox.path("backup.zip")).unwrap());
    let mut tar = tar::Builder::new(GzEncoder::new(
        File::create(sandbox.path("backup")).unwrap(),
        Compression::fast(),
    ));
    tar.append_dir_all("./srv/Ma Partie 世界", sandbox.path("save")).unwrap();
    drop(tar);
    for (name, bytes) in sandbox.snapshot("save") {
        zip.start_file(&*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
        sandbox.write(&name.replace("region/", "loose/").replace("level.dat", "unused"), &bytes);
        for saves in [".minecraft/saves", "Library/Application Support/minecraft/saves"] {
            sandbox.write(&format!("{saves}/My World/{name}"), &bytes);
        }
    }
    zip.finish().unwrap();
    for source in [
        "save/",
        "save/level.dat",
        "save/region",
        "save/region/r.0.0.mca",
        "loose",
        "backup.zip",
        "backup",
        "'My World'",
    ] {
        assert_shows_meadow(&sandbox, source, &expected);
    }
    sandbox.refuses("render 'My Wrold' -o no.png", "My World");
    sandbox.refuses("map save --into backup.zip", "archive");
    sandbox.refuses("map save --into loose", "level.dat");
    sandbox.write("cut.zip", &sandbox.read("backup.zip")[..300]);
    sandbox.refuses("render cut.zip -o no.png", "cut.zip");
}

#[test]
fn every_layout_of_dimensions() {
    let (sandbox, expected) = (Sandbox::default(), expected());
    let world = meadow(MODERN);
    for (folder, source) in [
        ("single/DIM-1", "single --dimension nether"),
        ("single/DIM1", "single/DIM1/region"),
        ("single/dimensions/mod/deep/caves", "single --dimension mod:deep/caves"),
        ("new/dimensions/minecraft/the_end", "new --dimension end"),
        ("server/world", "server"),
        ("server/world_nether/DIM-1", "server --dimension minecraft:the_nether"),
        ("server/world_the_end/DIM1", "server/world_the_end"),
    ] {
        let root = folder.split("/DIM").next().unwrap().split("/dimensions").next().unwrap();
        write_nbt(
            &sandbox.path(&format!("{root}/level.dat")),
            &nbt!({"Data": {"DataVersion": MODERN}}),
        );
        write_regions(&sandbox.path(&format!("{folder}/region")), world.chunks());
        assert_shows_meadow(&sandbox, source, &expected);
        // What the next case shows can then come only from its own folder.
        crate::sandbox::files_under(&sandbox.path(&format!("{folder}/region")))
            .iter()
            .for_each(|file| fs::write(file, []).unwrap());
    }
    sandbox.refuses("info .", "several worlds");
}

#[test]
fn bedrock_is_refused_by_name() {
    let sandbox = Sandbox::default();
    ["level.dat", "levelname.txt", "db/CURRENT"]
        .iter()
        .for_each(|name| sandbox.write(&format!("pocket/{name}"), "x"));
    sandbox.refuses("render pocket -o out.png", "Bedrock");
}

#[test]
fn one_of_several_worlds_must_be_named_even_in_a_backup() {
    let sandbox = Sandbox::default();
    meadow(MODERN).save(&sandbox.path("saves/world"));
    meadow(1976).save(&sandbox.path("saves/creative"));
    let mut tar = tar::Builder::new(File::create(sandbox.path("all.tar")).unwrap());
    tar.append_dir_all("saves", sandbox.path("saves")).unwrap();
    drop(tar);
    sandbox.refuses("info saves", "several worlds");
    sandbox.refuses("info all.tar", "creative");
    assert_eq!(sandbox.json("info all.tar/saves/creative")["version"], "1.14.4");
}

#[test]
fn a_region_that_cannot_be_read_is_a_failure_not_a_blank_picture() {
    let sandbox = Sandbox::with(&meadow(MODERN));
    // Root may read any file, but nobody can read a folder as one.
    fs::remove_file(sandbox.path("save/region/r.0.-1.mca")).unwrap();
    sandbox.write("save/region/r.0.-1.mca/x", "");
    sandbox.refuses("map save --into save --name wall", "r.0.-1.mca");
}
