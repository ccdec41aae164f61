//! `--box`, `--background`, `--night-vision`, and schematics as sources.

use image::{AnimationDecoder, Rgba, RgbaImage};

use crate::sandbox::{Sandbox, map_rgba};
use crate::scenes::{VIEW, meadow, write_gradient};
use crate::support::world::World;

/// The least and greatest x and y of what is not transparent.
fn outline(picture: &RgbaImage) -> [u32; 4] {
    let shown = || picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
    let [xs, ys] = [0, 1].map(|axis| Vec::from_iter(shown().map(|(x, y, _)| [x, y][axis])));
    [xs.iter().min(), ys.iter().min(), xs.iter().max(), ys.iter().max()].map(|end| *end.unwrap())
}

fn assert_framed(picture: &RgbaImage, least_share: f64, what: &str) {
    let [left, top, right, bottom] = outline(picture);
    let (width, height) = picture.dimensions();
    assert!(left > 0 && top > 0 && right < width - 1 && bottom < height - 1, "{what} is cut off");
    let share = (f64::from(right - left) / f64::from(width))
        .max(f64::from(bottom - top) / f64::from(height));
    assert!(share >= least_share, "{what} fills {share}");
}

#[test]
fn a_box_is_the_same_as_a_world_that_holds_nothing_else() {
    let whole = meadow(3955);
    let mut part = World::default();
    for (x, y, z) in
        (-3..=9).flat_map(|x| (2..=6).flat_map(move |y| (-17..=-5).map(move |z| (x, y, z))))
    {
        part.set([x, y, z], whole.get([x, y, z]));
    }
    let sandbox = Sandbox::with(&whole);
    part.save(&sandbox.path("part"));
    for look in ["--look classic", "--look game --shadows --time 2000 --size 128x96"] {
        let options = format!("--pos 14,12,-24 --facing 3,4,-10 {look}");
        let cut = sandbox.render(&format!("save --box 9,2,-17..-3,6,-5 {options}"));
        assert!(cut == sandbox.render(&format!("part {options}")), "{look}");
        assert!(cut != sandbox.render(&format!("save {options}")));
    }
}

#[test]
fn a_box_without_a_pose_fills_the_frame_and_can_be_taken_again() {
    let sandbox = Sandbox::with(&meadow(3955));
    for options in [
        "--size 90x60",
        "--look game --size 60x120 --yaw -20 --pitch 60",
        "--look game --size 160x60 --projection orthographic",
    ] {
        // Most of the box is air, which is not framed.
        let first = sandbox
            .render(&format!("save --box '0 -60 -16 12 300 0' --background transparent {options}"));
        assert_framed(&first, 0.6, options);
        let told = sandbox.run("info shot.png").stdout;
        assert!(
            sandbox.render(&format!("save {}", told.split_once("Taken with").unwrap().1)) == first,
            "{told}"
        );
    }
    sandbox.refuses("render save --box 0,100,0..9,109,9 -o no.png", "holds no blocks");
    sandbox.refuses("render save --box 0,0,0..1e12,1,1 -o no.png", "--box");
}

#[test]
fn a_cut_through_rock_is_lit_as_the_outside_is() {
    let mut world = World::default();
    world.fill([0, 0, 0], [47, 60, 47], "stone");
    let sandbox = Sandbox::with(&world);
    let options = "--look game --size 48x48 --background transparent";
    for bounds in ["16,16,16..31,31,31", "19,5,19..28,14,28"] {
        let picture = sandbox.render(&format!("save --box {bounds} {options}"));
        assert!(picture.pixels().all(|pixel| pixel[3] == 0 || pixel[0] > 40), "{bounds}");
    }
}

