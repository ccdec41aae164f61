//! What every method of dithering must do, and how well.

use std::sync::{Arc, OnceLock};

use ::palette::color_difference::Ciede2000;
use ::palette::{IntoColor, Lab, LinSrgb};
use glam::Vec3;
use image::Rgba;
use parking_lot::Mutex;

use super::*;
use crate::map_color::{BaseColor, Shade};
use crate::{ErrorKind, Event, color};

pub(in crate::mapart) const METHODS: [Dither; 4] =
    [Dither::None, Dither::Diffusion, Dither::Ordered, Dither::Best];

pub(in crate::mapart) fn how(dither: Dither) -> Quantizing {
    Quantizing { mixing: dither.into(), shades: 4, version: GameVersion::DEFAULT }
}

fn quantize(image: &RgbaImage, how: &Quantizing) -> MapImage {
    super::quantize(image.clone(), &[], how, &Context::new()).unwrap()
}

fn restrict(image: &MapImage, how: &Quantizing) -> MapImage {
    super::restrict(image, how, &Context::new()).unwrap()
}

/// Smooth changes of hue and brightness, as in a photo.
pub(in crate::mapart) fn gradient(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let (across, down) = (x as f32 / width as f32, y as f32 / height as f32);
        let channel = |phase: f32| 50.0 + 140.0 * down + 35.0 * libm::sinf(6.0 * across + phase);
        Rgba([channel(0.0) as u8, channel(2.0) as u8, channel(4.0) as u8, 255])
    })
}

/// The mean CIEDE2000 between the averages of 4 x 4 squares.
pub(in crate::mapart) fn blurred_error(source: &RgbaImage, result: &MapImage) -> f32 {
    let result = result.to_rgba();
    let average = |image: &RgbaImage, (x, y): (u32, u32)| -> Lab {
        let light = |at: u32| {
            let [r, g, b, _] = image[(4 * x + at % 4, 4 * y + at / 4)].0;
            color::to_linear([r, g, b])
        };
        LinSrgb::from(((0..16).map(light).sum::<Vec3>() / 16.0).to_array()).into_color()
    };
    let (across, down) = (source.width() / 4, source.height() / 4);
    let squares = (0..across * down).map(|at| (at % across, at / across));
    let total: f32 = squares.map(|at| average(source, at).difference(average(&result, at))).sum();
    total / (across * down) as f32
}

fn every_color() -> MapImage {
    MapImage { width: 61, height: 4, pixels: (4..248).collect() }
}

#[test]
fn dithering_is_far_truer_than_matching() {
    let image = gradient(96, 96);
    let [none, diffusion, ordered, best] =
        METHODS.map(|method| blurred_error(&image, &quantize(&image, &how(method))));
    assert!(
        best.max(diffusion) < ordered && ordered < none / 2.0,
        "{best} {diffusion} {ordered} {none}"
    );
    assert!(best.max(diffusion) < 1.5, "{diffusion}");
}

/// The mean light of a plain picture once it is dithered, and the colours that make it.
fn mixed(rgb: [u8; 3], method: Dither) -> (Vec3, Vec<u8>) {
    let plain = RgbaImage::from_pixel(64, 64, Rgba([rgb[0], rgb[1], rgb[2], 255]));
    let pixels = quantize(&plain, &how(method)).pixels;
    (pixels.iter().map(|&pixel| super::palette::light_of(pixel)).sum::<Vec3>() / 4096.0, pixels)
}

fn hue(light: Vec3) -> glam::Vec2 {
    let lab: Lab = LinSrgb::from(light.to_array()).into_color();
    glam::Vec2::new(lab.a, lab.b)
}

#[test]
fn a_colour_out_of_range_keeps_its_hue() {
    for rgb in [[191, 230, 255], [255, 227, 208], [255, 208, 232], [208, 255, 216], [0, 255, 255]] {
        for method in METHODS {
            let turn = hue(mixed(rgb, method).0).angle_to(hue(color::to_linear(rgb))).to_degrees();
            let most = if method == Dither::None { 30.0 } else { 10.0 };
            assert!(turn.abs() <= most, "{rgb:?} turns by {turn} with {method}");
        }
    }
}

