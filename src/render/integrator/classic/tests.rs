//! Holds the fast tracer equal to the rules followed sample by sample.

use glam::{DVec3, IVec3, Vec2, Vec3};

use super::*;
use crate::geom::{Face, Pose};
use crate::scene::cubes::FACE_TEXELS;
use crate::scene::tests::TestScene;
use crate::support::world::World;
use crate::version::GameVersion;

fn literal_pixel(window: &Window<'_, Cubes>, camera: &Pinhole, march: March, pixel: Vec2) -> u8 {
    let aim = camera.direction(pixel);
    let direction = aim * (1.0 / (aim.x * aim.x + aim.y * aim.y + aim.z * aim.z).sqrt());
    let point = |steps: f32| camera.eye.origin + direction * (steps * march.step);
    let block = |point: Vec3| window.block_at(camera.eye.anchor * 16 + point.floor().as_ivec3());

    let coarse = (0..march.steps as i32).find(|&step| block(point(step as f32)).is_solid());
    let from = coarse.map_or(march.steps, |step| step as f32) - 1.0;
    let fine_point = |fine: i32| point(from + (fine as f32 / march.fine_steps).min(1.0));
    let Some(fine) =
        (0..=march.fine_steps.ceil() as i32).find(|&fine| block(fine_point(fine)).is_solid())
    else {
        return SKY;
    };
    let (before, hit) = (fine_point(fine - 1), fine_point(fine));

    let leaves_solid = |&axis: &usize| {
        let mut point = hit;
        point[axis] = before[axis];
        !block(point).is_solid()
    };
    let axis = [2, 1, 0].into_iter().find(leaves_solid).unwrap_or(1);
    let faces = [[Face::West, Face::East], [Face::Down, Face::Up], [Face::North, Face::South]];
    let face = faces[axis][usize::from(direction[axis].is_sign_negative())];
    let texel = (before * FACE_TEXELS as f32).floor().as_ivec3() & (FACE_TEXELS as i32 - 1);
    let [a, b] = [[texel.z, texel.y], [texel.x, texel.z], [texel.x, texel.y]][axis]
        .map(|texel| texel as u32);
    window
        .volume()
        .blocks()
        .texels(block(hit), window.log())
        .pixel((face as u32) << 12 | (b >> 2) << 8 | (a >> 2) << 4 | (b & 3) << 2 | a & 3)
}

/// Rough ground under scattered blocks and clumps, with a hole where a chunk is missing.
fn random_world(rng: &mut fastrand::Rng, center: IVec3) -> World {
    let blocks =
        ["stone", "oak_planks", "oak_log[axis=x]", "water", "glass", "grass_block", "mod:thing"];
    let mut world = World::default();
    let mut place = |at: IVec3, rng: &mut fastrand::Rng| {
        if (at.x >> 4, at.z >> 4) != (1, 1) {
            world.set((center + at).into(), blocks[rng.usize(..blocks.len())]);
        }
    };
    for (x, z) in (-40..40).flat_map(|x| (-40..40).map(move |z| (x, z))) {
        place(IVec3::new(x, -8 + (x / 9 + z / 7) % 3, z), rng);
    }
    for _ in 0..150 {
        let at = IVec3::new(rng.i32(-40..40), rng.i32(-8..30), rng.i32(-40..40));
        for _ in 0..rng.usize(1..12) {
            place(at + IVec3::new(rng.i32(0..3), rng.i32(0..3), rng.i32(0..3)), rng);
        }
    }
    world
}

fn scene_of(world: &World) -> TestScene<Cubes> {
    TestScene::new(world, world.chunks(), |assets| Cubes::new(Some(assets), GameVersion::DEFAULT))
}

#[test]
fn every_way_and_instruction_set_gives_the_literal_march() {
    let mut rng = fastrand::Rng::with_seed(2019);
    let [best, portable] = [Level::new(), Level::baseline()];
    let ways = [(best, false), (best, true), (portable, false), (portable, true)];
    for center in [IVec3::ZERO, IVec3::new(29_000_000, 64, -29_000_000)] {
        let scene = scene_of(&random_world(&mut rng, center));
        for case in 0..60 {
            // Whole numbers and right angles send rays along the very edges of blocks.
            let mut pick = |range: f64, unit: f64| match (rng.f64() * 2.0 - 1.0) * range {
                value if case % 3 == 0 => (value / unit).round() * unit,
                value => value,
            };
            let mut feet = DVec3::new(pick(45.0, 1.0), pick(16.0, 1.0) + 8.0, pick(45.0, 1.0));
            if case % 10 == 1 {
                // In the ground, or close to it.
                feet = DVec3::new(pick(6.0, 1.0), pick(0.6, 1.0) - 7.5, pick(6.0, 1.0));
            }
            let pose =
                Pose::new((center.as_dvec3() + feet).into(), pick(180.0, 45.0), pick(90.0, 45.0));
            let camera = Pinhole::new(
                pose,
                0.0,
                [4.0, 20.0, 90.0, 150.0][case % 4],
                UVec2::new(rng.u32(1..70), rng.u32(20..50)),
            );
            let (step, fine_step) =
                [(0.2, 0.02), (0.2, 0.02), (0.2, 0.03), (1.7, 0.1), (0.25, 0.25)][case % 5];
            let march = March::new(10.0 + rng.f64() * 70.0, step, fine_step);

            let mut window = scene.window(pose.eye(0.0), march.reach());
            let pictures = ways.map(|(level, is_dense)| {
                let mut image = render_with(level, is_dense, &mut window, &camera, march).unwrap();
                paint_sky(&mut image);
                image
            });
            let literal = (0..camera.size.x * camera.size.y).map(|at| {
                literal_pixel(
                    &window,
                    &camera,
                    march,
                    Vec2::new((at % camera.size.x) as f32, (at / camera.size.x) as f32),
                )
            });
            let literal: Vec<u8> = literal.collect();
            assert!(
                pictures.iter().all(|picture| picture.pixels == literal),
                "case {case}: {pose:?} {march:?}"
            );
        }
    }
}

#[test]
fn only_the_chunks_that_rays_cross_are_read() {
    let mut world = World::default();
    world.fill([-80, 0, -80], [79, 0, 79], "stone");
    let scene = scene_of(&world);
    // From 10 blocks up, the picture covers x and z from -2 to 18.
    let camera = Pinhole::new(Pose::new([8.0, 11.0, 8.0], 0.0, 90.0), 0.0, 90.0, UVec2::splat(128));
    let mut window = scene.window(camera.eye.in_world(), 160.0);
    render(&mut window, &camera, March::new(160.0, 0.2, 0.02)).unwrap();
    assert_eq!(scene.chunks_read(), 9);
}
