//! Entities and block entities in the game look.

mod assets;
mod cast;
mod damage;
mod forms;

use fastnbt::{ByteArray, Value, nbt};
use image::RgbaImage;

use crate::golden::assert_golden;
use crate::sandbox::{Sandbox, map_rgba};
use crate::support::world::{World, write_nbt};

const GAME: &str = "--look game --assets builtin";

/// Looks north at the cell 8, 8, 8, over a clear background. `--fov` gives the blocks across.
const HEAD_ON: &str = "--look game --projection orthographic --eye 0 --pos 8.5,8.5,12 --yaw 180 --size 64x64 --background transparent";

/// The map colours of a test map's top left, top right, bottom left and bottom right.
const QUARTERS: [u8; 4] = [18, 50, 122, 6];

/// A floor, far below the cell that is looked at.
fn room(data_version: i32) -> World {
    let mut world = World::default();
    world.data_version = data_version;
    world.fill([0, 0, 0], [15, 0, 15], if data_version < 1451 { "1:0" } else { "stone" });
    world
}

fn head_on(world: &World, options: &str) -> RgbaImage {
    Sandbox::with(world).render(&format!("save {HEAD_ON} --assets builtin {options}"))
}

/// The left, top, right and bottom of what is drawn.
fn extent(picture: &RgbaImage) -> Option<[u32; 4]> {
    let drawn = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0);
    drawn
        .map(|(x, y, _)| [x, y, x + 1, y + 1])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

fn write_map(sandbox: &Sandbox, quarters: [u8; 4]) {
    let colors = (0..128 * 128).map(|at| quarters[at / 8192 * 2 + at % 128 / 64] as i8);
    let map = nbt!({"data": {"colors": ByteArray::new(colors.collect())}});
    write_nbt(&sandbox.path("save/data/map_0.dat"), &map);
}

fn framed_map(facing: i8, turns: i8) -> Value {
    let item = nbt!({"id": "filled_map", "count": 1, "components": {"minecraft:map_id": 0}});
    nbt!({"TileX": 8, "TileY": 8, "TileZ": 8, "Facing": facing, "ItemRotation": turns, "Item": item})
}

/// Which of [`QUARTERS`] each quarter of a picture shows.
fn quarters(picture: &RgbaImage) -> [Option<usize>; 4] {
    [(16, 16), (48, 16), (16, 48), (48, 48)].map(|at| {
        let is_near = |color: [u8; 4]| (0..4).all(|c| color[c].abs_diff(picture[at][c]) < 8);
        QUARTERS.iter().position(|&pixel| is_near(map_rgba(pixel)))
    })
}

#[test]
fn a_framed_map_is_upright_on_every_face_and_turns_clockwise() {
    let views = [
        "8.5,6,8.5 --yaw 180 --pitch -90",
        "8.5,11,8.5 --yaw 180 --pitch 90",
        "8.5,8.5,6 --yaw 0",
        "8.5,8.5,11 --yaw 180",
        "6,8.5,8.5 --yaw -90",
        "11,8.5,8.5 --yaw 90",
    ];
    for (facing, view) in (0..).zip(views) {
        let (turns, expected) = if facing % 2 == 0 { (4, [0, 1, 2, 3]) } else { (1, [2, 0, 3, 1]) };
        let mut world = room(3955);
        world.summon("glow_item_frame", [8.5; 3], 0.0, framed_map(facing, turns));
        let sandbox = Sandbox::with(&world);
        write_map(&sandbox, QUARTERS);
        let camera = "--projection orthographic --eye 0 --fov 1 --size 64x64";
        let picture = sandbox.render(&format!("save {GAME} {camera} --pos {view}"));
        assert_eq!(quarters(&picture), expected.map(Some), "facing {facing}");
    }
}

#[test]
fn a_display_is_moved_scaled_and_turned_about_its_position() {
    let stone = |yaw, transformation: Value| {
        let mut world = room(3955);
        let fields = nbt!({"block_state": {"Name": "stone"}, "transformation": transformation});
        world.summon("block_display", [8.5; 3], yaw, fields);
        extent(&head_on(&world, "--fov 8"))
    };
    let moved = nbt!({"translation": [1_f32, 0_f32, 0_f32], "scale": [2_f32, 0.5_f32, 1_f32]});
    assert_eq!(stone(0.0, moved.clone()), Some([40, 28, 56, 32]));
    assert_eq!(stone(180.0, moved), Some([8, 28, 24, 32]));
    let quarter = std::f32::consts::FRAC_1_SQRT_2;
    assert_eq!(
        stone(0.0, nbt!({"left_rotation": [0_f32, 0_f32, quarter, quarter]})),
        Some([24, 24, 32, 32])
    );
    assert_eq!(stone(0.0, nbt!({"scale": [1_f32, 1_f32, 0_f32]})), Some([32, 24, 40, 32]));
}

