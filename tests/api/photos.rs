//! The photo look, as a program steers it.

use std::sync::{Arc, OnceLock};

use blockcam::{Context, Event, Look, PictureSettings, RenderJob, Save, Session, Shot, Sky};
use image::{Rgb, RgbImage};

use crate::Folder;

fn tiny(paths: u32) -> PictureSettings {
    let mut settings = PictureSettings::default();
    (settings.look, settings.paths) = (Some(Look::Photo), Some(paths));
    (settings.size, settings.distance) = (Some([32, 24]), Some(32.0));
    settings.assets = vec!["builtin".into()];
    settings
}

/// A context that asks for the picture at the first sign of progress.
fn impatient() -> Context {
    let own = Arc::new(OnceLock::<Context>::new());
    let handle = own.clone();
    let cx = Context::with_listener(move |event| {
        if let Event::Progress { .. } = event {
            handle.wait().finish_early();
        }
    });
    own.get_or_init(|| cx).clone()
}

#[test]
fn a_still_finishes_early_with_what_it_has() {
    let (folder, session) = (Folder::new(), Session::new());
    let mut job = RenderJob::new(folder.path("save"), folder.path("view.png"));
    job.picture = tiny(65_536);
    let output = job.run(&session, &impatient()).unwrap();
    assert!(output.picture.is_partial && output.picture.settings.paths < Some(65_536));
    assert_eq!(output.path, folder.path("view.partial.png"));
    assert!(output.path.exists() && !job.output.exists());
    assert!(session.photograph(&job.source, &job.picture, &impatient()).unwrap().info().is_partial);

    // With nothing to finish, asking leaves no trace.
    let cx = Context::new();
    assert!(!cx.finish_early());
    let whole = session.photograph(&job.source, &tiny(3), &cx).unwrap();
    assert!(!whole.info().is_partial && whole.info().settings.paths == Some(3));
    assert!(!cx.finish_early());
}

#[test]
fn a_session_keeps_a_sky_until_its_file_changes() {
    let (folder, session) = (Folder::new(), Session::new());
    let file = folder.path("sky.bmp");
    let mut settings = tiny(1);
    settings.sky = Some(Sky::Panorama(file.clone()));
    let photo =
        || session.photograph(folder.path("save"), &settings, &Context::new()).unwrap().to_rgba();
    let paint = |color, seconds| {
        RgbImage::from_pixel(8, 4, Rgb(color)).save(&file).unwrap();
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        std::fs::File::options().write(true).open(&file).unwrap().set_modified(time).unwrap();
    };
    paint([255, 0, 0], 1_000_000_000);
    let red = photo();
    paint([0, 0, 255], 1_000_000_000);
    assert!(photo() == red, "a file that seems the same is not read again");
    paint([0, 0, 255], 1_000_000_009);
    assert!(photo() != red);
}

#[test]
fn a_shot_is_the_short_way() {
    let folder = Folder::new();
    let mut shot = Shot::photo();
    (shot.width, shot.height, shot.distance) = (16, 12, 32.0);
    shot.assets = vec!["builtin".into()];
    let photo = Save::open(folder.path("save")).unwrap().photograph(&shot).unwrap();
    assert_eq!(
        (photo.info().settings.look, photo.to_rgba().len()),
        (Some(Look::Photo), 16 * 12 * 4)
    );
}
