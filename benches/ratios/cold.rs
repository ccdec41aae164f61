//! What a user waits for: the whole process on one thread, against work that it cannot well avoid.

use std::io::Read;
use std::path::Path;

use glam::Vec3;
use image::RgbImage;

use crate::land::{self, POSES};
use crate::measure::{best_of, blockcam};

const REACH: f64 = 160.0;
const RUNS: u32 = 7;

pub fn run(folder: &Path) {
    let compare = |label: &str, line: &str, baseline: f64| {
        let seconds = best_of(RUNS, || blockcam(folder, &format!("render {line} --threads 1")));
        println!("{label:<34}{:>7.0} ms{:>8.2}", 1000.0 * seconds, seconds / baseline);
    };
    land::generate().save(&folder.join("save"));
    let [x, y, z, yaw, pitch] = POSES[0].1;
    let view = format!("save --pos {x},{y},{z} --yaw {yaw} --pitch {pitch} --assets builtin");
    let game = format!("{view} --look game --distance {REACH} --samples 1");

    let region = std::fs::read(folder.join("save/region/r.0.0.mca")).unwrap();
    let inflating = best_of(RUNS, || inflate_around(&region, [x, z]));
    println!("Inflating every chunk within {REACH} blocks takes {:.0} ms.", 1000.0 * inflating);
    compare("one classic map", &format!("{view} -o out.bmp"), inflating);
    compare(
        "one game-look map",
        &format!("{game} --size 128x128 --colors map -o out.bmp"),
        inflating,
    );
    compare("a 1080p game-look PNG", &format!("{game} --size 1920x1080 -o out.png"), inflating);

    blockcam(folder, &format!("render {view} --look game --size 512x512 --samples 3 -o photo.png"));
    let (photo, colors) =
        (image::open(folder.join("photo.png")).unwrap().into_rgb8(), map_colors());
    let textbook = best_of(RUNS, || floyd_steinberg(&photo, &colors));
    println!("A textbook Floyd-Steinberg dither of 4 x 4 maps takes {:.0} ms.", 1000.0 * textbook);
    for method in ["diffusion", "ordered", "none", "best"] {
        let line = format!("photo.png --maps 4x4 --style photo --dither {method} -o out.bmp");
        compare(&format!("--dither {method}"), &line, textbook);
    }
}

fn inflate_around(region: &[u8], [x, z]: [f64; 2]) -> usize {
    let is_near = |slot: &usize| {
        let middle = |chunk: usize| 16.0 * chunk as f64 + 8.0;
        (middle(slot % 32) - x).hypot(middle(slot / 32) - z) <= REACH
    };
    let mut inflated = Vec::new();
    let inflate = |slot: usize| {
        let sector = u32::from_be_bytes(region.as_chunks().0[slot]) as usize >> 8;
        inflated.clear();
        // The stream follows its length and its compression's number.
        let stream = &region[sector * 4096 + 5..];
        flate2::bufread::ZlibDecoder::new(stream).read_to_end(&mut inflated).unwrap()
    };
    (0..1024).filter(is_near).map(inflate).sum()
}

fn map_colors() -> Vec<Vec3> {
    let rows = include_str!("../../palettes/map_colors.tsv").lines().skip(2);
    let bases = rows.map(|row| {
        let rgb = u32::from_str_radix(row.split('\t').nth(2).unwrap(), 16).unwrap();
        Vec3::from([16, 8, 0].map(|shift| f32::from((rgb >> shift) as u8)))
    });
    bases.flat_map(|base| [180.0, 220.0, 255.0, 135.0].map(|shade| base * shade / 255.0)).collect()
}

/// In sRGB, trying every colour for every pixel.
fn floyd_steinberg(photo: &RgbImage, colors: &[Vec3]) -> Vec<usize> {
    let stride = photo.width() as usize + 1;
    let mut owed = vec![Vec3::ZERO; stride * (photo.height() as usize + 1) + 1];
    let choose = |(x, y, pixel): (u32, u32, &image::Rgb<u8>)| {
        let at = y as usize * stride + x as usize;
        let wanted =
            (Vec3::from(pixel.0.map(f32::from)) + owed[at]).clamp(Vec3::ZERO, Vec3::splat(255.0));
        let distances = colors.iter().map(|color| color.distance_squared(wanted));
        let (nearest, _) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        for (step, share) in [(1, 7.0), (stride - 1, 3.0), (stride, 5.0), (stride + 1, 1.0)] {
            owed[at + step] += (wanted - colors[nearest]) * (share / 16.0);
        }
        nearest
    };
    photo.enumerate_pixels().map(choose).collect()
}
