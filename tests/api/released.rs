//! Each public item of the first release, used as a program of that time would.

use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use blockcam::{Error, ErrorKind, GameVersion, Photo, Pose, Result, Save, Shot};

use crate::Folder;

#[test]
fn a_program_of_the_first_release_still_works() -> Result<()> {
    let folder = Folder::new();
    let save: Save = Save::open(folder.path("save"))?;
    let version: GameVersion = save.version();
    assert_eq!(version.to_string(), "1.21.1");
    assert!(version > "1.20.4".parse()?);

    let mut pose = Pose::new([0.0; 3], 0.0, 0.0);
    (pose.feet, pose.yaw, pose.pitch) = ([6.5, 5.0, -3.5], 0.0, 10.0);
    for (mut shot, size, is_map) in
        [(Shot::classic(), (128, 128), true), (Shot::game(), (1280, 720), false)]
    {
        assert_eq!((shot.width, shot.height), size);
        shot.pose = Some(pose);
        shot.dimension = Some("overworld".to_owned());
        (shot.width, shot.height) = (30, 20);
        (shot.fov, shot.eye, shot.distance) = (40.0, 1.5, 50.0);
        shot.assets = vec!["builtin".into()];
        let photo: Photo = save.photograph(&shot)?;
        assert_eq!((photo.width(), photo.height()), (30, 20));
        assert_eq!(photo.map_pixels().map(<[u8]>::len), is_map.then_some(600));
        photo.write(folder.path("out.png"))?;
        let rgba: Vec<u8> = photo.to_rgba();
        assert_eq!(image::open(folder.path("out.png")).unwrap().into_rgba8().into_raw(), rgba);
        let total =
            |channel| rgba.iter().skip(channel).step_by(4).map(|&it| u32::from(it)).sum::<u32>();
        assert!(total(0) > total(1), "it faces the bricks");
    }

    let mut shot = Shot::classic();
    shot.pose = Some(Pose::new([6.5, 4.0, 3.5], 0.0, 0.0));
    save.photograph(&shot)?;
    let warnings: Vec<String> = save.warnings();
    assert!(
        matches!(&warnings[..], [only] if only.contains("inside a block (bricks)")),
        "{warnings:?}"
    );

    shot.fov = 0.0;
    let error: Error = save.photograph(&shot).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage);
    let kind = Save::open(folder.path("nowhere")).err().map(|error| error.kind());
    assert!(kind == Some(ErrorKind::Failure) && kind != Some(ErrorKind::WorldOpen));
    Ok(())
}

/// It fails by not compiling.
const _: fn() = || {
    fn data<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    fn comparable<T: PartialEq>() {}
    fn small<T: Copy>() {}
    fn key<T: Copy + Ord + Hash>() {}
    fn error<T: std::error::Error + 'static>() {}
    fn shared<T: Send + Sync>() {}
    data::<(Shot, Photo, Pose, GameVersion, Error, ErrorKind)>();
    comparable::<(Shot, Pose, ErrorKind)>();
    small::<(Pose, ErrorKind)>();
    key::<GameVersion>();
    error::<Error>();
    shared::<Save>();
};
