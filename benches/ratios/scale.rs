//! Time and memory follow the view, not the save or the length of a film.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use crate::land;
use crate::measure::{best_of, blockcam, time_and_memory};

/// A save whose regions in a square are all the one of `small`.
fn repeat(folder: &Path, name: &str, regions: RangeInclusive<i32>) {
    fs::create_dir_all(folder.join(name)).unwrap();
    for (x, z) in regions.clone().flat_map(|x| regions.clone().map(move |z| (x, z))) {
        fs::hard_link(
            folder.join("small/region/r.0.0.mca"),
            folder.join(format!("{name}/r.{x}.{z}.mca")),
        )
        .unwrap();
    }
}

pub fn run(folder: &Path) {
    land::generate().save(&folder.join("small"));
    repeat(folder, "large", -5..=4);
    let view = "--pos 250.3,110.2,180.6 --yaw 20.3 --assets builtin -o out.png";
    let [small, large] = ["small", "large"].map(|save| {
        let line = format!("render {save} {view} --pitch 22");
        (best_of(15, || blockcam(folder, &line)), time_and_memory(folder, &line).1)
    });
    println!(
        "One map, of a save 100 times as large: time {:.2}x, memory {:.2}x",
        large.0 / small.0,
        large.1 / small.1
    );

    fs::write(
        folder.join("path.txt"),
        "-2400 120 -2400 -45 15\n0 130 -600 -20 20\n2400 120 2400 -45 15",
    )
    .unwrap();
    let film = "animate large --path path.txt --frames 2000 --assets builtin -o out.gif";
    let orbit = "animate large --pos 250,110,180 --orbit 250,70,240 --frames 144 --size 640x360 --look game \
                 --time 3000 --assets builtin -o frames/{frame}.bmp";
    for (name, line) in [
        ("160 blocks, one classic map", format!("render large {view}")),
        ("160 blocks, game look, 720p", format!("render large {view} --look game --distance 160")),
        (
            "2048 blocks, classic, 1080p",
            format!("render large {view} --distance 2048 --size 1920x1080"),
        ),
        (
            "2048 blocks, game look, 1080p",
            format!("render large {view} --distance 2048 --size 1920x1080 --look game"),
        ),
        ("scouting 1,024 chunks", "scout small".to_owned()),
        (
            "scouting 102,400 chunks",
            "scout large -o sheet.png --overview map.png --assets builtin".to_owned(),
        ),
        ("144 frames, 640 x 360", orbit.to_owned()),
        ("the same with shadows", format!("{orbit} --shadows")),
        ("2000 frames, 7 km, classic", film.to_owned()),
        ("2000 frames, 7 km, game look", format!("{film} --look game")),
    ] {
        let (seconds, megabytes) = time_and_memory(folder, &line);
        println!("{name:<32}{seconds:>7.2} s{megabytes:>7.0} MB");
    }
}
