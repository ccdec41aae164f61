//! The path tracer against answers that can be worked out, against the packet tracer, and against itself.

use std::f32::consts::PI;
use std::sync::Arc;

use fearless_simd::prelude::*;
use glam::{IVec3, Vec2, Vec3};
use image::RgbaImage;

use super::*;
use crate::cache::Log;
use crate::color;
use crate::pack::Assets;
use crate::render::lanes::{LANES, Mask};
use crate::render::stream::{End, Purpose, Ray};
use crate::render::traverse::{self, CachedFace, Hit, NOWHERE, Visitor};
use crate::scene::bricks::LAMP_RADIANCE;
use crate::scene::model::{Accessor, Models};
use crate::scene::tests::{TestScene, scene_of};
use crate::support::world::World;

const GREY: [u8; 4] = [188, 188, 188, 255];
const WHITE: [u8; 4] = [255; 4];

fn grey() -> f32 {
    color::to_linear([GREY[0]; 3]).x
}

/// With a pack whose textures each have one colour.
fn painted(world: &World, textures: &[(&str, [u8; 4])]) -> (TestScene<Models>, tempfile::TempDir) {
    let pack = tempfile::tempdir().unwrap();
    let folder = pack.path().join("assets/minecraft/textures/block");
    std::fs::create_dir_all(&folder).unwrap();
    for &(name, color) in textures {
        RgbaImage::from_pixel(16, 16, color.into())
            .save(folder.join(format!("{name}.png")))
            .unwrap();
    }
    let assets = Arc::new(Assets::open(&[pack.path().into()]).unwrap());
    let ambience = assets.ambience("minecraft:overworld", &Default::default(), &Log::new());
    (TestScene::new(world, world.chunks(), |_| Models::new(assets, ambience)), pack)
}

/// Its top is at a height of 1.
fn floor() -> World {
    let mut world = World::default();
    world.fill([-32, 0, -32], [31, 0, 31], "stone");
    world
}

/// Straight down on a small patch around 0.5, 0.5, under an even sky.
fn down_from(height: f64, sky: f32) -> View {
    View {
        pose: Pose::new([0.5, height, 0.5], 0.0, 90.0),
        eye_height: 0.0,
        size: UVec2::splat(8),
        projection: Projection::Perspective,
        fov: 2.0,
        distance: 64.0,
        time: 6000.0,
        tick: 0,
        night_vision: false,
        has_sky: true,
        backdrop: Backdrop::Color(Vec3::splat(sky)),
        paths: 64,
        bounces: 1,
        denoise: false,
        aperture: 0.0,
        focus: None,
    }
}

fn across(eye: [f64; 3], yaw: f64, pitch: f64) -> View {
    let (pose, size) = (Pose::new(eye, yaw, pitch), UVec2::new(45, 37));
    View { pose, size, fov: 70.0, paths: 8, bounces: 4, ..down_from(0.0, 1.0) }
}

fn take_with(
    level: Level,
    scene: &TestScene<Models>,
    view: &View,
    control: &Control<'_>,
) -> Negative {
    let window = scene.window(view.pose.eye(0.0), view.extent());
    render_with(level, &window, &scene.sky, view, control).unwrap()
}

fn take(scene: &TestScene<Models>, view: &View) -> Negative {
    take_with(Level::new(), scene, view, &Control { is_enough: &|| false, preview: None })
}

fn pixels(scene: &TestScene<Models>, view: &View) -> Vec<Vec3> {
    take(scene, view).radiance().pixels().map(|it| Vec3::from_slice(&it.0)).collect()
}

fn mean(scene: &TestScene<Models>, view: &View) -> Vec3 {
    pixels(scene, view).iter().sum::<Vec3>() / view.size.element_product() as f32
}

#[track_caller]
fn assert_near(found: f32, expected: f32, share: f32) {
    assert!((found / expected - 1.0).abs() <= share, "{found}, not {expected}");
}

