//! Damaged or absurd data costs its own entity, and nothing else.

use blockcam::{Context, Look, PictureSettings, Pose, Session};
use fastnbt::{Value, nbt};

use super::{HEAD_ON, extent, framed_map, head_on, room};
use crate::sandbox::Sandbox;

/// Replaces about one value in six by one of another size or type.
fn spoil(value: &mut Value, random: &mut fastrand::Rng) {
    if random.u8(..6) == 0 {
        let wild = [
            nbt!(f32::NAN),
            nbt!(f64::INFINITY),
            nbt!(1e30_f32),
            nbt!(-1e300),
            nbt!(0_f32),
            nbt!(i32::MIN),
            nbt!(i32::MAX),
            nbt!(i64::MIN),
            nbt!(-1_i8),
            nbt!(""),
            nbt!("§"),
            nbt!("a:../\n:"),
            nbt!({}),
            nbt!([1e38_f32, 1e38_f32, -1e38_f32]),
            nbt!([I; i32::MAX, i32::MIN, 0]),
            nbt!([[1]]),
        ];
        *value = random.choice(wild).unwrap();
    }
    match value {
        Value::Compound(fields) => {
            let mut fields: Vec<_> = fields.iter_mut().collect();
            fields.sort_by_key(|(key, _)| *key);
            fields.into_iter().for_each(|(_, field)| spoil(field, random));
        }
        // All of a list's items must keep one type.
        Value::List(items) => {
            for item in items.iter_mut() {
                *item = nbt!({"": item.clone()});
                let Value::Compound(wrapped) = item else { continue };
                wrapped.values_mut().for_each(|inner| spoil(inner, random));
            }
        }
        _ => {}
    }
}

#[test]
fn no_field_can_cause_a_panic() {
    let components = nbt!({
        "dyed_color": 5, "custom_model_data": {"floats": [1_f32]}, "profile": {"id": [I; 1, 2, 3, 4]},
        "banner_patterns": [{"pattern": "cross", "color": "red"}], "item_model": "stone",
    });
    let stack = |id| nbt!({"id": id, "count": 1, "Slot": 1_i8, "Damage": 1_i16, "components": components.clone()});
    let xyz = nbt!([1_f32, 2_f32, 0.5_f32]);
    let text = nbt!({"text": "a b", "bold": 1_i8, "font": "alt", "extra": [{"translate": "%s", "with": ["c"]}]});
    let fields = nbt!({
        "Pos": [8.5, 2.0, 8.5], "Rotation": [10_f32, 20_f32], "Facing": 3_i8, "facing": 1_i8, "ItemRotation": 1_i8,
        "TileX": 8, "TileY": 2, "TileZ": 8, "Item": stack("white_banner"), "item": stack("player_head"), "variant": "sea",
        "transformation": {"translation": xyz.clone(), "scale": xyz.clone(), "left_rotation": {"axis": xyz.clone(), "angle": 1_f32}},
        "block_state": {"Name": "oak_stairs", "Properties": {"facing": "east"}}, "text": text.clone(), "line_width": 20,
        "billboard": "vertical", "view_range": 1_f32, "brightness": {"sky": 3, "block": 4}, "background": 7, "text_opacity": 90_i8,
        "Pose": {"Head": xyz}, "equipment": {"head": stack("player_head"), "mainhand": stack("stick")}, "Age": -5, "Size": 2,
        "CustomName": text.clone(), "CustomNameVisible": 1_i8, "DisplayOffset": 3, "Color": 2_i8,
        "attributes": [{"id": "minecraft:scale", "base": 2.0}], "front_text": {"messages": [text], "color": "red"},
        "patterns": [{"pattern": "cross", "color": "red"}], "Base": 1, "SkullType": 3_i8, "Rot": 1_i8, "Items": [stack("beef")],
        "SpawnData": {"entity": {"id": "slime", "Size": 3}}, "sherds": ["heart_pottery_sherd"], "profile": "Alex",
    });
    let mut settings = PictureSettings::default();
    settings.set_pose(Pose::new([8.5, 1.0, 14.0], 180.0, 0.0));
    (settings.look, settings.size, settings.shadows) = (Some(Look::Game), Some([32, 32]), true);
    settings.assets = vec!["builtin".into()];

    let (session, mut random) = (Session::new(), fastrand::Rng::with_seed(18));
    for version in [1343, 3955, 4325].repeat(8) {
        let mut world = room(version);
        let mut spoilt = || loop {
            let mut copy = fields.clone();
            spoil(&mut copy, &mut random);
            if matches!(&copy, Value::Compound(fields) if fields.len() > 1) {
                return copy;
            }
        };
        for kind in "item_frame painting block_display item_display text_display armor_stand item sheep slime hopper_minecart interaction mod:thing".split(' ') {
            world.summon(kind, [8.5, 2.0, 8.5], 0.0, spoilt());
        }
        let blocks = if version == 1343 {
            "63:0 176:0 144:1 52:0 26:0 140:0"
        } else {
            "oak_sign red_banner player_head spawner campfire decorated_pot"
        };
        for (x, state) in (5..).zip(blocks.split(' ')) {
            world.set([x, 1, 8], state);
            world.attach([x, 1, 8], "sign", spoilt());
        }
        let sandbox = Sandbox::with(&world);
        session.photograph(sandbox.path("save"), &settings, &Context::new()).unwrap();
    }
}

#[test]
fn absurd_neighbours_leave_a_pig_as_it_is() {
    let mut world = room(4325);
    world.summon("pig", [8.5, 8.0, 8.5], 0.0, nbt!({}));
    let alone = head_on(&world, "--fov 2");
    let stone = nbt!({"Name": "stone"});
    for (kind, fields) in [
        ("cow", nbt!({"Pos": [f64::NAN, 8.0, 8.5]})),
        ("cow", nbt!({"Pos": [1e30, 8.0, 8.5]})),
        (
            "block_display",
            nbt!({"block_state": stone.clone(), "transformation": {"scale": [1e30_f32, 1e30_f32, 1e30_f32]}}),
        ),
        (
            "text_display",
            nbt!({"Pos": [8.5, 12.0, 8.5], "text": "wide ".repeat(13_000), "line_width": i32::MAX}),
        ),
        (
            "text_display",
            nbt!({"Pos": [8.5, 12.0, 8.5], "text": "tall ".repeat(13_000), "line_width": -1}),
        ),
        ("painting", nbt!({"variant": {"asset_id": "sea", "width": 1_000_000, "height": 1}})),
    ] {
        world.summon(kind, [8.5, 8.0, 8.5], 0.0, fields);
    }
    assert!(head_on(&world, "--fov 2") == alone);
}

#[test]
fn a_damaged_file_of_entities_or_of_a_map_is_a_warning() {
    let mut world = room(3955);
    world.summon("item_frame", [8.5; 3], 0.0, framed_map(3, 0));
    let sandbox = Sandbox::with(&world);
    let line = format!("render save {HEAD_ON} --assets builtin --fov 1 -o out.png");
    sandbox.write("save/data/map_0.dat", "not a map");
    assert!(sandbox.run(&line).stderr.contains("map_0.dat"));
    assert_eq!(extent(&sandbox.image("out.png")), Some([0, 0, 64, 64]));

    let mut region = sandbox.read("save/entities/r.0.0.mca");
    region[8200..8230].fill(0);
    sandbox.write("save/entities/r.0.0.mca", region);
    assert!(sandbox.run(&line).stderr.contains("chunk 0,0 is damaged"));
}
