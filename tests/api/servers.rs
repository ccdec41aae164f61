//! Live installs, webcams and bundles.

use std::time::Duration;

use blockcam::{BundleJob, Context, ErrorKind, InstallJob, Live, Session, Webcam};

use crate::Folder;

#[test]
fn a_webcam_outlasts_a_failed_round_and_ends_when_cancelled() {
    let folder = Folder::new();
    let mut job = InstallJob::new(folder.path("photo.png"), folder.path("save"));
    job.name = Some("wall".to_owned());
    job.live = Some(Live::default());
    let lost = InstallJob::new(folder.path("lost.png"), folder.path("save"));
    let (session, cx) = (Session::new(), Context::new());
    let webcam = Webcam::new(Duration::from_secs(1));
    let mut outputs = Vec::new();
    let mut jobs = [&job, &lost, &job].into_iter();
    let Err(end) = webcam.run(&cx, || {
        outputs.push(jobs.next().unwrap().run(&session, &cx)?);
        if jobs.len() == 0 {
            cx.cancel();
        }
        Ok(outputs[outputs.len() - 1..].to_vec())
    });
    assert_eq!(end.kind(), ErrorKind::Cancelled);
    assert_eq!(Vec::from_iter(outputs.iter().map(|it| it.is_changed)), [true, false]);
    assert_eq!(outputs[0].update.as_ref().unwrap().commands, ["/reload"]);

    let cx = Context::new();
    let Err(first) = webcam.run(&cx, || Ok(vec![lost.run(&session, &cx)?]));
    assert_eq!(first.kind(), ErrorKind::Failure);
}

#[test]
fn the_same_bundle_has_the_same_bytes() {
    let folder = Folder::new();
    let job = BundleJob::new(folder.path("save"), folder.path("view.zip"));
    let make = || (job.run(&Session::new(), &Context::new()).unwrap(), folder.snapshot());
    let first = make();
    assert!(first == make());
    assert_eq!(first.0.contents.functions[1].id, "blockcam_view:hang/view");
}