#[test]
fn skies_get_no_turquoise_and_grey_walls_no_pink() {
    let (diamond, pink) = (BaseColor(31), BaseColor(20));
    // From the zenith to the horizon.
    let skies = [[125, 168, 255], [139, 191, 255], [159, 200, 255], [183, 212, 255]];
    for (rgb, stranger) in
        skies.map(|sky| (sky, diamond)).into_iter().chain([([200, 194, 192], pink)])
    {
        for method in METHODS {
            let strangers = mixed(rgb, method)
                .1
                .into_iter()
                .filter(|&pixel| BaseColor::of_pixel(pixel) == stranger);
            assert!(strangers.count() <= 8, "{rgb:?} with {method}");
        }
    }
}

#[test]
fn a_flat_night_sky_gets_no_olive() {
    let olive = BaseColor(49).shaded(Shade::Normal);
    let mut flat = Palette::of_files(&how(Dither::Diffusion));
    flat.0.retain(|entry| Shade::of_pixel(entry.pixel) == Shade::Normal);
    let paints = mixture::Paints::new(&flat);
    for rgb in [[45, 60, 90], [45, 60, 105]] {
        let light = color::to_linear(rgb);
        let mixture = paints.mix(color::to_oklab(light)).unwrap();
        let is_olive = |step: u8| mixture.at(light.into(), f32::from(step) / 100.0) == olive;
        assert!(!(0..100).any(is_olive), "{rgb:?}");
    }
}

#[test]
fn best_is_calmer_than_diffusion() {
    let image = gradient(96, 96);
    let lab = |&Rgba([r, g, b, _]): &Rgba<u8>| -> Lab {
        LinSrgb::from(color::to_linear([r, g, b]).to_array()).into_color()
    };
    let [diffusion, best] = [Dither::Diffusion, Dither::Best].map(|method| {
        let result = quantize(&image, &how(method)).to_rgba();
        image.pixels().zip(result.pixels()).map(|(a, b)| lab(a).difference(lab(b))).sum::<f32>()
    });
    assert!(best < 0.95 * diffusion, "{best} {diffusion}");
}

#[test]
fn a_weaker_dither_lies_between_a_full_one_and_none() {
    let image = gradient(96, 96);
    for dither in [Dither::Diffusion, Dither::Ordered, Dither::Best] {
        let at = |strength| {
            let mixing = Mixing { strength, ..dither.into() };
            quantize(&image, &Quantizing { mixing, ..how(dither) })
        };
        let [full, half, none] =
            [1.0, 0.5, 0.0].map(|strength| blurred_error(&image, &at(strength)));
        assert!(full < half && half < none, "{dither}: {full} {half} {none}");
        assert_eq!(at(0.0), quantize(&image, &how(Dither::None)));
    }
}

#[test]
fn map_colours_stay_as_they_are() {
    let colors = every_color();
    for method in METHODS {
        assert_eq!(quantize(&colors.to_rgba(), &how(method)), colors, "{method:?}");
    }
    assert_eq!(restrict(&colors, &how(Dither::None)), colors);
}

#[test]
fn every_instruction_set_and_thread_count_gives_the_same_pixels() {
    let image = gradient(70, 50);
    let palette = Palette::of_files(&how(Dither::None));
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for method in METHODS {
        let cx = Context::new();
        let meter = &mut Meter::new(image.dimensions(), method.passes(), &cx);
        let portable = alone.install(|| {
            let target =
                Target::new(image.clone(), &[], method.into(), &palette, None, &cx).unwrap();
            dither(Level::baseline(), &target, method.into(), &palette, None, meter).unwrap()
        });
        assert_eq!(quantize(&image, &how(method)), portable, "{method:?}");
    }
}

