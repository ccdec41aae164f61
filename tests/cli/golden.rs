//! Pictures that must not change by accident.

use std::path::Path;

use image::{GenericImage, RgbaImage};

/// Compares with `tests/golden/NAME.png`, or rewrites that when `BLESS` is set.
pub fn assert_golden(name: &str, actual: &RgbaImage) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{name}.png"));
    if std::env::var_os("BLESS").is_some() {
        actual.save(&path).unwrap();
    }
    let expected = image::open(&path).unwrap().into_rgba8();
    let differs = |(a, b): &(&u8, &u8)| a.abs_diff(**b) > 1;
    // Another system's sines may tip a ray that grazes an edge.
    if expected.dimensions() != actual.dimensions()
        || expected.iter().zip(actual.iter()).filter(differs).count() > 12
    {
        let mut strip = RgbaImage::new(
            expected.width() + actual.width(),
            expected.height().max(actual.height()),
        );
        strip.copy_from(&expected, 0, 0).unwrap();
        strip.copy_from(actual, expected.width(), 0).unwrap();
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        strip.save(&kept).unwrap();
        panic!("{name} changed; {} shows it before and after", kept.display());
    }
}
