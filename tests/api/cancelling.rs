//! A job that is cancelled at any point leaves nothing behind.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use blockcam::{
    BuildJob, Context, Dither, ErrorKind, Event, FilmJob, InstallJob, Look, MapFilesJob, RenderJob,
    Result, ScoutJob, Session, WallJob,
};

use crate::Folder;

/// A context that cancels itself once it has heard so many events. `last_progress` gets the number
/// of the last that told of progress.
fn cancelling_after(events: usize, last_progress: Arc<AtomicUsize>) -> Context {
    let own = Arc::new(OnceLock::<Context>::new());
    let heard = AtomicUsize::new(0);
    let handle = own.clone();
    let cx = Context::with_listener(move |event| {
        let number = heard.fetch_add(1, Ordering::Relaxed) + 1;
        if let Event::Progress { .. } = event {
            last_progress.fetch_max(number, Ordering::Relaxed);
        }
        if number == events {
            handle.wait().cancel();
        }
    });
    if events == 0 {
        cx.cancel();
    }
    own.get_or_init(|| cx).clone()
}

/// Cancels the job later and later in one session, until it gets through.
fn cancel_at_every_point<T>(folder: &Folder, run: impl Fn(&Session, &Context) -> Result<T>) -> T {
    let session = Session::new();
    let before = folder.snapshot();
    for events in 0.. {
        let last_progress = Arc::new(AtomicUsize::new(0));
        let cx = cancelling_after(events, last_progress.clone());
        match run(&session, &cx) {
            Err(error) => assert_eq!(error.kind(), ErrorKind::Cancelled, "after {events}: {error}"),
            Ok(output) => {
                // Only a note may follow the point of no return.
                assert!(
                    last_progress.load(Ordering::Relaxed) < events,
                    "it went on after event {events}"
                );
                assert!(events > 1, "it never told of progress");
                return output;
            }
        }
        assert!(before == folder.snapshot(), "something is left after event {events}");
    }
    unreachable!()
}

#[test]
fn a_picture() {
    let folder = Folder::new();
    for look in [Look::Classic, Look::Game] {
        let mut job = RenderJob::new(folder.path("save"), folder.path("new/folder/out.png"));
        job.picture.look = Some(look);
        job.picture.assets = vec!["builtin".into()];
        job.picture.size = Some([100, 70]);
        let output = cancel_at_every_point(&folder, |session, cx| job.run(session, cx));
        let written = std::fs::read(&output.path).unwrap();
        assert_eq!(job.run(&Session::new(), &Context::new()).unwrap(), output);
        assert!(std::fs::read(&output.path).unwrap() == written, "the session was harmed");
    }
}

#[test]
fn maps() {
    let folder = Folder::new();
    let mut job = InstallJob::new(folder.path("photo.png"), folder.path("save"));
    job.picture.maps = Some([2, 1]);
    assert_eq!(
        cancel_at_every_point(&folder, |session, cx| job.run(session, cx)).album.maps[0].id,
        0
    );

    let job = MapFilesJob::new(folder.path("save"), folder.path("loose"), 5);
    assert!(
        cancel_at_every_point(&folder, |session, cx| job.run(session, cx)).maps[0].path.exists()
    );
}

#[test]
fn a_build() {
    let folder = Folder::new();
    let mut job = BuildJob::new(folder.path("photo.png"), folder.path("build/art.litematic"));
    job.picture.size = Some([140, 10]);
    job.picture.dither = Some(Dither::Best);
    job.split = Some([1, 1]);
    job.guide = Some(folder.path("guide/art.html"));
    assert_eq!(cancel_at_every_point(&folder, |session, cx| job.run(session, cx)).parts.len(), 2);
}

#[test]
fn films() {
    let folder = Folder::new();
    let sources = ["photo.png", "photo.png", "photo.png"].map(|name| folder.path(name));
    for output in ["film/a.gif", "film/a.apng", "frames/{frame}.png"] {
        let job = FilmJob::new(&sources, folder.path(output));
        assert_eq!(cancel_at_every_point(&folder, |session, cx| job.run(session, cx)).frames, 3);
    }
    let job = WallJob::new(&sources, folder.path("save"));
    assert_eq!(cancel_at_every_point(&folder, |session, cx| job.run(session, cx)).new_ids, 1);
}

#[test]
fn a_backup_that_is_unpacked_as_rays_reach_it() {
    let folder = Folder::new();
    let mut backup = zip::ZipWriter::new(std::fs::File::create(folder.path("backup.zip")).unwrap());
    for (path, bytes) in folder.snapshot() {
        if let (Ok(name), Some(bytes)) = (path.strip_prefix(folder.path("save")), bytes) {
            backup.start_file_from_path(name, zip::write::SimpleFileOptions::default()).unwrap();
            std::io::Write::write_all(&mut backup, &bytes).unwrap();
        }
    }
    backup.finish().unwrap();
    let take = |name, session: &Session, cx: &Context| {
        session.photograph(folder.path(name), &Default::default(), cx)
    };
    let photo = cancel_at_every_point(&folder, |session, cx| take("backup.zip", session, cx));
    assert!(photo.to_rgba() == take("save", &Session::new(), &Context::new()).unwrap().to_rgba());
}

#[test]
fn scouting() {
    let folder = Folder::new();
    let mut job = ScoutJob::new(folder.path("save"));
    job.count = 1;
    job.overview = Some(folder.path("out/map.png"));
    assert_eq!(cancel_at_every_point(&folder, |session, cx| job.run(session, cx)).views.len(), 1);
}