#[test]
fn shades_versions_and_transparency_are_kept() {
    let mut image = gradient(40, 40);
    image.pixels_mut().step_by(7).for_each(|pixel| pixel[3] = 127);
    let version = "1.14.4".parse().unwrap();
    for dither in METHODS {
        let result = quantize(&image, &Quantizing { mixing: dither.into(), shades: 3, version });
        for (at, &pixel) in result.pixels.iter().enumerate() {
            assert_eq!(pixel == 0, at % 7 == 0);
            assert!(Shade::of_pixel(pixel) != Shade::Darkest && pixel < 52 * 4);
        }
    }
}

#[test]
fn an_ordered_pixel_ignores_its_neighbours() {
    let image = gradient(40, 40);
    let mut changed = image.clone();
    changed.pixels_mut().step_by(2).for_each(|pixel| *pixel = Rgba([200, 30, 90, 255]));
    let [before, after] =
        [image, changed].map(|image| quantize(&image, &how(Dither::Ordered)).pixels);
    assert!(before.iter().zip(&after).skip(1).step_by(2).all(|(a, b)| a == b));
    assert_ne!(before, after);
}

#[test]
fn restricting_keeps_the_shade_where_it_can() {
    let old =
        Quantizing { mixing: Dither::None.into(), shades: 3, version: "1.14.4".parse().unwrap() };
    let colors = every_color();
    for (&before, after) in colors.pixels.iter().zip(restrict(&colors, &old).pixels) {
        assert!(BaseColor::of_pixel(after).exists_in(old.version));
        match Shade::of_pixel(before) {
            Shade::Darkest => assert_ne!(Shade::of_pixel(after), Shade::Darkest),
            _ if before < 52 * 4 => assert_eq!(after, before),
            shade => assert_eq!(Shade::of_pixel(after), shade),
        }
    }
}

/// A context that cancels itself at the first news of progress, and all such news.
pub(in crate::mapart) fn cancelling_at_progress() -> (Context, Arc<Mutex<Vec<[u64; 2]>>>) {
    let own = Arc::new(OnceLock::<Context>::new());
    let heard = Arc::new(Mutex::new(Vec::new()));
    let cx = Context::with_listener({
        let (own, heard) = (own.clone(), heard.clone());
        move |event| {
            if let Event::Progress { task: "Dithering", done, total } = event {
                heard.lock().push([done, total]);
                own.wait().cancel();
            }
        }
    });
    (own.get_or_init(|| cx).clone(), heard)
}

#[test]
fn a_slow_dither_tells_of_its_progress_and_stops_when_cancelled() {
    let image = RgbaImage::from_pixel(1024, 1024, Rgba([90, 120, 30, 255]));
    for method in METHODS {
        let (cx, heard) = cancelling_at_progress();
        // This one is quick, and tells of nothing.
        if method == Dither::Ordered {
            cx.cancel();
        }
        let error = super::quantize(image.clone(), &[], &how(method), &cx).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled);
        assert_eq!(heard.lock().len(), usize::from(method != Dither::Ordered));
    }
}

#[test]
fn progress_only_rises_and_ends_at_its_total() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let sink = heard.clone();
    let cx = Context::with_listener(move |event| {
        if let Event::Progress { done, total, .. } = event {
            sink.lock().push(done as f64 / total as f64);
        }
    });
    super::quantize(gradient(360, 360), &[], &how(Dither::Best), &cx).unwrap();
    let heard = heard.lock();
    assert!(heard.len() > 4 && heard.is_sorted_by(|a, b| a < b) && heard.last() == Some(&1.0));
}

/// Diffusion spreads one differing bit over the picture, and the golden pictures seldom meet one.
#[test]
fn the_colour_spaces_have_the_same_bits_on_every_system() {
    let mut checksum = 0_u32;
    for rgb in (0..1_u32 << 24).step_by(997) {
        let [_, srgb @ ..] = rgb.to_be_bytes();
        let light = color::to_linear(srgb);
        for value in [space::uniform(light), color::to_oklab(light)].iter().flat_map(Vec3::to_array)
        {
            checksum = checksum.wrapping_mul(31).wrapping_add(value.to_bits());
        }
    }
    assert_eq!(checksum, 2_903_706_473);
}
