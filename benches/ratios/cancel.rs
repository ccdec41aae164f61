//! How soon a long render returns once it is cancelled.

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use blockcam::{Context, ErrorKind, Look, PictureSettings, Pose, Session};

use crate::land::{self, POSES};

/// From while it loads to well into the tracing.
const MOMENTS_MS: [u64; 6] = [5, 20, 50, 100, 200, 400];

pub fn run(folder: &Path) {
    land::generate().save(folder);
    let [x, y, z, yaw, pitch] = land::placed(POSES[0].1);
    let longest = |label: &str, change: fn(&mut PictureSettings)| {
        let mut settings = PictureSettings::default();
        settings.set_pose(Pose::new([x, y, z], yaw, pitch));
        (settings.look, settings.assets) = (Some(Look::Game), vec!["builtin".into()]);
        change(&mut settings);
        let delays = MOMENTS_MS.map(|ms| delay(folder, &settings, Duration::from_millis(ms)));
        println!("{label:<34}{:>5} ms", delays.iter().max().unwrap().as_millis());
    };
    longest("8K", |it| (it.size, it.samples) = (Some([7680, 4320]), Some(3)));
    longest("16 x 16 samples and shadows", |it| (it.samples, it.shadows) = (Some(16), true));
    longest("4K, 4,096 blocks deep", |it| {
        (it.size, it.distance) = (Some([3840, 2160]), Some(4096.0));
        it.samples = Some(3);
    });
    longest("the photo look", |it| it.look = Some(Look::Photo));
}

fn delay(save: &Path, settings: &PictureSettings, moment: Duration) -> Duration {
    let (session, cx) = (Session::new(), Context::new());
    thread::scope(|scope| {
        let job = scope.spawn(|| session.photograph(save, settings, &cx));
        thread::sleep(moment);
        let start = Instant::now();
        cx.cancel();
        let error = job.join().unwrap().expect_err("the job was too short to cancel");
        assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}");
        start.elapsed()
    })
}
