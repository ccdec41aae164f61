//! Every version's way of saving a thing gives the same picture.

use fastnbt::{Value, nbt};

use super::{HEAD_ON, QUARTERS, extent, framed_map, head_on, room, write_map};
use crate::sandbox::Sandbox;

/// Each form is a data version, a block, and the fields of its block entity.
fn assert_blocks_alike(kind: &str, forms: &[(i32, &str, Value)]) {
    let picture = |(version, state, fields): &(i32, &str, Value)| {
        let mut world = room(*version);
        world.set([8, 8, 8], state);
        world.attach([8, 8, 8], kind, fields.clone());
        head_on(&world, "--fov 2 --night-vision")
    };
    let (version, state, _) = forms[0];
    let first = picture(&forms[0]);
    assert!(first != picture(&(version, state, nbt!({}))), "the {kind} adds nothing");
    for form in &forms[1..] {
        assert!(picture(form) == first, "{form:?}");
    }
}

fn assert_entities_alike(forms: &[(i32, &str, Value)]) {
    let picture = |(version, kind, fields): &(i32, &str, Value)| {
        let mut world = room(*version);
        world.summon(kind, [8.5, 8.0, 8.5], 0.0, fields.clone());
        let sandbox = Sandbox::with(&world);
        write_map(&sandbox, QUARTERS);
        sandbox.render(&format!("save {HEAD_ON} --assets builtin --fov 4 --night-vision"))
    };
    let first = picture(&forms[0]);
    assert!(extent(&first).is_some());
    for form in &forms[1..] {
        assert!(picture(form) == first, "{form:?}");
    }
}

