//! Worlds and pictures that many tests use.

use image::{Rgba, RgbaImage};

use crate::sandbox::Sandbox;
use crate::support::world::World;

/// The player's view in [`meadow`].
pub const VIEW: &str = "--pos 3.53,9.21,-20.47 --yaw 10.3 --pitch 20.1";

/// Three by three chunks of grass with a few things on it, across four regions.
pub fn meadow(data_version: i32) -> World {
    let mut world = World::default();
    world.data_version = data_version;
    world.player = Some([3.53, 9.21, -20.47, 10.3, 20.1]);
    let name = |modern: &'static str, legacy: &'static str| {
        if data_version < 1451 { legacy } else { modern }
    };
    world.fill([-16, 0, -32], [31, 3, 15], name("grass_block[snowy=false]", "2:0"));
    world.fill([-6, 3, -12], [-1, 3, -6], name("water[level=0]", "9:0"));
    world.fill([2, 4, -8], [6, 7, -3], name("oak_planks", "5:0"));
    world.fill([3, 5, -9], [5, 6, -9], name("glass", "20:0"));
    world.fill([8, 4, -12], [11, 4, -12], name("oak_log[axis=x]", "17:4"));
    world.fill([-8, 4, 2], [-7, 20, 3], name("red_wool", "35:14"));
    // More than 16 kinds of block in a section take a fifth bit, which old versions pack differently.
    let dyes = "white orange magenta light_blue yellow lime pink gray light_gray cyan purple blue brown green red black";
    for (x, dye) in (0..).zip(dyes.split(' ')) {
        world.set(
            [x, 4, -15],
            &if data_version < 1451 { format!("251:{x}") } else { format!("{dye}_concrete") },
        );
    }
    world
}

/// Writes a smooth picture whose every part differs.
pub fn write_gradient(sandbox: &Sandbox, name: &str, blue: u8) {
    RgbaImage::from_fn(256, 256, |x, y| Rgba([x as u8, y as u8, blue, 255]))
        .save(sandbox.path(name))
        .unwrap();
}

/// The share of pixels on which two pictures agree.
pub fn agreement(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.pixels().zip(b.pixels()).filter(|(a, b)| a == b).count() as f64 / a.pixels().len() as f64
}

/// The share of a small game-look picture that is not sky.
pub fn coverage(sandbox: &Sandbox, source_and_options: &str) -> f64 {
    let picture = sandbox
        .render(&format!("{source_and_options} --look game --size 96x54 --background transparent"));
    picture.pixels().filter(|pixel| pixel[3] > 0).count() as f64 / picture.pixels().len() as f64
}
