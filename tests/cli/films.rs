//! `animate`.

use std::io::Cursor;

use image::codecs::gif::{GifDecoder, GifEncoder};
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, Delay, Frame, Rgba, RgbaImage};

use crate::sandbox::Sandbox;
use crate::scenes::{VIEW, agreement, meadow, write_gradient};

const ORBIT: &str = "animate save --pos 4,12,-20 --orbit 4,5,-5";

/// Each frame as a viewer composes it, with its milliseconds.
pub fn frames_of(sandbox: &Sandbox, name: &str) -> Vec<(RgbaImage, u32)> {
    let bytes = Cursor::new(sandbox.read(name));
    let frames = match name.rsplit('.').next() {
        Some("gif") => GifDecoder::new(bytes).unwrap().into_frames(),
        Some("webp") => WebPDecoder::new(bytes).unwrap().into_frames(),
        _ => PngDecoder::new(bytes).unwrap().apng().unwrap().into_frames(),
    };
    let unpack = |frame: Frame| {
        (std::time::Duration::from(frame.delay()).as_millis() as u32, frame.into_buffer())
    };
    frames.map(|frame| unpack(frame.unwrap())).map(|(time, image)| (image, time)).collect()
}

#[test]
fn every_kind_of_film_holds_the_same_frames() {
    let sandbox = Sandbox::with(&meadow(3955));
    let film = format!("{ORBIT} --frames 5 --fps 20 --size 60x40 --zoom 2");
    for output in ["frames/{frame}.png", "film.gif", "film.apng"] {
        sandbox.run(&format!("{film} -o {output}"));
    }
    let expected: Vec<_> =
        (0..5).map(|frame| (sandbox.image(&format!("frames/000{frame}.png")), 50)).collect();
    assert_eq!(
        expected[0].0,
        sandbox.render("save --pos 4,12,-20 --facing 4,5,-5 --size 60x40 --zoom 2")
    );
    assert!(expected.windows(2).all(|pair| pair[0] != pair[1]));
    assert!(
        frames_of(&sandbox, "film.gif") == expected && frames_of(&sandbox, "film.apng") == expected
    );
    let looping = gif::DecodeOptions::new()
        .read_info(Cursor::new(sandbox.read("film.gif")))
        .unwrap()
        .repeat();
    assert_eq!(looping, gif::Repeat::Infinite);

    let raw = sandbox.command(&format!("{film} -o -")).output().unwrap().stdout;
    assert!(raw.chunks(120 * 80 * 4).eq(expected.iter().map(|(image, _)| image.as_raw())));
    sandbox.run(&format!("{film} --frame-range 3..9 -o slice/{{frame}}.png"));
    assert!(
        sandbox.snapshot("slice").into_iter().eq(sandbox.snapshot("frames").into_iter().skip(3))
    );
}

#[test]
fn a_path_starts_and_ends_on_its_lines_and_warns_of_blocks() {
    let sandbox = Sandbox::with(&meadow(3955));
    sandbox.write("path.txt", "\u{feff}# tour\r\n/execute in minecraft:overworld run tp @s 4.50 4.00 -20.00 0.00 5.00\r\n\r\ntp @s 4,5 4 10 170 -5 # end");
    let said = sandbox.run("animate save --path path.txt --frames 2 -o film.gif").stderr;
    assert!(said.contains("between lines 2 and 4") && said.contains("oak_planks"), "{said}");
    let frames = frames_of(&sandbox, "film.gif");
    assert_eq!(frames[0].0, sandbox.render("save --pos 4.5,4,-20 --pitch 5"));
    assert_eq!(frames[1].0, sandbox.render("save --pos 4.5,4,10 --yaw 170 --pitch -5"));

    for (text, cause) in [
        ("1 2 3\n4 5 six", "path.txt, line 2: `six`"),
        ("1 2 3", "two lines"),
        ("1 2 3\n4 5 6 0 99", "line 2"),
        ("execute in the_end run tp 1 2 3\nexecute in overworld run tp 1 2 4", "one dimension"),
    ] {
        sandbox.write("path.txt", text);
        sandbox.refuses("animate save --path path.txt -o no.gif", cause);
    }
}

#[test]
fn a_timelapse_stands_still_across_versions_and_skips_what_is_broken() {
    let sandbox = Sandbox::default();
    meadow(1976).save(&sandbox.path("day1"));
    sandbox.write("day2.zip", "PK\x03\x04 cut short");
    let mut later = meadow(5023);
    later.player = Some([0.0, 50.0, 0.0, 0.0, 0.0]);
    later.set([0, 4, -11], "gold_block");
    later.save(&sandbox.path("day3"));
    for film in ["days.gif", "days.apng"] {
        assert!(
            sandbox
                .run(&format!("animate day1 day2.zip day3 -o {film}"))
                .stderr
                .contains("day2.zip")
        );
        let frames = frames_of(&sandbox, film);
        assert_eq!(frames.len(), 2);
        assert!(agreement(&frames[1].0, &sandbox.render(&format!("day3 {VIEW}"))) > 0.999);
        assert!((0.98..1.0).contains(&agreement(&frames[0].0, &frames[1].0)));
    }
    sandbox.refuses("animate day2.zip nowhere -o no.gif", "day2.zip");
}

