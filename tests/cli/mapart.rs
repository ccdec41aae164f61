//! Image files become map colours.

use std::collections::HashSet;

use image::{ImageFormat, Rgba, RgbaImage};

use crate::sandbox::{Sandbox, map_rgba};

/// A sandbox that holds `photo.png`, a smooth picture of many colours.
pub fn with_photo(width: u32, height: u32) -> Sandbox {
    let sandbox = Sandbox::default();
    let photo = RgbaImage::from_fn(width, height, |x, y| {
        Rgba([(255 * x / width) as u8, (255 * y / height) as u8, ((x + y) / 2 % 256) as u8, 255])
    });
    photo.save(sandbox.path("photo.png")).unwrap();
    sandbox
}

fn mean_red(image: &RgbaImage) -> usize {
    image.pixels().map(|pixel| usize::from(pixel[0])).sum::<usize>() / image.pixels().len()
}

#[test]
fn each_dither_gives_its_own_picture_in_the_allowed_colours_at_any_thread_count() {
    let sandbox = with_photo(150, 150);
    let allowed: HashSet<_> = (4..52 * 4).filter(|pixel| pixel % 4 < 3).map(map_rgba).collect();
    let mut pictures = HashSet::new();
    for dither in ["none", "diffusion", "ordered", "best"] {
        let options = format!("photo.png --dither {dither} --shades 3 --game-version 1.14.4");
        let picture = sandbox.render(&format!("{options} --threads 1"));
        assert!(picture.pixels().all(|pixel| allowed.contains(&pixel.0)), "{dither}");
        assert!(picture == sandbox.render(&format!("{options} --threads 3")), "{dither}");
        assert!(pictures.insert(picture.into_raw()), "{dither}");
    }
}

#[test]
fn a_preview_is_a_source_that_converts_to_itself() {
    let sandbox = with_photo(128, 128);
    sandbox.run("render photo.png -o first.png");
    assert!(sandbox.render("first.png") == sandbox.image("first.png"));
}

#[test]
fn a_wide_picture_is_cropped_contained_or_stretched() {
    let sandbox = with_photo(384, 128);
    let corner = |fit| sandbox.render(&format!("photo.png --colors full {fit}"))[(0, 0)].0;
    assert_eq!(corner("")[0], 85);
    assert_eq!(corner("--fit contain")[3], 0);
    assert!(matches!(corner("--fit stretch"), [0..=2, _, _, 255]));
}

#[test]
fn tones_are_adjusted_before_dithering() {
    let sandbox = with_photo(128, 128);
    let (plain, darker) =
        (sandbox.render("photo.png"), sandbox.render("photo.png --brightness -50%"));
    assert!(mean_red(&darker).abs_diff(mean_red(&plain) / 2) < 6);
    sandbox.refuses("render photo.png --contrast 150 -o out.png", "--contrast");
}

#[test]
fn a_picture_is_told_by_content_and_a_broken_one_is_named() {
    let sandbox = with_photo(128, 128);
    sandbox
        .image("photo.png")
        .save_with_format(sandbox.path("photo.jpg"), ImageFormat::WebP)
        .unwrap();
    assert!(sandbox.render("photo.jpg") == sandbox.render("photo.png"));
    sandbox.write("cut.png", &sandbox.read("photo.png")[..300]);
    sandbox.refuses("render cut.png -o out.png", "cut.png");
    sandbox.write("phone.heic", b"\0\0\0\x18ftypheic\0\0\0\0");
    sandbox.refuses("render phone.heic -o out.png", "save it as one of those");
}