fn strewn(middle: [i32; 3], count: usize, states: &[&str]) -> World {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut world = World::default();
    for _ in 0..count {
        world.set(middle.map(|n| n + rng.i32(-20..20)), states[rng.usize(..states.len())]);
    }
    world.set(middle, "air");
    world
}

#[test]
fn a_white_world_vanishes_in_a_furnace() {
    let world = strewn([0, 20, 0], 3000, &["stone", "stone_stairs", "stone_slab"]);
    let (scene, _pack) = painted(&world, &[("stone", WHITE)]);
    let view = View { bounces: 64, ..across([0.4, 20.5, 0.6], 30.0, 10.0) };
    assert!(take(&scene, &view).coverage > 0.3);
    assert_near(mean(&scene, &view).y, 1.0, 0.002);
    assert!(mean(&scene, &View { bounces: 1, ..view }).y < 0.9);
}

#[test]
fn a_floor_shows_its_albedo_and_half_of_it_beside_a_black_wall() {
    let mut world = floor();
    let textures = [("stone", GREY), ("dirt", [0, 0, 0, 255])];
    assert_near(mean(&painted(&world, &textures).0, &down_from(2.0, 3.0)).y, 3.0 * grey(), 1e-4);
    world.fill([1, 1, -32], [1, 60, 31], "dirt");
    assert_near(mean(&painted(&world, &textures).0, &down_from(2.0, 1.0)).y, grey() / 2.0, 0.02);
}

#[test]
fn a_glowing_cube_lights_the_floor_by_its_form_factor() {
    for height in [1, 6] {
        let mut world = floor();
        world.set([0, 1 + height, 0], "glowstone");
        let (scene, _pack) = painted(&world, &[("stone", GREY), ("glowstone", WHITE)]);
        let half = 0.5 / libm::hypotf(0.5, height as f32);
        let form_factor = 4.0 / PI * half * libm::atanf(half);
        assert_near(
            mean(&scene, &down_from(1.5, 0.0)).y,
            grey() * LAMP_RADIANCE * form_factor,
            0.01,
        );
    }
}

#[test]
fn hundreds_of_lamps_give_the_sum_of_their_light_with_little_noise() {
    // What one gives a floor, up to a factor: see the light grid's core and the lamps' range.
    let one = |[x, y, z]: [i32; 3]| {
        let to = Vec3::new(x as f32, y as f32 - 0.5, z as f32);
        let square = to.length_squared();
        to.normalize().y * (1.0 - square / (31.5 * 31.5)).max(0.0).powi(2) / (square + 0.6)
    };
    let lit_by = |lamps: &[[i32; 3]]| {
        let mut world = floor();
        lamps.iter().for_each(|&at| world.set(at, "light[level=15]"));
        pixels(&painted(&world, &[("stone", GREY)]).0, &down_from(1.5, 0.0))
    };
    let many: Vec<_> = (0..15 * 15).map(|at| [at % 15 * 4 - 27, 4, at / 15 * 4 - 28]).collect();
    let expected =
        lit_by(&[[0, 4, 0]])[0].y * many.iter().map(|&it| one(it)).sum::<f32>() / one([0, 4, 0]);
    let found = lit_by(&many);
    assert_near(found.iter().sum::<Vec3>().y / 64.0, expected, 0.01);
    found.iter().for_each(|pixel| assert_near(pixel.y, expected, 0.15));
}

#[test]
fn water_mirrors_by_fresnel_and_dims_red_first() {
    let mut world = floor();
    world.fill([-32, 1, -32], [31, 4, 31], "water");
    let (scene, _pack) = painted(&world, &[("stone", WHITE)]);
    assert_near(mean(&scene, &View { bounces: 0, ..down_from(8.0, 1.0) }).y, 0.0204, 0.01);
    let seen = mean(&scene, &down_from(8.0, 1.0));
    assert!(seen.x < 0.5 * seen.y && seen.y < seen.z, "{seen}");
}

