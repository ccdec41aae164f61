//! Errors name their setting, their file and their cause as data.

use std::error::Error as _;
use std::io;

use blockcam::{
    BuildJob, Context, ErrorKind, Facing, FilmJob, Look, PictureSettings, RenderJob, Session,
    Setting, Time,
};

use crate::Folder;

type Change<Job> = (Setting, fn(&mut Job));

#[test]
fn a_bad_setting_is_named() {
    let folder = Folder::new();
    let changes: [Change<PictureSettings>; _] = [
        (Setting::Fov, |it| it.fov = Some(f64::NAN)),
        (Setting::Pos, |it| it.pos = Some([f64::INFINITY, 0.0, 0.0])),
        (Setting::Pitch, |it| it.pitch = Some(91.0)),
        (Setting::Size, |it| it.size = Some([0, 0])),
        (Setting::Maps, |it| it.maps = Some([u32::MAX, 1])),
        (Setting::Maps, |it| (it.maps, it.size) = (Some([1, 1]), Some([9, 9]))),
        (Setting::Shades, |it| it.shades = Some(0)),
        (Setting::Contrast, |it| it.contrast = Some(-1.0)),
        (Setting::Tp, |it| it.tp = Some("/tp @s ~ ~ ~".to_owned())),
        (Setting::As, |it| it.viewer = Some("@e[".to_owned())),
        (Setting::Take, |it| it.take = Some("Alex:0".to_owned())),
        (Setting::Facing, |it| it.facing = Some(Facing::Entity("@x".to_owned()))),
        (Setting::Facing, |it| it.facing = Some(Facing::Point([f64::NAN; 3]))),
        (Setting::Shadows, |it| it.shadows = true),
        (Setting::Time, |it| (it.look, it.time) = (Some(Look::Game), Some(Time::at(f64::NAN)))),
        (Setting::Time, |it| {
            (it.look, it.time) = (Some(Look::Game), Some(Time::between(0.0, 9.0)))
        }),
    ];
    for (setting, change) in changes {
        let mut settings = PictureSettings::default();
        change(&mut settings);
        let error =
            Session::new().photograph(folder.path("save"), &settings, &Context::new()).unwrap_err();
        assert_eq!((error.kind(), error.setting()), (ErrorKind::Usage, Some(setting)), "{error}");
        assert!(!error.to_string().contains("--"), "{error}");
    }
}

#[test]
fn so_is_one_of_a_build_or_a_film() {
    let folder = Folder::new();
    let builds: [Change<BuildJob>; _] = [
        (Setting::Output, |it| it.output.set_file_name("art.txt")),
        (Setting::Zoom, |it| it.zoom = 0),
        (Setting::Split, |it| it.split = Some([0, 1])),
        (Setting::MaxHeight, |it| it.build.max_height = Some(0)),
        (Setting::Blocks, |it| it.build.blocks = Some("silk".into())),
        (Setting::Exclude, |it| it.build.exclude = vec!["silk".to_owned()]),
        (Setting::SupportBlock, |it| it.build.support_block = Some("sand".to_owned())),
    ];
    for (setting, change) in builds {
        let mut job = BuildJob::new(folder.path("photo.png"), folder.path("art.nbt"));
        change(&mut job);
        let error = job.run(&Session::new(), &Context::new()).unwrap_err();
        assert_eq!(error.setting(), Some(setting), "{error}");
    }
    let films: [Change<FilmJob>; _] = [
        (Setting::Source, |it| it.sources.clear()),
        (Setting::Frames, |it| it.film.frames = Some(0)),
        (Setting::Fps, |it| it.film.fps = Some(60.0)),
        (Setting::FrameRange, |it| it.frame_range = Some(900..=901)),
        (Setting::Orbit, |it| it.picture.yaw = Some(3.0)),
        (Setting::Orbit, |it| it.film.orbit = Some([f64::NAN; 3])),
    ];
    for (setting, change) in films {
        let mut job = FilmJob::new([folder.path("save")], folder.path("film.gif"));
        job.film.orbit = Some([0.0; 3]);
        change(&mut job);
        let error = job.run(&Session::new(), &Context::new()).unwrap_err();
        assert_eq!(error.setting(), Some(setting), "{error}");
    }
}

#[test]
fn a_file_that_cannot_be_written_is_named_with_the_systems_error() {
    let folder = Folder::new();
    let output = folder.path("photo.png/out.png");
    let job = RenderJob::new(folder.path("save"), &output);
    let error = job.run(&Session::new(), &Context::new()).unwrap_err();
    assert_eq!((error.kind(), error.path()), (ErrorKind::Failure, Some(&*output)));
    assert!(error.source().is_some_and(|source| source.is::<io::Error>()), "{error:?}");
}
