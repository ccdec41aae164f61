//! What a save brings for its own look.

use fastnbt::{Value, nbt};
use serde_json::json;

use super::*;
use crate::support::world::write_nbt;

const FROM_ABOVE: &str = "--size 8x8 --fov 10 --eye 0 --pos 8.5,11,8.5 --pitch 90";

fn enable(sandbox: &Sandbox, more: Value) {
    let mut level = sandbox.nbt("save/level.dat");
    let (Value::Compound(root), Value::Compound(more)) = (&mut level, more) else { unreachable!() };
    let Some(Value::Compound(data)) = root.get_mut("Data") else { unreachable!() };
    data.extend(more);
    write_nbt(&sandbox.path("save/level.dat"), &level);
}

fn meadow(color: u32) -> Files {
    let biome = json!({"temperature": 0.8, "downfall": 0.4, "effects": {"grass_color": color}});
    vec![
        ("pack.mcmeta", "{}".into()),
        ("data/t/worldgen/biome/meadow.json", biome.to_string().into()),
    ]
}

#[test]
fn its_resource_pack_is_used_with_a_note_unless_that_is_turned_off() {
    let sandbox = sandbox_with("stone");
    sandbox.write("save/resources.zip", zipped(&stone(BLUE)));
    let run = sandbox.run(&format!("render {AT_BLOCK} --look game -o shot.png"));
    assert!(run.stderr.contains("resources.zip; --no-save-packs"), "{}", run.stderr);
    assert_eq!(hue(&sandbox.image("shot.png")[(4, 4)]), Some(BLUE));
    assert_eq!(hue_seen(&sandbox, "--look game --no-save-packs"), None);
    assert_eq!(hue_seen(&sandbox, "--look classic"), None);

    let files = sandbox.snapshot("save").into_iter().map(|(name, bytes)| (&*name.leak(), bytes));
    sandbox.write("backup.zip", zipped(&files.collect()));
    let backup = AT_BLOCK.replace("save", "backup.zip");
    assert_eq!(hue(&sandbox.render(&format!("{backup} --look game"))[(4, 4)]), Some(BLUE));

    sandbox.write("save/resources.zip", "no zip");
    let run = sandbox.run(&format!("render {AT_BLOCK} --look game -o shot.png"));
    assert!(run.stderr.contains("skipped a pack of the save"), "{}", run.stderr);
}

#[test]
fn its_enabled_data_packs_colour_its_biomes_and_the_classic_look_asks_for_that() {
    let mut world = World::default();
    world.biome = "t:meadow";
    world.set([8, 8, 8], "grass_block");
    let sandbox = Sandbox::with(&world);
    write_folder(&sandbox, "save/datapacks/first", &meadow(0x00_ff00));
    sandbox.write("save/datapacks/a.zip", zipped(&meadow(0x00_00ff)));
    write_folder(&sandbox, "save/datapacks/off", &meadow(0xff_0000));
    let picture = |options| sandbox.render(&format!("save {FROM_ABOVE} {options}"));
    let plain = picture("--look classic");
    enable(
        &sandbox,
        nbt!({"DataPacks": {"Enabled": ["vanilla", "file/first", "file/a.zip", "file/gone"]}}),
    );
    assert_eq!(hue(&picture("--look game")[(4, 4)]), Some(BLUE));
    assert_eq!(hue(&picture("--biome-tints")[(4, 4)]), Some(BLUE));
    assert!(
        picture("--look classic") == plain && picture("--biome-tints --no-save-packs") == plain
    );
}

#[test]
fn a_dimension_takes_the_sky_of_its_type() {
    let sandbox = sandbox_with("stone");
    let sky = |options| {
        sandbox.render(&format!("save --size 8x8 --pos 8,20,8 --pitch -40 --look game {options}"))
    };
    let (noon, midnight) = (sky(""), sky("--time midnight"));
    let night = vec![
        ("pack.mcmeta", "{}".into()),
        ("data/t/dimension_type/night.json", r#"{"fixed_time": 18000}"#.into()),
    ];
    write_folder(&sandbox, "save/datapacks/night", &night);
    for kind in [nbt!("t:night"), nbt!({"fixed_time": 18000_i64})] {
        let dimensions = nbt!({"minecraft:overworld": {"type": kind}});
        enable(
            &sandbox,
            nbt!({"DataPacks": {"Enabled": ["file/night"]}, "WorldGenSettings": {"dimensions": dimensions}}),
        );
        assert!(sky("") == midnight && sky("--no-save-packs") == noon && noon != midnight);
    }
}

#[test]
fn clouds_hide_what_lies_beyond_them_at_the_height_of_the_version() {
    let overcast = vec![("assets/minecraft/textures/environment/clouds.png", plain([255; 4]))];
    let is_seen = |data_version, block_y, eye_y| {
        let mut world = World::default();
        world.data_version = data_version;
        world.fill([0, block_y, 0], [15, block_y, 15], "stone");
        let sandbox = Sandbox::with(&world);
        write_folder(&sandbox, "pack", &[stone(RED), overcast.clone()].concat());
        let pitch = if eye_y > block_y { 90 } else { -90 };
        let view = format!("--size 8x8 --fov 2 --pos 8,{eye_y},8 --pitch {pitch} --night-vision");
        sandbox.render(&format!("save {view} --look game --assets pack"))[(4, 4)][1] < 100
    };
    assert_eq!(
        [(120, 140), (140, 120), (180, 200)].map(|(y, eye)| is_seen(2730, y, eye)),
        [false, false, true]
    );
    assert_eq!(
        [(120, 140), (200, 180), (180, 200)].map(|(y, eye)| is_seen(3955, y, eye)),
        [true, false, false]
    );
}
