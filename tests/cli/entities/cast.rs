//! Who is drawn.

use blockcam::{Context, Look, PictureSettings, Pose, Session};
use fastnbt::nbt;
use image::{Rgba, RgbaImage};

use super::{GAME, HEAD_ON, QUARTERS, extent, framed_map, room, write_map};
use crate::sandbox::Sandbox;
use crate::support::world::World;

/// A pig on the left, a cow with a chicken on its back on the right, and the player between them.
fn farm() -> World {
    let mut world = room(3955);
    world.player = Some([8.5, 8.0, 8.5, 0.0, 0.0]);
    world.summon("pig", [5.5, 8.0, 8.5], 0.0, nbt!({"Tags": ["pet"]}));
    let rider = nbt!({"id": "chicken", "Pos": [11.5, 10.0, 8.5]});
    world.summon("cow", [11.5, 8.0, 8.5], 0.0, nbt!({"Passengers": [rider]}));
    world
}

#[test]
fn selectors_hide_entities_and_players_come_on_request() {
    let sandbox = Sandbox::with(&farm());
    let shown = |options: &str| {
        let picture = sandbox.render(&format!("save {HEAD_ON} --assets builtin --fov 8 {options}"));
        let places =
            [("pig", (8, 31)), ("player", (31, 26)), ("cow", (56, 28)), ("chicken", (55, 17))];
        places
            .iter()
            .filter(|(_, at)| picture[*at][3] > 0)
            .map(|(name, _)| *name)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(shown(""), "pig cow chicken");
    assert_eq!(shown("--players"), "pig player cow chicken");
    assert_eq!(shown("--hide @e[type=cow]"), "pig chicken");
    assert_eq!(shown("--hide @e[tag=pet] --hide @e[type=chicken]"), "cow");
    assert_eq!(shown("--players --hide @e[type=!player,sort=furthest,limit=1]"), "pig player cow");
    assert_eq!(shown("--players --hide @e[distance=..4]"), "pig cow chicken");
    assert_eq!(shown("--players --hide @e"), "");
    sandbox.refuses("render save --hide @e -o out.png", "only with --look game");
    sandbox.refuses("render save --look game --hide @e[colour=red] -o out.png", "colour");
}

#[test]
fn the_entity_whose_view_is_taken_is_not_drawn() {
    let sandbox = Sandbox::with(&farm());
    let picture = |options| {
        sandbox.render(&format!("save {GAME} --size 32x32 --pitch 90 --fov 40 {options}"))
    };
    assert!(
        picture("--as @e[type=pig] --shadows") == picture("--as @e[type=pig] --shadows --hide @e")
    );
    assert!(picture("--players") == picture("--hide @e"));
    assert!(picture("--players --pos 8.5,9,8.5") != picture("--hide @e --pos 8.5,9,8.5"));
}

#[test]
fn a_picture_records_what_was_hidden() {
    let sandbox = Sandbox::with(&farm());
    sandbox.render(&format!("save {HEAD_ON} --hide @e[type=cow,tag=!a] --hide @a --players"));
    let told = sandbox.run("info shot.png").stdout;
    assert!(told.contains("type=cow,tag=!a]") && told.contains("--players"), "{told}");
    assert_eq!(told.matches("--hide").count(), 2, "{told}");
}

#[test]
fn the_classic_look_shows_none_and_a_box_only_its_own() {
    let (mut empty, peopled) = (room(3955), Sandbox::with(&farm()));
    empty.player = farm().player;
    let classic = "save --pos 8.5,8,14 --yaw 180";
    assert!(peopled.render(classic) == Sandbox::with(&empty).render(classic));
    let boxed =
        peopled.render(&format!("save {HEAD_ON} --assets builtin --fov 8 --box 0,0,0..7,15,15"));
    assert!(extent(&boxed).is_some_and(|[_, _, right, _]| right < 16));
}

#[test]
fn a_kind_without_a_model_is_listed_if_it_is_in_view() {
    let mut world = room(3955);
    for (kind, z) in [("mod:yeti", 8.5), ("marker", 8.5), ("mod:behind", 14.5)] {
        world.summon(kind, [8.5, 8.0, z], 0.0, nbt!({}));
    }
    let sandbox = Sandbox::with(&world);
    let missing = |options| {
        sandbox.json(&format!("render save {HEAD_ON} --fov 4 -o out.png {options}"))["missing_entities"].clone()
    };
    assert_eq!(missing(""), serde_json::json!(["mod:yeti"]));
    assert_eq!(extent(&sandbox.image("out.png")), None);
    assert_eq!(missing("--hide @e[type=mod:yeti]"), serde_json::json!([]));
}

#[test]
fn a_skin_dresses_every_player_or_one_and_their_heads() {
    let mut world = farm();
    world.set([8, 11, 8], "player_head[rotation=8]");
    world.attach([8, 11, 8], "skull", nbt!({"profile": {"name": "Alex"}}));
    let sandbox = Sandbox::with(&world);
    sandbox.write(
        "usercache.json",
        r#"[{"name": "Alex", "uuid": "00000000-0000-0000-0000-000000000001"}]"#,
    );
    for (name, height) in [("new.png", 64), ("old.png", 32), ("odd.png", 40)] {
        RgbaImage::from_pixel(64, height, Rgba([0, 255, 0, 255])).save(sandbox.path(name)).unwrap();
    }
    let green = |options: &str| {
        let picture = sandbox.render(&format!("save {HEAD_ON} --assets builtin --fov 8 {options}"));
        [(31, 26), (33, 33), (32, 10)].map(|at| picture[at][1] > 100 && picture[at][0] == 0)
    };
    assert_eq!(green("--skin new.png"), [true, true, false]);
    assert_eq!(green("--skin old.png"), [true, true, false]);
    assert_eq!(green("--skin alex=new.png"), [false, false, true]);
    assert_eq!(green("--skin alex=new.png --players"), [true; 3]);
    sandbox.refuses("render save --look game --skin odd.png -o out.png", "64 x 40");
    assert!(
        sandbox
            .run("render save --look game --players --skin Alx=new.png --size 8x8 -o out.png")
            .stderr
            .contains("no player \"Alx\"")
    );
}

#[test]
fn a_session_sees_entities_and_maps_that_have_changed() {
    let mut world = room(3955);
    world.summon("glow_item_frame", [8.5; 3], 0.0, framed_map(3, 0));
    let sandbox = Sandbox::with(&world);
    let mut settings = PictureSettings::default();
    settings.set_pose(Pose::new([8.5, 7.0, 11.0], 180.0, 0.0));
    (settings.look, settings.size, settings.assets) =
        (Some(Look::Game), Some([32, 32]), vec!["builtin".into()]);
    let shoot = |session: &Session| {
        session.photograph(sandbox.path("save"), &settings, &Context::new()).unwrap().to_rgba()
    };

    let session = Session::new();
    let mut seen = vec![shoot(&session)];
    world.summon("pig", [8.5, 8.0, 9.5], 0.0, nbt!({}));
    let entities = Sandbox::with(&world).read("save/entities/r.0.0.mca");
    let changes: [&dyn Fn(); 3] =
        [&|| write_map(&sandbox, QUARTERS), &|| write_map(&sandbox, [QUARTERS[0]; 4]), &|| {
            sandbox.write("save/entities/r.0.0.mca", &entities)
        }];
    for change in changes {
        change();
        let picture = shoot(&session);
        assert!(!seen.contains(&picture) && picture == shoot(&Session::new()));
        seen.push(picture);
    }
}
