//! Makes `samples/world`: a cottage by a pond, in a valley ringed by wooded hills.
//!
//! ```text
//! cargo run --example sample_world -- samples/world
//! ```

mod cottage;
mod land;
mod life;
mod plants;
#[doc(hidden)]
#[path = "../../tests/support/mod.rs"]
pub mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use support::world::World;

fn main() -> ExitCode {
    let Some(folder) = std::env::args_os().nth(1).map(PathBuf::from) else {
        eprintln!("usage: sample_world FOLDER");
        return ExitCode::from(2);
    };
    let mut world = World::default();
    land::shape(&mut world);
    cottage::build(&mut world);
    plants::grow(&mut world);
    life::settle(&mut world);
    world.name = "Pond Cottage";
    world.spawn = [0, land::YARD_Y + 1, 8];
    let [x, z] = land::LOOKOUT;
    world.player = Some([
        f64::from(x) + 0.5,
        f64::from(land::height(x, z) + 1),
        f64::from(z) + 0.5,
        -148.0,
        9.0,
    ]);
    world.save(&folder);
    match life::draw_map(&world, &folder) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