#[test]
fn a_prop_is_whole_across_chunks_and_above_the_highest_block() {
    let mut world = room(1976);
    world.fill([-16, 0, -16], [31, 0, 31], "stone");
    let transformation =
        nbt!({"translation": [-8_f32, -8_f32, -8_f32], "scale": [16_f32, 16_f32, 16_f32]});
    let fields = nbt!({"block_state": {"Name": "stone"}, "transformation": transformation});
    world.summon("block_display", [15.0, 95.0, 1.0], 0.0, fields);
    let camera = "--projection orthographic --eye 0 --pos 15,95,30 --yaw 180 --fov 32 --size 64x64";
    let picture =
        Sandbox::with(&world).render(&format!("save {GAME} {camera} --background transparent"));
    assert_eq!(extent(&picture), Some([16, 16, 48, 48]));
    assert_eq!(picture.pixels().filter(|pixel| pixel[3] > 0).count(), 32 * 32);
}

#[test]
fn text_is_seen_from_its_front_unless_it_is_a_billboard_and_only_within_its_range() {
    let shows = |yaw, billboard, range: f32| {
        let mut world = room(4325);
        let fields = nbt!({"text": "Hello", "billboard": billboard, "view_range": range});
        world.summon("text_display", [8.5; 3], yaw, fields);
        extent(&head_on(&world, "--fov 1.6"))
    };
    // 24 font pixels wide and 9 high, with one more for the background.
    let whole = Some([20, 22, 45, 32]);
    assert_eq!(shows(0.0, "fixed", 1.0), whole);
    assert_eq!(shows(180.0, "fixed", 1.0), None);
    assert_eq!([shows(180.0, "center", 1.0), shows(70.0, "vertical", 1.0)], [whole; 2]);
    assert_eq!(shows(0.0, "fixed", 0.05), None);
}

#[test]
fn a_creature_takes_the_light_casts_a_shadow_and_shows_through_glass_and_water() {
    let picture = |has_pig: bool, around: &str, options: &str| {
        let mut world = room(3955);
        world.fill([5, 1, 5], [11, 4, 10], around);
        world.fill([7, 1, 7], [9, 2, 9], if around == "water" { around } else { "air" });
        if has_pig {
            world.summon("pig", [8.5, 1.0, 8.5], 0.0, nbt!({}));
        }
        Sandbox::with(&world).render(&format!(
            "save {GAME} --size 48x48 --pos 8.5,1,12 --yaw 180 --pitch 18 {options}"
        ))
    };
    let red = |picture: RgbaImage| picture[(24, 24)][0];
    assert!(red(picture(true, "air", "--time midnight")) < red(picture(true, "air", "")) / 2);
    for around in ["blue_stained_glass", "water"] {
        assert!(red(picture(true, around, "")) > red(picture(false, around, "")), "{around}");
    }
    let shaded = |has_pig| {
        let [lit, shaded] =
            ["", "--shadows"].map(|it| picture(has_pig, "air", &format!("--time 2000 {it}")));
        (0..20).flat_map(|x| (24..48).map(move |y| (x, y))).any(|at| shaded[at][0] < lit[at][0])
    };
    assert_eq!([shaded(true), shaded(false)], [true, false]);
}

#[test]
fn a_boat_stays_dry_and_its_rider_sits() {
    let mut world = room(3955);
    world.fill([0, 1, 0], [15, 1, 15], "water");
    world.summon("boat", [8.5, 1.523, 8.5], 0.0, nbt!({}));
    let above = "--pos 8.5,4,8.5 --pitch 90 --fov 10 --size 8x8";
    let [red, _, blue, _] = Sandbox::with(&world).render(&format!("save {GAME} {above}"))[(4, 4)].0;
    assert!(red / 3 > blue / 2, "{red} {blue}");

    let height = |kind, fields| {
        let mut world = room(3955);
        world.summon(kind, [8.5, 7.5, 8.5], 0.0, fields);
        extent(&head_on(&world, "--fov 4")).map(|[_, top, _, bottom]| bottom - top)
    };
    let rider = nbt!({"Passengers": [{"id": "zombie", "Pos": [8.5, 7.5, 8.5]}]});
    assert!(height("marker", rider).unwrap() + 6 < height("zombie", nbt!({})).unwrap());
}

