//! Each job does what it says, and its result tells the truth.

use std::fs::{self, File};

use blockcam::{
    BuildJob, Colors, Context, Dither, Facing, FilmJob, Fit, InstallJob, Look, MapFilesJob,
    PictureSettings, Projection, RenderJob, Session, Stairs, Time, WallJob,
};

use crate::Folder;

/// Any settings that go together.
fn random_settings(rng: &mut fastrand::Rng) -> PictureSettings {
    let mut settings = PictureSettings::default();
    let mut maybe = |least: f64, most: f64| rng.bool().then(|| least + rng.f64() * (most - least));
    settings.fov = maybe(30.0, 100.0);
    settings.eye = maybe(0.0, 3.0);
    settings.brightness = maybe(0.5, 1.5);
    settings.contrast = maybe(0.5, 1.5);
    settings.saturation = maybe(0.0, 2.0);
    settings.facing = maybe(0.0, 9.0).map(|x| Facing::Point([x, 5.0, 3.0]));
    settings.size = Some([rng.u32(8..40), rng.u32(8..40)]);
    settings.colors = [None, Some(Colors::Map), Some(Colors::Full)][rng.usize(..3)];
    settings.dither = [None, Some(Dither::None), Some(Dither::Ordered)][rng.usize(..3)];
    settings.shades = rng.bool().then_some(3);
    settings.fit = [None, Some(Fit::Contain), Some(Fit::Stretch)][rng.usize(..3)];
    settings.game_version = rng.bool().then(|| "1.8".parse().unwrap());
    if rng.bool() {
        settings.look = Some(Look::Game);
        settings.assets = vec!["builtin".into()];
        settings.time = rng.bool().then(|| Time::at(rng.f64() * 24_000.0));
        settings.shadows = rng.bool();
        settings.projection = rng.bool().then_some(Projection::Orthographic);
    }
    settings
}

#[test]
fn resolved_settings_make_the_same_picture_and_resolve_to_themselves() {
    let folder = Folder::new();
    let session = Session::new();
    let mut rng = fastrand::Rng::with_seed(13);
    for source in ["save", "photo.png"].repeat(20) {
        let take =
            |settings| session.photograph(folder.path(source), settings, &Context::new()).unwrap();
        let settings = random_settings(&mut rng);
        let first = take(&settings);
        let second = take(&first.info().settings);
        assert!(first.to_rgba() == second.to_rgba(), "{source} {settings:?}");
        assert_eq!(first.info(), second.info());
    }
}

#[test]
fn the_time_of_day_can_be_set() {
    let folder = Folder::new();
    let mut job = RenderJob::new(folder.path("save"), folder.path("out.bmp"));
    job.picture.look = Some(Look::Game);
    job.picture.assets = vec!["builtin".into()];
    job.picture.size = Some([40, 30]);
    job.zoom = 2;
    let [noon, midnight] = ["noon", "midnight"].map(|time| {
        job.picture.time = Some(time.parse().unwrap());
        let output = job.run(&Session::new(), &Context::new()).unwrap();
        assert_eq!(output.picture.missing, ["some_mod:gadget"]);
        let image = image::open(&output.path).unwrap().into_luma8();
        assert_eq!((output.size, image.dimensions()), ([80, 60], (80, 60)));
        image.iter().map(|&level| u32::from(level)).sum::<u32>()
    });
    assert!(noon > 2 * midnight, "{noon} {midnight}");
}

#[test]
fn installed_and_loose_maps_hold_the_converted_picture() {
    let folder = Folder::new();
    let (session, cx) = (Session::new(), Context::new());
    let mut install = InstallJob::new(folder.path("photo.png"), folder.path("save"));
    install.name = Some("Front Hall".to_owned());
    install.picture.maps = Some([2, 1]);
    let installed = install.run(&session, &cx).unwrap();
    assert_eq!((installed.new_ids, installed.album.frames), (2, None));
    assert_eq!(installed.album.functions[1].id, "blockcam:hang/front_hall");
    let mut loose = MapFilesJob::new(folder.path("photo.png"), folder.path("loose"), 70);
    loose.picture = install.picture.clone();
    let loose = loose.run(&session, &cx).unwrap();

    let whole = session.photograph(folder.path("photo.png"), &install.picture, &cx).unwrap();
    let rows = || whole.map_pixels().unwrap().chunks(256);
    let maps = [installed.album.maps, loose.maps].concat();
    assert_eq!(Vec::from_iter(maps.iter().map(|map| map.id)), [0, 1, 70, 71]);
    for map in maps {
        let tile: Vec<_> =
            rows().flat_map(|row| &row[128 * map.column as usize..][..128]).copied().collect();
        let held = session.photograph(&map.path, &PictureSettings::default(), &cx).unwrap();
        assert!(held.map_pixels() == Some(&tile), "{map:?}");
    }
}

#[test]
fn a_build_keeps_to_its_settings() {
    let folder = Folder::new();
    let mut job = BuildJob::new(folder.path("photo.png"), folder.path("art.schem"));
    job.picture.maps = Some([2, 1]);
    job.split = Some([1, 1]);
    job.materials = Some(folder.path("art.csv"));
    job.build.stairs = Stairs::Flat;
    job.build.blocks = Some("wool".into());
    job.build.support_block = Some("dirt".to_owned());
    let build = job.run(&Session::new(), &Context::new()).unwrap();

    assert_eq!(build.size, [256, 1, 129]);
    assert_eq!(Vec::from_iter(build.parts.iter().map(|part| part.corner)), [[-64, -65], [64, -65]]);
    assert!(build.parts.iter().all(|part| part.path.exists()));
    let wool = build.materials.iter().filter(|material| material.block.ends_with("_wool"));
    assert_eq!(wool.map(|material| material.count).sum::<u64>(), 256 * 128);
    let list = fs::read_to_string(&build.extras[0]).unwrap();
    assert!(list.contains("dirt,256,"), "{list}");
}

#[test]
fn a_film_goes_into_a_file_or_onto_a_wall() {
    let folder = Folder::new();
    let (session, cx) = (Session::new(), Context::new());
    let mut job = FilmJob::new([folder.path("save")], folder.path("orbit.gif"));
    job.film.orbit = Some([6.0, 5.0, 3.0]);
    job.film.frames = Some(5);
    job.frame_range = Some(1..=3);
    let film = job.run(&session, &cx).unwrap();
    let decoder = gif::Decoder::new(File::open(&film.files[0]).unwrap()).unwrap();
    assert_eq!((film.frames, decoder.into_iter().count()), (3, 3));

    let wall = WallJob::new(film.files, folder.path("save")).run(&session, &cx).unwrap();
    assert_eq!((wall.album.frames, wall.new_ids), (Some(3), 3));
    assert!(wall.album.maps.iter().all(|map| map.path.exists()));
}

#[test]
fn threads_may_install_into_one_save_at_once() {
    let folder = Folder::new();
    let session = Session::new();
    let job = InstallJob::new(folder.path("photo.png"), folder.path("save"));
    let install = || job.run(&session, &Context::new()).unwrap().album.maps[0].id;
    let mut ids = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(install)).map(|thread| thread.join().unwrap())
    });
    ids.sort();
    assert_eq!(ids, [0, 1, 2]);
}
