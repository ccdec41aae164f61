//! Image files as the sources of pictures and films.

use crate::sandbox::Sandbox;
use crate::scenes::write_gradient;

#[test]
fn a_cut_jpeg_is_refused_by_name() {
    let sandbox = Sandbox::default();
    let whole = include_bytes!("../fixtures/images/progressive.jpg");
    sandbox.write("cut.jpg", &whole[..whole.len() * 3 / 4]);
    sandbox.refuses("render cut.jpg -o out.png", "cut.jpg");
}

#[test]
fn our_own_apng_is_a_source_that_keeps_its_frames_and_pace() {
    let sandbox = Sandbox::default();
    [("a.png", 0), ("b.png", 200)]
        .iter()
        .for_each(|(name, blue)| write_gradient(&sandbox, name, *blue));
    for colors in ["full", "map --dither none"] {
        sandbox.run(&format!("animate a.png b.png b.png --colors {colors} --fps 4 -o first.apng"));
        sandbox.run(&format!("animate first.apng --colors {colors} -o second.apng"));
        assert!(sandbox.read("first.apng") == sandbox.read("second.apng"), "{colors}");
    }
}
