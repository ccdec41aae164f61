//! What servers, mods and other tools write is drawn or named, and never taken for an empty world.

use fastnbt::ByteArray;

use super::*;
use crate::support::world::World;

const SIGNATURE: [u8; 8] = 0xc3ff_1318_3cca_9d9a_u64.to_be_bytes();

type Slots = BTreeMap<[i32; 2], Vec<u8>>;

fn packed(bytes: Vec<u8>) -> Vec<u8> {
    zstd::bulk::compress(&bytes, 1).unwrap()
}

fn one_stream(chunks: &Slots) -> Vec<u8> {
    let in_order = Vec::from_iter(
        (0..1024).map(|slot| chunks.get(&[slot % 32, slot / 32]).cloned().unwrap_or_default()),
    );
    let table = in_order.iter().flat_map(|nbt| ((nbt.len() as u64) << 32).to_be_bytes());
    let body = packed(table.chain(in_order.concat()).collect());
    [&SIGNATURE[..], &[1], &[0; 23], &body, &SIGNATURE].concat()
}

fn four_buckets(chunks: &Slots) -> Vec<u8> {
    let buckets = [[0, 0], [0, 16], [16, 0], [16, 16]].map(|[x, z]| {
        let record = |cell: i32| match chunks.get(&[x + cell / 16, z + cell % 16]) {
            Some(nbt) => [&(nbt.len() as u32 + 8).to_be_bytes()[..], &[0; 8], nbt].concat(),
            None => vec![0; 12],
        };
        packed((0..256).flat_map(record).collect())
    });
    let sizes =
        buckets.each_ref().map(|it| [&(it.len() as u32).to_be_bytes()[..], &[0; 9]].concat());
    let feature = b"\x01a\0\0\0\x01\0";
    [
        &SIGNATURE[..],
        &[3],
        &[0; 8],
        &[2],
        &[0; 136],
        feature,
        &sizes.concat(),
        &buckets.concat(),
        &SIGNATURE,
    ]
    .concat()
}

#[test]
fn linear_regions_give_the_same_picture() {
    let mut regions = BTreeMap::<_, Slots>::new();
    for ([x, z], chunk) in meadow(MODERN).chunks() {
        regions.entry([x >> 5, z >> 5]).or_default().insert([x & 31, z & 31], to_bytes(&chunk));
    }
    for layout in [one_stream, four_buckets] {
        let sandbox = Sandbox::default();
        let write = |kept: fn(usize) -> usize| {
            for ([x, z], chunks) in &regions {
                let file = layout(chunks);
                sandbox.write(&format!("save/region/r.{x}.{z}.linear"), &file[..kept(file.len())]);
            }
        };
        write(|all| all);
        assert!(sandbox.render(&format!("save {VIEW}")) == expected());
        let count = meadow(MODERN).chunks().count();
        assert!(sandbox.run("info save").stdout.contains(&format!("{count} chunks")));
        write(|all| all / 2);
        sandbox.refuses(&format!("render save {VIEW} -o cut.png"), ".linear");
    }
}

#[test]
fn regions_of_a_format_that_is_not_read_are_named() {
    let sandbox = Sandbox::default();
    sandbox.write("save/region/r.0.0.mcr", [1; 8192]);
    sandbox.refuses(&format!("render save {VIEW} -o out.png"), "McRegion");
    sandbox.refuses("info save", "McRegion");
    // The game leaves them behind when it converts a world.
    meadow(MODERN).save(&sandbox.path("save"));
    assert!(sandbox.render(&format!("save {VIEW}")) == expected());
}

#[test]
fn a_zeroed_header_gets_one_warning() {
    let sandbox = Sandbox::with(&meadow(MODERN));
    let mut region = sandbox.read("save/region/r.0.0.mca");
    region[..4096].fill(0);
    sandbox.write("save/region/r.0.0.mca", region);
    for line in [&format!("render save {VIEW} -o out.png"), "info save"] {
        let said = sandbox.run(line).stderr;
        assert_eq!(said.matches("r.0.0.mca: its header is all zeros").count(), 1, "{said}");
    }
}

#[test]
fn forge_names_its_numeric_ids() {
    let mut world = World::default();
    world.data_version = 1343;
    world.set([8, 8, 8], "253:0");
    let sandbox = Sandbox::with(&world);
    for forge in [
        nbt!({"Registries": {"minecraft:blocks": {"ids": [{"K": "t:thing", "V": 253}]}}}),
        nbt!({"ItemData": [{"K": "\u{1}T:Thing", "V": 253}, {"K": "\u{2}t:item", "V": 253}]}),
    ] {
        write_nbt(
            &sandbox.path("save/level.dat"),
            &nbt!({"Data": {"DataVersion": 1343}, "FML": forge}),
        );
        let report = sandbox.json("render save --pos 8.5,9,8.5 --pitch 90 -o out.png");
        assert_eq!(report["missing"], serde_json::json!(["t:thing"]));
    }
}

#[test]
fn mcedits_schematic_and_sponge_3_at_the_root_show_the_same_blocks() {
    let bytes = |all: &[i8]| ByteArray::new(all.to_vec());
    let sandbox = Sandbox::default();
    let old = nbt!({
        "Width": 3_i16, "Height": 1_i16, "Length": 1_i16, "Materials": "Alpha",
        "Blocks": bytes(&[35, 85, 0]), "Data": bytes(&[14, 0, 0]), "AddBlocks": bytes(&[0, 0]),
    });
    let palette =
        nbt!({"minecraft:air": 0, "minecraft:red_wool": 1, "minecraft:oak_fence[west=true]": 2});
    let new = nbt!({
        "Version": 3, "DataVersion": MODERN, "Width": 3_i16, "Height": 1_i16, "Length": 1_i16,
        "Blocks": {"Palette": palette, "Data": bytes(&[1, 2, 0])},
    });
    write_nbt(&sandbox.path("old.schematic"), &old);
    write_nbt(&sandbox.path("new.schem"), &new);
    let [old, new] = ["old.schematic", "new.schem"].map(|name| {
        assert_eq!(sandbox.json(&format!("info {name}"))["blocks"], 2);
        sandbox.render(&format!("{name} --look game --size 64x64 --background transparent"))
    });
    assert!(old == new);
}
