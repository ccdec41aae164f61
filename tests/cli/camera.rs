//! The classic camera through `render`, and `info`.

use image::{Rgba, RgbaImage};

use crate::sandbox::{Sandbox, map_rgba};
use crate::scenes::{VIEW, agreement, meadow, write_gradient};
use crate::support::literal::Literal;
use crate::support::world::World;

const SKY: u8 = 4 * 17 + 2;

#[test]
fn flat_pictures_follow_the_rules() {
    let world = meadow(3955);
    let (sandbox, literal) =
        (Sandbox::with(&world), Literal::new(&world, [-16, 0, -32], [31, 20, 15]));
    for (frame, size @ [width, height], fov) in
        [("", [128, 128], 90.0), ("--size 90x51 --fov 60", [90, 51], 60.0)]
    {
        let pixels = literal.picture(world.player.unwrap(), size, fov);
        let expected = RgbaImage::from_fn(width, height, |x, y| {
            Rgba(map_rgba(pixels[(y * width + x) as usize]))
        });
        assert!(
            agreement(&sandbox.render(&format!("save {VIEW} --no-textures {frame}")), &expected)
                > 0.999
        );
    }
}

#[test]
fn textures_change_colours_but_not_shades() {
    let sandbox = Sandbox::with(&meadow(3955));
    let (flat, textured) = (sandbox.render("save --no-textures"), sandbox.render("save"));
    let colors: Vec<_> = (0..248).map(map_rgba).collect();
    let shade = |pixel: &Rgba<u8>| colors.iter().position(|color| *color == pixel.0).unwrap() % 4;
    assert!(flat.pixels().map(shade).eq(textured.pixels().map(shade)));
    assert!(agreement(&flat, &textured) < 0.9);
}

#[test]
fn the_world_border_looks_like_its_centre() {
    let [near, far] = [0, 29_000_000].map(|x| {
        let mut world = World::default();
        world.fill([x - 9, 0, -9], [x + 9, 0, 9], "bricks");
        world.fill([x + 2, 1, 3], [x + 3, 4, 3], "oak_log[axis=y]");
        Sandbox::with(&world).render(&format!("save --pos {x}.25,3,-4.5 --pitch 30"))
    });
    assert_eq!(near, far);
}

#[test]
fn thread_count_changes_no_byte() {
    let sandbox = Sandbox::with(&meadow(3955));
    for threads in [1, 3] {
        sandbox.run(&format!("render save --maps 3x2 --threads {threads} -o {threads}.png"));
    }
    assert_eq!(sandbox.read("1.png"), sandbox.read("3.png"));
}

#[test]
fn every_way_to_give_a_pose_agrees() {
    let sandbox = Sandbox::with(&meadow(3955));
    let expected = sandbox.render(&format!("save {VIEW}"));
    for pose in [
        "",
        "--pos 3.53 9.21 -20.47 --yaw -349.7 --pitch 20.1",
        "--pos '3,53 / 9,21 / -20,47' --yaw 10,3 --pitch 20,1",
        "--tp '/execute in minecraft:overworld run tp @s 3.53 9.21 -20.47 370.30 20.10\r\n'",
    ] {
        assert!(agreement(&sandbox.render(&format!("save {pose}")), &expected) > 0.999, "{pose}");
    }
}

#[test]
fn facing_puts_the_point_in_the_middle() {
    let picture = Sandbox::with(&meadow(3955))
        .render("save --pos 20,10,-20 --facing -6.5,18,2.5 --no-textures");
    assert_eq!(picture[(64, 64)].0, map_rgba(4 * 28));
}

#[test]
fn without_a_player_the_camera_stands_on_the_ground_at_the_spawn() {
    let mut world = meadow(3955);
    (world.player, world.spawn) = (None, [4, 1, -5]);
    assert!(
        Sandbox::with(&world).run("render save -o out.png").stderr.contains("--pos 4.5,8,-4.5")
    );
}

#[test]
fn every_format_holds_the_zoomed_picture() {
    let sandbox = Sandbox::with(&meadow(3955));
    let small = sandbox.render("save --size 51x40");
    let expected = RgbaImage::from_fn(153, 120, |x, y| small[(x / 3, y / 3)]);
    for name in ["a.png", "b.BMP", "c.webp", "deep/d.jpg"] {
        sandbox.run(&format!("render save --size 51x40 --zoom 3 -o {name}"));
        let error: u32 = sandbox
            .image(name)
            .iter()
            .zip(expected.iter())
            .map(|(a, b)| u32::from(a.abs_diff(*b)))
            .sum();
        assert!(
            error <= if name.ends_with("jpg") { 4 * expected.len() as u32 } else { 0 },
            "{name}"
        );
    }
    write_gradient(&sandbox, "photo.png", 9);
    sandbox.run("render photo.png --colors full --size 256x256 -o full.bmp");
    assert_eq!(sandbox.image("full.bmp"), sandbox.image("photo.png"));
}

#[test]
fn a_blind_camera_is_explained() {
    let sandbox = Sandbox::with(&meadow(3955));
    assert!(
        sandbox
            .run("render save --pos 4,4,-5 -o out.png")
            .stderr
            .contains("inside a block (oak_planks)")
    );
    assert!(
        sandbox.run("render save --pos 9000,4,0 -o out.png").stderr.contains("no finished chunk")
    );
    assert!(sandbox.image("out.png").pixels().all(|pixel| pixel.0 == map_rgba(SKY)));
}

