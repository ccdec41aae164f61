//! Films an orbit of the sample world's cottage, with progress, and gives up after a minute.
//!
//! `cargo run --release --example film`

use std::thread;
use std::time::Duration;

use blockcam::{Context, Event, FilmJob, Look, Session};

fn main() -> blockcam::Result<()> {
    let mut job = FilmJob::new(["samples/world"], "samples/out/orbit.gif");
    job.film.orbit = Some([0.0, 68.0, -2.0]);
    job.film.frames = Some(24);
    job.picture.pos = Some([-12.0, 78.0, 16.0]);
    job.picture.look = Some(Look::Game);
    job.picture.size = Some([320, 180]);

    let cx = Context::with_listener(|event| {
        if let Event::Progress { task: "Rendering", done, total } = event {
            eprint!("\r{done} of {total} frames");
        }
    });
    let timer = cx.clone();
    thread::spawn(move || {
        thread::sleep(Duration::from_secs(60));
        timer.cancel();
    });

    let film = job.run(&Session::new(), &cx)?;
    eprintln!("\nWrote {}", film.output.display());
    Ok(())
}
