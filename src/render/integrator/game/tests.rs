//! The tracer against a plain one, and against itself under other conditions.

use fastnbt::nbt;
use glam::{DVec2, DVec3};

use super::*;
use crate::scene::model::Models;
use crate::scene::tests::{TestScene, scene_of};
use crate::support::world::World;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Walked,
    /// Whole tiles at once, where the projection allows.
    Dense,
}

const WAYS: [Way; 2] = [Way::Walked, Way::Dense];

fn render_at(level: Level, way: Way, scene: &TestScene<Models>, view: &View) -> RgbaImage {
    let mut window = scene.window(view.pose.eye(0.0), view.extent(DimensionType::Overworld));
    let mut frame = Frame::new(&window, &scene.sky, view);
    frame.dense = frame.lens.perspective().filter(|_| way == Way::Dense);
    draw(level, &mut window, frame).unwrap().0
}

fn render_by(way: Way, scene: &TestScene<Models>, view: &View) -> RgbaImage {
    render_at(Level::new(), way, scene, view)
}

fn render(scene: &TestScene<Models>, view: &View) -> RgbaImage {
    let mut window = scene.window(view.pose.eye(0.0), view.extent(DimensionType::Overworld));
    super::render(&mut window, &scene.sky, view).unwrap().0
}

fn view(eye: [f64; 3], yaw: f64, pitch: f64) -> View {
    View {
        pose: Pose::new(eye, yaw, pitch),
        eye_height: 0.0,
        size: UVec2::new(71, 45),
        projection: Projection::Perspective,
        fov: 70.0,
        distance: 64.0,
        samples: 1,
        time: 6000.0,
        tick: 0,
        shadows: false,
        night_vision: false,
        has_sky: true,
    }
}

/// Blocks strewn through the 40 x 40 x 40 around `middle`.
fn strewn(seed: u64, middle: [i32; 3], count: usize, states: &[&str]) -> World {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut world = World::default();
    for _ in 0..count {
        world.set(middle.map(|n| n + rng.i32(-20..20)), states[rng.usize(..states.len())]);
    }
    world.set(middle, "air");
    world
}

fn clutter() -> World {
    let states = [
        "oak_stairs",
        "oak_leaves",
        "water",
        "tall_grass",
        "blue_stained_glass",
        "red_banner",
        "lantern",
        "grass_block",
    ];
    strewn(2, [0, 20, 0], 5000, &states)
}

/// The origin and direction of a pixel's ray, from the projections' definitions.
fn ray_of(view: &View, x: u32, y: u32) -> (DVec3, DVec3) {
    let size = view.size.as_dvec2();
    let offset = size / 2.0 - DVec2::new(x.into(), y.into()) - 0.5;
    let ([forward, left, up], eye) = (view.pose.basis(), view.pose.eye(0.0));
    let aside = (left * offset.x + up * offset.y) / size.y;
    match view.projection {
        Projection::Perspective => {
            (eye, forward + aside * 2.0 * (view.fov / 2.0).to_radians().tan())
        }
        Projection::Orthographic => (eye + aside * view.fov, forward),
        Projection::Panorama => (
            eye,
            Pose::new(
                [0.0; 3],
                view.pose.yaw - 360.0 * offset.x / size.x,
                -180.0 * offset.y / size.y,
            )
            .basis()[0],
        ),
    }
}

/// The first block along a ray, found one cell at a time.
fn first_block(world: &World, (origin, direction): (DVec3, DVec3)) -> &str {
    let mut cell = origin.floor();
    while cell.distance(origin) < 80.0 && world.get(cell.as_ivec3().into()) == "air" {
        let walls = cell + direction.signum().max(DVec3::ZERO);
        let axis = ((walls - origin) / direction).abs().min_position();
        cell[axis] += direction[axis].signum();
    }
    world.get(cell.as_ivec3().into())
}