#[test]
fn quiet_drops_notes_and_summaries_but_not_warnings_or_answers() {
    let sandbox = Sandbox::with(&meadow(3955));
    let line = "map save --pos 9000,4,0 -o maps --first-id 1 --dry-run";
    let loud = sandbox.run(line);
    assert!(loud.stdout.contains("Would write") && loud.stderr.contains("note:"));
    let quiet = sandbox.run(&format!("{line} --quiet"));
    assert_eq!(quiet.stdout, "");
    assert!(
        quiet.stderr.starts_with("warning: no finished chunk") && quiet.stderr.lines().count() == 1
    );
    assert_eq!(sandbox.run("info save --quiet").stdout, sandbox.run("info save").stdout);
}

#[test]
fn an_angle_replaces_that_of_a_pasted_line() {
    let sandbox = Sandbox::with(&meadow(3955));
    // Straight along z from the eye, and down by 45 degrees.
    let line = "--tp '/tp @s 3.5 9 -20 facing 3.5 0.8 -10'";
    sandbox.render(&format!("save {line} --yaw 30"));
    let settings = &sandbox.json("info shot.png")["settings"];
    assert_eq!(settings["yaw"], 30.0);
    assert!((settings["pitch"].as_f64().unwrap() - 45.0).abs() < 1e-9, "{settings}");
}

#[test]
fn a_wrong_call_names_the_option_and_exits_with_2() {
    let sandbox = Sandbox::with(&meadow(3955));
    for wrong in [
        "--pos nan,1,2",
        "--pos 1e9,1,2",
        "--pitch 91",
        "--size 900000x900000",
        "--maps 0x1",
        "--step 0",
        "--fine-step 1",
        "--distance 1e12",
        "--fov 180",
        "--game-version 1.99",
        "--zoom 200 --maps 4x4",
        "--threads 0",
    ] {
        let option = wrong.split(' ').next().unwrap();
        assert_eq!(
            sandbox.refuses(&format!("render save {wrong} -o out.png"), option).code,
            2,
            "{wrong}"
        );
    }
    sandbox.refuses("render save -o out.tiff", ".png");
    assert_eq!(sandbox.refuses("render nowhere -o out.png", "nowhere").code, 1);
    sandbox.refuses("render save --dimension moon -o out.png", "minecraft:overworld");
    write_gradient(&sandbox, "photo.png", 0);
    sandbox.refuses("render photo.png -o ./photo.png", "one of the inputs");
}

#[test]
fn info_says_where_to_point_the_camera() {
    let sandbox = Sandbox::with(&meadow(3955));
    let info = sandbox.json("info save");
    assert_eq!(info["version"], "1.21.1");
    assert_eq!(
        info["dimensions"][0]["extent"],
        serde_json::json!({"min_x": -16, "min_z": -32, "max_x": 31, "max_z": 15})
    );
    assert!(sandbox.run("info save").stdout.contains(VIEW));
}

#[test]
fn a_png_tells_how_to_take_it_again() {
    let sandbox = Sandbox::with(&meadow(3955));
    write_gradient(&sandbox, "photo.png", 40);
    for (source, options) in [
        ("save", "--facing 0,0,0 --fov 50 --maps 2x1 --no-textures"),
        ("save", "--brightness 1.3 --dither none --game-version 1.8 --zoom 2"),
        (
            "save",
            "--look Game --colors MAP --dither ordered --brightness 1.3 --shades 3 --size 64x40",
        ),
        (
            "save",
            "--look game --time 1234 --shadows --projection orthographic --saturation 0.3 --size 64x40",
        ),
        ("photo.png", "--maps 2x1 --fit contain --contrast 120% --dither ordered"),
    ] {
        sandbox.run(&format!("render {source} {options} -o first.png"));
        let told = sandbox.run("info first.png").stdout;
        sandbox.run(&format!(
            "render {source} {} -o again.png",
            told.split_once("Taken with").unwrap().1
        ));
        assert!(sandbox.read("first.png") == sandbox.read("again.png"), "{options}: {told}");
    }
}

#[test]
fn so_does_the_album() {
    let sandbox = Sandbox::with(&meadow(3955));
    sandbox.run("map save --look game --dither ordered --contrast 1.4 --into save --name view");
    sandbox.run("album show save view -o shown.png");
    let told = sandbox.run("album list save").stdout;
    assert!(
        sandbox.render(told.split_once("from ").unwrap().1) == sandbox.image("shown.png"),
        "{told}"
    );
}

#[test]
fn the_readme_shows_what_its_render_command_makes() {
    let root = env!("CARGO_MANIFEST_DIR");
    let shown = image::open(format!("{root}/docs/images/classic.png")).unwrap().into_rgba8();
    let made = Sandbox::default().render(&format!("'{root}/samples/world' --zoom 3"));
    // Another system's sines may tip a ray that grazes an edge.
    assert!(agreement(&made, &shown) > 0.999);
}

#[test]
fn the_settings_in_a_png_of_format_1_are_read() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/settings-1.png");
    let told = Sandbox::default().run(&format!("info '{fixture}'")).stdout;
    assert!(told.contains("--pos -9.5,69,15.5 --yaw -148 --pitch 9 "), "{told}");
}