#[test]
fn a_banner_as_an_item_has_its_pole_behind_the_cloth() {
    let mut world = room(3955);
    world.summon("item_display", [8.5, 8.0, 8.5], 180.0, nbt!({"item": {"id": "blue_banner"}}));
    let [red, _, blue, _] = head_on(&world, "--fov 1")[(32, 32)].0;
    assert!(blue > red, "{red} {blue}");
}

#[test]
fn a_beacon_needs_its_base_and_the_sky_and_takes_the_colour_of_glass() {
    let beam = |changes: &[([i32; 3], &str)]| {
        let mut world = room(3955);
        world.fill([7, 1, 7], [9, 1, 9], "iron_block");
        world.set([8, 2, 8], "beacon");
        world.attach([8, 2, 8], "beacon", nbt!({"Levels": 0}));
        changes.iter().for_each(|&(at, state)| world.set(at, state));
        let picture = head_on(&world, "--fov 1");
        Some(picture[(32, 32)].0).filter(|pixel| pixel[3] == 255)
    };
    assert!(beam(&[]).is_some_and(|[r, g, b, _]| r.min(g).min(b) > 150));
    assert!(beam(&[([8, 4, 8], "red_stained_glass")]).is_some_and(|[r, g, ..]| r / 2 > g));
    assert!(beam(&[([8, 40, 8], "bedrock")]).is_some());
    assert_eq!([beam(&[([8, 40, 8], "stone")]), beam(&[([9, 1, 9], "dirt")])], [None; 2]);
}

#[test]
fn things_match_their_golden_pictures() {
    let item = |id: &str| nbt!({"id": id, "count": 1});
    let in_slot = |id: &str, slot: i8| nbt!({"id": id, "count": 1, "Slot": slot});
    let mut furnished = room(4325);
    for (x, state, kind, fields) in [
        (
            6,
            "oak_sign[rotation=0]",
            "sign",
            nbt!({"front_text": {"color": "lime", "has_glowing_text": 1_i8, "messages": [
            {"text": "Bold", "bold": 1_i8}, {"text": "leaning", "italic": 1_i8}, {"text": "under", "underlined": 1_i8},
            {"text": "Привет", "color": "gold"}]}}),
        ),
        (
            7,
            "red_banner[rotation=1]",
            "banner",
            nbt!({"patterns": [{"pattern": "cross", "color": "white"}]}),
        ),
        (
            8,
            "decorated_pot[facing=north]",
            "decorated_pot",
            nbt!({"sherds": ["brick", "brick", "brick", "heart_pottery_sherd"]}),
        ),
        (
            9,
            "campfire[lit=false]",
            "campfire",
            nbt!({"Items": [in_slot("beef", 0), in_slot("cod", 3)]}),
        ),
        (10, "spawner", "mob_spawner", nbt!({"SpawnData": {"entity": {"id": "creeper"}}})),
        (
            11,
            "oak_shelf[facing=south]",
            "shelf",
            nbt!({"Items": [in_slot("apple", 0), in_slot("tnt", 2)]}),
        ),
    ] {
        furnished.set([x, 1, 8], state);
        furnished.attach([x, 1, 8], kind, fields);
    }

    let mut peopled = room(4325);
    let gear = nbt!({"head": item("player_head"), "chest": item("iron_chestplate"), "mainhand": item("diamond_sword")});
    let stand =
        nbt!({"ShowArms": 1_i8, "Pose": {"RightArm": [-80_f32, 0_f32, 0_f32]}, "equipment": gear});
    peopled.summon("armor_stand", [6.8, 1.0, 8.5], -30.0, stand);
    peopled.summon(
        "sheep",
        [8.2, 1.0, 8.0],
        20.0,
        nbt!({"Color": 6_i8, "CustomName": "Dolly", "CustomNameVisible": 1_i8}),
    );
    peopled.summon("item", [9.2, 1.0, 9.5], 20.0, nbt!({"Item": item("golden_apple")}));
    peopled.summon("chest_minecart", [10.5, 1.06, 8.5], 0.0, nbt!({}));
    peopled.set([10, 1, 8], "rail[shape=north_south]");
    peopled.summon(
        "painting",
        [9.5, 2.5, 6.0],
        0.0,
        nbt!({"block_pos": [I; 9, 2, 6], "variant": "sunset"}),
    );
    peopled.summon(
        "item_frame",
        [11.5, 2.5, 6.0],
        0.0,
        nbt!({"Facing": 3_i8, "Item": item("clock"), "ItemRotation": 1_i8}),
    );

    for (name, world) in [("block-entities", furnished), ("entities", peopled)] {
        let camera = "--pos 9,1.6,14 --facing 9,1.8,8.5 --fov 26 --size 400x150 --samples 2";
        assert_golden(name, &Sandbox::with(&world).render(&format!("save {GAME} {camera}")));
    }
}
