//! Both looks against the literal march, on one thread, and two threads against one.

use std::path::Path;

use blockcam::{Pose, Save, Shot};

use crate::land::{self, POSES, SIDE};
use crate::measure::{best_of, blockcam};
use crate::support::literal::Literal;

const SIZE: [u32; 2] = [1920, 1080];
const FOV: f64 = 70.0;

pub fn run(folder: &Path) {
    let world = land::generate();
    world.save(&folder.join("save"));
    let (save, literal) = (
        Save::open(folder.join("save")).unwrap(),
        Literal::new(&world, [0, 0, 0], [SIDE - 1, 130, SIDE - 1]),
    );
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();

    println!(
        "1920 x 1080 on one thread. The literal march has its blocks in an array and no textures;"
    );
    println!(
        "ours include loading.\n{:<10}{:>12}{:>22}{:>22}",
        "pose", "literal", "classic", "game look"
    );
    for (name, pose) in POSES.map(|(name, pose)| (name, land::placed(pose))) {
        let baseline = best_of(1, || literal.picture(pose, SIZE, FOV));
        let [classic, game] = [Shot::classic(), Shot::game()].map(|mut shot| {
            shot.pose = Some(Pose::new([pose[0], pose[1], pose[2]], pose[3], pose[4]));
            ([shot.width, shot.height], shot.fov, shot.eye, shot.distance) =
                (SIZE, FOV, 1.8, 160.0);
            shot.assets = vec!["builtin".into()];
            let seconds = one_thread.install(|| best_of(5, || save.photograph(&shot).unwrap()));
            format!("{:.0} ms, {:.1}x", 1000.0 * seconds, baseline / seconds)
        });
        println!("{name:<10}{:>9.0} ms{classic:>22}{game:>22}", 1000.0 * baseline);
    }

    let [x, y, z, yaw, pitch] = POSES[0].1;
    let shot = format!(
        "render save --pos {x},{y},{z} --yaw {yaw} --pitch {pitch} --look game --assets builtin --size 2560x1440 -o out.png"
    );
    let round = |_| {
        [1, 2]
            .map(|threads| best_of(1, || blockcam(folder, &format!("{shot} --threads {threads}"))))
    };
    let [one, two] =
        (0..12).map(round).fold([f64::MAX; 2], |a, b| [a[0].min(b[0]), a[1].min(b[1])]);
    println!("A 1440p game-look PNG, whole process: 2 threads / 1 thread = {:.2}", two / one);
}