#[test]
fn signs() {
    let json = r#"{"text":"Hi","color":"dark_red","extra":["!"]}"#;
    let messages = |line: Value, blank| nbt!({"messages": [blank, line, blank, blank]});
    assert_blocks_alike(
        "sign",
        &[
            (3955, "oak_sign[rotation=0]", nbt!({"front_text": messages(nbt!(json), r#""""#)})),
            (
                3955,
                "oak_sign[rotation=0]",
                nbt!({"front_text": messages(nbt!(r#""§4Hi!""#), r#""""#)}),
            ),
            (4325, "oak_sign[rotation=0]", nbt!({"front_text": messages(nbt!("§4Hi!"), "")})),
            (
                4325,
                "oak_sign[rotation=0]",
                nbt!({"front_text": {"messages":
            [{"": ""}, {"text": "Hi!", "color": "#aa0000"}, {"": ""}, {"": ""}]}}),
            ),
            (3120, "oak_sign[rotation=0]", nbt!({"Text1": "", "Text2": json})),
            (1343, "63:0", nbt!({"Text2": json})),
        ],
    );
}

#[test]
fn the_back_of_a_sign_has_its_own_text() {
    let side = |line| nbt!({"messages": [line, "", "", ""], "color": "red"});
    let picture = |rotation, front, back| {
        let mut world = room(4325);
        world.set([8, 8, 8], &format!("oak_hanging_sign[rotation={rotation}]"));
        world.attach(
            [8, 8, 8],
            "hanging_sign",
            nbt!({"front_text": side(front), "back_text": side(back)}),
        );
        let picture = head_on(&world, "--fov 1");
        picture.pixels().map(|pixel| pixel[3] > 0 && pixel[1] < 8).collect::<Vec<_>>()
    };
    assert!(picture(0, "Left", "Right") == picture(8, "Right", "Left"));
    assert!(picture(0, "Left", "Right") != picture(8, "Left", "Right"));
}

#[test]
fn banners() {
    let inline = nbt!({"asset_id": "stripe_top", "translation_key": "any"});
    assert_blocks_alike(
        "banner",
        &[
            (
                3955,
                "red_banner[rotation=0]",
                nbt!({"patterns": [{"pattern": "minecraft:stripe_top", "color": "blue"}]}),
            ),
            (
                3955,
                "red_banner[rotation=0]",
                nbt!({"patterns": [{"pattern": inline, "color": "blue"}]}),
            ),
            (3120, "red_banner[rotation=0]", nbt!({"Patterns": [{"Pattern": "ts", "Color": 11}]})),
            (1343, "176:0", nbt!({"Base": 1, "Patterns": [{"Pattern": "ts", "Color": 4}]})),
        ],
    );
}

#[test]
fn heads() {
    let text = "00000000-0000-0000-0000-000000000003";
    assert_blocks_alike(
        "skull",
        &[
            (3955, "player_head[rotation=8]", nbt!({"profile": {"id": [I; 0, 0, 0, 3]}})),
            (3120, "player_head[rotation=8]", nbt!({"SkullOwner": {"Id": [I; 0, 0, 0, 3]}})),
            (1976, "player_head[rotation=8]", nbt!({"Owner": {"Id": text}})),
            (1343, "144:1", nbt!({"SkullType": 3_i8, "Rot": 8_i8, "Owner": {"Id": text}})),
        ],
    );
}

#[test]
fn pots() {
    let pot = "decorated_pot[facing=north]";
    assert_blocks_alike(
        "decorated_pot",
        &[
            (
                3955,
                pot,
                nbt!({"sherds": ["skull_pottery_sherd", "brick", "brick", "heart_pottery_sherd"]}),
            ),
            (5023, pot, nbt!({"sherds": {"front": {"id": "minecraft:heart_pottery_sherd"}}})),
        ],
    );
}

#[test]
fn frames() {
    let hung = |facing: i8, item: Value| nbt!({"TileX": 8, "TileY": 8, "TileZ": 8, "Facing": facing, "Item": item});
    let new = nbt!({"id": "filled_map", "components": {"minecraft:map_id": 0}});
    assert_entities_alike(&[
        (3955, "item_frame", framed_map(3, 0)),
        (4325, "item_frame", nbt!({"block_pos": [I; 8, 8, 8], "Facing": 3_i8, "Item": new})),
        (2586, "item_frame", hung(3, nbt!({"id": "filled_map", "Count": 1_i8, "tag": {"map": 0}}))),
        (1343, "item_frame", hung(0, nbt!({"id": "filled_map", "Count": 1_i8, "Damage": 0_i16}))),
    ]);
    assert_entities_alike(&[
        (3955, "item_frame", hung(3, nbt!({"id": "red_wool", "count": 1}))),
        (
            4325,
            "item_frame",
            hung(3, nbt!({"id": "stick", "components": {"minecraft:item_model": "red_wool"}})),
        ),
        (
            1343,
            "item_frame",
            hung(0, nbt!({"id": "minecraft:wool", "Count": 1_i8, "Damage": 14_i16})),
        ),
    ]);
}

#[test]
fn paintings() {
    let inline = nbt!({"asset_id": "skull_and_roses", "width": 2, "height": 2});
    assert_entities_alike(&[
        (
            4325,
            "painting",
            nbt!({"block_pos": [I; 8, 8, 8], "facing": 0_i8, "variant": "skull_and_roses"}),
        ),
        (
            3955,
            "painting",
            nbt!({"TileX": 8, "TileY": 8, "TileZ": 8, "facing": 0_i8, "variant": inline}),
        ),
        (
            1343,
            "painting",
            nbt!({"TileX": 8, "TileY": 8, "TileZ": 8, "Facing": 0_i8, "Motive": "SkullAndRoses"}),
        ),
    ]);
}

#[test]
fn falling_blocks_and_renamed_mobs() {
    assert_entities_alike(&[
        (3955, "falling_block", nbt!({"BlockState": {"Name": "minecraft:red_sand"}})),
        (5023, "falling_block", nbt!({"BlockState": "minecraft:red_sand"})),
        (1343, "falling_block", nbt!({"Block": "minecraft:sand", "Data": 1_i8})),
    ]);
    assert_entities_alike(&[(3955, "iron_golem", nbt!({})), (1343, "villager_golem", nbt!({}))]);
}
