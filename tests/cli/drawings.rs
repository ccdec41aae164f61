//! Drawings, lettering and pixel art stay clean, and photos stay photos.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, Rgba, RgbaImage};

use crate::golden::assert_golden;
use crate::sandbox::{Sandbox, files_under};

const SPRITE: [&str; 11] = [
    "..k......k..",
    ".kok....kok.",
    ".kookkkkook.",
    "kooooooooook",
    "kowbkoowbkok",
    "koooopoooook",
    ".kwwkwkwwok.",
    "..kwwwwwkk.k",
    "..krrrrrrkko",
    "..kowwwookok",
    "..kkkkkkkkk.",
];

/// A sandbox with the drawings of `tests/fixtures/drawings`.
pub fn with_drawings() -> Sandbox {
    let sandbox = Sandbox::default();
    for path in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/drawings"))
    {
        sandbox.write(path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
    }
    sandbox
}

/// `NAME.png` and `NAME.jpg`, as an editor would export `NAME.svg`.
fn export(sandbox: &Sandbox, name: &str, side: u32) {
    sandbox.run(&format!("render {name}.svg --colors full --size {side}x{side} -o {name}.png"));
    save_jpeg(sandbox, &sandbox.image(&format!("{name}.png")), &format!("{name}.jpg"));
}

fn save_jpeg(sandbox: &Sandbox, image: &RgbaImage, name: &str) {
    let mut bytes = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut bytes, 70);
    DynamicImage::from(image.clone()).into_rgb8().write_with_encoder(encoder).unwrap();
    sandbox.write(name, bytes);
}

fn sprite() -> RgbaImage {
    RgbaImage::from_fn(12, 11, |x, y| {
        Rgba(match SPRITE[y as usize].as_bytes()[x as usize] {
            b'k' => [40, 24, 32, 255],
            b'o' => [236, 140, 48, 255],
            b'w' => [250, 246, 236, 255],
            b'b' => [60, 170, 90, 255],
            b'p' => [250, 130, 160, 255],
            b'r' => [200, 36, 44, 255],
            _ => [150, 200, 250, 255],
        })
    })
}

/// Shapes with grain, as a camera sees them.
fn photo(side: u32) -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbaImage::from_fn(side, side, |x, y| {
        let (x, y) = (x as f32 / side as f32, y as f32 / side as f32);
        let mut channel = |phase: f32| {
            (120.0 + 70.0 * libm::sinf(7.0 * x * y + 3.0 * x + phase) + 14.0 * random.f32()) as u8
        };
        Rgba([channel(0.0), channel(0.6), channel(1.4), 255])
    })
}

fn colors(image: &RgbaImage, [x, y, width, height]: [u32; 4]) -> HashSet<Rgba<u8>> {
    imageops::crop_imm(image, x, y, width, height).to_image().pixels().copied().collect()
}

fn luma(pixel: &Rgba<u8>) -> u32 {
    (3 * u32::from(pixel[0]) + 6 * u32::from(pixel[1]) + u32::from(pixel[2])) / 10
}

/// How many areas of such pixels there are that join along edges.
fn areas(image: &RgbaImage, is_inside: impl Fn(&Rgba<u8>) -> bool) -> usize {
    let inside = image.enumerate_pixels().filter(|(_, _, pixel)| is_inside(pixel));
    let mut left: HashSet<_> = inside.map(|(x, y, _)| (x as i32, y as i32)).collect();
    let mut count = 0;
    while let Some(&start) = left.iter().next() {
        count += 1;
        let mut front = vec![start];
        while let Some((x, y)) = front.pop() {
            if left.remove(&(x, y)) {
                front.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
            }
        }
    }
    count
}

#[test]
fn drawings_match_their_golden_pictures() {
    let sandbox = with_drawings();
    for name in ["face", "poster", "night-sign", "badge", "hairlines", "close-colours", "flag"] {
        assert_golden(
            &format!("drawn-{name}"),
            &sandbox.render(&format!("{name}.svg --fit contain")),
        );
    }
    export(&sandbox, "face", 700);
    assert_golden("drawn-face-jpeg", &sandbox.render("face.jpg"));
    sprite().save(sandbox.path("sprite.png")).unwrap();
    assert_golden("drawn-sprite", &sandbox.render("sprite.png"));
    sandbox.run("schematic face.svg --blocks carpet --stairs flat --preview carpet.png");
    assert_golden("drawn-face-carpet", &sandbox.image("carpet.png"));
}

