//! The photo look against the game look, and a town of lamps against one room.

use std::path::Path;

use blockcam::{Context, Look, PictureSettings, Pose, Session, Sky};

use crate::measure::{best_of, time_and_memory};
use crate::support::world::World;

/// Each is 4 blocks square within its walls, and has one torch.
const ROOMS_A_SIDE: [i32; 2] = [1, 100];

pub fn run(folder: &Path) {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/world");
    let line = |look| {
        format!("render world --assets builtin --look {look} -o {}", folder.join("a.png").display())
    };
    let [game, photo] =
        ["game", "photo"].map(|look| time_and_memory(sample.parent().unwrap(), &line(look)));
    println!(
        "the sample world at 1280 x 720: {:.1} s and {:.0} MB, {:.0} times the game look's time",
        photo.0,
        photo.1,
        photo.0 / game.0
    );

    let [room, town] = ROOMS_A_SIDE.map(|side| {
        let save = folder.join(format!("rooms-{side}"));
        rooms(side).save(&save);
        time_and_noise(&save)
    });
    println!(
        "among 10,000 torches / with one: time {:.2}, noise {:.2}",
        town[0] / room[0],
        town[1] / room[1]
    );
}

/// Of 16 paths in the middle room. The noise is the root of the mean squared difference from 256 paths.
fn time_and_noise(save: &Path) -> [f64; 2] {
    let (session, cx) = (Session::new(), Context::new());
    let take = |paths| {
        let mut settings = PictureSettings::default();
        settings.set_pose(Pose::new([1.3, 1.0, 1.3], -45.0, 15.0));
        (settings.look, settings.assets) = (Some(Look::Photo), vec!["builtin".into()]);
        (settings.size, settings.sky) = (Some([320, 180]), Some(Sky::Color([0; 3])));
        (settings.paths, settings.no_denoise) = (Some(paths), true);
        session.photograph(save, &settings, &cx).unwrap().to_rgba()
    };
    let (truth, noisy) = (take(256), take(16));
    let squares = truth.iter().zip(&noisy).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2));
    [best_of(3, || take(16)), (squares.sum::<f64>() / truth.len() as f64).sqrt()]
}

fn rooms(side: i32) -> World {
    let mut world = World::default();
    for room in 0..side * side {
        let [x, z] = [room % side, room / side].map(|at| 5 * (at - side / 2));
        world.fill([x, 0, z], [x + 5, 4, z + 5], "oak_planks");
        world.fill([x + 1, 1, z + 1], [x + 4, 3, z + 4], "air");
        world.set([x + 3, 1, z + 3], "torch");
    }
    world
}
