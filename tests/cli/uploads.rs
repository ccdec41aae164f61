//! Films for sharing: videos, WebP, and GIFs under a limit.

use crate::films::frames_of;
use crate::sandbox::Sandbox;
use crate::scenes::meadow;

const ORBIT: &str = "animate save --pos 4,12,-20 --orbit 4,5,-5";

#[test]
fn a_webp_in_map_colours_holds_the_same_frames_as_a_gif() {
    let sandbox = Sandbox::with(&meadow(3955));
    for name in ["film.gif", "film.webp"] {
        sandbox.run(&format!("{ORBIT} --frames 4 --hold 1 --size 60x40 -o {name}"));
    }
    assert!(frames_of(&sandbox, "film.webp") == frames_of(&sandbox, "film.gif"));
}

#[test]
fn a_gif_gives_up_frames_and_then_pixels_to_fit() {
    let sandbox = Sandbox::with(&meadow(3955));
    for look in ["classic", "game"] {
        let film = format!("{ORBIT} --look {look} --frames 12 --fps 20 --size 160x120");
        sandbox.run(&format!("{film} -o full.gif"));
        let full = sandbox.read("full.gif");
        assert!(sandbox.run(&format!("{film} -o fit.gif --max-size 8MB -q")).stderr.is_empty());
        assert!(sandbox.read("fit.gif") == full);
        for (percent, is_shrunk) in [(80, false), (30, true)] {
            let limit = full.len() * percent / 100;
            let said = sandbox.run(&format!("{film} -o fit.gif --max-size {limit}B")).stderr;
            assert!((limit / 2..=limit).contains(&sandbox.read("fit.gif").len()));
            let frames = frames_of(&sandbox, "fit.gif");
            assert_eq!(Vec::from_iter(frames.iter().map(|it| it.1)), [100; 6]);
            let (width, height) = frames[0].0.dimensions();
            assert!(said.contains("6 of its 12 frames") && (width < 160) == is_shrunk, "{said}");
            assert_eq!(said.contains(&format!("{width} x {height} of its 160 x 120")), is_shrunk);
        }
        sandbox.refuses(&format!("{film} -o fit.gif --max-size 1kB"), "raise --max-size");
    }
    sandbox.refuses(&format!("{ORBIT} -o film.apng --max-size 1MB"), "is for a .gif");
}

#[test]
fn without_ffmpeg_a_video_says_how_to_get_it() {
    let sandbox = Sandbox::with(&meadow(3955));
    // The other folders stay, since under Wine the program needs a library from one of them.
    let has_ffmpeg = |folder: &std::path::Path| {
        folder.join(format!("ffmpeg{}", std::env::consts::EXE_SUFFIX)).exists()
    };
    let all = std::env::var_os("PATH").unwrap_or_default();
    let path =
        std::env::join_paths(std::env::split_paths(&all).filter(|it| !has_ffmpeg(it))).unwrap();
    let output = sandbox.command(&format!("{ORBIT} -o new/film.mp4")).env("PATH", path).output();
    let said = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(said.contains("install ffmpeg") && !sandbox.path("new").exists(), "{said}");
}

/// The stand-in is a shell script.
#[cfg(unix)]
#[test]
fn ffmpeg_gets_every_frame_and_its_failure_leaves_no_file() {
    let sandbox = Sandbox::with(&meadow(3955));
    let film = format!("{ORBIT} --frames 3 --fps 5 --size 61x41");
    let with_ffmpeg = |script: &str, output: &str| {
        // Written by another process, so that no fork of ours holds it open when it is run.
        let mut write = std::process::Command::new("sh");
        write.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$0" >ffmpeg && chmod +x ffmpeg"#, script]);
        assert!(write.current_dir(sandbox.path("")).status().unwrap().success());
        let path = format!("{}:{}", sandbox.path("").display(), std::env::var("PATH").unwrap());
        sandbox.command(&film).arg(format!("--output={output}")).env("PATH", path).output().unwrap()
    };
    let copy = r#"echo "$@" >arguments; for last; do :; done; cat >"${last#file:}""#;
    for (name, codec) in [("-y $(x) %/a b.mp4", "libx264"), ("film.webm", "libvpx-vp9")] {
        assert!(with_ffmpeg(copy, name).status.success());
        let arguments = String::from_utf8(sandbox.read("arguments")).unwrap();
        assert!(
            [codec, "yuv420p", "-s 61x41 -framerate 10 "].iter().all(|it| arguments.contains(it))
        );
        sandbox.run(&format!("{film} -o film.gif"));
        let twice = |(image, _): (image::RgbaImage, _)| {
            image::DynamicImage::from(image).into_rgb8().repeat(2)
        };
        assert!(frames_of(&sandbox, "film.gif").into_iter().flat_map(twice).eq(sandbox.read(name)));
    }
    let failed = with_ffmpeg("echo \"Unknown encoder 'libx264'\" >&2; exit 8", "failed/film.mp4");
    assert!(String::from_utf8(failed.stderr).unwrap().contains("Unknown encoder"));
    assert!(failed.status.code() == Some(1) && !sandbox.path("failed").exists());
}