#[test]
fn each_style_is_found_and_named() {
    let sandbox = with_drawings();
    export(&sandbox, "face", 600);
    photo(300).save(sandbox.path("photo.png")).unwrap();
    save_jpeg(&sandbox, &photo(300), "photo.jpg");
    sprite().save(sandbox.path("sprite.png")).unwrap();
    for (source, style, words) in [
        ("face.png", "drawing", "a drawing"),
        ("face.jpg", "drawing", "a drawing"),
        ("flag.svg", "drawing", "a drawing"),
        ("photo.png", "photo", "a photo"),
        ("photo.jpg", "photo", "a photo"),
        ("sprite.png", "pixel", "pixel art"),
    ] {
        let line = format!("render {source} -o out.png");
        assert_eq!(sandbox.json(&line)["style"], style, "{source}");
        assert!(sandbox.run(&line).stderr.contains(words), "{source}");
    }
    assert_eq!(sandbox.json("render face.png --style photo -o out.png")["style"], "photo");
}

#[test]
fn fills_are_even_and_keep_their_hue_unless_a_dither_is_asked_for() {
    let sandbox = with_drawings();
    export(&sandbox, "face", 900);
    let (sky, skin) = ([0, 40, 20, 50], [55, 80, 18, 5]);
    for source in ["face.svg", "face.png", "face.jpg", "face.jpg --dither none"] {
        let picture = sandbox.render(source);
        assert_eq!([sky, skin].map(|area| colors(&picture, area).len()), [1, 1], "{source}");
        let [[red, green, blue, _], skin] = [picture[(5, 60)].0, picture[(60, 82)].0];
        assert!(red < green && green + 30 < blue && skin[0] > skin[1] + 20, "{source}");
    }
    for options in ["--dither diffusion", "--dither ordered", "--style photo"] {
        assert!(
            colors(&sandbox.render(&format!("face.png {options}")), sky).len() > 1,
            "{options}"
        );
    }
}

#[test]
fn close_neighbours_stay_apart() {
    let picture = with_drawings().render("close-colours.svg");
    let rings = [2, 22, 40, 64].map(|x| picture[(x, 64)]);
    assert_eq!(colors(&picture, [0, 0, 128, 128]), HashSet::from(rings));
    assert!(luma(&rings[0]) > luma(&rings[1]) && luma(&rings[2]) < luma(&rings[3]));
    assert_eq!(HashSet::from(rings).len(), 4);
}

#[test]
fn hairlines_stay_whole_dark_on_light_and_light_on_dark() {
    let sandbox = with_drawings();
    for side in [640, 1000] {
        export(&sandbox, "hairlines", side);
        let mut negative = sandbox.image("hairlines.png");
        imageops::invert(&mut negative);
        negative.save(sandbox.path("negative.png")).unwrap();
        // Three closed shapes, one within the other, part the ground in four.
        for source in ["hairlines.svg", "hairlines.png", "hairlines.jpg"] {
            let picture = sandbox.render(source);
            assert_eq!(areas(&picture, |pixel| luma(pixel) > 100), 4, "{source} at {side}");
            assert!(picture.pixels().filter(|pixel| luma(pixel) < 250).count() < 760, "{source}");
        }
        assert_eq!(areas(&sandbox.render("negative.png"), |pixel| luma(pixel) < 150), 4, "{side}");
    }
}

#[test]
fn a_thin_outline_keeps_two_fills_from_touching() {
    let sandbox = Sandbox::default();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..6 {
        let [x, radius, width] = [(60.0, 8.0), (30.0, 20.0), (0.4, 0.5)]
            .map(|(least, span)| least + span * random.f64());
        let drawing = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128">
            <rect width="128" height="128" fill="#9cf"/>
            <circle cx="{x}" cy="64" r="{radius}" fill="#fd4" stroke="#000" stroke-width="{width}"/></svg>"##
        );
        sandbox.write("ring.svg", &drawing);
        export(&sandbox, "ring", 700);
        for source in ["ring.svg", "ring.png"] {
            let picture = sandbox.render(source);
            assert_eq!(areas(&picture, |pixel| luma(pixel) > 100), 2, "{source} of {drawing}");
        }
    }
}

#[test]
fn gradients_and_photographed_parts_are_dithered_beside_fills() {
    let sandbox = with_drawings();
    let sunset = sandbox.render("sunset.svg");
    assert!(colors(&sunset, [0, 50, 128, 1]).len() > 1);
    assert_eq!(colors(&sunset, [60, 108, 40, 18]).len(), 1);
    assert!(
        luma(colors(&sunset, [52, 22, 6, 8]).iter().min_by_key(|pixel| luma(pixel)).unwrap()) < 60
    );

    export(&sandbox, "face", 512);
    let mut collage = sandbox.image("face.png");
    imageops::replace(&mut collage, &photo(256), 128, 128);
    collage.save(sandbox.path("collage.png")).unwrap();
    assert!(sandbox.run("render collage.png -o out.png").stderr.contains("photographed parts"));
    let picture = sandbox.image("out.png");
    assert_eq!(colors(&picture, [0, 40, 20, 50]).len(), 1);
    assert!((0..12).all(|at| colors(&picture, [36 + 4 * at, 36 + 4 * at, 6, 6]).len() > 1));
}