#[test]
fn a_gif_stores_only_what_changed_and_the_rest_stays_as_it_was() {
    let sandbox = Sandbox::default();
    write_gradient(&sandbox, "1.png", 99);
    let mut second = sandbox.image("1.png");
    (100..110).for_each(|x| second[(x, 40)] = Rgba([255; 4]));
    second.save(sandbox.path("2.png")).unwrap();
    for colors in ["map", "map --dither diffusion", "full"] {
        sandbox.run(&format!("animate 1.png 2.png --size 256x256 --colors {colors} -o film.gif"));
        let frames = frames_of(&sandbox, "film.gif");
        assert_eq!(
            frames[0].0.pixels().zip(frames[1].0.pixels()).filter(|(a, b)| a != b).count(),
            10
        );
        let mut stored = gif::DecodeOptions::new()
            .read_info(Cursor::new(sandbox.read("film.gif")))
            .unwrap()
            .into_iter();
        assert_eq!(
            stored.nth(1).unwrap().map(|frame| (frame.width, frame.height)).unwrap(),
            (10, 1)
        );
    }
    let shown = &frames_of(&sandbox, "film.gif")[1].0;
    let error: usize =
        shown.iter().zip(second.iter()).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
    assert!(
        error < 4 * 3 * 256 * 256,
        "255 colours over this gradient lie 16 levels apart, so 4 is the mean error"
    );
}

#[test]
fn an_animated_gif_keeps_its_pace_and_its_holes() {
    let sandbox = Sandbox::default();
    let white_bar = |left: u32| {
        RgbaImage::from_fn(8, 8, |x, _| Rgba(if x / 4 == left { [255; 4] } else { [0; 4] }))
    };
    let source = [
        (RgbaImage::from_pixel(8, 8, Rgba([255; 4])), 30),
        (white_bar(0), 200),
        (white_bar(1), 70),
    ];
    let frames = source.iter().map(|(image, time)| {
        Frame::from_parts(image.clone(), 0, 0, Delay::from_numer_denom_ms(*time, 1))
    });
    GifEncoder::new(std::fs::File::create(sandbox.path("in.gif")).unwrap())
        .encode_frames(frames)
        .unwrap();
    for output in ["out.gif", "out.apng"] {
        sandbox.run(&format!("animate in.gif --size 8x8 -o {output}"));
        assert_eq!(frames_of(&sandbox, output), source);
    }
}

#[test]
fn an_overlay_covers_only_its_own_pixels() {
    let sandbox = Sandbox::with(&meadow(3955));
    RgbaImage::from_fn(20, 10, |x, _| Rgba([255, 0, 0, if x < 10 { 0 } else { 255 }]))
        .save(sandbox.path("hand.png"))
        .unwrap();
    sandbox.run(&format!("{ORBIT} --frames 2 --overlay hand.png -o with.gif"));
    sandbox.run(&format!("{ORBIT} --frames 2 -o without.gif"));
    for ((with, _), (without, _)) in
        frames_of(&sandbox, "with.gif").iter().zip(frames_of(&sandbox, "without.gif"))
    {
        let expected = RgbaImage::from_fn(128, 128, |x, y| {
            if x >= 118 && y >= 118 { Rgba([255, 0, 0, 255]) } else { without[(x, y)] }
        });
        assert!(*with == expected);
    }
}

#[test]
fn a_film_that_cannot_be_made_is_refused() {
    let sandbox = Sandbox::with(&meadow(3955));
    sandbox.refuses("animate save -o film.gif", "nothing would move");
    for (options, cause) in [
        ("-o film.avi", "an .mp4"),
        ("--fps 60 -o film.gif", "50 frames"),
        ("--fps 0 -o film.gif", "--fps"),
        ("--frames 99999999 -o film.gif", "--frames"),
        ("--frames 5 --frame-range 5..6 -o film.gif", "0..4"),
    ] {
        sandbox.refuses(&format!("{ORBIT} {options}"), cause);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_file() {
    use rustix::process::{Pid, Signal, kill_process};
    let sandbox = Sandbox::with(&meadow(3955));
    let mut child = sandbox
        .command(&format!("{ORBIT} --frames 100000 --threads 1 -o out/film.gif"))
        .spawn()
        .unwrap();
    while crate::sandbox::files_under(&sandbox.path("out")).is_empty() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(sandbox.snapshot("out").is_empty());
}

#[test]
fn a_time_span_sweeps_the_day() {
    let sandbox = Sandbox::with(&meadow(3955));
    let look = "save --look game --size 32x24";
    sandbox.run(&format!("animate {look} --time noon..midnight --frames 3 -o day.apng"));
    let stills = ["noon", "12000", "midnight"]
        .map(|time| (sandbox.render(&format!("{look} --time {time}")), 100));
    assert!(frames_of(&sandbox, "day.apng") == stills && stills[0] != stills[2]);
    sandbox.refuses(&format!("render {look} --time 0..9 -o no.png"), "animate");
}
