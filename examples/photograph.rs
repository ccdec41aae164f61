//! Photographs the sample world in each look, and once more at sunset.
//!
//! `cargo run --release --example photograph`

use blockcam::{Context, Event, Look, PictureSettings, Pose, Session};

fn main() -> blockcam::Result<()> {
    // Later pictures reuse the chunks that the session has loaded.
    let session = Session::new();
    let cx = Context::with_listener(|event| {
        if let Event::Warning(message) | Event::Note(message) = event {
            eprintln!("{message}");
        }
    });

    let mut settings = PictureSettings::default();
    settings.set_pose(Pose::new([-9.5, 72.0, 15.5], -148.0, 15.0));
    session.photograph("samples/world", &settings, &cx)?.write("samples/out/classic.png")?;

    settings.look = Some(Look::Game);
    session.photograph("samples/world", &settings, &cx)?.write("samples/out/noon.png")?;

    settings.time = Some("sunset".parse()?);
    settings.shadows = true;
    session.photograph("samples/world", &settings, &cx)?.write("samples/out/sunset.png")
}
