//! The photo look's settings, and the jobs that take it. The tracer's own tests tell whether its light is
//! right.

mod films;
mod light_files;
mod stopping;

use image::RgbaImage;
use serde_json::json;

use crate::sandbox::Sandbox;
use crate::scenes::meadow;

const VIEW: &str = "--pos 4,9,-20 --yaw 0 --pitch 20";
const TINY: &str = "save --look photo --size 32x24 --distance 48";

fn sandbox() -> Sandbox {
    Sandbox::with(&meadow(3955))
}

fn brightness(image: &RgbaImage) -> f64 {
    let sum: u32 = image.pixels().flat_map(|pixel| &pixel.0[..3]).map(|&it| u32::from(it)).sum();
    f64::from(sum) / f64::from(3 * image.width() * image.height())
}

/// The options that `info` prints for a PNG.
fn taken_with(sandbox: &Sandbox, name: &str) -> String {
    let told = sandbox.run(&format!("info {name}")).stdout;
    told.split_once("Taken with").unwrap().1.trim().to_owned()
}

#[test]
fn each_setting_changes_the_picture_and_is_recorded() {
    let sandbox = sandbox();
    let mut seen = Vec::new();
    for options in [
        "--paths 2",
        "--paths 3",
        "--paths 2 --bounces 0",
        "--paths 2 --no-denoise",
        "--paths 2 --exposure -1.5",
        "--paths 2 --aperture 2 --focus 3",
        "--paths 2 --aperture 2 --focus -1 4 -4",
        "--paths 2 --sky orange",
        "--paths 2 --time sunset --night-vision",
        "--paths 2 --projection panorama --hide @e --players",
        "--paths 2 --box 0,0,-12..9,9,0 --background transparent",
        "--paths 2 --colors map",
    ] {
        let picture = sandbox.render(&format!("{TINY} {VIEW} {options} --threads 3"));
        let again = format!("save {} --threads 1", taken_with(&sandbox, "shot.png"));
        assert!(sandbox.render(&again) == picture, "{again}");
        assert!(!seen.contains(&picture), "{options}");
        seen.push(picture);
    }
    assert!(brightness(&seen[4]) < brightness(&seen[0]) - 10.0);
    assert!(sandbox.render(&format!("{TINY} {VIEW} --paths 2 --shadows")) == seen[0]);
}

#[test]
fn the_record_spells_out_the_defaults_and_only_this_looks() {
    let sandbox = sandbox();
    let paths = sandbox.json(&format!("render {TINY} --shadows -o a.png"))["paths"].take();
    let record = sandbox.json("info a.png")["settings"].take();
    assert!(paths.as_u64().unwrap() > 1 && record["paths"] == paths);
    assert_eq!(
        ["look", "bounces", "exposure", "aperture", "colors"].map(|key| record[key].clone()),
        [json!("photo"), json!(6), json!(0.0), json!(0.0), json!("full")]
    );
    assert!(["samples", "shadows", "focus", "sky"].iter().all(|key| record.get(key).is_none()));
    sandbox.run("render save --look game --size 8x8 -o b.png");
    assert!(!taken_with(&sandbox, "b.png").contains("--paths"));
}

#[test]
fn the_lens_focuses_on_what_the_camera_faces() {
    let sandbox = sandbox();
    let lens = format!("{TINY} --paths 2 --aperture 2 --eye 0 --pos 4,9,-20");
    // The point floats in the air, far ahead of what is behind it.
    let faced = sandbox.render(&format!("{lens} --facing 4,9,-16"));
    assert!(taken_with(&sandbox, "shot.png").contains("--focus 4,9,-16"));
    assert!(faced == sandbox.render(&format!("{lens} --focus 4")));
    assert!(faced != sandbox.render(&format!("{lens} --facing 4,9,-16 --focus 30")));

    let told = |options: &str| sandbox.run(&format!("render {options} -o a.png")).stderr;
    assert!(told(&lens).contains("focused on the middle"));
    assert!(told(&format!("{lens} --focus 4,9,-30")).contains("not in front of the camera"));
    assert!(told(&format!("{TINY} --paths 1 --focus 4")).contains("without an --aperture"));
}

