//! Films in the photo look, whose exposure must not flicker.

use image::{RgbaImage, imageops};

use super::{TINY, VIEW, brightness, sandbox};
use crate::films::frames_of;
use crate::sandbox::Sandbox;
use crate::support::world::World;

fn frames(sandbox: &Sandbox, options: &str, count: usize) -> Vec<RgbaImage> {
    sandbox.run(&format!("animate {options} --frames {count} -o frames/{{frame}}.png"));
    (0..count).map(|number| sandbox.image(&format!("frames/{number:04}.png"))).collect()
}

#[test]
fn one_exposure_holds_while_the_camera_turns_from_dark_to_light() {
    let mut world = World::default();
    world.fill([-16, 0, -16], [15, 0, 15], "stone");
    // The lamps are to the north.
    (0..24).for_each(|at| world.set([at % 8 * 3 - 11, 2, -4 - at / 8 * 3], "glowstone"));
    let sandbox = Sandbox::with(&world);
    let shot = format!("{TINY} --paths 2 --sky 404040 --pos 0,5,0 --eye 0 --pitch 20");
    // The top row shows the sky, which is the same all round.
    let sky = |image: &RgbaImage| brightness(&imageops::crop_imm(image, 0, 0, 32, 1).to_image());
    let [dark, light] = [0, 180].map(|yaw| sky(&sandbox.render(&format!("{shot} --yaw {yaw}"))));
    assert!(dark > light + 8.0, "stills are metered each by itself: {dark}, {light}");
    let skies =
        Vec::from_iter(frames(&sandbox, &format!("{shot} --yaw 0..180"), 4).iter().map(sky));
    assert!(skies.iter().all(|it| (it - skies[0]).abs() < (dark - light) / 4.0), "{skies:?}");
}

#[test]
fn a_sweep_follows_the_light_and_its_parts_match_the_whole() {
    let sandbox = sandbox();
    let film = format!("{TINY} {VIEW} --paths 2 --time noon..midnight");
    let whole = frames(&sandbox, &film, 4);
    for (frame, time) in [(0, "noon"), (3, "midnight")] {
        let still = sandbox.render(&format!("{TINY} {VIEW} --paths 2 --time {time}"));
        assert!((brightness(&whole[frame]) - brightness(&still)).abs() < 10.0, "{time}");
    }
    sandbox.run(&format!("animate {film} --frames 4 --frame-range 2..3 --threads 1 -o part.apng"));
    let part = Vec::from_iter(frames_of(&sandbox, "part.apng").into_iter().map(|frame| frame.0));
    assert!(part == whole[2..]);
}

#[test]
fn an_orbit_keeps_its_centre_sharp() {
    let sandbox = sandbox();
    let film = format!("{TINY} --paths 1 --aperture 2 --pos 4,12,-20 --orbit 4,10,-14");
    let own = frames(&sandbox, &film, 2);
    assert!(own == frames(&sandbox, &format!("{film} --focus 4,10,-14"), 2));
    assert!(own != frames(&sandbox, &format!("{film} --focus 30"), 2));
}

#[test]
fn a_timelapse_outlives_a_damaged_backup_and_a_wall_takes_the_look() {
    let sandbox = sandbox();
    sandbox.write("broken.zip", "PK");
    let look = format!("--look photo --distance 32 --paths 1 --bounces 0 {VIEW}");
    let lapse = sandbox.json(&format!("animate save broken.zip save {look} --size 16x16 -o a.gif"));
    assert_eq!(lapse["frames"], 2);
    sandbox.run(&format!("animate save {look} --time day..noon --frames 2 --into save"));
    let wall = sandbox.json("album list save")["pictures"][0].take();
    assert!(wall["frames"] == 2 && wall["settings"]["bounces"] == 0, "{wall}");
}
