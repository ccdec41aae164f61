//! Formats, damage, quirks, colour profiles and animations. Pillow wrote the fixtures.

use std::io::Cursor;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageBuffer, ImageEncoder, Luma, Rgb, RgbImage};
use moxcms::ColorProfile;

use super::*;

fn fixture(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/images");
    std::fs::read(folder.join(name)).unwrap()
}

fn load(bytes: &[u8]) -> Result<RgbaImage, PictureError> {
    decode(Cursor::new(bytes.to_vec()), &Context::new())
}

fn frames_of(bytes: &[u8]) -> Result<Option<FrameDecoder>, PictureError> {
    FrameDecoder::open(Cursor::new(bytes.to_vec()), &Context::new())
}

fn assert_near(image: &RgbaImage, x: u32, expected: [u8; 3], tolerance: u8) {
    let pixel = image[(x, 0)].0;
    let is_near = pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance);
    assert!(is_near, "{pixel:?} is not {expected:?}");
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn every_format_is_told_by_content() {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, WebP};
    for format in [Png, Jpeg, WebP, Gif, Bmp] {
        let bytes = encoded(RgbImage::from_pixel(9, 5, Rgb([200, 100, 50])), format);
        assert!(is_image(&bytes[..16]), "{format:?}");
        let image = load(&bytes).unwrap();
        assert_eq!(image.dimensions(), (9, 5));
        assert!(image[(4, 2)][0].abs_diff(200) <= 2, "{format:?}");
        assert!(load(&bytes[..20]).is_err(), "{format:?}");
    }
    assert!(!is_image(b"\x1f\x8b\x08\0\0\0\0\0"));
}

#[test]
fn sixteen_bit_grey_is_scaled() {
    let grey = ImageBuffer::from_pixel(1, 1, Luma([0x8080_u16]));
    let image = load(&encoded(grey, ImageFormat::Png)).unwrap();
    assert_eq!(image[(0, 0)].0, [128, 128, 128, 255]);
}

#[test]
fn exif_turns_the_picture() {
    let quarter_turn = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut bytes = Vec::new();
    let mut encoder = PngEncoder::new(&mut bytes);
    encoder.set_exif_metadata(quarter_turn.to_vec()).unwrap();
    encoder.write_image(&[10, 20], 2, 1, ExtendedColorType::L8).unwrap();
    let image = load(&bytes).unwrap();
    assert_eq!((image.dimensions(), image[(0, 1)][0]), ((1, 2), 20));
}