#[test]
fn a_blind_default_view_gives_way() {
    let mut world = meadow(3955);
    world.player = Some([4.5, 4.0, -5.5, 0.0, 0.0]);
    let sandbox = Sandbox::with(&world);
    let told = sandbox.run(&format!("render {TINY} --paths 1 -o a.png")).stderr;
    assert!(told.contains("best view") && !told.contains("warning"), "{told}");
}

#[test]
fn a_wrong_setting_names_its_cure() {
    let sandbox = sandbox();
    for (options, cause) in [
        ("--paths 0", "--paths must be from 1 to 65536"),
        ("--paths 65537", "--paths must be from 1 to 65536"),
        ("--bounces 65", "--bounces must be from 0 to 64"),
        ("--exposure -99", "--exposure must be from -20"),
        ("--exposure nan", "--exposure"),
        ("--aperture -1", "--aperture must be from 0"),
        ("--aperture 1 --projection panorama", "perspective"),
        ("--focus 0", "--focus must be from"),
        ("--focus near", "a distance in blocks"),
        ("--time-limit 0s", "--time-limit must be more"),
        ("--time-limit -3", "as in 30s"),
        ("--sky transparent", "opaque colour"),
        ("--samples 2", "more --paths"),
        ("--step 1", "--look classic"),
        ("--distance 1025", "from 1 to 1024"),
        ("--size 8000x8000", "34 million"),
        ("--maps 64x64", "--maps asks for"),
    ] {
        let run = sandbox.refuses(&format!("render save --look photo {options} -o a.png"), cause);
        assert_eq!(run.code, 2, "{options}");
    }
    for option in ["paths 1", "bounces 1", "no-denoise", "exposure 1", "sky red", "time-limit 1"] {
        sandbox.refuses(&format!("render save --look game --{option} -o a.png"), "--look photo");
    }
    sandbox.refuses("render save --time night -o a.png", "--look game or photo");
}

#[test]
fn maps_builds_and_the_album_take_it() {
    let sandbox = sandbox();
    let shot = format!("save {VIEW} --look photo --distance 32 --paths 1 --bounces 1 --exposure 1");
    sandbox.run(&format!("map {shot} --into save --name view"));
    sandbox.run("album undo save");
    sandbox.run("album redo save");
    sandbox.run("album show save view -o shown.png");
    let again = format!("save {}", taken_with(&sandbox, "shown.png"));
    assert!(again.contains("--exposure 1") && sandbox.render(&again) == sandbox.image("shown.png"));

    let [dim, bright] = [-2, 1].map(|stops| {
        let build = format!("schematic {TINY} {VIEW} --paths 1 --exposure {stops}");
        sandbox.run(&format!("{build} -o a.litematic --preview built.png"));
        brightness(&sandbox.image("built.png"))
    });
    assert!(dim + 20.0 < bright, "{dim}, {bright}");
}

#[test]
fn a_shot_file_gives_each_look_its_own_defaults() {
    let sandbox = sandbox();
    sandbox.write("jobs/notes.txt", "");
    RgbaImage::from_pixel(4, 2, [90, 120, 255, 255].into())
        .save(sandbox.path("jobs/sky.png"))
        .unwrap();
    let file = r#"
        source = "../save"
        size = "32x24"
        distance = 48
        samples = 2
        paths = 2
        sky = "sky.png"
        time-limit = "1h"
        [[shot]]
        look = "photo"
        output = "photo.png"
        no-denoise = true
        bounces = 2
        exposure = -0.5
        aperture = 0.5
        focus = [4, 5, -8]
        [[shot]]
        look = "photo"
        sky = "white"
        each = "@a"
        output = "view-{index}.png"
        [[shot]]
        look = "game"
        output = "game.png"
    "#;
    sandbox.write("jobs/shots.toml", file);
    sandbox.run("batch jobs/shots.toml");
    let own = "--no-denoise --bounces 2 --exposure -0.5 --aperture 0.5 --focus 4,5,-8";
    for (name, options) in [
        ("photo", format!("{TINY} --paths 2 --sky jobs/sky.png {own}")),
        ("view-1", format!("{TINY} --paths 2 --sky white --as @p")),
        ("game", "save --look game --size 32x24 --distance 48 --samples 2".to_owned()),
    ] {
        assert!(sandbox.image(&format!("jobs/{name}.png")) == sandbox.render(&options), "{name}");
    }
    assert!(taken_with(&sandbox, "jobs/photo.png").contains("--sky sky.png"), "it keeps no folder");
}