#[test]
fn every_projection_meets_the_blocks_that_a_plain_walk_meets() {
    for (seed, middle) in [(1, [0, 20, 0]), (2, [29_000_000, -30, -29_000_000])] {
        let world = strewn(seed, middle, 1200, &["red_concrete", "lime_concrete"]);
        let scene = scene_of(&world);
        let projections = <Projection as strum::VariantArray>::VARIANTS.iter();
        let walked = projections.map(|&projection| (projection, Way::Walked));
        for (projection, way) in walked.chain([(Projection::Perspective, Way::Dense)]) {
            let eye = middle.map(|n| f64::from(n) + 0.37);
            let view = View {
                projection,
                fov: 40.0,
                distance: 100.0,
                ..view(eye, 31.0 * seed as f64, 17.0)
            };
            let picture = render_by(way, &scene, &view);
            let is_wrong = |&(x, y, &image::Rgba([r, g, b, _])): &(u32, u32, &image::Rgba<u8>)| {
                let seen = if b >= r.max(g) {
                    "air"
                } else if r > g {
                    "red_concrete"
                } else {
                    "lime_concrete"
                };
                // The sun is the one thing in the sky that is not blue.
                let ray = ray_of(&view, x, y);
                ray.1.normalize().y < 0.9 && seen != first_block(&world, ray)
            };
            // Faces are grown by a hair, which a ray that grazes an edge can tell.
            assert!(
                picture.enumerate_pixels().filter(is_wrong).count() <= 6,
                "{projection:?} {way:?}"
            );
        }
    }
}

#[test]
fn no_ray_slips_through_the_edges_of_a_closed_room() {
    let mut world = World::default();
    world.fill([-9, 7, -9], [9, 25, 9], "red_concrete");
    world.fill([-8, 8, -8], [8, 24, 8], "air");
    let scene = scene_of(&world);
    for eye in [[0.0, 16.0, 0.0], [0.5, 16.5, 0.5]] {
        for (yaw, pitch) in [(0.0, 0.0), (45.0, 0.0), (90.0, 45.0), (0.0, 90.0), (135.0, -45.0)] {
            for way in WAYS {
                let picture = render_by(way, &scene, &View { fov: 90.0, ..view(eye, yaw, pitch) });
                assert!(
                    picture.pixels().all(|pixel| pixel[2] < 30),
                    "{eye:?} {yaw} {pitch} {way:?}"
                );
            }
        }
    }
}

#[test]
fn no_ray_of_a_whole_tile_slips_through_a_distant_wall() {
    let mut world = World::default();
    world.fill([-40, 0, 150], [40, 60, 150], "red_concrete");
    let (scene, mut rng) = (scene_of(&world), fastrand::Rng::with_seed(6));
    for _ in 0..8 {
        // Through so narrow a lens, many rays come within a rounding of the line between two blocks.
        let eye = [60.0 * rng.f64() - 30.0, 60.0 * rng.f64(), 0.0];
        let pose = Pose::new(eye, 0.0, 0.0).facing(0.0, DVec3::new(3.0, 32.0, 150.0));
        let view = View {
            pose,
            fov: 0.01,
            size: UVec2::splat(256),
            distance: 300.0,
            has_sky: false,
            ..view(eye, 0.0, 0.0)
        };
        assert!(
            render_by(Way::Dense, &scene, &view).pixels().all(|pixel| pixel[3] == 255),
            "{pose:?}"
        );
    }
}

