//! Linear light in files: `.exr` pictures, and the panoramas of `--sky`.

use image::codecs::hdr::HdrEncoder;
use image::{Rgb, RgbImage};

use super::{TINY, VIEW, sandbox};
use crate::sandbox::Sandbox;

const SKYWARD: &str = "--pos 4,40,-20 --pitch -90 --paths 1 --no-denoise";

/// The rows of each channel of an uncompressed OpenEXR file of floats, read as its specification says.
fn channels(file: &[u8], [width, height]: [usize; 2]) -> Vec<(char, Vec<f32>)> {
    assert_eq!(file[..8], [0x76, 0x2f, 0x31, 0x01, 2, 0, 0, 0]);
    let text = |at: usize| file[at..].split(|&byte| byte == 0).next().unwrap();
    let number = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap());
    let (mut at, mut channels) = (8, Vec::new());
    while let name @ [_, ..] = text(at) {
        at += name.len() + 1;
        at += text(at).len() + 1;
        let value = &file[at + 4..][..number(at) as usize];
        if name == b"channels" {
            channels.extend(value.as_chunks::<18>().0.iter().map(|it| (it[0].into(), Vec::new())));
        }
        at += 4 + value.len();
    }
    for row in 0..height {
        let start = number(at + 1 + 8 * row) as usize + 8;
        for (index, (_, samples)) in channels.iter_mut().enumerate() {
            samples.extend(
                (0..width).map(|x| f32::from_bits(number(start + 4 * (index * width + x)))),
            );
        }
    }
    channels
}

fn light(sandbox: &Sandbox, options: &str) -> Vec<(char, Vec<f32>)> {
    sandbox.run(&format!("render {TINY} {options} -o light.exr"));
    channels(&sandbox.read("light.exr"), [32, 24])
}

fn assert_sky(sandbox: &Sandbox, sky: &str, [red, green, blue]: [f32; 3]) {
    let channels = light(sandbox, &format!("{SKYWARD} --sky {sky}"));
    assert_eq!(String::from_iter(channels.iter().map(|it| it.0)), "BGR");
    for ((name, samples), expected) in channels.iter().zip([blue, green, red]) {
        let is_near = |sample: &f32| (sample - expected).abs() <= 0.01 * expected + 1e-4;
        assert!(samples.iter().all(is_near), "{sky}, {name}: {}", samples[0]);
    }
}

fn radiance_file(color: [f32; 3]) -> Vec<u8> {
    let mut file = Vec::new();
    HdrEncoder::new(&mut file).encode(&[Rgb(color); 16 * 8], 16, 8).unwrap();
    file
}

fn write_exr(sandbox: &Sandbox, name: &str, color: (f32, f32, f32)) {
    exr::prelude::write_rgb_file(sandbox.path(name), 16, 8, |_, _| color).unwrap();
}

#[test]
fn a_sky_has_the_light_of_its_colour_or_file() {
    let sandbox = sandbox();
    // Half way in sRGB is 21.6% of the light.
    assert_sky(&sandbox, "#ff8000", [1.0, 0.2159, 0.0]);
    RgbImage::from_pixel(16, 8, Rgb([0, 128, 255])).save(sandbox.path("sky.png")).unwrap();
    assert_sky(&sandbox, "sky.png", [0.0, 0.2159, 1.0]);
    sandbox.write("sky.hdr", radiance_file([8.0, 2.0, 0.5]));
    assert_sky(&sandbox, "sky.hdr", [8.0, 2.0, 0.5]);
    write_exr(&sandbox, "sky.exr", (0.25, 30.0, 3.0));
    assert_sky(&sandbox, "sky.exr", [0.25, 30.0, 3.0]);

    RgbImage::new(8, 8).save(sandbox.path("square.png")).unwrap();
    let told = sandbox.run(&format!("render {TINY} --paths 1 --sky square.png -o a.png")).stderr;
    assert!(told.contains("twice as wide"), "{told}");
}

#[test]
fn an_exr_is_the_light_before_exposure_with_alpha_if_asked() {
    let sandbox = sandbox();
    let shot = format!("{VIEW} --paths 2 --sky white");
    assert!(light(&sandbox, &shot) == light(&sandbox, &format!("{shot} --exposure 3")));
    let clear = light(&sandbox, &format!("{shot} --background transparent"));
    assert_eq!(String::from_iter(clear.iter().map(|it| it.0)), "ABGR");
    let [top, bottom] = [16, 23 * 32 + 16].map(|at| (clear[0].1[at], clear[2].1[at]));
    assert!(top == (0.0, 0.0) && bottom.0 == 1.0 && bottom.1 > 0.0, "{top:?} {bottom:?}");
}

#[test]
fn an_exr_refuses_what_it_cannot_hold() {
    let sandbox = sandbox();
    RgbImage::new(8, 4).save(sandbox.path("a.png")).unwrap();
    write_exr(&sandbox, "sky.exr", (1.0, 1.0, 1.0));
    sandbox.write("sky.hdr", radiance_file([1.0; 3]));
    for option in [
        "caption x",
        "overlay a.png",
        "colors map",
        "zoom 2",
        "grid",
        "contrast 2",
        "background red",
    ] {
        let name = option.split(' ').next().unwrap();
        let run = sandbox.refuses(&format!("render {TINY} --{option} -o a.exr"), name);
        assert!(run.code == 2 && run.stderr.contains("write a .png"), "{}", run.stderr);
    }
    for (line, cause) in [
        ("render save -o a.exr", "--look photo"),
        ("render save --look game -o a.exr", "--look photo"),
        ("render a.png --look photo --size 8x4 -o a.exr", "is a picture"),
        ("render save --look photo --sky sky.exr -o sky.exr", "sky.exr"),
        ("animate save --look photo --time 0..9 -o {frame}.exr", "only `render`"),
        ("render sky.exr -o b.png", "HDR picture"),
        ("render sky.hdr -o b.png", "HDR picture"),
    ] {
        sandbox.refuses(line, cause);
    }
}

#[test]
fn a_sky_that_cannot_be_read_says_why() {
    let sandbox = sandbox();
    write_exr(&sandbox, "whole.exr", (1.0, 2.0, 3.0));
    let (exr, hdr) = (sandbox.read("whole.exr"), radiance_file([1.0; 3]));
    sandbox.write("cut.exr", &exr[..exr.len() - 9]);
    sandbox.write("cut.hdr", &hdr[..hdr.len() - 9]);
    sandbox.write("huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16384 +X 32768\n");
    sandbox.write("empty.hdr", "");
    for (sky, cause) in [
        ("bleu", "neither a file nor a colour"),
        ("cut.exr", "damaged or cut short"),
        ("cut.hdr", "damaged or cut short"),
        ("huge.hdr", "shrink it to 8192x4096"),
        ("empty.hdr", "it is not an .hdr"),
    ] {
        sandbox.refuses(&format!("render {TINY} --sky {sky} -o a.png"), cause);
    }
    sandbox.refuses(&format!("animate {TINY} --sky cut.hdr --time 0..9 -o a.gif"), "cut.hdr");
}