#[test]
fn a_background_replaces_the_sky_and_leaves_no_fringe() {
    let mut world = World::default();
    world.fill([0, 0, 0], [3, 3, 3], "red_concrete");
    world.fill([6, 0, 0], [6, 3, 3], "blue_stained_glass");
    let sandbox = Sandbox::with(&world);
    let shot = "save --box 0,0,0..9,9,9 --look game --size 80x60 --samples 4";
    let clear = sandbox.render(&format!("{shot} --background transparent"));
    let filled = sandbox.render(&format!("{shot} --background #00ff00"));
    let partly = || clear.pixels().filter(|pixel| (1..255).contains(&pixel[3]));
    assert!(partly().count() > 100 && partly().all(|pixel| pixel[1] < pixel[0].max(pixel[2])));
    for (clear, filled) in clear.pixels().zip(filled.pixels()) {
        let alpha = f64::from(clear[3]) / 255.0;
        let green = f64::from(clear[1]) * alpha + 255.0 * (1.0 - alpha);
        assert!(filled[3] == 255 && (f64::from(filled[1]) - green).abs() <= 1.0);
    }
}

#[test]
fn in_map_colours_it_takes_the_place_of_the_sky_alone() {
    let sandbox = Sandbox::with(&meadow(3955));
    let [usual, clear, white] = ["", "--background transparent", "--background white"]
        .map(|option| sandbox.render(&format!("save {VIEW} {option}")));
    assert!(clear.pixels().any(|pixel| pixel[3] == 0));
    for ((usual, clear), white) in usual.pixels().zip(clear.pixels()).zip(white.pixels()) {
        let expected = if clear[3] == 0 { [map_rgba(17 * 4 + 2), [255; 4]] } else { [clear.0; 2] };
        assert_eq!([usual.0, white.0], expected);
    }
}

#[test]
fn it_fills_an_images_transparency_and_margins() {
    let sandbox = Sandbox::default();
    write_gradient(&sandbox, "photo.png", 0);
    let picture =
        sandbox.render("photo.png --size 40x20 --fit contain --colors full --background navy");
    assert_eq!([picture[(0, 0)], picture[(39, 19)]], [Rgba([0, 0, 128, 255]); 2]);
    assert_eq!(picture[(20, 10)][2], 0);
}

#[test]
fn night_vision_lifts_a_cave() {
    let mut world = World::default();
    world.fill([0, 0, 0], [15, 15, 15], "stone");
    world.fill([2, 2, 2], [13, 8, 13], "air");
    let sandbox = Sandbox::with(&world);
    let brightness = |option| {
        let picture =
            sandbox.render(&format!("save --pos 8,3,4 --look game --size 32x32 {option}"));
        picture.pixels().map(|pixel| u32::from(pixel[1])).sum::<u32>() / 1024
    };
    assert!(brightness("") < 20 && brightness("--night-vision") > 60);
}

#[test]
fn a_schematic_is_drawn_in_every_format_and_turns_in_a_film() {
    let sandbox = Sandbox::default();
    write_gradient(&sandbox, "photo.png", 90);
    let options = "--look game --size 96x64 --background transparent";
    let pictures = ["art.litematic", "art.schem", "art.nbt"].map(|file| {
        sandbox.run(&format!("schematic photo.png --size 40x20 -o {file}"));
        sandbox.render(&format!("{file} {options}"))
    });
    assert_framed(&pictures[0], 0.6, "the schematic");
    assert!(pictures.iter().all(|picture| *picture == pictures[0]));

    // Straight from above, each block has the colour that a map gives it.
    sandbox.run("schematic photo.png --size 9x8 --stairs flat -o flat.schem --preview flat.png");
    let above = sandbox.render("flat.schem --no-textures --pos 4.5,900,4.5 --eye 0 --pitch 90 --fov 0.1 --size 2x2 --distance 999");
    let [red, ..] = sandbox.image("flat.png")[(4, 3)].0;
    assert!((u32::from(above[(1, 1)][0]) * 220 / 255).abs_diff(red.into()) <= 1);

    sandbox.run(&format!("animate art.schem {options} --frames 8 -o turn.apng"));
    let film = image::codecs::png::PngDecoder::new(std::io::Cursor::new(sandbox.read("turn.apng")))
        .unwrap();
    let frames = film.apng().unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 8);
    frames.iter().for_each(|frame| assert_framed(frame.buffer(), 0.3, "a frame"));
    sandbox.refuses("render art.schem --as @p -o no.png", "--as");
}
