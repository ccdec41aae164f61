//! Crops, frames that follow a picture's shape, previews of maps, and SVG files.

use image::Rgba;

use crate::drawings::with_drawings;
use crate::mapart::with_photo;
use crate::sandbox::Sandbox;
use crate::support::world::World;

fn svg(content: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">{content}</svg>"#)
}

#[test]
fn a_crop_takes_those_very_pixels_or_is_refused() {
    let sandbox = with_photo(300, 200);
    let part = sandbox.render("photo.png --crop 150,60,128,128 --colors full");
    assert!(
        part == image::imageops::crop_imm(&sandbox.image("photo.png"), 150, 60, 128, 128)
            .to_image()
    );
    sandbox.refuses("render photo.png --crop 200,0,128,128 -o out.png", "300 x 200");
    sandbox.refuses("render photo.png --crop 4294967295,0,9,9 -o out.png", "--crop");
    World::default().save(&sandbox.path("save"));
    sandbox.refuses("render save --pos 0,0,0 --crop 0,0,9,9 -o out.png", "--fov");
}

#[test]
fn an_open_side_follows_the_pictures_shape() {
    let sandbox = with_photo(300, 200);
    for (options, size) in [
        ("--maps 3x", (384, 256)),
        ("--maps x1", (256, 128)),
        ("--size 90x", (90, 60)),
        ("--maps 1x --crop 0,0,50,200", (128, 512)),
    ] {
        assert_eq!(sandbox.render(&format!("photo.png {options}")).dimensions(), size, "{options}");
    }
    sandbox
        .write("shots.toml", "[[shot]]\nsource = 'photo.png'\nmaps = '3x'\npreview = 'built.png'");
    sandbox.run("batch shots.toml");
    assert_eq!(sandbox.image("built.png").dimensions(), (384, 256));
}

#[test]
fn a_crop_that_loses_over_a_tenth_gets_a_note() {
    let notes = |width, options| {
        with_photo(width, 200).run(&format!("render photo.png {options} -o out.png")).stderr
    };
    assert!(notes(300, "").contains("loses 33%") && notes(300, "").contains("--maps x1"));
    assert!(!notes(215, "").contains("loses") && !notes(300, "--fit contain").contains("loses"));
}

#[test]
fn maps_have_a_preview_with_a_grid_on_request() {
    let sandbox = with_photo(256, 128);
    World::default().save(&sandbox.path("save"));
    let expected = sandbox.render("photo.png --maps 2x1");
    let untouched = sandbox.snapshot("save");
    for destination in ["", "--into save --dry-run", "-o maps --first-id 4"] {
        sandbox.run(&format!("map photo.png --maps 2x1 {destination} --preview p.png"));
        assert!(
            sandbox.image("p.png") == expected && sandbox.snapshot("save") == untouched,
            "{destination}"
        );
        std::fs::remove_file(sandbox.path("p.png")).unwrap();
    }
    sandbox.refuses("map photo.png -o maps --first-id 4 --preview p.png", "map_4.dat");
    sandbox.refuses("map photo.png --into save --preview photo.png", "photo.png");

    sandbox.run("map photo.png --maps 2x1 --into save --preview p.png --grid --zoom 2");
    for (x, y, pixel) in sandbox.image("p.png").enumerate_pixels() {
        let is_dash = [Rgba([0, 0, 0, 255]), Rgba([255; 4])].contains(pixel);
        assert!(if x == 256 { is_dash } else { *pixel == expected[(x / 2, y / 2)] });
    }
}

#[test]
fn an_svg_is_drawn_at_the_final_size() {
    let sandbox = with_drawings();
    // The flag is 9 units wide, and its edges are sharp all the same.
    let flag = sandbox.render("flag.svg --colors full --size 900x");
    assert_eq!([199, 200].map(|y| flag[(800, y)].0), [[0, 106, 78, 255], [255; 4]]);
    assert_eq!(sandbox.render("badge.svg")[(0, 0)][3], 0);
    assert_eq!(sandbox.render("badge.svg --background white")[(0, 0)].0, [255; 4]);
}

#[test]
fn an_svg_is_read_however_it_was_saved() {
    let sandbox = Sandbox::default();
    let text = svg(r#"<!-- Grüße --><rect width="8" height="8" fill="red"/>"#);
    let declared = format!("\u{feff}<?xml version=\"1.0\"?>\r\n{text}");
    let wide: Vec<u8> = declared.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\n {text}").into_bytes(), declared.into_bytes(), wide] {
        sandbox.write("logo", bytes);
        assert_eq!(sandbox.render("logo")[(64, 64)].0, [255, 0, 0, 255]);
    }
}

/// Which of the two happens depends on whether the computer has any font.
#[test]
fn the_text_of_an_svg_is_drawn_or_refused_but_never_dropped() {
    let sandbox = Sandbox::default();
    sandbox.write("text.svg", svg(r#"<text y="7" font-size="8" font-family="No Such">H</text>"#));
    let command = "render text.svg --background white -o out.png";
    sandbox.attempt(command);
    if sandbox.path("out.png").exists() {
        assert!(sandbox.image("out.png").pixels().filter(|pixel| pixel[0] < 64).count() > 1000);
    } else {
        sandbox.refuses(command, "font");
    }
}

#[test]
fn an_svg_that_cannot_be_drawn_whole_is_refused() {
    let sandbox = with_photo(8, 8);
    let nested = "<g>".repeat(100_000) + &"</g>".repeat(100_000);
    for (text, cause) in [
        (svg(r#"<image href="photo.png" width="8" height="8"/>"#), "embedded"),
        (svg("<rect"), "damaged"),
        ("<html></html>".to_owned(), "not an SVG"),
        (svg(&nested), "bad.svg"),
    ] {
        sandbox.write("bad.svg", text);
        sandbox.refuses("render bad.svg -o out.png", cause);
    }
}
