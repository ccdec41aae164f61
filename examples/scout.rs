//! Finds the best view of a save, and photographs it.
//!
//! `cargo run --release --example scout -- MyWorld`

use blockcam::{Context, Look, RenderJob, ScoutJob, Session};

fn main() -> blockcam::Result<()> {
    let save = std::env::args_os().nth(1).unwrap_or("samples/world".into());
    let session = Session::new();

    let found = ScoutJob::new(&save).run(&session, &Context::new())?;
    for place in &found.places {
        println!("{} at {:?}: {}", place.name, place.pos, place.reason);
    }

    let mut job = RenderJob::new(save, "samples/out/best.png");
    job.picture.look = Some(Look::Game);
    job.picture.tp = found.views.first().map(|view| view.tp.clone());
    job.run(&session, &Context::new())?;
    Ok(())
}
