//! What entities add to a frame, against the same room with `--hide @e`.

use std::path::Path;

use blockcam::{Context, Look, PictureSettings, Pose, Session};
use fastnbt::{ByteArray, nbt};

use crate::land::{self, POSES, SIDE};
use crate::measure::{best_of, blockcam};
use crate::support::world::{World, write_nbt};

const MAPS: i32 = 2000;
const COWS: usize = 5000;

pub fn run(folder: &Path) {
    println!("1280 x 720 with the built-in assets, entities / none");
    println!("{:<34}{:>26}{:>26}", "", "a frame, all loaded", "the whole process");
    let [x, y, z, yaw, pitch] = land::placed(POSES[0].1);
    countryside().save(&folder.join("countryside"));
    compare("countryside, 300 animals", folder, "countryside", Pose::new([x, y, z], yaw, pitch));
    hall(&folder.join("hall"));
    compare("hall of 2,000 maps, along it", folder, "hall", Pose::new([2.5, 4.0, 8.0], -90.0, 0.0));
    compare("the same, facing a wall", folder, "hall", Pose::new([50.0, 4.0, 15.0], 180.0, 0.0));
    pen().save(&folder.join("pen"));
    compare(
        "pen of 5,000 cows, at the fence",
        folder,
        "pen",
        Pose::new([-2.0, 2.0, -2.0], -45.0, 12.0),
    );
    compare("the same, from above", folder, "pen", Pose::new([-8.0, 24.0, -8.0], -45.0, 30.0));
}

fn compare(label: &str, folder: &Path, save: &str, pose: Pose) {
    let [x, y, z] = pose.feet;
    let line = format!(
        "render {save} --look game --assets builtin --pos {x},{y},{z} --yaw {} --pitch {} -o out.png",
        pose.yaw, pose.pitch
    );
    let (session, cx) = (Session::new(), Context::new());
    let mut settings = PictureSettings::default();
    settings.set_pose(pose);
    (settings.look, settings.assets) = (Some(Look::Game), vec!["builtin".into()]);
    let warm = interleaved(|is_hidden| {
        settings.hide = Vec::from_iter(is_hidden.then(|| "@e".to_owned()));
        session.photograph(folder.join(save), &settings, &cx).unwrap();
    });
    let cold = interleaved(|is_hidden| {
        blockcam(folder, &format!("{line} {}", if is_hidden { "--hide @e" } else { "" }))
    });
    println!("{label:<34}{warm:>26}{cold:>26}");
}

fn interleaved(mut frame: impl FnMut(bool)) -> String {
    let rounds = (0..10).map(|_| [false, true].map(|is_hidden| best_of(1, || frame(is_hidden))));
    let [with, without] = rounds.fold([f64::MAX; 2], |a, b| [a[0].min(b[0]), a[1].min(b[1])]);
    format!("{:.0} / {:.0} ms = {:.2}", 1000.0 * with, 1000.0 * without, with / without)
}

/// About as many as the game leaves in such an area.
fn countryside() -> World {
    let mut world = land::generate();
    let mut random = fastrand::Rng::with_seed(1);
    for kind in ["sheep", "cow", "pig", "chicken", "villager"].into_iter().cycle().take(300) {
        let [x, z] = [(); 2].map(|()| random.i32(0..SIDE));
        let [x, y, z, ..] = land::placed([x.into(), 0.0, z.into(), 0.0, 0.0]);
        world.summon(kind, [x, y, z], random.f32() * 360.0, nbt!({}));
    }
    world
}

/// 100 blocks long and 10 high, with a map of its own on every block of both long walls.
fn hall(folder: &Path) {
    let mut world = World::default();
    world.fill([-1, 0, -1], [100, 11, 16], "stone_bricks");
    world.fill([0, 1, 0], [99, 10, 15], "air");
    world.fill([0, 11, 2], [99, 11, 13], "glass");
    let mut random = fastrand::Rng::with_seed(2);
    for id in 0..MAPS {
        let (x, y) = (id / 20, 1 + id % 10);
        let (z, facing) = if id % 20 < 10 { (0, 3_i8) } else { (15, 2) };
        let map = nbt!({"id": "filled_map", "count": 1, "components": {"minecraft:map_id": id}});
        let frame = nbt!({"TileX": x, "TileY": y, "TileZ": z, "Facing": facing, "Item": map});
        world.summon("item_frame", [x, y, z].map(|at| f64::from(at) + 0.5), 0.0, frame);
        // Like a dithered picture, it mixes a few colours.
        let palette = [(); 4].map(|()| random.u8(4..240) as i8);
        let colors = ByteArray::new((0..128 * 128).map(|_| palette[random.usize(..4)]).collect());
        let file = nbt!({"DataVersion": world.data_version, "data": {"colors": colors}});
        write_nbt(&folder.join(format!("data/map_{id}.dat")), &file);
    }
    world.save(folder);
}

/// 100 blocks square.
fn pen() -> World {
    let mut world = World::default();
    world.fill([-32, 0, -32], [131, 0, 131], "grass_block");
    world.fill([-1, 1, -1], [100, 1, 100], "oak_fence");
    world.fill([0, 1, 0], [99, 1, 99], "air");
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..COWS {
        let [x, z] = [(); 2].map(|()| 0.5 + 99.0 * random.f64());
        world.summon("cow", [x, 1.0, z], random.f32() * 360.0, nbt!({}));
    }
    world
}
