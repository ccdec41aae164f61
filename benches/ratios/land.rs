//! One region of terrain that repeats seamlessly, about as heavy as the game's: ores from y = -64 up,
//! hills, lakes, a forest, a cave and a hall.

use std::f64::consts::TAU;

use crate::support::world::World;

pub const SIDE: i32 = 512;
const FLOOR_Y: i32 = -64;
const SEA_Y: i32 = 62;

/// Feet, yaw and pitch.
pub const POSES: [(&str, [f64; 5]); 4] = [
    ("hills", [250.3, 110.2, 180.6, 20.3, 22.1]),
    ("forest", [375.4, 0.0, 262.6, 75.3, -5.1]),
    ("cave", [200.5, 18.1, 256.4, -88.2, 2.3]),
    ("interior", [254.2, 121.0, 293.7, 35.3, 8.1]),
];

/// Where a pose stands; y = 0 means on the ground.
pub fn placed([x, y, z, yaw, pitch]: [f64; 5]) -> [f64; 5] {
    [
        x,
        if y == 0.0 { f64::from(height(x as i32, z as i32).max(SEA_Y) + 1) } else { y },
        z,
        yaw,
        pitch,
    ]
}

fn height(x: i32, z: i32) -> i32 {
    let wave =
        |across: i32, along: i32| (f64::from(across * x + along * z) * TAU / f64::from(SIDE)).sin();
    (72.0 + 14.0 * wave(2, 1) * wave(-1, 3) + 6.0 * wave(7, -5) + 2.0 * wave(19, 23)) as i32
}

pub fn generate() -> World {
    let (mut world, mut rng) = (World::default(), fastrand::Rng::with_seed(6));
    for (x, z) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |z| (x, z))) {
        let y = height(x, z);
        world.fill([x, FLOOR_Y, z], [x, y - 1, z], "stone");
        world.set([x, y, z], if y > SEA_Y { "grass_block[snowy=false]" } else { "sand" });
        world.fill([x, y + 1, z], [x, SEA_Y, z], "water[level=0]");
        for ore in ["coal_ore", "iron_ore", "granite", "diorite", "gravel", "tuff"] {
            world.set([x, rng.i32(FLOOR_Y..y - 3), z], ore);
        }
        if y > SEA_Y && rng.u8(..8) == 0 {
            world.set([x, y + 1, z], "short_grass");
        }
    }
    for (x, z) in (0..2500).map(|_| (rng.i32(320..SIDE - 2), rng.i32(2..SIDE - 2))) {
        let y = height(x, z);
        world.fill([x - 2, y + 4, z - 2], [x + 2, y + 5, z + 2], "oak_leaves[persistent=true]");
        world.fill([x - 1, y + 6, z - 1], [x + 1, y + 7, z + 1], "oak_leaves[persistent=true]");
        world.fill([x, y + 1, z], [x, y + 5, z], "oak_log[axis=y]");
    }
    for x in 190..330 {
        let [low, high] =
            [-1, 1].map(|side| [x, 20 + side * rng.i32(3..6), 256 + side * rng.i32(3..7)]);
        world.fill(low, high, "air");
        if x % 9 == 0 {
            world.set([x, low[1], 254], "torch");
        }
    }
    world.fill([240, 120, 290], [258, 127, 312], "oak_planks");
    world.fill([241, 121, 291], [257, 126, 311], "air");
    world.fill([240, 122, 294], [240, 124, 308], "glass");
    world.fill(
        [244, 121, 300],
        [252, 121, 300],
        "oak_stairs[facing=south,half=bottom,shape=straight]",
    );
    world.set([249, 121, 297], "lantern[hanging=false]");
    world
}
