//! What a session keeps between jobs must never show: a warm frame is a cold one, only sooner.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Barrier, OnceLock};

use blockcam::{Context, ErrorKind, Event, Look, PictureSettings, Pose, Session};
use fastnbt::{Value, nbt};
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::sandbox::Sandbox;
use crate::support::chunk::to_bytes;
use crate::support::world::{World, write_regions};

const LOOKS: [Look; 2] = [Look::Classic, Look::Game];

/// All that a caller learns from one picture.
#[derive(Debug, PartialEq)]
struct Told {
    checksum: u32,
    missing: Vec<String>,
    /// The notes and warnings, in order.
    messages: Vec<String>,
}

fn shoot(session: &Session, save: &Path, settings: &PictureSettings) -> Told {
    let messages = Arc::new(Mutex::new(Vec::new()));
    let heard = messages.clone();
    let cx = Context::with_listener(move |event| {
        if let Event::Warning(message) | Event::Note(message) = event {
            heard.lock().push(message.to_string());
        }
    });
    let photo = session.photograph(save, settings, &cx).unwrap();
    let messages = messages.lock().clone();
    Told {
        checksum: crc32fast::hash(&photo.to_rgba()),
        missing: photo.info().missing.clone(),
        messages,
    }
}

/// Takes the picture in `session`, and holds it equal to that of a new one.
fn shoot_as_if_cold(session: &Session, save: &Path, settings: &PictureSettings) -> Told {
    let told = shoot(session, save, settings);
    assert_eq!(told, shoot(&Session::new(), save, settings), "{settings:?}");
    told
}

fn settings(look: Look, feet: [f64; 3], yaw: f64, pitch: f64) -> PictureSettings {
    let mut settings = PictureSettings::default();
    settings.set_pose(Pose::new(feet, yaw, pitch));
    settings.look = Some(look);
    settings.size = Some([96, 64]);
    settings.distance = Some(48.0);
    settings.assets = vec!["builtin".into()];
    settings
}

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// Ten by ten chunks with mods' blocks, damaged chunks and damaged sections, and a pack with broken files.
fn troubled_save() -> Sandbox {
    let mut rng = fastrand::Rng::with_seed(13);
    let mut world = World::default();
    world.fill([-80, 0, -80], [79, 1, 79], "stone");
    for number in 0..40 {
        let low = [rng.i32(-80..74), rng.i32(2..50), rng.i32(-80..74)];
        world.fill(low, low.map(|n| n + 4), &format!("t:block{}", number % 20));
    }
    let sandbox = Sandbox::with(&world);
    let damage = |(pos, mut chunk): ([i32; 2], Value)| {
        let Value::Compound(root) = &mut chunk else { panic!("a chunk is a compound") };
        let Some(Value::List(sections)) = root.get_mut("sections") else {
            panic!("it has sections")
        };
        let palette = nbt!([{"Name": "stone"}, {"Name": "dirt"}]);
        match rng.u8(..16) {
            0 => *sections = vec![Value::Int(1)],
            1 => sections
                .push(nbt!({"Y": 5_i8, "block_states": {"palette": palette, "data": [L; 1]}})),
            _ => {}
        }
        (pos, chunk)
    };
    write_regions(&sandbox.path("save/region"), world.chunks().map(damage));
    for number in 0..10 {
        let model = format!(r#"{{"variants": {{"": {{"model": "t:m{}"}}}}}}"#, number % 4);
        let definition = if number < 3 { "{oops" } else { &model };
        sandbox.write(&format!("pack/assets/t/blockstates/block{number}.json"), definition);
    }
    for number in 0..2 {
        let model = r#"{"parent": "block/cube_all", "textures": {"all": "t:absent"}}"#;
        sandbox.write(&format!("pack/assets/t/models/m{number}.json"), model);
    }
    sandbox
}

fn random_settings(rng: &mut fastrand::Rng, sandbox: &Sandbox) -> PictureSettings {
    let mut between = |low: f64, high: f64| low + rng.f64() * (high - low);
    let feet = [between(-150.0, 150.0), between(2.0, 110.0), between(-100.0, 100.0)];
    let [yaw, pitch] = [between(-180.0, 180.0), between(-40.0, 80.0)];
    let mut settings = settings(LOOKS[rng.usize(..2)], feet, yaw, pitch);
    settings.distance = Some([20.0, 48.0, 90.0, 600.0][rng.usize(..4)]);
    settings.fov = Some([8.0, 70.0][rng.usize(..2)]);
    settings.shadows = settings.look == Some(Look::Game) && rng.bool();
    settings.assets = vec![sandbox.path("pack")];
    settings
}

#[test]
fn a_warm_frame_tells_what_a_cold_one_does_at_any_thread_count() {
    let sandbox = troubled_save();
    let save = sandbox.path("save");
    let [one, several] = [1, 4].map(pool);
    let sessions = [Session::new(), Session::with_memory_budget(400_000)];
    let mut rng = fastrand::Rng::with_seed(3);
    let mut all = Vec::new();
    for _ in 0..150 {
        let settings = random_settings(&mut rng, &sandbox);
        let cold = one.install(|| shoot(&Session::new(), &save, &settings));
        assert_eq!(several.install(|| shoot(&sessions[0], &save, &settings)), cold, "{settings:?}");
        assert_eq!(shoot(&sessions[1], &save, &settings), cold, "{settings:?}");
        all.push(cold.messages.concat());
    }
    for words in
        ["no finished chunk", "not NBT", "its palette", "skipped", "no pack has", "plain cubes"]
    {
        let count = all.iter().filter(|messages| messages.contains(words)).count();
        assert!((3..130).contains(&count), "{words}: {count}");
    }
}

#[test]
fn every_job_hears_which_textures_it_has() {
    let sandbox = troubled_save();
    let session = Session::new();
    let mut settings = settings(Look::Game, [0.0, 9.0, 0.0], 0.0, 20.0);
    settings.assets.clear();
    for _ in 0..2 {
        let told = shoot_as_if_cold(&session, &sandbox.path("save"), &settings);
        assert!(told.messages[0].contains("textures"), "{told:?}");
    }
}

#[test]
fn jobs_share_a_session_and_a_pool() {
    let sandbox = troubled_save();
    let save = sandbox.path("save");
    let mut rng = fastrand::Rng::with_seed(5);
    let jobs: Vec<_> = (0..24).map(|_| random_settings(&mut rng, &sandbox)).collect();
    let alone: Vec<_> = jobs.iter().map(|job| shoot(&Session::new(), &save, job)).collect();
    let session = Session::with_memory_budget(1 << 20);
    let pool = pool(2);
    let run_all = || Vec::from_iter(jobs.iter().map(|job| shoot(&session, &save, job)));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(run_all(), alone));
            scope.spawn(|| assert_eq!(pool.install(run_all), alone));
        }
    });
}

