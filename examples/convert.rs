//! Converts an image to map colours, in memory.
//!
//! `cargo run --release --example convert -- cat.jpg`

use std::collections::BTreeSet;

use blockcam::{Context, Dither, Fit, PictureSettings, Session};

fn main() -> blockcam::Result<()> {
    let image = std::env::args_os().nth(1).unwrap_or("docs/images/look-noon.png".into());

    let mut settings = PictureSettings::default();
    settings.maps = Some([3, 2]);
    settings.fit = Some(Fit::Crop);
    settings.dither = Some(Dither::Ordered);
    let photo = Session::new().photograph(image, &settings, &Context::new())?;

    let colors: BTreeSet<_> = photo.map_pixels().into_iter().flatten().collect();
    println!("{} x {} pixels in {} map colours", photo.width(), photo.height(), colors.len());
    photo.write("samples/out/converted.png")
}