#[test]
fn a_huge_picture_is_refused_from_its_header() {
    let mut bytes = encoded(RgbImage::new(1, 1), ImageFormat::Bmp);
    bytes[18..26].copy_from_slice(&[20_000_u32.to_le_bytes(); 2].concat());
    assert!(matches!(load(&bytes), Err(PictureError::TooLarge(20_000, 20_000))));
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused_or_whole() {
    for name in [
        "baseline.jpg",
        "progressive.jpg",
        "restarts.jpg",
        "lossy.webp",
        "bars.webp",
        "bars.png",
        "bars.gif",
    ] {
        let bytes = fixture(name);
        let whole = load(&bytes).unwrap();
        for end in 0..bytes.len() {
            assert!(load(&bytes[..end]).ok().is_none_or(|image| image == whole), "{name} at {end}");
        }
    }
}

#[test]
fn a_gap_in_a_jpeg_is_refused() {
    for name in ["baseline.jpg", "progressive.jpg", "restarts.jpg"] {
        let bytes = fixture(name);
        let (data, end_marker) = bytes.split_at(bytes.len() - 2);
        assert!(load(&[&data[..data.len() - 40], end_marker].concat()).is_err(), "{name}");
    }
}

#[test]
fn a_jpeg_s_harmless_quirks_are_overlooked() {
    for name in ["baseline.jpg", "progressive.jpg", "restarts.jpg"] {
        let bytes = fixture(name);
        let whole = load(&bytes).unwrap();
        // The first header is JFIF's, which ends at byte 20.
        let with_strays = [&bytes[..20], b"stray bytes", &bytes[20..]].concat();
        let with_trailer = [&bytes[..], b"\xff\xd8 a phone's video"].concat();
        for quirky in [&bytes[..bytes.len() - 2], &with_strays, &with_trailer] {
            assert!(load(quirky).unwrap() == whole, "{name}");
        }
    }
}

fn tagged(mut encoder: impl ImageEncoder, icc: &[u8], samples: &[u8], color: ExtendedColorType) {
    encoder.set_icc_profile(icc.to_vec()).unwrap();
    let width = samples.len() as u32 * 8 / u32::from(color.bits_per_pixel());
    encoder.write_image(samples, width, 1, color).unwrap();
}

fn tagged_png(icc: &[u8], samples: &[u8], color: ExtendedColorType) -> RgbaImage {
    let mut png = Vec::new();
    tagged(PngEncoder::new(&mut png), icc, samples, color);
    load(&png).unwrap()
}

/// One colour in both spaces, by the matrices in CSS Color 4.
const IN_DISPLAY_P3: [u8; 3] = [200, 100, 50];
const IN_SRGB: [u8; 3] = [215, 93, 31];

#[test]
fn display_p3_is_converted_in_every_format() {
    let icc = ColorProfile::new_display_p3().encode().unwrap();
    let (mut jpeg, mut webp) = (Vec::new(), Vec::new());
    tagged(
        JpegEncoder::new_with_quality(&mut jpeg, 100),
        &icc,
        &IN_DISPLAY_P3,
        ExtendedColorType::Rgb8,
    );
    tagged(WebPEncoder::new_lossless(&mut webp), &icc, &IN_DISPLAY_P3, ExtendedColorType::Rgb8);
    assert_near(&load(&jpeg).unwrap(), 0, IN_SRGB, 3);
    assert_near(&load(&webp).unwrap(), 0, IN_SRGB, 1);
    let translucent =
        tagged_png(&icc, &[&IN_DISPLAY_P3[..], &[77]].concat(), ExtendedColorType::Rgba8);
    assert_near(&translucent, 0, IN_SRGB, 1);
    assert_eq!(translucent[(0, 0)][3], 77);
    let deep = IN_DISPLAY_P3.map(|level| [level; 2]);
    assert_near(&tagged_png(&icc, deep.as_flattened(), ExtendedColorType::Rgb16), 0, IN_SRGB, 1);
}

#[test]
fn a_png_s_code_points_count_as_a_profile() {
    let with_points = |primaries: u8, transfer: u8| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header().unwrap();
        writer.write_chunk(png::chunk::cICP, &[primaries, transfer, 0, 1]).unwrap();
        writer.write_image_data(&IN_DISPLAY_P3).unwrap();
        writer.finish().unwrap();
        load(&bytes)
    };
    assert_near(&with_points(12, 13).unwrap(), 0, IN_SRGB, 1);
    assert_near(&with_points(1, 13).unwrap(), 0, IN_DISPLAY_P3, 0);
    assert!(matches!(with_points(9, 16), Err(PictureError::Hdr)));
}

#[test]
fn grey_and_inks_are_converted() {
    let linear = ColorProfile::new_gray_with_gamma(1.0).encode().unwrap();
    assert_near(&tagged_png(&linear, &[128], ExtendedColorType::L8), 0, [188; 3], 1);
    let patches = load(&fixture("cmyk.jpg")).unwrap();
    // What Little CMS makes of the three patches.
    for (x, expected) in [4, 12, 20].into_iter().zip([[169, 227, 253], [214, 180, 140], [0, 0, 0]])
    {
        assert_near(&patches, x, expected, 4);
    }
}

#[test]
fn srgb_and_a_useless_profile_keep_the_exact_pixels() {
    let samples: Vec<u8> =
        (0..=255).flat_map(|level| [level, 255 - level, level / 9, 255]).collect();
    let profiles = [ColorProfile::new_srgb(), ColorProfile::new_gray_with_gamma(1.0)];
    for icc in profiles.map(|profile| profile.encode().unwrap()).iter().chain([&vec![7; 200]]) {
        assert!(*tagged_png(icc, &samples, ExtendedColorType::Rgba8) == *samples);
    }
}

/// In each frame a bar has moved on, and the one before is gone.
#[test]
fn an_animation_gives_its_frames_and_their_pace() {
    let unended_gif = fixture("bars.gif").split_last().unwrap().1.to_vec();
    for bytes in [fixture("bars.webp"), fixture("bars.png"), fixture("bars.gif"), unended_gif] {
        let mut frames = frames_of(&bytes).unwrap().unwrap();
        assert_eq!(frames.seconds, [0.04, 0.25, 0.07]);
        let last = frames.after(2, &Context::new()).unwrap();
        assert_eq!([0, 4, 8, 12].map(|x| last[(x, 0)][3]), [0, 0, 255, 0]);
        assert_near(&last, 8, [255, 200, 0], 0);

        let cut = frames_of(&bytes[..bytes.len() - 25]);
        assert!(cut.and_then(|frames| frames.unwrap().after(2, &Context::new())).is_err());
    }
    assert!(frames_of(&fixture("lossy.webp")).unwrap().is_none());
}