#[test]
fn stained_glass_colours_the_light_that_it_lets_through() {
    let mut world = floor();
    world.fill([-32, 3, -32], [31, 3, 31], "red_stained_glass");
    let seen = mean(&painted(&world, &[("stone", GREY)]).0, &down_from(2.0, 1.0));
    assert!(seen.x > 0.1 && seen.x > 2.0 * seen.y, "{seen}");
}

#[test]
fn leaves_glow_from_behind() {
    let below =
        View { pose: Pose::new([0.5, 2.0, 0.5], 0.0, -90.0), fov: 40.0, ..down_from(0.0, 1.0) };
    let [leaves, wool] = ["cherry_leaves", "pink_wool"].map(|state| {
        let mut world = floor();
        world.set([0, 3, 0], state);
        let (scene, _pack) = painted(&world, &[("stone", [0, 0, 0, 255])]);
        // The sky shows through the holes with no bounce at all.
        mean(&scene, &below).y - mean(&scene, &View { bounces: 0, ..below.clone() }).y
    });
    assert!(leaves > 5.0 * wool && wool > 0.0, "{leaves} {wool}");
}

#[test]
fn labpbr_maps_make_a_mirror_a_glow_and_a_slope() {
    let seen = |maps: &[(&str, [u8; 4])], view: &View| {
        mean(&painted(&floor(), &[&[("stone", GREY)], maps].concat()).0, view).y
    };
    let unlit = View { bounces: 0, ..down_from(2.0, 1.0) };
    assert_eq!(seen(&[], &unlit), 0.0);
    assert_near(seen(&[("stone_s", [255, 255, 0, 255])], &unlit), grey(), 0.01);
    assert_near(seen(&[("stone_s", [0, 0, 0, 51])], &unlit), grey() * LAMP_RADIANCE / 5.0, 0.01);

    // A top's u runs east and its v south. The morning sun stands in the south-east.
    let morning = View { backdrop: Backdrop::Natural, time: 2000.0, ..down_from(2.0, 1.0) };
    let [east, west, south, north] = [[200, 128], [55, 128], [128, 200], [128, 55]]
        .map(|[x, y]| seen(&[("stone_n", [x, y, 255, 255])], &morning));
    assert!(east > 2.0 * west && south > 1.2 * north, "{east} {west} {south} {north}");
}

#[test]
fn the_lens_focuses_on_the_middle_and_blurs_the_rest() {
    let mut world = World::default();
    world.fill([-9, 0, 10], [0, 20, 10], "stone");
    let (scene, _pack) = painted(&world, &[("stone", [0, 0, 0, 255])]);
    let view = View { aperture: 1.0, paths: 32, ..across([0.5, 10.5, 2.0], 0.0, 0.0) };
    assert_near(take(&scene, &view).focus, 8.0, 0.001);
    let edge = |view: &View| {
        pixels(&scene, view)[18 * 45..][..45]
            .iter()
            .filter(|it| (0.02..0.98).contains(&it.y))
            .count()
    };
    // A lens of 1 block, focused 4 blocks off, blurs what is 8 off by 1 block, which is 3.3 pixels.
    assert!(edge(&view) <= 1 && (3..=5).contains(&edge(&View { focus: Some(4.0), ..view })));
}

#[test]
fn the_denoiser_lowers_the_error_and_leaves_texels_alone() {
    let mut world = floor();
    let view = View { paths: 4, ..across([0.5, 3.0, 0.5], 20.0, 50.0) };
    let denoised = View { denoise: true, ..view.clone() };
    let scene = scene_of(&world);
    let (raw, smooth) = (pixels(&scene, &view), pixels(&scene, &denoised));
    assert!(raw.iter().zip(&smooth).all(|(a, b)| a.abs_diff_eq(*b, 1e-4)) && raw[800] != raw[805]);

    world.fill([-4, 4, -3], [2, 4, 4], "stone");
    let scene = scene_of(&world);
    let truth = pixels(&scene, &View { paths: 128, ..view.clone() });
    let error = |view| -> f32 {
        pixels(&scene, view).iter().zip(&truth).map(|(a, b)| a.distance_squared(*b)).sum()
    };
    assert!(error(&denoised) < 0.1 * error(&view));
}