#[test]
fn a_sheet_of_water_shows_no_seams() {
    let mut world = World::default();
    world.fill([-30, 5, -30], [30, 5, 30], "water");
    let scene = scene_of(&world);
    // From this far the texture is one colour, and pixels fall exactly on the blocks' edges.
    let from_above = View {
        projection: Projection::Orthographic,
        fov: 45.0,
        size: UVec2::splat(45),
        ..view([0.0, 20.0, 0.0], 0.0, 90.0)
    };
    let picture = render(&scene, &from_above);
    assert!(picture.pixels().all(|pixel| *pixel == picture[(0, 0)] && pixel[0] < 120));

    // So they do here, and only the haze changes the colour.
    let fov = 2.0 * (22.5_f64 / 64.0).atan().to_degrees();
    let eye = [0.0, 64.0 + 5.0 + 8.0 / 9.0 - 0.001, 0.0];
    let view = View { fov, size: UVec2::splat(45), distance: 200.0, ..view(eye, 0.0, 90.0) };
    let picture = render_by(Way::Dense, &scene, &view);
    assert!(picture.pixels().all(|pixel| pixel[0].abs_diff(picture[(0, 0)][0]) < 3));
}

#[test]
fn whole_tiles_show_what_walking_packets_do() {
    let (mut world, mut rng) = (clutter(), fastrand::Rng::with_seed(5));
    for kind in ["cow", "slime", "armor_stand", "oak_boat", "spider"].into_iter().cycle().take(300)
    {
        let feet = [0.0, 20.0, 0.0].map(|middle| middle + 36.0 * rng.f64() - 18.0);
        world.summon(kind, feet, 360.0 * rng.f32(), nbt!({}));
    }
    let scene = scene_of(&world);
    for (case, fov) in [8.0, 40.0, 70.0, 110.0, 160.0].into_iter().cycle().take(15).enumerate() {
        let eye = [0.0, 20.0, 0.0].map(|cell| cell + rng.f64());
        let view = View {
            fov,
            size: UVec2::new(rng.u32(70..130), rng.u32(70..130)),
            distance: [9.0, 20.0, 64.0][case % 3],
            shadows: case % 2 == 0,
            ..view(eye, 360.0 * rng.f64(), 180.0 * rng.f64() - 90.0)
        };
        let [walked, dense] = WAYS.map(|way| render_by(way, &scene, &view));
        // They grow faces by different hairs, which a ray that grazes an edge can tell.
        let different = walked.pixels().zip(dense.pixels()).filter(|(a, b)| a != b).count();
        assert!(
            different <= view.size.element_product() as usize / 500,
            "{different} pixels of {view:?}"
        );
    }
}

#[test]
fn an_eye_on_a_wall_does_not_see_through_it() {
    let mut world = World::default();
    world.fill([-9, 7, -9], [9, 25, 9], "red_concrete");
    world.fill([-8, 8, -8], [8, 24, 8], "air");
    let scene = scene_of(&world);
    for eye in [[-8.0, 16.3, 0.3], [9.0, 16.3, 0.3], [0.3, 8.0, 0.3]] {
        let picture = render(&scene, &View { distance: 30.0, ..view(eye, 0.0, 0.0) });
        assert!(picture.pixels().all(|pixel| pixel[2] < 30), "{eye:?}");
    }
}

#[test]
fn rays_end_on_a_prop_that_sticks_out_of_its_cell() {
    let chunks_read = |z: f64| {
        let mut world = World::default();
        world.fill([-16, 0, -16], [31, 0, 150], "stone");
        world.fill([0, 0, 10], [15, 15, 13], "stone");
        world.summon(
            "block_display",
            [8.0, 8.0, z],
            0.0,
            nbt!({"block_state": {"Name": "red_concrete"}}),
        );
        let scene = scene_of(&world);
        let view = View { fov: 10.0, distance: 160.0, ..view([8.5, 8.5, 6.0], 0.0, 0.0) };
        assert!(render_by(Way::Dense, &scene, &view).pixels().all(|pixel| pixel[2] < 30));
        scene.chunks_read()
    };
    assert_eq!(chunks_read(7.9992), chunks_read(8.0));
}

#[test]
fn the_portable_path_draws_the_same_pixels() {
    let scene = scene_of(&clutter());
    for (time, way) in [12_400.0, 17_000.0].into_iter().zip(WAYS) {
        let view = View { time, shadows: true, samples: 2, ..view([0.3, 20.2, 0.4], 80.0, -20.0) };
        assert!(render_at(Level::baseline(), way, &scene, &view) == render_by(way, &scene, &view));
    }
}

