//! A baked file against the jars that it came from, and how importing grows. Set `BLOCKCAM_JAR` to
//! lay a client jar beneath the generated mods.

use std::fs::{self, File};
use std::io::{BufWriter, Cursor, Write};
use std::path::{Path, PathBuf};

use blockcam::{Pose, Save, Shot};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::json;

use crate::measure::{best_of, blockcam};
use crate::support::world::World;

const MODS: u32 = 200;

/// With five files each, the mods hold 50,000.
const BLOCKS_A_MOD: u32 = 50;

fn write_mod(path: &Path, number: u32) {
    let mut rng = fastrand::Rng::with_seed(number.into());
    let mut jar = zip::ZipWriter::new(BufWriter::new(File::create(path).unwrap()));
    let mut add = |name: String, bytes: Vec<u8>| {
        jar.start_file(
            &*format!("assets/mod{number}/{name}"),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        jar.write_all(&bytes).unwrap();
    };
    for block in 0..BLOCKS_A_MOD {
        let id = |part: &str| format!("mod{number}:block/b{block}_{part}");
        let variants = json!({"variants": {"lit=false": {"model": id("off")}, "lit=true": {"model": id("on"), "y": 90}}});
        add(format!("blockstates/b{block}.json"), variants.to_string().into());
        for part in ["off", "on"] {
            let model = json!({"parent": "block/cube_column", "textures": {"side": id(part), "end": id("off")}});
            add(format!("models/block/b{block}_{part}.json"), model.to_string().into());
            let colors: [_; 8] =
                std::array::from_fn(|_| Rgba([rng.u8(..), rng.u8(..), rng.u8(..), 255]));
            let mut png = Cursor::new(Vec::new());
            RgbaImage::from_fn(16, 16, |_, _| colors[rng.usize(..8)])
                .write_to(&mut png, ImageFormat::Png)
                .unwrap();
            add(format!("textures/block/b{block}_{part}.png"), png.into_inner());
        }
    }
    jar.finish().unwrap();
}

pub fn run(folder: &Path) {
    for number in 0..MODS {
        let quarter = folder.join(format!("mods{}", number * 4 / MODS));
        fs::create_dir_all(&quarter).unwrap();
        write_mod(&quarter.join(format!("mod{number}.jar")), number);
    }
    let mut first = None;
    for (jars, folders) in [(50, "mods0"), (100, "mods0 mods1"), (200, "mods0 mods1 mods2 mods3")] {
        let seconds = best_of(3, || {
            let _ = fs::remove_file(folder.join("library.db"));
            blockcam(folder, &format!("assets import library.db {folders}"));
        });
        let each = seconds / f64::from(jars);
        println!(
            "Importing {jars:>3} jars: {seconds:.2} s, {:.2}x the time for each jar of the first 50",
            each / *first.get_or_insert(each)
        );
    }

    let game = std::env::var_os("BLOCKCAM_JAR").map(PathBuf::from);
    if let Some(jar) = &game {
        fs::copy(jar, folder.join("client.jar")).unwrap();
        blockcam(folder, "assets import library.db client.jar");
    }
    blockcam(folder, "assets bake library.db -o all.baked");
    let jars = game
        .into_iter()
        .chain((0..4).map(|quarter| folder.join(format!("mods{quarter}"))))
        .collect();
    compare_loading(folder, jars);
}

/// Times loading one block of every mod, and a small picture of a floor of those blocks.
fn compare_loading(folder: &Path, jars: Vec<PathBuf>) {
    let states: Vec<_> = (0..MODS)
        .map(|number| format!("mod{number}:b{}[lit=true]", number % BLOCKS_A_MOD))
        .collect();
    let mut world = World::default();
    (0..).zip(&states).for_each(|(at, state)| world.set([at % 16, 0, at / 16], state));
    world.save(&folder.join("save"));
    blockcam(folder, "assets bake library.db --keep-for save -o world.baked");
    let save = Save::open(folder.join("save")).unwrap();
    let picture = |assets: &[PathBuf]| {
        let mut shot = Shot::classic();
        (shot.pose, shot.width, shot.height) =
            (Some(Pose::new([8.0, 8.0, 8.0], 0.0, 90.0)), 32, 32);
        shot.assets = assets.to_vec();
        save.photograph(&shot).unwrap().to_rgba()
    };
    let load = |assets: &[PathBuf]| {
        assert_eq!(
            blockcam::unstable::measure::load_assets(assets, &states).unwrap(),
            6 * states.len()
        )
    };

    let names = ["jars", "library.db", "all.baked", "world.baked"];
    let forms =
        names.map(|name| if name == "jars" { jars.clone() } else { vec![folder.join(name)] });
    assert!(forms.iter().all(|assets| picture(assets) == picture(&jars)), "the pictures differ");
    // The forms take turns, so that a slow spell of the machine falls on all alike.
    let mut best = [[f64::MAX; 2]; 4];
    for _ in 0..10 {
        for ([loading, whole], assets) in best.iter_mut().zip(&forms) {
            *loading = loading.min(best_of(3, || load(assets)));
            *whole = whole.min(best_of(2, || picture(assets)));
        }
    }
    println!("{:<12}{:>20}{:>20}", "200 blocks", "loading", "a whole picture");
    for (name, seconds) in names.iter().zip(best) {
        let [loading, whole] = [0, 1]
            .map(|at| format!("{:.1} ms, {:.1}x", 1000.0 * seconds[at], best[0][at] / seconds[at]));
        let size = fs::metadata(folder.join(name))
            .map(|file| format!("{:.1} MB", file.len() as f64 / 1e6));
        println!("{name:<12}{loading:>20}{whole:>20}{:>11}", size.unwrap_or_default());
    }
}