#[test]
fn pixel_art_is_the_same_however_it_was_saved() {
    let sandbox = Sandbox::default();
    sprite().save(sandbox.path("sprite.png")).unwrap();
    let expected = sandbox.render("sprite.png --fit contain");
    assert_eq!(colors(&expected, [4, 9, 120, 110]).len(), 7);
    assert!((0..110).all(|y| {
        (0..120).all(|x| expected[(4 + x, 9 + y)] == expected[(4 + x / 10 * 10, 9 + y / 10 * 10)])
    }));

    let enlarged = |width, height| imageops::resize(&sprite(), width, height, FilterType::Nearest);
    enlarged(36, 33).save(sandbox.path("thrice.png")).unwrap();
    enlarged(500, 458).save(sandbox.path("uneven.png")).unwrap();
    imageops::resize(&enlarged(960, 880), 200, 183, FilterType::Lanczos3)
        .save(sandbox.path("soft.png"))
        .unwrap();
    save_jpeg(&sandbox, &enlarged(240, 220), "noisy.jpg");
    for source in ["thrice.png", "uneven.png", "soft.png", "noisy.jpg"] {
        let picture = sandbox.render(&format!("{source} --fit contain"));
        let pairs: HashSet<_> = picture.pixels().zip(expected.pixels()).collect();
        assert_eq!(pairs.len(), 8, "{source}");
    }
}

#[test]
fn a_film_of_pixel_art_keeps_one_scale() {
    let sandbox = Sandbox::default();
    let first = imageops::resize(&sprite(), 240, 220, FilterType::Nearest);
    // By itself this frame has too few edges to show a grid.
    let second =
        RgbaImage::from_fn(240, 220, |x, _| *first.get_pixel(0, if x < 20 { 60 } else { 0 }));
    first.save(sandbox.path("a.png")).unwrap();
    second.save(sandbox.path("b.png")).unwrap();
    sandbox.run("animate a.png b.png --fit contain -o {frame}.png");
    let frame = sandbox.image("0001.png");
    assert_eq!(
        [3, 4, 13, 14].map(|x| (frame[(x, 64)][3], luma(&frame[(x, 64)]) < 60)),
        [(0, true), (255, true), (255, true), (255, false)]
    );
}

#[test]
fn an_even_area_stays_even_under_a_height_cap() {
    let sandbox = with_drawings();
    for options in ["", "--dither none", "--dither best", "--stairs classic", "--supports all"] {
        for (source, margin) in
            [("poster.svg", [6, 112, 116, 10]), ("night-sign.svg", [0, 0, 6, 100])]
        {
            if (source, options) == ("night-sign.svg", "--dither best") {
                continue;
            }
            let line = format!("schematic {source} --max-height 12 {options} --preview out.png");
            assert!(sandbox.json(&line)["size"][1].as_u64().unwrap() <= 12);
            let picture = sandbox.image("out.png");
            let ground = &colors(&picture, margin) | &colors(&picture, [8, 66, 112, 8]);
            assert_eq!(ground.len(), 1, "{line}");
        }
    }
}

#[test]
fn a_fill_takes_a_block_of_which_there_is_enough() {
    let sandbox = with_drawings();
    sandbox.write("stock.csv", "light_blue_wool,500\n");
    let report =
        sandbox.json("schematic face.svg --blocks wool --stock stock.csv --preview out.png");
    assert_eq!(colors(&sandbox.image("out.png"), [0, 40, 20, 50]).len(), 1);
    let materials = report["materials"].as_array().unwrap().iter();
    let used = materials.filter(|row| row["block"] == "minecraft:light_blue_wool");
    assert!(used.map(|row| row["count"].as_u64().unwrap()).sum::<u64>() <= 500);
}

#[test]
fn light_tones_stay_apart_where_white_is_dull() {
    let sandbox = Sandbox::default();
    let ramp =
        RgbaImage::from_fn(128, 128, |x, _| image::Pixel::to_rgba(&image::Luma([128 + x as u8])));
    ramp.save(sandbox.path("ramp.png")).unwrap();
    sandbox.run("schematic ramp.png --blocks carpet --stairs flat --preview out.png");
    let picture = sandbox.image("out.png");
    let band = |left| {
        imageops::crop_imm(&picture, left, 0, 12, 128).to_image().pixels().map(luma).sum::<u32>()
            / (12 * 128)
    };
    assert!(
        band(0).abs_diff(134) <= 3 && band(96) + 5 <= band(116),
        "{:?}",
        [0, 96, 116].map(band)
    );
}

#[test]
fn the_settings_of_a_drawing_retake_it() {
    let sandbox = with_drawings();
    for options in
        ["", "--dither diffusion", "--style drawing --dither-strength 0.4 --crop 9,0,100,100"]
    {
        let first = sandbox.render(&format!("sunset.svg {options}"));
        let info = sandbox.run("info shot.png").stdout;
        let recorded = info.lines().find_map(|line| line.strip_prefix("Taken with")).unwrap();
        assert!(first == sandbox.render(&format!("sunset.svg {recorded}")), "{recorded}");
    }
}