#[test]
fn a_frame_in_progress_holds_up_no_other() {
    let sandbox = troubled_save();
    let session = Session::new();
    let settings = settings(Look::Game, [0.0, 9.0, 0.0], 0.0, 20.0);
    let both_tracing = Arc::new(Barrier::new(2));
    std::thread::scope(|scope| {
        for _ in 0..2 {
            let barrier = both_tracing.clone();
            let is_first = OnceLock::new();
            let cx = Context::with_listener(move |event| {
                if matches!(event, Event::Progress { task: "Tracing", .. }) {
                    is_first.get_or_init(|| barrier.wait());
                }
            });
            let (session, save, settings) = (&session, sandbox.path("save"), &settings);
            scope.spawn(move || session.photograph(save, settings, &cx).unwrap());
        }
    });
}

#[test]
fn a_cancelled_frame_leaves_the_session_sound() {
    let sandbox = troubled_save();
    let save = sandbox.path("save");
    for look in LOOKS {
        let mut settings = settings(look, [0.0, 30.0, -70.0], 0.0, 20.0);
        // So deep a view is drawn in strips, and tells its progress after each.
        settings.distance = Some(1100.0);
        settings.size = Some([192, 64]);
        let own = Arc::new(OnceLock::<Context>::new());
        let handle = Arc::downgrade(&own);
        let cx = own.get_or_init(|| {
            Context::with_listener(move |event| {
                if matches!(event, Event::Progress { task: "Tracing", done: 1.., .. }) {
                    handle.upgrade().unwrap().wait().cancel();
                }
            })
        });
        let session = Session::new();
        assert_eq!(
            session.photograph(&save, &settings, cx).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
        shoot_as_if_cold(&session, &save, &settings);
    }
}

/// A floor across the regions r.-1.0 and r.0.0, and a view at night of its western half alone.
fn floor_and_view() -> (World, PictureSettings) {
    let mut world = World::default();
    world.fill([-16, 0, 0], [15, 0, 15], "white_concrete");
    let mut settings = settings(Look::Game, [-5.0, 3.0, 8.0], 0.0, 90.0);
    settings.time = Some("midnight".parse().unwrap());
    (world, settings)
}

#[test]
fn a_lamp_in_a_changed_region_lights_the_region_beside_it() {
    let (mut world, settings) = floor_and_view();
    let sandbox = Sandbox::with(&world);
    let (session, save) = (Session::new(), sandbox.path("save"));
    let dark = shoot(&session, &save, &settings);

    world.set([1, 1, 8], "glowstone");
    let write_east =
        || write_regions(&save.join("region"), world.chunks().filter(|([x, _], _)| *x == 0));
    write_east();
    let lit = shoot_as_if_cold(&session, &save, &settings);
    assert_ne!(lit, dark);
    fs::remove_file(save.join("region/r.0.0.mca")).unwrap();
    assert_ne!(shoot_as_if_cold(&session, &save, &settings), lit);
    write_east();
    assert_eq!(shoot(&session, &save, &settings), lit);
}

#[test]
fn an_unreadable_region_fails_each_job_until_it_is_mended() {
    let (mut world, settings) = floor_and_view();
    world.set([1, 1, 8], "glowstone");
    let sandbox = Sandbox::with(&world);
    let (session, save) = (Session::new(), sandbox.path("save"));
    let region = save.join("region/r.0.0.mca");
    fs::remove_file(&region).unwrap();
    fs::create_dir(&region).unwrap();
    for _ in 0..2 {
        let error = session.photograph(&save, &settings, &Context::new()).unwrap_err();
        assert_eq!(error.path(), Some(&*region));
    }
    fs::remove_dir(&region).unwrap();
    world.save(&save);
    shoot_as_if_cold(&session, &save, &settings);
}

#[test]
fn an_unreadable_region_of_entities_fails_a_search() {
    let sandbox = Sandbox::with(&floor_and_view().0);
    fs::create_dir_all(sandbox.path("save/entities/r.0.0.mca")).unwrap();
    sandbox.refuses("select save @e", "r.0.0.mca");
}

#[test]
fn a_chunk_in_a_file_of_its_own_is_watched_too() {
    const EXTERNAL_AND_UNCOMPRESSED: u8 = 128 + 3;
    let mut world = World::default();
    let sandbox = Sandbox::with(&world);
    let mut region = vec![0; 8192];
    region[..4].copy_from_slice(&[0, 0, 2, 1]);
    region.extend([0, 0, 0, 1, EXTERNAL_AND_UNCOMPRESSED]);
    sandbox.write("save/region/r.0.0.mca", region);
    let session = Session::new();
    let settings = settings(Look::Classic, [8.0, 3.0, 8.0], 0.0, 90.0);
    let mut before = shoot(&session, &sandbox.path("save"), &settings);
    for block in ["stone", "sand", "dirt"] {
        world.fill([0, 0, 0], [15, 0, 15], block);
        sandbox.write("save/region/c.0.0.mcc", to_bytes(&world.chunks().next().unwrap().1));
        let after = shoot_as_if_cold(&session, &sandbox.path("save"), &settings);
        assert_ne!(after, before);
        before = after;
    }
}

#[test]
fn a_replaced_backup_is_noticed() {
    let (mut world, settings) = floor_and_view();
    let session = Session::new();
    let sandbox = Sandbox::with(&world);
    let checksums = [1, 2].map(|version| {
        world.set([-4, 1, 4 + version], "glowstone");
        world.save(&sandbox.path("save"));
        let mut tar = tar::Builder::new(Vec::new());
        tar.append_dir_all("save", sandbox.path("save")).unwrap();
        // Zeros after its end give each version another length.
        sandbox.write(
            "save.tar",
            [tar.into_inner().unwrap(), vec![0; 512 * version as usize]].concat(),
        );
        shoot_as_if_cold(&session, &sandbox.path("save.tar"), &settings).checksum
    });
    assert_ne!(checksums[0], checksums[1]);
}

#[test]
fn a_changed_pack_is_noticed() {
    let mut world = World::default();
    world.fill([0, 0, 0], [15, 0, 15], "t:brick");
    let sandbox = Sandbox::with(&world);
    sandbox.write("pack/pack.mcmeta", "{}");
    let session = Session::new();
    let shoot_both = || {
        LOOKS.map(|look| {
            let mut settings = settings(look, [8.0, 3.0, 8.0], 0.0, 90.0);
            settings.assets = vec![sandbox.path("pack")];
            shoot_as_if_cold(&session, &sandbox.path("save"), &settings)
        })
    };
    let mut before = shoot_both();
    for (file, text) in [
        ("blockstates/brick.json", "{oops"),
        ("blockstates/brick.json", r#"{"variants": {"": {"model": "t:brick"}}}"#),
        ("models/brick.json", r#"{"parent": "block/cube_all", "textures": {"all": "t:a"}}"#),
    ] {
        sandbox.write(&format!("pack/assets/t/{file}"), text);
        let after = shoot_both();
        assert!(after[0] != before[0] && after[1] != before[1], "{text}");
        before = after;
    }
}