#[test]
fn threads_instruction_sets_and_previews_change_no_bit() {
    let states = [
        "oak_stairs",
        "oak_leaves",
        "water",
        "tall_grass",
        "blue_stained_glass",
        "lantern",
        "glowstone",
        "gold_block",
    ];
    let world = strewn([0, 20, 0], 2500, &states);
    let view = View {
        backdrop: Backdrop::Natural,
        paths: 5,
        denoise: true,
        ..across([0.4, 20.5, 0.6], 70.0, 5.0)
    };
    let usual = take(&scene_of(&world), &view).radiance();

    let shown = parking_lot::Mutex::new(Vec::new());
    let other = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().install(|| {
        let show = |negative: Negative| shown.lock().push(negative.paths);
        let control = Control { is_enough: &|| false, preview: Some(&show) };
        take_with(Level::baseline(), &scene_of(&world), &view, &control).radiance()
    });
    assert!(usual == other);
    assert_eq!(shown.into_inner(), [1, 4]);
}

/// Follows rays to the first solid face.
struct Depths<S>(S);

impl<S: Simd> Visitor<S> for Depths<S> {
    type Memory = ();

    fn hit(&mut self, _: &Hit<S>, _: &mut CachedFace<'_, ()>, _: &mut Accessor<'_>) {}

    fn buried(&mut self, _: Mask<S>, _: IVec3, _: &mut Accessor<'_>) {}

    fn wants_more(&self) -> Mask<S> {
        Mask::splat(self.0, true)
    }
}

#[test]
fn rays_hit_what_the_packet_tracers_hit() {
    let states = [
        "grass_block",
        "oak_stairs",
        "oak_leaves",
        "tall_grass",
        "oak_fence",
        "lava",
        "red_banner",
        "stone",
    ];
    for middle in [[0, 20, 0], [29_000_000, -30, -29_000_000]] {
        let scene = scene_of(&strewn(middle, 6000, &states));
        let pose = Pose::new(middle.map(|n| f64::from(n) + 0.37), 31.0, 17.0);
        // So fine a picture takes its textures at full sharpness.
        let lens =
            Lens::new(pose, 0.0, Projection::Panorama, 70.0, UVec2::new(1 << 20, 1 << 19), 64.0);
        let window = scene.window(pose.eye(0.0), 80.0);
        let bricks = Bricks::new(&window, lens.eye.anchor, lens.onlooker, 0);

        let mut rng = fastrand::Rng::with_seed(8);
        let corners: Vec<_> =
            (0..3000).map(|_| UVec2::new(rng.u32(..1 << 20), rng.u32(..1 << 19))).collect();
        let ray_at =
            |point: Vec2| Ray::new(lens.eye.origin.into(), lens.ray(point).direction.into(), 64.0);
        let mut rays: Vec<_> = corners.iter().map(|it| ray_at(it.as_vec2())).collect();
        Tracer::new(Level::new(), &bricks).trace(&mut rays, Purpose::Sight);

        let depths: Vec<[f32; LANES]> = with_simd!(Level::new(), simd => {
            let mut packets = traverse::Walker::new(simd, &window, &lens, lens.viewer(), 64.0);
            let all = Mask::splat(simd, true);
            corners.iter().map(|&it| packets.trace(&lens.rays(simd, it), all, 0.0..NOWHERE, &mut Depths(simd)).to_array()).collect()
        });
        let is_wrong = |(ray, [depth, ..]): &(&Ray<'_>, [f32; LANES])| match ray.end {
            End::Free => *depth != NOWHERE,
            _ => (ray.far - depth).abs() > 0.002,
        };
        assert!(rays.iter().filter(|ray| matches!(ray.end, End::Face(..))).count() > 1500);
        // Each grows its faces by a different hair, which a ray that grazes an edge can tell.
        assert!(rays.iter().zip(depths).filter(is_wrong).count() <= 3);
    }
}
