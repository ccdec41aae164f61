//! Installs the player's view of the sample world as maps. Without a save to change, it is a dry run.
//!
//! `cargo run --release --example install -- MyWorld`

use blockcam::{Context, InstallJob, Session};

fn main() -> blockcam::Result<()> {
    let save = std::env::args_os().nth(1);

    let mut job = InstallJob::new("samples/world", save.clone().unwrap_or("samples/world".into()));
    job.name = Some("cottage".to_owned());
    job.dry_run = save.is_none();
    job.picture.maps = Some([2, 1]);
    let output = job.run(&Session::new(), &Context::new())?;

    for map in &output.album.maps {
        println!("map {} is {}", map.id, map.path.display());
    }
    for function in &output.album.functions {
        println!("/function {} {}", function.id, function.effect);
    }
    Ok(())
}
