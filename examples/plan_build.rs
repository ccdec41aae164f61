//! Plans a low staircase of wool that a map shows as an image, and that needs no scaffolding.
//!
//! `cargo run --release --example plan_build -- cat.jpg`

use blockcam::{BuildJob, Context, Session, Supports};

fn main() -> blockcam::Result<()> {
    let image = std::env::args_os().nth(1).unwrap_or("docs/images/look-noon.png".into());

    let mut job = BuildJob::new(image, "samples/out/art.litematic");
    job.preview = Some("samples/out/art.png".into());
    job.build.blocks = Some("wool".into());
    job.build.max_height = Some(8);
    job.build.supports = Supports::Placeable;
    job.build.min_count = Some(32);
    let build = job.run(&Session::new(), &Context::new())?;

    for material in &build.materials {
        println!("{:>6} {}", material.count, material.block);
    }
    Ok(())
}