#[test]
fn what_was_loaded_before_changes_no_pixel() {
    let (world, wanted) = (clutter(), view([0.5, 20.5, 0.5], 45.0, 0.0));
    for way in WAYS {
        let scene = scene_of(&world);
        let cold = render_by(way, &scene, &wanted);
        assert!(render_by(way, &scene, &wanted) == cold);

        let scene = scene_of(&world);
        for x in [-100.0, -60.0, -40.0, 50.0] {
            let elsewhere = View { distance: 30.0, ..view([x, 20.0, 0.0], 0.0, 0.0) };
            render(&scene, &View { projection: Projection::Panorama, ..elsewhere });
            render_by(way, &scene, &View { fov: 150.0, ..elsewhere });
        }
        assert!(render_by(way, &scene, &wanted) == cold);
    }
}

#[test]
fn a_pillar_casts_its_shadow_away_from_the_sun() {
    let mut world = World::default();
    world.fill([-16, 0, -16], [15, 0, 15], "white_concrete");
    world.fill([0, 1, 0], [0, 6, 0], "white_concrete");
    let scene = scene_of(&world);
    let plan = View {
        projection: Projection::Orthographic,
        fov: 32.0,
        size: UVec2::splat(32),
        time: 3000.0,
        ..view([0.0, 20.0, 0.0], 180.0, 90.0)
    };
    let (plain, shadowed) =
        (render(&scene, &plan), render(&scene, &View { shadows: true, ..plan }));
    let darker: Vec<_> = shadowed
        .enumerate_pixels()
        .filter(|&(x, y, pixel)| pixel[0] < plain[(x, y)][0])
        .map(|(x, y, _)| (x, y))
        .collect();
    let sun = Daylight::at(plan.time).sun;
    let length = (6.0 * sun.x / sun.y).round() as u32;
    assert_eq!(darker, (16 - length..16).map(|x| (x, 16)).collect::<Vec<_>>());
}

#[test]
fn distant_ground_holds_still_while_the_camera_creeps() {
    let mut world = World::default();
    world.fill([-48, 0, 0], [47, 0, 79], "cobblestone");
    let scene = scene_of(&world);
    let [before, after] = [0.0, 0.07].map(|x| {
        render(&scene, &View { fov: 20.0, distance: 128.0, ..view([x, 20.0, 0.0], 0.0, 28.0) })
    });
    let jump = before.pixels().zip(after.pixels()).map(|(a, b)| a[0].abs_diff(b[0])).max();
    // The texture's stones and seams differ by about 50.
    assert!(jump < Some(20), "{jump:?}");
}

#[test]
fn a_block_far_overhead_casts_its_shadow_once_beams_can_pass() {
    let mut world = World::default();
    world.fill([-30, 0, -30], [30, 0, 30], "white_concrete");
    world.fill([-2, 120, -2], [1, 120, 1], "stone");
    let scene = scene_of(&world);
    let view = View { shadows: true, ..view([0.0, 12.0, 0.0], 0.0, 90.0) };
    let [cold, warm] = [(); 2].map(|()| render(&scene, &view));
    assert!(warm[(35, 22)][0] < warm[(5, 22)][0] / 4 * 3);
    assert!(cold == warm);
}

#[test]
fn patches_fill_a_large_picture_of_what_lies_behind_a_window() {
    let mut world = World::default();
    world.fill([-30, 0, 12], [30, 40, 12], "red_concrete");
    world.fill([-3, 17, 1], [3, 23, 1], "red_stained_glass");
    let view = View { size: UVec2::new(1030, 900), ..view([0.5, 20.5, 0.5], 0.0, 0.0) };
    let picture = render(&scene_of(&world), &view);
    assert!(picture.pixels().all(|pixel| pixel[0] / 2 > pixel[2]));
}
